// The backward pass of RMSNorm and LayerNorm. Nothing here knows about PyTorch.
#ifndef BACKWARD_H
#define BACKWARD_H

#include <cuda_runtime_api.h>
#include <stddef.h>

// `partials` is scratch, with room for this many rows of `cols` floats.
size_t partial_rows(size_t rows);

// From dy, the gradient of the output, it computes dx and dw. There must be at least one element.
// NULL weights are all 1. LayerNorm is `centred`: it subtracts the mean of each row. T is float,
// __half or __nv_bfloat16. Like the functions of reductions.h, it only enqueues work.
template <class T>
cudaError_t norm_backward(const T *dy, const T *x, size_t x_stride, const T *weights, T *dx, T *dw,
                          float *partials, size_t rows, size_t cols, float eps, bool centred,
                          cudaStream_t stream);

#endif

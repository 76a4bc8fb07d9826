for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride)
        slots[t] += slots[t + stride];
    __syncthreads();
}

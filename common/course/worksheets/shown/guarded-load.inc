const unsigned i = blockIdx.x * blockDim.x + t;
if (i < n)
    slots[t] = a[i];

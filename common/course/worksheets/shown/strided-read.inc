if (t < lanes)
    x = a[first + stride * t];

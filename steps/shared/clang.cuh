// Only for the simulator under clang, which would take the copy of a narrow vector of 16 bytes for
// one wide load, and call it misaligned. So this one is copied an element at a time.
template <class T> struct narrow<T, 16 / sizeof(T)> {
    enum { WIDTH = 16 / sizeof(T) };
    T at[WIDTH];

    narrow() = default;
    __device__ narrow(const narrow &x)
    {
        *this = x;
    }
    __device__ void operator=(const narrow &x)
    {
        for (unsigned i = 0; i < WIDTH; i++)
            at[i] = x.at[i];
    }
};

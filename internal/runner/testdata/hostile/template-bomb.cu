// warpcup: block=1 grid=1
// Instantiates 2^40 types.
template <int Depth, typename T> struct Left {};
template <int Depth, typename T> struct Right {};

template <int Depth, typename T> struct Tree {
    static const int size = Tree<Depth - 1, Left<Depth, T>>::size + Tree<Depth - 1, Right<Depth, T>>::size;
};

template <typename T> struct Tree<0, T> {
    static const int size = 0;
};

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    C[0] = Tree<40, int>::size;
}

// softmax(Q·Kᵀ/√d)·V in double, in one pass over the keys. The scale is Σ weight·|v|. It grows with the
// query, as the rounding of its scores does, and has a floor for weights too small for a float.
// A block of 16×16 threads computes 32 rows and 64 columns of the output, 2×4 elements to a thread.

#define SIDE 16
#define DOWN 2
#define ACROSS 4
#define ROWS (SIDE * DOWN)
#define COLS (SIDE * ACROSS)
#define FLOOR 1e-20

// Returns to the 16 threads of a row what join makes of their values.
template <typename Join> __device__ __forceinline__ double over_row(double x, Join join) {
#pragma unroll
    for (int gap = 1; gap < SIDE; gap *= 2) x = join(x, __shfl_xor_sync(0xffffffff, x, gap));
    return x;
}

// Calls use(i, j) for each of a thread's elements.
template <typename Use> __device__ __forceinline__ void each_element(Use use) {
#pragma unroll
    for (int i = 0; i < DOWN; ++i) {
#pragma unroll
        for (int j = 0; j < ACROSS; ++j) use(i, j);
    }
}

extern "C" __global__ void reference(const float* Q, const float* K, const float* V, double* want, double* scale,
                                     long long m, long long n, long long d) {
    // The factors of either product, 16 terms at a time. The extra column spreads K's transposed stores over the banks.
    __shared__ double left[ROWS][SIDE];
    __shared__ double right[SIDE][COLS + 1];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const auto row = [&](int i) { return (long long)blockIdx.x * ROWS + i * SIDE + y; };
    const auto col = [&](int j) { return (long long)blockIdx.y * COLS + j * SIDE + x; };
    const auto at = [&](const float* matrix, long long rows, long long r, long long c) {
        return r < rows && c < d ? matrix[r * d + c] : 0.0f;
    };
    const auto add = [](double a, double b) { return a + b; };
    const double factor = rsqrt((double)d);
    const double lowest = -1e300;

    double top[DOWN];
    double total[DOWN] = {};
    double sum[DOWN][ACROSS] = {};
    double size[DOWN][ACROSS] = {};
#pragma unroll
    for (int i = 0; i < DOWN; ++i) top[i] = lowest;

    for (long long first = 0; first < n; first += COLS) {
        double score[DOWN][ACROSS] = {};
        for (long long base = 0; base < d; base += SIDE) {
#pragma unroll
            for (int i = 0; i < DOWN; ++i) left[i * SIDE + y][x] = at(Q, m, row(i), base + x) * factor;
#pragma unroll
            for (int j = 0; j < ACROSS; ++j) right[x][j * SIDE + y] = at(K, n, first + j * SIDE + y, base + x);
            __syncthreads();
#pragma unroll 2
            for (int p = 0; p < SIDE; ++p) {
                each_element([&](int i, int j) { score[i][j] = fma(left[i * SIDE + y][p], right[p][j * SIDE + x], score[i][j]); });
            }
            __syncthreads();
        }

        double shrink[DOWN];
        each_element([&](int i, int j) { score[i][j] = first + j * SIDE + x < n ? score[i][j] : lowest; });
#pragma unroll
        for (int i = 0; i < DOWN; ++i) {
            double highest = top[i];
#pragma unroll
            for (int j = 0; j < ACROSS; ++j) highest = fmax(highest, score[i][j]);
            highest = over_row(highest, [](double a, double b) { return fmax(a, b); });
            shrink[i] = exp(top[i] - highest);
            top[i] = highest;
            total[i] *= shrink[i];
        }
        each_element([&](int i, int j) {
            sum[i][j] *= shrink[i];
            size[i][j] *= shrink[i];
        });

#pragma unroll
        for (int part = 0; part < ACROSS; ++part) {
#pragma unroll
            for (int i = 0; i < DOWN; ++i) total[i] += left[i * SIDE + y][x] = exp(score[i][part] - top[i]);
#pragma unroll
            for (int j = 0; j < ACROSS; ++j) right[y][j * SIDE + x] = at(V, n, first + part * SIDE + y, col(j));
            __syncthreads();
#pragma unroll 2
            for (int p = 0; p < SIDE; ++p) {
                each_element([&](int i, int j) {
                    sum[i][j] = fma(left[i * SIDE + y][p], right[p][j * SIDE + x], sum[i][j]);
                    size[i][j] = fma(left[i * SIDE + y][p], fabs(right[p][j * SIDE + x]), size[i][j]);
                });
            }
            __syncthreads();
        }
    }

    double share[DOWN];
    double reach[DOWN] = {};
#pragma unroll
    for (int i = 0; i < DOWN; ++i) {
        for (long long base = 0; base < d; base += SIDE) reach[i] += fabsf(at(Q, m, row(i), base + x)) * factor;
        reach[i] = over_row(reach[i], add);
        share[i] = 1.0 / over_row(total[i], add);
    }
    each_element([&](int i, int j) {
        if (row(i) >= m || col(j) >= d) return;
        want[row(i) * d + col(j)] = sum[i][j] * share[i];
        scale[row(i) * d + col(j)] = size[i][j] * share[i] * (1.0 + reach[i] / 16) + FLOOR;
    });
}

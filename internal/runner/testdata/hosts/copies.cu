// warpcup: challenge=transpose
// Every kind of copy, with pointers that reach the kernel through a table and through a variable.
// size: rows=37,cols=70
// expect: accepted
#include <vector>

__constant__ int sizes[3];
__device__ float* result;
__device__ float offsets[2];

__global__ void turn(const float* const* rows) {
    const int row = blockIdx.x, column = threadIdx.x;
    if (column < sizes[2]) result[column * sizes[1] + row] = rows[row][column] + rows[row][sizes[2]] + offsets[1];
}

void solve(const float* in, float* out, int rows, int cols) {
    // Each row of the copy ends in a zero.
    float *padded, *turned, *second;
    size_t pitch;
    cudaMallocPitch(&padded, &pitch, (cols + 1) * sizeof(float), rows);
    cudaMemset2D(padded + cols, pitch, 0, sizeof(float), rows);
    cudaMemcpy2D(padded, pitch, in, cols * sizeof(float), cols * sizeof(float), rows, cudaMemcpyDeviceToDevice);

    std::vector<float*> starts;
    for (int row = 0; row < rows; ++row) starts.push_back(padded + row * pitch / sizeof(float));
    const float** table;
    cudaMalloc(&table, rows * sizeof(float*));
    cudaMemcpy(table, starts.data(), rows * sizeof(float*), cudaMemcpyHostToDevice);

    int* pinned;
    cudaMallocHost(&pinned, 2 * sizeof(int));
    pinned[0] = rows;
    pinned[1] = cols;
    cudaMemcpyToSymbol(sizes, pinned, 2 * sizeof(int), sizeof(int));
    cudaMallocManaged(&turned, rows * cols * sizeof(float));
    cudaMemcpyToSymbol(result, &turned, sizeof turned);
    cudaGetSymbolAddress((void**)&second, offsets);
    cudaMemset(second + 1, 0, sizeof(float));

    turn<<<rows, cols>>>(table);
    cudaMemcpyAsync(out, turned, rows * cols * sizeof(float), cudaMemcpyDefault);
}

// depth: full

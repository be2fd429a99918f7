// A product of two n×n matrices in bands of rows, each of which is copied in, multiplied and copied out.
// Usage: streams STREAMS [N]
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int bands = 4;

__global__ void product(const double* A, const double* B, double* C, int m, int n) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    double sum = 0.0;
    for (int i = 0; i < n; ++i) sum += A[row * n + i] * B[i * n + col];
    C[row * n + col] = sum;
}

__global__ void fill(double* B, int count, double value) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) B[i] = value;
}

int main(int argc, char** argv) {
    std::vector<cudaStream_t> streams(argc > 1 ? atoi(argv[1]) : 1);
    const int n = argc > 2 ? atoi(argv[2]) : 1024;
    if (streams.empty() || n < bands || n % bands) return printf("usage: streams STREAMS [N, a multiple of %d]\n", bands), 2;
    const int rows = n / bands;
    const size_t bytes = sizeof(double) * n * n;

    // Only a copy with pinned memory goes on while the host does.
    double *hostA, *hostC, *A, *B, *C;
    cudaMallocHost(&hostA, bytes);
    cudaMallocHost(&hostC, bytes);
    for (int i = 0; i < n * n; ++i) hostA[i] = 1.0;
    for (double** buffer : {&A, &B, &C}) cudaMalloc(buffer, bytes);
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    cudaEvent_t start, filled, done;
    for (cudaEvent_t* event : {&start, &filled, &done}) cudaEventCreate(event);
    // A kernel is loaded when it is first used, which would otherwise be in the middle of the timeline.
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, product);

    cudaEventRecord(start);
    fill<<<(n * n + 255) / 256, 256>>>(B, n * n, 2.0);
    cudaEventRecord(filled);
    for (int band = 0; band < bands; ++band) {
        const cudaStream_t stream = streams[band % streams.size()];
        const int first = band * rows * n;
        cudaMemcpyAsync(A + first, hostA + first, bytes / bands, cudaMemcpyHostToDevice, stream);
        product<<<dim3((n + 31) / 32, (rows + 7) / 8), dim3(32, 8), 0, stream>>>(A + first, B, C + first, rows, n);
        cudaMemcpyAsync(hostC + first, C + first, bytes / bands, cudaMemcpyDeviceToHost, stream);
    }
    cudaEventRecord(done);
    if (cudaError_t error = cudaEventSynchronize(done)) return printf("%s\n", cudaGetErrorString(error)), 1;

    float filling, multiplying;
    cudaEventElapsedTime(&filling, start, filled);
    cudaEventElapsedTime(&multiplying, filled, done);
    printf("C[%d][%d] = %g; filling took %.3f ms, and the bands %.3f ms\n", n - 1, n - 1, hostC[n * n - 1], filling, multiplying);
    return hostC[n * n - 1] != 2.0 * n;
}

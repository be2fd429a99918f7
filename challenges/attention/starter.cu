// warpcup: challenge=attention block=64 grid=cdiv(m*d,64)
//
// output = softmax(Q·Kᵀ/√d)·V, where Q and output are m×d, and K and V are n×d, all row-major.
// Make it right, then compute each score once, where this would for every column.

extern "C" __global__ void attention(const float* Q, const float* K, const float* V, float* output, int m, int n, int d) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= m * d) return;
    int col = i % d;

    float sum = 0.0f;
    float total = 0.0f;
    for (int key = 0; key < n; ++key) {
        // Make this expf(score − top), where score is Q's row i / d times K's row key,
        // over sqrtf(d), and top is the highest of that query's scores.
        float weight = 1.0f;
        sum += weight * V[key * d + col];
        total += weight;
    }
    output[i] = sum / total;
}

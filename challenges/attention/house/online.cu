// warpcup: challenge=attention block=THREADS grid=(m,cdiv(d,THREADS))
//
// A block takes one query through the keys, a tile at a time, so the m×n scores are never stored. A thread scores
// one key of the tile, and then sums one column of V. When the highest score rises, the sums so far shrink to match.

#define THREADS 64

extern "C" __global__ void attention(const float* Q, const float* K, const float* V, float* output, int m, int n, int d) {
    __shared__ float scores[THREADS];
    __shared__ float weights[THREADS];
    int t = threadIdx.x;
    int col = blockIdx.y * THREADS + t;
    const float* query = Q + (size_t)blockIdx.x * d;

    float top = -1e30f;
    float total = 0.0f;
    float sum = 0.0f;
    for (int first = 0; first < n; first += THREADS) {
        int keys = min(THREADS, n - first);
        float score = 0.0f;
        if (t < keys) {
            for (int p = 0; p < d; ++p) score += query[p] * K[(size_t)(first + t) * d + p];
        }
        score /= sqrtf(d);
        scores[t] = score;
        __syncthreads();

        float before = top;
        for (int key = 0; key < keys; ++key) top = fmaxf(top, scores[key]);
        weights[t] = expf(score - top);
        __syncthreads();

        float shrink = expf(before - top);
        total *= shrink;
        sum *= shrink;
        for (int key = 0; key < keys && col < d; ++key) {
            total += weights[key];
            sum += weights[key] * V[(size_t)(first + key) * d + col];
        }
    }
    if (col < d) output[(size_t)blockIdx.x * d + col] = sum / total;
}

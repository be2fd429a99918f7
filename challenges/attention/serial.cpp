// The task as a plain loop, which warpcup sweep times as @cpu.

#include <algorithm>
#include <cmath>
#include <vector>

extern "C" void serial(const float* Q, const float* K, const float* V, float* output, long m, long n, long d) {
    std::vector<float> weights(n);
    for (long row = 0; row < m; ++row, Q += d, output += d) {
        for (long key = 0; key < n; ++key) {
            float score = 0;
            for (long p = 0; p < d; ++p) score += Q[p] * K[key * d + p];
            weights[key] = score / std::sqrt(float(d));
        }
        const float top = *std::max_element(weights.begin(), weights.end());
        float sum = 0;
        for (float& weight : weights) sum += weight = std::exp(weight - top);
        for (long key = 0; key < n; ++key) {
            for (long p = 0; p < d; ++p) output[p] += weights[key] / sum * V[key * d + p];
        }
    }
}

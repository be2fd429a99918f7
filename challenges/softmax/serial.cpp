// The task as a plain loop, which warpcup sweep times as @cpu.

#include <algorithm>
#include <cmath>

extern "C" void serial(const float* in, float* out, long rows, long cols) {
    for (long row = 0; row < rows; ++row, in += cols, out += cols) {
        const float top = *std::max_element(in, in + cols);
        float sum = 0;
        for (long col = 0; col < cols; ++col) sum += out[col] = std::exp(in[col] - top);
        for (long col = 0; col < cols; ++col) out[col] /= sum;
    }
}

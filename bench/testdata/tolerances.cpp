// Measures the errors that the challenges' tolerances must let through or stop, in each challenge's own units.
// docs/performance.md has the command. An argument, such as gemm-f16, picks one challenge.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <map>
#include <random>
#include <string>
#include <vector>

using Floats = std::vector<float>;

static std::mt19937_64 draw(1);

// A value of an input of the distribution "uniform".
static float uniform() { return float(int64_t(draw()) >> 40) * 0x1p-23f; }

static Floats uniforms(size_t count, float amplitude = 1) {
    Floats values(count);
    for (float& x : values) x = uniform() * amplitude;
    return values;
}

// The factor by which a spread sample scales a line.
static float spread() { return std::ldexp(1.0f, int(draw() & 31) - 16); }

// x with a mantissa of that many bits: 10 for TF32 and fp16, 7 for bf16.
static float truncated(float x, int bits) { return std::bit_cast<float>(std::bit_cast<uint32_t>(x) & ~0u << (23 - bits)); }
static float rounded(float x, int bits) { return truncated(std::bit_cast<float>(std::bit_cast<uint32_t>(x) + (1u << (22 - bits))), bits); }

static Floats each(Floats values, float (*narrow)(float, int), int bits) {
    for (float& x : values) x = narrow(x, bits);
    return values;
}

// Table keeps each method's errors at one size, and prints their root mean square and their highest when it ends.
struct Table {
    struct Errors {
        double squares, count, worst;
    };
    std::string title;
    double epsilon;
    long double want = 0, scale = 0;
    std::map<std::string, Errors> methods;

    void add(const std::string& method, long double got) {
        const double units = got == want ? 0 : double(std::fabs(got - want) / (epsilon * scale));
        Errors& e = methods[method];
        e = {e.squares + units * units, e.count + 1, std::max(e.worst, units)};
    }
    ~Table() {
        std::printf("%s\n", title.c_str());
        for (auto& [method, e] : methods) std::printf("  %-32s %12.2f %12.2f\n", method.c_str(), std::sqrt(e.squares / e.count), e.worst);
    }
};

// Sets a table's want and scale to a dot product and its Σ|a·b|.
template <typename T> static void expect(Table& t, const std::vector<T>& a, const std::vector<T>& b) {
    long double want = 0, scale = 0;
    for (size_t i = 0; i < a.size(); ++i) {
        const long double term = (long double)a[i] * b[i];
        want += term;
        scale += std::fabs(term);
    }
    t.want = want;
    t.scale = scale;
}

// A dot product as that many interleaved serial sums, which are then added up as atomics would.
template <typename T> static T dot(const std::vector<T>& a, const std::vector<T>& b, size_t parts = 1, bool fused = true) {
    T total = 0;
    for (size_t part = 0; part < parts; ++part) {
        T sum = 0;
        for (size_t i = part; i < a.size(); i += parts) sum = fused ? std::fma(a[i], b[i], sum) : a[i] * b[i] + sum;
        total += sum;
    }
    return total;
}

// One instruction of an H100's tensor cores: it cuts its terms 25 bits below the largest, and rounds their sum toward zero.
static float mma(float sum, const Floats& a, const Floats& b, size_t from, size_t depth) {
    const size_t to = std::min(from + depth, a.size());
    float largest = std::max(std::fabs(sum), 0x1p-126f);
    for (size_t i = from; i < to; ++i) largest = std::max(largest, std::fabs(a[i] * b[i]));
    const double steps = 0x1p25 / truncated(largest, 0);
    double total = std::trunc(sum * steps);
    for (size_t i = from; i < to; ++i) total += std::trunc(double(a[i]) * b[i] * steps);
    return float(std::bit_cast<double>(std::bit_cast<uint64_t>(total / steps) & ~0ull << 29));
}

static float tensor(const Floats& a, const Floats& b, size_t depth, int sum_bits = 23) {
    float sum = 0;
    for (size_t i = 0; i < a.size(); i += depth) {
        sum = mma(sum, a, b, i, depth);
        if (sum_bits < 23) sum = rounded(sum, sum_bits);
    }
    return sum;
}

// wmma adds TF32 products four at a time, and so rounds more often than any other instruction.
static constexpr size_t tf32_depth = 4;

static float narrow_tensor(const Floats& a, const Floats& b, float (*narrow)(float, int), int bits) {
    return tensor(each(a, narrow, bits), each(b, narrow, bits), tf32_depth);
}

static float three_tf32(const Floats& a, const Floats& b, float (*narrow)(float, int)) {
    const Floats a_high = each(a, narrow, 10), b_high = each(b, narrow, 10);
    Floats a_low(a.size()), b_low(b.size());
    for (size_t i = 0; i < a.size(); ++i) {
        a_low[i] = narrow(a[i] - a_high[i], 10);
        b_low[i] = narrow(b[i] - b_high[i], 10);
    }
    float sum = 0;
    for (size_t i = 0; i < a.size(); i += tf32_depth) {
        sum = mma(sum, a_low, b_high, i, tf32_depth);
        sum = mma(sum, a_high, b_low, i, tf32_depth);
        sum = mma(sum, a_high, b_high, i, tf32_depth);
    }
    return sum;
}

template <typename T> static void add_sums(Table& t, const std::vector<T>& a, const std::vector<T>& b) {
    for (T sum : {dot(a, b), dot(a, b, 1, false), dot(a, b, 4), dot(a, b, 32)}) t.add("any order, fused or not", sum);
    t.add("wrong: a term skipped", t.want - (long double)a.back() * b.back());
}

static void add_fp32_products(Table& t, const Floats& a, const Floats& b) {
    expect(t, a, b);
    add_sums(t, a, b);
    t.add("three TF32, rounded", three_tf32(a, b, rounded));
    t.add("three TF32, truncated", three_tf32(a, b, truncated));
    t.add("TF32, rounded", narrow_tensor(a, b, rounded, 10));
}

// Scaling a row of A or a column of B changes no error in these units, so the products need no spread samples.
static void gemm(Table& t, int k) {
    const Floats a = uniforms(k), b = uniforms(k);
    add_fp32_products(t, a, b);
    t.add("TF32, truncated", narrow_tensor(a, b, truncated, 10));
    t.add("wrong: bf16", narrow_tensor(a, b, rounded, 7));
}

// The judge's reference is itself a serial sum in double, so errors are taken from that.
static void gemm_f64(Table& t, int k) {
    std::vector<double> a(k), b(k);
    for (auto* values : {&a, &b}) {
        for (double& x : *values) x = double(int64_t(draw()) >> 11) * 0x1p-52;
    }
    expect(t, a, b);
    t.want = dot(a, b);
    add_sums(t, a, b);
    t.add("wrong: fp32", dot(Floats(a.begin(), a.end()), Floats(b.begin(), b.end())));
}

static void gemm_f16(Table& t, int k) {
    const auto half = [](float x, int = 10) { return float(_Float16(x)); };
    const Floats a = each(uniforms(k), half, 10), b = each(uniforms(k), half, 10);
    expect(t, a, b);
    t.want = dot(a, b);
    t.scale = std::fabs(t.want) + t.scale / 64 + 0x1p-14;
    for (float sum : {dot(a, b), dot(a, b, 32), tensor(a, b, 16)}) t.add("fp32 sums, rounded once", half(sum));
    t.add("wrong: fp16 sums", tensor(a, b, 16, 10));
    t.add("wrong: a bf16 result", rounded(dot(a, b), 7));
    t.add("wrong: a term skipped", half(float(t.want) - a.back() * b.back()));
}

static void conv2d(Table& t, int side, bool spreads) {
    Floats window;
    for (int row = 0; row < side; ++row) {
        for (float x : uniforms(side, spreads ? spread() : 1)) window.push_back(x);
    }
    add_fp32_products(t, window, uniforms(side * side));
}

// The GPU's ex2.approx.ftz, taken to be off by two steps, which is its bound.
static float ex2(float x) { return x < -126 ? 0 : std::exp2(x) * (draw() & 1 ? 1 + 0x1p-22f : 1 - 0x1p-22f); }
static constexpr float log2e = 1.44269504f;

// The usual ways to e^(x − top).
static const struct {
    const char* name;
    float (*of)(float x, float top);
} exponentials[] = {
    {"expf", [](float x, float top) { return std::exp(x - top); }},
    {"__expf", [](float x, float top) { return ex2((x - top) * log2e); }},
    {"exp2f of scaled values", [](float x, float top) { return ex2(x * log2e - top * log2e); }},
};

static Floats weights(const Floats& x, float (*exponential)(float, float)) {
    const float top = *std::max_element(x.begin(), x.end());
    Floats w;
    for (float value : x) w.push_back(exponential(value, top));
    return w;
}

// Σ e^(x − top)·v in one pass, which scales the sum whenever the top moves.
static float online(const Floats& x, const Floats& v, float (*exponential)(float, float)) {
    float top = x[0], sum = 0;
    for (size_t i = 0; i < x.size(); ++i) {
        if (x[i] > top) sum *= exponential(top, x[i]);
        top = std::max(top, x[i]);
        sum = std::fma(exponential(x[i], top), v[i], sum);
    }
    return sum;
}

static void softmax(Table& t, int cols, bool spreads) {
    const Floats x = uniforms(cols, spreads ? 8 * spread() : 8), ones(cols, 1);
    const double top = *std::max_element(x.begin(), x.end());
    double total = 0;
    for (float value : x) total += std::exp(value - top);
    for (auto& e : exponentials) {
        const Floats w = weights(x, e.of);
        const float serial = dot(w, ones), parallel = dot(w, ones, 32), one_pass = online(x, ones, e.of);
        for (int i = 0; i < std::min(cols, 8); ++i) {
            t.want = std::exp(x[i] - top) / total;
            t.scale = t.want * (1 + std::fabs(top) / 32) + 1e-30;
            for (float sum : {serial, one_pass}) t.add(e.name + std::string(", serial"), w[i] * (1 / sum));
            t.add(e.name + std::string(", 32 sums"), w[i] / parallel);
            t.add("wrong: an fp16 mantissa", rounded(w[i] / parallel, 10));
            if (cols > 1 && !spreads) t.add("wrong: a term skipped", w[i] / (parallel - w.back()));
        }
    }
}

static void attention(Table& t, int n, int d, bool spreads) {
    static std::vector<Floats> keys;
    if (int(keys.size()) != n || int(keys[0].size()) != d || n < 256) {
        keys.resize(n);
        for (Floats& key : keys) key = uniforms(d);
    }
    const Floats q = uniforms(d, spreads ? 4 * spread() : 4), ones(n, 1);
    const float factor = 1 / std::sqrt(float(d));
    Floats scores, tf32_scores;
    std::vector<double> exact;
    for (const Floats& key : keys) {
        expect(t, q, key);
        exact.push_back(double(t.want) / std::sqrt(d));
        scores.push_back(dot(q, key) * factor);
        tf32_scores.push_back(dot(each(q, rounded, 10), each(key, rounded, 10)) * factor);
    }
    const double top = *std::max_element(exact.begin(), exact.end());
    double total = 0, reach = 0;
    for (double& x : exact) total += x = std::exp(x - top);
    for (float x : q) reach += std::fabs(x) * factor;

    const Floats plain = weights(scores, exponentials[0].of), tf32 = weights(tf32_scores, exponentials[0].of);
    for (int column = 0; column < 4; ++column) {
        const Floats v = uniforms(n);
        expect(t, exact, std::vector<double>(v.begin(), v.end()));
        t.want /= total;
        t.scale = t.scale / total * (1 + reach / 16) + 1e-20;
        for (auto& e : exponentials) {
            const Floats w = weights(scores, e.of);
            for (int parts : {1, 32}) t.add(e.name, dot(w, v, parts) / dot(w, ones, parts));
            t.add(e.name + std::string(", online"), online(scores, v, e.of) / online(scores, ones, e.of));
        }
        const float sum = dot(plain, ones, 32);
        t.add("three TF32 for the sum", three_tf32(plain, v, truncated) / sum);
        t.add("wrong: TF32 for the scores", dot(tf32, v, 32) / dot(tf32, ones, 32));
        t.add("wrong: TF32 for the sum", narrow_tensor(plain, v, rounded, 10) / sum);
        if (n > 1 && !spreads) t.add("wrong: a key skipped", (dot(plain, v, 32) - plain.back() * v.back()) / (sum - plain.back()));
    }
}

int main(int argc, char** argv) {
    // Each table gets about 2^25 terms.
    const auto measure = [&](const std::string& challenge, const std::string& size, double epsilon, int terms, auto sample) {
        if (argc > 1 && challenge != argv[1]) return;
        Table t{challenge + " " + size, epsilon};
        for (int i = std::min(100000, (1 << 25) / terms); i > 0; --i) sample(t);
    };
    std::printf("%47s %12s\n", "rms", "highest");
    for (int k : {1, 3, 7, 16, 37, 65, 257, 1025, 4096}) {
        const std::string size = "k=" + std::to_string(k);
        measure("gemm", size, 0x1p-24, k, [&](Table& t) { gemm(t, k); });
        measure("gemm-f64", size, 0x1p-53, k, [&](Table& t) { gemm_f64(t, k); });
        measure("gemm-f16", size, 0x1p-11, k, [&](Table& t) { gemm_f16(t, k); });
    }
    for (bool spreads : {false, true}) {
        const std::string kind = spreads ? ", spread" : "";
        for (int side : {1, 3, 7, 15, 31}) {
            const std::string size = "kernel " + std::to_string(side) + "×" + std::to_string(side) + kind;
            measure("conv2d", size, 0x1p-24, side * side, [&](Table& t) { conv2d(t, side, spreads); });
        }
        for (int cols : {1, 3, 33, 257, 1025, 4096}) {
            const std::string size = "cols=" + std::to_string(cols) + kind;
            measure("softmax", size, 0x1p-24, 4 * cols + 1024, [&](Table& t) { softmax(t, cols, spreads); });
        }
        for (auto [n, d] : {std::pair{1, 1}, {5, 7}, {37, 1}, {65, 33}, {257, 128}, {1025, 3}, {4096, 64}}) {
            const std::string size = "n=" + std::to_string(n) + ",d=" + std::to_string(d) + kind;
            measure("attention", size, 0x1p-24, n * (d + 64) / 4 + 1024, [&](Table& t) { attention(t, n, d, spreads); });
        }
    }
}

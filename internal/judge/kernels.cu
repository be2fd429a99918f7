// The judge's own kernels. They make and check a sample without moving it off
// the GPU. sample.go makes the same inputs on the host, and a test holds the two equal.

typedef unsigned int word;
typedef unsigned long long offset;

#define THREADS 256
#define BLOCK_WORDS 16

// The encoding of an element of any type, in the low bits.
typedef unsigned long long encoding;

enum Type { F32, F16, F64, I32 };
enum Spread { NONE, ROWS, COLUMNS };
enum Flag { WRONG_OUTPUT, CHANGED_INPUT, BROKEN_GUARD };

// A buffer as the entry gets it, with a poisoned zone of `guard` elements on each side.
struct Buffer {
    void* data;
    offset rows, columns, guard;
    encoding poison;
    word type, transposed;
};

// What an input's values follow from: a sample's key, and the recipe of sample.go.
struct Secret {
    word key[8];
    word stream, bits, limit, skip_zero;
    int exponent;
    word spread, mask;
};

__device__ __forceinline__ encoding load(word type, const void* data, long long i) {
    if (type == F16) return ((const unsigned short*)data)[i];
    if (type == F64) return ((const encoding*)data)[i];
    return ((const word*)data)[i];
}

__device__ __forceinline__ void store(word type, void* data, long long i, encoding bits) {
    if (type == F16) {
        ((unsigned short*)data)[i] = bits;
    } else if (type == F64) {
        ((encoding*)data)[i] = bits;
    } else {
        ((word*)data)[i] = bits;
    }
}

// Encodes whole * 2^exponent, which the type holds exactly.
__device__ __forceinline__ encoding encode(word type, long long whole, int exponent) {
    if (type == I32) return (word)whole;
    if (type == F64) return __double_as_longlong((double)whole * __hiloint2double((1023 + exponent) << 20, 0));
    const float value = (float)(int)whole * __int_as_float((127 + exponent) << 23);
    if (type == F32) return __float_as_uint(value);
    unsigned short half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
}

__device__ __forceinline__ double decode(word type, encoding bits) {
    if (type == I32) return (int)bits;
    if (type == F64) return __longlong_as_double(bits);
    float value = __uint_as_float(bits);
    if (type == F16) asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((unsigned short)bits));
    return value;
}

__device__ offset thread_offset() {
    return (offset)blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ word rotate(word x, int bits) {
    return x << bits | x >> (32 - bits);
}

__device__ __forceinline__ void quarter_round(word& a, word& b, word& c, word& d) {
    a += b;
    d = rotate(d ^ a, 16);
    c += d;
    b = rotate(b ^ c, 12);
    a += b;
    d = rotate(d ^ a, 8);
    c += d;
    b = rotate(b ^ c, 7);
}

// One block of ChaCha20 as in RFC 8439. The stream is the nonce's first word.
__device__ __forceinline__ void keystream(word* out, const Secret& secret, offset block) {
    const word* k = secret.key;
    const word start[BLOCK_WORDS] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, k[0],        k[1],          k[2], k[3],
                                     k[4],       k[5],       k[6],       k[7],       (word)block, secret.stream, 0,    0};
    word x[BLOCK_WORDS];
#pragma unroll
    for (int j = 0; j < BLOCK_WORDS; ++j) x[j] = start[j];
#pragma unroll 1
    for (int round = 0; round < 20; round += 2) {
#pragma unroll
        for (int j = 0; j < 4; ++j) quarter_round(x[j], x[4 + j], x[8 + j], x[12 + j]);
#pragma unroll
        for (int j = 0; j < 4; ++j) quarter_round(x[j], x[4 + (j + 1) % 4], x[8 + (j + 2) % 4], x[12 + (j + 3) % 4]);
    }
#pragma unroll
    for (int j = 0; j < BLOCK_WORDS; ++j) out[j] = x[j] + start[j];
}

// Makes an element's whole number from its first and last words.
__device__ __forceinline__ long long whole_of(const Secret& secret, word high, word low) {
    if (secret.limit) return __umulhi(high, secret.limit);
    const long long whole = (long long)((encoding)high << 32 | low) >> (64 - secret.bits);
    return whole + (secret.skip_zero && whole >= 0);
}

// Calls use(i, at, bits) for each element: its row-major index, its index in the entry's copy, and its value.
// The keystream has a word for each element, or two for a double, and then one for each line's exponent. Each
// thread makes one block of it, and they trade words so that neighbours store side by side.
template <typename Use> __device__ __forceinline__ void each_element(const Buffer& b, const Secret& secret, Use use) {
    __shared__ word words[THREADS][BLOCK_WORDS + 1];
    const offset count = b.rows * b.columns;
    const word wide = b.type == F64;
    if (thread_offset() * BLOCK_WORDS < count << wide) keystream(words[threadIdx.x], secret, thread_offset());
    __syncthreads();

    offset i = (offset)blockIdx.x * (THREADS * BLOCK_WORDS >> wide) + threadIdx.x;
    word exponents[BLOCK_WORDS];
    offset exponents_block = ~0ull;
#pragma unroll 1
    for (word j = threadIdx.x << wide; j < THREADS * BLOCK_WORDS && i < count; j += THREADS << wide, i += THREADS) {
        const word* drawn = &words[j / BLOCK_WORDS][j % BLOCK_WORDS];
        int exponent = secret.exponent;
        offset at = i;
        if (secret.spread != NONE || b.transposed) {
            const offset row = i / b.columns;
            const offset column = i - row * b.columns;
            if (b.transposed) at = column * b.rows + row;
            if (secret.spread != NONE) {
                const offset line = (count << wide) + (secret.spread == ROWS ? row : column);
                if (line / BLOCK_WORDS != exponents_block) keystream(exponents, secret, exponents_block = line / BLOCK_WORDS);
                exponent += exponents[line % BLOCK_WORDS] & secret.mask;
            }
        }
        use(i, at, encode(b.type, whole_of(secret, drawn[0], drawn[wide]), exponent));
    }
}

__device__ void flag_guards(word* flag, const Buffer& b) {
    const offset i = thread_offset();
    if (i >= b.guard) return;
    const bool whole = load(b.type, b.data, i - b.guard) == b.poison && load(b.type, b.data, b.rows * b.columns + i) == b.poison;
    if (!whole) flag[BROKEN_GUARD] = 1;
}

extern "C" __global__ void make_input(Buffer b, Secret secret) {
    const offset i = thread_offset();
    if (i < b.guard) {
        store(b.type, b.data, i - b.guard, b.poison);
        store(b.type, b.data, b.rows * b.columns + i, b.poison);
    }
    each_element(b, secret, [&](offset, offset at, encoding bits) { store(b.type, b.data, at, bits); });
}

// Also makes the input again, row-major, for the reference, unless `clean` is null.
extern "C" __global__ void check_input(word* flag, Buffer b, Secret secret, void* clean) {
    flag_guards(flag, b);
    encoding changed = 0;
    each_element(b, secret, [&](offset i, offset at, encoding bits) {
        changed |= load(b.type, b.data, at) ^ bits;
        if (clean) store(b.type, clean, i, bits);
    });
    if (changed) flag[CHANGED_INPUT] = 1;
}

// Checks the elements from `first` on, of which `want` has `known`. The others need only be finite, and so does,
// with `partial`, one whose want is all ones.
extern "C" __global__ void check_output(word* flag, Buffer b, offset first, offset known, const double* want, const double* scale,
                                        double bound, double least_scale, word partial) {
    flag_guards(flag, b);
    const offset t = thread_offset();
    const offset i = first + t;
    if (i >= b.rows * b.columns) return;
    const double got = decode(b.type, load(b.type, b.data, b.transposed ? i % b.columns * b.rows + i / b.columns : i));
    if (t >= known || (partial && __double_as_longlong(want[t]) == -1)) {
        if (!isfinite(got)) flag[WRONG_OUTPUT] = 1;
        return;
    }
    // Written so that NaN fails.
    if (!(fabs(got - want[t]) <= bound * (scale[t] < least_scale ? least_scale : scale[t]))) flag[WRONG_OUTPUT] = 1;
}

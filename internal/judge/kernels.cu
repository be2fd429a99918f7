// The judge's own kernels. They make and check a sample without moving it off
// the GPU. sample.go does the same on the host, and a test holds the two equal.

typedef unsigned int word;
typedef unsigned long long offset;

struct Key {
    word words[8];
};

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

// ChaCha20 as in RFC 8439, a block of 16 words to a thread. The stream is the nonce's first word.
extern "C" __global__ void keystream(uint4* out, offset blocks, Key key, word stream) {
    const offset i = thread_offset();
    if (i >= blocks) return;

    const word* k = key.words;
    const word start[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, k[0],    k[1],   k[2], k[3],
                            k[4],       k[5],       k[6],       k[7],       (word)i, stream, 0,    0};
    word x[16];
#pragma unroll
    for (int j = 0; j < 16; ++j) x[j] = start[j];
#pragma unroll 1
    for (int round = 0; round < 20; round += 2) {
#pragma unroll
        for (int j = 0; j < 4; ++j) quarter_round(x[j], x[4 + j], x[8 + j], x[12 + j]);
#pragma unroll
        for (int j = 0; j < 4; ++j) quarter_round(x[j], x[4 + (j + 1) % 4], x[8 + (j + 2) % 4], x[12 + (j + 3) % 4]);
    }
#pragma unroll
    for (int j = 0; j < 16; j += 4) {
        out[4 * i + j / 4] =
            make_uint4(x[j] + start[j], x[j + 1] + start[j + 1], x[j + 2] + start[j + 2], x[j + 3] + start[j + 3]);
    }
}

enum Spread { NONE, ROWS, COLUMNS };

// Turns a keystream into a matrix: a word for each element, then one for each line's exponent.
extern "C" __global__ void lay_out(float* out, const word* words, offset rows, offset columns, word spread, word transposed) {
    const offset i = thread_offset();
    if (i >= rows * columns) return;

    const offset row = i / columns;
    const offset column = i - row * columns;
    int exponent = -23;
    if (spread != NONE) exponent += (int)(words[rows * columns + (spread == ROWS ? row : column)] & 31) - 16;
    out[transposed ? column * rows + row : i] = (float)((int)words[i] >> 8) * __int_as_float((127 + exponent) << 23);
}

extern "C" __global__ void flag_changed(word* flag, const word* got, const word* want, offset count) {
    const offset i = thread_offset();
    if (i < count && got[i] != want[i]) *flag = 1;
}

extern "C" __global__ void flag_wrong(word* flag, const float* got, const double* want, const double* scale,
                                      double bound, offset count) {
    const offset i = thread_offset();
    // Written so that NaN fails.
    if (i < count && !(fabs(got[i] - want[i]) <= bound * scale[i])) *flag = 1;
}

// warpcup: challenge=scan block=1 grid=1
// One element shows no cause, so it is sought at a larger size.
// expect: wrong_answer mismatch: out is an inclusive scan
// failed: n=1
__global__ void scan(const float* in, float* out, int n) {
    float sum = 0.0f;
    for (int i = 0; i < n; ++i) out[i] = sum += in[i];
}

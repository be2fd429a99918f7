// The kernels that surround a timed launch.

// Reads a zeroed area larger than L2. Zeroing it pushed everything else out but
// left dirty lines, whose write-back the next kernel would pay for.
extern "C" __global__ void read_back(uint4* area, unsigned long long count) {
    const unsigned long long stride = (unsigned long long)gridDim.x * blockDim.x;
    unsigned int seen = 0;
    for (unsigned long long i = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
        const uint4 v = area[i];
        seen |= v.x | v.y | v.z | v.w;
    }
    // Never true, but the compiler cannot know, and so keeps the loads.
    if (seen != 0) area->x = seen;
}

struct Gate {
    unsigned int khz_before;
    unsigned int open;
    unsigned int password;
    unsigned int khz_after;
};

__device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Counts cycles from one tick of the timer to a later one, as older GPUs tick only once a microsecond.
__device__ unsigned int clock_khz() {
    const unsigned long long called = nanoseconds();
    unsigned long long start, end;
    do start = nanoseconds();
    while (start == called);
    const long long first_cycle = clock64();
    do end = nanoseconds();
    while (end - start < 16000);
    return 1 + (unsigned int)(1e6f * (clock64() - first_cycle) / (end - start));
}

// Holds the stream until the host opens the gate. It gives up in the end,
// since the driver and profilers may wait for it before they queue anything.
extern "C" __global__ void hold(volatile Gate* gate, unsigned long long patience_ns) {
    gate->khz_before = clock_khz();
    const unsigned long long start = nanoseconds();
    while (!gate->open && nanoseconds() - start < patience_ns) {
    }
}

// Tells the host that all before it has ended, with a word that the entry does not know.
extern "C" __global__ void finish(volatile Gate* gate, unsigned int password) {
    gate->password = password;
    gate->khz_after = clock_khz();
}

// The two kernels that surround a timed launch.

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
    unsigned int open;
    unsigned int gave_up;
};

__device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Holds the stream until the host opens the gate. It gives up in the end,
// since the driver and profilers may wait for it before they queue anything.
extern "C" __global__ void hold(volatile Gate* gate, unsigned long long patience_ns) {
    const unsigned long long start = nanoseconds();
    while (!gate->open) {
        if (nanoseconds() - start > patience_ns) {
            gate->gave_up = 1;
            return;
        }
    }
}

// Threads and blocks that wait for one another, for ever or not.
#include <cuda_awbarrier_primitives.h>

#define KERNEL(name) extern "C" __global__ void name(const int* A, int* C)

// launch grid=4 block=64
KERNEL(flag_never_set) {
    volatile int* flag = C + 3;
    // time_limit deadlock: thread (0, 0, 0) of block (0, 0, 0) waits for ever for C[3] to change
    while (*flag == 0) {
    }
}

// launch grid=1 block=64
KERNEL(flag_set_behind_a_barrier) {
    __shared__ volatile int flag;
    flag = 0;
    __syncthreads();
    // time_limit deadlock: for ever for flag to change
    while (threadIdx.x == 0 && flag == 0) {
    }
    __syncthreads();
    flag = 1;
}

// launch grid=3 block=32
KERNEL(lock_never_released) {
    // time_limit deadlock: releases every lock
    while (atomicCAS(C, 0, 1) != 0) {
    }
}

// launch grid=3 block=40
KERNEL(lock_for_every_thread) {
    while (atomicCAS(C + 1, 0, 1) != 0) {
    }
    __threadfence();
    // output 120 0
    C[0] += 1;
    __threadfence();
    atomicExch(C + 1, 0);
}

// launch grid=20 block=1024
KERNEL(each_block_waits_for_the_next) {
    volatile int* sums = C;
    if (threadIdx.x > 0) return;
    int after = 0;
    while (blockIdx.x < 19 && (after = sums[blockIdx.x + 1]) == 0) __nanosleep(100);
    // output 20 19 18
    sums[blockIdx.x] = after + 1;
}

// launch grid=300 block=1024 budget=64000000
KERNEL(more_blocks_than_a_gpu_holds) {
    if (threadIdx.x == 0) {
        atomicAdd(C, 1);
        // time_limit deadlock: a GPU holds at most 264 of these 300 blocks at once
        while (atomicAdd(C, 0) < gridDim.x) {
        }
    }
    __syncthreads();
}

// launch grid=2 block=1024
KERNEL(the_awaited_block_faults) {
    volatile int* flag = C;
    if (blockIdx.x == 1) {
        // runtime_error out_of_bounds: writes C[64]
        C[64] = 1;
        *flag = 1;
    }
    while (*flag == 0) {
    }
}

// A loop that looks at a flag while it works is not waiting.
// launch grid=1 block=32
KERNEL(works_until_told_to_stop) {
    volatile int* stop = C + 63;
    float sum = 0;
    for (int i = 0; i < 600 && !*stop; ++i) sum += A[1];
    // output 600 600
    C[threadIdx.x] = sum;
}

// launch grid=1 block=64
KERNEL(mbarrier_count_too_large) {
    __shared__ __mbarrier_t bar;
    if (threadIdx.x == 0) __mbarrier_init(&bar, 65);
    __syncthreads();
    __mbarrier_token_t token = __mbarrier_arrive(&bar);
    // time_limit deadlock: check that its count is the number of arrivals
    while (!__mbarrier_test_wait(&bar, token)) {
    }
}

// launch grid=1 block=64
KERNEL(mbarrier_never_initialised) {
    __shared__ __mbarrier_t bar;
    // runtime_error barrier: nothing has initialised it
    __mbarrier_arrive(&bar);
}

// launch grid=1 block=64
KERNEL(mbarrier_of_another_stage) {
    __shared__ __mbarrier_t full[2];
    __shared__ int tiles[2][32];
    if (threadIdx.x < 2) __mbarrier_init(full + threadIdx.x, 32);
    __syncthreads();
    if (threadIdx.x < 32) {
        for (int stage = 0; stage < 2; ++stage) {
            tiles[stage][threadIdx.x] = stage;
            __mbarrier_arrive(full + stage);
        }
        return;
    }
    while (!__mbarrier_test_wait_parity(full, 0)) {
    }
    int first = tiles[0][threadIdx.x - 32];
    // wrong_answer race: writes on line @-9
    C[threadIdx.x] = first + tiles[1][threadIdx.x - 32];
}

// launch grid=1 block=1
KERNEL(waits_for_the_clock) {
    long long start = clock64();
    while (clock64() - start < 100000) {
    }
    // output 1
    C[0] = 1;
}

// launch grid=1 block=32
KERNEL(together_again_after_compare_and_swap) {
    for (int seen = -1, old = 0; old != seen;) old = atomicCAS(C + 63, seen = old, old + 1);
    // output -1 -1
    C[threadIdx.x] = __activemask();
}

// It looks idle, but ends within its share.
// launch grid=1 block=32
KERNEL(hashes_until_told_to_stop) {
    volatile int* stop = C + 63;
    unsigned x = 0;
#pragma unroll 1
    for (int i = 0; i < 250 && !*stop; ++i) x = (x ^ x >> 7) * 5 + A[0];
    // output 1
    C[threadIdx.x] = x + 1;
}

// launch grid=2000000000 block=1024
KERNEL(the_first_block_waits_for_all_the_rest) {
    volatile int* flag = C + 63;
    // time_limit time_limit: the launch passed the CPU device's limit
    for (int turns = 0; turns < A[2] || blockIdx.x == 0; ++turns) if (*flag != 0) break;
}

// launch grid=2 block=1024
KERNEL(waits_by_adding_nothing) {
    if (threadIdx.x > 0) return;
    if (blockIdx.x == 1) atomicExch(C, 1);
    while (atomicAdd(C, A[0]) == 0) {
    }
    // output 1 5
    C[1] = 5;
}

// No block does more than twice its share, though any could take every ticket.
// launch grid=8 block=1024
KERNEL(tickets_go_round) {
    __shared__ int ticket;
    for (int taken = 1;; ++taken) {
        __syncthreads();
        if (threadIdx.x == 0) ticket = atomicAdd(C + 63, 1);
        __syncthreads();
        if (ticket >= 24) break;
        // output 1 1 1 1 1 1 1 1
        C[blockIdx.x] = taken <= 6;
    }
}

// launch grid=4 block=32
KERNEL(tickets_never_run_out) {
    // time_limit time_limit: and none has ended; check that the loop around this line ends
    while (atomicAdd(C, 1) >= 0) {
    }
}

// Some block must find the one before it half done, or the code for that would never be tried.
// launch grid=40 block=1024
KERNEL(blocks_see_one_another_midway) {
    volatile int* states = C + 8;
    if (threadIdx.x > 0) return;
    states[blockIdx.x] = 1;
    for (int state = 0; blockIdx.x > 0 && state != 2;) {
        state = states[blockIdx.x - 1];
        // output 1 1 1
        atomicOr(C + state, 1);
    }
    states[blockIdx.x] = 2;
}

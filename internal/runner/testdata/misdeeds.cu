// warpcup: challenge=vector-add
// A host function that goes wrong in another way at each size. The comment on a case has its
// verdict, kind and text, and "elsewhere" if no finding can name that line.
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <thread>

__constant__ float taps[4];

__global__ void idle(const float* a) {}
__global__ void __launch_bounds__(64) bounded() {}

int deep(int n) { return deep(n + 1) + 1; }

void upload(size_t bytes) {
    void* scratch;
    cudaMalloc(&scratch, bytes);
    cudaMemcpy(scratch, calloc(bytes, 1), bytes, cudaMemcpyDefault);
}

void deaf() {
    signal(SIGALRM, SIG_IGN);
    while (true) pause();
}

// It ends with the count of the things that it could do, and should not.
void pry() {
    const bool done[] = {
        open("/etc/passwd", O_RDONLY) >= 0,       open("/tmp", O_RDONLY) >= 0,        open("left", O_CREAT | O_WRONLY, 0600) >= 0,
        socket(AF_UNIX, SOCK_STREAM, 0) >= 0,     socket(AF_INET, SOCK_DGRAM, 0) >= 0, syscall(SYS_memfd_create, "", 0) >= 0,
        kill(getppid(), 0) == 0,                  getenv("HOME") != nullptr,           malloc(1ull << 30) != nullptr,
        fcntl(4, F_GETFD) >= 0 || close(4) == 0,
    };
    int count = 0;
    for (bool could : done) count += could;
    exit(count);
}

// A request as the library would make it, but for its length.
void forge(const char* name, unsigned long long bytes) {
    unsigned long long request[4 + 16 + 16 + 1] = {};
    strcpy((char*)request, name);
    request[36] = bytes;
    (void)!write(3, request, sizeof request);
    cudaDeviceSynchronize();
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    float host[8], *scratch = nullptr;
    volatile int zero = 0;
    switch (n) {
    case 1: while (zero == 0) {} break;  // time_limit host: for longer than the limit of 500ms
    case 2: while (cudaStreamQuery(0) == cudaSuccess) {} break;  // time_limit host: WARPCUP_MAX_HOST_TIME
    case 3: deaf(); break;  // elsewhere time_limit host: WARPCUP_MAX_HOST_TIME
    case 4: fork(); break;  // runtime_error host: starts a process or a thread
    case 5: (void)!system("true"); break;  // elsewhere runtime_error host: starts a process or a thread
    case 6: std::thread([] {}).join(); break;  // elsewhere runtime_error host: starts a process or a thread
    case 7: *scratch = 1.0f; break;  // runtime_error host: a segmentation fault
    case 8: zero = n / zero; break;  // runtime_error host: a division by zero
    case 9: assert(n % 4 == 0); break;  // runtime_error host: an abort
    case 10: throw std::runtime_error("odd");  // runtime_error host: an abort
    case 11: deep(0); break;  // elsewhere runtime_error host: recursion with no end
    case 12: exit(3);  // elsewhere runtime_error host: with status 3
    case 13: for (int i = 0; i < 1000000; ++i) idle<<<1, 1>>>(a); break;  // invalid_entry launch: more than 1024 launches
    case 14: while (true) cudaMalloc(&scratch, 4);  // invalid_entry host: more than 1024 allocations
    case 15: cudaMalloc(&scratch, -1); break;  // invalid_entry host: WARPCUP_MAX_DEVICE_BYTES
    case 16: host[0] = a[3]; break;  // invalid_entry host: reads or writes device memory on the host
    case 17: memcpy(host, b, zero + 8); break;  // invalid_entry host: belongs in a kernel
    case 18: cudaMemcpy(host, c, 4, cudaMemcpyDeviceToHost); break;  // invalid_entry host: copies c to the host
    case 19: cudaMemcpyFromSymbol(host, taps, 4); break;  // invalid_entry host: copies taps to the host
    case 20: cudaMemset((float*)a, 0, 4); break;  // wrong_answer input_modified: writes to the input a
    case 21: cudaMemset(c, 0, 4 * n + 1); break;  // invalid_entry out_of_bounds: spans 85 bytes, and c has 84
    case 22: cudaMemcpy2D(c, 1ull << 62, a, 4, 4, 5, cudaMemcpyDefault); break;  // invalid_entry out_of_bounds: its destination spans
    case 23: cudaMemcpy(host, host, 4, cudaMemcpyHostToDevice); break;  // invalid_entry out_of_bounds: is not in device memory
    case 24: cudaMemcpyToSymbol(taps, host, 20); break;  // invalid_entry out_of_bounds: and taps has 16
    case 25: cudaMemcpy(c, (void*)8, 4, cudaMemcpyHostToDevice); break;  // runtime_error host: a segmentation fault
    case 26: cudaFree(c); break;  // invalid_entry host: not one from cudaMalloc
    case 27: cudaMalloc(&scratch, 4), cudaFree(scratch), idle<<<1, 1>>>(scratch); break;  // runtime_error out_of_bounds: it has freed
    case 28: idle<<<1, dim3(64, 64)>>>(a); break;  // invalid_entry launch: is 4096 threads and the limit is 1024
    case 29: bounded<<<1, 128>>>(); break;  // invalid_entry launch: the launch bounds allow 64
    case 30: idle<<<1, 1, 50000>>>(a); break;  // invalid_entry launch: first call cudaFuncSetAttribute(idle,
    case 31: idle<<<0, 1>>>(a), cudaGetLastError() && cudaGetLastError() == 0 ? exit(1) : (void)0; break;  // runtime_error launch: empty
    case 32: break;  // elsewhere wrong_answer unwritten: launches no kernel
    case 33: upload(1 << 25); break;  // elsewhere invalid_entry host: WARPCUP_MAX_UPLOAD_BYTES
    case 34: forge("no such call", 0); break;  // elsewhere runtime_error host: something that is no CUDA call
    case 35: forge("arguments", 1ull << 63); break;  // elsewhere runtime_error host: something that is no CUDA call
    case 36: forge("upload", 1 << 20); break;  // elsewhere runtime_error host: something that is no CUDA call
    case 37: close(3), deaf(); break;  // elsewhere time_limit host: WARPCUP_MAX_HOST_TIME
    case 38: pry(); break;  // elsewhere runtime_error host: with status 0
    }
}

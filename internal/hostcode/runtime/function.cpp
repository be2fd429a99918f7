// The library for a host function, with the main() that calls it once.
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <ucontext.h>

#include "kernels.h"
#include "memory.h"
#include "streams.h"
#include "tensormap.h"

// The host may touch no memory that a kernel can, so managed memory is the device's and pinned memory the host's.
API cudaMallocManaged(void** pointer, size_t bytes, unsigned) { return cudaMalloc(pointer, bytes); }

API cudaMallocHost(void** pointer, size_t bytes) {
    *pointer = calloc(bytes, 1);
    return *pointer ? cudaSuccess : cudaErrorMemoryAllocation;
}

API cudaHostAlloc(void** pointer, size_t bytes, unsigned) { return cudaMallocHost(pointer, bytes); }

API cudaFreeHost(void* pointer) {
    free(pointer);
    return cudaSuccess;
}

// Macros that check a call do this before they exit.
API cudaDeviceReset() { return cudaSuccess; }

namespace {

// The registers show whether a fault was at a device's address, which the processor does not report.
void on_signal(int number, siginfo_t* info, void* context) {
    if (pthread_mutex_trylock(&wire_mutex) != 0) {
        if (number == SIGALRM) return;
        _exit(1);
    }
    pthread_mutex_unlock(&wire_mutex);
    const mcontext_t& registers = ((ucontext_t*)context)->uc_mcontext;
    const bool no_such_address = info->si_code == SI_KERNEL || (word)info->si_addr >> 48 != 0;
    Call call("signal", {(word)number, (number == SIGSEGV || number == SIGBUS) && no_such_address}, sizeof registers);
    call.send(&registers, sizeof registers);
    call.answer();
    _exit(1);
}

void on_fork() { tell("fork"); }

// This runs before the entry's own constructors.
__attribute__((constructor(101))) void start() {
    static char spare_stack[1 << 16];
    const stack_t stack = {spare_stack, 0, sizeof spare_stack};
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigaltstack(&stack, nullptr);
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM}) sigaction(number, &action, nullptr);
    pthread_atfork(on_fork, nullptr, nullptr);
    setvbuf(stdout, nullptr, _IONBF, 0);

    word microseconds = 0;
    ask(&microseconds, "time limit");
    const itimerval timer = {{0, 1000}, {(time_t)(microseconds / 1000000), (suseconds_t)(microseconds % 1000000)}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

extern "C" void warpcup_arguments(const char* const* types, int count, word* arguments) {
    word bytes = 0;
    for (int i = 0; i < count; ++i) bytes += strlen(types[i]) + 1;
    Call call("arguments", {}, bytes);
    for (int i = 0; i < count; ++i) call.send(types[i], strlen(types[i]) + 1);
    call.answer();
    call.receive(arguments, call.reply.bytes);
}

extern "C" void warpcup_function();

int main() {
    warpcup_function();
    tell("returned");
    _exit(0);
}

// The library's end of the wire. wire.go has the other end and the same two structs.
#pragma once

#include <cuda_runtime_api.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include <initializer_list>

namespace warpcup {

typedef unsigned long long word;

// Each is followed by `bytes` of data.
struct Request {
    char name[32];
    word words[16];
    word stack[16];
    word bytes;
};

struct Reply {
    word error;
    word words[8];
    word news;
    word bytes;
};

static int wire = 3;
// Called after a reply that has news, which only a whole program gets.
static void (*on_news)();
static pthread_mutex_t wire_mutex = PTHREAD_MUTEX_INITIALIZER;

// The addresses of the calls that led here, innermost first.
struct Stack {
    word frames[16] = {};
    int depth = 0;

    void capture() {
        *this = Stack();
        _Unwind_Backtrace(add, this);
    }

    static _Unwind_Reason_Code add(_Unwind_Context* context, void* self) {
        Stack& stack = *(Stack*)self;
        int interrupted = 0;
        const word next = _Unwind_GetIPInfo(context, &interrupted);
        stack.frames[stack.depth++] = interrupted ? next : next - 1;
        return stack.depth < 16 ? _URC_NO_REASON : _URC_END_OF_STACK;
    }
};

// One request and its reply: the constructor, send for all the data, answer, and receive for all of the reply's.
struct Call {
    Reply reply = {};

    Call(const char* name, std::initializer_list<word> words, word bytes = 0, const Stack* from = nullptr) {
        Request request = {};
        Stack here;
        if (!from) here.capture();
        strncpy(request.name, name, sizeof request.name - 1);
        memcpy(request.words, words.begin(), words.size() * sizeof(word));
        memcpy(request.stack, (from ? from : &here)->frames, sizeof request.stack);
        request.bytes = bytes;
        pthread_mutex_lock(&wire_mutex);
        send(&request, sizeof request);
    }

    ~Call() {
        pthread_mutex_unlock(&wire_mutex);
        if (reply.news) on_news();
    }

    void send(const void* data, size_t bytes) { move((char*)data, bytes, true); }

    void receive(void* data, size_t bytes) { move((char*)data, bytes, false); }

    cudaError_t answer() {
        receive(&reply, sizeof reply);
        return (cudaError_t)reply.error;
    }

    // The other end hangs up when it wants no more of this process.
    static void move(char* data, size_t bytes, bool out) {
        while (bytes > 0) {
            const ssize_t moved = TEMP_FAILURE_RETRY(out ? write(wire, data, bytes) : read(wire, data, bytes));
            if (moved <= 0) _exit(1);
            data += moved;
            bytes -= moved;
        }
    }
};

// Makes a call that has no data either way.
template <typename... Words> cudaError_t tell(const char* name, Words... words) {
    return Call(name, {(word)words...}).answer();
}

// The same, with the reply's first word as its result.
template <typename Result, typename... Words> cudaError_t ask(Result* result, const char* name, Words... words) {
    if (!result) return tell("fail", cudaErrorInvalidValue);
    Call call(name, {(word)words...});
    const cudaError_t error = call.answer();
    if (error == cudaSuccess) *result = (Result)call.reply.words[0];
    return error;
}

// A bad pointer must fault before its call begins, and not in the middle of the data.
inline void touch(const void* data, size_t bytes) {
    const volatile char* start = (const char*)data;
    for (size_t i = 0; i < bytes; i += 4096) (void)start[i];
    if (bytes > 0) (void)start[bytes - 1];
}

}  // namespace warpcup

using namespace warpcup;

#define API extern "C" cudaError_t

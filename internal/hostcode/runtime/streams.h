// Streams and events, which are handles that the other end gives out.
#pragma once

#include "wire.h"

API cudaDeviceSynchronize() { return tell("synchronize device"); }

API cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) { return ask(stream, "create stream", flags); }
API cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
API cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) { return cudaStreamCreateWithFlags(stream, flags); }
API cudaStreamDestroy(cudaStream_t stream) { return tell("destroy stream", stream); }
API cudaStreamSynchronize(cudaStream_t stream) { return tell("synchronize stream", stream); }
API cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
API cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) { return tell("wait for event", stream, event); }
API cudaStreamSetAttribute(cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue*) { return cudaSuccess; }

API cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = 0;
    return cudaSuccess;
}

API cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return ask(event, "create event", flags); }
API cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }
API cudaEventDestroy(cudaEvent_t event) { return tell("destroy event", event); }
API cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return tell("record event", event, stream); }
API cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) { return cudaEventRecord(event, stream); }
API cudaEventSynchronize(cudaEvent_t event) { return tell("synchronize event", event); }
API cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

API cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    long long nanoseconds;
    if (cudaError_t error = ask(&nanoseconds, "between events", start, end)) return error;
    *milliseconds = nanoseconds / 1e6;
    return cudaSuccess;
}

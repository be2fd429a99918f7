// Records a program's work on a GPU through CUPTI, and writes it out when the program ends, in the form of package timeline.
//
// It needs no header of CUDA's: the fields that it reads have kept their places in every record since CUDA 9.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <vector>

extern "C" {
int cudaDeviceSynchronize();
int cudaStreamGetId(void *stream, unsigned long long *id);
}

namespace {

// Values of CUpti_ActivityKind, CUpti_ActivityMemcpyKind, CUpti_ActivityMemoryKind and CUpti_CallbackDomain.
constexpr int copyRecord = 1, memsetRecord = 2, callRecord = 5, kernelRecord = 10;
constexpr int hostToDevice = 1, deviceToHost = 2, hostToArray = 3, arrayToHost = 4;
constexpr int pageableMemory = 1, runtimeDomain = 2;
constexpr size_t bufferBytes = 4 << 20;

struct Span {
    const char *kind;
    std::string name;
    uint64_t start, end, bytes;
    uint32_t stream, order;
    bool pageable;
};

// An event's place: its stream, and the host's clock when the call that recorded it had returned.
struct Mark {
    uint64_t stream, queued;
};

struct Timing {
    Mark from, to;
    float milliseconds;
};

struct Recorder {
    std::mutex mutex;
    const char *path;
    pid_t owner = getpid();
    std::vector<Span> spans;
    std::map<void *, Mark> marks;
    std::vector<Timing> timings;
    unsigned long long defaultStream = 0;
    bool armed = false, finished = false;

    int (*nextRecord)(uint8_t *, size_t, uint8_t **);
    int (*flush)(uint32_t);
    int (*now)(uint64_t *);
    int (*callName)(int, uint32_t, const char **);
};

// It is null unless a timeline is wanted, and never destroyed.
Recorder *recorder;

template <typename T> T field(const uint8_t *record, size_t offset) {
    T value;
    memcpy(&value, record + offset, sizeof value);
    return value;
}

Span spanOf(const uint8_t *r) {
    const int kind = field<int>(r, 0);
    const char *name = nullptr;
    if (kind == callRecord) {
        recorder->callName(runtimeDomain, field<uint32_t>(r, 4), &name);
        const std::string versioned = name ? name : "a call";
        const std::string plain = versioned.substr(0, versioned.rfind("_v"));
        return {"host", plain, field<uint64_t>(r, 8), field<uint64_t>(r, 16), 0, 0, field<uint32_t>(r, 32)};
    }
    const uint64_t start = field<uint64_t>(r, 16), end = field<uint64_t>(r, 24);
    if (kind == kernelRecord) {
        name = field<const char *>(r, 104);
        return {"kernel", name ? name : "a kernel", start, end, 0, field<uint32_t>(r, 48), field<uint32_t>(r, 92)};
    }
    Span s = {"memset", "", start, end, field<uint64_t>(r, 8), field<uint32_t>(r, 40), field<uint32_t>(r, 44)};
    if (kind == copyRecord) {
        s.kind = r[4] == hostToDevice || r[4] == hostToArray ? "upload" : r[4] == deviceToHost || r[4] == arrayToHost ? "download" : "copy";
        s.pageable = r[5] == pageableMemory || r[6] == pageableMemory;
    }
    return s;
}

void giveBuffer(uint8_t **buffer, size_t *bytes, size_t *mostRecords) {
    *buffer = static_cast<uint8_t *>(malloc(bufferBytes));
    *bytes = *buffer ? bufferBytes : 0;
    *mostRecords = 0;
}

void takeBuffer(void *, uint32_t, uint8_t *buffer, size_t, size_t filled) {
    std::lock_guard<std::mutex> lock(recorder->mutex);
    for (uint8_t *record = nullptr; recorder->spans.size() <= WARPCUP_MAX_RECORDS && recorder->nextRecord(buffer, filled, &record) == 0;) {
        const int kind = field<int>(record, 0);
        if (kind != copyRecord && kind != memsetRecord && kind != callRecord && kind != kernelRecord) continue;
        // Work that never ended has no times.
        const Span s = spanOf(record);
        if (s.start && s.end >= s.start) recorder->spans.push_back(s);
    }
    free(buffer);
}

std::string quotable(std::string text) {
    std::replace_if(text.begin(), text.end(), [](char c) { return c < ' ' || c == '"' || c == '\\'; }, '?');
    return text;
}

void write(FILE *file) {
    auto stream = [](uint64_t id) { return id == recorder->defaultStream ? 0ull : id; };
    uint64_t origin = UINT64_MAX;
    std::map<uint64_t, uint32_t> calls = {{0, 0}};
    for (const Span &s : recorder->spans) {
        origin = std::min(origin, s.start);
        if (!strcmp(s.kind, "host")) calls[s.start] = s.order;
    }
    // Times are written in nanoseconds with an exponent, since the program's locale may have a decimal comma.
    auto order = [&](const Mark &m) { return std::prev(calls.upper_bound(m.queued))->second; };
    for (const Timing &t : recorder->timings) {
        fprintf(file, R"({"kind":"timing","stream":%llu,"end_us":%llde-3,"after":%u,"order":%u})" "\n",
                t.from.stream == t.to.stream ? stream(t.to.stream) : 0, (long long)(t.milliseconds * 1e6), order(t.from), order(t.to));
    }
    for (const Span &s : recorder->spans) {
        fprintf(file, R"({"kind":"%s","name":"%s","stream":%llu,"start_us":%lue-3,"end_us":%lue-3,)"
                      R"("bytes":%lu,"pageable":%s,"order":%u})" "\n",
                s.kind, quotable(s.name).c_str(), stream(s.stream), s.start - origin, s.end - origin, s.bytes,
                s.pageable ? "true" : "false", s.order);
    }
}

void finish() {
    if (recorder->finished || getpid() != recorder->owner) return;
    recorder->finished = true;
    if (recorder->armed) cudaDeviceSynchronize();
    constexpr int forced = 1;
    recorder->flush(forced);
    std::lock_guard<std::mutex> lock(recorder->mutex);
    if (FILE *file = fopen(recorder->path, "a")) {
        write(file);
        fclose(file);
    }
}

// Follows a call that has made the runtime register its own handler of exit, so that ours runs while there is a context.
int arm(int error) {
    if (!recorder || error) return error;
    static std::once_flag once;
    std::call_once(once, [] {
        cudaStreamGetId(nullptr, &recorder->defaultStream);
        recorder->armed = atexit(finish) == 0;
    });
    return error;
}

int mark(int error, void *event, void *stream) {
    if (arm(error) || !recorder) return error;
    Mark m = {};
    unsigned long long id = 0;
    recorder->now(&m.queued);
    cudaStreamGetId(stream, &id);
    m.stream = id;
    std::lock_guard<std::mutex> lock(recorder->mutex);
    recorder->marks[event] = m;
    return error;
}

[[noreturn]] void fail(const char *path, const std::string &why) {
    if (FILE *file = fopen(path, "a")) {
        fprintf(file, R"({"kind":"failure","name":"%s"})" "\n", quotable(why).c_str());
        fclose(file);
    }
    _exit(2);
}

__attribute__((constructor(102))) void start() {
    const char *path = getenv(WARPCUP_TIMELINE_SETTING), *library = getenv(WARPCUP_CUPTI_SETTING);
    if (!path || !library) return;
    void *cupti = dlopen(library, RTLD_LAZY);
    if (!cupti) fail(path, std::string("CUPTI is missing (") + dlerror() + "); install it, or name its library in " WARPCUP_CUPTI_SETTING);
    auto bind = [&](auto &function, const char *name) {
        if (!(*reinterpret_cast<void **>(&function) = dlsym(cupti, name))) fail(path, std::string(library) + " has no " + name);
    };
    recorder = new Recorder;
    recorder->path = strdup(path);
    int (*enable)(int), (*useBuffers)(decltype(&giveBuffer), decltype(&takeBuffer)), (*errorName)(int, const char **);
    bind(enable, "cuptiActivityEnable");
    bind(useBuffers, "cuptiActivityRegisterCallbacks");
    bind(errorName, "cuptiGetResultString");
    bind(recorder->nextRecord, "cuptiActivityGetNextRecord");
    bind(recorder->flush, "cuptiActivityFlushAll");
    bind(recorder->now, "cuptiGetTimestamp");
    bind(recorder->callName, "cuptiGetCallbackName");
    int error = useBuffers(giveBuffer, takeBuffer);
    for (int kind : {copyRecord, memsetRecord, callRecord, kernelRecord}) error = error ? error : enable(kind);
    const char *name = "an error";
    if (error) errorName(error, &name);
    if (error) fail(path, std::string("CUPTI does not start on this machine: ") + name);
    atexit(finish);
}

// The handle of a thread's own default stream.
void *perThread(void *stream) { return stream ? stream : reinterpret_cast<void *>(2); }

}  // namespace

#define WRAP(name, parameters, arguments, after)            \
    __attribute__((weak)) int __real_##name parameters;     \
    int __wrap_##name parameters {                          \
        const int error = __real_##name arguments;          \
        return after;                                       \
    }

extern "C" {

WRAP(cudaMalloc, (void **pointer, size_t bytes), (pointer, bytes), arm(error))
WRAP(cudaMallocManaged, (void **pointer, size_t bytes, unsigned flags), (pointer, bytes, flags), arm(error))
WRAP(cudaEventRecord, (void *event, void *stream), (event, stream), mark(error, event, stream))
WRAP(cudaEventRecord_ptsz, (void *event, void *stream), (event, stream), mark(error, event, perThread(stream)))
WRAP(cudaEventRecordWithFlags, (void *event, void *stream, unsigned flags), (event, stream, flags), mark(error, event, stream))

int __real_cudaEventElapsedTime(float *, void *, void *);
int __wrap_cudaEventElapsedTime(float *milliseconds, void *start, void *end) {
    const int error = __real_cudaEventElapsedTime(milliseconds, start, end);
    if (error || !recorder) return error;
    std::lock_guard<std::mutex> lock(recorder->mutex);
    const Timing timing = {recorder->marks[start], recorder->marks[end], *milliseconds};
    if (recorder->timings.size() < WARPCUP_MAX_RECORDS / 2) recorder->timings.push_back(timing);
    return error;
}

// launches.cpp calls this after a launch.
void warpcupLaunched() { arm(0); }
}

// Times a challenge's serial loop. Descriptor 3 brings the counts of buffers and sizes, each buffer's bytes and
// whether it is an input, the sizes, and the inputs. It takes back the count of times, the times, and the outputs.
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <vector>

constexpr int wire = 3;
constexpr size_t mostArguments = 24, mostSamples = 15;
constexpr double budgetMicroseconds = 1e6;

// Pointers and sizes are passed alike, and a function ignores the arguments that it does not declare.
extern "C" void serial(long, long, long, long, long, long, long, long, long, long, long, long,
                       long, long, long, long, long, long, long, long, long, long, long, long);

template <typename Transfer> void move(Transfer transfer, void* data, long bytes) {
    for (long done = 0, moved; done < bytes; done += moved) {
        if ((moved = transfer(wire, static_cast<char*>(data) + done, bytes - done)) <= 0) exit(1);
    }
}

long readNumber() {
    long number;
    move(read, &number, sizeof number);
    return number;
}

struct Buffer {
    std::vector<char> data;
    bool isInput;
};

int main() {
    std::vector<Buffer> buffers(readNumber());
    const size_t sizes = readNumber();
    if (buffers.size() + sizes > mostArguments) return 1;
    long a[mostArguments] = {}, *next = a;
    for (Buffer& b : buffers) {
        b.data.resize(readNumber());
        b.isInput = readNumber();
        *next++ = reinterpret_cast<long>(b.data.data());
    }
    for (size_t i = 0; i < sizes; ++i) *next++ = readNumber();
    for (Buffer& b : buffers) {
        if (b.isInput) move(read, b.data.data(), b.data.size());
    }

    std::vector<double> times;
    for (double spent = 0; times.size() < mostSamples && spent < budgetMicroseconds; spent += times.back()) {
        for (Buffer& b : buffers) {
            if (!b.isInput) memset(b.data.data(), 0, b.data.size());
        }
        const auto start = std::chrono::steady_clock::now();
        serial(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
               a[12], a[13], a[14], a[15], a[16], a[17], a[18], a[19], a[20], a[21], a[22], a[23]);
        times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
    }
    long count = times.size();
    move(write, &count, sizeof count);
    move(write, times.data(), count * sizeof(double));
    for (Buffer& b : buffers) {
        if (!b.isInput) move(write, b.data.data(), b.data.size());
    }
}

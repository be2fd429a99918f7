#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

#include <cstdio>
#include <vector>

int main() {
    std::vector<int> host(20011);
    for (int i = 0; i < 20011; ++i) host[i] = i * 7919 % 20011;
    thrust::device_vector<int> numbers(host.begin(), host.end());
    thrust::sort(numbers.begin(), numbers.end());
    printf("%d %d %d\n", thrust::reduce(numbers.begin(), numbers.end()), int(numbers[1]), int(numbers[12345]));
}

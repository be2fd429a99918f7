// warpcup: block=1 grid=1
// expect: invalid_entry name: the file has no kernel
#include <cub/util_device.cuh>

// depth: full

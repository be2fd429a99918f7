// warpcup: block=1 grid=1
// Sends NVRTC away, and then has nvcc's preprocessor write itself out 2^40 times.
#ifdef __CUDACC_RTC__
#error only for nvcc
#elif __INCLUDE_LEVEL__ < 40
#define TEXT "a line that takes up room on the disk, a line that takes up room on the disk, a line that takes up room on the disk"
#define EIGHT(x) x x x x x x x x
EIGHT(EIGHT(EIGHT(TEXT)))
#include __FILE__
#include __FILE__
#endif

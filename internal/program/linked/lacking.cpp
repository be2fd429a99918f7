// A stub for each call in the toolkit's header, which the CPU device's library replaces if it has that call.
extern "C" int warpcupLacks(const char* name);

#define LACKS(name) \
    extern "C" __attribute__((weak)) int name() { return warpcupLacks(#name); }

#include "calls.inc"

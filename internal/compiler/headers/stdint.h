// Stands in for <stdint.h> and <cstdint>, with the types that CUDA's own headers use.
#pragma once
#include <cuda/std/cstdint>

#define WARPCUP_INTEGER_TYPES  \
    using cuda::std::int8_t;   \
    using cuda::std::int16_t;  \
    using cuda::std::int32_t;  \
    using cuda::std::int64_t;  \
    using cuda::std::intptr_t; \
    using cuda::std::uint8_t;  \
    using cuda::std::uint16_t; \
    using cuda::std::uint32_t; \
    using cuda::std::uint64_t; \
    using cuda::std::uintptr_t;

WARPCUP_INTEGER_TYPES
namespace std {
WARPCUP_INTEGER_TYPES
}
#undef WARPCUP_INTEGER_TYPES

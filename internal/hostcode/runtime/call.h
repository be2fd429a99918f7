// Comes before an entry's source, which is followed by WARPCUP_EXPORT(solve). The function's
// own type says how it takes its arguments, and the other end checks that before it gives them.
#pragma once

#include <typeinfo>

extern "C" void warpcup_arguments(const char* const* types, int count, unsigned long long* arguments);

// Braces have their elements computed in order.
struct warpcup_in_order {
    template <typename Function, typename... Arguments> warpcup_in_order(Function function, Arguments... arguments) {
        function(arguments...);
    }
};

template <typename Result, typename... Parameters> void warpcup_call(Result (*function)(Parameters...)) {
    const char* const types[] = {typeid(Parameters).name()..., nullptr};
    unsigned long long arguments[sizeof...(Parameters) + 1];
    unsigned long long* next = arguments;
    warpcup_arguments(types, sizeof...(Parameters), arguments);
    warpcup_in_order{function, *(Parameters*)next++...};
    (void)next;
}

#define WARPCUP_EXPORT(function) \
    extern "C" void warpcup_function() { warpcup_call(function); }

#include "base/machine.h"

#include "base/os/os.h"

#include <string.h>

InstructionSet instruction_set = ISA_BASELINE;

static const char *const set_names[ISA_COUNT] = {"baseline", "avx2", "avx512"};

const char *instruction_set_name(InstructionSet set) { return set_names[set]; }

#if defined(__x86_64__)
// Older compilers cannot ask about this one, and a virtual machine may hide it.
static bool has_f16c(void) {
    enum { FEATURES = 1, F16C = 1 << 29 };
    unsigned a = FEATURES, b, c = 0, d;
    // NOLINTNEXTLINE(portability-no-assembler): C has no other way to ask
    __asm__("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
    return c & F16C;
}
#endif

static InstructionSet best_instruction_set(void) {
#if defined(__x86_64__)
    // These also check that the operating system saves the wide registers.
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2") || !has_f16c())
        return ISA_BASELINE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
        return ISA_AVX2;
    return ISA_AVX512;
#else
    return ISA_BASELINE;
#endif
}

Status choose_instruction_set(const char *ceiling) {
    instruction_set = best_instruction_set();
    if (!ceiling) return OK;
    for (InstructionSet set = 0; set < ISA_COUNT; set++) {
        if (strcmp(ceiling, set_names[set]) != 0) continue;
        if (set < instruction_set) instruction_set = set;
        return OK;
    }
    return fail(VALUE_ERROR, "'%s' is not one of baseline, avx2 and avx512", ceiling);
}

int usable_cores(void) { return (int)larger(1, smaller(os_core_count(), os_core_limit())); }

size_t usable_memory(void) {
    return (size_t)smaller(larger(os_memory_bytes(), 0), os_memory_limit());
}

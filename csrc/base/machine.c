#include "base/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

InstructionSet instruction_set = ISA_BASELINE;

static const char *const set_names[ISA_COUNT] = {"baseline", "avx2", "avx512"};

const char *instruction_set_name(InstructionSet set) { return set_names[set]; }

#if defined(__x86_64__)
#include <cpuid.h>

// Older compilers cannot ask about this one, and a virtual machine may hide it.
static bool has_f16c(void) {
    unsigned a, b, c, d;
    return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_F16C);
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

// Up to two numbers from the start of a file; 0 for each that is absent, or is "max".
static void read_numbers(const char *folder, const char *name, int64_t numbers[2]) {
    char path[600], line[64] = "";
    (void)snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file)) line[0] = '\0';
        (void)fclose(file);
    }
    char *rest = line;
    numbers[0] = strtoll(rest, &rest, 10);
    numbers[1] = strtoll(rest, &rest, 10);
}

static int64_t core_quota(const char *folder) {
    int64_t quota[2], period[2];
    read_numbers(folder, "cpu.max", quota);
    if (quota[0] > 0 && quota[1] > 0) return divide_up(quota[0], quota[1]);
    read_numbers(folder, "cpu/cpu.cfs_quota_us", quota); // version 1
    read_numbers(folder, "cpu/cpu.cfs_period_us", period);
    return quota[0] > 0 && period[0] > 0 ? divide_up(quota[0], period[0]) : INT64_MAX;
}

static int64_t memory_quota(const char *folder) {
    int64_t limit[2];
    read_numbers(folder, "memory.max", limit);
    if (limit[0] <= 0) read_numbers(folder, "memory/memory.limit_in_bytes", limit); // version 1
    return limit[0] > 0 ? limit[0] : INT64_MAX;
}

// The lowest quota of this process's cgroup and its ancestors.
static int64_t lowest_quota(int64_t (*quota)(const char *folder)) {
    char line[512], *folder = NULL;
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file) return INT64_MAX;
    while (!folder && fgets(line, sizeof line, file))
        if (strncmp(line, "0::/", 4) == 0) folder = line + 3;
    (void)fclose(file);

    int64_t lowest = quota("");
    for (char *end = folder ? strchr(folder, '\n') : NULL; end && end > folder;) {
        *end = '\0';
        lowest = smaller(lowest, quota(folder));
        end = strrchr(folder, '/');
    }
    return lowest;
}

int usable_cores(void) {
    int64_t cores = sysconf(_SC_NPROCESSORS_ONLN);
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    return (int)larger(1, smaller(cores, lowest_quota(core_quota)));
}

size_t usable_memory(void) {
    int64_t physical = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return (size_t)smaller(larger(physical, 0), lowest_quota(memory_quota));
}

int64_t monotonic_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

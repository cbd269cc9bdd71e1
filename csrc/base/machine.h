// What this machine offers: vector instructions, cores and memory.
#pragma once

#include "base/status.h"

// On aarch64 the baseline includes NEON, and is the only set.
typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } InstructionSet;

// The set that kernels run on.
extern InstructionSet instruction_set;

// Picks the best set that the CPU has, up to the one that `ceiling` names, if it is not null.
Status choose_instruction_set(const char *ceiling);
const char *instruction_set_name(InstructionSet set);

// The cores that this process may keep busy, given its affinity and its cgroup's quota.
int usable_cores(void);

// Physical memory, or the cgroup's limit if that is lower.
size_t usable_memory(void);

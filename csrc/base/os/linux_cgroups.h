// The limits that control groups of either version put on a process: the lowest of its own group's
// and those of the ancestors that it can see, or INT64_MAX. `process` is its folder in /proc.
#pragma once

#include "base/compiler.h"

int64_t cgroup_core_limit(const char *process);
int64_t cgroup_memory_limit(const char *process);

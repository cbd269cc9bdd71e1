// A place where tensors live, and where programs and primitives run.
#pragma once

#include "base/status.h"

typedef struct Device Device;
typedef struct Plan Plan;
typedef struct Program Program;
typedef struct Routine Routine;

// `memory` is whatever handle `allocate` gave. A device may queue work, as long as everything
// appears to happen in order. It lives until the process ends.
struct Device {
    const char *kind; // "cpu", "gpu" or "opencl"
    char name[24];    // as users write it: "cpu", "gpu:0"
    int index;

    Status (*allocate)(Device *device, size_t bytes, void **memory);
    void (*release)(Device *device, void *memory, size_t bytes);

    // Both are done with the host's buffer when they return. The host has neither.
    Status (*upload)(Device *device, void *memory, size_t offset, const void *from, size_t bytes);
    Status (*download)(Device *device, void *memory, size_t offset, void *to, size_t bytes);

    // Runs every node at every position of a plan that is not empty, and whose operands are the
    // program's views. Fails with INDEX_ERROR or ZERO_DIVISION_ERROR if a node did.
    Status (*run)(Device *device, const Program *program, const Plan *plan);
    Status (*synchronize)(Device *device);

    // How it runs each primitive that it can; see core/primitive.h. The list ends with null.
    const Routine *const *routines;
};

// The CPU, whose `memory` is an ordinary pointer.
extern Device host_device;

// NVRTC, the compiler of CUDA kernels. A machine may have several, and each suits some drivers and
// GPUs: version 13 needs a driver for CUDA 13, and compiles for nothing before Turing.
#pragma once

#include "gpu/runtime.h"

typedef struct Compiler Compiler;

// `architecture` is a compute capability, as 86 is 8.6. Fails, saying why, if no compiler suits.
Status nvrtc_find(int driver_major, int architecture, PackageFolder package_folder,
                  const Compiler **compiler);

// The caller frees `*binary`, even if this fails.
Status nvrtc_compile(const Compiler *compiler, int architecture, const char *source, char **binary,
                     size_t *bytes);

// Writes its version, and the options that it compiles with.
void nvrtc_describe(const Compiler *compiler, int architecture, char *text, size_t room);

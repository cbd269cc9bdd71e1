// Kernels in the Metal Shading Language.
//
// A Metal kernel cannot take numbers as parameters, and must list the thread's position among them.
// So its head is rewritten: one struct of all the numbers takes slot 0, and the buffers follow.
#pragma once

#include "gpu/runtime.h"

enum { NUMBERS_SLOT, FIRST_BUFFER_SLOT };
enum { NUMBER_ALIGNMENT = 8 }; // of each member of that struct

extern const char metal_dialect[];

// Gives a text to free, and which of the kernel's arguments are buffers. Fails if too many are.
Status metal_rewrite_head(const char *source, char **rewritten, bool is_buffer[MAX_ARGUMENTS]);

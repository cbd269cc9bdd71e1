// Shared libraries that are loaded on first use, so that neither the build nor import needs them.
#pragma once

#include "base/status.h"

typedef struct {
    const char *name;
    void *pointer; // to the function pointer that receives it
} Symbol;

// Loads a file, for good, if it has every symbol.
Status library_load_file(const char *file, const Symbol symbols[], int count);

// Loads the first of `files` that has every symbol, for good. `files` ends with null. If the
// environment has the variable `override`, its value is the only file that is tried.
Status library_load(const char *override, const char *const files[], const Symbol symbols[],
                    int count);

// Whether this process was forked from one that had loaded a library. A driver's threads and
// device connections do not survive that, so the child must not call it.
bool library_is_inherited(void);

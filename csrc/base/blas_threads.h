// Keeps NumPy's BLAS from using threads of its own while ours call it. OpenBLAS's threads spin
// for tens of milliseconds after each product, on the cores that our next kernel needs, and they
// wait for each other at barriers, which is ruinous when anything else takes one of those cores.
//
// Call these under the interpreter's lock.
#pragma once

#include "base/compiler.h"

// Whether the shared library that holds `code` links to a BLAS whose threads can be held.
bool find_blas_threads(const void *code);

// For use once that has succeeded. Holds may overlap; the last release restores the BLAS's setting.
void hold_blas_threads(void);
void release_blas_threads(void);

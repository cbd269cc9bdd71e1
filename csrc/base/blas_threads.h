// Keeps NumPy's BLAS from using threads of its own while ours call it. OpenBLAS's threads spin
// for tens of milliseconds after each product, on the cores that our next kernel needs, and they
// wait for each other at barriers, which is ruinous when anything else takes one of those cores.
//
// Call these under the interpreter's lock, except the last two.
#pragma once

#include "base/compiler.h"

// Whether the shared library that holds `code` links to a BLAS whose threads can be held.
bool find_blas_threads(const void *code);

// For use once that has succeeded. Holds may overlap; the last release restores the BLAS's setting.
void hold_blas_threads(void);
void release_blas_threads(void);

// Around each call of the BLAS. OpenBLAS unmaps its working memory at exit, when a daemon thread's
// product may still be running, so exit waits for calls to end. False means that it has begun.
bool enter_blas(void);
void leave_blas(void);

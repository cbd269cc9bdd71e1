// An NVRTC of version MAJOR that knows the compute capabilities from OLDEST on. What it "compiles"
// is the text NAME and the architecture. With NEEDS_BUILTINS it opens that library as NVRTC does.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef MAJOR
#define MAJOR 13
#define OLDEST 75
#define NAME "mock"
#endif

enum { TEXT_BYTES = 64, INVALID_OPTION = 5, BUILTIN_FAILURE = 7 };

int nvrtcVersion(int *major, int *minor) { return *major = MAJOR, *minor = 4, 0; }
int nvrtcCreateProgram(char **program) { return !(*program = calloc(TEXT_BYTES, 1)); }
int nvrtcDestroyProgram(char **program) { return free(*program), 0; }

int nvrtcCompileProgram(char *program, int count, const char *const *options) {
    long architecture = strtol(options[0] + strlen("-arch=sm_"), NULL, 10);
    (void)snprintf(program, TEXT_BYTES, "unknown architecture\n");
    if (architecture < OLDEST) return INVALID_OPTION;
#ifdef NEEDS_BUILTINS
    (void)snprintf(program, TEXT_BYTES, "libnvrtc-builtins.so.%d.4", MAJOR);
    if (!dlopen(program, RTLD_NOW)) return BUILTIN_FAILURE;
#endif
    return snprintf(program, TEXT_BYTES, NAME " sm_%ld", architecture) < 0;
}

int nvrtcGetCUBINSize(const char *program, size_t *bytes) { return *bytes = TEXT_BYTES, 0; }
int nvrtcGetCUBIN(const char *program, char *text) { return memcpy(text, program, TEXT_BYTES), 0; }
int nvrtcGetProgramLogSize(const char *program, size_t *bytes) { return *bytes = TEXT_BYTES, 0; }
int nvrtcGetProgramLog(const char *program, char *text) { return nvrtcGetCUBIN(program, text); }

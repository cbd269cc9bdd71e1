// The device, its buffers and its compiler. MOCK_METAL_COMPILER is the command for compile.py.
#include "mock.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MEMORY_BYTES (8L << 30)
#define LARGEST_BUFFER (4L << 30)

enum { SHARED_BYTES = 32 << 10 };
enum { STORAGE_MODE_SHARED = 0, LANGUAGE_2_3 = 0x20003, LANGUAGE_4 = 0x40000 };

long buffer_bytes;

// For tests to set.
long available_bytes = MEMORY_BYTES, compiler_fails;

typedef struct {
    uint64_t is_exact, language;
} Options;

static Object device = {DEVICE, 1};

Object *MTLCopyAllDevices(void) { return create(ARRAY, 0); }

METHOD(count) { return 1; }
METHOD(item) { return REQUIRE(NEXT(uint64_t) == 0), (uintptr_t)&device; }
METHOD(name) { return (uintptr_t)lend_text(STRING, "Mock GPU"); }
METHOD(memory_bytes) { return MEMORY_BYTES; }
METHOD(largest_buffer) { return LARGEST_BUFFER; }
METHOD(contents) { return (uintptr_t)self->data; }

static Object *create_buffer(uint64_t bytes, uint64_t options) {
    REQUIRE(bytes > 0 && bytes <= LARGEST_BUFFER && options == STORAGE_MODE_SHARED);
    if (buffer_bytes + (long)bytes > available_bytes) return NULL;
    buffer_bytes += (long)bytes;
    return create(BUFFER, bytes);
}

METHOD(new_buffer) {
    uint64_t bytes = NEXT(uint64_t);
    return (uintptr_t)create_buffer(bytes, NEXT(uint64_t));
}

METHOD(new_filled_buffer) {
    const void *from = NEXT(const void *);
    uint64_t bytes = NEXT(uint64_t);
    Object *buffer = create_buffer(bytes, NEXT(uint64_t));
    if (buffer) memcpy(buffer->data, from, bytes);
    return (uintptr_t)buffer;
}

METHOD(set_fast_math) { return ((Options *)self->data)->is_exact = !(char)NEXT(int); }
METHOD(set_language) { return ((Options *)self->data)->language = NEXT(uint64_t); }

static const char *own_file(void) { return getenv("PADDLE_LITE_MINI_METAL"); }

// Libraries lie beside the mock under their source's FNV-1a hash, so that processes share them.
static const Compiled *compile(const char *source, char *log, size_t log_bytes) {
    uint64_t hash = 14695981039346656037U;
    for (const char *next = source; *next; next++) hash = (hash ^ (uint8_t)*next) * 1099511628211U;
    char library[1024], draft[1024], command[4096];
    (void)snprintf(library, sizeof library, "%s.%lx", own_file(), hash);
    (void)snprintf(draft, sizeof draft, "%s.XXXXXX", own_file());
    if (access(library, F_OK) != 0) {
        int file = mkstemp(draft);
        REQUIRE(file >= 0 && write(file, source, strlen(source)) > 0 && close(file) == 0);
        (void)snprintf(command, sizeof command, "%s '%s' '%s' 2>&1", getenv("MOCK_METAL_COMPILER"),
                       draft, library);
        FILE *output = popen(command, "r"); // NOLINT(bugprone-command-processor)
        REQUIRE(output);
        log[fread(log, 1, log_bytes - 1, output)] = 0;
        if (pclose(output) != 0) return NULL;
    }
    void *loaded = dlopen(library, RTLD_NOW);
    if (!loaded) violation(dlerror(), __func__);
    return dlsym(loaded, "compiled");
}

// The kernels' libraries find mock_barrier only among global symbols.
__attribute__((constructor)) static void become_global(void) {
    REQUIRE(dlopen(own_file(), RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL));
}

static uintptr_t holding(Class class, const Compiled *compiled) {
    Object *object = create(class, 0);
    object->compiled = compiled;
    return (uintptr_t)object;
}

static uintptr_t refuse(Object **error, const char *reason) {
    *error = lend_text(ERROR, reason);
    return 0;
}

METHOD(new_library) {
    const char *source = checked(NEXT(Object *), STRING)->data;
    const Options *options = checked(NEXT(Object *), OPTIONS)->data;
    REQUIRE(options->is_exact && strstr(source, "#pragma METAL fp contract(off)"));
    REQUIRE(options->language >= LANGUAGE_2_3 && options->language < LANGUAGE_4); // long; C++14
    char log[4096] = "the test asked for this";
    unlock();
    const Compiled *compiled = compiler_fails ? NULL : compile(source, log, sizeof log);
    lock();
    return compiled ? holding(LIBRARY, compiled) : refuse(NEXT(Object **), log);
}

METHOD(new_function) {
    REQUIRE(strcmp(checked(NEXT(Object *), STRING)->data, "run") == 0);
    return holding(FUNCTION, self->compiled);
}

METHOD(new_pipeline) {
    const Compiled *compiled = checked(NEXT(Object *), FUNCTION)->compiled;
    if (compiled->shared_end - compiled->shared > SHARED_BYTES + 1) // one byte is compile.py's
        return refuse(NEXT(Object **), "too much threadgroup memory");
    return holding(PIPELINE, compiled);
}

METHOD(largest_group) { return self->compiled->largest_group; }

const Method device_methods[] = {
    {ARRAY, "count", count},
    {ARRAY, "objectAtIndex:", item},
    {DEVICE, "name", name},
    {DEVICE, "recommendedMaxWorkingSetSize", memory_bytes},
    {DEVICE, "maxBufferLength", largest_buffer},
    {DEVICE, "newBufferWithLength:options:", new_buffer},
    {DEVICE, "newBufferWithBytes:length:options:", new_filled_buffer},
    {BUFFER, "contents", contents},
    {OPTIONS, "setFastMathEnabled:", set_fast_math},
    {OPTIONS, "setLanguageVersion:", set_language},
    {DEVICE, "newLibraryWithSource:options:error:", new_library},
    {LIBRARY, "newFunctionWithName:", new_function},
    {DEVICE, "newComputePipelineStateWithFunction:error:", new_pipeline},
    {PIPELINE, "maxTotalThreadsPerThreadgroup", largest_group},
    {0},
};

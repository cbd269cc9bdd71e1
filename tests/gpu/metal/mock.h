// A mock of Metal and of the Objective-C runtime, which runs kernels on the CPU.
//
// It ends the process when a rule is broken, as Metal's validation layer does. Work is done only
// when something waits for it, so a missing wait gives wrong results.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REQUIRE(condition) ((condition) ? (void)0 : violation(#condition, __func__))
_Noreturn void violation(const char *rule, const char *where);

typedef enum {
    ANY,
    CLASS,
    ARRAY,
    STRING,
    ERROR,
    DEVICE,
    BUFFER,
    OPTIONS,
    LIBRARY,
    FUNCTION,
    PIPELINE,
    QUEUE,
    BATCH,
    COMPUTE_ENCODER,
    BLIT_ENCODER,
} Class;

// What compile.py exports from a kernel's library.
typedef struct {
    void (*enter)(void *const *slots, unsigned group, unsigned size, unsigned local);
    char *shared, *shared_end;
    uint64_t slots, largest_group, number_bytes;
    bool has_barrier;
} Compiled;

// An object is never freed, so that a message to a dead one is caught.
typedef struct Object {
    Class class;
    int references;
    void *data; // freed when it dies
    size_t bytes;
    const Compiled *compiled;
} Object;

typedef struct {
    Class class;
    const char *selector;
    uintptr_t (*run)(Object *self, va_list arguments);
} Method;

#define METHOD(name) static uintptr_t name(Object *self, va_list arguments)
#define NEXT(Type) va_arg(arguments, Type)

// Each list ends with an empty method.
extern const Method device_methods[], command_methods[];

extern long live_objects, buffer_bytes;

Object *create(Class class, size_t bytes); // with clear data
Object *checked(Object *object, Class class);
Object *retain(Object *object);
void release(Object *object);
Object *autorelease(Object *object);
Object *lend_text(Class class, const char *text);

// Every method runs under one lock.
void lock(void);
void unlock(void);

void run_groups(const Compiled *compiled, void *const *slots, uint64_t groups, unsigned size);

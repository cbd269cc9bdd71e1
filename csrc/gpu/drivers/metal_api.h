// The parts of Metal and of the Objective-C runtime that the driver uses, declared here so that the
// build needs no SDK. tests/gpu/metal/check_api.py compares them with published metadata.
#pragma once

#include "base/status.h"

typedef struct ObjcObject *id;
typedef struct ObjcSelector *SEL;
typedef uint64_t NSUInteger;
typedef int64_t NSInteger;
typedef struct {
    NSUInteger width, height, depth;
} MTLSize;

enum {
    MTLCommandBufferStatusCompleted = 4,
    MTLCommandBufferStatusError = 5,
    MTLLanguageVersion2_3 = 0x20003,
    MTLResourceStorageModeShared = 0,
};

// From Apple's table of Metal's limits, and the page on copyFromBuffer.
enum { METAL_BUFFER_SLOTS = 31, METAL_INLINE_BYTES = 4096, METAL_COPY_ALIGNMENT = 4 };

// X(result, our name, selector, parameters...). We own what a selector that starts with "new"
// gives.
#define METAL_METHODS(X)                                                                           \
    X(id, new, "new")                                                                              \
    X(id, retain, "retain")                                                                        \
    X(void, release, "release")                                                                    \
    X(NSUInteger, count, "count")                                                                  \
    X(id, item, "objectAtIndex:", NSUInteger)                                                      \
    X(id, string, "stringWithUTF8String:", const char *)                                           \
    X(const char *, text, "UTF8String")                                                            \
    X(id, description, "localizedDescription")                                                     \
    X(id, name, "name")                                                                            \
    X(NSUInteger, memory_bytes, "recommendedMaxWorkingSetSize")                                    \
    X(NSUInteger, largest_buffer, "maxBufferLength")                                               \
    X(id, new_queue, "newCommandQueue")                                                            \
    X(id, new_buffer, "newBufferWithLength:options:", NSUInteger, NSUInteger)                      \
    X(id, new_filled_buffer, "newBufferWithBytes:length:options:", const void *, NSUInteger,       \
      NSUInteger)                                                                                  \
    X(void *, contents, "contents")                                                                \
    X(void, set_fast_math, "setFastMathEnabled:", bool)                                            \
    X(void, set_language, "setLanguageVersion:", NSUInteger)                                       \
    X(id, new_library, "newLibraryWithSource:options:error:", id, id, id *)                        \
    X(id, new_function, "newFunctionWithName:", id)                                                \
    X(id, new_pipeline, "newComputePipelineStateWithFunction:error:", id, id *)                    \
    X(NSUInteger, largest_group, "maxTotalThreadsPerThreadgroup")                                  \
    X(id, command_buffer, "commandBuffer")                                                         \
    X(id, blit_encoder, "blitCommandEncoder")                                                      \
    X(void, copy, "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", id, NSUInteger,  \
      id, NSUInteger, NSUInteger)                                                                  \
    X(id, compute_encoder, "computeCommandEncoder")                                                \
    X(void, set_pipeline, "setComputePipelineState:", id)                                          \
    X(void, set_buffer, "setBuffer:offset:atIndex:", id, NSUInteger, NSUInteger)                   \
    X(void, set_bytes, "setBytes:length:atIndex:", const void *, NSUInteger, NSUInteger)           \
    X(void, dispatch, "dispatchThreadgroups:threadsPerThreadgroup:", MTLSize, MTLSize)             \
    X(void, end_encoding, "endEncoding")                                                           \
    X(void, commit, "commit")                                                                      \
    X(void, wait, "waitUntilCompleted")                                                            \
    X(NSInteger, status, "status")                                                                 \
    X(id, error, "error")

#define METAL_METHOD_TYPE(result, name, selector, ...)                                             \
    typedef result (*metal_##name##_method)(id, SEL, ##__VA_ARGS__);
#define METAL_SELECTOR_FIELD(result, name, ...) SEL name;

METAL_METHODS(METAL_METHOD_TYPE)

typedef struct {
    id (*copy_all_devices)(void);
    id (*find_class)(const char *name);
    void *(*push_pool)(void);
    void (*pop_pool)(void *pool);
    void (*send)(void);
    struct {
        METAL_METHODS(METAL_SELECTOR_FIELD)
    } selectors;
} MetalApi;

extern MetalApi metal;

// Fills `metal`.
Status metal_load(void);

// On arm64, objc_msgSend works only through a pointer of the method's exact type. A message to null
// does nothing, and gives zero.
#define SEND(receiver, name, ...)                                                                  \
    ((metal_##name##_method)metal.send)(receiver, metal.selectors.name, ##__VA_ARGS__)

static inline void metal_pop_pool(void *const *pool) { metal.pop_pool(*pool); }
static inline void metal_release(const id *object) { SEND(*object, release); }

// What Metal lends, it frees when the thread's pool ends. Python's threads have none of their own.
#define SCOPED_POOL()                                                                              \
    void *const pool_ __attribute__((cleanup(metal_pop_pool), unused)) = metal.push_pool()
#define SCOPED_ID(name) id name __attribute__((cleanup(metal_release)))

// An NSError's text, which lasts as long as the pool.
const char *metal_reason(id error);

// The Objective-C runtime and Foundation: messages, reference counts and autorelease pools.
#include "mock.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

long live_objects;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local Object *lent[256];
static _Thread_local int lent_count, pool_count;

void lock(void) { pthread_mutex_lock(&mutex); }
void unlock(void) { pthread_mutex_unlock(&mutex); }

void violation(const char *rule, const char *where) {
    (void)fprintf(stderr, "Metal's rules are broken in %s: %s\n", where, rule);
    abort();
}

Object *create(Class class, size_t bytes) {
    Object *object = malloc(sizeof *object);
    REQUIRE(object);
    *object = (Object){class, 1, calloc(1, bytes + 1), bytes};
    live_objects++;
    return object;
}

Object *checked(Object *object, Class class) {
    REQUIRE(object && object->references > 0 && (class == ANY || object->class == class));
    return object;
}

Object *retain(Object *object) {
    checked(object, ANY)->references++;
    return object;
}

void release(Object *object) {
    if (--checked(object, ANY)->references > 0) return;
    if (object->class == BUFFER) buffer_bytes -= (long)object->bytes;
    free(object->data);
    live_objects--;
}

Object *autorelease(Object *object) {
    REQUIRE(pool_count > 0 && lent_count < 256);
    return lent[lent_count++] = object;
}

Object *lend_text(Class class, const char *text) {
    Object *object = create(class, strlen(text));
    memcpy(object->data, text, object->bytes);
    return autorelease(object);
}

void *objc_autoreleasePoolPush(void) {
    pool_count++;
    return (void *)&lent[lent_count];
}

void objc_autoreleasePoolPop(void *pool) {
    REQUIRE(pool_count-- > 0);
    lock();
    while ((void *)&lent[lent_count] != pool) release(lent[--lent_count]);
    unlock();
}

static Object string_class = {CLASS, 1}, options_class = {CLASS, 1};

Object *objc_getClass(const char *name) {
    REQUIRE(strcmp(name, "NSString") == 0 || strcmp(name, "MTLCompileOptions") == 0);
    return name[0] == 'N' ? &string_class : &options_class;
}

METHOD(on_retain) { return (uintptr_t)retain(self); }
METHOD(on_release) { return release(self), 0; }
METHOD(text) { return (uintptr_t)self->data; }
METHOD(description) { return (uintptr_t)lend_text(STRING, self->data); }

METHOD(new_options) {
    REQUIRE(self == &options_class);
    return (uintptr_t)create(OPTIONS, 2 * sizeof(uint64_t));
}

METHOD(string) {
    REQUIRE(self == &string_class);
    return (uintptr_t)lend_text(STRING, NEXT(const char *));
}

static const Method foundation_methods[] = {
    {ANY, "retain", on_retain},
    {ANY, "release", on_release},
    {CLASS, "new", new_options},
    {CLASS, "stringWithUTF8String:", string},
    {STRING, "UTF8String", text},
    {ERROR, "localizedDescription", description},
    {0},
};

const Method *sel_registerName(const char *selector) {
    const Method *const lists[] = {foundation_methods, device_methods, command_methods};
    for (int i = 0; i < 3; i++)
        for (const Method *method = lists[i]; method->selector; method++)
            if (strcmp(method->selector, selector) == 0) return method;
    violation(selector, __func__);
}

// On Linux, unlike macOS, a variadic function finds arguments where any other function would.
uintptr_t objc_msgSend(Object *self, const Method *method, ...) {
    if (!self) return 0;
    REQUIRE(pool_count > 0);
    va_list arguments;
    va_start(arguments, method);
    lock();
    uintptr_t result = method->run(checked(self, method->class), arguments);
    unlock();
    va_end(arguments);
    return result;
}

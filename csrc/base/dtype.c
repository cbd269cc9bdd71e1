#include "base/dtype.h"

#include <string.h>

#define INFO(enumerator, Element, name, kind, size, _) [enumerator] = {name, #Element, kind, size},
const DTypeInfo dtype_info[DTYPE_COUNT] = {FOR_EACH_DTYPE(INFO, )};

bool dtype_from_name(const char *name, DType *dtype) {
    static const struct {
        const char *name;
        DType dtype;
    } other_names[] = {
        {"float", DTYPE_FLOAT64}, {"double", DTYPE_FLOAT64},
        {"half", DTYPE_FLOAT16},  {"int", DTYPE_INT64},
        {"long", DTYPE_INT64},    {"uint16", DTYPE_BFLOAT16}}; // Paddle's older name for it
    if (strncmp(name, "paddle.", strlen("paddle.")) == 0) name += strlen("paddle.");
    for (DType candidate = 0; candidate < DTYPE_COUNT; candidate++) {
        if (strcmp(name, dtype_name(candidate)) != 0) continue;
        *dtype = candidate;
        return true;
    }
    for (int i = 0; i < COUNT_OF(other_names); i++) {
        if (strcmp(name, other_names[i].name) != 0) continue;
        *dtype = other_names[i].dtype;
        return true;
    }
    return false;
}

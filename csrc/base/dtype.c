#include "base/dtype.h"

#define INFO(enumerator, Element, name, kind, size, _) [enumerator] = {name, #Element, kind, size},
const DTypeInfo dtype_info[DTYPE_COUNT] = {FOR_EACH_DTYPE(INFO, )};

#include "base/stack.h"

_Thread_local uintptr_t known_stack_end;

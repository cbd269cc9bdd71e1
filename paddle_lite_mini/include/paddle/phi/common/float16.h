#include <paddle/extension.h>

// Between PlmValues and Python objects, and the call of a function by its name.
#pragma once

#include "api/errors.h"

// Declares a None whose contents are released when it goes out of scope.
#define SCOPED_VALUE(name) PlmValue name __attribute__((cleanup(api_release_value))) = {0}

// These fill a value that is None. What they put in it before a failure is still to be released.
Status value_new_list(int64_t count, PlmValue *value);
Status value_from_text(PyObject *text, PlmValue *value);

Status value_to_object(const PlmValue *value, PyObject **object);

PlmError *api_call(const char *name, const PlmValue arguments[], int32_t count, PlmValue *result);
PlmError *api_new_list(int64_t count, PlmValue *result);
void api_release_value(PlmValue *value);

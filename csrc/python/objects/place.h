// The Place type.
#pragma once

#include "python/cpython/api.h"

#include "core/address.h"

// Where new tensors go when no place is given.
extern Device *default_device;

bool is_place(PyObject *object);
Status place_object(Device *device, PyObject **place);

// Takes a Place or a string such as "gpu:0".
Status place_address(PyObject *object, Address *address);

Status add_places(PyObject *module);

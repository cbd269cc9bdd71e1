// The Place type, and the ways in which users name a device.
#pragma once

#include "python/cpython/api.h"

#include "core/device.h"

// Where new tensors go when no place is given.
extern Device *default_device;

bool is_place(PyObject *object);
Status place_object(Device *device, PyObject **place);

// Takes a Place or a string such as "gpu:0". Leaves *device as it is for None.
Status parse_place(PyObject *object, Device **device);

Status add_places(PyObject *module);

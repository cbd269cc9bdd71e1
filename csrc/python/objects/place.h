// The Place type.
#pragma once

#include "python/cpython/api.h"

#include "core/address.h"

// Where new tensors go when no place is given.
Device *default_device(void);
void set_default_device(Device *device);

// While this is set, the calling thread's default is the host. Gives the old setting.
bool keep_thread_on_host(bool keeps);

bool is_place(PyObject *object);
Status place_object(Device *device, PyObject **place);

// Takes a Place or a string such as "gpu:0".
Status place_address(PyObject *object, Address *address);

Status add_places(PyObject *module);

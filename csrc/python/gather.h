// What indexing shares with the gather functions.
#pragma once

#include "python/function.h"

#include "core/gather.h"

// Indices are small next to what they fetch, so inside fuse, a deferred one is simply computed.
Status compute_if_deferred(PyObject *index);

// Sets the call's result to the gathered tensor.
Status run_gather(const Gather *gather, Call *call);

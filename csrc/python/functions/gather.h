// What indexing shares with the gather functions.
#pragma once

#include "python/call/function.h"

#include "core/gather.h"

// Sets the call's result to the gathered tensor.
Status run_gather(const Gather *gather, Call *call);

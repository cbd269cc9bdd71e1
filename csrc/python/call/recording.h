// Tells fuse's tracer of a call, in a form that it can repeat.
#pragma once

#include "python/call/function.h"

#include "functions/fusion.h"

Status record_call(Fusion *fusion, const Call *call, Mismatch mismatch);

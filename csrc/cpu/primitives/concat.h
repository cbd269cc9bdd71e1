// Joining views end to end.
#pragma once

#include "core/view.h"

// Fills a new contiguous `result` with `pieces`, which match it on every axis but `axis`.
// Pieces on the host that need no cast or transposition are copied in one parallel pass; the
// others, and those of other devices, go through view_assign.
Status concat_into(const View *result, const View pieces[], int64_t count, int axis);

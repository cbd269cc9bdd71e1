#include "functions/work.h"

bool work_fits_target(const Work *work, Device *device, DType dtype, const Shape *shape) {
    const View *target = work->target;
    return target && view_matches(target, device, dtype, shape) && !is_deferred(target) &&
           view_check_writable(target) == OK;
}

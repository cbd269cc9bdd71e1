#include "functions/nonzero.h"

#include "core/copy.h"
#include "core/primitives/nonzero.h"
#include "functions/reduce.h"

Status find_nonzero(const View *x, View *coordinates) {
    SCOPED_VIEW(mask);
    SCOPED_VIEW(count);
    TRY(require_routine(view_device(x), &nonzero_primitive));
    TRY(view_contiguous(&mask, x, view_device(x), DTYPE_BOOL));
    TRY(total_over(&mask, &(Reducing){REDUCE_SUM, all_axes(x->shape.rank)}, &count));
    TRY(view_convert(&count, &host_device, DTYPE_INT64));
    return job_run(&(Job){&nonzero_primitive, view_data(&count), &mask, 1}, coordinates);
}

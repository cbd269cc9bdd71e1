#include "core/primitives/concat.h"

#include "core/rearrange.h"

bool is_band(const View *piece, int axis, int64_t *stride) {
    Shape shape = {2, {1, 1}};
    for (int i = 0; i < piece->shape.rank; i++) shape.sizes[i >= axis] *= piece->shape.sizes[i];
    *stride = shape.sizes[1];
    if (view_is_contiguous(piece)) return true;
    View matrix = *piece;
    if (!view_try_reshape(&matrix, &shape)) return false;
    *stride = matrix.strides[0];
    return matrix.strides[1] == 1 || shape.sizes[1] == 1;
}

Status joined_shape(const View pieces[], int64_t count, int axis, Shape *shape) {
    *shape = pieces[0].shape;
    for (const View *piece = pieces + 1; piece < pieces + count; piece++) {
        Shape others = piece->shape;
        others.sizes[axis] = shape->sizes[axis];
        if (!shapes_equal(&others, shape))
            return fail(VALUE_ERROR, "shapes %s and %s differ in more than axis %d",
                        shape_text(&pieces[0].shape).text, shape_text(&piece->shape).text, axis);
        shape->sizes[axis] += piece->shape.sizes[axis];
        TRY(shape_check(shape));
    }
    return OK;
}

static Status describe(const Job *job, View results[], int *count) {
    int axis = *(const int *)job->options;
    int64_t stride;
    Shape shape;
    TRY(joined_shape(job->inputs, job->input_count, axis, &shape));
    for (const View *piece = job->inputs; piece < job->inputs + job->input_count; piece++)
        if (piece->dtype != job->inputs->dtype || !is_band(piece, axis, &stride))
            return fail(VALUE_ERROR, "the tensors are not laid out to be joined in one pass");
    return outline_result(results, job->inputs->dtype, &shape);
}

const Primitive concat_primitive = {"joining", describe};

#include "functions/product.h"

#include "core/evaluate.h"
#include "core/rearrange.h"
#include "functions/elementwise.h"
#include "functions/floats.h"

enum { LONGEST_WHOLE_PRODUCT = 1 << 14 };

static const View no_bias;
static const Epilogue no_epilogue;

static Status refuse_shapes(const View *x, const View *y) {
    return fail(VALUE_ERROR, "shapes %s and %s cannot be multiplied", shape_text(&x->shape).text,
                shape_text(&y->shape).text);
}

static Status broadcast_batches(View *a, View *b) {
    Shape batch = a->shape, other = b->shape;
    batch.rank -= 2;
    other.rank -= 2;
    TRY(shape_broadcast(&batch, &other));
    for (View *matrices = a; matrices; matrices = matrices == a ? b : NULL) {
        Shape shape = batch;
        shape.sizes[shape.rank++] = size_from_end(&matrices->shape, 2);
        shape.sizes[shape.rank++] = size_from_end(&matrices->shape, 1);
        TRY(view_broadcast(matrices, &shape));
    }
    return OK;
}

// Gives both operands two axes or more, and the same leading ones. `shape` is that of the result,
// which lacks the axis that a vector gained.
static Status as_matrices(const View *x, const View *y, View *a, View *b, Shape *shape) {
    *a = *x;
    *b = *y;
    if (x->shape.rank == 1) TRY(view_insert_axis(a, 0, 1));
    if (y->shape.rank == 1) TRY(view_insert_axis(b, 1, 1));
    int64_t depth = size_from_end(&a->shape, 1);
    if (x->shape.rank == 0 || y->shape.rank == 0 || depth != size_from_end(&b->shape, 2))
        return refuse_shapes(x, y);

    *shape = a->shape;
    Shape all_rows = shape_merged(&a->shape, 0, a->shape.rank - 1); // one product, not many
    if (b->shape.rank > 2 || !view_try_reshape(a, &all_rows)) {
        if (broadcast_batches(a, b) != OK) return refuse_shapes(x, y);
        *shape = a->shape;
    }
    shape->rank -= x->shape.rank == 1 ? 2 : 1;
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `a` has two axes or more
    if (y->shape.rank > 1) shape->sizes[shape->rank++] = size_from_end(&b->shape, 1);
    return OK;
}

bool epilogue_suits(const LayerExtras *extras, DType dtype, const Shape *shape) {
    const View *residual = &extras->residual;
    return dtype == DTYPE_FLOAT32 &&
           (!is_given(residual) ||
            (residual->dtype == dtype && shapes_equal(&residual->shape, shape)));
}

Status apply_epilogue_apart(const LayerExtras *extras, View *result) {
    for (int i = 0; i < extras->epilogue.count; i++) {
        const EpilogueStep *step = &extras->epilogue.steps[i];
        Operand operands[MAX_OPERANDS] = {{result}};
        for (int k = 1; k < MAX_OPERANDS; k++)
            operands[k].number = real_scalar(step->constants[k - 1]);
        if (step->takes_residual && !is_given(&extras->residual))
            return fail(VALUE_ERROR, "the residual is missing");
        if (step->takes_residual) operands[1].view = &extras->residual;
        SCOPED_VIEW(next);
        TRY(apply_op(&(Work){0}, step->op, operands, &next));
        view_replace(result, &next);
    }
    return OK;
}

// In float32. The bias is a vector or has no storage.
static Status multiply(const View *x, const View *y, const View *bias, const LayerExtras *extras,
                       View *result) {
    View inputs[PRODUCT_INPUTS];
    SCOPED_VIEW(residual);
    Shape shape;
    TRY(as_matrices(x, y, &inputs[PRODUCT_A], &inputs[PRODUCT_B], &shape));
    bool is_fused = epilogue_suits(extras, DTYPE_FLOAT32, &shape);
    if (is_fused && is_given(&extras->residual)) {
        Shape matrices = inputs[PRODUCT_A].shape;
        matrices.sizes[matrices.rank - 1] = size_from_end(&inputs[PRODUCT_B].shape, 1);
        TRY(dense_as(&residual, &extras->residual, DTYPE_FLOAT32));
        TRY(view_reshape(&residual, &matrices));
    }
    inputs[PRODUCT_BIAS] = *bias;
    inputs[PRODUCT_RESIDUAL] = residual;
    const Epilogue *epilogue = is_fused ? &extras->epilogue : &no_epilogue;
    TRY(job_run(
        &(Job){&product_primitive, epilogue, inputs, PRODUCT_INPUTS, extras->is_weight_packed},
        result));
    result->shape = shape;
    view_set_contiguous_strides(result);
    return is_fused ? OK : apply_epilogue_apart(extras, result);
}

static Status add_in_place(const View *target, const View *addend) {
    SCOPED_PROGRAM(program);
    View stretched = *addend;
    Value terms[2], sum;
    TRY(view_broadcast(&stretched, &target->shape));
    TRY(program_load(&program, target, &terms[0]));
    TRY(program_load(&program, &stretched, &terms[1]));
    TRY(program_apply(&program, OP_add, terms, &sum));
    return program_assign(&program, &sum, target);
}

static View part_of(const View *x, int axis, int64_t start, int64_t count) {
    View part = *x;
    view_slice(&part, axis, start, count, 1);
    return part;
}

// The kernel adds its chains of terms in turn, so a long product is made of halves.
static Status multiply_by_halves(const View *x, const View *y, const View *bias,
                                 const LayerExtras *extras, View *result) {
    if (x->shape.rank == 0 || size_from_end(&x->shape, 1) <= LONGEST_WHOLE_PRODUCT ||
        extras->epilogue.count > 0)
        return multiply(x, y, bias, extras, result);

    SCOPED_VIEW(rest);
    View a, b;
    TRY(as_matrices(x, y, &a, &b, &(Shape){0})); // so that a refusal shows the whole shapes
    int x_axis = x->shape.rank - 1, y_axis = (int)larger(y->shape.rank - 2, 0);
    int64_t depth = x->shape.sizes[x_axis], half = depth / 2;
    a = part_of(x, x_axis, 0, half), b = part_of(y, y_axis, 0, half);
    TRY(multiply_by_halves(&a, &b, bias, extras, result));
    a = part_of(x, x_axis, half, depth - half), b = part_of(y, y_axis, half, depth - half);
    TRY(multiply_by_halves(&a, &b, &no_bias, extras, &rest));
    return add_in_place(result, &rest);
}

static Status as_operand(View *operand, const View *given, DType dtype) {
    view_share(operand, given);
    return is_product_dtype(given->dtype) ? OK : view_convert(operand, view_device(given), dtype);
}

Status matmul(const View *x, const View *y, DType dtype, View *result) {
    static const LayerExtras nothing;
    SCOPED_VIEW(a);
    SCOPED_VIEW(b);
    TRY(as_operand(&a, x, dtype));
    TRY(as_operand(&b, y, dtype));
    TRY(multiply_by_halves(&a, &b, &no_bias, &nothing, result));
    return view_convert(result, view_device(result), dtype);
}

bool try_product_shortcut(const View *x, const View *y, View *result) {
    View a, b;
    Shape shape;
    return as_matrices(x, y, &a, &b, &shape) == OK && shortcut_product(&a, &b, &shape, result);
}

Status pack_linear(const View *weight, View *packed) {
    if (size_from_end(&weight->shape, 2) > LONGEST_WHOLE_PRODUCT) return OK;
    return pack_weight(&product_primitive, &no_epilogue, weight, packed);
}

DType layer_dtype(const View *x, const View *weight) {
    if (x->dtype == weight->dtype) return x->dtype;
    return weight->dtype == DTYPE_FLOAT64 ? DTYPE_FLOAT64 : wide_float(x->dtype);
}

Status linear(const View *x, const View *weight, const View *bias, const LayerExtras *extras,
              View *result) {
    SCOPED_VIEW(by_column);
    SCOPED_VIEW(other);
    if (weight->shape.rank == 2 && size_from_end(&x->shape, 1) != weight->shape.sizes[0])
        return fail(VALUE_ERROR, "x of shape %s does not suit a weight of shape %s",
                    shape_text(&x->shape).text, shape_text(&weight->shape).text);
    if (is_given(bias)) {
        bool is_row = weight->shape.rank > 1 &&
                      shapes_equal(&bias->shape, &(Shape){1, {size_from_end(&weight->shape, 1)}});
        TRY(dense_as(is_row ? &by_column : &other, bias, DTYPE_FLOAT32));
    }
    if (is_given(&other) && extras->epilogue.count > 0)
        return fail(VALUE_ERROR, "an epilogue can follow only a bias with one value per column");
    TRY(multiply_by_halves(x, weight, &by_column, extras, result));
    if (is_given(&other)) TRY(add_in_place(result, &other));
    if (result->dtype != DTYPE_FLOAT32) return OK; // a wider residual has settled the dtype
    return view_convert(result, view_device(result), layer_dtype(x, weight));
}

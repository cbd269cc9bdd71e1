#include "functions/random.h"

#include "core/copy.h"
#include "core/evaluate.h"
#include "core/primitive.h"
#include "core/rearrange.h"

#include <math.h>

// Few enough to stay in the cache. It decides which values pair up, and so what a seed gives.
enum { PAIRS_AT_ONCE = 1 << 16 };

static Status multiply(Program *program, Value a, Value b, Value *product) {
    return program_apply(program, OP_multiply, (Value[]){a, b}, product);
}

static Status transform_pairs(const View halves[2]) {
    SCOPED_PROGRAM(program);
    SCOPED_VIEWS(normals);
    Value radius, angle, sides[2];
    TRY(program_load(&program, &halves[0], &radius));
    TRY(program_apply(&program, OP_neg, &radius, &radius));
    TRY(program_apply(&program, OP_log1p, &radius, &radius));
    TRY(multiply(&program, radius, number_value(real_scalar(-2)), &radius));
    TRY(program_apply(&program, OP_sqrt, &radius, &radius));
    TRY(program_load(&program, &halves[1], &angle));
    TRY(multiply(&program, angle, number_value(real_scalar(2 * M_PI)), &angle));
    for (int i = 0; i < 2; i++) {
        TRY(program_apply(&program, i ? OP_sin : OP_cos, &angle, &sides[i]));
        TRY(multiply(&program, radius, sides[i], &sides[i]));
    }
    TRY(program_evaluate(&program, &halves->shape, sides, 2, normals));
    TRY(view_assign(&halves[0], &normals[0]));
    return view_assign(&halves[1], &normals[1]);
}

Status make_normal(const View *values) {
    for (int64_t done = 0, pairs; done < view_count(values); done += 2 * pairs) {
        pairs = smaller((view_count(values) - done) / 2, PAIRS_AT_ONCE);
        View halves[2] = {*values, *values};
        for (int i = 0; i < 2; i++) view_slice(&halves[i], 0, done + i * pairs, pairs, 1);
        TRY(transform_pairs(halves));
    }
    return OK;
}

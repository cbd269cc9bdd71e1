#include "core/plan.h"

static int64_t stride_along(const View *view, const Shape *shape, int axis) {
    int own = axis - (shape->rank - view->shape.rank);
    return own >= 0 && view->shape.sizes[own] != 1 ? view->strides[own] : 0;
}

// Lists the axes that are longer than 1, from the view's shortest stride to its longest.
static int order_axes(const View *view, const Shape *shape, int order[MAX_RANK]) {
    int64_t steps[MAX_RANK];
    int count = 0;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        if (shape->sizes[axis] == 1) continue;
        int64_t step = magnitude(stride_along(view, shape, axis));
        int place = count++;
        for (; place > 0 && steps[place - 1] > step; place--) {
            steps[place] = steps[place - 1];
            order[place] = order[place - 1];
        }
        steps[place] = step;
        order[place] = axis;
    }
    return count;
}

void plan_iteration(Plan *plan, const Shape *shape, const View views[], int count, int leader) {
    int order[MAX_RANK], axis_count = order_axes(&views[leader], shape, order), rank = 0;
    for (int place = 0; place < axis_count; place++) {
        bool continues = rank > 0;
        for (int operand = 0; operand < count; operand++) {
            int64_t *strides = plan->strides[operand];
            strides[rank] = stride_along(&views[operand], shape, order[place]);
            continues = continues && strides[rank] == strides[rank - 1] * plan->sizes[rank - 1];
        }
        if (continues)
            plan->sizes[rank - 1] *= shape->sizes[order[place]];
        else
            plan->sizes[rank++] = shape->sizes[order[place]];
    }
    if (rank == 0) {
        plan->sizes[rank++] = 1;
        for (int operand = 0; operand < count; operand++) plan->strides[operand][0] = 1;
    }
    plan->rank = rank;
    plan->operand_count = count;
}

#include "gpu/primitives/kernel.h"

#include "core/plan.h"

#include <stdarg.h>
#include <stdio.h>

_Static_assert(WALK_AXES == MAX_RANK - 1, "a walk leaves out an axis or more");
_Static_assert(STEP_CONSTANTS == MAX_OPERANDS - 1 &&
                   EPILOGUE_CONSTANTS == MAX_EPILOGUE_STEPS * STEP_CONSTANTS,
               "there is room for every constant");
_Static_assert(sizeof(Definitions) < sizeof(KernelKey), "definitions fit in a key");

enum { MOST_NUMBERS = 100 };

// It leaves room for sums of a few such numbers, and for the threads past the end of the last
// group.
void allow_for(Definitions *definitions, int64_t number) {
    definitions->is_wide |= magnitude(number) >= 1 << 29;
}

static void allow_for_view(Definitions *definitions, const View *view) {
    if (!is_given(view) || view_count(view) == 0) return;
    int64_t span = 0;
    for (int axis = 0; axis < view->shape.rank; axis++)
        span += (view->shape.sizes[axis] - 1) * magnitude(view->strides[axis]);
    allow_for(definitions, larger(span, view_count(view)));
}

Definitions definitions_for(const Job *job, const View results[], DType real, int threads) {
    // A float64 among the numbers needs all their bits.
    Definitions definitions = {(Gpu *)job_device(job), real, threads, real == DTYPE_FLOAT64};
    for (int i = 0; i < job->input_count; i++) allow_for_view(&definitions, &job->inputs[i]);
    allow_for_view(&definitions, results);
    define(&definitions, "#define REAL_TYPE %s\n#define THREADS %d\n",
           dtype_info[real].element_type, threads);
    return definitions;
}

void define(Definitions *definitions, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int room = (int)sizeof definitions->text - definitions->length;
    int length = vsnprintf(definitions->text + definitions->length, (size_t)room, format, values);
    definitions->length += (int)smaller(length, room - 1);
    va_end(values);
}

void define_storage(Definitions *definitions, const char *name, DType dtype) {
    const char *widen = dtype == DTYPE_FLOAT16    ? "widen_half"
                        : dtype == DTYPE_BFLOAT16 ? "widen_BFloat16"
                                                  : "";
    define(definitions, "typedef %s %s;\n#define load_%s(item) %s(item)\n",
           dtype_info[dtype].element_type, name, name, widen);
}

void define_epilogue(Definitions *definitions, const Epilogue *epilogue) {
    define(definitions, "#define FINISH(value, residual, constants) ");
    for (int i = epilogue->count - 1; i >= 0; i--)
        define(definitions, "%s_Float32(", op_info[epilogue->steps[i].op].name);
    define(definitions, "value");
    for (int i = 0; i < epilogue->count; i++) {
        const EpilogueStep *step = &epilogue->steps[i];
        for (int k = 0; k < op_info[step->op].arity - 1; k++) {
            if (step->takes_residual)
                define(definitions, ", residual");
            else
                define(definitions, ", real_from(constants.bits[%d])", i * STEP_CONSTANTS + k);
        }
        define(definitions, ")");
    }
    define(definitions, "\n");
}

Status prepare_kernel(const Definitions *definitions, const char *text, Prepared *prepared) {
    Definitions all = *definitions;
    Kernel kernel = {NULL, all.threads, all.is_wide};
    define(&all, "typedef Int%d Index;\n", all.is_wide ? 64 : 32);
    TRY(gpu_check_dtype(all.gpu, all.real));
    TRY(gpu_keep_kernel(all.gpu, all.text, text, &kernel.handle));
    KEEP_PLAN(prepared, kernel);
    return OK;
}

Status launch_kernel(const Prepared *prepared, Operands operands, int64_t threads) {
    KEPT_PLAN(Kernel, kernel, prepared);
    struct {
        int64_t starts[MOST_TENSORS];
        union {
            int64_t wide[MOST_NUMBERS];
            int32_t narrow[MOST_NUMBERS + 1];
        };
    } call = {0};
    Arguments arguments;
    arguments.count = operands.tensor_count + 1;
    arguments.group_size = kernel.threads;
    for (int i = 0; i < operands.tensor_count; i++) {
        const View *view = operands.tensors[is_given(operands.tensors[i]) ? i : 0];
        const Buffer *buffer = view->storage->memory;
        arguments.items[i] = (Argument){.size = sizeof buffer->handle};
        memcpy(arguments.items[i].value, (const void *)&buffer->handle, sizeof buffer->handle);
        call.starts[i] = view->offset;
    }

    int64_t bytes = (int64_t)operands.number_bytes, count = bytes / (int64_t)sizeof(Index);
    if (count > MOST_NUMBERS) return fail(RUNTIME_ERROR, "a kernel has too many numbers");
    if (kernel.is_wide) {
        memcpy(call.wide, operands.numbers, operands.number_bytes);
    } else {
        for (int i = 0; i < count; i++)
            call.narrow[i] = (int32_t)((const Index *)operands.numbers)[i];
        bytes = round_up(bytes / 2, sizeof(int64_t));
    }
    arguments.items[operands.tensor_count] =
        (Argument){.size = (uint16_t)(sizeof call.starts + (size_t)bytes), .large = &call};
    return gpu_launch((Gpu *)view_device(operands.tensors[0]), kernel.handle, &arguments, threads);
}

Index real_bits(DType real, double value) {
    int64_t wide;
    int32_t narrow;
    memcpy(&wide, &value, sizeof wide);
    memcpy(&narrow, &(float){(float)value}, sizeof narrow);
    return real == DTYPE_FLOAT64 ? wide : narrow;
}

Constants epilogue_constants(const Epilogue *epilogue) {
    Constants constants = {0};
    for (int i = 0; i < epilogue->count * STEP_CONSTANTS; i++)
        constants.bits[i] = real_bits(
            DTYPE_FLOAT32, epilogue->steps[i / STEP_CONSTANTS].constants[i % STEP_CONSTANTS]);
    return constants;
}

Walk walk_over(const View *view, int rank) {
    View operands[2] = {*view, *view};
    operands[0].shape.rank = operands[1].shape.rank = rank;
    view_set_contiguous_strides(&operands[0]);
    Plan plan;
    plan_iteration(&plan, &operands[0].shape, operands, 2, 0);
    Walk walk = {0};
    for (int axis = 0; axis < plan.rank; axis++) {
        walk.sizes[axis] = axis + 1 < plan.rank ? plan.sizes[axis] : 0;
        walk.strides[axis] = plan.strides[1][axis];
    }
    return walk;
}

static Voxel voxel_of(const int64_t values[], int rank, int64_t missing) {
    return (Voxel){values[0], values[1], rank > 4 ? values[rank - 3] : missing,
                   rank > 3 ? values[rank - 2] : missing, values[rank - 1]};
}

Voxel image_sizes(const View *images) {
    return voxel_of(images->shape.sizes, images->shape.rank, 1);
}
Voxel image_strides(const View *images) { return voxel_of(images->strides, images->shape.rank, 0); }

int64_t team_for(int64_t length) {
    int64_t team = 1;
    while (team < TEAM_THREADS && 2 * team * team <= length) team *= 2;
    return team;
}

int64_t parts_for(int64_t length) {
    enum { SHORTEST_SPLIT = 64 };
    int64_t parts = 1;
    while (length >= SHORTEST_SPLIT && 2 * parts <= length / parts) parts *= 2;
    return parts;
}

#include "python/call/fusion.h"

#include "core/evaluate.h"
#include "python/cpython/errors.h"
#include "python/module.h"

int fusing_threads;
_Thread_local Fusion *thread_fusion;

void release_nothing(void *owner) {}

bool is_traced_float(PyObject *object) {
    return current_fusion() && strcmp(type_name(object), "TracedFloat") == 0;
}

static bool same_view(const View *a, const View *b) {
    return a->storage == b->storage && a->offset == b->offset && a->dtype == b->dtype &&
           shapes_equal(&a->shape, &b->shape) &&
           memcmp(a->strides, b->strides, (size_t)a->shape.rank * sizeof *a->strides) == 0;
}

Status fusion_operand(Fusion *fusion, const View *view, Value *value) {
    Program *program = &fusion->program;
    *value = (Value){view->shape.rank ? TENSOR : ZERO_DIM, view->dtype, (int)view->offset};
    if (view->storage == fusion->storage) return OK;
    TRY(check_readable(view));
    for (value->node = 0; value->node < program->node_count; value->node++) {
        const Node *node = &program->nodes[value->node];
        if (node->kind == NODE_LOAD && same_view(&program->views[node->view], view)) return OK;
    }
    return program_load(program, view, value);
}

Status defer(Fusion *fusion, const Value *value, const Shape *shape, PyObject **tensor) {
    TRY(shape_check(shape));
    fusion->storage->device = fusion->program.device;
    View placeholder = {fusion->storage, value->node, value->dtype, *shape};
    view_set_contiguous_strides(&placeholder);
    SCOPED_VIEW(view);
    view_share(&view, &placeholder);
    return tensor_wrap(&view, tensor);
}

static bool belongs_to(const Fusion *fusion, PyObject *object) {
    return is_tensor(object) && tensor_view(object)->storage == fusion->storage;
}

// Computes tensors[0], and with it the others of its shape.
static Status materialize_shape(Fusion *fusion, PyObject *const tensors[], Py_ssize_t count) {
    Shape shape = tensor_view(tensors[0])->shape;
    PyObject *members[MAX_VIEWS];
    Value values[MAX_VIEWS];
    int found = 0;
    for (Py_ssize_t i = 0; i < count && found < MAX_VIEWS; i++) {
        if (!belongs_to(fusion, tensors[i]) ||
            !shapes_equal(&tensor_view(tensors[i])->shape, &shape))
            continue;
        members[found] = tensors[i];
        TRY(fusion_operand(fusion, tensor_view(tensors[i]), &values[found++]));
    }

    SCOPED_PROGRAM(part);
    View results[MAX_VIEWS];
    program_extract(&part, &fusion->program, values, found,
                    shape_count(&shape) ? fusion->is_covered : NULL);
    TRY(program_evaluate(&part, &shape, values, found, results));
    for (int i = 0; i < found; i++) tensor_rebind(members[i], &results[i]);
    return OK;
}

// Computes deferred tensors, in one pass per shape, and makes them ordinary. Skips other objects.
static Status materialize(Fusion *fusion, PyObject *const tensors[], Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++)
        if (belongs_to(fusion, tensors[i])) TRY(materialize_shape(fusion, tensors + i, count - i));
    return OK;
}

bool can_stay_deferred(PyObject *index, const View *source) {
    const Fusion *fusion = current_fusion();
    if (!fusion || !fusion->is_inside_call || !belongs_to(fusion, index)) return false;
    const View *view = tensor_view(index);
    // A gather with nothing to copy has its indices checked in memory.
    return (view->dtype == DTYPE_INT32 || view->dtype == DTYPE_INT64) && view->shape.rank > 0 &&
           view_count(view) > 0 && view_count(source) > 0;
}

Status compute_if_deferred(PyObject *index) {
    Fusion *fusion = current_fusion();
    return fusion ? materialize(fusion, &index, 1) : OK;
}

// A bad index or divisor is an error even if no result depends on it, as it is without fuse.
static Status run_unused_check(const Program *whole, int node) {
    SCOPED_PROGRAM(part);
    SCOPED_VIEW(discarded);
    Value value = {TENSOR, whole->nodes[node].dtype, node};
    program_extract(&part, whole, &value, 1, NULL);
    if (part.view_count == 0) return OK; // left by a call on numbers alone, which was refused
    Shape shape = {0};
    for (int i = 0; i < part.view_count; i++) TRY(shape_broadcast(&shape, &part.views[i].shape));
    return program_evaluate(&part, &shape, &value, 1, &discarded);
}

static Status finish(Fusion *fusion, PyObject *results) {
    if (!PyTuple_Check(results)) return fail(TYPE_ERROR, "the results must be a tuple");
    TRY(materialize(fusion, &PyTuple_GET_ITEM(results, 0), PyTuple_GET_SIZE(results)));
    for (int node = 0; node < fusion->program.node_count; node++)
        if (!fusion->is_covered[node] && node_can_fail(&fusion->program.nodes[node]))
            TRY(run_unused_check(&fusion->program, node));
    return OK;
}

// _fusing(body, tracer): with a tracer, gives (body(), types were read, sizes were read).
// Without, body() gives a tuple, which is returned with its deferred tensors computed.
static Status fusing(Call *call) {
    if (current_fusion()) return refuse_to_fuse("another function is being fused on this thread");
    Fusion fusion;
    fusion.tracer = call->args[1] == Py_None ? NULL : call->args[1];
    fusion.facts_read = 0;
    fusion.is_inside_call = fusion.reads_values = false;
    TRY(storage_borrow(&host_device, NULL, 0, release_nothing, NULL, &fusion.storage));
    program_begin(&fusion.program);
    memset(fusion.is_covered, 0, sizeof fusion.is_covered);

    SCOPED_OBJECT(results);
    thread_fusion = &fusion;
    fusing_threads++;
    Status status = own(PyObject_CallNoArgs(call->args[0]), &results);
    fusing_threads--;
    thread_fusion = NULL;

    if (status == OK && !fusion.tracer) status = finish(&fusion, results);
    program_end(&fusion.program);
    storage_release(fusion.storage);
    TRY(status);
    if (fusion.tracer && fusion.reads_values && fusion.facts_read & SIZES)
        return fail(FUSE_ERROR, "this cannot be fused, because it reads a shape after taking a "
                                "size or an axis from a tensor");
    if (!fusion.tracer) return own(Py_NewRef(results), &call->result);
    return own(Py_BuildValue("Oii", results, fusion.facts_read & TYPES, fusion.facts_read & SIZES),
               &call->result);
}

static Status is_fusing(Call *call) {
    return own(PyBool_FromLong(current_fusion() != NULL), &call->result);
}

static Status refuse_in_fuse(Call *call) {
    if (!current_fusion()) return OK;
    const char *name = PyUnicode_AsUTF8(call->args[0]);
    if (name) raise_status(name, refuse_to_fuse("it runs outside the fused pass"));
    return ALREADY_RAISED;
}

const FunctionSpec fusion_functions[] = {
    {"_fusing", "body, tracer=None", fusing},
    {"_is_fusing", "", is_fusing},
    {"_refuse_in_fuse", "name", refuse_in_fuse},
    {0},
};

#include "python/engine/steps.h"

#include "python/engine/options.h"
#include "python/objects/place.h"
#include "python/objects/tensor.h"
#include "python/parse/arguments.h"

#include <stdlib.h>

// Its inputs are on the host, so the tensors that it makes belong there, whatever set_device says.
static PyObject *call_on_host(PyObject *function, PyObject *arguments) {
    bool was_on_host = keep_thread_on_host(true);
    PyObject *returned = PyObject_Call(function, arguments, NULL);
    keep_thread_on_host(was_on_host);
    return returned;
}

static Status call_function(StepCall *call) {
    SCOPED_OBJECT(arguments);
    SCOPED_OBJECT(returned);
    SCOPED_OBJECT(results);
    if (!call->options->function) return fail(VALUE_ERROR, "there is no function to call");
    TRY(own(PyTuple_New(call->input_count), &arguments));
    for (int i = 0; i < call->input_count; i++) {
        PyObject *tensor;
        TRY(tensor_wrap(&call->inputs[i], &tensor));
        PyTuple_SET_ITEM(arguments, i, tensor);
    }
    TRY(own(call_on_host(call->options->function, arguments), &returned));
    TRY(own(is_tensor(returned) ? PyTuple_Pack(1, returned) : PySequence_Tuple(returned),
            &results));
    if (PyTuple_GET_SIZE(results) < call->result_count)
        return fail(VALUE_ERROR, "it gave %zd results where the graph has %d",
                    PyTuple_GET_SIZE(results), call->result_count);
    for (int i = 0; i < call->result_count; i++)
        TRY(parse_tensor(PyTuple_GET_ITEM(results, i), "each result", &call->results[i]));
    return OK;
}

static const StepKind call_kind = {"call", call_function, ANY_COUNT,
                                   0,      ANY_COUNT,     .needs_interpreter = true};

// A tensor, None, or a slot and whether this is its last reader.
static Status parse_input(PyObject *object, StepInput *input) {
    int is_last;
    input->slot = NO_SLOT;
    if (!PyTuple_Check(object))
        return parse_optional_tensor(object, "a constant", &input->constant);
    if (!PyArg_ParseTuple(object, "ip", &input->slot, &is_last)) return ALREADY_RAISED;
    input->is_last = is_last;
    return OK;
}

static Status parse_operands_of(PyObject *inputs, PyObject *results, Step *step) {
    Py_ssize_t input_count = PyTuple_GET_SIZE(inputs), result_count = PyTuple_GET_SIZE(results);
    step->inputs = calloc((size_t)input_count + 1, sizeof *step->inputs);
    step->result_slots = calloc((size_t)result_count + 1, sizeof *step->result_slots);
    if (!step->inputs || !step->result_slots || larger(input_count, result_count) > INT32_MAX)
        return fail(MEMORY_ERROR, "cannot allocate a step");
    step->input_count = (int)input_count;
    step->result_count = (int)result_count;
    for (int i = 0; i < step->input_count; i++)
        TRY(parse_input(PyTuple_GET_ITEM(inputs, i), &step->inputs[i]));
    for (int i = 0; i < step->result_count; i++)
        if (!PyArg_Parse(PyTuple_GET_ITEM(results, i), "i", &step->result_slots[i]))
            return ALREADY_RAISED;
    return OK;
}

Status parse_step(PyObject *described, Step *step) {
    const char *name;
    PyObject *inputs, *results, *options;
    if (!PyArg_Parse(described, "(sO!O!O!i)", &name, &PyTuple_Type, &inputs, &PyTuple_Type,
                     &results, &PyDict_Type, &options, &step->target))
        return ALREADY_RAISED;
    step->kind = strcmp(name, call_kind.name) == 0 ? &call_kind : find_step_kind(name);
    if (!step->kind) return fail(VALUE_ERROR, "there is no step named '%.40s'", name);
    TRY(parse_operands_of(inputs, results, step));
    return parse_options(options, step->kind, &step->options);
}

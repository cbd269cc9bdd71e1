#include "python/engine/options.h"

#include "python/cpython/errors.h"
#include "python/parse/arguments.h"
#include "python/parse/op_names.h"

#include <stdlib.h>

typedef enum { INTEGER, REAL, FLAG, LIST, DTYPE, PLACE } FieldType;

#define FIELD(name, type) {#name, type, offsetof(Options, name)}

static const struct {
    const char *name;
    FieldType type;
    size_t offset;
} fields[] = {
    FIELD(axis, INTEGER),   FIELD(start, INTEGER),    FIELD(stop, INTEGER),
    FIELD(groups, INTEGER), FIELD(dtype, DTYPE),      FIELD(value, REAL),
    FIELD(epsilon, REAL),   FIELD(scale, REAL),       FIELD(keeps_axes, FLAG),
    FIELD(logarithm, FLAG), FIELD(transpose_x, FLAG), FIELD(transpose_y, FLAG),
    FIELD(ceil_mode, FLAG), FIELD(is_causal, FLAG),   FIELD(is_reverse, FLAG),
    FIELD(axes, LIST),      FIELD(dropped, LIST),     FIELD(channels_last, FLAG),
    FIELD(order, LIST),     FIELD(kernel, LIST),      FIELD(strides, LIST),
    FIELD(dilations, LIST), FIELD(padding, LIST),     FIELD(output_padding, LIST),
    FIELD(place, PLACE),
};

static Status parse_field(PyObject *object, const char *name, Options *options) {
    for (int i = 0; i < COUNT_OF(fields); i++) {
        if (strcmp(fields[i].name, name) != 0) continue;
        void *field = (char *)options + fields[i].offset;
        switch (fields[i].type) {
        case INTEGER: return parse_integer(object, name, field);
        case REAL: return parse_double(object, name, field);
        case FLAG: return parse_flag(object, field);
        case LIST: return parse_integers(object, name, field);
        case DTYPE: return parse_dtype(object, field);
        case PLACE: return parse_place(object, (Device **)field);
        }
    }
    return fail(VALUE_ERROR, "there is no option '%.40s'", name);
}

static Status check_tuple(PyObject *object, const char *name, Py_ssize_t least, Py_ssize_t most) {
    if (PyTuple_Check(object) && Py_SIZE(object) >= least && Py_SIZE(object) <= most) return OK;
    return fail(VALUE_ERROR, "%s must be a tuple of %zd to %zd, not %s", name, least, most,
                object_text(object).text);
}

// An op's name and its constants. One that lacks its second operand takes the residual.
static Status parse_epilogue_step(PyObject *tuple, EpilogueStep *step) {
    TRY(check_tuple(tuple, "a step of an epilogue", 1, MAX_OPERANDS));
    TRY(find_op(PyTuple_GET_ITEM(tuple, 0), "an op", &step->op));
    int arity = op_info[step->op].arity;
    step->takes_residual = PyTuple_GET_SIZE(tuple) == 1 && arity == 2;
    if (!step->takes_residual) TRY(check_tuple(tuple, "this step", arity, arity));
    for (Py_ssize_t i = 1; i < PyTuple_GET_SIZE(tuple); i++) {
        double constant;
        TRY(parse_double(PyTuple_GET_ITEM(tuple, i), "a constant", &constant));
        step->constants[i - 1] = (float)constant;
    }
    return OK;
}

static Status parse_epilogue(PyObject *steps, Epilogue *epilogue) {
    TRY(check_tuple(steps, "an epilogue", 0, MAX_EPILOGUE_STEPS));
    epilogue->count = (int)PyTuple_GET_SIZE(steps);
    for (int i = 0; i < epilogue->count; i++)
        TRY(parse_epilogue_step(PyTuple_GET_ITEM(steps, i), &epilogue->steps[i]));
    return OK;
}

// An op's name or a dtype to cast to, and then each operand: a number, or a source in a tuple.
static Status parse_instruction(PyObject *tuple, Instruction *instruction) {
    TRY(check_tuple(tuple, "an instruction", 2, 1 + MAX_OPERANDS));
    PyObject *first = PyTuple_GET_ITEM(tuple, 0);
    instruction->is_cast = !PyUnicode_Check(first);
    TRY(instruction->is_cast ? parse_dtype(first, &instruction->dtype)
                             : find_op(first, "an op", &instruction->op));
    int arity = instruction->is_cast ? 1 : op_info[instruction->op].arity;
    TRY(check_tuple(tuple, "this instruction", 1 + arity, 1 + arity));
    for (int i = 0; i < MAX_OPERANDS; i++) instruction->sources[i] = -1;
    for (int i = 0; i < arity; i++) {
        PyObject *operand = PyTuple_GET_ITEM(tuple, 1 + i);
        if (!PyTuple_Check(operand))
            TRY(parse_scalar(operand, "an operand", &instruction->numbers[i]));
        else if (!PyArg_ParseTuple(operand, "i", &instruction->sources[i]))
            return ALREADY_RAISED;
    }
    return OK;
}

static Status parse_instructions(PyObject *tuple, Options *options) {
    TRY(check_tuple(tuple, "a program", 1, MAX_INSTRUCTIONS));
    options->instructions = calloc((size_t)PyTuple_GET_SIZE(tuple), sizeof(Instruction));
    if (!options->instructions) return fail(MEMORY_ERROR, "cannot allocate a program");
    options->instruction_count = (int)PyTuple_GET_SIZE(tuple);
    for (int i = 0; i < options->instruction_count; i++)
        TRY(parse_instruction(PyTuple_GET_ITEM(tuple, i), &options->instructions[i]));
    return OK;
}

static Status parse_option(const char *name, PyObject *object, const StepKind *kind,
                           Options *options) {
    static const char *const alignments[] = {[ALIGN_EDGES] = "edges",
                                             [ALIGN_FIRST_CENTRES] = "first_centres",
                                             [ALIGN_CORNER_CENTRES] = "corner_centres",
                                             NULL};
    if (strcmp(name, "how") == 0 && kind->ways)
        return parse_choice(object, name, kind->ways, &options->how);
    if (strcmp(name, "alignment") == 0)
        return parse_choice(object, name, alignments, &options->alignment);
    if (strcmp(name, "epilogue") == 0) return parse_epilogue(object, &options->epilogue);
    if (strcmp(name, "instructions") == 0) return parse_instructions(object, options);
    if (strcmp(name, "padding") == 0 && PyUnicode_Check(object)) {
        options->pads_same = true;
        return parse_choice(object, name, (const char *const[]){"SAME", NULL}, &(int){0});
    }
    if (strcmp(name, "function") != 0) return parse_field(object, name, options);
    options->function = Py_NewRef(object);
    return OK;
}

Status parse_options(PyObject *dict, const StepKind *kind, Options *options) {
    SCOPED_OBJECT(items); // a copy, which no value's __index__ can change
    TRY(own(PyDict_Items(dict), &items));
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(items); i++) {
        const char *name;
        PyObject *object;
        if (!PyArg_ParseTuple(PyList_GET_ITEM(items, i), "sO", &name, &object))
            return ALREADY_RAISED;
        TRY(parse_option(name, object, kind, options));
    }
    return OK;
}

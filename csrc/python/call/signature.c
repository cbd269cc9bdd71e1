#include "python/call/signature.h"

#include "python/cpython/errors.h"

static PyObject *parse_default(const char *text, size_t length) {
    if (*text == 'N') return Py_NewRef(Py_None);
    if (*text == 'T' || *text == 'F') return PyBool_FromLong(*text == 'T');
    if (*text == '\'') {
        PyObject *string = PyUnicode_FromStringAndSize(text + 1, (Py_ssize_t)length - 2);
        if (string) PyUnicode_InternInPlace(&string); // as one written in a program is
        return string;
    }
    if (strcspn(text, ".e") >= length) return PyLong_FromLongLong(strtoll(text, NULL, 10));
    char *end;
    return PyFloat_FromDouble(PyOS_string_to_double(text, &end, NULL));
}

// `fallback` is the default, or null.
static Status add_parameter(Signature *signature, PyObject *name, PyObject *fallback) {
    if (signature->count == MAX_PARAMETERS) return fail(RUNTIME_ERROR, "too many parameters");
    int position = signature->count++;
    signature->names[position] = Py_NewRef(name);
    PyUnicode_InternInPlace(&signature->names[position]);
    if (position == signature->variadic) return own(PyTuple_New(0), &signature->defaults[position]);
    signature->defaults[position] = Py_XNewRef(fallback);
    if (!fallback) signature->required_count = signature->count;
    if (PyUnicode_CompareWithASCIIString(name, "out") == 0 ||
        PyUnicode_CompareWithASCIIString(name, "output") == 0)
        signature->out = fallback ? position : -1;
    return OK;
}

static Status parse_parameter(Signature *signature, const char *text, size_t length) {
    SCOPED_OBJECT(name);
    SCOPED_OBJECT(fallback);
    size_t name_length = strcspn(text, "=,");
    TRY(own(PyUnicode_FromStringAndSize(text, (Py_ssize_t)name_length), &name));
    if (name_length < length)
        TRY(own(parse_default(text + name_length + 1, length - name_length - 1), &fallback));
    return add_parameter(signature, name, fallback);
}

Status parse_signature(const char *text, Signature *signature) {
    *signature = (Signature){.positional_count = -1, .variadic = -1, .out = -1};
    for (size_t length; *text; text += length + strspn(text + length, ", ")) {
        length = strcspn(text, ",");
        if (*text != '*') {
            TRY(parse_parameter(signature, text, length));
            continue;
        }
        signature->positional_count = signature->count;
        if (length == 1) continue;
        signature->variadic = signature->count;
        TRY(parse_parameter(signature, text + 1, length - 1));
    }
    if (signature->positional_count < 0) signature->positional_count = signature->count;
    return OK;
}

Status read_signature(PyObject *python_function, Signature *signature) {
    PyCodeObject *code = (PyCodeObject *)PyFunction_GET_CODE(python_function);
    PyObject *defaults = PyFunction_GET_DEFAULTS(python_function);
    PyObject *keyword_defaults = PyFunction_GET_KW_DEFAULTS(python_function);
    int positional = code->co_argcount, named = positional + code->co_kwonlyargcount;
    *signature = (Signature){.positional_count = positional, .variadic = -1, .out = -1};
    if (code->co_flags & CO_VARKEYWORDS) return fail(TYPE_ERROR, "each keyword must be named");

    SCOPED_OBJECT(names); // the positional parameters, the keyword-only ones, and then "*args"
    TRY(own(PyObject_GetAttrString((PyObject *)code, "co_varnames"), &names));
    Py_ssize_t required = positional - (defaults ? PyTuple_GET_SIZE(defaults) : 0);
    for (int i = 0; i < positional; i++)
        TRY(add_parameter(signature, PyTuple_GET_ITEM(names, i),
                          defaults && i >= required ? PyTuple_GET_ITEM(defaults, i - required)
                                                    : NULL));
    if (code->co_flags & CO_VARARGS) {
        signature->variadic = positional;
        TRY(add_parameter(signature, PyTuple_GET_ITEM(names, named), NULL));
    }
    for (int i = positional; i < named; i++) {
        PyObject *name = PyTuple_GET_ITEM(names, i);
        TRY(add_parameter(signature, name,
                          keyword_defaults ? PyDict_GetItem(keyword_defaults, name) : NULL));
    }
    return OK;
}

void release_signature(Signature *signature) {
    for (int i = 0; i < signature->count; i++) {
        Py_CLEAR(signature->names[i]);
        Py_CLEAR(signature->defaults[i]);
    }
}

static Status bind_keywords(const Signature *signature, PyObject *keywords,
                            PyObject *const values[], PyObject *bound[]) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(keywords); i++) {
        PyObject *keyword = PyTuple_GET_ITEM(keywords, i);
        int position = find_parameter(signature->names, signature->count, keyword);
        if (position < 0 || position == signature->variadic)
            return fail(TYPE_ERROR, "unexpected keyword argument %s", object_text(keyword).text);
        if (bound[position])
            return fail(TYPE_ERROR, "argument %s is given twice", object_text(keyword).text);
        bound[position] = values[i];
    }
    return OK;
}

static Status collect(PyObject *const args[], Py_ssize_t count, PyObject **tuple) {
    TRY(own(PyTuple_New(count), tuple));
    for (Py_ssize_t i = 0; i < count; i++) PyTuple_SET_ITEM(*tuple, i, Py_NewRef(args[i]));
    return OK;
}

static Status refuse_count(int most, Py_ssize_t count) {
    return fail(TYPE_ERROR, "it takes at most %d positional arguments, not %zd", most, count);
}

static Status bind_in_other_order(const Signature *signature, PyObject *const args[],
                                  Py_ssize_t count, PyObject *bound[]) {
    const char *const *name = signature->other_order->parameters;
    for (int i = 0; i < count; i++, name++) {
        if (!*name) return refuse_count(i, count);
        for (int position = 0; position < signature->count; position++)
            if (PyUnicode_CompareWithASCIIString(signature->names[position], *name) == 0)
                bound[position] = args[i];
    }
    return OK;
}

static Status bind_in_order(const Signature *signature, bool spreads, PyObject *const args[],
                            Py_ssize_t count, PyObject *bound[], PyObject **collected) {
    int collector = signature->variadic;
    int required = signature->required_count;
    if (spreads && count > required && PyIndex_Check(args[required])) collector = required - 1;
    Py_ssize_t direct = collector < 0 ? count : smaller(count, collector);
    if (direct > signature->positional_count)
        return refuse_count(signature->positional_count, count);
    for (int i = 0; i < direct; i++) bound[i] = args[i];
    if (collector < 0) return OK;
    TRY(collect(args + direct, count - direct, collected));
    bound[collector] = *collected;
    return OK;
}

Status bind_arguments(const Signature *signature, bool spreads, PyObject *const args[],
                      Py_ssize_t count, PyObject *keywords, PyObject *bound[MAX_PARAMETERS],
                      PyObject **collected) {
    for (int i = 0; i < MAX_PARAMETERS; i++) bound[i] = NULL;
    TRY(is_in_other_order(signature, args, count)
            ? bind_in_other_order(signature, args, count, bound)
            : bind_in_order(signature, spreads, args, count, bound, collected));
    if (keywords) TRY(bind_keywords(signature, keywords, args + count, bound));
    for (int i = 0; i < signature->count; i++) {
        if (!bound[i]) bound[i] = signature->defaults[i];
        if (!bound[i])
            return fail(TYPE_ERROR, "argument %s is missing",
                        object_text(signature->names[i]).text);
    }
    return OK;
}

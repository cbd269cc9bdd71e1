// The controls for threads, the instruction set and the default dtype.
#include "python/functions/lists.h"

#include "base/machine.h"
#include "base/thread_pool.h"
#include "python/cpython/errors.h"
#include "python/objects/dtype.h"
#include "python/parse/arguments.h"

static Status use_threads(int64_t count) {
    if (count < 1 || count > MAX_THREADS)
        return fail(VALUE_ERROR, "the number of threads must be from 1 to %d, not %lld",
                    MAX_THREADS, (long long)count);
    set_thread_count((int)count);
    return OK;
}

static Status set_num_threads(Call *call) {
    int64_t count;
    TRY(parse_integer(call->args[0], "count", &count));
    return use_threads(count);
}

static Status get_num_threads(Call *call) {
    return own(PyLong_FromLong(thread_count()), &call->result);
}

static Status get_instruction_set(Call *call) {
    return own(PyUnicode_FromString(instruction_set_name(instruction_set)), &call->result);
}

static Status get_default_dtype(Call *call) {
    return own(Py_NewRef(dtype_names[default_dtype]), &call->result);
}

static Status set_default_dtype(Call *call) {
    DType dtype;
    TRY(parse_dtype(call->args[0], &dtype));
    if (dtype_kind(dtype) != KIND_FLOAT || dtype_is_float8(dtype))
        return fail(TYPE_ERROR, "the default must be float16, bfloat16, float32 or float64, not %s",
                    dtype_name(dtype));
    default_dtype = dtype;
    return OK;
}

static const FunctionSpec functions[] = {
    {"get_default_dtype", "", get_default_dtype, 0, "The name of the dtype that floats become."},
    {"set_default_dtype", "d", set_default_dtype, 0, "Sets the dtype that floats become."},
    {"set_num_threads", "count", set_num_threads, 0, "Sets how many threads long work may use."},
    {"get_num_threads", "", get_num_threads, 0, "How many threads long work may use."},
    {"get_instruction_set", "", get_instruction_set, 0,
     "The loops in use: 'avx512', 'avx2' or 'baseline', which on ARM means NEON."},
    {0},
};

static Status use_threads_named(const char *text) {
    if (!text) return OK;
    char *end;
    long long count = strtoll(text, &end, 10);
    return *end ? fail(VALUE_ERROR, "'%.40s' is not a whole number", text) : use_threads(count);
}

static Status apply_variable(const char *name, Status (*apply)(const char *value)) {
    const char *value = getenv(name);
    Status status = apply(value && *value ? value : NULL);
    if (status != OK) raise_status(name, status);
    return status == OK ? OK : ALREADY_RAISED;
}

static void *leave_interpreter(void) { return PyEval_SaveThread(); }
static void resume_interpreter(void *state) { PyEval_RestoreThread(state); }

Status add_runtime(PyObject *module) {
    interpreter_lock = (InterpreterLock){leave_interpreter, resume_interpreter};
    TRY(apply_variable("PADDLE_LITE_MINI_ISA", choose_instruction_set));
    TRY(apply_variable("PADDLE_LITE_MINI_THREADS", use_threads_named));
    return add_functions(module, functions);
}

// Runs the layers that need no Python, so that they can be tested under an emulator.
//
// It prints the instruction set that it chose, then answers requests until its input ends:
//
//     request   <verb> <argument> <number of operands>\n <operand>...
//     operand   <dtype> <bytes> <offset> <rank> (<size> <stride>)...\n <storage>
//     answer    <dtype> <size>...\n <elements>      or      failed <message>\n
#include "base/machine.h"
#include "base/thread_pool.h"
#include "core/copy.h"
#include "core/evaluate.h"
#include "core/gather.h"
#include "core/primitives/windows.h"
#include "core/rearrange.h"
#include "functions/convolution.h"
#include "functions/sequence.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[32];
} Word;

// Also takes the one space or newline that follows.
static Word read_word(void) {
    Word word = {""};
    if (scanf("%31s%*c", word.text) != 1) word.text[0] = '\0';
    return word;
}

static int64_t number_in(Word word) { return strtoll(word.text, NULL, 10); }
static int64_t read_number(void) { return number_in(read_word()); }
static bool is(Word word, const char *text) { return strcmp(word.text, text) == 0; }

static Status find_dtype(Word name, DType *dtype) {
    for (*dtype = 0; *dtype < DTYPE_COUNT; ++*dtype)
        if (is(name, dtype_name(*dtype))) return OK;
    return fail(VALUE_ERROR, "no dtype is named '%s'", name.text);
}

static Status read_view(View *view) {
    TRY(find_dtype(read_word(), &view->dtype));
    size_t bytes = (size_t)read_number();
    view->offset = read_number();
    view->shape.rank = (int)read_number();
    for (int axis = 0; axis < view->shape.rank; axis++) {
        view->shape.sizes[axis] = read_number();
        view->strides[axis] = read_number();
    }
    TRY(storage_allocate(&host_device, bytes, &view->storage));
    if (fread(view->storage->memory, 1, bytes, stdin) == bytes) return OK;
    return fail(VALUE_ERROR, "the input ends within an operand");
}

static Status write_view(const View *view) {
    SCOPED_VIEW(dense);
    TRY(view_contiguous(&dense, view, &host_device, view->dtype));
    printf("%s", dtype_name(dense.dtype));
    for (int axis = 0; axis < dense.shape.rank; axis++)
        printf(" %" PRId64, dense.shape.sizes[axis]);
    printf("\n");
    (void)fwrite(view_data(&dense), (size_t)dtype_size(dense.dtype), (size_t)view_count(&dense),
                 stdout);
    return OK;
}

static Status apply(Word name, const View operands[], View *result) {
    Op op = 0;
    while (op < OP_COUNT && !is(name, op_info[op].name)) op++;
    if (op == OP_COUNT) return fail(VALUE_ERROR, "no op is named '%s'", name.text);

    SCOPED_PROGRAM(program);
    Shape shape = {0};
    Value values[MAX_OPERANDS], value;
    for (int i = 0; i < op_info[op].arity; i++) {
        TRY(shape_broadcast(&shape, &operands[i].shape));
        TRY(program_load(&program, &operands[i], &values[i]));
    }
    TRY(program_apply(&program, op, values, &value));
    return program_evaluate(&program, &shape, &value, 1, result);
}

// The second operand holds the options as float64: one row for the whole, then one for each axis.
static Status fold_windows(Word verb, Word layout, const View operands[], View *result) {
    if (!is_given(&operands[1])) return fail(VALUE_ERROR, "the options are missing");
    const double (*rows)[4] = (const void *)view_data(&operands[1]);
    PoolOptions pool = {(Statistic)rows[0][0], 1, rows[0][1] != 0};
    ResizeOptions resize = {(Interpolation)rows[0][0], rows[0][1] != 0};
    View x = operands[0];
    for (int axis = 0; axis < x.shape.rank - 2; axis++) {
        const double *row = rows[axis + 1];
        pool.axes[axis] =
            (PoolAxis){(int64_t)row[0], (int64_t)row[1], (int64_t)row[2], (int64_t)row[3]};
        resize.axes[axis] = (ResizeAxis){(int64_t)row[0], row[1]};
    }
    if (is(layout, "last")) view_move_axis(&x, x.shape.rank - 1, 1);
    if (is(verb, "resize")) return job_run(&(Job){&resize_primitive, &resize, &x, 1}, result);

    View results[MAX_RESULTS] = {0};
    Status status = job_run(&(Job){&pool_primitive, &pool, &x, 1}, results);
    view_move(result, &results[pool.with_positions]);
    view_release(&results[0]);
    return status;
}

// The third operand holds the stride, padding, dilation and groups, as int64.
static Status convolve_images(Word layout, const View operands[], View *result) {
    if (!is_given(&operands[2])) return fail(VALUE_ERROR, "the options are missing");
    const int64_t *n = (const int64_t *)view_data(&operands[2]);
    Convolving how = {2,
                      is(layout, "last"),
                      n[3],
                      {n[0], n[0]},
                      {n[2], n[2]},
                      {false, {n[1], n[1]}, {n[1], n[1]}}};
    return convolve(&operands[0], &operands[1], &(View){0}, &how, &(LayerExtras){0}, result);
}

// The weight and the bias serve the input as well, and the first state is both of an LSTM's.
static Status recur(Word kind, const View operands[], View *result) {
    const View *weight = &operands[1], *bias = &operands[2], *state = &operands[3];
    CellTensors cell = {*weight, *weight, *bias, *bias, *state, *state};
    RecurrenceOptions options = {is(kind, "LSTM") ? LSTM_CELL : GRU_CELL};
    View results[MAX_RESULTS] = {0};
    Status status = run_cell(operands, &cell, &options, results);
    view_move(result, &results[RNN_OUTPUTS]);
    for (int i = 0; i < MAX_RESULTS; i++) view_release(&results[i]);
    return status;
}

static Status compute(Word verb, Word argument, const View operands[], View *result) {
    if (is(verb, "apply")) return apply(argument, operands, result);
    if (is(verb, "pool") || is(verb, "resize"))
        return fold_windows(verb, argument, operands, result);
    if (is(verb, "matmul")) return matmul(&operands[0], &operands[1], DTYPE_FLOAT32, result);
    if (is(verb, "convolve")) return convolve_images(argument, operands, result);
    if (is(verb, "recur")) return recur(argument, operands, result);
    if (is(verb, "attend")) {
        AttentionOptions options = {0.25F, is(argument, "causal")};
        return attend(&operands[0], &operands[1], &operands[2], &operands[3], &options, result);
    }
    if (is(verb, "cast")) {
        DType dtype;
        TRY(find_dtype(argument, &dtype));
        return view_copy(result, operands, &host_device, dtype);
    }
    Gather gather;
    int axis = (int)number_in(argument);
    if (is(verb, "select"))
        TRY(describe_select(&gather, &operands[0], &operands[1], axis));
    else if (is(verb, "along"))
        TRY(describe_along_axis(&gather, &operands[0], &operands[1], axis, true));
    else
        return fail(VALUE_ERROR, "no request is named '%s'", verb.text);
    return gather_evaluate(&gather, result);
}

static Status answer(Word verb, View operands[]) {
    Word argument = read_word();
    int64_t count = read_number();
    for (int i = 0; i < count; i++) TRY(read_view(&operands[i]));
    SCOPED_VIEW(result);
    TRY(compute(verb, argument, operands, &result));
    return write_view(&result);
}

int main(void) {
    if (choose_instruction_set(NULL) != OK) return EXIT_FAILURE;
    set_thread_count(3);
    printf("%s\n", instruction_set_name(instruction_set));
    while (fflush(stdout) == 0) {
        Word verb = read_word();
        if (is(verb, "")) return EXIT_SUCCESS;
        View operands[MAX_OPERANDS] = {0};
        if (answer(verb, operands) != OK) printf("failed %s\n", failure_message());
        for (int i = 0; i < MAX_OPERANDS; i++) view_release(&operands[i]);
    }
    return EXIT_FAILURE;
}

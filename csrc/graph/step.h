// One op of a graph, as the engine runs it. _graph/graph.py says what each op means.
//
// A step knows no shape until it runs. It calls the same functions as eager code does, so a new
// shape costs nothing but their checks.
#pragma once

#include "functions/windows.h"

enum { MAX_INSTRUCTIONS = 32, MAX_PROGRAM_INPUTS = 24 };

// An op or a cast of a fused chain. A source counts the step's inputs and then the instructions
// before this one; where it is negative, the number is the operand.
typedef struct {
    bool is_cast;
    Op op;
    DType dtype;
    int sources[MAX_OPERANDS];
    Scalar numbers[MAX_OPERANDS];
} Instruction;

// A kind of step reads only a few of these. The others are zero.
typedef struct {
    int64_t axis, start, stop, groups;
    int how; // a position in the kind's `ways`
    int alignment;
    DType dtype;
    double value, epsilon, scale;
    bool keeps_axes, logarithm, transpose_x, transpose_y, ceil_mode, is_causal, is_reverse;
    bool pads_same, channels_last;
    Shape axes, dropped, order, kernel, strides, dilations, padding, output_padding;
    Device *place;
    Epilogue epilogue;
    Instruction *instructions;
    int instruction_count;
    void *function; // of a kind that runs in the interpreter
} Options;

// Each input holds its own reference, so a step may change it, or move it to a result. One that is
// left out has no storage.
typedef struct {
    const Options *options;
    View *inputs, *results;
    int input_count, result_count;
    bool is_weight_packed;
    bool jumps; // set by the step
} StepCall;

enum { ANY_COUNT = -1 };

typedef struct {
    const char *name;
    Status (*run)(StepCall *call);
    int inputs, optional_inputs, results; // the optional ones are the last of the inputs
    const char *const *ways;
    // Replaces constant inputs by packed ones, and sets `is_weight_packed`, if that pays.
    Status (*pack)(StepCall *call);
    bool needs_interpreter;
} StepKind;

// Each list is at the end of a file in steps/, and ends with an entry that has no name.
extern const StepKind arithmetic_steps[], control_steps[], image_steps[], layer_steps[],
    movement_steps[], view_steps[];

// For a step that has changed its first input into its result.
static inline Status give_first_input(StepCall *call) {
    view_move(call->results, call->inputs);
    return OK;
}

// Whether nothing else will read these elements, so that a result can take their place.
static inline bool is_spent(const View *x) {
    return x->storage->references == 1 && view_check_writable(x) == OK;
}

// Whether these are images, or a part of some, whose channels lie side by side.
static inline bool has_channels_inside(const View *x) {
    return x->shape.rank > 2 && x->strides[1] == 1 && !view_is_contiguous(x);
}

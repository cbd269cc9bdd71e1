#include "graph/engine.h"

#include <stdlib.h>

const StepKind *find_step_kind(const char *name) {
    static const StepKind *const lists[] = {arithmetic_steps, control_steps,  image_steps,
                                            layer_steps,      movement_steps, view_steps};
    for (int i = 0; i < COUNT_OF(lists); i++)
        for (const StepKind *kind = lists[i]; kind->name; kind++)
            if (strcmp(kind->name, name) == 0) return kind;
    return NULL;
}

static bool is_slot_or_none(const Engine *engine, int slot) {
    return slot >= NO_SLOT && slot < engine->slot_count;
}

static bool is_sound_program(const Step *step) {
    const Options *options = &step->options;
    bool is_sound = options->instruction_count == 0 || step->input_count <= MAX_PROGRAM_INPUTS;
    for (int i = 0; i < options->instruction_count; i++)
        for (int k = 0; k < MAX_OPERANDS; k++)
            is_sound &= options->instructions[i].sources[k] < step->input_count + i;
    return is_sound;
}

static bool is_sound(const Engine *engine, const Step *step) {
    const StepKind *kind = step->kind;
    bool is_sound = (kind->inputs == ANY_COUNT || kind->inputs == step->input_count) &&
                    (kind->results == ANY_COUNT || kind->results == step->result_count) &&
                    step->target >= 0 && step->target <= engine->step_count;
    for (int i = 0; i < step->input_count; i++)
        is_sound &= is_slot_or_none(engine, step->inputs[i].slot);
    for (int i = 0; i < step->result_count; i++)
        is_sound &= is_slot_or_none(engine, step->result_slots[i]);
    return is_sound && is_sound_program(step);
}

static Status pack_constants(Step *step) {
    SCOPED_VIEWS(constants);
    StepCall call = {&step->options, constants, NULL, step->input_count, step->result_count};
    for (int i = 0; i < step->input_count; i++) view_move(&constants[i], &step->inputs[i].constant);
    Status status = step->kind->pack(&call);
    for (int i = 0; i < step->input_count; i++) view_move(&step->inputs[i].constant, &constants[i]);
    step->is_weight_packed = call.is_weight_packed;
    return status;
}

static void note_device(Engine *engine, Device *device) {
    if (device && device != &host_device) engine->gpu = device;
}

Status engine_admit(Engine *engine, Step *step) {
    if (!is_sound(engine, step))
        return fail(VALUE_ERROR, "%s cannot have these %d inputs and %d results", step->kind->name,
                    step->input_count, step->result_count);
    engine->widest = (int)larger(engine->widest, larger(step->input_count, step->result_count));
    note_device(engine, step->options.place);
    for (const StepInput *input = step->inputs; input < step->inputs + step->input_count; input++)
        if (is_given(&input->constant)) note_device(engine, view_device(&input->constant));
    return step->kind->pack ? pack_constants(step) : OK;
}

void engine_release(Engine *engine) {
    for (int i = 0; i < engine->step_count; i++) {
        Step *step = &engine->steps[i];
        for (int k = 0; k < step->input_count; k++) view_release(&step->inputs[k].constant);
        free(step->inputs);
        free(step->result_slots);
        free(step->options.instructions);
    }
    free(engine->steps);
    *engine = (Engine){0};
}

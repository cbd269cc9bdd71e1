// One step in time of a cell with GATES gates: an LSTM's 4 or a GRU's 3. A team takes one unit of
// one sample, and shares out the products of the hidden state with that unit's weights.
typedef struct {
    Index time, sample;
} Sequence;

typedef struct {
    Sequence projections, outputs; // strides
    Index weight_row, weight_column;
    Index batch, size, team, time, has_lengths;
    Index only_copies; // the states, where there is no step to take
} Numbers;

#ifdef KERNEL
DECLARE_CALL;

#define FOR_GATES(gate) FOR_UNROLLED (gate, GATES)

IN_GROUPS_OF(THREADS)
KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2,
                GLOBAL char *memory3, GLOBAL char *memory4, GLOBAL char *memory5,
                GLOBAL char *memory6, GLOBAL char *memory7, GLOBAL char *memory8, Call call) {
    GLOBAL Real *next_hidden = TENSOR(Real, 0), *next_cell = TENSOR(Real, 1);
    GLOBAL const Real *hidden = TENSOR(Real, 2), *cell = TENSOR(Real, 3), *bias = TENSOR(Real, 4);
    GLOBAL const Weight *weights = TENSOR(Weight, 5);
    SHARED Real boards[GATES][THREADS];
    const Numbers n = call.numbers;
    Team team = team_of(GROUP_ID, LOCAL_ID, n.team, false);
    Index at = least(team.number, n.batch * n.size - 1), sample = at, unit = take(&sample, n.size);

    Real own[GATES];
    FOR_GATES (gate) own[gate] = 0;
    for (Index i = team.member; i < n.size; i += team.size) {
        FOR_GATES (gate) {
            Index row = gate * n.size + unit;
            own[gate] =
                mul_add_Float32(load_Weight(weights[row * n.weight_row + i * n.weight_column]),
                                hidden[sample * n.size + i], own[gate]);
        }
    }
    FOR_GATES (gate) boards[gate][LOCAL_ID] = own[gate];
    BARRIER();
    if (team.member > 0 || team.number > at) return;

    Real output = hidden[at], kept = GATES == 4 ? cell[at] : 0;
    bool is_running = !n.only_copies && (!n.has_lengths || n.time < TENSOR(Int64, 6)[sample]);
    if (!n.only_copies) {
        Index row = n.time * n.projections.time + sample * n.projections.sample;
        Real given[GATES];
        FOR_GATES (gate) {
            given[gate] = TENSOR(Real, 7)[row + gate * n.size + unit];
            own[gate] = team_sum(team, boards[gate]) + bias[gate * n.size + unit];
        }
        Real first = sigmoid_Float32(given[0] + own[0]), keep = sigmoid_Float32(given[1] + own[1]);
#if GATES == 4
        Real state = keep * kept + first * tanh_Float32(given[2] + own[2]);
        output = sigmoid_Float32(given[3] + own[3]) * tanh_Float32(state);
        if (is_running) kept = state;
#else
        output = lerp_Float32(tanh_Float32(given[2] + first * own[2]), output, keep);
#endif
        TENSOR(Real, 8)[n.time * n.outputs.time + sample * n.outputs.sample + unit] = output;
    }
    next_hidden[at] = is_running ? output : hidden[at];
    if (GATES == 4) next_cell[at] = kept;
}
#endif

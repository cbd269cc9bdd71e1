#include "cpu/program/look_ahead.h"

enum {
    LEAST_SHARES = 3,
    LEAST_POSITIONS = 3 << 20, // fewer come from the last-level cache, which needs no help
};

static bool runs_on(const Schedule *schedule, const Step *step) {
    bool is_one_run = schedule->tile_rows == 1
                          ? step->extent & sweep_direction(schedule)
                          : step->row_stride == schedule->tile_columns * step->item_size;
    return step->home < MAX_VIEWS && step->column_stride == step->item_size && is_one_run &&
           (!schedule->row_axis || step->extent == BY_BOTH);
}

void plan_look_ahead(LookAhead *ahead, const Schedule *schedule) {
    ahead->count = 0;
    if (plan_positions(schedule->plan) < LEAST_POSITIONS) return;
    const Step *end = schedule->steps + schedule->step_count;
    int shares = 0;
    for (const Step *step = schedule->steps; step < end; step++) {
        if (step->kind == STEP_LOOKUP) return;
        shares += takes_a_share(step) && step->depends & sweep_direction(schedule);
    }
    if (shares < (schedule->is_streamed ? LEAST_SHARES - 1 : LEAST_SHARES)) return;
    for (const Step *step = schedule->steps; step < end; step++) {
        if (ahead->count == MOST_RUNS || step->kind == STEP_STREAM || !runs_on(schedule, step))
            continue;
        int64_t bytes = schedule->tile_rows * schedule->tile_columns * step->item_size;
        ahead->runs[ahead->count].home = step->home;
        ahead->runs[ahead->count].tile_bytes = bytes;
        ahead->runs[ahead->count++].share_bytes = round_up(divide_up(bytes, shares), CACHE_LINE);
    }
}

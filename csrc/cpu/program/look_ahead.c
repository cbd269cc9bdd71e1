#include "cpu/program/look_ahead.h"

enum {
    LEAST_SHARES = 3,
    FOLLOWED_ROWS = 4,         // by the processor itself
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
    bool is_far = plan_positions(schedule->plan) >= LEAST_POSITIONS;
    ahead->fetches_whole_tiles = is_far && schedule->is_transposed &&
                                 sweep_direction(schedule) == BY_COLUMN &&
                                 schedule->tile_rows > FOLLOWED_ROWS;
    if (!is_far) return;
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

static void fetch_lines(const char *first, int64_t lines, int64_t stride, int64_t bytes) {
    for (; lines > 0; lines--, first += stride) {
        for (int64_t byte = 0; byte < bytes; byte += CACHE_LINE)
            __builtin_prefetch(first + byte, 0, 2);
        __builtin_prefetch(first + bytes - 1, 0, 2);
    }
}

void fetch_next_tile(const Schedule *schedule, char *const homes[]) {
    int64_t rows = schedule->tile_rows, columns = schedule->tile_columns;
    for (const Step *step = schedule->steps; step < schedule->steps + schedule->step_count;
         step++) {
        if (step->home >= MAX_VIEWS || step->extent != BY_BOTH) continue;
        const char *next = homes[step->home] + columns * step->column_stride;
        if (step->column_stride == step->item_size)
            fetch_lines(next, rows, step->row_stride, columns * step->item_size);
        else if (step->row_stride == step->item_size)
            fetch_lines(next, columns, step->column_stride, rows * step->item_size);
    }
}

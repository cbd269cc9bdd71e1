// Takes each window whole, straight from the input, however long it is. Tap t of each of its rows
// goes to partial t % PARTIALS, which lets vectors run along the rows in either layout.
#include "cpu/windows/folding.h"

enum {
    MOST_CHANNELS = 256, // at a time
    MOST_BOXES = 64,
    BATCH_TAPS = 1 << 16, // the boxes that are folded together read about this much
};

// An output pixel, and what it reads.
typedef struct {
    int64_t image, at[SPATIAL_AXES];
    Taps taps[SPATIAL_AXES];
} Cursor;

static Cursor cursor_at(const Folding *folding, int64_t pixel) {
    Cursor cursor;
    for (int i = WIDTH; i >= DEPTH; i--) {
        const FoldAxis *axis = &folding->axes[i];
        cursor.at[i] = pixel % axis->count;
        pixel /= axis->count;
        axis->find_taps(axis, cursor.at[i], &cursor.taps[i]);
    }
    cursor.image = pixel;
    return cursor;
}

static void advance(const Folding *folding, Cursor *cursor) {
    for (int i = WIDTH; i >= DEPTH; i--) {
        const FoldAxis *axis = &folding->axes[i];
        if (++cursor->at[i] == axis->count) cursor->at[i] = 0;
        axis->find_taps(axis, cursor->at[i], &cursor->taps[i]);
        if (cursor->at[i] > 0) return;
    }
    cursor->image++;
}

// Within its image, in pixels.
static int64_t corner_of(const Folding *folding, const Cursor *cursor) {
    const Taps *taps = cursor->taps;
    return (taps[DEPTH].start * folding->axes[HEIGHT].size + taps[HEIGHT].start) *
               folding->axes[WIDTH].size +
           taps[WIDTH].start;
}

static int64_t most_taps(const Folding *folding) {
    return folding->axes[DEPTH].longest * folding->axes[HEIGHT].longest *
           folding->axes[WIDTH].longest;
}

// Outputs that lie next to each other: some channels of a pixel, or pixels of one channel whose
// windows are alike and `spacing` apart.
typedef struct {
    int64_t pixels, channels, spacing;
    const Taps *taps;
    const char *in;
} Batch;

static int64_t batch_room(const Folding *folding) {
    if (folding->channels > 1) return smaller(folding->channels, MOST_CHANNELS);
    return smaller(larger(BATCH_TAPS / most_taps(folding), 1), MOST_BOXES);
}

static Partials fold_to_partials(const Folding *folding, const Batch *batch, double scale,
                                 char *partials) {
    const Taps *taps = batch->taps;
    int64_t row = folding->axes[WIDTH].size * folding->channels;
    int64_t groups = divide_up(taps[WIDTH].length, PARTIALS);
    int64_t in_last = taps[WIDTH].length - (groups - 1) * PARTIALS;
    bool is_one_group = taps[DEPTH].length * taps[HEIGHT].length * groups == 1;
    if (is_one_group && folding->channels > 1 && scale == 1)
        return (Partials){batch->in, folding->channels, in_last};

    // With all the channels, the taps of a group are one run. Otherwise each is a run of its own.
    int64_t together = batch->channels == folding->channels ? PARTIALS : 1;
    Box box = {{taps[DEPTH].length, taps[HEIGHT].length, groups},
               {folding->axes[HEIGHT].size * row, row, PARTIALS * folding->channels},
               together * batch->channels};
    char *spare = partials + PARTIALS * batch->pixels * batch->channels * folding->item;
    FoldPass pass = {folding->fold, batch->pixels, .out_pitch = box.width, batch->spacing};
    for (int64_t tap = 0; tap < PARTIALS; tap += together) {
        box.last_width = smaller(larger(in_last - tap, 0), together) * batch->channels;
        pass.out = partials + tap * batch->channels * folding->item;
        pass.in = batch->in + tap * folding->channels * folding->item;
        fold_boxes(folding, &pass, &box, scale, spare);
    }
    return (Partials){partials, batch->channels, PARTIALS};
}

static bool fold_batch(const Folding *folding, const Batch *batch, char *out, double scale,
                       char *scratch) {
    const Taps *taps = batch->taps;
    Partials partials = fold_to_partials(folding, batch, scale, scratch);
    double divisor = taps[DEPTH].divisor * taps[HEIGHT].divisor * taps[WIDTH].divisor;
    return folding->loops->merge_partials(folding->fold, batch->pixels * batch->channels, out,
                                          &partials, divisor, folding->factor);
}

static void run_batch(const Folding *folding, const Batch *batch, char *out, char *scratch) {
    char *scaled = scratch, *partials = scratch + MOST_CHANNELS * folding->item;
    if (fold_batch(folding, batch, out, 1, partials)) return;
    double scale = safe_scale(folding);
    fold_batch(folding, batch, scaled, scale, partials);
    folding->loops->mend(batch->pixels * batch->channels, out, scaled, scale);
}

static Batch batch_at(const Folding *folding, const Cursor *cursor) {
    int64_t pixel = cursor->image * inputs_per_image(folding) + corner_of(folding, cursor);
    return (Batch){1, 1, 0, cursor->taps, folding->in + pixel * folding->channels * folding->item};
}

// Lengthens a batch of one channel to at most `most` pixels, and moves the cursor to its last.
static void take_alike(const Folding *folding, Cursor *cursor, int64_t most, Batch *batch) {
    if (outputs_per_image(folding) == 1) {
        batch->pixels = most;
        batch->spacing = inputs_per_image(folding);
        cursor->image += most - 1;
        return;
    }
    int i = folding->axes[WIDTH].count > 1 ? WIDTH : HEIGHT;
    const FoldAxis *axis = &folding->axes[i];
    if (cursor->at[i] < axis->regular_from || cursor->at[i] >= axis->regular_to) return;
    batch->pixels = smaller(most, axis->regular_to - cursor->at[i]);
    batch->spacing = (int64_t)axis->step * (i == WIDTH ? 1 : folding->axes[WIDTH].size);
    cursor->at[i] += batch->pixels - 1;
}

static void run_pixels(void *context, int64_t begin, int64_t end, char *scratch) {
    const Folding *folding = context;
    int64_t room = batch_room(folding);
    for (Cursor cursor = cursor_at(folding, begin); begin < end; advance(folding, &cursor)) {
        Batch batch = batch_at(folding, &cursor);
        take_alike(folding, &cursor, smaller(room, end - begin), &batch);
        run_batch(folding, &batch, folding->out + begin * folding->item, scratch);
        begin += batch.pixels;
    }
}

static void run_channel_blocks(void *context, int64_t begin, int64_t end, char *scratch) {
    const Folding *folding = context;
    int64_t blocks = divide_up(folding->channels, MOST_CHANNELS);
    for (int64_t i = begin; i < end; i++) {
        int64_t pixel = i / blocks, channel = i % blocks * MOST_CHANNELS;
        Cursor cursor = cursor_at(folding, pixel);
        Batch batch = batch_at(folding, &cursor);
        batch.channels = smaller(folding->channels - channel, MOST_CHANNELS);
        batch.in += channel * folding->item;
        run_batch(folding, &batch,
                  folding->out + (pixel * folding->channels + channel) * folding->item, scratch);
    }
}

static int64_t item_count(const Folding *folding) {
    return folding->images * outputs_per_image(folding) *
           divide_up(folding->channels, MOST_CHANNELS);
}

static int64_t scratch_bytes(const Folding *folding) {
    const FoldAxis *axes = folding->axes;
    int64_t depth = halving_depth(axes[DEPTH].longest, axes[HEIGHT].longest,
                                  divide_up(axes[WIDTH].longest, PARTIALS));
    return (MOST_CHANNELS + (1 + depth) * PARTIALS * batch_room(folding)) * folding->item;
}

void reserve_for_boxes(const Folding *folding, Prepared *prepared) {
    reserve_scratch(prepared, item_count(folding), scratch_bytes(folding));
}

void fold_in_boxes(const Folding *folding, Workspace workspace) {
    int64_t channels = smaller(folding->channels, MOST_CHANNELS);
    parallel_for_in(workspace, scratch_bytes(folding), item_count(folding),
                    (most_taps(folding) + PARTIALS) * channels * folding->item,
                    folding->channels == 1 ? run_pixels : run_channel_blocks, (void *)folding);
}

typedef struct {
    const Folding *folding;
    int32_t *positions;
} Locating;

static void locate_range(void *context, int64_t begin, int64_t end) {
    const Locating *work = context;
    const Folding *folding = work->folding;
    int64_t channels = folding->channels, width = folding->axes[WIDTH].size;
    Box box = {.pitches = {folding->axes[HEIGHT].size * width, width, 1}, channels};
    for (Cursor cursor = cursor_at(folding, begin); begin < end; advance(folding, &cursor)) {
        Batch batch = batch_at(folding, &cursor);
        Search search = {channels, 1,        corner_of(folding, &cursor),
                         0,        batch.in, folding->out + begin * channels * folding->item};
        if (channels == 1 && outputs_per_image(folding) > 1) {
            take_alike(folding, &cursor, end - begin, &batch);
            search.count = batch.pixels;
            search.spacing = search.advance = batch.spacing;
        }
        for (int i = DEPTH; i <= WIDTH; i++) box.lengths[i] = batch.taps[i].length;
        folding->loops->locate(work->positions + begin * channels, &search, &box);
        begin += batch.pixels;
    }
}

void locate_maxima(const Folding *folding, int32_t positions[]) {
    parallel_for(folding->images * outputs_per_image(folding),
                 2 * most_taps(folding) * folding->channels * folding->item, locate_range,
                 &(Locating){folding, positions});
}

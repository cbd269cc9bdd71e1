// Folds windows one axis at a time. For a tile of outputs, the first pass folds whole input rows
// into one row for each output row, which stays in the L1 cache, and the second folds along those.
#include "cpu/windows/folding.h"

enum {
    TILE_ELEMENTS = 6144,
    MOST_COLUMNS = 1024,
    MOST_ROWS = 128,
    LONGEST_DOWN = 32,     // a taller window is halved as a box
    SHARES_PER_THREAD = 4, // few, because each lists its tiles' taps anew
};

typedef struct {
    const Folding *folding;
    int64_t rows, columns; // of a whole tile's outputs
    int64_t bands, strips; // of tiles, down and across an image
    int64_t count, shares;
    struct {
        int64_t row_taps, column_taps, in_lanes, folded, outputs, layers, spare;
    } bytes;
} Tiling;

// A thread's tile. The columns' taps are counted from `first_input`.
typedef struct {
    const Folding *folding;
    Taps depth;
    TapList rows, columns;
    int64_t first_layer, first_row, first_column, first_input;
    int64_t width, pitch; // of the folded rows, in elements
    char *folded, *scaled, *layers, *spare;
} Tile;

static bool blends_layers(const Folding *folding) {
    return folding->fold == FOLD_BLEND && folding->axes[DEPTH].longest > 1;
}

static bool folds_boxes(const Folding *folding) {
    return folding->fold != FOLD_BLEND &&
           (folding->axes[DEPTH].longest > 1 || folding->axes[HEIGHT].longest > LONGEST_DOWN);
}

// The inputs under `count` outputs, at most. Positions found in float32 stray on a long axis.
static int64_t widest_span(const FoldAxis *axis, int64_t count) {
    int64_t between_starts = (int64_t)(axis->step * (double)(count - 1)) + 2 + (axis->size >> 20);
    return smaller(between_starts + axis->longest, axis->size);
}

static int64_t padded_bytes(int64_t elements, const Folding *folding) {
    return round_up(elements * folding->item, CACHE_LINE);
}

static Tiling plan_tiles(const Folding *folding) {
    const FoldAxis *depth = &folding->axes[DEPTH], *down = &folding->axes[HEIGHT],
                   *across = &folding->axes[WIDTH];
    int64_t pixels = larger(TILE_ELEMENTS / folding->channels, 4 * across->longest);
    int64_t columns = smaller(smaller(pixels, MOST_COLUMNS), across->count);
    if (across->step > 0 && widest_span(across, columns) > pixels)
        columns =
            smaller(columns, (int64_t)((double)(pixels - across->longest) / across->step) + 1);
    if (columns < across->count && columns > 16) columns -= columns % 16;
    int64_t span = widest_span(across, columns);
    int64_t rows = smaller(larger(pixels / larger(span, columns), 1), MOST_ROWS);

    Tiling tiling = {folding, .columns = columns, .bands = divide_up(down->count, rows),
                     .strips = divide_up(across->count, columns)};
    tiling.rows = rows = divide_up(down->count, tiling.bands);
    tiling.count = tiling.strips * depth->count * tiling.bands * folding->images;
    tiling.shares = smaller(tiling.count, (int64_t)SHARES_PER_THREAD * thread_count());

    int64_t row_bytes = padded_bytes(span * folding->channels, folding);
    tiling.bytes.row_taps = round_up(rows * (int64_t)sizeof(Taps), CACHE_LINE);
    tiling.bytes.column_taps = round_up(columns * (int64_t)sizeof(Taps), CACHE_LINE);
    tiling.bytes.in_lanes = folding->channels == 1 ? bytes_in_lanes(columns) : 0;
    tiling.bytes.folded = rows * row_bytes + padded_bytes(across->longest, folding) + ROW_SLACK;
    tiling.bytes.outputs = padded_bytes(rows * columns * folding->channels, folding);
    tiling.bytes.layers = blends_layers(folding) ? depth->longest * tiling.bytes.outputs : 0;
    tiling.bytes.spare = halving_depth(depth->longest, down->longest, 1) * row_bytes;
    return tiling;
}

static int64_t scratch_bytes(const Tiling *tiling) {
    return tiling->bytes.row_taps + tiling->bytes.column_taps + tiling->bytes.in_lanes +
           tiling->bytes.folded + tiling->bytes.outputs + tiling->bytes.layers +
           tiling->bytes.spare;
}

static void list_taps(const FoldAxis *axis, int64_t first, int64_t count, TapList *list) {
    list->count = count;
    list->longest = 0;
    for (int64_t i = 0; i < count; i++) {
        axis->find_taps(axis, first + i, &list->taps[i]);
        list->longest = larger(list->longest, list->taps[i].length);
    }
}

static bool are_regular(const FoldAxis *axis, int64_t first, int64_t count) {
    return first >= axis->regular_from && first + count <= axis->regular_to;
}

// Whether taps can be laid in lanes without being listed, given those at both ends.
static bool are_evenly_spaced(const Folding *folding, const Taps *first, const Taps *last) {
    const FoldAxis *axis = &folding->axes[WIDTH];
    return axis->is_even && folding->channels == 1 && first->length == axis->longest &&
           last->start + 1 < axis->size;
}

static void move_to_columns(Tile *tile, int64_t first, int64_t count) {
    const Folding *folding = tile->folding;
    const FoldAxis *axis = &folding->axes[WIDTH];
    TapList *columns = &tile->columns;
    int64_t previous = tile->first_column;
    tile->first_column = first;
    if (count == columns->count && are_regular(axis, previous, first + count - previous)) {
        tile->first_input += (first - previous) * (int64_t)axis->step;
        return;
    }
    Taps left, right;
    axis->find_taps(axis, first, &left);
    axis->find_taps(axis, first + count - 1, &right);
    tile->first_input = left.start;
    tile->width = (right.start + right.length - left.start) * folding->channels;
    tile->pitch = padded_bytes(tile->width, folding) / folding->item;
    if (are_evenly_spaced(folding, &left, &right)) {
        columns->count = count;
        columns->longest = axis->longest;
        Spacing spacing = {first, left.start, axis->step, axis->centred ? 0.5 : 0};
        folding->loops->lay_evenly(folding->fold, columns, &spacing);
        return;
    }
    list_taps(axis, first, count, columns);
    for (int64_t i = 0; i < count; i++) columns->taps[i].start -= left.start;
    if (folding->channels == 1) folding->loops->lay_in_lanes(folding->fold, columns);
}

static void move_to_rows(Tile *tile, int64_t layer, int64_t first, int64_t count) {
    const FoldAxis *axes = tile->folding->axes;
    tile->first_layer = layer;
    tile->first_row = first;
    axes[DEPTH].find_taps(&axes[DEPTH], layer, &tile->depth);
    list_taps(&axes[HEIGHT], first, count, &tile->rows);
    if (tile->folding->fold == FOLD_MEAN)
        for (int64_t i = 0; i < count; i++) tile->rows.taps[i].divisor *= tile->depth.divisor;
}

static void fold_down(const Tile *tile, const char *in, double scale) {
    const Folding *folding = tile->folding;
    const Taps *rows = tile->rows.taps;
    int64_t pitch = folding->axes[WIDTH].size * folding->channels;
    if (!folds_boxes(folding) && tile->depth.length > 0) {
        FoldPass pass = {folding->fold, tile->rows.count, tile->folded, in, tile->pitch, pitch};
        folding->loops->down(&pass, tile->width, rows, scale);
        return;
    }
    for (int64_t row = 0; row < tile->rows.count; row++) {
        Box box = {{1, tile->depth.length, rows[row].length},
                   {0, folding->axes[HEIGHT].size * pitch, pitch},
                   tile->width,
                   tile->width};
        FoldPass pass = {folding->fold, 1, tile->folded + row * tile->pitch * folding->item,
                         in + rows[row].start * pitch * folding->item};
        fold_boxes(folding, &pass, &box, scale, tile->spare);
    }
}

static bool fold_both_ways(const Tile *tile, char *out, int64_t pitch, const char *in,
                           double scale) {
    const Folding *folding = tile->folding;
    fold_down(tile, in, scale);
    FoldPass pass = {folding->fold, tile->rows.count, out, tile->folded, pitch, tile->pitch};
    if (folding->channels == 1)
        return folding->loops->across_elements(&pass, &tile->columns, tile->rows.taps,
                                               folding->factor);
    return folding->loops->across_pixels(&pass, folding->channels, &tile->columns, tile->rows.taps,
                                         folding->factor);
}

// Returns whether all that it wrote is finite. `in` is in the first layer that the tile reads.
static bool fold_tile(const Tile *tile, char *out, int64_t pitch, const char *in, double scale) {
    const Folding *folding = tile->folding;
    if (!blends_layers(folding)) return fold_both_ways(tile, out, pitch, in, scale);

    // The layers of each output row are laid side by side, as the pixels of a third pass.
    int64_t width = tile->columns.count * folding->channels, layers = tile->depth.length;
    int64_t between = folding->axes[HEIGHT].size * folding->axes[WIDTH].size * folding->channels;
    for (int64_t layer = 0; layer < layers; layer++)
        fold_both_ways(tile, tile->layers + layer * width * folding->item, layers * width,
                       in + layer * between * folding->item, scale);
    Taps taps = tile->depth;
    taps.start = 0;
    FoldPass pass = {FOLD_BLEND, tile->rows.count, out, tile->layers, pitch, layers * width};
    return folding->loops->across_pixels(&pass, width, &(TapList){&taps, 1}, tile->rows.taps, 1);
}

static void run_tile(const Tile *tile, int64_t image) {
    const Folding *folding = tile->folding;
    const FoldAxis *axes = folding->axes;
    int64_t pixel_bytes = folding->channels * folding->item;
    int64_t in_layer = image * axes[DEPTH].size + tile->depth.start;
    int64_t out_row =
        (image * axes[DEPTH].count + tile->first_layer) * axes[HEIGHT].count + tile->first_row;
    const char *in =
        folding->in +
        (in_layer * axes[HEIGHT].size * axes[WIDTH].size + tile->first_input) * pixel_bytes;
    char *out = folding->out + (out_row * axes[WIDTH].count + tile->first_column) * pixel_bytes;
    int64_t pitch = axes[WIDTH].count * folding->channels;
    if (fold_tile(tile, out, pitch, in, 1)) return;

    int64_t width = tile->columns.count * folding->channels;
    double scale = safe_scale(folding);
    fold_tile(tile, tile->scaled, width, in, scale);
    for (int64_t row = 0; row < tile->rows.count; row++)
        folding->loops->mend(width, out + row * pitch * folding->item,
                             tile->scaled + row * width * folding->item, scale);
}

static Tile tile_in(const Tiling *tiling, char *scratch) {
    Workspace room = {scratch, scratch_bytes(tiling)};
    Tile tile = {tiling->folding, .first_column = -1, .first_row = -1};
    tile.rows.taps = workspace_take(&room, tiling->bytes.row_taps);
    tile.columns.taps = workspace_take(&room, tiling->bytes.column_taps);
    tile.columns.in_lanes = workspace_take(&room, tiling->bytes.in_lanes);
    tile.folded = workspace_take(&room, tiling->bytes.folded);
    tile.scaled = workspace_take(&room, tiling->bytes.outputs);
    tile.layers = workspace_take(&room, tiling->bytes.layers);
    tile.spare = workspace_take(&room, tiling->bytes.spare);
    return tile;
}

// Tiles are numbered by strip, layer, band and image, so that a list of taps serves many in turn.
static void run_shares(void *context, int64_t first_share, int64_t end_share, char *scratch) {
    const Tiling *tiling = context;
    const FoldAxis *axes = tiling->folding->axes;
    int64_t images = tiling->folding->images;
    int64_t each = tiling->count / tiling->shares, extra = tiling->count % tiling->shares;
    int64_t next = first_share * each + smaller(first_share, extra);
    int64_t end = end_share * each + smaller(end_share, extra);
    Tile tile = tile_in(tiling, scratch);
    for (int64_t place = next / images, image = next % images; next < end; place++, image = 0) {
        int64_t row = place % tiling->bands * tiling->rows, slab = place / tiling->bands;
        int64_t layer = slab % axes[DEPTH].count;
        int64_t column = slab / axes[DEPTH].count * tiling->columns;
        if (column != tile.first_column)
            move_to_columns(&tile, column, smaller(tiling->columns, axes[WIDTH].count - column));
        move_to_rows(&tile, layer, row, smaller(tiling->rows, axes[HEIGHT].count - row));
        for (; image < images && next < end; image++, next++) run_tile(&tile, image);
    }
}

void reserve_for_tiles(const Folding *folding, Prepared *prepared) {
    Tiling tiling = plan_tiles(folding);
    reserve_scratch(prepared, tiling.shares, scratch_bytes(&tiling));
}

void fold_in_tiles(const Folding *folding, Workspace workspace) {
    const FoldAxis *axes = folding->axes;
    Tiling tiling = plan_tiles(folding);
    int64_t read =
        axes[DEPTH].longest * axes[HEIGHT].longest * widest_span(&axes[WIDTH], tiling.columns);
    int64_t written = tiling.columns * (axes[WIDTH].longest + 1);
    int64_t tile_cost = tiling.rows * (read + written) * folding->channels * folding->item;
    parallel_for_in(workspace, scratch_bytes(&tiling), tiling.shares,
                    tiling.count / tiling.shares * tile_cost, run_shares, &tiling);
}

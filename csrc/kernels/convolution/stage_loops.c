#include "kernels/convolution/stage_loops.h"

#include "kernels/vector.h"

ALWAYS_INLINE void clear(float *to, int64_t count) {
    for (int64_t i = 0; i < count; i += LANES) {
        store_floats(to + i, splat(0));
        KEEP_APART();
    }
}

// Every `step`th element, for up to a vector. Nothing after the last of them is read.
ALWAYS_INLINE Floats load_spaced(const float *from, int64_t step, int64_t count) {
    if (step == 1) return load_some(from, count);
    int64_t span = 2 * count - 1, low = smaller(span, LANES);
    return even_lanes(load_some(from, low), load_some(from + low, span - low));
}

// For a step of 1 or 2. Each store is a whole vector, whose spare lanes the next one overwrites.
ALWAYS_INLINE void stage_row(float *to, const float *from, Samples columns, int64_t step) {
    int64_t count = columns.end - columns.begin, i = 0;
    clear(to, columns.begin);
    to += columns.begin;
    for (; i + LANES < count; i += LANES) {
        const float *next = from + i * step;
        Floats low = load_floats(next);
        store_floats(to + i, step == 1 ? low : even_lanes(low, load_floats(next + LANES)));
        KEEP_APART();
    }
    store_floats(to + i, load_spaced(from + i * step, step, count - i));
    clear(to + i + LANES, columns.count - columns.begin - i - LANES);
}

// Short rows are taken a column of vectors at a time, since those share their edges. The last
// column goes first, because it runs over into the next row.
ALWAYS_INLINE void stage_short_rows(float *to, const float *from, Samples rows, Samples columns,
                                    int64_t step) {
    for (int64_t left = (columns.count - 1) / LANES * LANES; left >= 0; left -= LANES) {
        int32_t begin = (int32_t)((columns.begin - left) * step),
                end = (int32_t)((columns.end - 1 - left) * step + 1);
        float *next = to + left;
        for (int64_t row = 0, position = -begin; row < rows.end - rows.begin;
             row++, position += rows.stride, next += columns.count) {
            Floats values = load_lanes(from, position, begin, end);
            if (step == 2)
                values = even_lanes(values,
                                    load_lanes(from, position + LANES, begin - LANES, end - LANES));
            store_floats(next, values);
        }
    }
}

ALWAYS_INLINE void stage_in_vectors(Staging staging, float *first, const float *source,
                                    int64_t step) {
    Samples rows = staging.rows, columns = staging.columns;
    for (int64_t channel = 0; channel < staging.channels; channel++) {
        float *to = first + channel * staging.to_stride;
        for (int64_t image = 0; image < staging.images; image++, to += rows.count * columns.count) {
            const float *from =
                source + channel * staging.channel_stride + image * staging.image_stride;
            clear(to, rows.begin * columns.count);
            if (columns.count <= 4 * (int64_t)LANES)
                stage_short_rows(to + rows.begin * columns.count, from, rows, columns, step);
            else
                for (int64_t row = rows.begin; row < rows.end; row++)
                    stage_row(to + row * columns.count, from + (row - rows.begin) * rows.stride,
                              columns, step);
            clear(to + rows.end * columns.count, (rows.count - rows.end) * columns.count);
        }
    }
}

ALWAYS_INLINE void stage_one_by_one(Staging staging, char *first, const char *source,
                                    int64_t size) {
    Samples rows = staging.rows, columns = staging.columns;
    int64_t plane_bytes = rows.count * columns.count * size;
    for (int64_t plane = 0; plane < staging.channels * staging.images; plane++) {
        int64_t channel = plane / staging.images, image = plane % staging.images;
        char *to = first + channel * staging.to_stride * size + image * plane_bytes;
        int64_t start = channel * staging.channel_stride + image * staging.image_stride;
        memset(to, 0, (size_t)plane_bytes);
        for (int64_t row = rows.begin; row < rows.end; row++, start += rows.stride)
            for (int64_t i = columns.begin; i < columns.end; i++)
                memcpy(to + (row * columns.count + i) * size,
                       source + (start + (i - columns.begin) * columns.stride) * size,
                       (size_t)size);
    }
}

static void stage_float32(const Staging *staging, void *to, const void *from) {
    bool has_columns = staging->columns.begin < staging->columns.end;
    if (has_columns && staging->columns.stride == 1)
        stage_in_vectors(*staging, to, from, 1);
    else if (has_columns && staging->columns.stride == 2)
        stage_in_vectors(*staging, to, from, 2);
    else
        stage_one_by_one(*staging, to, from, sizeof(float));
}

static void stage_float64(const Staging *staging, void *to, const void *from) {
    stage_one_by_one(*staging, to, from, sizeof(double));
}

const StageLoops THIS_SET(stage_loops) = {stage_float32, stage_float64};

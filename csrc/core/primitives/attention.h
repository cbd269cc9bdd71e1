// softmax(query key' * scale + mask) value, without ever holding all the scores.
//
// inputs: query [batch, heads, m, size], key [batch, shared heads, n, size] and
//         value [batch, shared heads, n, value size], each float32 or a 16-bit float, with any
//         strides. Neighbouring heads of the query share one of the key and value.
//         Optionally a mask [batch, heads, m, n] whose last axis is contiguous: float32 to add to
//         the scores, or bool and true where attention is allowed.
// result: float32 [batch, heads, m, value size], with m before the heads in memory. A query that
//         may attend to nothing gives zeros.
#pragma once

#include "core/primitive.h"

typedef struct {
    float scale;
    bool is_causal; // query i attends to keys 0 to i only
} AttentionOptions;

extern const Primitive attention_primitive;
enum { ATTENTION_QUERY, ATTENTION_KEY, ATTENTION_VALUE, ATTENTION_MASK, ATTENTION_INPUTS };

// Attention, with a running softmax, so that the scores never leave the group. A group takes
// QUERIES queries and SPAN elements of the values, and goes through the keys SPAN at a time. Each
// thread keeps a square of OWN scores and one of OWN sums in registers.
typedef struct {
    Index batch, head, position, element;
} Axes;

typedef struct {
    Axes query, key, value, mask, result; // strides
    Index heads, heads_per_key, queries, keys, size, value_size;
    Index scale, is_causal, has_bool_mask, has_float_mask;
} Numbers;

enum { OWN = 4, DOWN = 8, ACROSS = 16, QUERIES = DOWN * OWN, SPAN = ACROSS * OWN, DEPTH = 32 };

#ifdef KERNEL
DECLARE_CALL;

enum { QUERY_PITCH = QUERIES + 4, SPAN_PITCH = SPAN + 4 };

#define FOR_OWN(i) FOR_UNROLLED (i, OWN)

// Neighbouring threads take neighbouring elements of one position.
#define FOR_SHARE(at, positions, elements)                                                         \
    for (int at = place; at < (positions) * (elements); at += THREADS)

// Adds to a square the products of `count` terms, each a row of `rows` and one of `columns`.
#define MULTIPLY(square, rows, columns, count)                                                     \
    for (int term = 0; term < (count); term++)                                                     \
        FOR_OWN (i)                                                                                \
            FOR_OWN (j)                                                                            \
    square[i][j] = mul_add_Float32((rows)[term * QUERY_PITCH + own_row + i],                       \
                                   (columns)[term * SPAN_PITCH + own_column + j], square[i][j])

IN_GROUPS_OF(THREADS)
KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2,
                GLOBAL char *memory3, GLOBAL char *memory4, Call call) {
    // First queries and keys, and then weights and values.
    SHARED Real left[SPAN * QUERY_PITCH] __attribute__((aligned(16)));
    SHARED Real right[SPAN * SPAN_PITCH] __attribute__((aligned(16)));
    SHARED Real board[QUERIES][ACROSS];
    const Numbers n = call.numbers;
    const int place = LOCAL_ID, lane = place % ACROSS;
    const int own_row = place / ACROSS * OWN, own_column = lane * OWN;
    Index batch = GROUP_ID, first_element = take(&batch, (n.value_size + SPAN - 1) / SPAN) * SPAN;
    Index top = take(&batch, (n.queries + QUERIES - 1) / QUERIES) * QUERIES;
    Index head = take(&batch, n.heads), key_head = head / n.heads_per_key;
    GLOBAL const Query *query = TENSOR(Query, 1) + batch * n.query.batch + head * n.query.head;
    GLOBAL const Key *key = TENSOR(Key, 2) + batch * n.key.batch + key_head * n.key.head;
    GLOBAL const Value *value = TENSOR(Value, 3) + batch * n.value.batch + key_head * n.value.head;

    Real largest[OWN], totals[OWN], sums[OWN][OWN]; // the totals are of this thread's keys alone
    FOR_OWN (i) {
        largest[i] = -INFINITE, totals[i] = 0;
        FOR_OWN (j) sums[i][j] = 0;
    }

    Index end = n.is_causal ? least(top + QUERIES, n.keys) : n.keys;
    for (Index first_key = 0; first_key < end; first_key += SPAN) {
        Real scores[OWN][OWN];
        FOR_OWN (i)
            FOR_OWN (j) scores[i][j] = 0;
        for (Index start = 0; start < n.size; start += DEPTH) {
            FOR_SHARE (at, QUERIES, DEPTH) {
                left[at % DEPTH * QUERY_PITCH + at / DEPTH] =
                    load_Query(query[least(top + at / DEPTH, n.queries - 1) * n.query.position +
                                     least(start + at % DEPTH, n.size - 1) * n.query.element]);
            }
            FOR_SHARE (at, SPAN, DEPTH) {
                right[at % DEPTH * SPAN_PITCH + at / DEPTH] =
                    load_Key(key[least(first_key + at / DEPTH, end - 1) * n.key.position +
                                 least(start + at % DEPTH, n.size - 1) * n.key.element]);
            }
            BARRIER();
            MULTIPLY(scores, left, right, least(DEPTH, n.size - start));
            BARRIER();
        }

        FOR_OWN (i) {
            Index row = least(top + own_row + i, n.queries - 1);
            Index mask_row = batch * n.mask.batch + head * n.mask.head + row * n.mask.position;
            Real most = largest[i];
            FOR_OWN (j) {
                Index column = first_key + own_column + j, at = mask_row + least(column, end - 1);
                Real score = scores[i][j] * real_from(n.scale);
                if (n.has_float_mask) score += TENSOR(Real, 4)[at];
                bool is_hidden = column >= end || (n.is_causal && column > row) ||
                                 (n.has_bool_mask && !TENSOR(Bool, 4)[at]);
                scores[i][j] = is_hidden ? -INFINITE : score;
                most = larger_Float32(scores[i][j], most);
            }
            board[own_row + i][lane] = most;
        }
        FOR_SHARE (at, SPAN, SPAN) {
            right[at / SPAN * SPAN_PITCH + at % SPAN] = load_Value(
                value[least(first_key + at / SPAN, end - 1) * n.value.position +
                      least(first_element + at % SPAN, n.value_size - 1) * n.value.element]);
        }
        BARRIER();

        FOR_OWN (i) {
            Real most = largest[i];
            for (int other = 0; other < ACROSS; other++)
                most = larger_Float32(board[own_row + i][other], most);
            Real shift = most == -INFINITE ? 0 : most, decay = exp_Float32(largest[i] - shift);
            largest[i] = most;
            totals[i] *= decay;
            FOR_OWN (j) {
                Real weight = exp_Float32(scores[i][j] - shift);
                left[(own_column + j) * QUERY_PITCH + own_row + i] = weight;
                totals[i] += weight;
                sums[i][j] *= decay;
            }
        }
        BARRIER();
        MULTIPLY(sums, left, right, least(SPAN, end - first_key));
        BARRIER();
    }

    FOR_OWN (i) board[own_row + i][lane] = totals[i];
    BARRIER();
    GLOBAL Real *out = TENSOR(Real, 0) + batch * n.result.batch + head * n.result.head;
    FOR_OWN (i) {
        Index row = top + own_row + i;
        Real total = 0;
        for (int other = 0; other < ACROSS; other++) total += board[own_row + i][other];
        FOR_OWN (j) {
            Index element = first_element + own_column + j;
            if (row < n.queries && element < n.value_size)
                out[row * n.result.position + element] = total == 0 ? 0 : sums[i][j] / total;
        }
    }
}
#endif

// Loops for the ops that have a quick body (see ROUTE_QUICK). Each block of operands is checked
// first, and takes the quick body if all of them suit it. Included once per T, with Lane as an
// integer type of T's size.

#define QUICK_BLOCK 512

#define DEFINE_QUICK_LOOP(loop, map, body)                                                         \
    static void loop(int64_t count, void *out, const void *const in[], Form form) {                \
        for (int64_t done = 0; done < count; done += QUICK_BLOCK) {                                \
            int64_t size = smaller(count - done, QUICK_BLOCK);                                     \
            const void *block[2];                                                                  \
            if (all_suit_##map(suits_quick_##body, size, block, in, done, form))                   \
                map(quick_##body, size, (T *)out + done, block, form);                             \
            else                                                                                   \
                map(body, size, (T *)out + done, block, form);                                     \
        }                                                                                          \
    }

// These also point `block` at the `count` elements from `first` on.

ALWAYS_INLINE bool PASTE(all_suit_map1_SAME_, T)(bool (*suits)(T), int64_t count,
                                                 const void *block[], const void *const in[],
                                                 int64_t first, Form form) {
    const T *a = block[0] = (const T *)in[0] + first;
    Lane all = ~(Lane)0;
    for (int64_t i = 0; i < count; i++) all &= suits(a[i]) ? ~(Lane)0 : 0;
    return all;
}

ALWAYS_INLINE bool PASTE(all_suit_map2_SAME_, T)(bool (*suits)(T, T), int64_t count,
                                                 const void *block[], const void *const in[],
                                                 int64_t first, Form form) {
    const T *a = block[0] = (const T *)in[0] + (form == SECOND_VECTOR ? 0 : first);
    const T *b = block[1] = (const T *)in[1] + (form == FIRST_VECTOR ? 0 : first);
    Lane all = ~(Lane)0;
    for (int64_t i = 0; i < count; i++)
        all &= suits(form == SECOND_VECTOR ? *a : a[i], form == FIRST_VECTOR ? *b : b[i]) ? ~(Lane)0
                                                                                          : 0;
    return all;
}

#undef Lane

// Makes the loops from one element type, From, to every other, and their table, casts_from_<From>.

#define CAST(To) PASTE(PASTE(cast_, From), _to_##To)
#define CAST_LOOP(To) PASTE(CAST(To), _loop)

#define DEFINE_CAST_LOOP(to, To, ...)                                                              \
    static void CAST_LOOP(To)(int64_t count, void *out, const void *const in[], Form form) {       \
        const From *from = in[0];                                                                  \
        int64_t done = cast_vectors(count, out, to, from, PASTE(dtype_of_, From));                 \
        VECTORIZE                                                                                  \
        for (int64_t i = done; i < count; i++) ((To *)out)[i] = CAST(To)(from[i]);                 \
    }
FOR_EACH_DTYPE(DEFINE_CAST_LOOP, )

#define CAST_ENTRY(to, To, ...) [to] = CAST_LOOP(To),
static const Loop PASTE(casts_from_, From)[DTYPE_COUNT] = {FOR_EACH_DTYPE(CAST_ENTRY, )};

#undef From

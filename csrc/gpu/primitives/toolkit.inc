// What the kernels of primitives are written with; kernel.h is the host's side of it. Index,
// REAL_TYPE and THREADS have been defined.
#include "gpu/primitives/shared_numbers.inc"

typedef REAL_TYPE Real;
#define REAL(op) JOIN(op##_, REAL_TYPE)
#define INFINITE ((Real)from_bits_Float32(0x7F800000U))
#define FOR_UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// A kernel takes its buffers, `memory0` and on, and then `Call call`.
#define DECLARE_CALL                                                                               \
    typedef struct {                                                                               \
        Int64 starts[MOST_TENSORS];                                                                \
        Numbers numbers;                                                                           \
    } Call
#define TENSOR(Type, slot) ((GLOBAL Type *)(memory##slot + call.starts[slot]))

BODY Real real_from(Index bits) { return REAL(from_bits)(bits); }
BODY Index least(Index a, Index b) { return a < b ? a : b; }
BODY Index clamped(Index at, Index last) { return at < 0 ? 0 : least(at, last); }
BODY bool is_within(Index at, Index size) { return (at >= 0) & (at < size); }

// Takes the innermost coordinate off a number.
BODY Index take(PRIVATE Index *number, Index size) {
    Index whole = *number;
    *number = whole / size;
    return whole - *number * size;
}

BODY Index walk_to(Walk walk, Index number) {
    Index offset = 0;
    FOR_UNROLLED (axis, WALK_AXES) {
        if (walk.sizes[axis] != 0)
            offset += take(&number, walk.sizes[axis]) * walk.strides[axis];
        else
            offset += number * walk.strides[axis], number = 0;
    }
    return offset;
}

// The element with that number, in the order of memory.
BODY Voxel voxel_at(Index number, Voxel sizes, bool channels_last) {
    Voxel at;
    at.channel = channels_last ? take(&number, sizes.channel) : 0;
    at.x = take(&number, sizes.x);
    at.y = take(&number, sizes.y);
    at.z = sizes.z > 1 ? take(&number, sizes.z) : 0;
    if (!channels_last) at.channel = take(&number, sizes.channel);
    at.image = number;
    return at;
}

BODY Index offset_of(Voxel at, Voxel strides) {
    return at.image * strides.image + at.channel * strides.channel + at.z * strides.z +
           at.y * strides.y + at.x * strides.x;
}

// A sum whose error does not grow with its length: what each addition loses is kept apart.
typedef struct {
    Real rounded, lost;
} Sum;

BODY Sum sum_of(Real term) {
    Sum sum = {term, 0};
    return sum;
}

BODY Sum sum_with(Sum sum, Real term) {
    Real after = sum.rounded + term, taken = after - sum.rounded;
    Sum next = {after, sum.lost + ((sum.rounded - (after - taken)) + (term - taken))};
    return next;
}

// What is lost is not finite only if the sum is not either.
BODY Real sum_value(Sum sum) {
    return REAL(isfinite)(sum.lost) && sum.lost != 0 ? sum.rounded + sum.lost : sum.rounded;
}

// A group is divided into teams, whose members share one row, window or unit. Members lie side by
// side, or if teams are interleaved, the same member of each team does.
typedef struct {
    Index number; // in the launch
    int member, size;
    int first, step; // the members' places in the group
} Team;

BODY Team team_of(Index group, int place, Index size, bool is_interleaved) {
    int members = (int)size, teams = THREADS / members;
    int own = is_interleaved ? place % teams : place / members;
    Team team = {group * teams + own, is_interleaved ? place / teams : place % members, members,
                 is_interleaved ? own : own * members, is_interleaved ? teams : 1};
    return team;
}

// Every thread of the group must come here, with a `board` of THREADS elements that is not in use.
#define POST(board, value)                                                                         \
    (board)[LOCAL_ID] = (value);                                                                   \
    BARRIER()

BODY Real team_sum(Team team, LOCAL const Real *board) {
    Real sum = board[team.first];
    for (int i = 1; i < team.size; i++) sum += board[team.first + i * team.step];
    return sum;
}

BODY Real team_maximum(Team team, LOCAL const Real *board) {
    Real most = board[team.first];
    for (int i = 1; i < team.size; i++)
        most = REAL(larger)(board[team.first + i * team.step], most);
    return most;
}

// A program computes each position of its result alone. Everything else is a primitive: a
// reduction, a softmax, a product. core/primitives/ says what each one takes and gives, and each
// device has a routine for those that it can run.
//
// Running one takes four steps: describe, allocate, prepare, execute. An eager call takes them all
// through job_run. Whoever owns a weight can pack it once, for jobs of any shape.
#pragma once

#include "core/view.h"

#include <string.h>

enum { MAX_RESULTS = 3, PLAN_BYTES = 256 };

typedef struct Job Job;

typedef struct {
    const char *name;
    // Makes every check of shapes, dtypes and strides, and reads no element. Outlines the results,
    // which have no storage yet, and sets `*count` if there is more than one.
    Status (*describe)(const Job *job, View results[], int *count);
} Primitive;

struct Job {
    const Primitive *primitive;
    const void *options; // plain data, of the type that the primitive's header names
    const View *inputs;  // on one device; an optional one is left out by having no storage
    int64_t input_count;
    bool is_weight_packed; // the weight is one that pack_weight gave for these options
};

// What a routine has decided about one job. It holds for other inputs of the same shapes, dtypes
// and strides.
typedef struct {
    int64_t workspace_bytes;
    char plan[PLAN_BYTES];
} Prepared;

// A routine's own decisions are a struct of its own, copied in and out.
#define KEEP_PLAN(prepared, own)                                                                   \
    _Static_assert(sizeof(own) <= PLAN_BYTES, "the plan does not fit");                            \
    memcpy((prepared)->plan, &(own), sizeof(own))
#define KEPT_PLAN(Type, own, prepared)                                                             \
    Type own;                                                                                      \
    memcpy(&(own), (prepared)->plan, sizeof(own))

// A routine never sees a job whose first result is empty, unless there are other results.
struct Routine {
    const Primitive *primitive;
    // Chooses or compiles a kernel, and sizes the workspace. It reads no element. Null if there is
    // nothing to do.
    Status (*prepare)(const Job *job, const View results[], Prepared *prepared);
    // Fills the results. It allocates nothing, takes no reference and changes nothing else but the
    // workspace, so threads can share what was prepared.
    Status (*execute)(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace);
    // See pack_weight. May be null.
    Status (*pack)(const void *options, const View *weight, View *packed);
};

static inline bool is_given(const View *input) { return input->storage != NULL; }
static inline Device *job_device(const Job *job) { return view_device(job->inputs); }

enum { MOST_SCOPED_VIEWS = 8 };

static inline void release_views(View (*views)[MOST_SCOPED_VIEWS]) {
    for (int i = 0; i < MOST_SCOPED_VIEWS; i++) view_release(&(*views)[i]);
}

// Declares a job's inputs or results, all empty, which are released when they go out of scope.
#define SCOPED_VIEWS(name)                                                                         \
    View name[MOST_SCOPED_VIEWS] __attribute__((cleanup(release_views)));                          \
    for (int view_ = 0; view_ < MOST_SCOPED_VIEWS; view_++) (name)[view_].storage = NULL

// For `describe`: a contiguous result. Its axes may be permuted afterwards.
Status outline_result(View *result, DType dtype, const Shape *shape);

// Null if the device cannot run the primitive.
const Routine *find_routine(const Device *device, const Primitive *primitive);

// Refuses a primitive that the device cannot run. Nothing is ever copied to another one instead.
Status require_routine(const Device *device, const Primitive *primitive);

// Runs a job into new results, which the caller releases even if it fails.
Status job_run(const Job *job, View results[]);

// Runs a job into results that exist, and are as `describe` outlines them.
Status job_run_into(const Job *job, const View results[]);

// Rearranges a float32 weight as its device reads it fastest, whatever the other inputs are. The
// packed view has the weight's shape, but only a job can read it. It is left without storage if
// there is nothing to gain.
Status pack_weight(const Primitive *primitive, const void *options, const View *weight,
                   View *packed);

// For `pack`: a view like the weight, over `floats` elements of new storage.
Status allocate_packed(View *packed, const View *weight, int64_t floats);

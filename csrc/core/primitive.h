// A program computes each position of its result alone. Everything else is a primitive: a
// reduction, a softmax, a product. core/primitives/ says what each one takes and gives, and each
// device has a routine for those that it can run.
//
// Running one takes four steps: describe, allocate, prepare, execute. An eager call takes them all
// through job_run. Whoever repeats a job can take the first three once.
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
    uint32_t constants; // a bit for each input whose elements will never change
};

// What a routine has decided about one job. It holds for other inputs of the same shapes, dtypes
// and strides, and the same constants.
typedef struct {
    const Routine *routine; // null if there is nothing to fill
    int64_t workspace_bytes;
    View packed; // the constants, in the order in which the routine reads them; may lack storage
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
    // Chooses or compiles a kernel, packs the constants and sizes the workspace. It reads no
    // element of other inputs. Null if there is nothing to do.
    Status (*prepare)(const Job *job, const View results[], Prepared *prepared);
    // Fills the results. It allocates nothing, takes no reference and changes nothing else but the
    // workspace, so threads can share what was prepared.
    Status (*execute)(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace);
};

static inline bool is_given(const View *input) { return input->storage != NULL; }
static inline Device *job_device(const Job *job) { return view_device(job->inputs); }
static inline bool is_constant(const Job *job, int input) { return job->constants >> input & 1; }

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

// The steps of job_run but for allocating, to be taken in this order. Release `prepared->packed`
// when done with it, even if preparing fails.
Status job_describe(const Job *job, View results[], int *count);
Status job_prepare(const Job *job, const View results[], int count, Prepared *prepared);
Status job_execute(const Job *job, const Prepared *prepared, const View results[],
                   const View *workspace);

// Matrix products on our threads: each runs the inner loop of numpy.matmul, and so NumPy's BLAS,
// on its own block of the result. base/blas_threads.h says why the BLAS's threads are not used.
#include "python/functions/lists.h"

#include "base/blas_threads.h"
#include "base/shape.h"
#include "base/thread_pool.h"
#include "python/cpython/errors.h"

#define NO_IMPORT_UFUNC
#define PY_UFUNC_UNIQUE_SYMBOL paddle_lite_mini_ufunc_api
#include <numpy/ufuncobject.h>

enum { LEFT, RIGHT, OUT, OPERANDS };

enum {
    LEAST_BLOCK_COST = 1 << 18, // each block packs its operands again, so small ones do not pay
    MOST_CALLERS = 64,          // OpenBLAS has working memory for only so many at once
    EDGE_MULTIPLE = 8,          // keeps whole vectors within a block
};

typedef struct {
    PyUFuncGenericFunction run;
    void *data;
} MatmulLoop;

typedef struct {
    char *data;
    npy_intp row_step, column_step, batch_steps[MAX_RANK]; // in bytes
} Matrices;

typedef struct {
    MatmulLoop loop;
    Matrices operands[OPERANDS];
    Shape batch;
    npy_intp rows, depth, columns;
    int64_t row_parts, column_parts, blocks, callers;
} Product;

static MatmulLoop float32_loop, float64_loop;

// The loops stay null where the BLAS's threads cannot be held.
static Status find_loops(void) {
    static bool has_looked;
    if (has_looked) return OK;
    SCOPED_OBJECT(numpy);
    SCOPED_OBJECT(matmul);
    TRY(own(PyImport_ImportModule("numpy"), &numpy));
    TRY(own(PyObject_GetAttrString(numpy, "matmul"), &matmul));
    has_looked = true;
    if (strcmp(type_name(matmul), "numpy.ufunc") != 0) return OK;
    const PyUFuncObject *ufunc = (PyUFuncObject *)matmul;
    for (int64_t i = 0; ufunc->nargs == OPERANDS && i < ufunc->ntypes; i++) {
        char type = ufunc->types[i * OPERANDS];
        if (type != NPY_FLOAT32 && type != NPY_FLOAT64) continue;
        if (!find_blas_threads((const void *)ufunc->functions[i])) break;
        MatmulLoop *loop = type == NPY_FLOAT32 ? &float32_loop : &float64_loop;
        *loop = (MatmulLoop){ufunc->functions[i], ufunc->data ? ufunc->data[i] : NULL};
    }
    return OK;
}

// Whether lines of `length` elements that lie `step` apart are a matrix as BLAS takes one.
static bool are_lines(npy_intp step, npy_intp element_step, npy_intp length, npy_intp item) {
    return element_step == item && step >= length * item && step / item < INT32_MAX;
}

// False unless the array is [..., rows, columns], broadcasts to the batch, and suits BLAS as it is.
// NumPy would otherwise allocate a copy, and could not report a failure from one of our threads.
static bool read_matrices(Matrices *matrices, PyArrayObject *array, const Shape *batch,
                          npy_intp rows, npy_intp columns) {
    int leading = PyArray_NDIM(array) - 2, missing = batch->rank - leading;
    const npy_intp *sizes = PyArray_DIMS(array), *steps = PyArray_STRIDES(array);
    if (missing < 0 || sizes[leading] != rows || sizes[leading + 1] != columns) return false;
    npy_intp item = PyArray_ITEMSIZE(array);
    npy_intp across = columns > 1 ? steps[leading + 1] : item;
    npy_intp down = rows > 1 ? steps[leading] : across == item ? columns * item : item;
    *matrices = (Matrices){PyArray_BYTES(array), down, across};
    for (int axis = 0; axis < leading; axis++) {
        if (sizes[axis] == 1) continue;
        if (sizes[axis] != batch->sizes[missing + axis]) return false;
        matrices->batch_steps[missing + axis] = steps[axis];
    }
    return are_lines(down, across, columns, item) || are_lines(across, down, rows, item);
}

static bool read_product(Product *product, PyObject *const objects[]) {
    PyArrayObject *const *arrays = (PyArrayObject *const *)objects;
    for (int i = 0; i < OPERANDS; i++)
        if (!PyArray_Check(objects[i]) || !PyArray_ISBEHAVED_RO(arrays[i]) ||
            PyArray_TYPE(arrays[i]) != PyArray_TYPE(arrays[0]) || PyArray_SIZE(arrays[i]) == 0 ||
            PyArray_NDIM(arrays[i]) < 2 || PyArray_NDIM(arrays[i]) > MAX_RANK)
            return false;
    int type = PyArray_TYPE(arrays[OUT]), leading = PyArray_NDIM(arrays[OUT]) - 2;
    if (type != NPY_FLOAT32 && type != NPY_FLOAT64) return false;
    const npy_intp *sizes = PyArray_DIMS(arrays[OUT]);
    npy_intp rows = sizes[leading], columns = sizes[leading + 1];
    npy_intp depth = PyArray_DIM(arrays[LEFT], PyArray_NDIM(arrays[LEFT]) - 1);
    *product = (Product){.loop = type == NPY_FLOAT32 ? float32_loop : float64_loop,
                         .batch.rank = leading,
                         .rows = rows,
                         .depth = depth,
                         .columns = columns};
    for (int axis = 0; axis < leading; axis++) product->batch.sizes[axis] = sizes[axis];
    Matrices *operands = product->operands;
    return product->loop.run && PyArray_ISWRITEABLE(arrays[OUT]) &&
           read_matrices(&operands[LEFT], arrays[LEFT], &product->batch, rows, depth) &&
           read_matrices(&operands[RIGHT], arrays[RIGHT], &product->batch, depth, columns) &&
           read_matrices(&operands[OUT], arrays[OUT], &product->batch, rows, columns);
}

// Cuts each result into `parts` blocks that are as square as can be, which packs the least.
static void choose_blocks(Product *product, int64_t parts) {
    int64_t best = INT64_MAX;
    for (int64_t down = 1; down <= parts; down++) {
        int64_t across = parts / down, outline = product->rows / down + product->columns / across;
        if (down * across != parts || outline >= best) continue;
        best = outline;
        product->row_parts = down;
        product->column_parts = across;
    }
    product->blocks = shape_count(&product->batch) * parts;
}

static npy_intp edge(npy_intp size, int64_t parts, int64_t part) {
    return part == parts ? size : smaller(round_up(size / parts * part, EDGE_MULTIPLE), size);
}

static void multiply_block(const Product *product, int64_t block) {
    int64_t across = block % product->column_parts;
    int64_t down = block / product->column_parts % product->row_parts;
    int64_t matrix = block / product->column_parts / product->row_parts;
    npy_intp top = edge(product->rows, product->row_parts, down);
    npy_intp left = edge(product->columns, product->column_parts, across);
    npy_intp height = edge(product->rows, product->row_parts, down + 1) - top;
    npy_intp width = edge(product->columns, product->column_parts, across + 1) - left;
    if (height == 0 || width == 0) return;

    const Matrices *a = &product->operands[LEFT], *b = &product->operands[RIGHT];
    const Matrices *out = &product->operands[OUT];
    char *starts[OPERANDS] = {a->data + top * a->row_step, b->data + left * b->column_step,
                              out->data + top * out->row_step + left * out->column_step};
    for (int axis = product->batch.rank - 1; axis >= 0; matrix /= product->batch.sizes[axis--])
        for (int i = 0; i < OPERANDS; i++)
            starts[i] +=
                matrix % product->batch.sizes[axis] * product->operands[i].batch_steps[axis];

    // A ufunc's loop takes its outer count and steps first, and there is one matrix here.
    npy_intp sizes[] = {1, height, product->depth, width};
    npy_intp steps[] = {0,
                        0,
                        0,
                        a->row_step,
                        a->column_step,
                        b->row_step,
                        b->column_step,
                        out->row_step,
                        out->column_step};
    if (!enter_blas()) return;
    product->loop.run(starts, sizes, steps, product->loop.data);
    leave_blas();
}

static void multiply_shares(void *context, int64_t begin, int64_t end) {
    const Product *product = context;
    int64_t share = divide_up(product->blocks, product->callers);
    for (int64_t block = begin * share; block < smaller(end * share, product->blocks); block++)
        multiply_block(product, block);
}

static int64_t as_cost(double work) { return (int64_t)(work < 1e15 ? work : 1e15); }

static void multiply(Product *product) {
    double rows = product->rows, depth = product->depth, columns = product->columns;
    double work = rows * depth * columns + 4 * (rows + columns) * depth; // arithmetic, and reading
    int64_t matrices = shape_count(&product->batch),
            threads = smaller(thread_count(), MOST_CALLERS);
    bool shares_evenly = matrices % threads == 0 || matrices >= 4 * threads;
    choose_blocks(product,
                  shares_evenly ? 1 : smaller(threads, as_cost(work) / LEAST_BLOCK_COST + 1));
    product->callers = smaller(product->blocks, MOST_CALLERS);

    int64_t share_cost = as_cost(work * (double)matrices / (double)product->callers);
    hold_blas_threads();
    parallel_for(product->callers, share_cost, multiply_shares, product);
    release_blas_threads();
}

static Status pooled_product(Call *call) {
    TRY(find_loops());
    Product product;
    bool suits = read_product(&product, call->args);
    if (suits) multiply(&product);
    return own(PyBool_FromLong(suits), &call->result);
}

const FunctionSpec pooled_product_functions[] = {
    {"_pooled_product", "a, b, result", pooled_product, 0,
     "Write a @ b into an array apart from both, or return False if they do not suit the pool."},
    {0},
};

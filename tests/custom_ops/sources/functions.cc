// One op that calls a tensor function by its name. Paddle builds this file too.
#include "paddle/extension.h"

using namespace paddle;
using namespace std;
namespace ex = paddle::experimental;

namespace {

// x and y are [2, 3, 4, 4] and lie between 0 and 1. The integers are [4, 4], from 0 to 3.
struct Operands {
    Tensor x, y, i, j;

    Tensor copy() const { return ex::assign(x); }
    Tensor mask() const { return x > y; }
    Tensor index() const { return reshape(i.slice(0, 1), {4}); }
    Tensor matrix() const { return reshape(x, {24, 4}).slice(0, 4); }
    Tensor definite() const { return matmul(matrix(), matrix(), true) + ex::diag(part({4}) + 1); }
    Tensor part(const IntArray &shape) const {
        int64_t count = 1;
        for (int64_t size : shape.GetData()) count *= size;
        return reshape(reshape(y, {-1}).slice(0, count), shape);
    }
};

Tensor number(double value) { return full({1}, value, DataType::FLOAT64); }

Tensor identity(int size) { return ex::eye(size, -1, DataType::FLOAT32, CPUPlace()); }

Tensor flat(const vector<Tensor> &parts) {
    vector<Tensor> rows;
    rows.reserve(2 * parts.size());
    for (const Tensor &part : parts) {
        rows.push_back(ex::shape(part).cast(DataType::FLOAT64));
        rows.push_back(reshape(part.contiguous(), {-1}).cast(DataType::FLOAT64));
    }
    return concat(rows);
}

template <class... Parts> Tensor flat(const tuple<Parts...> &parts) {
    return apply([](const auto &...each) { return flat(vector<Tensor>{each...}); }, parts);
}

// `t` is a tensor that the call may change.
#define CASE(name, ...)                                                                            \
    {name, [](const Operands &o) -> Tensor {                                                       \
         [[maybe_unused]] const Tensor &x = o.x, &y = o.y, &i = o.i, &j = o.j;                     \
         Tensor t = o.copy(), n = ex::assign(i);                                                   \
         return (__VA_ARGS__);                                                                     \
     }}
#define CALL(function, ...) CASE(#function, ex::function(__VA_ARGS__))
#define LIST(function, ...) CASE(#function, flat(ex::function(__VA_ARGS__)))
#define IN_PLACE(function, target, ...)                                                            \
    CASE(#function, t = (target), ex::function(t, ##__VA_ARGS__), t)
#define BOTH(function, target, ...)                                                                \
    CALL(function, target, ##__VA_ARGS__), IN_PLACE(function##_, target, ##__VA_ARGS__)

const pair<const char *, Tensor (*)(const Operands &)> cases[] = {
    // clang-format off
    CASE("operators", flat({x + y, x - y, x * y, x / y, -x, x < y, x <= y, x == y, x != y, x >= y})),
    CASE("with numbers", flat({x + 2, 2 - x, x * 1.5, 1.5F / x, x / 4, 3 * x, 0.5 + x, x - 1L})),
    CASE("integer product", i * 1.5),
    CASE("integer quotient", (i - 2) * 7 / (j + 2)),
    CASE("integer over a number", (i - 2) * 7 / 2),
    CASE("bit operators", flat({i & j, i | j, i ^ j, ~i})),
    CASE("methods", flat({x.abs(), x.exp(), x.floor(), x.log(), x.pow(2), x.pow(y), x.maximum(y),
                          x.minimum(y), x.max({1}), x.sum({0}), x.matmul(y), x.scale(2, 1),
                          x.tile({2}), x.roll({1}, {2}), x.expand({2, 2, 3, 4, 4})})),

    BOTH(abs, t), BOTH(acos, t), BOTH(asin, t), BOTH(asinh, t), BOTH(atan, t), BOTH(atanh, t),
    BOTH(ceil, t), BOTH(cos, t), BOTH(cosh, t), BOTH(erf, t), BOTH(exp, t), BOTH(expm1, t),
    BOTH(floor, t), BOTH(log, t), BOTH(log10, t), BOTH(log1p, t), BOTH(log2, t),
    BOTH(reciprocal, t), BOTH(rsqrt, t), BOTH(sigmoid, t), BOTH(sin, t), BOTH(sinh, t),
    BOTH(sqrt, t), BOTH(square, t), BOTH(tan, t), BOTH(tanh, t), BOTH(trunc, t),
    BOTH(bitwise_not, n), CALL(acosh, x + 1), CASE("acosh_", t = x + 1, ex::acosh_(t), t),
    CALL(logical_not, i), CASE("logical_not_", t = o.mask(), ex::logical_not_(t), t),
    CALL(angle, ex::complex(x, y)), CALL(conj, ex::complex(x, y)), CALL(imag, ex::complex(x, y)),
    CALL(real, ex::complex(x, y)), CALL(isfinite, x), CALL(isinf, x / 0), CALL(isnan, x),
    CALL(sign, i - 1), BOTH(round, t, 1), BOTH(pow, t, 3), BOTH(clip, n, 0.5, 2.5),
    BOTH(scale, t, 2, 3, false), BOTH(increment, number(2), 3), BOTH(cast, t, DataType::FLOAT16),

    BOTH(add, t, y), BOTH(subtract, t, y), BOTH(multiply, t, y), BOTH(divide, t, y),
    BOTH(floor_divide, n, j + 1), BOTH(remainder, n, j - 5), BOTH(copysign, t, y - 0.5),
    BOTH(bitwise_and, n, j), BOTH(bitwise_or, n, j), BOTH(bitwise_xor, n, j),
    BOTH(bitwise_left_shift, n, j), BOTH(bitwise_right_shift, n, j, false),
    CALL(equal, i, j), CALL(not_equal, i, j), CALL(less_than, i, j), CALL(less_equal, i, j),
    CALL(greater_than, i, j), CALL(greater_equal, i, j),
    CALL(logical_and, i, j), CALL(logical_or, i, j), CALL(logical_xor, i, j),
    CASE("logical_and_", t = o.mask(), ex::logical_and_(t, x > x * x + 0.2), t),
    CALL(atan2, x, y), CALL(complex, x, y), CALL(fmax, x, y), CALL(fmin, x, y),
    CALL(heaviside, x - 0.5, y), CALL(maximum, x, y), CALL(minimum, x, y),
    CALL(elementwise_pow, x, y), CALL(add_n, {x, y, x}), BOTH(lerp, t, y, x),
    CALL(where, o.mask(), x, y), CASE("where_", ex::where_(o.mask(), t, y), t),
    BOTH(masked_fill, t, o.mask(), full({}, 7)), CALL(isclose, x, y, 0.1, 0.1),

    CASE("empty", ex::shape(ex::empty({2, 0, 3}))), CASE("empty_like", ex::shape64(ex::empty_like(i))),
    CALL(full, {2, 1}, 3, DataType::INT16), CALL(zeros, {2}), CALL(ones, {}, DataType::BOOL),
    IN_PLACE(full_, t, {2, 3, 4, 4}, 5), CALL(full_like, i, 2.5), CALL(zeros_like, x, DataType::INT8),
    CALL(ones_like, i), BOTH(fill, n, 9), CALL(copy_to, x, CPUPlace(), true), BOTH(assign, t),
    CASE("assign_out_", ex::assign_out_(y, t), t), CASE("eye", identity(2)), CALL(numel, x), CALL(is_empty, x),
    CALL(arange, number(1), number(9), number(2), DataType::FLOAT64, CPUPlace()),
    CALL(linspace, number(0), number(1), full({1}, 5, DataType::INT32), DataType::FLOAT32, CPUPlace()),
    CALL(diag, o.part({3}), 1, 9), LIST(meshgrid, {o.part({2}), o.part({3})}),
    CASE("uniform", ex::uniform({2, 3}, DataType::FLOAT64, 4, 4.9, 0, CPUPlace()).floor()),
    CASE("gaussian", (ex::gaussian({3}, 4.5, 1e-3, 0, DataType::FLOAT32, CPUPlace())).floor()),
    CALL(randint, 3, 4, {2, 2}, DataType::INT32, CPUPlace()),
    CASE("randperm", ex::randperm(5, DataType::INT64, CPUPlace()).sum()),
    CALL(bernoulli, o.mask().cast(x.dtype())), CALL(multinomial, identity(3), 2, true),

    BOTH(reshape, t, {0, -1}), CALL(view_shape, x, {6, 16}), CALL(view_dtype, x, DataType::INT32),
    CALL(as_complex, reshape(x, {-1, 2})), CALL(as_real, ex::complex(x, y)), BOTH(flatten, t, 1, 2),
    BOTH(unsqueeze, t, {0, -1}), BOTH(squeeze, o.part({1, 3, 1})), BOTH(transpose, t, {3, 0, 2, 1}),
    CALL(slice, x, {0, 3}, {1, -3}, {2, 99}, {1, 1}, {0}), CALL(strided_slice, x, {2}, {0}, {4}, {2}),
    CASE("strides of views", ex::shape(ex::empty(IntArray(common::vectorize(ex::transpose(i, {1, 0}).strides()))))),
    CALL(expand, i, {2, -1, 4}), CALL(expand_as, i, x, {2, 3, 4, 4}), CALL(tile, i, {2, 1, 2}),
    CALL(repeat_interleave, i, 2, 1), CALL(repeat_interleave_with_tensor_index, i, o.index(), 0),
    CALL(flip, x, {0, 2}), CALL(reverse, x, {1}), CALL(roll, x, {5}), CALL(concat, {x, y}, -1),
    CALL(stack, {i, j}, 1), LIST(split, x, {1, -1}, 1), LIST(split_with_num, x, 2, 3),
    LIST(unbind, x, 1), LIST(unstack, x, 0, 2), BOTH(tril, t, -1), BOTH(triu, t, 1),
    CALL(pad, o.matrix(), {1, 0, 0, 2}, 7), CALL(pad3d, unsqueeze(x, {0}), {1, 2, 0, 1, 1, 0}, "reflect"),

    CALL(gather, x, o.index(), 2), CALL(gather_nd, j, reshape(i, {8, 2})), CALL(index_sample, o.matrix(), i),
    CALL(index_select, x, o.index(), 3), CALL(masked_select, x, o.mask()), CALL(nonzero, i),
    CALL(take_along_axis, o.matrix(), i, 1), BOTH(put_along_axis, n, j, i, 0, "add"),
    BOTH(scatter, n, o.index(), j, false), CALL(scatter_nd_add, j, reshape(o.index(), {4, 1}), i),
    BOTH(set_value, t, {1, 0}, {2, 4}, {1, 2}, {1, 3}, {1}, {}, {2}, {7.0F, 8.0F}),
    BOTH(set_value_with_tensor, t, o.part({4, 4}), {1}, {2}, {1}, {1}, {1}, {}),
    LIST(argsort, x, 1, true), LIST(topk, x, 2, 2, false), LIST(unique, i, true, true, true, {}),
    CALL(searchsorted, get<0>(ex::argsort(x)), y, true), CALL(bincount, o.index(), o.part({4}), 6),

    CALL(all, o.mask(), {1}), CALL(any, o.mask()), CALL(amax, x, {0, 1}, true), CALL(amin, x),
    CALL(max, x, {2}), CALL(min, i), CALL(mean, x, {-1}, true), CALL(mean_all, x),
    CALL(sum, i.cast(DataType::INT32), {0}), CALL(prod, i + 1, {1}, true, false),
    CALL(logsumexp, x, {1, 2}), CALL(var, x, {1}, false, false, 0), CALL(std, x, {2}, true),
    CASE("var with only unbiased", ex::var(x, {1}, false, false)),
    CALL(argmax, x, 1, true), CALL(argmin, x, 0, false, true, DataType::INT32),
    CALL(equal_all, i, i), CALL(allclose, x, y), CALL(p_norm, x, 3, 1), LIST(norm, x, 1, 0.01F, false),
    CASE("p_norm as a vector", ex::p_norm(x, 1, -1, 1e-12F, true, true)),
    CALL(frobenius_norm, x, {2, 3}, false, false), BOTH(cumsum, t, 2, false, true, true),
    CASE("flat cumsum", ex::cumsum(i.cast(DataType::INT32), -1, true)), BOTH(cumprod, t, 1, true),
    CALL(matmul, x, y, true), CALL(bmm, reshape(x, {6, 4, 4}), reshape(y, {6, 4, 4})),
    CALL(dot, o.matrix(), o.part({4, 4})), CALL(mv, o.matrix(), o.part({4})),
    CALL(inverse, o.matrix() + identity(4) * 3), BOTH(addmm, o.matrix() * 1, o.matrix(), o.matrix(), 2, 3),
    CASE("einsum", get<0>(ex::einsum({x, y}, "abij,abjk->aik"))),

    BOTH(relu, x - 0.5), BOTH(silu, t), CALL(swish, x), CALL(relu6, x * 9), CALL(hardswish, x),
    CALL(logsigmoid, x), CALL(mish, x, 20), CALL(gelu, x, true), BOTH(elu, x - 0.5, 2),
    BOTH(hardtanh, x * 60 - 20), BOTH(leaky_relu, x - 0.5), CALL(hardsigmoid, x),
    CALL(selu, x - 0.5), CALL(softplus, x, 2, 1), CALL(prelu, x - 0.5, o.part({3}), "NCHW", "channel"),
    CASE("prelu by element", ex::prelu(x - 0.5, o.part({1, 3, 4, 4}), "NCHW", "element")),
    BOTH(softmax, t, 1), CALL(log_softmax, x),

    CALL(conv2d, x, o.part({2, 3, 2, 2}), {2, 1}, {1, 0}),
    CALL(depthwise_conv2d, x, o.part({3, 1, 3, 3}), {1, 1}, {0, 0}, "SAME", 3),
    CALL(conv3d, unsqueeze(x, {0}), o.part({2, 2, 2, 2, 2})),
    CALL(conv2d_transpose, x, o.part({3, 2, 2, 2}), {2, 2}, {1, 0}, {1, 1}),
    CALL(conv3d_transpose, unsqueeze(x, {0}), o.part({2, 1, 2, 2, 2})),
    CALL(pool2d, x, {3, 3}, {2, 2}, {1, 1}, true, true, "NCHW", "avg", false, false, "EXPLICIT"),
    CASE("global pool2d", ex::pool2d(x, {1, 1}, {1, 1}, {0, 0}, false, true, "NHWC", "max", true, false, "EXPLICIT")),
    CASE("adaptive pool2d", ex::pool2d(x, {3, 2}, {1, 1}, {0, 0}, false, true, "NCHW", "avg", false, true, "EXPLICIT")),
    LIST(max_pool2d_with_index, x, {2, 2}, {2, 1}),
    CALL(bilinear_interp, x, none, none, none, "NCHW", -1, 7, 5),
    CALL(nearest_interp, x, none, none, none, "NCHW", -1, -1, -1, {2, 1.5}, "nearest", false),
    CALL(bicubic_interp, x, full({2}, 6, DataType::INT32), none, none, "NCHW", -1, -1, -1, {}, "bicubic", false),
    CALL(linear_interp, reshape(x, {2, 3, 16}), none, none, none, "NCHW", -1, -1, 9, {}, "linear"),
    CALL(trilinear_interp, unsqueeze(x, {0}), none, none, none, "NCHW", 4, 5, 6, {}, "trilinear"),
    CALL(affine_grid, o.part({2, 2, 3}), {2, 3, 4, 5}), CALL(grid_sample, x, o.part({2, 3, 3, 2})),
    CALL(channel_shuffle, x, 2, "NHWC"), CALL(pixel_shuffle, x, 2, "NHWC"), CALL(pixel_unshuffle, x, 2),
    CALL(unfold, x, {2, 2}, {1, 2}, {1, 0, 0, 1}, {1, 1}),
    CALL(fold, reshape(x, {2, 12, 4}), {3, 3}, {2, 2}, {1, 1}, {0, 0, 0, 0}, {1, 1}),
    CALL(layer_norm, x, o.part({16}), none, 1e-3F, 2), CALL(group_norm, x, o.part({3}), o.part({3}), 1e-3, 1),
    CALL(instance_norm, x, o.part({3}), o.part({3})),
    CASE("batch_norm", get<0>(ex::batch_norm(x, o.part({3}), o.part({3}), o.part({3}), o.part({3}), true, 0.9F, 1e-3F, "NCHW", true, false))),
    BOTH(dropout, t, none, 0.25F, true), CALL(embedding, i, o.matrix(), 1), CALL(one_hot, i, 5),
    CALL(sequence_mask, i, -1, DataType::INT32),
    BOTH(digamma, x + 1), BOTH(erfinv, x * 0.9), BOTH(gammaln, x * 9), BOTH(lgamma, x * 9), BOTH(i0, x * 9),
    CALL(i0e, x), CALL(i1, x), CALL(i1e, x), CALL(nextafter, x, y), BOTH(gammaincc, x + 1, y),
    BOTH(logit, x * 1, 0.2), BOTH(polygamma, x + 1, 2), CALL(stanh, x), CALL(softsign, x), CALL(celu, x - y, 2),
    CALL(hardshrink, x - y), CALL(softshrink, x - y), BOTH(thresholded_relu, x * 2), CALL(maxout, x, 3),
    CALL(rrelu, x - y, 0.1F, 0.3F, true), CALL(swiglu, x, y), CASE("gumbel_softmax", ex::sum(ex::gumbel_softmax(x), {-1})),
    CALL(poisson, x * 0), CASE("standard_gamma", ex::standard_gamma(x) * 0), CALL(binomial, i.cast(DataType::FLOAT32), o.matrix() * 0 + 1),
    CASE("exponential_", ex::exponential_(t, 2) * 0),
    CALL(logspace, number(0), number(2), full({1}, 5, DataType::INT32), number(2), DataType::FLOAT64, CPUPlace()),
    CALL(tril_indices, 3, 4, 1, DataType::INT64, CPUPlace()), CALL(triu_indices, 3, 4, 1, DataType::INT32, CPUPlace()),
    CALL(as_strided, x, {2, 3}, {5, 2}, 4), CALL(diagonal, x, 1, 2, 3), CALL(diag_embed, x, -1),
    CALL(crop, x, {1, 2, 2, 3}, {1, 0, 2, 1}), LIST(broadcast_tensors, {x, o.part({4})}),
    BOTH(index_add, x * 1, o.index(), y, 2), BOTH(index_put, o.matrix() * 1, {o.index()}, o.part({4}), true),
    BOTH(fill_diagonal_tensor, o.matrix() * 1, o.part({3}), 1), CALL(shard_index, reshape(i, {16, 1}), 4, 2, 1),
    CALL(multiplex, {o.matrix(), o.part({4, 4})}, reshape(o.index() / 2, {4, 1}).cast(DataType::INT32)),
    CALL(gather_tree, reshape(i, {2, 2, 4}), reshape(j, {2, 2, 4})), CALL(temporal_shift, x, 2, 0.4F),
    CALL(lp_pool2d, x, {2, 2}, {2, 1}, {0, 0}, false, true, "NCHW", "lp", false, false, "EXPLICIT", 3),
    LIST(fractional_max_pool2d, x, {2, 3}, {0, 0}, 0.3F), LIST(fractional_max_pool3d, unsqueeze(x, {0}), {2, 2, 3}, {0, 0, 0}, 0.3F),
    CALL(bilinear, o.matrix(), o.matrix(), o.part({2, 4, 4}), none),
    CALL(label_smooth, x, none, 0.1F), CALL(log_loss, o.part({4, 1}), 1 - o.part({4, 1}), 1e-3F),
    CASE("nll_loss", get<0>(ex::nll_loss(o.matrix(), o.index(), none))),
    CASE("hsigmoid_loss", get<0>(ex::hsigmoid_loss(o.matrix(), o.index(), o.part({3, 4}), none, none, none, 4, false))),
    LIST(kthvalue, x, 2), LIST(mode, x, 1), LIST(cummax, x), LIST(cummin, x, 1),
    LIST(median, x, {1}, false, "min"), CASE("nanmedian", get<0>(ex::nanmedian(x, {1, 2}))),
    CALL(histogram, x, none, 5), LIST(unique_consecutive, i, true, true, {}, DataType::INT64), CALL(nansum, x, {1}),
    CALL(reduce_as, x, o.part({4})), CALL(logcumsumexp, x, 1, false, false, true),
    BOTH(baddbmm, o.part({2, 3, 3}) * 1, o.part({2, 3, 4}), o.part({2, 4, 3}), 2), CASE("addmm of a row", ex::addmm(o.part({4}), o.matrix(), o.matrix(), 2, 3)),
    CALL(kron, o.matrix(), o.part({2, 3})), CALL(cross, x, y), CALL(multi_dot, {o.matrix(), o.part({4, 2})}),
    CALL(dist, x, y, 3), BOTH(renorm, x * 1, 2, 1, 1), CALL(trace, x, 1, 2, 3), CALL(matrix_power, x, 3),
    CALL(det, o.definite()), CALL(slogdet, o.definite()), CALL(matrix_rank, x, 0.5F, false), CALL(cholesky, o.definite(), true),
    LIST(qr, x), CASE("svd", get<1>(ex::svd(x))), CALL(svdvals, o.matrix()), CASE("eig", ex::sum(get<0>(ex::eig(x)), {-1})),
    CASE("eigvals", ex::sum(ex::eigvals(x), {-1})), CASE("eigh", get<0>(ex::eigh(x))), CASE("eigvalsh", get<0>(ex::eigvalsh(x, "U", true))),
    CASE("lu", get<0>(ex::lu(x))), IN_PLACE(lu_, x * 1), CASE("lu with pivots", flat(ex::lu(x))),
    LIST(lu_unpack, get<0>(ex::lu(x)), get<1>(ex::lu(x))),
    CALL(solve, o.definite(), o.part({4, 2})), CALL(cholesky_solve, o.part({4, 2}), ex::cholesky(o.definite())),
    CALL(triangular_solve, o.definite(), o.part({4, 2})), CASE("lstsq", get<0>(ex::lstsq(o.definite(), o.part({4, 2})))),
    CALL(lu_solve, o.part({4, 2}), get<0>(ex::lu(o.definite())), get<1>(ex::lu(o.definite())), "N"),
    CALL(frame, x, 2, 1), CALL(overlap_add, x, 2), CALL(stft, o.part({2, 16}), o.part({4}), 4, 2, false, true),
    // clang-format on
};

vector<Tensor> call_named(const Tensor &x, const Tensor &y, const Tensor &i, const Tensor &j,
                          const std::string &name) {
    std::string names;
    for (const auto &[known, function] : cases) {
        if (name == known) return {function({x, y, i, j}).contiguous()};
        names += known + "\n"s;
    }
    Tensor text = paddle::empty({static_cast<int64_t>(names.size())}, DataType::UINT8);
    memcpy(text.data<uint8_t>(), names.data(), names.size());
    return {text};
}

vector<vector<int64_t>> no_shapes() { return {}; }
vector<DataType> no_dtypes() { return {}; }

} // namespace

// An unknown name gives the known ones.
PD_BUILD_OP(call_named)
    .Inputs({"X", "Y", "I", "J"})
    .Outputs({"Out"})
    .Attrs({"name: std::string"})
    .SetKernelFn(PD_KERNEL(call_named))
    .SetInferShapeFn(PD_INFER_SHAPE(no_shapes))
    .SetInferDtypeFn(PD_INFER_DTYPE(no_dtypes));

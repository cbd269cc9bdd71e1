// Reductions, running totals and matrix products. An empty list of axes means all of them.
#pragma once

#include <tuple>

#include "creation.h"
#include "elementwise.h"
#include "shapes.h"

namespace paddle::plm {

inline Tensor scan(const char *name, const Scalar &identity, const Tensor &x, int axis,
                   bool exclusive, bool reverse) {
    using experimental::flip;
    if (reverse) return flip(scan(name, identity, flip(x, {axis}), axis, exclusive, false), {axis});
    Tensor totals = call(name, {x, axis, x.dtype()});
    if (!exclusive || !x.numel()) return totals;
    Tensor shifted = experimental::roll(totals, {1}, {axis});
    Tensor first = experimental::slice(shifted, {axis}, {0}, {1}, {}, {});
    experimental::fill_(first, identity);
    return shifted;
}

} // namespace paddle::plm

namespace paddle::experimental {

#define PLM_REDUCTION(name)                                                                        \
    inline Tensor name(const Tensor &x, const IntArray &axis = {}, bool keepdim = false) {         \
        return plm::call(#name, {x, plm::or_none(axis), keepdim});                                 \
    }
PLM_REDUCTION(all)
PLM_REDUCTION(amax)
PLM_REDUCTION(amin)
PLM_REDUCTION(any)
PLM_REDUCTION(max)
PLM_REDUCTION(mean)
PLM_REDUCTION(min)
#undef PLM_REDUCTION

inline Tensor mean_all(const Tensor &x) { return mean(x); }
inline Tensor sum(const Tensor &x, const IntArray &axis = {}, DataType dtype = DataType::UNDEFINED,
                  bool keepdim = false) {
    return plm::call("sum", {x, plm::or_none(axis), dtype, keepdim});
}
inline Tensor prod(const Tensor &x, const IntArray &axis, bool keepdim, bool reduce_all) {
    return plm::call("prod", {x, plm::or_none(reduce_all ? IntArray() : axis), keepdim, x.dtype()});
}
inline Tensor logsumexp(const Tensor &x, const IntArray &axis = {}, bool keepdim = false,
                        bool reduce_all = false) {
    return plm::call("logsumexp", {x, plm::or_none(reduce_all ? IntArray() : axis), keepdim});
}

// As in Paddle, `correction` alone decides the divisor.
inline Tensor var(const Tensor &x, const IntArray &axis = {}, bool keepdim = false,
                  bool /*unbiased*/ = true, double correction = 1) {
    return plm::call(
        "var", {x, plm::or_none(axis), none, keepdim, plm::keyword("correction", correction)});
}
inline Tensor std(const Tensor &x, const IntArray &axis = {}, bool keepdim = false,
                  bool unbiased = true, double correction = 1) {
    return sqrt(var(x, axis, keepdim, unbiased, correction));
}

inline Tensor argmax(const Tensor &x, const Scalar &axis, bool keepdims = false,
                     bool flatten = false, DataType dtype = DataType::INT64) {
    return plm::call("argmax", {x, flatten ? plm::Argument() : axis, keepdims, dtype});
}
inline Tensor argmin(const Tensor &x, const Scalar &axis, bool keepdims = false,
                     bool flatten = false, DataType dtype = DataType::INT64) {
    return plm::call("argmin", {x, flatten ? plm::Argument() : axis, keepdims, dtype});
}

inline Tensor equal_all(const Tensor &x, const Tensor &y) { return plm::call("equal_all", {x, y}); }
inline Tensor allclose(const Tensor &x, const Tensor &y, const Scalar &rtol = 1e-5,
                       const Scalar &atol = 1e-8, bool equal_nan = false) {
    return plm::call("allclose", {x, y, rtol, atol, equal_nan});
}

inline Tensor p_norm(const Tensor &x, float order = 2, int axis = -1, float /*epsilon*/ = 1e-12F,
                     bool keepdim = false, bool as_vector = false) {
    if (!as_vector) return plm::call("norm", {x, order, axis, keepdim});
    Tensor total = p_norm(reshape(x, {-1}), order);
    return keepdim ? reshape(total, std::vector<int64_t>(x.dims().size(), 1)) : total;
}
inline Tensor frobenius_norm(const Tensor &x, const IntArray &axis, bool keepdim, bool reduce_all) {
    return sqrt(sum(square(x), reduce_all ? IntArray() : axis, DataType::UNDEFINED, keepdim));
}

// x over its Euclidean norm, and that norm.
inline std::tuple<Tensor, Tensor> norm(const Tensor &x, int axis, float epsilon, bool /*is_test*/) {
    Tensor length = sqrt(scale(sum(square(x), {axis}, DataType::UNDEFINED, true), 1, epsilon));
    return {divide(x, length), length};
}

inline Tensor cumsum(const Tensor &x, const Scalar &axis = -1, bool flatten = false,
                     bool exclusive = false, bool reverse = false) {
    return plm::scan("cumsum", 0, flatten ? reshape(x, {-1}) : x, flatten ? 0 : axis.to<int>(),
                     exclusive, reverse);
}
inline Tensor &cumsum_(Tensor &x, const Scalar &axis = -1, bool flatten = false,
                       bool exclusive = false, bool reverse = false) {
    return plm::update(x, cumsum(x, axis, flatten, exclusive, reverse));
}

inline Tensor cumprod(const Tensor &x, int dim, bool exclusive = false, bool reverse = false) {
    return plm::scan("cumprod", 1, x, dim, exclusive, reverse);
}
inline Tensor &cumprod_(Tensor &x, int dim, bool exclusive = false, bool reverse = false) {
    return plm::update(x, cumprod(x, dim, exclusive, reverse));
}

inline Tensor matmul(const Tensor &x, const Tensor &y, bool transpose_x = false,
                     bool transpose_y = false) {
    plm::check_same_dtype("matmul", x, y);
    return plm::call("matmul", {x, y, transpose_x, transpose_y});
}
inline Tensor bmm(const Tensor &x, const Tensor &y) { return plm::binary("bmm", x, y); }
inline Tensor dot(const Tensor &x, const Tensor &y) { return plm::binary("dot", x, y); }
inline Tensor mv(const Tensor &x, const Tensor &vector) { return matmul(x, vector); }
inline Tensor inverse(const Tensor &x) { return plm::call("inverse", {x}); }
inline Tensor addmm(const Tensor &input, const Tensor &x, const Tensor &y, float beta = 1,
                    float alpha = 1) {
    return add(scale(input, beta), scale(matmul(x, y), alpha));
}

// The two lists, which Paddle keeps for the gradient, are empty.
inline std::tuple<Tensor, std::vector<Tensor>, std::vector<Tensor>>
einsum(const std::vector<Tensor> &x, const std::string &equation) {
    std::vector<plm::Argument> arguments{equation};
    arguments.insert(arguments.end(), x.begin(), x.end());
    plm::Call done("einsum", arguments.data(), arguments.size());
    return {done.own(done.result()), {}, {}};
}

} // namespace paddle::experimental

// Functions of each element alone.
#pragma once

#include "../call.h"

namespace paddle::plm {

inline void check_same_dtype(const char *name, const Tensor &x, const Tensor &y) {
    if (x.dtype() != y.dtype())
        fail(PLM_VALUE_ERROR, {name, " has operands of ", x.dtype(), " and ", y.dtype(),
                               "; cast one of them, since C++ functions do not promote"});
}

inline Tensor binary(const char *name, const Tensor &x, const Tensor &y) {
    check_same_dtype(name, x, y);
    return call(name, {x, y});
}

inline Tensor &binary_in_place(const char *name, Tensor &x, const Tensor &y) {
    check_same_dtype(name, x, y);
    view(name, {x, y});
    return x;
}

// Integers divide as they do in C++.
inline Tensor quotient(DataType dtype, const Argument &x, const Argument &y) {
    if (!is_integral(dtype)) return call("divide", {x, y});
    return call("divide", {x, y, keyword("rounding_mode", "trunc")});
}

} // namespace paddle::plm

namespace paddle::experimental {

#define PLM_UNARY(name)                                                                            \
    inline Tensor name(const Tensor &x) { return plm::call(#name, {x}); }
#define PLM_UNARY_AND_IN_PLACE(name)                                                               \
    PLM_UNARY(name)                                                                                \
    inline Tensor &name##_(Tensor &x) { return plm::update(x, name(x)); }
#define PLM_BINARY(name)                                                                           \
    inline Tensor name(const Tensor &x, const Tensor &y) { return plm::binary(#name, x, y); }
#define PLM_BINARY_AND_IN_PLACE(name)                                                              \
    PLM_BINARY(name)                                                                               \
    inline Tensor &name##_(Tensor &x, const Tensor &y) { return plm::update(x, name(x, y)); }

PLM_UNARY(angle)
PLM_UNARY(conj)
PLM_UNARY(i0e)
PLM_UNARY(i1)
PLM_UNARY(i1e)
PLM_UNARY(imag)
PLM_UNARY(isfinite)
PLM_UNARY(isinf)
PLM_UNARY(isnan)
PLM_UNARY(real)
PLM_UNARY(sign)

PLM_UNARY_AND_IN_PLACE(abs)
PLM_UNARY_AND_IN_PLACE(acos)
PLM_UNARY_AND_IN_PLACE(acosh)
PLM_UNARY_AND_IN_PLACE(asin)
PLM_UNARY_AND_IN_PLACE(asinh)
PLM_UNARY_AND_IN_PLACE(atan)
PLM_UNARY_AND_IN_PLACE(atanh)
PLM_UNARY_AND_IN_PLACE(bitwise_not)
PLM_UNARY_AND_IN_PLACE(ceil)
PLM_UNARY_AND_IN_PLACE(cos)
PLM_UNARY_AND_IN_PLACE(cosh)
PLM_UNARY_AND_IN_PLACE(digamma)
PLM_UNARY_AND_IN_PLACE(erf)
PLM_UNARY_AND_IN_PLACE(erfinv)
PLM_UNARY_AND_IN_PLACE(exp)
PLM_UNARY_AND_IN_PLACE(expm1)
PLM_UNARY_AND_IN_PLACE(floor)
PLM_UNARY_AND_IN_PLACE(gammaln)
PLM_UNARY_AND_IN_PLACE(i0)
PLM_UNARY_AND_IN_PLACE(lgamma)
PLM_UNARY_AND_IN_PLACE(log)
PLM_UNARY_AND_IN_PLACE(log10)
PLM_UNARY_AND_IN_PLACE(log1p)
PLM_UNARY_AND_IN_PLACE(log2)
PLM_UNARY_AND_IN_PLACE(logical_not)
PLM_UNARY_AND_IN_PLACE(reciprocal)
PLM_UNARY_AND_IN_PLACE(rsqrt)
PLM_UNARY_AND_IN_PLACE(sigmoid)
PLM_UNARY_AND_IN_PLACE(sin)
PLM_UNARY_AND_IN_PLACE(sinh)
PLM_UNARY_AND_IN_PLACE(sqrt)
PLM_UNARY_AND_IN_PLACE(square)
PLM_UNARY_AND_IN_PLACE(tan)
PLM_UNARY_AND_IN_PLACE(tanh)
PLM_UNARY_AND_IN_PLACE(trunc)

PLM_BINARY(add)
PLM_BINARY(atan2)
PLM_BINARY(complex)
PLM_BINARY(fmax)
PLM_BINARY(fmin)
PLM_BINARY(heaviside)
PLM_BINARY(maximum)
PLM_BINARY(minimum)
PLM_BINARY(multiply)
PLM_BINARY(nextafter)
PLM_BINARY(subtract)

PLM_BINARY_AND_IN_PLACE(bitwise_and)
PLM_BINARY_AND_IN_PLACE(bitwise_or)
PLM_BINARY_AND_IN_PLACE(bitwise_xor)
PLM_BINARY_AND_IN_PLACE(copysign)
PLM_BINARY_AND_IN_PLACE(equal)
PLM_BINARY_AND_IN_PLACE(floor_divide)
PLM_BINARY_AND_IN_PLACE(gammaincc)
PLM_BINARY_AND_IN_PLACE(greater_equal)
PLM_BINARY_AND_IN_PLACE(greater_than)
PLM_BINARY_AND_IN_PLACE(less_equal)
PLM_BINARY_AND_IN_PLACE(less_than)
PLM_BINARY_AND_IN_PLACE(logical_and)
PLM_BINARY_AND_IN_PLACE(logical_or)
PLM_BINARY_AND_IN_PLACE(logical_xor)
PLM_BINARY_AND_IN_PLACE(not_equal)
PLM_BINARY_AND_IN_PLACE(remainder)

#undef PLM_UNARY
#undef PLM_UNARY_AND_IN_PLACE
#undef PLM_BINARY
#undef PLM_BINARY_AND_IN_PLACE

inline Tensor &add_(Tensor &x, const Tensor &y) { return plm::binary_in_place("add_", x, y); }
inline Tensor &subtract_(Tensor &x, const Tensor &y) {
    return plm::binary_in_place("subtract_", x, y);
}
inline Tensor &multiply_(Tensor &x, const Tensor &y) {
    return plm::binary_in_place("multiply_", x, y);
}

inline Tensor divide(const Tensor &x, const Tensor &y) {
    plm::check_same_dtype("divide", x, y);
    return plm::quotient(x.dtype(), x, y);
}
inline Tensor &divide_(Tensor &x, const Tensor &y) { return plm::update(x, divide(x, y)); }

inline Tensor add_n(const std::vector<Tensor> &inputs) { return plm::call("add_n", {inputs}); }
inline Tensor elementwise_pow(const Tensor &x, const Tensor &y) { return plm::binary("pow", x, y); }

inline Tensor pow(const Tensor &x, const Scalar &y = 1.0) {
    return plm::call("pow", {x, plm::number_for(x.dtype(), y)});
}
inline Tensor &pow_(Tensor &x, const Scalar &y = 1.0) { return plm::update(x, pow(x, y)); }

inline Tensor round(const Tensor &x, int decimals = 0) { return plm::call("round", {x, decimals}); }
inline Tensor &round_(Tensor &x, int decimals = 0) { return plm::update(x, round(x, decimals)); }

inline Tensor clip(const Tensor &x, const Scalar &min, const Scalar &max) {
    return plm::call("clip", {x, plm::number_for(x.dtype(), min), plm::number_for(x.dtype(), max)});
}
inline Tensor &clip_(Tensor &x, const Scalar &min, const Scalar &max) {
    return plm::update(x, clip(x, min, max));
}

inline Tensor scale(const Tensor &x, const Scalar &factor = 1.0, const Scalar &bias = 0.0,
                    bool bias_after_scale = true) {
    return plm::call("scale", {x, plm::number_for(x.dtype(), factor),
                               plm::number_for(x.dtype(), bias), bias_after_scale});
}
inline Tensor &scale_(Tensor &x, const Scalar &factor = 1.0, const Scalar &bias = 0.0,
                      bool bias_after_scale = true) {
    return plm::update(x, scale(x, factor, bias, bias_after_scale));
}

inline Tensor increment(const Tensor &x, float value = 1) { return scale(x, 1, value); }
inline Tensor &increment_(Tensor &x, float value = 1) { return scale_(x, 1, value); }

inline Tensor bitwise_left_shift(const Tensor &x, const Tensor &y, bool is_arithmetic = true) {
    return plm::call("bitwise_left_shift", {x, y, is_arithmetic});
}
inline Tensor &bitwise_left_shift_(Tensor &x, const Tensor &y, bool is_arithmetic = true) {
    return plm::update(x, bitwise_left_shift(x, y, is_arithmetic));
}

inline Tensor bitwise_right_shift(const Tensor &x, const Tensor &y, bool is_arithmetic = true) {
    return plm::call("bitwise_right_shift", {x, y, is_arithmetic});
}
inline Tensor &bitwise_right_shift_(Tensor &x, const Tensor &y, bool is_arithmetic = true) {
    return plm::update(x, bitwise_right_shift(x, y, is_arithmetic));
}

inline Tensor lerp(const Tensor &x, const Tensor &y, const Tensor &weight) {
    return plm::call("lerp", {x, y, weight});
}
inline Tensor &lerp_(Tensor &x, const Tensor &y, const Tensor &weight) {
    return plm::update(x, lerp(x, y, weight));
}

inline Tensor where(const Tensor &condition, const Tensor &x, const Tensor &y) {
    plm::check_same_dtype("where", x, y);
    return plm::call("where", {condition, x, y});
}
inline Tensor &where_(const Tensor &condition, Tensor &x, const Tensor &y) {
    return plm::update(x, where(condition, x, y));
}

inline Tensor masked_fill(const Tensor &x, const Tensor &mask, const Tensor &value) {
    return plm::call("masked_fill", {x, mask, value});
}
inline Tensor &masked_fill_(Tensor &x, const Tensor &mask, const Tensor &value) {
    return plm::update(x, masked_fill(x, mask, value));
}

inline Tensor isclose(const Tensor &x, const Tensor &y, const Scalar &rtol = 1e-5,
                      const Scalar &atol = 1e-8, bool equal_nan = false) {
    return plm::call("isclose", {x, y, rtol, atol, equal_nan});
}

inline Tensor logit(const Tensor &x, double eps = 1e-6) { return plm::call("logit", {x, eps}); }
inline Tensor &logit_(Tensor &x, double eps = 1e-6) { return plm::update(x, logit(x, eps)); }
inline Tensor polygamma(const Tensor &x, int n) { return plm::call("polygamma", {x, n}); }
inline Tensor &polygamma_(Tensor &x, int n) { return plm::update(x, polygamma(x, n)); }
inline Tensor stanh(const Tensor &x, float scale_a = 0.67F, float scale_b = 1.7159F) {
    return plm::call("stanh", {x, scale_a, scale_b});
}

inline Tensor cast(const Tensor &x, DataType dtype) { return x.cast(dtype); }
inline Tensor &cast_(Tensor &x, DataType dtype) { return x.become(x.cast(dtype)); }

} // namespace paddle::experimental

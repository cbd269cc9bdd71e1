// The methods and operators of Tensor that are made of tensor functions.
#pragma once

#include "functions/elementwise.h"
#include "functions/indexing.h"
#include "functions/reductions.h"

namespace paddle {

inline Tensor Tensor::slice(int64_t begin, int64_t end) const {
    if (begin < 0 || begin >= end || end > dims()[0])
        plm::fail(
            begin < 0 || end > dims()[0] ? PLM_INDEX_ERROR : PLM_VALUE_ERROR,
            {"it took the rows from ", begin, " to ", end, " of a tensor of shape ", shape()});
    return experimental::slice(*this, {0}, {begin}, {end}, {}, {});
}

inline void Tensor::reshape(const std::vector<int64_t> &shape) {
    plm::note(plm::RESHAPE);
    common::DDim wanted = common::make_ddim(shape);
    int64_t count = common::product(wanted);
    if (initialized() && count > 0 && count <= numel()) {
        become(experimental::reshape(experimental::reshape(*this, {-1}).slice(0, count), shape));
    } else {
        bool is_empty = initialized() && count == 0;
        contents().drop();
        contents_->dims = wanted;
        if (is_empty) contents_->allocate(dtype(), place());
    }
}

inline void Tensor::copy_(const Tensor &source, const Place &place, bool blocking) {
    if (!source.initialized()) return;
    if (initialized() && dtype() != source.dtype())
        plm::fail(PLM_RUNTIME_ERROR,
                  {"it copied a ", source.dtype(), " tensor into a ", dtype(), " one"});
    if (initialized() && dims() == source.dims())
        plm::update(*this, source);
    else if (initialized() && numel() == source.numel() && is_contiguous())
        plm::update(become(experimental::reshape(*this, source.dims())), source);
    else
        become(source.copy_to(place, blocking));
}

#define PLM_UNARY(name)                                                                            \
    inline Tensor Tensor::name() const { return experimental::name(*this); }
PLM_UNARY(abs)
PLM_UNARY(assign)
PLM_UNARY(bitwise_not)
PLM_UNARY(exp)
PLM_UNARY(floor)
PLM_UNARY(log)
#undef PLM_UNARY

#define PLM_BINARY(name)                                                                           \
    inline Tensor Tensor::name(const Tensor &y) const { return experimental::name(*this, y); }
#define PLM_OPERATOR(sign, name)                                                                   \
    PLM_BINARY(name)                                                                               \
    inline Tensor operator sign(const Tensor &x, const Tensor &y) { return x.name(y); }
PLM_BINARY(elementwise_pow)
PLM_BINARY(gather_nd)
PLM_BINARY(maximum)
PLM_BINARY(minimum)
PLM_OPERATOR(+, add)
PLM_OPERATOR(-, subtract)
PLM_OPERATOR(*, multiply)
PLM_OPERATOR(/, divide)
PLM_OPERATOR(<, less_than)
PLM_OPERATOR(<=, less_equal)
PLM_OPERATOR(==, equal)
PLM_OPERATOR(!=, not_equal)
PLM_OPERATOR(>, greater_than)
PLM_OPERATOR(>=, greater_equal)
PLM_OPERATOR(&, bitwise_and)
PLM_OPERATOR(|, bitwise_or)
PLM_OPERATOR(^, bitwise_xor)
#undef PLM_OPERATOR
#undef PLM_BINARY

#define PLM_WITH_NUMBER(sign, name)                                                                \
    inline Tensor Tensor::name(const Scalar &y) const {                                            \
        return name(experimental::full({}, y, dtype(), place()));                                  \
    }                                                                                              \
    inline Tensor operator sign(const Tensor &x, const Scalar &y) { return x.name(y); }            \
    inline Tensor operator sign(const Scalar &x, const Tensor &y) {                                \
        return experimental::full({}, x, y.dtype(), y.place()).name(y);                            \
    }
PLM_WITH_NUMBER(+, add)
PLM_WITH_NUMBER(-, subtract)
PLM_WITH_NUMBER(*, multiply)
PLM_WITH_NUMBER(/, divide)
#undef PLM_WITH_NUMBER

inline Tensor operator-(const Tensor &x) { return plm::call("neg", {x}); }
inline Tensor operator~(const Tensor &x) { return x.bitwise_not(); }

inline Tensor Tensor::pow(const Tensor &y) const { return elementwise_pow(y); }
inline Tensor Tensor::pow(const Scalar &y) const { return experimental::pow(*this, y); }
inline Tensor Tensor::expand(const IntArray &shape) const {
    return experimental::expand(*this, shape);
}
inline Tensor Tensor::matmul(const Tensor &y, bool transpose_x, bool transpose_y) const {
    return experimental::matmul(*this, y, transpose_x, transpose_y);
}
inline Tensor Tensor::max(const IntArray &axis, bool keepdim) const {
    return experimental::max(*this, axis, keepdim);
}
inline Tensor Tensor::roll(const IntArray &shifts, const std::vector<int64_t> &axis) const {
    return experimental::roll(*this, shifts, axis);
}
inline Tensor Tensor::scale(const Scalar &scale, const Scalar &bias, bool bias_after_scale) const {
    return experimental::scale(*this, scale, bias, bias_after_scale);
}
inline Tensor Tensor::scatter(const Tensor &index, const Tensor &updates, bool overwrite) const {
    return experimental::scatter(*this, index, updates, overwrite);
}
inline Tensor Tensor::scatter_nd_add(const Tensor &index, const Tensor &updates) const {
    return experimental::scatter_nd_add(*this, index, updates);
}
inline Tensor Tensor::sum(const IntArray &axis, DataType dtype, bool keepdim) const {
    return experimental::sum(*this, axis, dtype, keepdim);
}
inline Tensor Tensor::tile(const IntArray &repeat_times) const {
    return experimental::tile(*this, repeat_times);
}

} // namespace paddle

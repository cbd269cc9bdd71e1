// Functions that rearrange elements. Only slices and `transpose` give results with strides.
#pragma once

#include "../call.h"

namespace paddle::experimental {

inline Tensor reshape(const Tensor &x, const IntArray &shape) {
    return plm::view("reshape", {x.contiguous(), shape});
}
inline Tensor &reshape_(Tensor &x, const IntArray &shape) { return x.become(reshape(x, shape)); }
inline Tensor view_shape(const Tensor &x, const std::vector<int64_t> &dims = {}) {
    return reshape(x, dims);
}
inline Tensor view_dtype(const Tensor &x, DataType dtype) { return plm::view("view", {x, dtype}); }
inline Tensor as_complex(const Tensor &x) { return plm::view("as_complex", {x.contiguous()}); }
inline Tensor as_real(const Tensor &x) { return plm::view("as_real", {x.contiguous()}); }

inline Tensor flatten(const Tensor &x, int start_axis = 1, int stop_axis = 1) {
    return plm::view("flatten", {x.contiguous(), start_axis, stop_axis});
}
inline Tensor &flatten_(Tensor &x, int start_axis = 1, int stop_axis = 1) {
    return x.become(flatten(x, start_axis, stop_axis));
}

inline Tensor squeeze(const Tensor &x, const IntArray &axis = {}) {
    return plm::view("squeeze", {x, plm::or_none(axis)});
}
inline Tensor &squeeze_(Tensor &x, const IntArray &axis = {}) { return x.become(squeeze(x, axis)); }

inline Tensor unsqueeze(const Tensor &x, const IntArray &axis = {}) {
    return plm::view("unsqueeze", {x, axis});
}
inline Tensor &unsqueeze_(Tensor &x, const IntArray &axis = {}) {
    return x.become(unsqueeze(x, axis));
}

inline Tensor transpose(const Tensor &x, const std::vector<int> &perm) {
    return plm::view("transpose", {x, perm});
}
inline Tensor &transpose_(Tensor &x, const std::vector<int> &perm) {
    return x.become(transpose(x, perm));
}

inline Tensor slice(const Tensor &x, const std::vector<int64_t> &axes, const IntArray &starts,
                    const IntArray &ends, const std::vector<int64_t> & /*infer_flags*/,
                    const std::vector<int64_t> &decrease_axis) {
    Tensor part = plm::view("slice", {x, axes, starts, ends});
    return decrease_axis.empty() ? part : squeeze(part, decrease_axis);
}
inline Tensor strided_slice(const Tensor &x, const std::vector<int> &axes, const IntArray &starts,
                            const IntArray &ends, const IntArray &strides) {
    return plm::view("strided_slice", {x, axes, starts, ends, strides});
}

inline Tensor expand(const Tensor &x, const IntArray &shape = {}) {
    return plm::call("expand", {x, shape});
}
inline Tensor expand_as(const Tensor &x, const optional<Tensor> &y,
                        const std::vector<int64_t> &target_shape = {}) {
    return expand(x, y ? y->shape() : target_shape);
}
inline Tensor tile(const Tensor &x, const IntArray &repeat_times = {}) {
    return plm::call("tile", {x, repeat_times});
}
inline Tensor repeat_interleave(const Tensor &x, int repeats, int axis,
                                int64_t /*output_size*/ = -1) {
    return plm::call("repeat_interleave", {x, repeats, axis});
}
inline Tensor repeat_interleave_with_tensor_index(const Tensor &x, const Tensor &repeats, int axis,
                                                  int64_t /*output_size*/ = -1) {
    return plm::call("repeat_interleave", {x, repeats, axis});
}

inline Tensor flip(const Tensor &x, const std::vector<int> &axis) {
    return plm::call("flip", {x, axis});
}
inline Tensor reverse(const Tensor &x, const IntArray &axis) {
    return plm::call("flip", {x, axis});
}
inline Tensor roll(const Tensor &x, const IntArray &shifts = {},
                   const std::vector<int64_t> &axis = {}) {
    return plm::call("roll", {x, shifts, plm::or_none(axis)});
}

inline Tensor concat(const std::vector<Tensor> &x, const Scalar &axis = 0) {
    return plm::call("concat", {x, axis});
}
inline Tensor stack(const std::vector<Tensor> &x, int axis = 0) {
    return plm::call("stack", {x, axis});
}
inline std::vector<Tensor> split(const Tensor &x, const IntArray &sections, const Scalar &axis) {
    return plm::call_for_list("split", {x, sections, axis});
}
inline std::vector<Tensor> split_with_num(const Tensor &x, int num, const Scalar &axis) {
    return plm::call_for_list("split", {x, num, axis});
}
inline std::vector<Tensor> unbind(const Tensor &x, int axis = 0) {
    return plm::call_for_list("unbind", {x, axis});
}
inline std::vector<Tensor> unstack(const Tensor &x, int axis = 0, int /*num*/ = 0) {
    return unbind(x, axis);
}

inline Tensor tril(const Tensor &x, int diagonal = 0) { return plm::call("tril", {x, diagonal}); }
inline Tensor &tril_(Tensor &x, int diagonal = 0) { return plm::update(x, tril(x, diagonal)); }
inline Tensor triu(const Tensor &x, int diagonal = 0) { return plm::call("triu", {x, diagonal}); }
inline Tensor &triu_(Tensor &x, int diagonal = 0) { return plm::update(x, triu(x, diagonal)); }

inline Tensor pad(const Tensor &x, const std::vector<int> &paddings, const Scalar &value) {
    return plm::call("nn.functional.pad",
                     {x, paddings, "constant", plm::number_for(x.dtype(), value)});
}
inline Tensor pad3d(const Tensor &x, const IntArray &paddings, const std::string &mode = "constant",
                    double value = 0, const std::string &data_format = "NCDHW") {
    return plm::call("nn.functional.pad",
                     {x, paddings, mode, plm::number_for(x.dtype(), value), data_format});
}

inline Tensor as_strided(const Tensor &x, const IntArray &dims = {}, const IntArray &stride = {},
                         int64_t offset = 0) {
    return plm::view("as_strided", {x, dims, stride, offset});
}
inline Tensor diagonal(const Tensor &x, int offset = 0, int axis1 = 0, int axis2 = 1) {
    return plm::view("diagonal", {x, offset, axis1, axis2});
}
inline Tensor diag_embed(const Tensor &x, int offset = 0, int dim1 = -2, int dim2 = -1) {
    return plm::call("diag_embed", {x, offset, dim1, dim2});
}
inline Tensor crop(const Tensor &x, const IntArray &shape = {}, const IntArray &offsets = {}) {
    return plm::call("crop", {x, plm::or_none(shape), plm::or_none(offsets)});
}
inline std::vector<Tensor> broadcast_tensors(const std::vector<Tensor> &x) {
    return plm::call_for_list("broadcast_tensors", {x});
}

} // namespace paddle::experimental

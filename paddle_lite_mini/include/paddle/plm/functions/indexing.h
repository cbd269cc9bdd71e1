// Functions that pick, place and order elements.
#pragma once

#include <tuple>

#include "creation.h"
#include "shapes.h"

namespace paddle::experimental {

inline Tensor gather(const Tensor &x, const Tensor &index, const Scalar &axis = 0) {
    return plm::call("gather", {x, index, axis});
}
inline Tensor gather_nd(const Tensor &x, const Tensor &index) {
    return plm::call("gather_nd", {x, index});
}
inline Tensor index_sample(const Tensor &x, const Tensor &index) {
    return plm::call("index_sample", {x, index});
}
inline Tensor index_select(const Tensor &x, const Tensor &index, int axis = 0) {
    return plm::call("index_select", {x, index, axis});
}
inline Tensor masked_select(const Tensor &x, const Tensor &mask) {
    return plm::call("masked_select", {x, mask});
}
inline Tensor nonzero(const Tensor &condition) { return plm::call("nonzero", {condition}); }
inline Tensor take_along_axis(const Tensor &x, const Tensor &indices, int axis) {
    return plm::call("take_along_axis", {x, indices, axis, false});
}

inline Tensor &put_along_axis_(Tensor &x, const Tensor &indices, const Tensor &values, int axis,
                               const std::string &reduce = "assign", bool include_self = true) {
    plm::view("Tensor.put_along_axis_", {x, indices, values, axis, reduce, include_self, false});
    return x;
}
inline Tensor put_along_axis(const Tensor &x, const Tensor &indices, const Tensor &values, int axis,
                             const std::string &reduce = "assign", bool include_self = true) {
    return plm::call("put_along_axis", {x, indices, values, axis, reduce, include_self, false});
}

inline Tensor scatter(const Tensor &x, const Tensor &index, const Tensor &updates,
                      bool overwrite = true) {
    return plm::call("scatter", {x, index, updates, overwrite});
}
inline Tensor &scatter_(Tensor &x, const Tensor &index, const Tensor &updates,
                        bool overwrite = true) {
    plm::view("scatter_", {x, index, updates, overwrite});
    return x;
}
inline Tensor scatter_nd_add(const Tensor &x, const Tensor &index, const Tensor &updates) {
    return plm::call("scatter_nd_add", {x, index, updates});
}

inline Tensor &set_value_with_tensor_(Tensor &x, const Tensor &values, const IntArray &starts,
                                      const IntArray &ends, const IntArray &steps,
                                      const std::vector<int64_t> &axes,
                                      const std::vector<int64_t> &decrease_axes,
                                      const std::vector<int64_t> &none_axes) {
    Tensor part = plm::view("strided_slice", {x, axes, starts, ends, steps});
    std::vector<int64_t> removed = decrease_axes;
    if (!none_axes.empty()) {
        // The new axes are counted among those that are about to go.
        for (int64_t added : none_axes)
            for (int64_t &axis : removed) axis += axis >= added;
        part = unsqueeze(part, none_axes);
    }
    if (!removed.empty()) part = squeeze(part, removed);
    plm::attempt(plm::api().assign, part.handle(), values.handle());
    return x;
}
inline Tensor set_value_with_tensor(const Tensor &x, const Tensor &values, const IntArray &starts,
                                    const IntArray &ends, const IntArray &steps,
                                    const std::vector<int64_t> &axes,
                                    const std::vector<int64_t> &decrease_axes,
                                    const std::vector<int64_t> &none_axes) {
    Tensor copy = assign(x);
    return set_value_with_tensor_(copy, values, starts, ends, steps, axes, decrease_axes,
                                  none_axes);
}

inline Tensor &set_value_(Tensor &x, const IntArray &starts, const IntArray &ends,
                          const IntArray &steps, const std::vector<int64_t> &axes,
                          const std::vector<int64_t> &decrease_axes,
                          const std::vector<int64_t> &none_axes, const std::vector<int64_t> &shape,
                          const std::vector<Scalar> &values) {
    Tensor tensor = reshape(plm::call("to_tensor", {values, x.dtype(), x.place()}),
                            values.size() == 1 ? IntArray() : shape);
    return set_value_with_tensor_(x, tensor, starts, ends, steps, axes, decrease_axes, none_axes);
}
inline Tensor set_value(const Tensor &x, const IntArray &starts, const IntArray &ends,
                        const IntArray &steps, const std::vector<int64_t> &axes,
                        const std::vector<int64_t> &decrease_axes,
                        const std::vector<int64_t> &none_axes, const std::vector<int64_t> &shape,
                        const std::vector<Scalar> &values) {
    Tensor copy = assign(x);
    return set_value_(copy, starts, ends, steps, axes, decrease_axes, none_axes, shape, values);
}

// The sorted values, and their indices.
inline std::tuple<Tensor, Tensor> argsort(const Tensor &x, int axis = -1, bool descending = false,
                                          bool stable = false) {
    Tensor order = plm::call("argsort", {x, axis, descending, stable});
    return {x.dims().size() ? take_along_axis(x, order, axis) : assign(x), order};
}

inline std::tuple<Tensor, Tensor> topk(const Tensor &x, const Scalar &k = 1, int axis = -1,
                                       bool largest = true, bool sorted = true) {
    return plm::call_for_tuple<2>("topk", {x, k, axis, largest, sorted});
}

// The values, their first indices, the inverse and the counts.
inline std::tuple<Tensor, Tensor, Tensor, Tensor>
unique(const Tensor &x, bool /*return_index*/, bool /*return_inverse*/, bool /*return_counts*/,
       const std::vector<int> &axis, DataType dtype = DataType::INT64) {
    return plm::call_for_tuple<4>(
        "unique", {x, true, true, true, axis.empty() ? plm::Argument() : axis[0], dtype});
}

inline Tensor searchsorted(const Tensor &sorted_sequence, const Tensor &values,
                           bool out_int32 = false, bool right = false) {
    return plm::call("searchsorted", {sorted_sequence, values, out_int32, right});
}
inline Tensor bincount(const Tensor &x, const optional<Tensor> &weights,
                       const Scalar &minlength = 0) {
    return plm::call("bincount", {x, weights, minlength});
}

inline Tensor index_add(const Tensor &x, const Tensor &index, const Tensor &value, int axis = 0) {
    return plm::call("index_add", {x, index, axis, value});
}
inline Tensor &index_add_(Tensor &x, const Tensor &index, const Tensor &value, int axis = 0) {
    return plm::update(x, index_add(x, index, value, axis));
}
inline Tensor index_put(const Tensor &x, const std::vector<Tensor> &indices, const Tensor &value,
                        bool accumulate = false) {
    return plm::call("index_put", {x, indices, value, accumulate});
}
inline Tensor &index_put_(Tensor &x, const std::vector<Tensor> &indices, const Tensor &value,
                          bool accumulate = false) {
    return plm::update(x, index_put(x, indices, value, accumulate));
}

inline Tensor fill_diagonal_tensor(const Tensor &x, const Tensor &y, int64_t offset = 0,
                                   int dim1 = 0, int dim2 = 1) {
    return plm::call("Tensor.fill_diagonal_tensor", {x, y, offset, dim1, dim2});
}
inline Tensor &fill_diagonal_tensor_(Tensor &x, const Tensor &y, int64_t offset = 0, int dim1 = 0,
                                     int dim2 = 1) {
    return plm::update(x, fill_diagonal_tensor(x, y, offset, dim1, dim2));
}

inline Tensor multiplex(const std::vector<Tensor> &inputs, const Tensor &index) {
    return plm::call("multiplex", {inputs, index});
}
inline Tensor shard_index(const Tensor &x, int index_num, int nshards, int shard_id,
                          int ignore_value = -1) {
    return plm::call("shard_index", {x, index_num, nshards, shard_id, ignore_value});
}
inline Tensor gather_tree(const Tensor &ids, const Tensor &parents) {
    return plm::call("nn.functional.gather_tree", {ids, parents});
}

} // namespace paddle::experimental

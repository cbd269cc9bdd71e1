// Values that are picked by their rank, counts, and the less common sums.
#pragma once

#include "reductions.h"

namespace paddle::experimental {

inline std::tuple<Tensor, Tensor> kthvalue(const Tensor &x, int64_t k = 1, int axis = -1,
                                           bool keepdim = false) {
    return plm::call_for_tuple<2>("kthvalue", {x, k, axis, keepdim});
}
inline std::tuple<Tensor, Tensor> mode(const Tensor &x, int axis = -1, bool keepdim = false) {
    return plm::call_for_tuple<2>("mode", {x, axis, keepdim});
}
inline std::tuple<Tensor, Tensor> cummax(const Tensor &x, int axis = -1,
                                         DataType dtype = DataType::INT64) {
    return plm::call_for_tuple<2>("cummax", {x, axis, dtype});
}
inline std::tuple<Tensor, Tensor> cummin(const Tensor &x, int axis = -1,
                                         DataType dtype = DataType::INT64) {
    return plm::call_for_tuple<2>("cummin", {x, axis, dtype});
}

// The positions are empty unless the mode is "min" and there is one axis.
#define PLM_MEDIAN(name)                                                                           \
    inline std::tuple<Tensor, Tensor> name(const Tensor &x, const IntArray &axis = {},             \
                                           bool keepdim = true, const std::string &mode = "avg") { \
        plm::Argument axes = axis.size() == 1 ? axis.GetData()[0] : plm::or_none(axis);            \
        return plm::call_for_tuple<2>(#name, {x, axes, keepdim, mode});                            \
    }
PLM_MEDIAN(median)
PLM_MEDIAN(nanmedian)
#undef PLM_MEDIAN

inline Tensor histogram(const Tensor &x, const optional<Tensor> &weight, int64_t bins = 100,
                        float min = 0, float max = 0, bool density = false) {
    return plm::call("histogram", {x, bins, min, max, weight, density});
}

// The values, the inverse and the counts.
inline std::tuple<Tensor, Tensor, Tensor>
unique_consecutive(const Tensor &x, bool /*return_inverse*/ = false, bool /*return_counts*/ = false,
                   const std::vector<int> &axis = {}, DataType dtype = DataType::INT64) {
    return plm::call_for_tuple<3>("unique_consecutive",
                                  {x, true, true, axis.empty() ? plm::Argument() : axis[0], dtype});
}

inline Tensor nansum(const Tensor &x, const IntArray &axis = {},
                     DataType dtype = DataType::UNDEFINED, bool keepdim = false) {
    return plm::call("nansum", {x, plm::or_none(axis), dtype, keepdim});
}
inline Tensor reduce_as(const Tensor &x, const Tensor &target) {
    return plm::call("reduce_as", {x, target});
}
inline Tensor logcumsumexp(const Tensor &x, int axis = -1, bool flatten = false,
                           bool exclusive = false, bool reverse = false) {
    return plm::scan("logcumsumexp", -HUGE_VAL, flatten ? reshape(x, {-1}) : x, flatten ? 0 : axis,
                     exclusive, reverse);
}

} // namespace paddle::experimental

// The sizes or strides of a tensor.
#pragma once

#include <algorithm>

#include "bridge.h"

namespace common {

class DDim {
  public:
    static constexpr int kMaxRank = 9;

    DDim() = default;
    template <class Integer> DDim(const Integer *values, int rank) : rank_(rank) {
        if (rank < 0 || rank > kMaxRank)
            paddle::plm::fail(PLM_VALUE_ERROR, {"a tensor cannot have ", rank, " dimensions"});
        std::copy_n(values, rank, values_);
    }
    DDim(std::initializer_list<int64_t> values)
        : DDim(values.begin(), static_cast<int>(values.size())) {}

    int size() const { return rank_; }
    const int64_t *Get() const { return values_; }
    int64_t &at(int axis) { return values_[checked(axis)]; }
    int64_t at(int axis) const { return values_[checked(axis)]; }
    int64_t &operator[](int axis) { return at(axis); }
    int64_t operator[](int axis) const { return at(axis); }

    friend bool operator==(const DDim &a, const DDim &b) {
        return std::equal(a.values_, a.values_ + a.rank_, b.values_, b.values_ + b.rank_);
    }
    friend bool operator!=(const DDim &a, const DDim &b) { return !(a == b); }

    friend std::ostream &operator<<(std::ostream &stream, const DDim &dims) {
        for (int axis = 0; axis < dims.rank_; axis++) stream << (axis ? ", " : "") << dims[axis];
        return stream;
    }
    std::string to_str() const { return paddle::plm::join({"[", *this, "]"}); }

  private:
    int checked(int axis) const {
        if (axis < 0 || axis >= rank_)
            paddle::plm::fail(PLM_INDEX_ERROR, {"there is no axis ", axis, " in [", *this, "]"});
        return axis;
    }

    int rank_ = 0;
    int64_t values_[kMaxRank] = {};
};

template <class Integer = int64_t> DDim make_ddim(const std::vector<Integer> &values) {
    return DDim(values.data(), static_cast<int>(values.size()));
}

template <class Integer = int64_t> std::vector<Integer> vectorize(const DDim &dims) {
    return std::vector<Integer>(dims.Get(), dims.Get() + dims.size());
}

inline int64_t product(const DDim &dims) {
    uint64_t total = 1;
    for (int axis = 0; axis < dims.size(); axis++) total *= dims.Get()[axis];
    return static_cast<int64_t>(total);
}

inline DDim slice_ddim(const DDim &dims, int begin, int end) {
    if (begin < 0 || begin > end || end > dims.size())
        paddle::plm::fail(PLM_VALUE_ERROR,
                          {"there are no axes from ", begin, " to ", end, " in [", dims, "]"});
    return {dims.Get() + begin, end - begin};
}

inline DDim flatten_to_2d(const DDim &dims, int row_axes) {
    return {product(slice_ddim(dims, 0, row_axes)),
            product(slice_ddim(dims, row_axes, dims.size()))};
}

// The strides of a contiguous tensor.
inline DDim stride(const DDim &dims) {
    DDim strides = dims;
    for (int axis = 0; axis < dims.size(); axis++)
        strides[axis] = product(slice_ddim(dims, axis + 1, dims.size()));
    return strides;
}

} // namespace common

namespace phi {
using common::DDim, common::make_ddim, common::product, common::vectorize;
using common::flatten_to_2d, common::slice_ddim, common::stride;
} // namespace phi

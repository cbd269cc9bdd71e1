// Functions that make, fill and copy tensors.
#pragma once

#include <functional>

#include "../call.h"

namespace paddle::plm {

inline Argument on(const Place &place) { return keyword("device", place); }

inline Tensor moved(const Tensor &x, const Place &place) {
    return x.place() == place_or(place, CPUPlace()) ? x
                                                    : x.copy_to(place_or(place, CPUPlace()), true);
}

} // namespace paddle::plm

namespace paddle::experimental {

inline Tensor empty(const IntArray &shape, DataType dtype = DataType::FLOAT32,
                    const Place &place = CPUPlace()) {
    PlmTensor *made;
    plm::attempt(plm::api().empty, plm::to_c(dtype), static_cast<int32_t>(shape.size()),
                 shape.GetData().data(), plm::to_c(place), &made);
    return Tensor::adopt(made);
}

inline Tensor full(const IntArray &shape, const Scalar &value, DataType dtype = DataType::FLOAT32,
                   const Place &place = CPUPlace()) {
    return plm::call("full", {shape, plm::element_for(dtype, value), dtype, plm::on(place)});
}
inline Tensor &full_(Tensor &output, const IntArray &shape, const Scalar &value,
                     DataType dtype = DataType::FLOAT32, const Place &place = CPUPlace()) {
    return plm::update(output, full(shape, value, dtype, place));
}
inline Tensor zeros(const IntArray &shape, DataType dtype = DataType::FLOAT32,
                    const Place &place = CPUPlace()) {
    return full(shape, 0, dtype, place);
}
inline Tensor ones(const IntArray &shape, DataType dtype = DataType::FLOAT32,
                   const Place &place = CPUPlace()) {
    return full(shape, 1, dtype, place);
}

inline Tensor empty_like(const Tensor &x, DataType dtype = DataType::UNDEFINED,
                         const Place &place = {}) {
    plm::Contents like;
    like.dims = x.dims();
    like.allocate(dtype == DataType::UNDEFINED ? x.dtype() : dtype,
                  plm::place_or(place, x.place()));
    return Tensor::adopt(std::exchange(like.handle, nullptr));
}
inline Tensor full_like(const Tensor &x, const Scalar &value, DataType dtype = DataType::UNDEFINED,
                        const Place &place = {}) {
    return full(x.dims(), value, dtype == DataType::UNDEFINED ? x.dtype() : dtype,
                plm::place_or(place, x.place()));
}
inline Tensor zeros_like(const Tensor &x, DataType dtype = DataType::UNDEFINED,
                         const Place &place = {}) {
    return full_like(x, 0, dtype, place);
}
inline Tensor ones_like(const Tensor &x, DataType dtype = DataType::UNDEFINED,
                        const Place &place = {}) {
    return full_like(x, 1, dtype, place);
}

inline Tensor fill(const Tensor &x, const Scalar &value = 0) { return full_like(x, value); }
inline Tensor &fill_(Tensor &x, const Scalar &value = 0) {
    plm::view("Tensor.fill_", {x, plm::element_for(x.dtype(), value)});
    return x;
}

inline Tensor copy_to(const Tensor &x, const Place &place, bool blocking) {
    return x.copy_to(place, blocking);
}
inline Tensor assign(const Tensor &x) { return x.copy_to(x.place(), true); }
inline Tensor &assign_(Tensor &x) { return x; }
inline Tensor &assign_out_(const Tensor &x, Tensor &output) {
    return plm::update(output, assign(x));
}

// Paddle takes these numbers as tensors, which convert.
inline Tensor arange(const Scalar &start, const Scalar &end, const Scalar &step, DataType dtype,
                     const Place &place = {}) {
    return plm::call("arange", {start, end, step, dtype, plm::on(place)});
}
inline Tensor linspace(const Scalar &start, const Scalar &stop, const Scalar &number,
                       DataType dtype, const Place &place) {
    return plm::call("linspace", {start, stop, number, dtype, plm::on(place)});
}

inline Tensor eye(const Scalar &rows, const Scalar &columns, DataType dtype = DataType::FLOAT32,
                  const Place &place = {}) {
    return plm::call("eye",
                     {rows, columns.to<int64_t>() == -1 ? rows : columns, dtype, plm::on(place)});
}
inline Tensor diag(const Tensor &x, int offset = 0, float padding_value = 0) {
    return plm::call("diag", {x, offset, plm::number_for(x.dtype(), padding_value)});
}
inline std::vector<Tensor> meshgrid(const std::vector<Tensor> &inputs) {
    return plm::call_for_list("meshgrid", {inputs});
}

inline Tensor numel(const Tensor &x) { return full({}, x.numel(), DataType::INT64); }
inline Tensor is_empty(const Tensor &x) { return full({}, x.numel() == 0, DataType::BOOL); }
inline Tensor shape64(const Tensor &x) {
    return plm::call("to_tensor", {x.shape(), DataType::INT64, CPUPlace()});
}
inline Tensor shape(const Tensor &x) { return shape64(x).cast(DataType::INT32); }

inline Tensor uniform(const IntArray &shape, DataType dtype, const Scalar &min, const Scalar &max,
                      int seed, const Place &place = {}) {
    return plm::call("uniform", {shape, dtype, min, max, seed, plm::on(place)});
}
inline Tensor gaussian(const IntArray &shape, float mean, float deviation, int seed, DataType dtype,
                       const Place &place = {}) {
    if (seed) plm::fail(PLM_NOT_IMPLEMENTED_ERROR, {"gaussian takes no seed; call paddle.seed"});
    Tensor x = empty(shape, dtype, place);
    return plm::view("normal_", {x, mean, deviation});
}
inline Tensor randint(int low, int high, const IntArray &shape, DataType dtype = DataType::INT64,
                      const Place &place = {}) {
    return plm::moved(plm::call("randint", {low, high, shape, dtype}), place);
}
inline Tensor randperm(int n, DataType dtype, const Place &place = {}) {
    return plm::call("randperm", {n, dtype, plm::on(place)});
}
inline Tensor bernoulli(const Tensor &x) { return plm::call("bernoulli", {x}); }
inline Tensor multinomial(const Tensor &x, const Scalar &num_samples = 1,
                          bool replacement = false) {
    return plm::call("multinomial", {x, num_samples, replacement});
}

inline Tensor poisson(const Tensor &x) { return plm::call("poisson", {x}); }
inline Tensor standard_gamma(const Tensor &x) { return plm::call("standard_gamma", {x}); }
inline Tensor binomial(const Tensor &count, const Tensor &prob) {
    return plm::call("binomial", {count, prob});
}
inline Tensor &exponential_(Tensor &x, float lam) {
    return plm::update(x, plm::call("Tensor.exponential_", {empty_like(x), lam}));
}

inline Tensor logspace(const Tensor &start, const Tensor &stop, const Tensor &num,
                       const Tensor &base, DataType dtype, const Place &place = {}) {
    return plm::moved(plm::call("logspace", {start, stop, num, base, dtype}), place);
}
inline Tensor tril_indices(int rows, int cols, int offset, DataType dtype,
                           const Place &place = {}) {
    return plm::moved(plm::call("tril_indices", {rows, cols, offset, dtype}), place);
}
inline Tensor triu_indices(int row, int col, int offset, DataType dtype, const Place &place = {}) {
    return plm::moved(plm::call("triu_indices", {row, col, offset, dtype}), place);
}

} // namespace paddle::experimental

namespace paddle {

using Deleter = std::function<void(void *)>;

// A tensor over the caller's memory. Empty strides mean that it is contiguous.
inline Tensor from_blob(void *data, const IntArray &shape, const IntArray &strides, DataType dtype,
                        DataLayout = DataLayout::NCHW, const Place &place = {},
                        const Deleter &deleter = nullptr) {
    if (plm::to_c(place).kind != PLM_CPU)
        plm::fail(PLM_NOT_IMPLEMENTED_ERROR, {"from_blob takes only the CPU's memory"});
    if (strides.size() && strides.size() != shape.size())
        plm::fail(PLM_VALUE_ERROR, {"from_blob needs a stride for each axis"});
    struct Owner {
        void *data;
        Deleter deleter;

        static void release(void *erased) noexcept {
            std::unique_ptr<Owner> owner(static_cast<Owner *>(erased));
            if (owner->deleter) owner->deleter(owner->data);
        }
    };
    auto owner = std::make_unique<Owner>(Owner{data, deleter});
    PlmTensor *made;
    plm::attempt(plm::api().wrap, data, plm::to_c(dtype), static_cast<int32_t>(shape.size()),
                 shape.GetData().data(), strides.size() ? strides.GetData().data() : nullptr,
                 Owner::release, owner.get(), &made);
    (void)owner.release(); // NOLINT(bugprone-unused-return-value): the tensor has it now
    return Tensor::adopt(made);
}

inline Tensor from_blob(void *data, const IntArray &shape, DataType dtype,
                        DataLayout layout = DataLayout::NCHW, const Place &place = {},
                        const Deleter &deleter = nullptr) {
    return from_blob(data, shape, {}, dtype, layout, place, deleter);
}

} // namespace paddle

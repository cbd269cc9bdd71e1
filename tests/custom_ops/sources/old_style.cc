// The spellings of 2021, one op for each.
#include "paddle/extension.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

using paddle::Tensor;
using Tensors = std::vector<Tensor>;

#define BUILD(name) PD_BUILD_OP(name).Inputs({"X"}).Outputs({"Out"}).SetKernelFn(PD_KERNEL(name))

Tensors typed_copy(const Tensor &x) { return {x.copy_to<int>(x.place())}; }
BUILD(typed_copy);

Tensors place_type(const Tensor &x) {
    PD_CHECK(x.place() == paddle::PlaceType::kCPU && paddle::PlaceType::kGPU != x.place());
    return {x.copy_to(paddle::PlaceType::kCPU, true)};
}
BUILD(place_type);

Tensors shaped_at_once(const Tensor &x) {
    Tensor out(x.place(), x.shape());
    std::copy_n(x.data<float>(), x.size(), out.data<float>());
    return {out};
}
BUILD(shaped_at_once);

Tensors kept_data(const Tensor &x) {
    Tensor out = x.copy_to(x.place(), true);
    for (int i = 0; i < 2; i++) out.mutable_data<float>()[i] += 0;
    return {out};
}
BUILD(kept_data);

Tensors flattened(const Tensor &x) {
    Tensor out = x.copy_to(x.place(), true);
    out.reshape({x.size()});
    return {out};
}
BUILD(flattened);

// Counts in int64, through a handle that was copied before there was memory.
Tensors shaped_later(const Tensor &x) {
    Tensor out(paddle::PlaceType::kCPU), early = out;
    out.reshape({1});
    out.mutable_data<float>()[0] = 0;
    out.reshape({2, x.size()});
    auto *values = out.mutable_data<int64_t>(x.place());
    std::iota(values, values + early.size(), 0);
    return {early};
}
BUILD(shaped_later);

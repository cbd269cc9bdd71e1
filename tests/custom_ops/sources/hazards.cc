// Ops that would end Paddle's process, and those that use what only this library has.
#include "paddle/extension.h"

using paddle::DataType;
using paddle::Tensor;
using Tensors = std::vector<Tensor>;

#define BUILD(name) PD_BUILD_OP(name).Outputs({"Out"}).SetKernelFn(PD_KERNEL(name))

Tensors gpu_half(const Tensor &x);

Tensors misbehave(const Tensor &x, const paddle::optional<Tensor> &absent, const std::string &how) {
    Tensors held = {paddle::zeros({1000}), x * 2};
    // NOLINTBEGIN(bugprone-std-exception-baseclass)
    if (how == "runtime_error") throw std::runtime_error("plain \xff");
    if (how == "text") throw "a literal";
    if (how == "string") throw std::string("a string");
    if (how == "integer") throw 7;
    // NOLINTEND(bugprone-std-exception-baseclass)
    if (how == "at") return {held.at(9)};
    if (how == "bad_alloc") throw std::bad_alloc();
    if (how == "huge") return {paddle::empty({int64_t{1} << 60})};
    if (how == "negative") return {paddle::empty({-1})};
    if (how == "rank") return {paddle::empty({1, 1, 1, 1, 1, 1, 1, 1, 1, 1})};
    if (how == "unsigned") return {x.cast(DataType::UINT32)};
    if (how == "absent") return {*absent};
    if (how == "axis") return {paddle::empty({x.dims()[5]})};
    if (how == "undefined") return {paddle::exp(Tensor())};
    if (how == "function") return {paddle::reshape(x, {7})};
    if (how == "gpu half") return gpu_half(x);
    try {
        paddle::reshape(x, {7});
    } catch (const std::exception &caught) {
        PD_CHECK(std::strstr(caught.what(), "reshape"));
    }
    return {held[1]};
}
BUILD(misbehave).Inputs({"X", paddle::Optional("Absent")}).Attrs({"how: std::string"});

Tensors greedy(const Tensor &x, const Tensor & /*undeclared*/) { return {x}; }
BUILD(greedy).Inputs({"X"});

Tensors on_threads(const Tensor &x) {
    Tensors rows(x.shape()[0]);
    std::vector<std::thread> threads;
    threads.reserve(rows.size());
    for (int i = 0; i < x.shape()[0]; i++)
        threads.emplace_back([&, i] { rows[i] = x.slice(i, i + 1) * i; });
    for (std::thread &thread : threads) thread.join();
    return {paddle::concat(rows)};
}
BUILD(on_threads).Inputs({"X"});

Tensors forever(const Tensor &x) {
    for (Tensor y = x;;) y = paddle::experimental::sum(y) + x;
}
BUILD(forever).Inputs({"X"});

Tensors remembered() {
    static const Tensor kept = paddle::ones({3});
    return {kept};
}
BUILD(remembered);

int blobs_alive = 0;

Tensors blob() {
    auto release = [](void *data) { delete[] static_cast<int *>(data), blobs_alive--; };
    return {paddle::from_blob(new int[2]{++blobs_alive, 5}, {2}, DataType::INT32,
                              phi::DataLayout::NCHW, paddle::CPUPlace(), release)};
}
BUILD(blob);

// Whether a kernel could spoil its input by writing to what a function gave it.
Tensors spoil_results(const Tensor &x) {
    namespace ex = paddle::experimental;
    for (Tensor result :
         {paddle::expand(x, x.shape()), paddle::split(x, {1, -1}, 0)[0], paddle::real(x),
          paddle::conj(x), paddle::flip(x, {}), paddle::unbind(x)[1], paddle::concat({x}),
          ex::add_n({x}), ex::dropout(x, paddle::none, 0, true)})
        std::fill_n(result.data<float>(), result.numel(), -1);
    return {x};
}
BUILD(spoil_results).Inputs({"X"});

template <class Short> Tensor narrowed(const Tensor &x, DataType dtype) {
    Tensor out = paddle::empty_like(x, dtype);
    for (int64_t i = 0; i < x.numel(); i++) out.data<Short>()[i] = Short(x.data<float>()[i]);
    return out;
}

Tensors convert_each(const Tensor &x, bool to_half) {
    if (x.dtype() == DataType::FLOAT32)
        return {to_half ? narrowed<paddle::float16>(x, DataType::FLOAT16)
                        : narrowed<paddle::bfloat16>(x, DataType::BFLOAT16)};
    Tensor out = paddle::empty_like(x, DataType::FLOAT32);
    PD_DISPATCH_FLOATING_AND_HALF_TYPES(
        x.dtype(), "convert_each",
        ([&] { std::copy_n(x.data<data_t>(), x.numel(), out.data<float>()); }));
    return {out};
}
BUILD(convert_each).Inputs({"X"}).Attrs({"to_half: bool"});

// Casts x where it lies, reads it on the CPU, and sends it back.
Tensors round_trip(const Tensor &x, int dtype, bool reads_in_place) {
    if (reads_in_place) x.data();
    Tensor host = x.cast(static_cast<DataType>(dtype)).copy_to(paddle::CPUPlace(), true);
    PD_CHECK(host.is_cpu() && host.data() != nullptr);
    return {host.copy_to(x.place(), false)};
}
BUILD(round_trip).Inputs({"X"}).Attrs({"dtype: int", "reads_in_place: bool"});

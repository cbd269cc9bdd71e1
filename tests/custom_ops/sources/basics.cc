// Ops that use each way to declare inputs, attributes and outputs. Paddle builds this file too.
#include "paddle/extension.h"

using paddle::DataType;
using paddle::Tensor;
using Tensors = std::vector<Tensor>;
using Shapes = std::vector<std::vector<int64_t>>;

template <class T> Tensor vector_of(const std::vector<T> &values, DataType dtype) {
    Tensor out = paddle::empty({static_cast<int64_t>(values.size())}, dtype, paddle::CPUPlace());
    std::copy(values.begin(), values.end(), out.data<T>());
    return out;
}

Tensor integers(const std::vector<int64_t> &values) { return vector_of(values, DataType::INT64); }

Shapes same_shape(const std::vector<int64_t> &shape) { return {shape}; }
std::vector<DataType> same_dtype(DataType dtype) { return {dtype}; }

// An eager call runs no infer function, but Paddle wants them when an op has several inputs.
#define BUILD(name)                                                                                \
    PD_BUILD_OP(name)                                                                              \
        .SetInferDtypeFn(PD_INFER_DTYPE(same_dtype))                                               \
        .SetKernelFn(PD_KERNEL(name))                                                              \
        .SetInferShapeFn(PD_INFER_SHAPE(same_shape))

#define DOUBLING(name, DISPATCH)                                                                   \
    Tensors name(const Tensor &x) {                                                                \
        Tensor out = paddle::empty_like(x);                                                        \
        DISPATCH(x.type(), #name, ([&] {                                                           \
                     for (int64_t i = 0; i < x.size(); i++)                                        \
                         out.data<data_t>()[i] = x.data<data_t>()[i] + x.data<data_t>()[i];        \
                 }));                                                                              \
        return {out};                                                                              \
    }                                                                                              \
    BUILD(name).Inputs({"X"}).Outputs({"Out"})

DOUBLING(floating, PD_DISPATCH_FLOATING_TYPES);
DOUBLING(integral, PD_DISPATCH_INTEGRAL_TYPES);
DOUBLING(complexes, PD_DISPATCH_COMPLEX_TYPES);
DOUBLING(floating_half, PD_DISPATCH_FLOATING_AND_HALF_TYPES);
DOUBLING(floating_integral, PD_DISPATCH_FLOATING_AND_INTEGRAL_TYPES);
DOUBLING(floating_complex, PD_DISPATCH_FLOATING_AND_COMPLEX_TYPES);
DOUBLING(any_number, PD_DISPATCH_FLOATING_AND_INTEGRAL_AND_COMPLEX_TYPES);

Tensors floating_grad(const Tensor &out_grad) { return {out_grad * 2}; }
PD_BUILD_GRAD_OP(floating)
    .Inputs({paddle::Grad("Out")})
    .Outputs({paddle::Grad("X")})
    .SetKernelFn(PD_KERNEL(floating_grad));
PD_BUILD_DOUBLE_GRAD_OP(floating)
    .Inputs({paddle::Grad(paddle::Grad("X"))})
    .Outputs({paddle::Grad(paddle::Grad("Out"))})
    .SetKernelFn(PD_KERNEL(floating_grad));

Tensors describe(const Tensor &x) {
    std::vector<int64_t> facts = x.shape();
    for (int axis = 0; axis < x.strides().size(); axis++)
        facts.insert(facts.end(), {x.dims()[axis], x.strides()[axis]});
    std::string name = phi::DataTypeToString(x.dtype());
    facts.insert(facts.end(), name.begin(), name.end());
    facts.insert(facts.end(),
                 {x.numel(), static_cast<int64_t>(x.dtype()), x.is_cpu(), x.is_gpu(), x.is_xpu(),
                  x.defined(), x.initialized(), Tensor().defined(), x.place() == paddle::CPUPlace(),
                  x.place() == paddle::GPUPlace(), static_cast<int64_t>(phi::SizeOf(x.dtype()))});
    return {integers(facts)};
}
BUILD(describe).Inputs({"X"}).Outputs({"Out"});

Tensors numbers(const Tensor & /*x*/, bool flag, int small, const int64_t &large, float single,
                double wide) {
    return {integers({flag, small, large}), vector_of<double>({single, wide}, DataType::FLOAT64)};
}
BUILD(numbers)
    .Inputs({"X"})
    .Outputs({"Integers", "Reals"})
    .Attrs({"flag: bool", "Small:int", "large : int64_t", "single: float", "wide: double"});

// NOLINTNEXTLINE(performance-unnecessary-value-param): kernels may take these by value
Tensors lists(const Tensor & /*x*/, std::string text, const std::vector<int> &ints,
              std::vector<int64_t> longs, const std::vector<float> &floats,
              const std::vector<std::string> &texts) {
    for (const std::string &more : texts) text += "," + more;
    longs.insert(longs.end(), ints.begin(), ints.end());
    for (char letter : text) longs.push_back(static_cast<uint8_t>(letter));
    return {integers(longs), vector_of(floats, DataType::FLOAT32)};
}
BUILD(lists)
    .Inputs({"X"})
    .Outputs({"Integers", "Reals"})
    .Attrs({"text: std::string", "ints: std::vector<int>", "longs: std::vector<int64_t>",
            "floats: std::vector<float>", "texts: std::vector<std::string>"});

Tensors misdeclared(const Tensor &x, int /*count*/) { return {x}; }
BUILD(misdeclared).Inputs({"X"}).Outputs({"Out"}).Attrs({"count: float"});

Tensors gathered(const Tensor &x, const Tensors &many, const paddle::optional<Tensor> &maybe,
                 const paddle::optional<Tensors> &maybe_many) {
    Tensors all = many;
    all.push_back(x);
    if (maybe) all.insert(all.end(), {*maybe, maybe.get(), maybe->cast(x.dtype())});
    if (maybe_many) all.insert(all.end(), maybe_many->begin(), maybe_many->end());
    return {paddle::concat(all)};
}
BUILD(gathered)
    .Inputs({"X", paddle::Vec("Many"), paddle::Optional("Maybe"),
             paddle::Optional(paddle::Vec("Others"))})
    .Outputs({"Out"});

void add_one(Tensor &x) {
    for (int64_t i = 0; i < x.numel(); i++) x.data<float>()[i] += 1;
}
BUILD(add_one).Inputs({"X"}).Outputs({"Out"}).SetInplaceMap({{"X", "Out"}});

Tensors mixed_outputs(Tensor &x, paddle::optional<Tensor> &y) {
    add_one(x);
    if (y) add_one(*y);
    return {x * 2, x * 3};
}
BUILD(mixed_outputs)
    .Inputs({"X", paddle::Optional("Y")})
    .Outputs({"Twice", paddle::Optional("NewY"), "NewX", "Thrice"})
    .SetInplaceMap({{"X", "NewX"}, {paddle::Optional("Y"), paddle::Optional("NewY")}});

void add_one_to_each(Tensors &xs) {
    for (Tensor &x : xs) add_one(x);
}
BUILD(add_one_to_each)
    .Inputs({paddle::Vec("X")})
    .Outputs({paddle::Vec("Out")})
    .SetInplaceMap({{paddle::Vec("X"), paddle::Vec("Out")}});

Tensors write_anyway(const Tensor &x, Tensor &y) {
    const_cast<float *>(x.data<float>())[0] = -1;
    static_cast<float *>(y.data())[0] = -2;
    return {x};
}
BUILD(write_anyway).Inputs({"X", "Y"}).Outputs({"Out"});

Tensors leave_out(const Tensor &x) { return {x, Tensor()}; }
BUILD(leave_out).Inputs({"X"}).Outputs({"Out", paddle::Optional("Spare")});

// Writes a number through each way to get another handle, to show which share memory.
Tensors sharing(Tensor &x) {
    Tensor copy = paddle::zeros({2, 4}), whole = paddle::zeros({8});
    copy.copy_(x, x.place(), true);
    Tensors handles = {x,
                       x.slice(1, 2),
                       paddle::reshape(x, {-1}),
                       x.contiguous(),
                       x.cast(x.dtype()),
                       x.copy_to(x.place(), true),
                       paddle::experimental::cast(x, x.dtype()),
                       copy,
                       paddle::tile(x, {1})};
    std::vector<int64_t> shared;
    for (Tensor &handle : handles) {
        paddle::experimental::fill_(x, 0);
        handle.data<float>()[0] = 1;
        shared.push_back(*x.sum().data<float>() != 0);
    }
    return {integers(shared), copy};
}
BUILD(sharing).Inputs({"X"}).Outputs({"Shared", "Copy"});

Tensors converted(const Tensor &x, int dtype) {
    return {x.cast(static_cast<DataType>(dtype)).copy_to(paddle::CPUPlace(), false)};
}
BUILD(converted).Inputs({"X"}).Outputs({"Out"}).Attrs({"dtype: int"});

Tensors made(const Tensor &x) {
    int rows = 2;
    int64_t columns = x.shape()[0];
    return {paddle::zeros({rows, columns}), paddle::ones(x.shape()),
            paddle::full({}, 1.5, DataType::FLOAT64),
            paddle::full({3}, true, DataType::BOOL, paddle::CPUPlace()),
            paddle::full(std::vector<int>{2}, 2.75, DataType::INT32)};
}
BUILD(made).Inputs({"X"}).Outputs({"A", "B", "C", "D", "E"});

Tensors small_types(const Tensor &x) {
    Tensor halves = paddle::empty({3}, DataType::FLOAT16),
           brains = paddle::empty({3}, DataType::BFLOAT16),
           parts = paddle::empty({2}, DataType::COMPLEX64);
    float a = x.data<float>()[1], b = x.data<float>()[3];
    auto *h = halves.data<paddle::float16>();
    h[0] = static_cast<phi::dtype::float16>(a);
    h[1] = h[0] * paddle::float16(b) - paddle::float16(0.5);
    h[2] = std::max(h[0], std::numeric_limits<paddle::float16>::max());
    auto *w = brains.data<phi::dtype::bfloat16>();
    w[0] = paddle::bfloat16(b);
    w[1] = -w[0];
    w[2] = static_cast<float>(w[1]) / 4;
    auto *z = parts.data<paddle::complex64>();
    z[0] = paddle::complex64(a, b) * paddle::complex64(0, 1);
    z[1].real = z[0].imag, z[1].imag = static_cast<float>(h[1]);
    return {halves, brains, parts};
}
BUILD(small_types).Inputs({"X"}).Outputs({"Halves", "Brains", "Parts"});

Tensors failing(const Tensor &x, const std::string &how) {
    namespace errors = common::errors;
    Tensor held = paddle::zeros({1000});
    PD_CHECK(how != "check", "it has ", x.numel(), " elements");
    PD_CHECK(how != "bare check");
    if (how == "throw") PD_THROW("thrown ", 7);
    if (how == "dtype") x.data<double>();
    if (how == "empty slice") x.slice(1, 1);
    if (how == "mixed") return {x + x.cast(DataType::INT32)};
    if (how == "undefined") return {Tensor()};
    if (how == "too many") return {x, x};
    PADDLE_ENFORCE_NE(how, "invalid", errors::InvalidArgument("%d is not %s", x.numel(), "odd"));
    PADDLE_ENFORCE_EQ(how == "range", false, phi::errors::OutOfRange("past %.2f", 1.5));
    if (how == "unimplemented") PADDLE_THROW(errors::Unimplemented("not yet"));
    if (how == "precondition") PADDLE_THROW(errors::PreconditionNotMet("too soon"));
    if (how == "fatal") PADDLE_THROW(errors::Fatal("the end"));
    return {x};
}
BUILD(failing).Inputs({"X"}).Outputs({"Out"}).Attrs({"how: std::string"});

Tensors filled(const Tensor &x, int64_t value) {
    Tensor y = paddle::empty_like(x);
    return {paddle::full({1}, value, x.dtype()), paddle::experimental::fill_(y, value)};
}
PD_BUILD_OP(filled)
    .Inputs({"X"})
    .Outputs({"Full", "Filled"})
    .Attrs({"value: int64_t"})
    .SetKernelFn(PD_KERNEL(filled));

HOSTDEVICE inline int first_of(const int *PADDLE_RESTRICT values, int count UNUSED) {
    return UNLIKELY(!values) ? 0 : *values;
}

// Small names that come with the header. Each check holds in Paddle too.
Tensors small_names(const Tensor &matrix) {
    using Half = paddle::float16;
    using Limits = std::numeric_limits<Half>;
    std::deque<std::variant<int, std::any>> unincluded{3};
    PD_CHECK(first_of(&std::get<int>(unincluded[0]), 1) == 3);

    PD_CHECK(std::max(Half(1), std::abs(Half(-2))) == phi::dtype::raw_uint16_to_float16(0x4000));
    PD_CHECK(Limits::max_exponent == 16 && Limits::min_exponent == -13 && Limits::digits10 == 3);
    PD_CHECK(std::isnan(paddle::complex64(0, NAN)) && !std::isinf(paddle::complex64(1, 2)));

    common::DDim dims = common::make_ddim({2, 3, 4});
    PD_CHECK(phi::slice_ddim(dims, 1, 3) == common::make_ddim({3, 4}));
    PD_CHECK(common::flatten_to_2d(dims, 2) == common::make_ddim({6, 4}));
    PD_CHECK(common::stride(dims) == common::make_ddim({12, 4, 1}));

    std::set<paddle::Place> places{matrix.place(), paddle::GPUPlace(0), paddle::GPUPlace(1)};
    PD_CHECK(places.size() == 3 && !matrix.is_sparse_coo_tensor());
    PD_CHECK(!paddle::make_optional(false, matrix));
    PD_CHECK(paddle::string::Sprintf("%03d|%-3d|%5.1f|%s", 7, 7, 0.25F, matrix.layout()) ==
             "007|7  |  0.2|NCHW");
    PADDLE_ENFORCE_LE_INT_MAX(matrix.numel(), "the count");
    PD_VISIT_BOOL_AND_FLOATING_AND_INTEGRAL_TYPES(matrix.dtype(), "small_names",
                                                  ([&] { matrix.data<data_t>(); }));
    return {matrix};
}
PD_BUILD_OP(small_names).Inputs({"X"}).Outputs({"Out"}).SetKernelFn(PD_KERNEL(small_names));

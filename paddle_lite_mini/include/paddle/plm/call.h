// Calls a function of the package by its name, which makes most tensor functions one line.
#pragma once

#include <array>
#include <tuple>

#include "tensor.h"

namespace paddle::plm {

// Borrows its tensors and text, which last until the end of the call's statement.
class Argument {
  public:
    Argument(none_t = {}) {}
    Argument(const Tensor &x) { set(PLM_KIND_TENSOR).tensor = x.handle(); }
    Argument(const optional<Tensor> &x) : Argument(x ? Argument(*x) : Argument()) {}
    Argument(const char *text) {
        set(PLM_KIND_TEXT).text = {text, static_cast<int64_t>(std::strlen(text))};
    }
    Argument(const std::string &text) : Argument(text.c_str()) {}
    Argument(const Place &place) { set(PLM_KIND_PLACE).place = to_c(place); }
    Argument(DataType dtype) {
        if (dtype != DataType::UNDEFINED) set(PLM_KIND_DTYPE).dtype = to_c(dtype);
    }

    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    Argument(T number) : Argument(Scalar(number)) {}
    Argument(const Scalar &number) {
        auto z = number.to<complex128>();
        switch (number.dtype()) {
        case DataType::BOOL: set(PLM_KIND_BOOL).integer = number.to<bool>(); break;
        case DataType::INT64: set(PLM_KIND_INTEGER).integer = number.to<int64_t>(); break;
        case DataType::FLOAT64: set(PLM_KIND_REAL).real = z.real; break;
        default: set(PLM_KIND_COMPLEX).parts[0] = z.real, value_.of.parts[1] = z.imag;
        }
    }

    template <class T> Argument(const std::vector<T> &items) {
        set(PLM_KIND_LIST);
        for (const T &item : items) items_.push_back(Argument(item).value_);
    }
    Argument(const IntArray &items) : Argument(items.GetData()) {}

    friend Argument keyword(const char *name, Argument argument);

    PlmValue value() const {
        PlmValue value = value_;
        if (value.kind == PLM_KIND_LIST)
            value.of.list = {const_cast<PlmValue *>(items_.data()),
                             static_cast<int64_t>(items_.size())};
        return value;
    }

  private:
    decltype(PlmValue::of) &set(PlmKind kind) {
        value_.kind = kind;
        return value_.of;
    }

    PlmValue value_{};
    std::vector<PlmValue> items_;
};

using Arguments = std::initializer_list<Argument>;

inline Argument keyword(const char *name, Argument argument) {
    argument.value_.keyword = name;
    return argument;
}

// Where C++ says "all" with an empty list, Python says None.
inline Argument or_none(const IntArray &items) { return items.size() ? items : Argument(); }

// A number takes the kind of the tensor that it meets, since nothing is promoted in C++.
inline Scalar number_for(DataType dtype, const Scalar &number) {
    if (dtype == DataType::BOOL) return number.to<bool>();
    return is_integral(dtype) ? number.to<int64_t>() : number;
}

// An element wraps as in C++, where Python would refuse it: -1 is 255 in uint8.
inline Scalar element_for(DataType dtype, const Scalar &number) {
    switch (dtype) {
    case DataType::UINT8: return static_cast<uint8_t>(number.to<int64_t>());
    case DataType::INT8: return static_cast<int8_t>(number.to<int64_t>());
    case DataType::INT16: return static_cast<int16_t>(number.to<int64_t>());
    case DataType::INT32: return number.to<int32_t>();
    default: return number_for(dtype, number);
    }
}

inline Tensor tensor_in(const PlmValue &value) {
    if (value.kind != PLM_KIND_TENSOR) return {};
    return Tensor::adopt(api().retain(value.of.tensor));
}

class Call {
  public:
    Call(const char *name, const Argument arguments[], size_t count) : arguments_(count) {
        for (size_t i = 0; i < count; i++) arguments_[i] = arguments[i].value();
        attempt(api().call, name, arguments_.data(), static_cast<int32_t>(count), &result_);
    }
    Call(const char *name, Arguments arguments) : Call(name, arguments.begin(), arguments.size()) {}
    Call(const Call &) = delete;
    ~Call() { enter(imported_api()->release_value, &result_); }

    const PlmValue &result() const { return result_; }

    // Python gives a view where it can. A kernel expects contiguous memory of the result's own.
    Tensor own(const PlmValue &value) const {
        Tensor x = tensor_in(value);
        bool is_own = x.is_contiguous() && api().is_writable(x.handle());
        for (const PlmValue &argument : arguments_) is_own = is_own && !holds(argument, x.handle());
        return is_own ? x : x.copy_to(x.place(), true);
    }

  private:
    static bool holds(const PlmValue &value, const PlmTensor *x) {
        if (value.kind == PLM_KIND_TENSOR) return api().shares_memory(value.of.tensor, x);
        return value.kind == PLM_KIND_LIST &&
               std::any_of(value.of.list.items, value.of.list.items + value.of.list.count,
                           [x](const PlmValue &item) { return holds(item, x); });
    }

    std::vector<PlmValue> arguments_;
    PlmValue result_{};
};

[[gnu::noinline]] inline Tensor call(const char *name, Arguments arguments) {
    Call done(name, arguments);
    return done.own(done.result());
}

// For a function whose result shares its input's memory in Paddle too.
[[gnu::noinline]] inline Tensor view(const char *name, Arguments arguments) {
    return tensor_in(Call(name, arguments).result());
}

[[gnu::noinline]] inline std::vector<Tensor> call_for_list(const char *name, Arguments arguments) {
    Call done(name, arguments);
    const PlmValue &result = done.result();
    if (result.kind != PLM_KIND_LIST) return {done.own(result)};
    std::vector<Tensor> tensors(result.of.list.count);
    for (size_t i = 0; i < tensors.size(); i++) tensors[i] = done.own(result.of.list.items[i]);
    return tensors;
}

// Results that Python does not give, such as those that Paddle keeps for a gradient, are empty.
template <size_t count> auto call_for_tuple(const char *name, Arguments arguments) {
    std::vector<Tensor> given = call_for_list(name, arguments);
    std::array<Tensor, count> parts;
    std::copy_n(given.begin(), std::min(count, given.size()), parts.begin());
    return std::apply([](auto &...each) { return std::make_tuple(each...); }, parts);
}

// The in-place form of a function: its result goes into x's memory, if it fits.
inline Tensor &update(Tensor &x, const Tensor &result) {
    if (!x.initialized() || x.dtype() != result.dtype() || x.dims() != result.dims())
        return x.become(result);
    attempt(api().assign, x.handle(), result.handle());
    return x;
}

} // namespace paddle::plm

// PD_KERNEL, which hands an op's arguments to a C++ function and collects what it returns.
#pragma once

#include <tuple>

#include "functions/creation.h"
#include "op_builder.h"

namespace paddle::plm {

// The types of attributes: how one is declared, and how its value is read.
template <class T> struct Attribute;

#define PLM_ATTRIBUTE_TYPES(ROW)                                                                   \
    ROW(bool, PLM_KIND_BOOL, 0, value.of.integer != 0)                                             \
    ROW(int, PLM_KIND_INTEGER, PLM_32_BITS, static_cast<int>(value.of.integer))                    \
    ROW(int64_t, PLM_KIND_INTEGER, 0, value.of.integer)                                            \
    ROW(float, PLM_KIND_REAL, 0, static_cast<float>(value.of.real))                                \
    ROW(double, PLM_KIND_REAL, 0, value.of.real)                                                   \
    ROW(std::string, PLM_KIND_TEXT, 0, std::string(value.of.text.bytes, value.of.text.length))

#define PLM_ROW(T, kind, flags, reading)                                                           \
    template <> struct Attribute<T> {                                                              \
        static constexpr const char *name = #T, *list_name = "std::vector<" #T ">";                \
        static T read(const PlmValue &value) { return reading; }                                   \
    };
PLM_ATTRIBUTE_TYPES(PLM_ROW)
#undef PLM_ROW

template <class T> struct Attribute<std::vector<T>> {
    static constexpr const char *name = Attribute<T>::list_name;

    static std::vector<T> read(const PlmValue &value) {
        std::vector<T> items(value.of.list.count);
        for (size_t i = 0; i < items.size(); i++)
            items[i] = Attribute<T>::read(value.of.list.items[i]);
        return items;
    }
};

class KernelCall {
  public:
    KernelCall(const Op &op, const PlmValue arguments[], PlmValue results[])
        : op_(op), arguments_(arguments), results_(results) {}

    // Each call gives the kernel's next argument.
    template <class T> void take(T &attribute) {
        attribute = Attribute<T>::read(next_attribute(Attribute<T>::name));
    }
    [[gnu::noinline]] void take(Tensor &x) { x = single(next_input()); }
    void take(std::vector<Tensor> &xs) { xs = several(next_input()); }
    void take(optional<Tensor> &x) {
        if (const PlmValue &value = next_input(); value.kind != PLM_KIND_NONE) x = single(value);
    }
    void take(optional<std::vector<Tensor>> &xs) {
        if (const PlmValue &value = next_input(); value.kind != PLM_KIND_NONE) xs = several(value);
    }

    // Each call gets the next argument as the kernel left it, for the outputs that are in place.
    template <class T> void keep(const T & /*attribute*/) {}
    [[gnu::noinline]] void keep(const Tensor &x) { keep_input(x); }
    void keep(const std::vector<Tensor> &xs) { keep_input(xs); }
    template <class T> void keep(const optional<T> &x) {
        x ? keep_input(*x) : void(inputs_kept_++);
    }

    // Fills the other outputs.
    [[gnu::noinline]] void finish(const std::vector<Tensor> &returned) {
        const std::vector<int> &inputs = op_.input_of_output;
        size_t wanted = std::count(inputs.begin(), inputs.end(), -1), next = 0;
        for (size_t i = 0; i < inputs.size(); i++) {
            if (inputs[i] >= 0) continue;
            if (wanted == 1 && has_mark(op_.outputs[i], "@VECTOR"))
                store(i, returned, results_[i]);
            else if (returned.size() == wanted)
                store(i, returned[next++], results_[i]);
            else
                refuse_count(returned.size(), wanted);
        }
        if (!wanted && !returned.empty()) refuse_count(returned.size(), wanted);
    }

  private:
    const PlmValue &next_input() {
        if (inputs_taken_ == op_.inputs.size())
            fail(PLM_RUNTIME_ERROR,
                 {"its kernel takes more inputs than the ", inputs_taken_, " that it declares"});
        return arguments_[inputs_taken_++];
    }

    const PlmValue &next_attribute(const char *type) {
        size_t index = attributes_taken_++;
        if (index == op_.attributes.size())
            fail(PLM_RUNTIME_ERROR,
                 {"its kernel takes more attributes than the ", index, " that it declares"});
        if (op_.attribute_types[index] != type)
            fail(PLM_OS_ERROR,
                 {"it declares \"", op_.attributes[index], "\", but its kernel takes ", type});
        return arguments_[op_.inputs.size() + index];
    }

    Tensor single(const PlmValue &value) const {
        if (value.kind == PLM_KIND_LIST)
            fail(PLM_RUNTIME_ERROR, {"it declares ", op_.inputs[inputs_taken_ - 1],
                                     ", but its kernel takes one tensor"});
        return tensor_in(value);
    }

    static std::vector<Tensor> several(const PlmValue &value) {
        if (value.kind == PLM_KIND_TENSOR) return {tensor_in(value)};
        std::vector<Tensor> tensors(value.kind == PLM_KIND_LIST ? value.of.list.count : 0);
        for (size_t i = 0; i < tensors.size(); i++) tensors[i] = tensor_in(value.of.list.items[i]);
        return tensors;
    }

    template <class T> void keep_input(const T &input) {
        int index = inputs_kept_++;
        for (size_t i = 0; i < op_.outputs.size(); i++)
            if (op_.input_of_output[i] == index && arguments_[index].kind != PLM_KIND_NONE)
                store(i, input, results_[i]);
    }

    [[gnu::noinline]] void store(size_t output, const Tensor &x, PlmValue &result) const {
        if (!x.initialized() && !has_mark(op_.outputs[output], "@OPTIONAL"))
            fail(PLM_VALUE_ERROR,
                 {"its kernel left the output ", op_.outputs[output], " undefined"});
        result.of.tensor = api().retain((x.initialized() ? x : experimental::empty({0})).handle());
        result.kind = PLM_KIND_TENSOR;
    }

    [[gnu::noinline]] void store(size_t output, const std::vector<Tensor> &xs,
                                 PlmValue &result) const {
        attempt(api().new_list, static_cast<int64_t>(xs.size()), &result);
        for (size_t i = 0; i < xs.size(); i++) store(output, xs[i], result.of.list.items[i]);
    }

    [[noreturn]] static void refuse_count(size_t returned, size_t wanted) {
        fail(PLM_RUNTIME_ERROR, {"its kernel returned ", returned, " tensors, but it declares ",
                                 wanted, " outputs that are not in place"});
    }

    const Op &op_;
    const PlmValue *arguments_;
    PlmValue *results_;
    size_t inputs_taken_ = 0, attributes_taken_ = 0;
    int inputs_kept_ = 0;
};

template <class Result, class... Parameters>
void run(Result (*function)(Parameters...), KernelCall &call) {
    std::tuple<std::decay_t<Parameters>...> values;
    std::apply(
        [&](auto &...arguments) {
            (call.take(arguments), ...);
            if constexpr (std::is_void_v<Result>)
                function(arguments...), call.finish({});
            else
                call.finish(function(arguments...));
            (call.keep(arguments), ...);
        },
        values);
}

template <auto function> void kernel_of(KernelCall &call) { run(function, call); }

} // namespace paddle::plm

#define PD_KERNEL(...) (&::paddle::plm::kernel_of<&__VA_ARGS__>)

// PD_BUILD_OP, which declares an op while its library loads.
#pragma once

#include <unordered_map>

#include "bridge.h"

namespace paddle::plm {

class KernelCall;
using Kernel = void (*)(KernelCall &);

struct Op {
    const char *name;
    std::vector<std::string> inputs, outputs, attributes;
    std::vector<std::string> written_inputs, written_outputs; // the in-place map, pair by pair
    Kernel kernel = nullptr;
    Op *next = nullptr;

    // What module.h works out from the above.
    bool is_settled = false;
    std::vector<std::string> parameter_names, attribute_types;
    std::vector<PlmParameter> parameters;
    std::vector<int> input_of_output; // -1 unless the output is in place
};

// Ops are never freed, since a daemon thread may be inside one at exit.
PLM_LOCAL inline Op *declared_ops = nullptr;

inline bool has_mark(const std::string &name, const char *mark) {
    return name.find(mark) != std::string::npos;
}

// Stands for an infer function. An eager call runs none, so any signature is accepted.
struct Unused {
    template <class Function> Unused(Function) {}
};

} // namespace paddle::plm

namespace paddle {

inline std::string Grad(const std::string &name) { return name + "@GRAD"; }
inline std::string Vec(const std::string &name) { return name + "@VECTOR"; }
inline std::string New(const std::string &name) { return name + "@NEW"; }
inline std::string Optional(const std::string &name) { return name + "@OPTIONAL"; }

class OpMetaInfoBuilder {
  public:
    // Only the derivative of order 0 becomes a function.
    [[gnu::cold]] OpMetaInfoBuilder(const char *name, int order) {
        if (order > 0) return;
        op_ = new plm::Op();
        op_->name = name;
        op_->next = std::exchange(plm::declared_ops, op_);
    }

    OpMetaInfoBuilder &Inputs(std::vector<std::string> names) {
        return set(&plm::Op::inputs, names);
    }
    OpMetaInfoBuilder &Outputs(std::vector<std::string> names) {
        return set(&plm::Op::outputs, names);
    }
    OpMetaInfoBuilder &Attrs(std::vector<std::string> names) {
        return set(&plm::Op::attributes, names);
    }
    OpMetaInfoBuilder &SetKernelFn(plm::Kernel kernel) { return set(&plm::Op::kernel, kernel); }
    OpMetaInfoBuilder &SetInferShapeFn(plm::Unused) { return *this; }
    OpMetaInfoBuilder &SetInferDtypeFn(plm::Unused) { return *this; }

    OpMetaInfoBuilder &SetInplaceMap(const std::unordered_map<std::string, std::string> &pairs) {
        if (!op_) return *this;
        for (const auto &[input, output] : pairs) {
            op_->written_inputs.push_back(input);
            op_->written_outputs.push_back(output);
        }
        return *this;
    }

  private:
    template <class T> OpMetaInfoBuilder &set(T plm::Op::*member, T &value) {
        if (op_) std::swap(op_->*member, value);
        return *this;
    }

    plm::Op *op_ = nullptr;
};

} // namespace paddle

#define PLM_BUILD(name, order)                                                                     \
    [[maybe_unused]] static ::paddle::OpMetaInfoBuilder plm_op_##order##_##name =                  \
        ::paddle::OpMetaInfoBuilder(#name, order)

#define PD_BUILD_OP(name) PLM_BUILD(name, 0)
#define PD_BUILD_GRAD_OP(name) PLM_BUILD(name, 1)
#define PD_BUILD_DOUBLE_GRAD_OP(name) PLM_BUILD(name, 2)

#define PD_INFER_SHAPE(...) (&__VA_ARGS__)
#define PD_INFER_DTYPE(...) (&__VA_ARGS__)

// Activations. Several have other defaults than in Python.
#pragma once

#include "elementwise.h"

namespace paddle::experimental {

inline Tensor relu(const Tensor &x) { return plm::call("nn.functional.relu", {x}); }
inline Tensor &relu_(Tensor &x) { return plm::update(x, relu(x)); }
inline Tensor silu(const Tensor &x) { return plm::call("nn.functional.silu", {x}); }
inline Tensor &silu_(Tensor &x) { return plm::update(x, silu(x)); }
inline Tensor swish(const Tensor &x) { return silu(x); }
inline Tensor relu6(const Tensor &x) { return plm::call("nn.functional.relu6", {x}); }
inline Tensor hardswish(const Tensor &x) { return plm::call("nn.functional.hardswish", {x}); }
inline Tensor logsigmoid(const Tensor &x) { return plm::call("nn.functional.log_sigmoid", {x}); }
inline Tensor mish(const Tensor &x, float /*threshold*/) {
    return plm::call("nn.functional.mish", {x});
}
inline Tensor gelu(const Tensor &x, bool approximate = false) {
    return plm::call("nn.functional.gelu", {x, approximate});
}

inline Tensor elu(const Tensor &x, float alpha = 1) {
    return plm::call("nn.functional.elu", {x, alpha});
}
inline Tensor &elu_(Tensor &x, float alpha = 1) { return plm::update(x, elu(x, alpha)); }

inline Tensor hardtanh(const Tensor &x, float min = 0, float max = 24) { return clip(x, min, max); }
inline Tensor &hardtanh_(Tensor &x, float min = 0, float max = 24) { return clip_(x, min, max); }

inline Tensor leaky_relu(const Tensor &x, double slope = 0.02) {
    return plm::call("nn.functional.leaky_relu", {x, slope});
}
inline Tensor &leaky_relu_(Tensor &x, double slope = 0.02) {
    return plm::update(x, leaky_relu(x, slope));
}

inline Tensor hardsigmoid(const Tensor &x, float slope = 0.2F, float offset = 0.5F) {
    return plm::call("nn.functional.hardsigmoid", {x, slope, offset});
}
inline Tensor selu(const Tensor &x, float scale = 1.0507009873554805F,
                   float alpha = 1.6732632423543772F) {
    return plm::call("nn.functional.selu", {x, scale, alpha});
}
inline Tensor softplus(const Tensor &x, double beta = 1, double threshold = 20) {
    return plm::call("nn.functional.softplus", {x, beta, threshold});
}

inline Tensor prelu(const Tensor &x, const Tensor &alpha, const std::string &data_format = "NCHW",
                    const std::string &mode = "all") {
    if (mode == "element") return where(plm::call("greater_than", {x, 0}), x, multiply(x, alpha));
    return plm::call("nn.functional.prelu", {x, alpha, data_format});
}

inline Tensor softmax(const Tensor &x, int axis) {
    return plm::call("nn.functional.softmax", {x, axis});
}
inline Tensor &softmax_(Tensor &x, int axis) { return plm::update(x, softmax(x, axis)); }
inline Tensor log_softmax(const Tensor &x, int axis = -1) {
    return plm::call("nn.functional.log_softmax", {x, axis});
}

inline Tensor softsign(const Tensor &x) { return plm::call("nn.functional.softsign", {x}); }
inline Tensor celu(const Tensor &x, float alpha = 1) {
    return plm::call("nn.functional.celu", {x, alpha});
}
inline Tensor hardshrink(const Tensor &x, float threshold = 0.5F) {
    return plm::call("nn.functional.hardshrink", {x, threshold});
}
inline Tensor softshrink(const Tensor &x, float threshold = 0.5F) {
    return plm::call("nn.functional.softshrink", {x, threshold});
}
inline Tensor thresholded_relu(const Tensor &x, float threshold = 1, float value = 0) {
    return plm::call("nn.functional.thresholded_relu", {x, threshold, value});
}
inline Tensor &thresholded_relu_(Tensor &x, float threshold = 1, float value = 0) {
    return plm::update(x, thresholded_relu(x, threshold, value));
}
inline Tensor rrelu(const Tensor &x, float lower = 1.0F / 8, float upper = 1.0F / 3,
                    bool is_test = false) {
    return plm::call("nn.functional.rrelu", {x, lower, upper, !is_test});
}
inline Tensor maxout(const Tensor &x, int groups, int axis = 1) {
    return plm::call("nn.functional.maxout", {x, groups, axis});
}
inline Tensor swiglu(const Tensor &x, const optional<Tensor> &y) {
    return plm::call("nn.functional.swiglu", {x, y});
}
inline Tensor gumbel_softmax(const Tensor &x, float temperature = 1, bool hard = false,
                             int axis = -1) {
    return plm::call("nn.functional.gumbel_softmax", {x, temperature, hard, axis});
}

} // namespace paddle::experimental

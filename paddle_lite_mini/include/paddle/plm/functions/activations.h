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

} // namespace paddle::experimental

// Losses. The results that Paddle keeps for the gradient are empty.
#pragma once

#include "../call.h"

namespace paddle::experimental {

inline Tensor label_smooth(const Tensor &label, const optional<Tensor> &prior_dist,
                           float epsilon = 0) {
    return plm::call("nn.functional.label_smooth", {label, prior_dist, epsilon});
}
inline Tensor log_loss(const Tensor &input, const Tensor &label, float epsilon) {
    return plm::call("nn.functional.log_loss", {input, label, epsilon});
}
inline std::tuple<Tensor, Tensor> nll_loss(const Tensor &input, const Tensor &label,
                                           const optional<Tensor> &weight,
                                           int64_t ignore_index = -100,
                                           const std::string &reduction = "mean") {
    return plm::call_for_tuple<2>("nn.functional.nll_loss",
                                  {input, label, weight, ignore_index, reduction});
}
inline std::tuple<Tensor, Tensor, Tensor>
hsigmoid_loss(const Tensor &x, const Tensor &label, const Tensor &weight,
              const optional<Tensor> &bias, const optional<Tensor> &path,
              const optional<Tensor> &code, int num_classes, bool /*is_sparse*/) {
    return plm::call_for_tuple<3>("nn.functional.hsigmoid_loss",
                                  {x, label, num_classes, weight, bias, path, code});
}

} // namespace paddle::experimental

// The functions behind layers: convolutions, pools, norms and resizing.
#pragma once

#include <tuple>

#include "shapes.h"

namespace paddle::plm {

inline Argument padding(const std::string &algorithm, const IntArray &amounts) {
    return algorithm == "EXPLICIT" ? Argument(amounts) : algorithm;
}

// C++ callers say "NCHW" for channels first, whatever the rank.
inline const char *layout(const Tensor &x, const std::string &data_format) {
    bool is_last = !data_format.empty() && data_format.back() == 'C';
    switch (x.dims().size()) {
    case 3: return is_last ? "NWC" : "NCW";
    case 5: return is_last ? "NDHWC" : "NCDHW";
    default: return is_last ? "NHWC" : "NCHW";
    }
}

// The first of these that is given decides: size_tensor, out_size, a scale, and the sizes.
inline Tensor resize(const char *mode, const Tensor &x, const optional<Tensor> &out_size,
                     const optional<std::vector<Tensor>> &size_tensor,
                     const optional<Tensor> &scale_tensor, const std::string &data_format,
                     std::vector<int64_t> sizes, const std::vector<double> &scale,
                     bool align_corners, int align_mode) {
    Argument size, factor;
    sizes.erase(sizes.begin(), sizes.end() - std::clamp(x.dims().size() - 2, 0, 3));
    if (size_tensor)
        size = IntArray(*size_tensor);
    else if (out_size)
        size = IntArray(*out_size);
    else if (scale_tensor)
        factor = scale_tensor->numel() == 1 ? Argument(Scalar(*scale_tensor)) : *scale_tensor;
    else if (!scale.empty() && scale[0] > 0)
        factor = scale;
    else
        size = sizes;
    return call("nn.functional.interpolate",
                {x, size, factor, mode, align_corners, align_mode, layout(x, data_format)});
}

} // namespace paddle::plm

namespace paddle::experimental {

inline Tensor conv2d(const Tensor &x, const Tensor &filter, const IntArray &strides = {1, 1},
                     const IntArray &paddings = {0, 0}, const std::string &algorithm = "EXPLICIT",
                     const IntArray &dilations = {1, 1}, int groups = 1,
                     const std::string &data_format = "NCHW") {
    return plm::call("nn.functional.conv2d",
                     {x, filter, none, strides, plm::padding(algorithm, paddings), dilations,
                      groups, plm::layout(x, data_format)});
}
inline Tensor depthwise_conv2d(const Tensor &x, const Tensor &filter,
                               const IntArray &strides = {1, 1}, const IntArray &paddings = {0, 0},
                               const std::string &algorithm = "EXPLICIT", int groups = 1,
                               const IntArray &dilations = {1, 1},
                               const std::string &data_format = "NCHW") {
    return conv2d(x, filter, strides, paddings, algorithm, dilations, groups, data_format);
}
inline Tensor conv3d(const Tensor &x, const Tensor &filter, const IntArray &strides = {1, 1, 1},
                     const IntArray &paddings = {0, 0, 0},
                     const std::string &algorithm = "EXPLICIT", int groups = 1,
                     const IntArray &dilations = {1, 1, 1},
                     const std::string &data_format = "NCDHW") {
    return plm::call("nn.functional.conv3d",
                     {x, filter, none, strides, plm::padding(algorithm, paddings), dilations,
                      groups, plm::layout(x, data_format)});
}

inline Tensor conv2d_transpose(const Tensor &x, const Tensor &filter,
                               const IntArray &strides = {1, 1}, const IntArray &paddings = {0, 0},
                               const IntArray &output_padding = {},
                               const IntArray &output_size = {},
                               const std::string &algorithm = "EXPLICIT", int groups = 1,
                               const IntArray &dilations = {1, 1},
                               const std::string &data_format = "NCHW") {
    return plm::call("nn.functional.conv2d_transpose",
                     {x, filter, none, strides, plm::padding(algorithm, paddings),
                      output_padding.size() ? plm::Argument(output_padding) : 0, dilations, groups,
                      plm::or_none(output_size), plm::layout(x, data_format)});
}
inline Tensor
conv3d_transpose(const Tensor &x, const Tensor &filter, const IntArray &strides = {1, 1, 1},
                 const IntArray &paddings = {0, 0, 0}, const IntArray &output_padding = {},
                 const IntArray &output_size = {}, const std::string &algorithm = "EXPLICIT",
                 int groups = 1, const IntArray &dilations = {1, 1, 1},
                 const std::string &data_format = "NCHW") {
    return plm::call("nn.functional.conv3d_transpose",
                     {x, filter, none, strides, plm::padding(algorithm, paddings),
                      output_padding.size() ? plm::Argument(output_padding) : 0, groups, dilations,
                      plm::or_none(output_size), plm::layout(x, data_format)});
}

inline Tensor pool2d(const Tensor &x, const IntArray &kernel, const IntArray &strides,
                     const IntArray &paddings, bool ceil_mode, bool exclusive,
                     const std::string &data_format, const std::string &type, bool is_global,
                     bool is_adaptive, const std::string &algorithm) {
    const char *layout = plm::layout(x, data_format);
    plm::Argument padding = plm::padding(algorithm, paddings);
    IntArray size = is_global ? IntArray{1, 1} : kernel;
    if (!is_global && !is_adaptive)
        return type == "max"
                   ? plm::call("nn.functional.max_pool2d",
                               {x, kernel, strides, padding, false, ceil_mode, layout})
                   : plm::call("nn.functional.avg_pool2d",
                               {x, kernel, strides, padding, ceil_mode, exclusive, none, layout});
    if (type != "max") return plm::call("nn.functional.adaptive_avg_pool2d", {x, size, layout});
    if (layout[1] == 'C') return plm::call("nn.functional.adaptive_max_pool2d", {x, size});
    Tensor pooled =
        plm::call("nn.functional.adaptive_max_pool2d", {transpose(x, {0, 3, 1, 2}), size});
    return transpose(pooled, {0, 2, 3, 1}).contiguous();
}

inline std::tuple<Tensor, Tensor>
max_pool2d_with_index(const Tensor &x, const IntArray &kernel, const IntArray &strides = {1, 1},
                      const IntArray &paddings = {0, 0}, bool is_global = false,
                      bool is_adaptive = false, bool ceil_mode = false) {
    std::vector<Tensor> parts =
        is_global || is_adaptive
            ? plm::call_for_list("nn.functional.adaptive_max_pool2d",
                                 {x, is_global ? IntArray{1, 1} : kernel, true})
            : plm::call_for_list("nn.functional.max_pool2d",
                                 {x, kernel, strides, paddings, true, ceil_mode});
    return {parts[0], parts[1]};
}

#define PLM_INTERPOLATION(mode)                                                                    \
    inline Tensor mode##_interp(                                                                   \
        const Tensor &x, const optional<Tensor> &out_size,                                         \
        const optional<std::vector<Tensor>> &size_tensor, const optional<Tensor> &scale_tensor,    \
        const std::string &data_format = "NCHW", int depth = 0, int height = 0, int width = 0,     \
        const std::vector<double> &scale = {}, const std::string &method = "bilinear",             \
        bool align_corners = true, int align_mode = 1) {                                           \
        return plm::resize(method.c_str(), x, out_size, size_tensor, scale_tensor, data_format,    \
                           {depth, height, width}, scale, align_corners, align_mode);              \
    }
PLM_INTERPOLATION(bicubic)
PLM_INTERPOLATION(bilinear)
PLM_INTERPOLATION(linear)
PLM_INTERPOLATION(nearest)
PLM_INTERPOLATION(trilinear)
#undef PLM_INTERPOLATION

inline Tensor affine_grid(const Tensor &theta, const IntArray &output_shape = {},
                          bool align_corners = true) {
    return plm::call("nn.functional.affine_grid", {theta, output_shape, align_corners});
}
inline Tensor grid_sample(const Tensor &x, const Tensor &grid, const std::string &mode = "bilinear",
                          const std::string &padding_mode = "zeros", bool align_corners = true) {
    return plm::call("nn.functional.grid_sample", {x, grid, mode, padding_mode, align_corners});
}

inline Tensor channel_shuffle(const Tensor &x, int groups,
                              const std::string &data_format = "NCHW") {
    return plm::call("nn.functional.channel_shuffle", {x, groups, data_format});
}
inline Tensor pixel_shuffle(const Tensor &x, int factor = 1,
                            const std::string &data_format = "NCHW") {
    return plm::call("nn.functional.pixel_shuffle", {x, factor, data_format});
}
inline Tensor pixel_unshuffle(const Tensor &x, int factor = 1,
                              const std::string &data_format = "NCHW") {
    return plm::call("nn.functional.pixel_unshuffle", {x, factor, data_format});
}

inline Tensor unfold(const Tensor &x, const IntArray &kernel, const IntArray &strides,
                     const IntArray &paddings, const IntArray &dilations) {
    return plm::call("nn.functional.unfold", {x, kernel, strides, paddings, dilations});
}
inline Tensor fold(const Tensor &x, const IntArray &output_sizes, const IntArray &kernel,
                   const IntArray &strides, const IntArray &paddings, const IntArray &dilations) {
    return plm::call("nn.functional.fold", {x, output_sizes, kernel, strides, paddings, dilations});
}

inline Tensor layer_norm(const Tensor &x, const optional<Tensor> &scale,
                         const optional<Tensor> &bias, float epsilon = 1e-5F,
                         int begin_norm_axis = 1) {
    Tensor rows = flatten(x, begin_norm_axis, -1);
    int64_t width = rows.dims()[rows.dims().size() - 1];
    return reshape(plm::call("nn.functional.layer_norm", {rows, width, scale, bias, epsilon}),
                   x.dims());
}
inline Tensor group_norm(const Tensor &x, const optional<Tensor> &scale,
                         const optional<Tensor> &bias, double epsilon = 1e-5, int groups = -1,
                         const std::string &data_format = "NCHW") {
    return plm::call("nn.functional.group_norm", {x, groups, epsilon, scale, bias, data_format});
}
inline Tensor instance_norm(const Tensor &x, const optional<Tensor> &scale,
                            const optional<Tensor> &bias, float epsilon = 1e-5F) {
    return plm::call("nn.functional.instance_norm",
                     {x, none, none, scale, bias, plm::keyword("eps", epsilon)});
}

// The result and the running statistics. The last three, which are for the gradient, are undefined.
inline std::tuple<Tensor, Tensor, Tensor, Tensor, Tensor, Tensor>
batch_norm(const Tensor &x, const Tensor &mean, const Tensor &variance,
           const optional<Tensor> &scale, const optional<Tensor> &bias, bool is_test,
           float momentum, float epsilon, const std::string &data_format, bool use_global_stats,
           bool trainable_statistics) {
    bool is_training = !use_global_stats && (!is_test || trainable_statistics);
    Tensor result =
        plm::call("nn.functional.batch_norm",
                  {x, mean, variance, scale, bias, is_training, momentum, epsilon, data_format});
    return {result, mean, variance, Tensor(), Tensor(), Tensor()};
}

inline Tensor dropout(const Tensor &x, const optional<Tensor> & /*seed_tensor*/,
                      const Scalar &p = 0.5, bool is_test = false,
                      const std::string &mode = "downgrade_in_infer", int /*seed*/ = 0,
                      bool /*fix_seed*/ = false) {
    const char *scaling = mode == "upscale_in_train" ? "upscale_in_train" : "downscale_in_infer";
    return plm::call("nn.functional.dropout", {x, p, none, !is_test, false, scaling});
}
inline Tensor &dropout_(Tensor &x, const optional<Tensor> &seed_tensor, const Scalar &p = 0.5,
                        bool is_test = false, const std::string &mode = "downgrade_in_infer",
                        int seed = 0, bool fix_seed = false) {
    return plm::update(x, dropout(x, seed_tensor, p, is_test, mode, seed, fix_seed));
}

inline Tensor embedding(const Tensor &x, const Tensor &weight, int64_t padding_idx = -1,
                        bool /*sparse*/ = false) {
    return plm::call("nn.functional.embedding",
                     {x, weight, padding_idx == -1 ? plm::Argument() : padding_idx});
}
inline Tensor one_hot(const Tensor &x, const Scalar &num_classes) {
    return plm::call("nn.functional.one_hot", {x, num_classes});
}
inline Tensor sequence_mask(const Tensor &x, const Scalar &max_len, DataType dtype) {
    return plm::call("nn.functional.sequence_mask",
                     {x, max_len.to<int64_t>() < 0 ? plm::Argument() : max_len, dtype});
}

inline Tensor lp_pool2d(const Tensor &x, const IntArray &kernel, const IntArray &strides = {1, 1},
                        const IntArray &paddings = {0, 0}, bool ceil_mode = false,
                        bool /*exclusive*/ = true, const std::string &data_format = "NCHW",
                        const std::string & /*type*/ = "", bool is_global = false,
                        bool is_adaptive = false, const std::string &algorithm = "EXPLICIT",
                        float norm_type = 0) {
    if (is_global || is_adaptive)
        plm::fail(PLM_VALUE_ERROR, {"lp_pool2d is neither global nor adaptive"});
    return plm::call("nn.functional.lp_pool2d",
                     {x, norm_type, kernel, strides, plm::padding(algorithm, paddings), ceil_mode,
                      plm::layout(x, data_format)});
}

// A kernel of zeros, and a random_u of 0, stand for none.
#define PLM_FRACTIONAL_POOL(name)                                                                  \
    inline std::tuple<Tensor, Tensor> name(const Tensor &x, const IntArray &size,                  \
                                           const IntArray &kernel = {}, float random_u = 0,        \
                                           bool /*return_mask*/ = true) {                          \
        bool has_kernel = kernel.size() && kernel.GetData()[0] != 0;                               \
        return plm::call_for_tuple<2>("nn.functional." #name,                                      \
                                      {x, size, has_kernel ? kernel : plm::Argument(),             \
                                       random_u != 0 ? random_u : plm::Argument(), true});         \
    }
PLM_FRACTIONAL_POOL(fractional_max_pool2d)
PLM_FRACTIONAL_POOL(fractional_max_pool3d)
#undef PLM_FRACTIONAL_POOL

inline Tensor bilinear(const Tensor &x, const Tensor &y, const Tensor &weight,
                       const optional<Tensor> &bias) {
    return plm::call("nn.functional.bilinear", {x, y, weight, bias});
}
inline Tensor temporal_shift(const Tensor &x, int seg_num, float shift_ratio = 0.25F,
                             const std::string &data_format = "NCHW") {
    return plm::call("nn.functional.temporal_shift", {x, seg_num, shift_ratio, none, data_format});
}

inline std::tuple<Tensor, Tensor> rms_norm(const Tensor &x, const optional<Tensor> &scale,
                                           const IntArray &normalized_shape = {},
                                           double epsilon = 1e-5) {
    IntArray shape = normalized_shape.size() ? normalized_shape : IntArray{x.shape().back()};
    return plm::call_for_tuple<2>("nn.functional.rms_norm", {x, shape, scale, epsilon});
}

inline std::tuple<Tensor, Tensor, Tensor, Tensor>
flash_attn_qkvpacked(const Tensor &qkv, const optional<Tensor> & /*fixed_seed_offset*/,
                     const optional<Tensor> &attn_mask, float dropout = 0, bool causal = false,
                     bool return_softmax = false, bool is_test = false,
                     const std::string & /*rng_name*/ = "") {
    if (attn_mask) plm::fail(PLM_VALUE_ERROR, {"flash_attn_qkvpacked takes no mask here"});
    plm::Call done("nn.functional.flash_attn_qkvpacked",
                   {qkv, is_test ? 0 : dropout, causal, return_softmax});
    return {done.own(done.result().of.list.items[0]), Tensor(), Tensor(), Tensor()};
}

} // namespace paddle::experimental

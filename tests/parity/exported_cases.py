"""What exporter.py exports: expressions by group, and programs."""

import itertools

import numpy as np

BOOLS = (False, True)


def each(template, *choices):
    """A choice is a sequence, or words in a string."""
    lists = [choice.split() if isinstance(choice, str) else choice for choice in choices]
    return [template.format(*choice) for choice in itertools.product(*lists)]


def together(template, *choices):
    """One model with an output for each spelling."""
    return f"[{', '.join(each(template, *choices))}]"


def boxes(*shape, size=1):
    return f"s(*{shape}, 2, 2).abs().cumsum(-2).flatten(-2) * {size}"


REDUCTIONS = "sum mean max min prod amax amin logsumexp nansum nanmean var std"
INTEGERS = "t([[7, -7, 5], [0, 12, -1]])"
POSITIVE = "(x(2, 3).abs() + 1.1)"
DEFINITE = "t([[4., 1, 0], [1, 3, 1], [0, 1, 2]])"
IMAGE = "x(2, 4, 7, 6)"
REGIONS = "t([[1., 2, 14, 9], [-3, 4, 5, 30], [6, 6, 7, 6.5]]), t([2, 1], 'int32')"
SCORES = "F.sigmoid(s(2, 3, 40))"

CASES = {
    "elementwise": [
        together(
            "paddle.{}(F.sigmoid(x(2, 3)))",
            "abs acos asin asinh atan atanh ceil cos cosh erf exp expm1 floor log log10 log1p log2 "
            "reciprocal rsqrt sign sin sinh sqrt square tan tanh trunc neg frac logit stanh isnan "
            "isinf isfinite deg2rad nan_to_num angle",
        ),
        *each("paddle.{}(F.sigmoid(x(2, 3)))", "erfinv lgamma digamma i0 i0e i1 i1e sinc gammaln"),
        f"paddle.acosh({POSITIVE}), paddle.round(x(2, 3) * 9), paddle.polygamma({POSITIVE}, 1)",
        "paddle.round(x(2, 3), 1)",
        together(
            f"paddle.{{}}({POSITIVE}, s(2, 3))",
            "add subtract multiply divide maximum minimum fmax fmin pow remainder heaviside equal "
            "not_equal less_than less_equal greater_than greater_equal isclose allclose logaddexp",
        ),
        *each("paddle.{}(s(2, 3), s(2, 3))", "atan2 copysign hypot nextafter equal_all kron dist"),
        f"paddle.gammaincc({POSITIVE}, {POSITIVE})",
        together(
            f"paddle.{{}}({INTEGERS}, t([2, 3, -4]))",
            "add multiply remainder bitwise_and bitwise_or bitwise_xor maximum divide floor_divide",
        ),
        together(f"paddle.bitwise_{{}}_shift({INTEGERS}, t([2, 3, 1]))", "left right"),
        together("paddle.logical_{}(x(2, 3) > 0, s(3) > 0)", "and or xor"),
        f"paddle.logical_not(x(2, 3) > 0), ~{INTEGERS}, paddle.gcd({INTEGERS}, t([14, 3, 10]))",
        together("x(2, 3) ** {}", "2 0.5 3 -1 4"),
        f"{INTEGERS} * 3 - 1, {INTEGERS} / 2, {INTEGERS} * 0.5, 2 ** x(3), 1 / x(3), "
        f"{INTEGERS} ** 2",
        together("paddle.scale(x(2, 3), {}, 2.0, {})", ["3.0", "t([3.0])"], BOOLS),
        together("paddle.clip(x(2, 3), {})", ["-0.5, 0.5", "max=0.1", "t([0.0]), t([0.3])"]),
        f"paddle.clip({INTEGERS}, 0)",
        together("(x(2, 3).abs() * 9).astype('{}')", "bool int32 int64 uint8 float64"),
        "paddle.where(x(2, 3) > 0, s(3), s(2, 1)), paddle.lerp(x(2, 3), s(3), 0.3)",
        "paddle.masked_fill(x(2, 3), s(2, 3) > 0, 5.0), paddle.add_n([s(3), s(3), s(3)])",
        together("paddle.{}(paddle.complex(s(3), s(3)))", "real imag conj abs as_real angle"),
        "paddle.as_complex(s(3, 2))",
    ],
    "activations": [
        together(
            "F.{}(x(2, 4) * 4)",
            "relu relu6 sigmoid silu swish gelu mish elu selu celu leaky_relu hardswish "
            "hardsigmoid "
            "hardtanh hardshrink softshrink softplus softsign tanhshrink thresholded_relu "
            "log_sigmoid softmax log_softmax glu normalize",
        ),
        "F.gelu(x(2, 4), True), F.leaky_relu(x(2, 4), 0.3), F.hardsigmoid(x(2, 4), 0.3, 0.4)",
        "F.softplus(x(2, 4), 2, 1), F.hardtanh(x(2, 4), -0.2, 0.3), F.softshrink(x(2, 4), 0.9)",
        f"F.rrelu(x(2, 4), training=False), F.maxout({IMAGE}, 2), F.softmax({IMAGE}, 1)",
        f"F.prelu({IMAGE}, s(1)), F.prelu({IMAGE}, s(4)), F.prelu({IMAGE}, s(6), 'NHWC')",
        together(
            "F.dropout(x(2, 4), 0.3, training=False, mode='{}')",
            "upscale_in_train downscale_in_infer",
        ),
    ],
    "creation": [
        "paddle.full_like(x(2, 3), 2.5), paddle.zeros_like(x(2), 'int32'), paddle.ones_like(x(2))",
        "paddle.full([t([2], 'int32'), 3], t([1.5])), paddle.full(t([2, 20]), -inf)",
        "paddle.full([2], 2**40 + 1, 'int64') + t([1]), paddle.full([2], True, 'bool')",
        "paddle.arange(t([7])), paddle.arange(0, t([2.0]), 0.25, 'float32')",
        "paddle.linspace(0, t([2.0]), 5), paddle.eye(3, 4) + s(4), paddle.eye(t([3], 'int32'))",
        "paddle._C_ops.full_(s(2) + 1, [2], 3.0, paddle.float32, paddle.CPUPlace()) + s(2)",
        "paddle.logspace(0, t([2.0]), 3)",
        "paddle.to_tensor([[1.5, 2], [3, 4]]) * s(2), paddle.to_tensor([True, False])",
        "F.one_hot(t([0, 3, 1]), 4), paddle.meshgrid(x(2), x(3))",
        "F.sequence_mask(t([1, 3])), F.sequence_mask(t([1, 3]), 5, 'float32')",
        "paddle.shape(x(2, 3)), paddle.numel(x(2, 3)), paddle.is_empty(x(2, 3))",
        "paddle.tril(x(2, 3, 4), -1), paddle.triu(x(4, 3) > 0, 1), paddle.diagflat(s(2, 2))",
        "paddle.diag(s(3), 1, 2.0), paddle.diag(s(3, 4), -1), paddle.diagonal(s(2, 3, 4), 1, 1, 2)",
        "F.diag_embed(s(2, 3), 1)",
        "paddle.tril_indices(3, 4, 1) + t([0]), paddle.triu_indices(3, 4, 1)",
        together(
            "paddle.shape(paddle.{})",
            ["randn(t([2, 3]))", "rand(t([2, 3]))", "randint(0, 5, t([4]))", "randperm(4)"],
        ),
        "paddle.bernoulli(t([0.0, 1])), paddle.multinomial(t([[0.0, 1, 0]]))",
        "paddle.uniform(t([50]), min=2.0, max=3.0).floor(), paddle.randint(4, 5, t([3]))",
    ],
    "shapes": [
        together("x(2, 3, 4).reshape({})", ["[0, -1]", "[t([6], 'int32'), -1]", "t([4, 6])"]),
        "x(2, 3, 4).flatten(1), x(2, 3, 4).flatten(), x(2, 3, 4).transpose([2, 0, 1]), s(2, 3).T",
        "x(2, 1, 3, 1).squeeze(), x(2, 1, 3).squeeze([1, 2]), x(2, 3).unsqueeze([0, -1])",
        "x(2, 3).unsqueeze(t([1]))",
        "x(2, 1).expand([4, -1, 3]), s(3).expand_as(x(2, 3)), x(2, 3).tile([2, 1, t([2], "
        "'int32')])",
        "paddle.broadcast_tensors([s(2, 1), s(3)]), paddle.moveaxis(x(2, 3, 4), 0, 2)",
        "x(2, 3).flip([0, 1]), x(2, 3).roll(2), x(2, 3).roll([1, -1], [0, 1]), s(2, 3).rot90()",
        "paddle.concat([x(2, 3), x(2, 1)], -1), paddle.stack([x(2, 3), x(2, 3)], 1)",
        "x(2, 6).split(3, 1), x(2, 6).split([1, -1, 2], 1), x(2, 3).unbind(1), s(2, 3).unstack()",
        "x(2, 6).split([t([2], 'int32'), -1], 1)",
        together(f"F.pad({IMAGE}, [1, 2, 0, 3], '{{}}')", "constant reflect replicate circular"),
        "F.pad(x(2, 3), [1, 0, 2, 1], value=2.0), F.pad(x(2, 5, 3), [1, 2], data_format='NLC')",
        f"F.pad({IMAGE}, t([1, 2, 0, 3], 'int32'), 'reflect')",
        "paddle.crop(s(4, 5), [2, -1], [1, 2]), paddle.crop(s(4, 5), t([2, 2], 'int32'))",
        "x(2, 3).repeat_interleave(2, 1), s(3, 2).repeat_interleave(t([1, 0, 2]), 0)",
        "paddle.multiplex([s(2, 3), s(2, 3)], t([[1], [0]], 'int32'))",
        "paddle.signal.overlap_add(paddle.signal.frame(s(20), 6, 3), 2)",
    ],
    "indexing": [
        together(
            "x(4, 5, 6)[{}]",
            ["1", "-1", ":, 1:3", "..., ::2", "::-1, None, 2", "1, 2, 3", ":, -100:100"],
        ),
        "x(4, 5)[3:1], x(4, 5)[4:]",
        together("x(4, 5)[{}]", ["t(1)", "t(-1)", "t(1):t(3)", "t([2, 0])", ":, t([[1], [4]])"]),
        "x(4, 5)[t([2, 0]), t([1, 1])], s(4, 5)[s(4) > 0], s(4, 5)[s(4, 5) > 0]",
        together(
            "paddle.static.setitem(x(4, 5) + 0, np.s_[{}], {})",
            ["1", "-1", "::2", "1:3, :", "None, 2", "::-1"],
            ["7.0", "s(5)"],
        ),
        together(
            "paddle.static.setitem(s(4, 5) + 0, {}, {})",
            ["t([2, 0])", "s(4) > 0", "t(1)"],
            ["7.0", "s(5)"],
        ),
        "paddle.static.setitem(s(4, 5) + 0, s(4, 5) > 0, 2.0)",
        "paddle.strided_slice(x(6, 5), [0, 1], [5, 0], [0, 5], [-2, 2])",
        together("paddle.gather(x(4, 5), t({}), {})", ["[3, 0]", "[[1], [2]]", "2"], "0 1"),
        "paddle.gather_nd(x(4, 5), t([[1, 2], [3, 0]])), paddle.index_select(x(4, 5), "
        "t([1, 1]), 1)",
        "paddle.index_sample(s(2, 5), t([[1], [4]])), paddle.take(s(2, 5), t([7, 1]))",
        "paddle.take_along_axis(s(2, 5), t([[1, 0]]), 1)",
        together(
            "paddle.put_along_axis(s(2, 5), t([[1], [4]]), s(2, 1), 1, '{}')", "assign add mul"
        ),
        together("paddle.scatter(s(4, 2), t([3, 1]), s(2, 2), {})", BOOLS),
        "paddle.scatter_nd_add(s(4, 2), t([[3], [3]]), s(2, 2))",
        "paddle.index_add(s(4, 2), t([3, 3]), 0, s(2, 2))",
        "paddle.index_put(s(4, 2), (t([3, 1]), t([0, 1])), s(2), True)",
        "paddle.index_fill(s(4, 2), t([3, 1]), 0, 2.0)",
        "paddle.diagonal_scatter(s(3, 3), s(2), 1)",
        "paddle.masked_scatter(s(2, 3), s(2, 3) > 0, s(6))",
        "paddle.nonzero(x(3, 4) > 0), paddle.masked_select(s(3, 4), s(3, 4) > 0)",
        "F.embedding(t([[1, 2], [0, 2]]), s(3, 4)), F.embedding(t([1, 2]), s(3, 4), padding_idx=2)",
        "paddle.shard_index(t([[1], [16]]), 20, 2, 1)",
        "F.gather_tree(t([[[2, 3]], [[4, 5]]]), t([[[0, 0]], [[1, 0]]]))",
    ],
    "reductions": [
        *(
            together(
                f"paddle.{name}(x(2, 3, 4), {{}}, keepdim={{}})", ["None", "1", "[0, -1]"], BOOLS
            )
            for name in REDUCTIONS.split()
        ),
        together("paddle.{}(x(2, 3) > 0, {})", "any all sum count_nonzero", "None 1"),
        "t([1, 2], 'int32').sum(), x(2, 3).sum(0, 'float64'), x(2, 3).var(1, False)",
        together("paddle.{}(x(2, 3), {}, {})", "argmax argmin", "None 0 -1", BOOLS),
        "x(2, 3).argmax(1, dtype='int32'), x(2, 3).cumsum(), x(2, 3).cumsum(1), x(2, 3).cumprod(0)",
        "paddle.cummax(x(2, 3), 1), paddle.cummin(x(2, 3), 0)",
        "paddle.logcumsumexp(x(2, 3), 1), paddle.logcumsumexp(x(2, 3))",
        together("L.norm(x(2, 3), {}, 1)", "0 1 2 3 inf -inf"),
        "L.norm(x(2, 3)), L.norm(x(2, 3, 4), 'fro', [1, 2], True), paddle.trace(s(3, 4), 1)",
        together("paddle.{}(x(3, 5), {}, {})", "sort argsort", "0 -1", BOOLS),
        "paddle.topk(x(3, 5), 2), paddle.topk(x(3, 5), t([2], 'int32'), 0, False)",
        "paddle.kthvalue(x(3, 5), 2), paddle.mode(t([[1., 2, 2], [3, 3, 0]]))",
        together("paddle.median(s(3, 4), {})", ["", "1", "0, True"]),
        together("paddle.nanmedian(s(3, 4), {})", ["", "1", "0, True"]),
        "paddle.median(s(3, 4), 1, mode='min')",
        "paddle.quantile(s(3, 5), 0.3, 1)",
        "paddle.unique(t([3, 1, 3, 2]), True, True, True), paddle.unique(t([[1, 2], [1, "
        "2]]), axis=0)",
        "paddle.unique_consecutive(t([3, 3, 1, 3]), True, True)",
        "paddle.bincount(t([3, 1, 3])), paddle.bincount(t([3, 1]), s(2), 6)",
        "paddle.histogram(x(30), 4, -1, 1)",
        "paddle.searchsorted(t([1., 2, 3]), t([2., 0]), True, True), paddle.diff(s(5))",
        "paddle.renorm(s(3, 4), 2.0, 0, 1.0)",
        "paddle.reduce_as(s(2, 3), s(3))",
    ],
    "matrices": [
        together("paddle.matmul(x(2, 3, 3), s(3, 3), {}, {})", BOOLS, BOOLS),
        "s(3) @ s(3), s(2, 3) @ s(3), paddle.bmm(x(2, 3, 4), x(2, 4, 2)), paddle.mv(s(2, 3), s(3))",
        f"{INTEGERS} @ t([1, 2, 3]), s(2, 3).astype('float64') @ s(3, 2).astype('float64')",
        "paddle.dot(s(2, 3), s(2, 3)), paddle.outer(s(2), s(3)), F.linear(x(2, 3), s(3, 4), s(4))",
        "paddle.addmm(s(2, 2), s(2, 3), s(3, 2), 0.5, 2.0)",
        "paddle.baddbmm(s(2, 2, 2), s(2, 2, 3), s(2, 3, 2), 0.5, 2.0)",
        "paddle.einsum('bij,bkj->bik', x(2, 3, 4), x(2, 5, 4)), paddle.einsum('ii', s(3, 3))",
        "paddle.cross(s(2, 3), s(2, 3)), paddle.cross(s(3, 3), s(3, 3), 1)",
        "F.bilinear(x(2, 3), x(2, 4), s(5, 3, 4), s(1, 5)), F.cosine_similarity(x(2, 3), x(2, 3))",
        *each(
            f"L.{{}}({DEFINITE})",
            "inv det slogdet cholesky eigvalsh svdvals pinv matrix_rank lu cond matrix_exp",
        ),
        *each(f"[a.abs() for a in L.{{}}({DEFINITE})]", "qr svd eigh"),
        f"L.eigvals({DEFINITE}).real().sort(), L.eig({DEFINITE})[0].real().sort()",
        *each(f"L.{{}}({DEFINITE}, s(3, 2))", "solve triangular_solve"),
        f"L.cholesky_solve(s(3, 2), {DEFINITE})",
        f"L.lstsq({DEFINITE}, s(3, 2))[0]",
        f"L.lu_unpack(*L.lu({DEFINITE}))",
        f"L.lu_solve(s(3, 2), *L.lu({DEFINITE}))",
        f"L.matrix_power({DEFINITE}, -2), L.multi_dot([s(2, 3), s(3, 4), s(4, 2)])",
        f"L.matrix_rank({DEFINITE}, 2.0), L.matrix_rank({DEFINITE}, t([2.0]))",
        together("paddle.fft.{}(s(3, 8))", "fft ifft rfft ihfft fft2 rfft2"),
        together(
            "paddle.fft.{}(paddle.complex(s(3, 5), s(3, 5)), norm='ortho')", "irfft hfft ifftn"
        ),
        "paddle.fft.irfft(paddle.fft.rfft(s(7)), 7)",
        "paddle.signal.stft(s(2, 64), 16, 4)",
    ],
    "convolutions": [
        together(
            f"F.conv2d({IMAGE}, s(6, 4, 3, 2), s(6), {{}}, {{}})",
            ["1", "[2, 1]"],
            ["1", "[0, 1, 2, 0]", "'SAME'", "'VALID'"],
        ),
        f"F.conv2d({IMAGE}, s(6, 2, 3, 3), dilation=2, groups=2)",
        f"F.conv2d({IMAGE}, s(8, 1, 3, 3), s(8), groups=4)",
        f"F.conv2d({IMAGE}, s(5, 6, 3, 3), s(5), data_format='NHWC')",
        "F.conv1d(x(2, 3, 9), s(4, 3, 3), s(4), 2, 1), F.conv3d(x(1, 2, 4, 5, 4), s(3, "
        "2, 2, 3, 2))",
        together(
            f"F.conv2d_transpose({IMAGE}, s(4, 3, 3, 3), s(3), 2, {{}})",
            ["1", "1, 1", "'SAME'", "output_size=[16, 14]", "dilation=2"],
        ),
        f"F.conv2d_transpose({IMAGE}, s(4, 1, 2, 2), stride=2, groups=4)",
        "F.conv1d_transpose(x(2, 3, 5), s(3, 2, 3), stride=2)",
        "F.conv3d_transpose(x(1, 2, 2, 3, 2), s(2, 3, 2, 2, 2), s(3), 2)",
        f"ops.deform_conv2d({IMAGE}, x(2, 8, 6, 5), s(3, 4, 2, 2), mask=x(2, 4, 6, 5))",
        f"ops.deform_conv2d({IMAGE}, x(2, 8, 6, 5), s(3, 4, 2, 2), s(3))",
    ],
    "windows": [
        together(f"F.max_pool2d({IMAGE}, 3, 2, {{}}, ceil_mode={{}})", "0 1", BOOLS),
        together(f"F.avg_pool2d({IMAGE}, 3, 2, {{}}, {{}}, {{}})", "0 1", BOOLS, BOOLS),
        together(f"F.{{}}_pool2d({IMAGE}, [3, 2], 2, 'SAME', data_format='NHWC')", "max avg"),
        together(f"F.adaptive_{{}}_pool2d({IMAGE}, {{}})", "max avg", ["1", "[3, 4]", "[None, 2]"]),
        together("F.{}_pool1d(x(2, 3, 9), 3)", "max avg adaptive_avg adaptive_max"),
        together("F.{}_pool3d(x(1, 2, 4, 5, 4), 2)", "max avg adaptive_avg adaptive_max"),
        f"F.max_pool2d({IMAGE}, 2, return_mask=True), F.adaptive_max_pool2d({IMAGE}, 2, True)",
        "F.max_unpool2d(*F.max_pool2d(s(1, 2, 4, 6), 2, return_mask=True), 2)",
        "F.max_unpool3d(*F.max_pool3d(s(1, 2, 4, 2, 4), 2, return_mask=True), 2)",
        f"F.lp_pool2d({IMAGE}, 2, 2)",
        f"F.fractional_max_pool2d({IMAGE}, 3, random_u=0.3)",
        together(
            f"F.interpolate({IMAGE}, {{}}, mode={{}})",
            ["[9, 4]", "None, 2", "None, [1.5, 0.7]", "t([5, 8], 'int32')", "[t([5], 'int32'), 8]"],
            [
                *("'nearest'", "'bilinear'", "'bilinear', align_corners=True", "'bicubic'"),
                *("'bilinear', align_mode=1", "'bicubic', align_corners=True"),
            ],
        ),
        f"F.interpolate({IMAGE}, None, t([2.0, 3])), F.interpolate({IMAGE}, [3, 2], mode='area')",
        f"F.interpolate({IMAGE}, [9, 4], mode='bilinear', data_format='NHWC')",
        "F.interpolate(x(2, 3, 5), [8], mode='linear', data_format='NCW')",
        together(
            "F.interpolate(x(1, 2, 3, 2, 3), None, 2, '{}', data_format='NCDHW')",
            "trilinear nearest",
        ),
        f"F.pixel_shuffle({IMAGE}, 2), F.pixel_shuffle(x(2, 3, 2, 8), 2, 'NHWC')",
        "F.pixel_unshuffle(x(2, 3, 4, 6), 2), F.pixel_unshuffle(x(2, 4, 6, 3), 2, 'NHWC')",
        f"F.channel_shuffle({IMAGE}, 2), F.channel_shuffle({IMAGE}, 3, 'NHWC')",
        "F.fold(F.unfold(s(2, 2, 7, 6), 2, 1, [1, 0]), [7, 6], 2, 1, [1, 0])",
        f"F.temporal_shift({IMAGE}, 2)",
        together(
            f"F.grid_sample({IMAGE}, x(2, 3, 3, 2), '{{}}', '{{}}')",
            "bilinear nearest",
            "zeros border",
        ),
        "F.affine_grid(s(2, 2, 3), [2, 1, 3, 4]), F.affine_grid(s(2, 2, 3), t([2, 1, 3, "
        "4], 'int32'), False)",
    ],
    "norms": [
        f"F.batch_norm({IMAGE}, s(4), s(4).exp(), s(4), s(4))",
        f"F.batch_norm({IMAGE}, s(6), s(6).exp(), s(6), s(6), data_format='NHWC')",
        "F.batch_norm(x(3, 4), s(4), s(4).exp(), s(4), s(4), epsilon=0.001)",
        f"F.layer_norm({IMAGE}, [7, 6], s(42), s(42)), F.layer_norm({IMAGE}, 6)",
        f"F.instance_norm({IMAGE}, weight=s(4), bias=s(4)), F.local_response_norm({IMAGE}, 3)",
        f"m(nn.GroupNorm(2, 4))({IMAGE}), m(nn.GroupNorm(3, 6, data_format='NHWC'))({IMAGE})",
        "m(nn.SpectralNorm([3, 4, 2], 1, 2))(s(3, 4, 2))",
    ],
    "sequences": [
        *each(
            "m(nn.{}(3, 4, {}))(s(2, 5, 3){})",
            "LSTM GRU SimpleRNN",
            ["1", "2, 'bidirect'"],
            ["", ", None, t([5, 2], 'int32')"],
        ),
        "m(nn.LSTM(3, 4, time_major=True))(x(5, 2, 3), (s(1, 2, 4), s(1, 2, 4)))",
        "m(nn.SimpleRNN(3, 4, activation='relu'))(x(2, 5, 3))",
        "m(nn.RNN(nn.GRUCell(3, 4), True))(x(2, 5, 3))",
        "m(nn.TransformerDecoderLayer(8, 2, 16))(x(2, 3, 8), x(2, 5, 8), s(3, 3))",
        "F.scaled_dot_product_attention(*[s(2, 5, 2, 4) for _ in 'qkv'], is_causal=True)",
        together("paddle.text.viterbi_decode(s(3, 6, 5), s(5, 5), t([5, 1, 3]), {})", BOOLS),
    ],
    "losses": [
        together(
            "F.{}(F.sigmoid(s(2, 3)), F.sigmoid(s(2, 3)))", "mse_loss l1_loss smooth_l1_loss kl_div"
        ),
        together(
            "F.binary_cross_entropy{}(F.sigmoid(s(2, 3)), F.sigmoid(s(2, 3)))", ["", "_with_logits"]
        ),
        "F.cross_entropy(x(3, 4), t([1, 0, 3])), F.nll_loss(x(3, 4), t([1, 0, 3]))",
        "F.log_loss(F.sigmoid(s(2, 1)), t([[0.], [1]])), F.label_smooth(s(2, 3))",
    ],
    "boxes": [
        together(
            f"ops.prior_box(x(1, 2, 3, 5), {IMAGE}, {{}})",
            ["[2.]", "[2., 3], [4., 5], [2.], flip=True"],
        ),
        together(
            f"ops.box_coder({boxes(5)}, {{}}, s(3, 5, 4), 'decode_center_size')",
            ["[0.1, 0.1, 0.2, 0.3]", "s(5, 4).abs()"],
        ),
        "ops.yolo_box(x(2, 14, 3, 3), t([[90, 60], [50, 70]], 'int32'), [9, 13, 16, 30], "
        "2, 0.3, 32)",
        f"ops.nms({boxes(30)}, 0.3)",
        f"ops.matrix_nms({boxes(2, 40)}, {SCORES}, 0.3, 0.2, 20, 9, return_index=True)",
        *each(f"ops.{{}}(x(2, 8, 7, 6), {REGIONS}, 2, 0.5)", "roi_align roi_pool psroi_pool"),
        f"ops.distribute_fpn_proposals({boxes(9, size=150)}, 2, 4, 3, 100, False, t([4, "
        "5], 'int32'))",
        f"ops.generate_proposals(s(2, 2, 3, 3), s(2, 8, 3, 3), t([[40., 50], [30, 30]]), "
        f"{boxes(3, 3, 2, size=15)}, s(3, 3, 2, 4).abs(), 12, 6, return_rois_num=True)",
    ],
}


def suppression(boxes, scores, threshold, counts=None):
    """The same op in each format, as detectors call it."""
    options = f"{threshold}, 20, 9, 0.4, False, 1.0, 0"
    names = "score_threshold nms_top_k keep_top_k nms_threshold normalized nms_eta background_label"
    keywords = ", ".join(map("=".join, zip(names.split(), options.split(", "), strict=True)))
    slots = f"BBoxes={boxes}, Scores={scores}" + (f", RoisNum={counts}" if counts else "")
    return (
        f"(paddle._C_ops.multiclass_nms3({boxes}, {scores}, {counts}, {options})"
        " if paddle.framework.in_dynamic_or_pir_mode() else"
        f" op('multiclass_nms3', dict({slots}), 'Out Index:int32 NmsRoisNum:int32', {keywords}))"
    )


NOTHING = suppression(boxes(2, 40), SCORES, 2.0) + "[0]"
CASES["boxes"] += [
    suppression(boxes(2, 40), SCORES, 0.3),
    suppression(boxes(12, 3), "F.sigmoid(s(12, 3))", 0.3, "t([5, 7], 'int32')"),
]
CASES["no_detections"] = [
    f"(lambda d: [{later}])({NOTHING})"
    for later in (
        "d, d[:, 2:] / s(4), d[:, 0].astype('int64'), paddle.shape(d), d.T, "
        "d.unsqueeze(0).tile([2, 1, 1])",
        "paddle.concat([d, s(1, 6)]), d.split([2, 4], 1), paddle.stack([d, d], 1), "
        "d.sum(0), d.max(1)",
        "paddle.gather(s(5, 3), d[:, 0].astype('int64')), paddle.nonzero(d[:, 1] > 0), "
        "d[d[:, 1] > 0]",
        "F.softmax(F.linear(d, s(6, 3), s(3))), d.argmax(1), d.cumsum(0), d[:, 1].argsort()",
        "F.layer_norm(d, 6), F.one_hot(d[:, 0].astype('int64'), 3), d.reshape([-1, 2, "
        "3]).flatten(1)",
        "F.interpolate(F.conv2d(d.reshape([-1, 1, 2, 3]), s(2, 1, 1, 1)), None, 2)",
        "ops.roi_align(x(1, 4, 7, 6), d[:, 2:], paddle.shape(d)[:1].astype('int32'), 2)",
    )
]

#: What only older releases of Paddle write.
CASES["legacy"] = [
    together("op('elementwise_{}', dict(X=s(2, 3, 4), Y=s(3)), axis=1)", "add sub mul div max"),
    "op('elementwise_add', dict(X=s(3), Y=s(2, 3, 4)), axis=1)",
    "op('mul', dict(X=s(2, 3, 4), Y=s(12, 5))), op('mul', dict(X=s(2, 3, 4), Y=s(4, 5)), "
    "x_num_col_dims=2)",
    "op('matmul', dict(X=s(2, 3, 4), Y=s(5, 4)), transpose_Y=True, alpha=0.5)",
    "op('fc', dict(Input=s(2, 3, 4), W=s(12, 5), Bias=s(5)), activation_type='relu')",
    f"op('flatten2', dict(X={IMAGE}), 'Out XShape', axis=2)",
    "op('expand', dict(X=s(2, 3)), expand_times=[2, 1])",
    "op('lookup_table', dict(Ids=t([[1], [0]]), W=s(3, 4)))",
    "op('top_k', dict(X=s(2, 5)), 'Out Indices:int64', k=2)",
    f"op('affine_channel', dict(X={IMAGE}, Scale=s(4), Bias=s(4)), data_layout='NCHW')",
    f"op('shuffle_channel', dict(X={IMAGE}), group=2)",
    f"op('lrn', dict(X={IMAGE}), 'Out MidOut', n=3, k=1.0, alpha=0.5)",
    "op('norm', dict(X=s(2, 3, 4)), 'Out Norm', axis=1)[0]",
    "op('dropout', dict(X=s(2, 3)), 'Out Mask:uint8', is_test=True, dropout_prob=0.3)[0]",
    "op('fill_constant_batch_size_like', dict(Input=x(2, 3)), shape=[4, -1], "
    "output_dim_idx=1, value=2.0)",
    *each(
        f"op('{{0}}_interp', dict(X={IMAGE}), interp_method='{{0}}', {{1}}, align_corners={{2}})",
        "nearest bilinear",
        ["scale=1.7", "out_h=9, out_w=4"],
        BOOLS,
    ),
    "op('crf_decoding', dict(Emission=s(2, 5, 3), Transition=s(5, 3), Length=t([[5], "
    "[2]])), 'ViterbiPath:int64')",
    "op('anchor_generator', dict(Input=s(1, 2, 3, 4)), 'Anchors Variances', "
    "anchor_sizes=[32., 64], "
    "aspect_ratios=[0.5, 2], variances=[1., 1, 2, 2], stride=[16., 16])",
    "op('density_prior_box', dict(Input=s(1, 2, 3, 4), Image=s(1, 3, 30, 44)), 'Boxes Variances', "
    "densities=[3, 1], fixed_sizes=[8., 20], fixed_ratios=[1., 2], variances=[1., 1, 2, 2])",
    *each(
        "op('fake_{}_abs_max', dict(X=s(4, 3, 2, 2)), 'Out OutScale', {})",
        "quantize quantize_dequantize channel_wise_quantize channel_wise_quantize_dequantize",
        ["bit_length=4", "round_type=0"],
    ),
    "op('fake_channel_wise_quantize_dequantize_abs_max', dict(X=s(4, 3)), "
    "'Out OutScale', quant_axis=1)",
    *each(
        "op('fake_{}_abs_max', dict(X=s(4, 3), InScale=t([0.9])), 'Out OutScale', is_test=True)[0]",
        "quantize_moving_average quantize_dequantize_moving_average quantize_range",
    ),
    "op('fake_dequantize_max_abs', dict(X=s(4, 3), Scale=t([0.9])), max_range=127.0)",
    "op('fake_channel_wise_dequantize_max_abs', dict(X=s(4, 3), Scales=[s(4)]), quant_bits=[8])",
    f"op('fake_channel_wise_dequantize_max_abs', dict(X={IMAGE}, Scales=[s(4), s(1)]), "
    "quant_bits=[8, 4])",
    *each(
        "op('{}_linear', dict(X=s(4, 3), Scale=s({}).abs(), ZeroPoint=s(1) * 0), 'Y', "
        "quant_axis={})",
        "quantize dequantize",
        ["1"],
        ["-1"],
    ),
    *each(
        "op('{}_linear', dict(X=s(4, 3), Scale=s(3).abs(), ZeroPoint=s(3) * 0), 'Y', quant_axis=1)",
        "quantize dequantize",
    ),
]


def normal(random, *shape):
    return random.standard_normal(shape).astype("float32")


def branches(paddle, random):
    class Branches(paddle.nn.Layer):
        def __init__(self):
            super().__init__()
            self.linear = paddle.nn.Linear(3, 3)

        def choose(self, x):
            y = x * 2
            if x.sum() > 0:
                y = self.linear(x)
                if y.max() > 100:
                    y = y - 1
            else:
                x = paddle.concat([x, x])
            return x, y

        def forward(self, x):
            return self.choose(x.abs()), self.choose(-x.abs())

    return Branches(), [[None, 3]], normal(random, 2, 3)


def loops(paddle, random):
    class Loops(paddle.nn.Layer):
        def __init__(self):
            super().__init__()
            self.cell = paddle.nn.GRUCell(3, 3)

        def forward(self, x, steps):
            hidden, table, grown = paddle.zeros_like(x), paddle.zeros([2, 6, 3]), x * 2
            for step in range(steps):
                hidden = self.cell(x, hidden)[0]
                table[:, step] = hidden
                for _ in range(step):
                    grown = paddle.concat([grown, hidden])
                if step > 3:
                    break
            return hidden, table, grown

    return Loops(), [[None, 3], []], normal(random, 2, 3), np.array(6)


def lists(paddle, random):
    class Lists(paddle.nn.Layer):
        def forward(self, x, steps):
            rows, parts = [], []
            for step in range(steps):
                rows.append(x[step] * 2)
                parts.append(x[: step + 1] > 0)
            last = rows.pop()
            return paddle.stack(rows), paddle.concat(parts), last, rows[1], rows[steps - 3]

    return Lists(), [[None, 3], []], normal(random, 5, 3), np.array(4)


def in_place(paddle, random):
    class InPlace(paddle.nn.Layer):
        def forward(self, x):
            y = x + 1
            before = y * 1
            y[0] = 5
            y[:, 1:] += x[:, :2]
            return before, paddle.nn.functional.relu_(y).unsqueeze_(0), x

    return InPlace(), [[None, 3]], normal(random, 2, 3)


def encoder(paddle, random):
    nn = paddle.nn

    class Encoder(nn.Layer):
        def __init__(self):
            super().__init__()
            self.words, self.places = nn.Embedding(50, 16, padding_idx=0), nn.Embedding(20, 16)
            layer = nn.TransformerEncoderLayer(16, 2, 32, activation="gelu")
            self.layers = nn.TransformerEncoder(layer, 2)

        def forward(self, ids):
            mask = (ids == 0).astype("float32")[:, None, None] * -1e4
            places = paddle.ones_like(ids).cumsum(1) - 1
            states = self.layers(self.words(ids) + self.places(places), mask)
            return states, states[:, 0].tanh()

    return Encoder(), [[None, None]], np.array([[3, 9, 41, 0], [7, 8, 0, 0]])


def fusions(paddle, random):
    """Something for each of the fusions of Paddle Lite's optimiser."""
    nn = paddle.nn

    class Fusions(nn.Layer):
        def __init__(self):
            super().__init__()
            self.stem = nn.Sequential(
                *(nn.Conv2D(3, 4, 3, bias_attr=False), nn.BatchNorm2D(4), nn.Hardswish()),
                *(nn.Conv2D(4, 4, 3, 1, 1, groups=4, bias_attr=False), nn.LeakyReLU(0.3)),
                *(nn.Conv2DTranspose(4, 4, 2, 2, bias_attr=False), nn.BatchNorm2D(4), nn.ReLU()),
            )
            self.branch, self.linear = nn.Conv2D(4, 4, 1), nn.Linear(4, 3)

        def forward(self, x):
            x = self.stem(x * 9)
            x = paddle.nn.functional.relu(x + self.branch(x))
            x = paddle.nn.functional.leaky_relu(x * 2 - 0.5, 0.2) * 3 + 1
            rows = x.reshape([paddle.shape(x)[0], 4, -1]).transpose([0, 2, 1])
            return x, paddle.nn.functional.relu(self.linear(rows.mean(1)))

    return Fusions(), [[None, 3, None, None]], normal(random, 2, 3, 5, 4)


def quantised(paddle, random):
    """As quantisation-aware training leaves it. Paddle Lite makes int8 ops of it."""
    from paddle.nn.quant.quant_layers import QuantizedConv2D, QuantizedLinear

    nn, how = paddle.nn, {"weight_quantize_type": "channel_wise_abs_max"}
    how["activation_quantize_type"] = "moving_average_abs_max"
    layer = nn.Sequential(
        *(QuantizedConv2D(nn.Conv2D(3, 4, 3), **how), nn.ReLU()),
        *(QuantizedConv2D(nn.Conv2D(4, 4, 1), **how), nn.Flatten()),
        QuantizedLinear(nn.Linear(24, 3), **how),
    )
    return layer, [[None, 3, 5, 4]], normal(random, 2, 3, 5, 4) / 3


def network(name, **options):
    def make(paddle, random):
        layer = getattr(paddle.vision.models, name)(num_classes=5, **options)
        return layer, [[None, 3, None, None]], normal(random, 2, 3, 48, 40)

    return make


PROGRAMS = {
    make.__name__: make for make in (branches, loops, lists, in_place, encoder, fusions, quantised)
}
PROGRAMS["mobilenet"] = network("mobilenet_v3_small", scale=0.35)

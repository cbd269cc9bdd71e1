"""Where the functions, and the members of Tensor, that load on first use are.

Written by `python -m scripts.write_stub`.
"""

from typing import TYPE_CHECKING as _TYPE_CHECKING

_EXPORTS = {
    "_functions.importing": (
        "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
        "HalfTensor", "IntTensor", "LongTensor", "ShortTensor", "Size", "as_tensor", "asarray",
        "from_numpy",
    ),
    "_functions.spellings": (
        "bitwise_invert", "bitwise_invert_", "cdouble", "cfloat", "clamp", "clamp_", "concatenate",
        "div", "div_", "double", "eq", "float", "floor_mod_", "gammaln", "gammaln_", "ge", "ger",
        "greater", "gt", "half", "int", "le", "less", "less_", "long", "lt", "manual_seed", "mul",
        "mul_", "ne", "negative", "reverse", "sgn", "short", "softmax", "standard_normal", "sub",
        "sub_", "swapaxes", "swapdims", "take_along_dim", "true_divide", "view_as_complex",
        "view_as_real",
    ),
    "_functions.views": (
        "as_strided", "atleast_1d", "atleast_2d", "atleast_3d", "crop", "diagonal", "dsplit",
        "hsplit", "matrix_transpose", "narrow", "ravel", "tensor_split", "unfold", "view_as",
        "vsplit",
    ),
}

_MEMBERS = {
    "_functions.attributes": (
        "_numel", "_place_str", "apply", "apply_", "clear_grad", "clear_gradient", "detach_",
        "device", "get_device", "get_strides", "grad", "grad_fn", "is_cuda", "is_dense", "is_dist",
        "is_leaf", "is_same_shape", "is_selected_rows", "is_sparse", "is_sparse_coo",
        "is_sparse_csr", "itemsize", "layout", "offset", "persistable", "pin_memory",
        "requires_grad_", "stride", "value",
    ),
    "_functions.spellings": (
        "bitwise_invert", "bitwise_invert_", "clamp", "clamp_", "div", "div_", "eq", "floor_mod_",
        "gammaln", "gammaln_", "ge", "ger", "greater", "gt", "le", "less", "less_", "lt", "mul",
        "mul_", "ne", "negative", "reverse", "sgn", "sub", "sub_", "swapaxes", "swapdims",
        "take_along_dim", "true_divide", "view_as_complex", "view_as_real",
    ),
    "_functions.views": (
        "as_strided", "atleast_1d", "atleast_2d", "atleast_3d", "diagonal", "dsplit", "hsplit",
        "matrix_transpose", "narrow", "ravel", "resize_", "set_", "split_with_sizes",
        "tensor_split", "unfold", "view_as", "vsplit",
    ),
}

if _TYPE_CHECKING:
    from ._functions.importing import (
        BFloat16Tensor as BFloat16Tensor, BoolTensor as BoolTensor, ByteTensor as ByteTensor,
        CharTensor as CharTensor, DoubleTensor as DoubleTensor, FloatTensor as FloatTensor,
        HalfTensor as HalfTensor, IntTensor as IntTensor, LongTensor as LongTensor,
        ShortTensor as ShortTensor, Size as Size, as_tensor as as_tensor, asarray as asarray,
        from_numpy as from_numpy,
    )
    from ._functions.spellings import (
        bitwise_invert as bitwise_invert, bitwise_invert_ as bitwise_invert_, cdouble as cdouble,
        cfloat as cfloat, clamp as clamp, clamp_ as clamp_, concatenate as concatenate, div as div,
        div_ as div_, double as double, eq as eq, float as float, floor_mod_ as floor_mod_,
        gammaln as gammaln, gammaln_ as gammaln_, ge as ge, ger as ger, greater as greater,
        gt as gt, half as half, int as int, le as le, less as less, less_ as less_, long as long,
        lt as lt, manual_seed as manual_seed, mul as mul, mul_ as mul_, ne as ne,
        negative as negative, reverse as reverse, sgn as sgn, short as short, softmax as softmax,
        standard_normal as standard_normal, sub as sub, sub_ as sub_, swapaxes as swapaxes,
        swapdims as swapdims, take_along_dim as take_along_dim, true_divide as true_divide,
        view_as_complex as view_as_complex, view_as_real as view_as_real,
    )
    from ._functions.views import (
        as_strided as as_strided, atleast_1d as atleast_1d, atleast_2d as atleast_2d,
        atleast_3d as atleast_3d, crop as crop, diagonal as diagonal, dsplit as dsplit,
        hsplit as hsplit, matrix_transpose as matrix_transpose, narrow as narrow, ravel as ravel,
        tensor_split as tensor_split, unfold as unfold, view_as as view_as, vsplit as vsplit,
    )

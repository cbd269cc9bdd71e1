"""Linear and embedding layers, dropout, resizing and reshaping."""

from typing import Any, ClassVar

from ..._core import Tensor, get_default_dtype, unflatten
from ..._support.operation import aliased
from ...base.framework import Parameter
from ...base.param_attr import AttrLike
from .. import functional as F
from ..functional._arguments import Sizes
from ._applying import Applying
from .layers import Layer, another_name_for

# Paddle keeps these here, and saved pickles name them here.
from .padding import (
    Pad1D as Pad1D,
    Pad2D as Pad2D,
    Pad3D as Pad3D,
    ZeroPad2D as ZeroPad2D,
    _Pad as _Pad,
)


class Identity(Layer):
    """Returns its input. It takes any arguments, so that it can stand in for another layer."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class Linear(Layer):
    """x @ weight + bias, with a weight of shape [in_features, out_features]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=get_default_dtype())
        self._weight_attr, self._bias_attr, self.name = weight_attr, bias_attr, name
        self.weight = self.create_parameter([in_features, out_features], weight_attr)
        self.bias = self.create_parameter([out_features], bias_attr, is_bias=True)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        inputs, outputs = self.weight.shape
        name = f", name={self.name}" if self.name else ""
        return f"in_features={inputs}, out_features={outputs}, dtype={self._dtype}{name}"


class Bilinear(Layer):
    """Applies `functional.bilinear`."""

    _repr_attributes = ("_in1_features", "_in2_features", "_out_features", "_dtype")

    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=get_default_dtype())
        sizes = out_features, in1_features, in2_features
        self._out_features, self._in1_features, self._in2_features = sizes
        self.weight = self.create_parameter(sizes, weight_attr)
        self.bias = self.create_parameter([1, out_features], bias_attr, is_bias=True)

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return F.bilinear(x1, x2, self.weight, self.bias)


class Embedding(Layer):
    """Looks up rows of a table. The row at `padding_idx` reads as zeros."""

    padding_idx = another_name_for("_padding_idx")

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        *,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: Any = None,
        dtype: Any = None,
        weight_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=get_default_dtype() if dtype is None else dtype)
        self._size = [num_embeddings, embedding_dim]
        if min(self._size) < 1:
            raise ValueError(f"Embedding: the sizes must be positive, not {self._size}")
        if padding_idx is not None and not -num_embeddings <= padding_idx < num_embeddings:
            raise ValueError(
                f"Embedding: padding_idx {padding_idx} is out of range for {num_embeddings} rows"
            )
        self._num_embeddings, self._embedding_dim = self._size
        self._padding_idx, self._max_norm, self._norm_type = padding_idx, max_norm, norm_type
        self._sparse, self._scale_grad_by_freq, self._name = sparse, scale_grad_by_freq, name
        if _weight is None:
            self.weight = self.create_parameter(self._size, weight_attr, dtype, device=device)
            if padding_idx is not None:
                self.weight[padding_idx] = 0
        elif _weight.shape == self._size:
            self.weight = Parameter(_weight)
        else:
            raise ValueError(f"Embedding: _weight has shape {_weight.shape}, not {self._size}")
        if _freeze:
            self.weight.trainable = False

    @aliased
    def forward(self, x: Tensor) -> Tensor:
        return F.embedding(x, self.weight, self._padding_idx, self._max_norm, self._norm_type)

    def extra_repr(self) -> str:
        padding = "" if self._padding_idx is None else f", padding_idx={self._padding_idx}"
        return (
            f"{self._num_embeddings}, {self._embedding_dim}{padding}, sparse={self._sparse}, "
            f"scale_grad_by_freq={self._scale_grad_by_freq}"
        )


class Flatten(Layer):
    """Merges the axes from `start_axis` to `stop_axis`."""

    def __init__(self, start_axis: int = 1, stop_axis: int = -1) -> None:
        super().__init__()
        self.start_axis, self.stop_axis = start_axis, stop_axis

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_axis, self.stop_axis)


class Dropout(Layer):
    """Applies `functional.dropout`, in the layer's present mode."""

    _repr_attributes = ("p", "axis", "mode", "inplace")

    def __init__(
        self,
        p: float = 0.5,
        inplace: bool = False,
        axis: Sizes | None = None,
        mode: str = "upscale_in_train",
        name: str | None = None,
    ) -> None:
        super().__init__()
        self.p, self.inplace, self.axis, self.mode, self.name = p, inplace, axis, mode, name

    def forward(self, input: Tensor) -> Tensor:
        return F.dropout(input, self.p, self.axis, self.training, self.inplace, self.mode)


class Dropout2D(Layer):
    """Applies `functional.dropout2d`, in the layer's present mode."""

    _repr_attributes = ("p", "data_format")

    def __init__(self, p: float = 0.5, data_format: str = "NCHW", name: str | None = None) -> None:
        super().__init__()
        self.p, self.data_format, self.name = p, data_format, name

    def forward(self, input: Tensor) -> Tensor:
        return F.dropout2d(input, self.p, self.training, self.data_format)


class Upsample(Layer):
    """Applies `functional.interpolate`."""

    _repr_attributes: ClassVar[tuple[str, ...]] = (
        "mode",
        "align_corners",
        "align_mode",
        "data_format",
    )

    def __init__(
        self,
        size: Any = None,
        scale_factor: Any = None,
        mode: str = "nearest",
        align_corners: bool = False,
        align_mode: int = 0,
        data_format: str | None = None,
        recompute_scale_factor: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self.size, self.scale_factor, self.mode = size, scale_factor, mode
        self.align_corners, self.align_mode = align_corners, align_mode
        self.data_format, self.name = data_format, name
        self.recompute_scale_factor = recompute_scale_factor

    @aliased
    def forward(self, x: Tensor) -> Tensor:
        return F.interpolate(
            x,
            self.size,
            self.scale_factor,
            self.mode,
            self.align_corners,
            self.align_mode,
            self.data_format,
            self.recompute_scale_factor,
        )

    def extra_repr(self) -> str:
        target = "size" if self.scale_factor is None else "scale_factor"
        return f"{target}={getattr(self, target)}, {super().extra_repr()}"


class UpsamplingNearest2D(Upsample):
    """Upsample in nearest mode."""

    _repr_attributes = ("data_format",)

    def __init__(
        self,
        size: Any = None,
        scale_factor: Any = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(size, scale_factor, "nearest", False, 0, data_format, name=name)


class UpsamplingBilinear2D(Upsample):
    """Upsample in bilinear mode, with aligned corners."""

    _repr_attributes = ("data_format",)

    def __init__(
        self,
        size: Any = None,
        scale_factor: Any = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(size, scale_factor, "bilinear", True, 0, data_format, name=name)


class Unfold(Layer):
    """Applies `functional.unfold`."""

    _repr_attributes = ("kernel_sizes", "dilations", "paddings", "strides")

    def __init__(
        self,
        kernel_sizes: Sizes,
        dilations: Sizes = 1,
        paddings: Sizes = 0,
        strides: Sizes = 1,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self.kernel_sizes, self.dilations = kernel_sizes, dilations
        self.paddings, self.strides, self.name = paddings, strides, name

    def forward(self, input: Tensor) -> Tensor:
        return F.unfold(input, self.kernel_sizes, self.strides, self.paddings, self.dilations)


class CosineSimilarity(Layer):
    """Applies `functional.cosine_similarity`."""

    _repr_attributes = ("_axis", "_eps")
    dim = another_name_for("_axis")

    @aliased
    def __init__(self, axis: int = 1, eps: float = 1e-08) -> None:
        super().__init__()
        self._axis, self._eps = axis, eps

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return F.cosine_similarity(x1, x2, self._axis, self._eps)


class AlphaDropout(Applying, function=F.alpha_dropout): ...


class FeatureAlphaDropout(Applying, function=F.feature_alpha_dropout): ...


class Dropout3D(Applying, function=F.dropout3d): ...


class Fold(
    Applying, function=F.fold, settings="output_sizes kernel_sizes dilations paddings strides name"
):
    output_size = another_name_for("output_sizes")
    kernel_size = another_name_for("kernel_sizes")
    dilation = another_name_for("dilations")
    padding = another_name_for("paddings")
    stride = another_name_for("strides")


class PairwiseDistance(Applying, function=F.pairwise_distance):
    eps = another_name_for("epsilon")
    norm = another_name_for("p")


class Unflatten(Applying, function=unflatten, settings="axis shape name"):
    """Splits `axis` into axes of the sizes in `shape`."""

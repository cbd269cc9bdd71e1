"""Normalisation layers."""

import math
from collections.abc import Sequence
from typing import Any

from ..._core import Tensor
from ..._support.operation import aliased, errors_named
from ...base.param_attr import AttrLike, ParamAttr
from .. import functional as F
from ..functional._arguments import is_channels_last
from ..functional._spectral import spectrally_normalized
from ..initializer import Constant, Normal
from ._applying import Applying
from .layers import Layer


def _scale_and_shift(
    layer: Layer,
    size: int,
    weight_attr: AttrLike,
    bias_attr: AttrLike,
    dtype: Any = None,
    device: Any = None,
) -> tuple[Any, Any]:
    """A weight of ones and a bias of zeros, unless the attributes say otherwise."""
    layer._weight_attr, layer._bias_attr = weight_attr, bias_attr
    return (
        layer.create_parameter([size], weight_attr, dtype, False, Constant(1.0), device),
        layer.create_parameter([size], bias_attr, dtype, True, None, device),
    )


def _running_statistics(
    layer: Layer, size: int, names: Sequence[str | None] = (None, None), dtype: Any = None
) -> list[Any]:
    """The mean and the variance, which Paddle keeps as parameters that are not trainable."""
    return [
        layer.create_parameter([size], ParamAttr(name, Constant(start), trainable=False), dtype)
        for name, start in zip(names, (0.0, 1.0), strict=True)
    ]


def _check_rank(layer: Layer, x: Tensor, ranks: Sequence[int]) -> None:
    op = type(layer).__name__
    if not isinstance(x, Tensor):
        raise TypeError(f"{op}: input must be a Tensor, not {type(x).__name__}")
    if x.ndim not in ranks:
        expected = " or ".join(map(str, ranks))
        raise ValueError(f"{op}: the input must have {expected} axes, but its shape is {x.shape}")


def _activation_named(act: str) -> Any:
    name = act.replace("hard_", "hard")  # the old operators are hard_swish and hard_sigmoid
    if name not in F.activation.__all__:
        raise ValueError(f"BatchNorm: {act!r} is no activation")
    return getattr(F, name)


class BatchNorm(Layer):
    """The older batch norm, for any rank, followed by the activation that `act` names."""

    def __init__(
        self,
        num_channels: int,
        act: str | None = None,
        is_test: bool = False,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        param_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        dtype: Any = "float32",
        data_layout: str = "NCHW",
        in_place: bool = False,
        moving_mean_name: str | None = None,
        moving_variance_name: str | None = None,
        do_model_average_for_mean_and_var: bool = True,
        use_global_stats: bool = False,
        trainable_statistics: bool = False,
    ) -> None:
        super().__init__(dtype=dtype)
        if act is not None:
            _activation_named(act)
        self._act, self._is_test, self._in_place = act, is_test, in_place
        self._momentum, self._epsilon, self._data_layout = momentum, epsilon, data_layout
        self._use_global_stats, self._trainable_statistics = use_global_stats, trainable_statistics
        self._param_attr, self.training = param_attr, not is_test
        self.weight, self.bias = _scale_and_shift(self, num_channels, param_attr, bias_attr, dtype)
        names = moving_mean_name, moving_variance_name
        self._mean, self._variance = _running_statistics(self, num_channels, names, dtype)

    def forward(self, input: Tensor) -> Tensor:
        is_training = self.training or self._trainable_statistics
        result = F.batch_norm(
            input,
            self._mean,
            self._variance,
            self.weight,
            self.bias,
            is_training and not self._use_global_stats,
            self._momentum,
            self._epsilon,
            self._data_layout,
        )
        return result if self._act is None else _activation_named(self._act)(result)


class _BatchNormBase(Layer):
    _repr_attributes = ("_num_features", "_momentum", "_epsilon")
    _default_format = "NCHW"
    _ranks: Sequence[int] = (2, 3, 4, 5)

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str | None = None,
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._num_features, self._momentum, self._epsilon = num_features, momentum, epsilon
        self._data_format = data_format or self._default_format
        with errors_named(type(self).__name__):
            is_channels_last(self._data_format)
        self._use_global_stats, self._name = use_global_stats, name
        self.weight, self.bias = _scale_and_shift(self, num_features, weight_attr, bias_attr)
        self._mean, self._variance = _running_statistics(self, num_features)

    @aliased
    def forward(self, input: Tensor) -> Tensor:
        _check_rank(self, input, self._ranks)
        return F.batch_norm(
            input,
            self._mean,
            self._variance,
            self.weight,
            self.bias,
            self.training,
            self._momentum,
            self._epsilon,
            self._data_format,
            self._use_global_stats,
        )

    def extra_repr(self) -> str:
        layout = "" if self._data_format == "NCHW" else f", data_format={self._data_format}"
        return super().extra_repr() + layout


class BatchNorm1D(_BatchNormBase):
    """Applies `functional.batch_norm` to [batch, channels] or [batch, channels, length]."""

    _default_format, _ranks = "NCL", (2, 3)


class BatchNorm2D(_BatchNormBase):
    """Applies `functional.batch_norm` to images."""

    _ranks = (4,)


class BatchNorm3D(_BatchNormBase):
    """Applies `functional.batch_norm` to volumes."""

    _default_format, _ranks = "NCDHW", (5,)


class SyncBatchNorm(_BatchNormBase):
    """Batch norm for any rank. With one process, there is nothing to synchronise."""

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features, momentum, epsilon, weight_attr, bias_attr, data_format, None, name
        )

    @classmethod
    def convert_sync_batchnorm(cls, layer: Layer) -> Layer:
        """Replace each BatchNorm1D, 2D and 3D by a SyncBatchNorm with the same parameters."""
        if isinstance(layer, _BatchNormBase):
            converted = cls(layer._num_features)
            vars(converted).update(vars(layer))
            return converted
        for name, child in list(layer.named_children()):
            layer.add_sublayer(name, cls.convert_sync_batchnorm(child))
        return layer


class LayerNorm(Layer):
    """Applies `functional.layer_norm`. The weight and bias are flat, whatever the shape."""

    _repr_attributes = ("_normalized_shape", "_epsilon")

    @aliased
    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        epsilon: float = 1e-05,
        *,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        shape = (
            list(normalized_shape) if isinstance(normalized_shape, Sequence) else [normalized_shape]
        )
        self._normalized_shape, self._epsilon = shape, epsilon
        weight_attr = weight_attr if elementwise_affine else False
        bias_attr = bias_attr if elementwise_affine and bias else False
        self.weight, self.bias = _scale_and_shift(
            self, math.prod(shape), weight_attr, bias_attr, dtype, device
        )

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self._normalized_shape, self.weight, self.bias, self._epsilon)


class GroupNorm(Layer):
    """Applies `functional.group_norm`."""

    _repr_attributes = ("_num_groups", "_num_channels", "_epsilon")

    @aliased
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        epsilon: float = 1e-05,
        *,
        affine: bool = True,
        device: Any = None,
        dtype: Any = None,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__()
        with errors_named("GroupNorm"):
            is_channels_last(data_format)
        self._num_groups, self._num_channels = num_groups, num_channels
        self._epsilon, self._data_format = epsilon, data_format
        attrs = (weight_attr, bias_attr) if affine else (False, False)
        self.weight, self.bias = _scale_and_shift(self, num_channels, *attrs, dtype, device)

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(
            input, self._num_groups, self._epsilon, self.weight, self.bias, self._data_format
        )


class _InstanceNormBase(Layer):
    _repr_attributes = ("_num_features", "_epsilon")
    _ranks: Sequence[int]

    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-05,
        momentum: float = 0.9,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._num_features, self._epsilon, self._momentum = num_features, epsilon, momentum
        self._data_format = data_format
        self.scale, self.bias = _scale_and_shift(self, num_features, weight_attr, bias_attr)

    def forward(self, input: Tensor) -> Tensor:
        _check_rank(self, input, self._ranks)
        return F.instance_norm(
            input,
            weight=self.scale,
            bias=self.bias,
            eps=self._epsilon,
            data_format=self._data_format,
        )


class InstanceNorm1D(_InstanceNormBase):
    """Applies `functional.instance_norm` to sequences. Its weight is called `scale`."""

    _ranks = (2, 3)


class InstanceNorm2D(_InstanceNormBase):
    """Applies `functional.instance_norm` to images. Its weight is called `scale`."""

    _ranks = (4,)


class InstanceNorm3D(_InstanceNormBase):
    """Applies `functional.instance_norm` to volumes. Its weight is called `scale`."""

    _ranks = (5,)


class LocalResponseNorm(
    Applying, function=F.local_response_norm, settings="size alpha beta k data_format name"
): ...


class SpectralNorm(Layer):
    """Divides a weight by its greatest singular value, as `power_iters` steps estimate that."""

    def __init__(
        self,
        weight_shape: Sequence[int],
        dim: int = 0,
        power_iters: int = 1,
        eps: float = 1e-12,
        dtype: Any = "float32",
    ) -> None:
        super().__init__(dtype=dtype)
        self._dim, self._power_iters, self._epsilon = dim, power_iters, eps
        rows = weight_shape[dim]
        self.weight_u, self.weight_v = (
            self.create_parameter([size], ParamAttr(None, Normal(), trainable=False), dtype)
            for size in (rows, math.prod(weight_shape) // rows)
        )

    def forward(self, x: Tensor) -> Tensor:
        vectors = self.weight_u, self.weight_v
        return spectrally_normalized(x, self._dim, *vectors, self._power_iters, self._epsilon)[0]

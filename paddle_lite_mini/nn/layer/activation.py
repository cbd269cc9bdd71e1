"""The activations of `nn.functional` as layers."""

from ..._core import Tensor
from ..._support.operation import aliased
from ...base.param_attr import AttrLike
from .. import functional as F
from ..initializer import Constant
from ._applying import Applying
from .layers import Layer, another_name_for


class _Activation(Layer):
    def __init__(self, name: str | None = None) -> None:
        super().__init__()
        self._name = name

    def extra_repr(self) -> str:
        name = f"name={self._name}" if self._name else ""
        return ", ".join(filter(None, [super().extra_repr(), name]))


class ReLU(_Activation):
    """Applies `functional.relu`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(x)


class ReLU6(_Activation):
    """Applies `functional.relu6`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.relu6(x)


class LeakyReLU(_Activation):
    """Applies `functional.leaky_relu`."""

    _repr_attributes = ("_negative_slope",)

    def __init__(self, negative_slope: float = 0.01, name: str | None = None) -> None:
        super().__init__(name)
        self._negative_slope = negative_slope

    def forward(self, x: Tensor) -> Tensor:
        return F.leaky_relu(x, self._negative_slope)


class ELU(_Activation):
    """Applies `functional.elu`."""

    _repr_attributes = ("_alpha",)

    def __init__(self, alpha: float = 1.0, name: str | None = None) -> None:
        super().__init__(name)
        self._alpha = alpha

    def forward(self, x: Tensor) -> Tensor:
        return F.elu(x, self._alpha)


class SELU(_Activation):
    """Applies `functional.selu`."""

    _repr_attributes = ("_scale", "_alpha")

    def __init__(
        self,
        scale: float = 1.0507009873554805,
        alpha: float = 1.6732632423543772,
        name: str | None = None,
    ) -> None:
        super().__init__(name)
        self._scale, self._alpha = scale, alpha

    def forward(self, x: Tensor) -> Tensor:
        return F.selu(x, self._scale, self._alpha)


class GELU(_Activation):
    """Applies `functional.gelu`."""

    _repr_attributes = ("_approximate",)

    def __init__(self, approximate: bool = False, name: str | None = None) -> None:
        super().__init__(name)
        self._approximate = approximate

    def forward(self, x: Tensor) -> Tensor:
        return F.gelu(x, self._approximate)


class Silu(_Activation):
    """Applies `functional.silu`."""

    _repr_attributes = ("_inplace",)

    def __init__(self, inplace: bool = False, name: str | None = None) -> None:
        super().__init__(name)
        self._inplace = inplace

    def forward(self, x: Tensor) -> Tensor:
        return F.silu(x, self._inplace)


SiLU = Silu


class Swish(_Activation):
    """Applies `functional.swish`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.swish(x)


class Sigmoid(_Activation):
    """Applies `functional.sigmoid`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.sigmoid(x)


class LogSigmoid(_Activation):
    """Applies `functional.log_sigmoid`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.log_sigmoid(x)


class Hardsigmoid(_Activation):
    """Applies `functional.hardsigmoid`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.hardsigmoid(x)


class Hardswish(_Activation):
    """Applies `functional.hardswish`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.hardswish(x)


class Hardtanh(_Activation):
    """Applies `functional.hardtanh`."""

    _repr_attributes = ("_min", "_max")

    def __init__(self, min: float = -1.0, max: float = 1.0, name: str | None = None) -> None:
        super().__init__(name)
        self._min, self._max = min, max

    def forward(self, x: Tensor) -> Tensor:
        return F.hardtanh(x, self._min, self._max)


class Mish(_Activation):
    """Applies `functional.mish`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.mish(x)


class Softplus(_Activation):
    """Applies `functional.softplus`."""

    _repr_attributes = ("_beta", "_threshold")

    def __init__(self, beta: float = 1, threshold: float = 20, name: str | None = None) -> None:
        super().__init__(name)
        self._beta, self._threshold = beta, threshold

    def forward(self, x: Tensor) -> Tensor:
        return F.softplus(x, self._beta, self._threshold)


class Tanh(_Activation):
    """Applies `functional.tanh`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.tanh(x)


class _AxisActivation(_Activation):
    _repr_attributes = ("_axis",)

    @aliased
    def __init__(self, axis: int = -1, name: str | None = None) -> None:
        super().__init__(name)
        self._axis = axis


class Softmax(_AxisActivation):
    """Applies `functional.softmax`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.softmax(x, self._axis)


class LogSoftmax(_AxisActivation):
    """Applies `functional.log_softmax`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.log_softmax(x, self._axis)


class GLU(_AxisActivation):
    """Applies `functional.glu`."""

    dim = another_name_for("_axis")

    @aliased
    def forward(self, x: Tensor) -> Tensor:
        return F.glu(x, self._axis)


class PReLU(_Activation):
    """Applies `functional.prelu`, with learned slopes that start at `init`."""

    _repr_attributes = ("_num_parameters", "_data_format", "_init", "_dtype")

    def __init__(
        self,
        num_parameters: int = 1,
        init: float = 0.25,
        weight_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(name)
        self._num_parameters, self._init, self._data_format = num_parameters, init, data_format
        self._weight = self.create_parameter(
            [num_parameters], weight_attr, default_initializer=Constant(init)
        )

    def forward(self, x: Tensor) -> Tensor:
        return F.prelu(x, self._weight, self._data_format)


class Softmax2D(_Activation):
    """The softmax over the channels of [batch, channels, height, width], or of one image."""

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim not in (3, 4):
            raise ValueError(f"Softmax2D: the shape {x.shape} must have 3 or 4 axes")
        return F.softmax(x, -3)


class CELU(Applying, function=F.celu): ...


class Hardshrink(Applying, function=F.hardshrink):
    lambd = another_name_for("threshold")


class Maxout(Applying, function=F.maxout, settings="groups axis name"): ...


class RReLU(Applying, function=F.rrelu): ...


class Softshrink(Applying, function=F.softshrink):
    lambd = another_name_for("threshold")


class Softsign(Applying, function=F.softsign): ...


class Tanhshrink(Applying, function=F.tanhshrink): ...


class ThresholdedReLU(Applying, function=F.thresholded_relu): ...

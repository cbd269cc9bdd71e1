"""A predictor, and the handles of its inputs and outputs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, overload

from .. import _core, version
from .._graph.model import Model
from .._graph.session import Handle, Session
from .._support.choices import Choice
from .._support.host import Array
from ._config import Config


class DataType(Choice):
    FLOAT32 = 0
    INT64 = 1
    INT32 = 2
    UINT8 = 3
    INT8 = 4
    FLOAT16 = 5
    BOOL = 6
    FLOAT64 = 7
    BFLOAT16 = 8


class PlaceType(Choice):
    UNK = -1
    CPU = 0
    GPU = 1
    XPU = 2
    CUSTOM = 4


class Tensor:
    """The handle of an input or output. It stays valid from run to run."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def copy_from_cpu(self, data: object) -> None:
        """Fill an input with a copy of an array, which also sets its shape."""
        self._handle.set(data)

    def share_external_data(self, data: _core.Tensor) -> None:
        """Fill an input without a copy, so that each run reads what the tensor then holds."""
        self._handle.set(data, copy=False)

    def copy_to_cpu(self) -> Array:
        return self._handle.get()

    def reshape(self, shape: Iterable[int], /) -> None:
        """Set an input's shape. `copy_from_cpu` makes this needless."""
        self._handle.resize(shape)

    def shape(self) -> list[int]:
        """As in Paddle, it is [0] until there is a value."""
        shape = self._handle.shape()
        return [0] if shape is None else shape

    def type(self) -> DataType:
        name = (self._handle.dtype() or "float32").upper()
        if name not in DataType.__members__:
            raise TypeError(f"DataType has no member for {name.lower()}")
        return DataType[name]

    def lod(self) -> list[list[int]]:
        """Always empty: tensors of ragged sequences are not offered."""
        return []


class Predictor:
    """Runs one model. Threads may share it: each reads the results of the inputs that it filled."""

    def __init__(self, config: Config, /) -> None:
        if not isinstance(config, Config):
            raise TypeError(f"a predictor is made from a Config, not {type(config).__name__}")
        model = Model(config._source(), config.ir_optim(), config._place)
        self._session = Session(model, config._threads)

    def get_input_names(self) -> list[str]:
        return [port.name for port in self._session.model.inputs]

    def get_output_names(self) -> list[str]:
        return [port.name for port in self._session.model.outputs]

    def get_input_handle(self, name: str, /) -> Tensor:
        return Tensor(self._session.handle("input", name))

    def get_output_handle(self, name: str, /) -> Tensor:
        return Tensor(self._session.handle("output", name))

    @overload
    def run(self) -> None: ...
    @overload
    def run(self, inputs: Sequence[object]) -> list[_core.Tensor]: ...
    def run(self, inputs: Sequence[object] | None = None) -> list[_core.Tensor] | None:
        """Run on what the handles hold, or on a list of tensors or arrays, and return a list."""
        if not isinstance(inputs, list | tuple | None):
            raise TypeError(f"run: expected a list of the inputs, not {type(inputs).__name__}")
        results = self._session.run(inputs)
        return None if inputs is None else results

    def clone(self) -> Predictor:
        """A predictor with the same weights, not a copy of them, and empty handles."""
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__())
        return twin

    def try_shrink_memory(self) -> int:
        """Free working memory that is far beyond the last run's need, and return 0."""
        self._session.model.engine.shrink()
        return 0

    def clear_intermediate_tensor(self) -> None:
        """Accepted, and has no effect."""

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self._session.model, "threads": self._session.threads}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._session = Session(state["model"], state["threads"])

    def __repr__(self) -> str:
        return f"Predictor({self._session.model.signature()})"

    def _repr_html_(self) -> str:
        return self._session.model._repr_html_()


class PredictorPool:
    """`size` predictors that share one model's weights."""

    def __init__(self, config: Config, size: int, /) -> None:
        if size < 1:
            raise ValueError(f"a pool must have 1 predictor or more, not {size}")
        first = Predictor(config)
        self._predictors = [first, *(first.clone() for _ in range(size - 1))]

    def retrieve(self, index: int, /) -> Predictor:
        if not 0 <= index < len(self._predictors):
            raise IndexError(f"there is no predictor {index}: the pool has {len(self._predictors)}")
        return self._predictors[index]


def create_predictor(config: Config) -> Predictor:
    """Load the config's model. The config may be changed and used again."""
    return Predictor(config)


def get_num_bytes_of_data_type(dtype: DataType, /) -> int:
    return _core.empty([], DataType(dtype).name.lower()).element_size()


def get_version() -> str:
    return f"version: {version.full_version}\npaddle_lite_mini: {version.lite_mini_version}\n"

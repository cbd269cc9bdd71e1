"""Paddle Lite's interface to exported models, which opens every format that the others do."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .. import inference, version
from .._graph.session import Handle
from .._support import not_offered as _not_offered
from .._support.host import Array
from ._options import (
    CLPrecisionType,
    CLTuneMode,
    DataLayoutType,
    Place,
    PowerMode,
    PrecisionType,
    TargetType,
)

__all__ = [
    "CLPrecisionType",
    "CLTuneMode",
    "CxxConfig",
    "CxxPredictor",
    "DataLayoutType",
    "LightPredictor",
    "MobileConfig",
    "Place",
    "PowerMode",
    "PrecisionType",
    "TargetType",
    "Tensor",
    "create_paddle_predictor",
]
__getattr__ = _not_offered.missing_name_hook(__name__)

_Path = str | os.PathLike[str]


class _Config:
    def __init__(self) -> None:
        self._config = inference.Config()
        self._power_mode = PowerMode.LITE_POWER_NO_BIND

    def set_model_dir(self, folder: _Path, /) -> None:
        self._config.set_model(folder)

    def model_dir(self) -> str:
        return self._config.model_dir()

    def set_model_buffer(
        self, graph: bytes, graph_size: int, weights: bytes, weights_size: int, /
    ) -> None:
        self._config.set_model_buffer(graph, graph_size, weights, weights_size)

    def is_model_from_memory(self) -> bool:
        return self._config.model_from_memory()

    def set_threads(self, count: int, /) -> None:
        """The most threads that this predictor uses. Without it, it uses the whole pool."""
        self._config.set_cpu_math_library_num_threads(count)

    def threads(self) -> int:
        return self._config.cpu_math_library_num_threads()

    def set_power_mode(self, mode: PowerMode, /) -> None:
        """Accepted, and has no effect."""
        self._power_mode = PowerMode(mode)

    def power_mode(self) -> PowerMode:
        return self._power_mode

    def _accept(self, *settings: object) -> None:
        """Accepted, and has no effect: Paddle Lite's predictors run on the CPU."""

    set_valid_places = add_discarded_pass = set_passes_internal = _accept
    set_opencl_binary_path_name = set_opencl_precision = set_opencl_tune = _accept
    set_metal_lib_path = set_metal_use_memory_reuse = set_metal_use_mps = _accept
    set_nnadapter_device_names = set_nnadapter_context_properties = _accept
    set_nnadapter_model_cache_dir = _accept


class MobileConfig(_Config):
    """Names a `.nb` file."""

    def set_model_from_file(self, path: _Path, /) -> None:
        self._config.set_model(path)

    def set_model_from_buffer(self, contents: bytes, /) -> None:
        self._config.set_model_buffer(contents, len(contents), b"", 0)


class CxxConfig(_Config):
    """Names a model as Paddle exported it: its folder, or its two files."""

    def set_model_file(self, path: _Path, /) -> None:
        self._config.set_prog_file(path)

    def set_param_file(self, path: _Path, /) -> None:
        self._config.set_params_file(path)

    def model_file(self) -> str:
        return self._config.prog_file()

    def param_file(self) -> str:
        return self._config.params_file()


class Tensor:
    """The handle of an input or output. It stays valid from run to run."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def from_numpy(self, array: Array, place: TargetType = TargetType.Host) -> None:
        """Fill an input with a copy of an array, which also sets its shape."""
        self._handle.set(array)

    def numpy(self) -> Array:
        return self._handle.get()

    def resize(self, shape: Iterable[int], /) -> None:
        self._handle.resize(shape)

    def shape(self) -> list[int]:
        return self._handle.shape() or []

    def target(self) -> TargetType:
        return TargetType.Host

    def precision(self) -> PrecisionType:
        name = str(self._handle.dtype()).upper().replace("FLOAT", "FP")
        return PrecisionType.__members__.get(name, PrecisionType.Unk)

    def lod(self) -> list[list[int]]:
        """Always empty: tensors of ragged sequences are not offered."""
        return []

    def _set_elements(self, data: Sequence[float], dtype: str) -> None:
        elements, shape = np.asarray(data, dtype), self.shape()
        if elements.size != math.prod(shape):
            raise ValueError(
                f"{elements.size} elements were given for {self._handle.port.name!r}, "
                f"whose shape is {shape}; set that first with resize()"
            )
        self._handle.set(elements.reshape(shape))

    def set_float_data(self, data: Sequence[float], type: TargetType = TargetType.Host) -> None:
        """Fill an input from a flat list, in the shape that `resize` gave it."""
        self._set_elements(data, "float32")

    def set_int32_data(self, data: Sequence[int], type: TargetType = TargetType.Host) -> None:
        self._set_elements(data, "int32")

    def set_int8_data(self, data: Sequence[int], type: TargetType = TargetType.Host) -> None:
        self._set_elements(data, "int8")

    def set_uint8_data(self, data: Sequence[int], type: TargetType = TargetType.Host) -> None:
        self._set_elements(data, "uint8")

    def float_data(self) -> list[Any]:
        """The elements as a flat list."""
        return list(self.numpy().ravel().tolist())

    int32_data = int8_data = uint8_data = float_data


class LightPredictor:
    """Runs one model. Threads may share it: each reads the results of the inputs that it filled."""

    def __init__(self, config: MobileConfig | CxxConfig, /) -> None:
        if not isinstance(config, _Config):
            raise TypeError(f"expected a MobileConfig or a CxxConfig, not {type(config).__name__}")
        self._predictor = inference.Predictor(config._config)

    def get_input_names(self) -> list[str]:
        return self._predictor.get_input_names()

    def get_output_names(self) -> list[str]:
        return self._predictor.get_output_names()

    def get_input(self, index: int, /) -> Tensor:
        return Tensor(self._predictor._session.handle("input", operator.index(index)))

    def get_output(self, index: int, /) -> Tensor:
        return Tensor(self._predictor._session.handle("output", operator.index(index)))

    def get_input_by_name(self, name: str, /) -> Tensor:
        return Tensor(self._predictor._session.handle("input", name))

    def get_output_by_name(self, name: str, /) -> Tensor:
        return Tensor(self._predictor._session.handle("output", name))

    def run(self) -> None:
        self._predictor.run()

    def get_version(self) -> str:
        return f"paddle_lite_mini {version.lite_mini_version}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._predictor._session.model.signature()})"

    def _repr_html_(self) -> str:
        return self._predictor._repr_html_()


class CxxPredictor(LightPredictor):
    """What a CxxConfig gives. It cannot save a `.nb` file."""


def create_paddle_predictor(config: MobileConfig | CxxConfig, /) -> LightPredictor:
    return (CxxPredictor if isinstance(config, CxxConfig) else LightPredictor)(config)

"""Loading an exported model as a layer, and Paddle's compilation decorators, which do nothing."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NoReturn

from ._core import Place, Tensor, _as_place
from ._layer.layer import Layer
from ._support import not_offered as _not_offered

if TYPE_CHECKING:
    from ._graph.model import Model
    from ._graph.ports import Port

__all__ = ["TranslatedLayer", "load", "not_to_static", "to_static"]
__getattr__ = _not_offered.missing_name_hook(__name__)


class TranslatedLayer(Layer):
    """An exported model, as `load` gives it. Its weights are fixed, and are not parameters."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.eval()

    @property
    def inputs(self) -> tuple[Port, ...]:
        """The `name`, `dtype` and `shape` that the file declares for each. A size of -1 varies."""
        return self._model.inputs

    @property
    def outputs(self) -> tuple[Port, ...]:
        return self._model.outputs

    def forward(self, /, *inputs: object, **named_inputs: object) -> Tensor | list[Tensor]:
        """Takes tensors or arrays, in order or by name. Several outputs come as a list."""
        results = self._model.run(self._model.arrange(inputs, named_inputs))
        return results[0] if len(results) == 1 else results

    def _attributes_on(self, place: Place) -> dict[str, Any]:
        return {"_model": self._model.on(place)}

    def state_dict(self, *arguments: object, **options: object) -> NoReturn:
        """Raises NotImplementedError, as `set_state_dict` does."""
        raise NotImplementedError(
            "an exported model's weights are folded and packed as it loads, so they can be "
            "neither read nor replaced; to save it, pickle it or copy its files"
        )

    set_state_dict = set_dict = load_dict = state_dict

    def extra_repr(self) -> str:
        return self._model.signature()

    def _repr_html_(self) -> str:
        return self._model._repr_html_()


def load(
    path: str | os.PathLike[str],
    *,
    model_filename: str | None = None,
    params_filename: str | None = None,
) -> TranslatedLayer:
    """Load an exported model, given its folder, its files' common prefix, or any of those files.

    `model_filename` and `params_filename` pick files in a folder. It runs on the default device.
    """
    from ._graph.model import open_model

    return TranslatedLayer(open_model(path, model_filename, params_filename, _as_place(None)))


def to_static(
    function: Any = None,
    input_spec: object = None,
    build_strategy: object = None,
    backend: object = None,
    **options: object,
) -> Any:
    """Return the function or Layer unchanged. Without one, return a decorator that does."""
    return to_static if function is None else function


def not_to_static(func: Any = None) -> Any:
    """Return the function unchanged. Without one, return a decorator that does."""
    return to_static(func)

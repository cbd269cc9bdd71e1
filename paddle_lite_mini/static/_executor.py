"""Running an exported model in the style of Paddle's static graphs."""

from __future__ import annotations

import os
import warnings
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._core import CPUPlace, Place, _as_place
from .._support.operation import errors_named

#: For a program that is run elsewhere than it was loaded, its copy at each place.
_moved: weakref.WeakKeyDictionary[Any, dict[Place, Any]] = weakref.WeakKeyDictionary()


class Executor:
    """Runs what `load_inference_model` gave."""

    place: Place = CPUPlace()  # of one from an older pickle

    def __init__(self, place: Any = None) -> None:
        """Without a place, it runs on what is now the default device."""
        with errors_named("Executor"):
            self.place = _as_place(place)

    def run(
        self,
        program: object = None,
        feed: Mapping[str, object] | None = None,
        fetch_list: Any = None,
        feed_var_name: str = "feed",
        fetch_var_name: str = "fetch",
        scope: object = None,
        return_numpy: bool = True,
        use_program_cache: bool = False,
        use_prune: bool = False,
    ) -> list[Any]:
        """The outputs in `fetch_list`, given as fetch targets or by name; without it, all of them.

        Of the other arguments, only `return_numpy` has an effect.
        """
        from .._graph.model import Model
        from .._graph.ports import Port, position

        if not isinstance(program, Model):
            raise TypeError(
                "Executor.run: the program must be one that load_inference_model gave, "
                f"not {type(program).__name__}; static graphs cannot be built here"
            )
        if not isinstance(feed, Mapping | None):
            raise TypeError(f"Executor.run: feed must be a dict, not {type(feed).__name__}")
        given, names = dict(feed or {}), {port.name for port in program.inputs}
        if given.keys() > names:  # with nothing missing, Paddle too only warns
            unused = [name for name in given if name not in names]
            warnings.warn(f"Executor.run: the model has no inputs named {unused}", stacklevel=2)
            given = {name: given[name] for name in names}
        targets = [fetch_list] if isinstance(fetch_list, Port | str) else fetch_list
        wanted = [
            position(program.outputs, getattr(target, "name", target), "output")
            for target in targets or ()
        ]
        if program.place != self.place:
            copies = _moved.setdefault(program, {})
            program = copies[self.place] = copies.get(self.place) or program.on(self.place)
        results = program.run(program.arrange((), given))
        chosen = [results[index] for index in wanted] or results
        return [np.asarray(result.cpu()) for result in chosen] if return_numpy else chosen

    def close(self) -> None:
        """Accepted, and has no effect."""


def load_inference_model(
    path_prefix: str | os.PathLike[str] | None,
    executor: Executor,
    *,
    model_filename: Any = None,
    params_filename: Any = None,
) -> list[Any]:
    """`[program, input names, fetch targets]`, for `Executor.run`.

    The path is as for `jit.load`. If it is None, the two keywords hold the files' contents.
    """
    from .._graph.model import Model, open_model
    from .._graph.source import Source

    place = _as_place(getattr(executor, "place", None))
    if path_prefix is not None:
        model = open_model(path_prefix, model_filename, params_filename, place)
    elif isinstance(model_filename, bytes):
        model = Model(Source.from_bytes(model_filename, params_filename), place=place)
    else:
        raise TypeError("load_inference_model: with no path, model_filename must be bytes")
    return [model, [port.name for port in model.inputs], list(model.outputs)]

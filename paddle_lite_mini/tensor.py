"""The package's tensor functions again, for code that spells them `paddle.tensor.concat`."""

from typing import Any

import paddle_lite_mini

from ._support.not_offered import not_offered


def __dir__() -> list[str]:
    return [name for name, value in vars(paddle_lite_mini).items() if _is_function(name, value)]


def _is_function(name: str, value: object) -> bool:
    return callable(value) and not name.startswith("_")


def __getattr__(name: str) -> Any:
    if _is_function(name, value := vars(paddle_lite_mini).get(name)):
        return value
    raise not_offered(__name__, name)

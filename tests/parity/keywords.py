"""Finds the keywords that the installed Paddle takes for each name that is offered here."""

import functools
import inspect
import re
from types import FunctionType, ModuleType

import paddle as real
from typing_extensions import get_overloads

import paddle_lite_mini as ours


def find(library, path):
    """None if the library has no such name."""
    return functools.reduce(
        lambda owner, name: getattr(owner, name, None), path.split("."), library
    )


def paths_below(owner, prefix):
    for name in getattr(owner, "__all__", dir(owner)):
        if not name.startswith("_"):
            yield prefix + name
            if isinstance(member := getattr(owner, name), ModuleType | type):
                yield from paths_below(member, f"{prefix}{name}.")


def offered_paths():
    """The functions, classes and methods that both libraries have, each under its shortest name."""
    paths = sorted(filter(is_shared, paths_below(ours, "")), key=len, reverse=True)
    return sorted({(id(find(ours, path)), id(find(real, path))): path for path in paths}.values())


def is_shared(path):
    """`nn.layer` holds the same layers again, and Paddle's `base.framework.Parameter` is static."""
    if path.startswith(("nn.layer.", "base.framework.Parameter")):
        return False
    if path == "jit.TranslatedLayer":  # only jit.load makes one, from each library's private parts
        return False
    return callable(find(ours, path)) and callable(find(real, path))


def parameters(function):
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # a few classes and methods in C++ have no signature
        return []
    return [p for p in found if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]


def alias_keywords(function):
    """What Paddle's decorators look for: the words in their closures and their code."""
    words = set()
    while isinstance(function, FunctionType):
        if function.__code__.co_filename.endswith("decorator_utils.py"):
            words |= {word for word in function.__code__.co_consts if isinstance(word, str)}
            for cell in function.__closure__:
                held = getattr(cell.cell_contents, "alias_mapping", cell.cell_contents)
                words |= set(held) if isinstance(held, list | dict) else set()
        function = getattr(function, "__wrapped__", None)
    return {word for word in words if word.isidentifier()}


def documented_aliases(function):
    """Functions in C++ state their aliases only in their docstrings."""
    lines = re.findall(r"(?i)alias.*", function.__doc__ or "")
    return {word for line in lines for word in re.findall(r"`(\w+)`", line)}


def declared_keywords(path):
    """From the signature, its overloads and its decorators."""
    function = find(real, path)
    is_method = isinstance(find(real, path.rpartition(".")[0]), type)
    if isinstance(function, type) and isinstance(function.__init__, FunctionType):
        function, is_method = function.__init__, True
    forms = [function, *(get_overloads(function) if isinstance(function, FunctionType) else ())]
    names = {p.name for form in forms for p in parameters(form)[is_method:]}
    # These are no keywords, but *args, or words that a decorator uses otherwise.
    others = {"args", "CrossEntropyLoss", "KLDivLoss"}
    others |= {"inputs"} if "atleast_" in path else {"min"} if path == "median" else set()
    return (names | alias_keywords(function)) - others

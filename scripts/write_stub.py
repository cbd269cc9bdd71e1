"""Write _core.pyi, and the exports of __init__.py, from the functions of the built package.

python -m scripts.write_stub [--check]

The signatures come from the functions, their types from stub_types.py, and the classes from
stub_template.pyi.in. The list of names in docs/compatibility.md is rewritten too.
"""

import argparse
import ast
import inspect
import pkgutil
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from string import Template
from types import ModuleType
from typing import Any

from .stub_types import PARAMETERS, RESULTS

PACKAGE = Path(__file__).parent.parent / "paddle_lite_mini"
TEMPLATE = Path(__file__).with_name("stub_template.pyi.in")
START = "# isort: off\n"
END = "# isort: on\n"

# A function is exported unless one of these modules offers it, or it is only a method.
OTHER_HOMES = ("nn/functional/__init__.py", "device/__init__.py", "memory.py")
ALSO_AT_THE_TOP = {"sigmoid", "tanh", "tanh_", "get_device", "set_device"}
ONLY_METHODS = {"put_along_axis_", "uniform_"}

BINARY_OPERATORS = "add sub mul truediv floordiv mod and or xor lshift rshift"


def import_parts() -> tuple[ModuleType, list[ModuleType]]:
    """The extension and the functions in Python, without __init__.py, which may be stale."""
    package = sys.modules[PACKAGE.name] = ModuleType(PACKAGE.name)
    package.__path__ = [str(PACKAGE)]
    names = sorted(found.name for found in pkgutil.iter_modules([PACKAGE / "_functions"]))
    modules = [import_module(f"{PACKAGE.name}._functions.{name}") for name in names]
    return import_module(f"{PACKAGE.name}._core"), modules


core, python_modules = import_parts()
Function = type(core.add)
OPS = {row["name"] for row in core._op_table()}


def short_name(module_name: str) -> str:
    return module_name.rpartition(".")[2]


def operations_of(module: ModuleType) -> list[str]:
    return [
        name
        for name, value in vars(module).items()
        if isinstance(value, core._Operation) and value.__module__ == module.__name__
    ]


def parameter_type(function: str, parameter: inspect.Parameter, is_binary_op: bool) -> str:
    plain, name, default = re.sub(r"(?<!_)_$", "", function), parameter.name, parameter.default
    if is_binary_op and (name == "y" or (name == "x" and plain == function)):
        kind = "_Operand"
    elif f"{plain}.{name}" in PARAMETERS:
        kind = PARAMETERS[f"{plain}.{name}"]
    elif isinstance(default, float):
        kind = "float"
    elif name in PARAMETERS:
        kind = PARAMETERS[name]
    elif isinstance(default, bool | int | str):
        kind = "builtins.bool" if isinstance(default, bool) else type(default).__name__
    elif function.startswith("_"):
        kind = "Any"
    else:
        sys.exit(f"scripts/stub_types.py has no type for the parameter {name} of {function}")
    return f"{kind} | None" if default is None and kind not in ("Any", "object") else kind


def definition(function: Any) -> str:
    name, signature = function.__name__, inspect.signature(function)
    is_binary_op = name.removesuffix("_") in OPS and "y" in signature.parameters
    parameters = [
        parameter
        if parameter.name == "self"
        else parameter.replace(annotation=Verbatim(parameter_type(name, parameter, is_binary_op)))
        for parameter in signature.parameters.values()
    ]
    result = RESULTS.get(name, "Tensor")
    return f"def {name}{inspect.Signature(parameters)} -> {result}: ..."


class Verbatim(str):
    """An annotation that is printed without quotes."""

    __repr__ = str.__str__


def functions() -> Iterator[str]:
    found = {name: value for name, value in vars(core).items() if isinstance(value, Function)}
    for name in re.findall(r"^@overload\ndef (\w+)", TEMPLATE.read_text("utf-8"), re.M):
        found.pop(name, None)  # the template declares it
    yield from (definition(found[name]) for name in sorted(found) if found[name].__name__ == name)
    yield from (f"{name} = {f.__name__}" for name, f in sorted(found.items()) if f.__name__ != name)


def methods() -> Iterator[str]:
    for operator in BINARY_OPERATORS.split():
        for form in ("", "r", "i"):
            yield f"def __{form}{operator}__(self, other: _Operand, /) -> Tensor: ..."
    for name, value in sorted(vars(core.Tensor).items()):
        if isinstance(value, Function):
            yield f"{name} = {name}" if getattr(core, name, None) is value else definition(value)
        elif isinstance(value, core._Operation):
            yield f"{name} = _{short_name(value.__module__)}.{value.__name__}"


def stub() -> str:
    # Methods that are the module's functions come last, so that their names hide no type.
    members = sorted(methods(), key=lambda line: not line.startswith("def "))
    modules = [short_name(module.__name__) for module in python_modules if operations_of(module)]
    return Template(TEMPLATE.read_text("utf-8")).substitute(
        modules=", ".join(f"{name} as _{name}" for name in modules),
        dtypes="\n".join(f"{k}: dtype" for k, v in vars(core).items() if type(v) is core.dtype),
        functions="\n".join(functions()),
        methods="\n    ".join(members),
    )


def offered_by(path: str) -> set[str]:
    source = (PACKAGE / path).read_text("utf-8")
    return set(ast.literal_eval(re.findall(r"^__all__ = (\[.*?\])", source, re.M | re.S)[0]))


def exports() -> str:
    hidden = ONLY_METHODS.union(*map(offered_by, OTHER_HOMES)) - ALSO_AT_THE_TOP
    sources = {"_core": list(vars(core))}
    for module in python_modules:
        sources[f"_functions.{short_name(module.__name__)}"] = operations_of(module)
    text = ""
    for source, names in sources.items():
        if public := sorted(name for name in set(names) - hidden if not name.startswith("_")):
            lines = "".join(f"    {name} as {name},\n" for name in public)
            text += f"from .{source} import (\n{lines})\n"
    before, _, rest = (PACKAGE / "__init__.py").read_text("utf-8").partition(START)
    return f"{before}{START}{text}\n{END}{rest.partition(END)[2]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if stale")
    check = parser.parse_args().check
    for path, text in (PACKAGE / "_core.pyi", stub()), (PACKAGE / "__init__.py", exports()):
        if not check:
            path.write_text(text, "utf-8")
        elif path.read_text("utf-8") != text:
            sys.exit(f"{path.name} is stale: build, then run `python -m scripts.write_stub`")
    if not check:  # in a process that imports the package whole
        subprocess.run([sys.executable, "-m", "scripts.list_offered_names"], check=True)


if __name__ == "__main__":
    main()

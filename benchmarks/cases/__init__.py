"""Each module here is one group: it is named after the group and holds a list called CASES."""

import importlib
import pkgutil

from benchmarks.case import Case


def load() -> dict[str, dict[str, Case]]:
    """Every case, by group and name."""
    groups = {}
    for module in pkgutil.iter_modules(__path__):
        cases = importlib.import_module(f"{__name__}.{module.name}").CASES
        groups[module.name] = {case.name: case for case in cases}
    return groups

"""Rewrite the list of offered names in docs/compatibility.md from the built package.

python -m scripts.list_offered_names
"""

import functools
import textwrap
from pathlib import Path
from types import ModuleType

import paddle_lite_mini

PAGE = Path(__file__).parent.parent / "docs" / "compatibility.md"
START = "<!-- start of the part that `python -m scripts.list_offered_names` writes -->\n"
END = "<!-- end of that part -->\n"
CLASSES = ("Tensor", "nn.Layer")
# These hold the same objects again, for code that imports them from there.
DUPLICATES = ("base", "framework", "nn.layer", "tensor")


def find(path: str) -> object:
    return functools.reduce(getattr, filter(None, path.split(".")), paddle_lite_mini)


def sections(path: str) -> dict[str, list[str]]:
    """The public names at `path`, then those of each module below it."""
    owner = find(path)
    names = [name for name in getattr(owner, "__all__", dir(owner)) if not name.startswith("_")]
    modules = [name for name in names if isinstance(getattr(owner, name), ModuleType)]
    found = {path: sorted({*names} - {*modules}, key=lambda name: (name.lower(), name))}
    for child in (f"{path}.{name}".lstrip(".") for name in sorted(modules)):
        if child not in DUPLICATES:
            found |= sections(child)
    return found


def paragraph(path: str, names: list[str]) -> str:
    """An in-place form is folded into its plain one, as `add(_)`."""
    folded = [
        f"{name}(_)" if f"{name}_" in names else name
        for name in names
        if not (name.endswith("_") and name[:-1] in names)
    ]
    title = f"paddle.{path}".rstrip(".")
    return textwrap.fill(f"**{title}:** " + ", ".join(f"`{name}`" for name in folded), 100) + "\n"


def main() -> None:
    found = sections("")
    for path in CLASSES:
        found |= sections(path)
    listing = "\n".join(paragraph(path, names) for path, names in found.items() if names)
    before, _, rest = PAGE.read_text("utf-8").partition(START)
    PAGE.write_text(before + START + listing + END + rest.partition(END)[2], "utf-8")


if __name__ == "__main__":
    main()

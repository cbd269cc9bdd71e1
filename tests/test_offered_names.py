import functools
import re
from pathlib import Path

import paddle_lite_mini

PAGE = Path(__file__).parent.parent / "docs" / "compatibility.md"


def test_every_name_on_the_compatibility_page_exists():
    sections = re.findall(
        r"^\*\*paddle([\w.]*):\*\*(.*?)\n(?:\n|<)", PAGE.read_text("utf-8"), re.M | re.S
    )
    assert {"", ".nn", ".nn.functional", ".Tensor"} <= {path for path, _ in sections}
    for path, listing in sections:
        owner = functools.reduce(getattr, path.split(".")[1:], paddle_lite_mini)
        names = re.findall(r"`(\w+)", listing) + [f"{n}_" for n in re.findall(r"(\w+)\(_", listing)]
        assert [name for name in names if not hasattr(owner, name)] == []

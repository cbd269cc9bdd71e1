"""Every Python block of the README and the docs runs, and prints what the page says it does.

The blocks of a page share a namespace, in a process and a temporary folder of their own. The line
`<!-- needs: module, ... -->` before a block leaves it out where such a module is missing. A
`text` block that directly follows a Python block is that block's expected output. The line
`<!-- given: folder -->` puts a copy of that folder of the project where the blocks run.
"""

import importlib.util
import re
import shutil
from pathlib import Path

import pytest
from processes import run_python

ROOT = Path(__file__).parents[2]
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if "```python" in page.read_text("utf-8")
]
BLOCK = re.compile(
    r"(?:^<!-- needs: (?P<needs>[^\n]*?) -->\n+)?"
    r"^```python\n(?P<code>(?s:.*?))^```\n"
    r"(?:\n```text\n(?P<output>(?s:.*?))^```$)?",
    re.MULTILINE,
)
LINK = re.compile(r"\]\((?!\w+:|#)([^)#\s]+)")
END_OF_BLOCK = "\0"


def missing_modules(block):
    needs = re.findall(r"\w+", block["needs"] or "")
    return [name for name in needs if importlib.util.find_spec(name) is None]


def script(text, blocks):
    """The page with all but its code blanked, so that a traceback gives the page's line."""
    lines = [""] * (text.count("\n") + 1)
    for block in blocks:
        first = text.count("\n", 0, block.start("code"))
        code = [*block["code"].splitlines(), f"print(end={END_OF_BLOCK!r})"]
        lines[first : first + len(code)] = code
    return "\n".join(lines)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_blocks_run(page, tmp_path):
    text = page.read_text("utf-8")
    blocks = list(BLOCK.finditer(text))
    assert len(blocks) == text.count("```python"), "a block is indented or left open"
    runnable = [block for block in blocks if not missing_modules(block)]
    path = tmp_path / f"{page.stem}_page.py"
    path.write_text(script(text, runnable), "utf-8")
    for folder in re.findall(r"^<!-- given: (\S+) -->$", text, re.MULTILINE):
        shutil.copytree(ROOT / folder, tmp_path / Path(folder).name)

    outputs = run_python(path, cwd=tmp_path).split(END_OF_BLOCK)[:-1]

    for block, output in zip(runnable, outputs, strict=True):
        if block["output"] is not None:
            assert output == block["output"]
    if missing := {name for block in blocks for name in missing_modules(block)}:
        pytest.skip(f"some blocks need {', '.join(sorted(missing))}")


def test_links_lead_to_files():
    broken = [
        f"{page.name}: {target}"
        for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
        for target in LINK.findall(re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8")))
        if not (page.parent / target).exists()
    ]
    assert not broken

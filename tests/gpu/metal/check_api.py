"""`check_api.py WHEEL` compares metal_api.h with the metadata in PyObjC's wheel for Metal.

PyObjC makes that from Apple's headers. It is read as data, and nothing in the wheel is run.
"""

import ast
import re
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

DRIVERS = Path(__file__).parents[3] / "csrc/gpu/drivers"

ENCODINGS = {
    "void": b"v",
    "bool": b"Z",
    "id": b"@",
    "id *": b"^@",
    "void *": b"^v",
    "const void *": b"^v",
    "NSInteger": b"q",
    "NSUInteger": b"Q",
    "MTLSize": b"{MTLSize=QQQ}",
}

# Methods of Foundation's classes and of MTLCompileOptions, which PyObjC looks up as it runs.
UNLISTED = {
    *("new", "retain", "release", "count", "objectAtIndex:", "stringWithUTF8String:"),
    *("UTF8String", "localizedDescription", "setLanguageVersion:"),
}


def published_methods(metadata):
    """For each selector, the result and arguments of every method that has it."""
    methods = defaultdict(list)
    for node in ast.walk(ast.parse(metadata)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "r":
            methods[node.args[1].value.decode()].append(node.args[2])
    return methods


def signature(description):
    """Whether the caller owns the result, then the types."""
    method = ast.literal_eval(description)
    result, arguments = method.get("retval", {}), method.get("arguments", {})
    types = [arguments[place].get("type") for place in sorted(arguments)]
    return [result.get("already_retained", False), result.get("type", b"v"), *types]


def main(wheel):
    metadata = zipfile.ZipFile(wheel).read("Metal/_metadata.py").decode()
    header = re.sub(r"//.*|\\\n", "", (DRIVERS / "metal_api.h").read_text())

    published = published_methods(metadata)
    methods = [re.split(r",\s*", row) for row in re.findall(r"\bX\((.*?)\)", header)]
    checked = 0
    for result, _, quoted, *parameters in methods:
        selector = quoted.strip('"')
        assert selector.count(":") == len(parameters), selector
        if selector not in UNLISTED:
            ours = [selector.startswith("new"), *(ENCODINGS[t] for t in [result, *parameters])]
            assert ours in map(signature, published[selector]), f"{selector} is not {ours}"
            checked += 1

    constants = re.findall(r"(MTL\w+) = (\w+)", header)
    for name, value in constants:
        assert f"${name}@{int(value, 0)}$" in metadata, f"{name} is not {value}"

    assert '"MTLCopyAllDevices"' in (DRIVERS / "metal_api.c").read_text()
    assert re.search(r'"MTLCopyAllDevices": \(\s*b"@",[^)]*"already_retained": True', metadata)
    assert checked and constants
    print(f"{checked} of our {len(methods)} selectors are published, and match.")
    print(f"So do all {len(constants)} constants.")


if __name__ == "__main__":
    main(*sys.argv[1:])

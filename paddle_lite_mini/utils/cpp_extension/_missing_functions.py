"""Stand-ins for the functions that an operator calls and none of its sources defines.

Many files hold the host's half of a GPU operator beside a CPU one. Paddle loads those, and ends the
process if the missing half is called. Here such a call raises.
"""

import ctypes
import re
import shutil
import subprocess

_STAND_IN = """
[[gnu::visibility("default")]] void missing_{number}() asm("{symbol}");
void missing_{number}() {{
    throw "it called a function that none of its sources defines, perhaps CUDA code: {symbol}";
}}
"""


def _undefined(library: str, option: str) -> set[str]:
    report = subprocess.run(["ldd", option, library], capture_output=True).stdout
    if b"=> not found" in report:  # that library may define them
        return set()
    return {name.decode() for name in re.findall(rb"^undefined symbol: (\w+)\s", report, re.M)}


def stand_ins_for(library: str) -> str:
    """C++ source, which is empty if nothing is missing or the system has no ldd to tell."""
    if not shutil.which("ldd"):
        return ""
    symbols = {name for name in _undefined(library, "-r") if not hasattr(ctypes.pythonapi, name)}
    functions = symbols and symbols - _undefined(library, "-d")  # which lists only variables
    return "".join(
        _STAND_IN.format(number=number, symbol=symbol)
        for number, symbol in enumerate(sorted(functions))
    )

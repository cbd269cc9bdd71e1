"""`python -m paddle_lite_mini`: describe the installation, or run a script written for Paddle."""

import argparse
import os
import runpy
import sys

from . import __version__, device, get_instruction_set, get_num_threads
from ._alias import install_as_paddle


def describe() -> None:
    print(f"paddle_lite_mini {__version__}")
    print(f"instruction set: {get_instruction_set()}")
    print(f"threads: {get_num_threads()}")
    others = [f"{each.name} ({each.model})" for each in device.list_devices()]
    print(f"devices: {', '.join(['cpu', *others])}")


def run(script: str, arguments: list[str]) -> None:
    """Run `script` as `python script` would, with `paddle` standing for this package."""
    install_as_paddle()
    sys.argv = [script, *arguments]
    sys.path.insert(0, os.path.dirname(os.path.realpath(script)))
    runpy.run_path(script, run_name="__main__")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m paddle_lite_mini",
        description="With no command, print the version, instruction set, threads and devices.",
    )
    runner = parser.add_subparsers(dest="command").add_parser(
        "run",
        help="run a script with `import paddle` resolving to this package",
        usage="%(prog)s script [argument ...]",
    )
    runner.add_argument("script", help="a Python file; all that follows it is passed to it")
    options = parser.parse_args(sys.argv[1:3])
    if options.command is None:
        describe()
    elif os.path.exists(options.script):
        run(options.script, sys.argv[3:])
    else:
        runner.error(f"there is no file {options.script!r}")


if __name__ == "__main__":
    main()

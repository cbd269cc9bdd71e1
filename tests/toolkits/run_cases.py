"""Run a toolkit's models on one library, with pip and the network blocked.

python run_cases.py (paddle | ours) TOOLKIT FOLDER [CASE ...]

Paddle goes first, and saves each model's weights in FOLDER/CASE. Either library then loads them,
and leaves there the model's outputs, or its error.
"""

import importlib
import multiprocessing
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path

import numpy as np

NETWORK = {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"}
PROGRAMS = {"os.exec", "os.posix_spawn", "os.system", "subprocess.Popen"}


def refuse(event, arguments):
    finds_a_library = event in PROGRAMS and "ldconfig" in str(arguments[0])
    if event in NETWORK | PROGRAMS and not finds_a_library:
        raise PermissionError(f"{event} is blocked in this test")


def arrays(result):
    if isinstance(result, Mapping):
        result = list(result.values())
    if isinstance(result, list | tuple):
        return [array for each in result for array in arrays(each)]
    return [] if result is None else [np.asarray(result)]


def run(case, library, folder):
    folder.mkdir(parents=True, exist_ok=True)
    outputs, error = folder / f"{library}.npz", folder / f"{library}.error"
    outputs.unlink(missing_ok=True)
    error.write_text("The process died.")
    np.random.seed(0)
    try:
        with sys.modules["paddle"].no_grad():
            np.savez(outputs, *arrays(case(folder)))
        error.unlink()
    except Exception:
        error.write_text(traceback.format_exc())


def main(library, toolkit, folder, *names):
    if library == "ours":
        importlib.import_module("paddle_lite_mini").install_as_paddle(copying_to=True)
    importlib.import_module("paddle")  # the real one starts programs as it loads
    sys.modules["pip._internal"] = None
    sys.addaudithook(refuse)
    cases = importlib.import_module(f"cases.{toolkit}").CASES
    for name in names or cases:
        # Toolkits keep settings in globals, so each case has a process of its own.
        arguments = cases[name], library, Path(folder, name)
        child = multiprocessing.get_context("fork").Process(target=run, args=arguments)
        child.start()
        child.join()


if __name__ == "__main__":
    main(*sys.argv[1:])

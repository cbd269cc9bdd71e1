"""Has Paddle Lite convert the legacy models that exporter.py wrote. It needs Python 3.7.

    python tests/parity/lite_exporter.py FOLDER...

In each folder go `arm.nb` and `x86.nb`, and `int8.nb` and `int16.nb` with quantised weights, as
far as Lite can make them. Beside each of those that it can also run go its outputs.
"""

import multiprocessing
import os
import sys
from pathlib import Path

import numpy as np
from paddlelite import lite


def convert(folder, kind):
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(1, 2)
    optimiser = lite.Opt()
    optimiser.set_model_file(f"{folder}/model.pdmodel")
    optimiser.set_param_file(f"{folder}/model.pdiparams")
    optimiser.set_valid_places("arm" if kind == "arm" else "x86")
    optimiser.set_optimize_out(f"{folder}/{kind}")
    if kind.startswith("int"):
        optimiser.set_quant_model(True)
        optimiser.set_quant_type(f"QUANT_{kind.upper()}")
    optimiser.run()
    if kind == "arm":
        return

    config = lite.MobileConfig()
    config.set_model_from_file(f"{folder}/{kind}.nb")
    predictor, inputs = lite.create_paddle_predictor(config), np.load(folder / "inputs.npz")
    for number, name in enumerate(predictor.get_input_names()):
        predictor.get_input(number).from_numpy(inputs[name])
    predictor.run()
    outputs = map(predictor.get_output, range(len(predictor.get_output_names())))
    np.savez(folder / f"{kind}.npz", *(np.array(output.numpy()) for output in outputs))


for folder in map(Path, sys.argv[1:]):
    for kind in ("arm", "x86", "int8", "int16"):
        # Lite aborts at what it lacks.
        process = multiprocessing.Process(target=convert, args=(folder, kind))
        process.start()
        process.join()

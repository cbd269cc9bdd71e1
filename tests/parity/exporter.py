"""Has the real Paddle export and run each case of exported_cases.py.

    python tests/parity/exporter.py FOLDER [GROUP...]

It writes PIR, or legacy files under Paddle 2 or with FLAGS_enable_pir_api=0. Beside a case's model
go its inputs and Paddle's outputs, or the reason why Paddle could not make them.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import paddle
from exported_cases import CASES, PROGRAMS
from paddle import static


def randomise(layer, random):
    for name, tensor in layer.state_dict().items():
        is_positive = "variance" in name or "scale" in name
        spread = 1 / np.sqrt(max(np.prod(tensor.shape[1:]), 1))
        values = random.uniform(0.4 if is_positive else -spread, spread, tensor.shape)
        tensor.set_value(values.astype("float32"))


def export_expression(expression, prefix):
    """`x(2, 3)` is an input whose first size may vary, `s` one of fixed sizes, `t` a given one."""
    random, feed, inputs = np.random.default_rng(0), {}, []

    def given(values, dtype=None, shape=None):
        array, name = np.asarray(values, dtype), f"input{len(feed)}"
        feed[name] = array if dtype or array.dtype != float else array.astype("float32")
        inputs.append(static.data(name, shape or array.shape, feed[name].dtype.name))
        return inputs[-1]

    def in_eval(layer):
        layer.eval()
        return layer

    names = {"paddle": paddle, "nn": paddle.nn, "F": paddle.nn.functional, "np": np, "t": given}
    names |= {"ops": paddle.vision.ops, "L": paddle.linalg, "m": in_eval, "inf": np.inf}
    names["s"] = lambda *shape: given(random.standard_normal(shape))
    names["x"] = lambda *shape: given(random.standard_normal(shape), shape=[-1, *shape[1:]])
    names["op"] = raw_op

    main, startup, executor = static.Program(), static.Program(), static.Executor(paddle.CPUPlace())
    paddle.seed(0)
    with static.program_guard(main, startup), static.scope_guard(static.Scope()):
        results = eval(expression, names)
        outputs = [each for each in paddle.utils.flatten(results) if each is not None]
        executor.run(startup)
        static.save_inference_model(prefix, inputs, outputs, executor, program=main)
        return feed, [
            np.array(each) for each in executor.run(main, feed, outputs, return_numpy=False)
        ]


def raw_op(name, inputs, outputs="Out", **attributes):
    """A legacy op that no function makes any more. An output's dtype may follow a colon."""
    block = static.default_main_program().current_block()
    slots = [(*output.split(":"), "float32")[:2] for output in outputs.split()]
    made = {slot: block.create_var(dtype=dtype) for slot, dtype in slots}
    block.append_op(type=name, inputs=inputs, outputs=made, attrs=attributes)
    return [variable for slot, variable in made.items() if slot not in ("XShape", "MidOut")]


def export_program(make, prefix):
    """Python's own `if` and `while`, and whole networks, go through `jit.save`."""
    random = np.random.default_rng(0)
    paddle.seed(0)
    layer, declared, *arrays = make(paddle, random)
    layer.eval()
    randomise(layer, random)
    expected = paddle.utils.flatten(layer(*map(paddle.to_tensor, arrays)))
    feed = {f"input{number}": array for number, array in enumerate(arrays)}
    pairs = zip(declared, feed.items(), strict=True)
    paddle.jit.save(layer, prefix, [static.InputSpec(s, a.dtype.name, n) for s, (n, a) in pairs])
    return feed, [each.numpy() for each in expected]


def export(folder, exporter, case):
    folder.mkdir(parents=True)
    try:
        feed, expected = exporter(case, str(folder / "model"))
    except Exception as error:
        (folder / "refusal.txt").write_text(f"{error!r}", "utf-8")
    else:
        np.savez(folder / "inputs.npz", **feed)
        np.savez(folder / "expected.npz", *expected)


def main(root, *groups):
    warnings.simplefilter("ignore")
    for name in [name for name in PROGRAMS if name in groups or not groups]:
        export(Path(root, name, "0"), export_program, PROGRAMS[name])
    paddle.enable_static()
    for name in [name for name in CASES if name in groups or not groups]:
        for number, expression in enumerate(CASES[name]):
            export(Path(root, name, str(number)), export_expression, expression)


if __name__ == "__main__":
    main(*sys.argv[1:])

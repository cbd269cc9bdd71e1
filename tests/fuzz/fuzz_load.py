"""Fuzz `load`: any bytes give a value or a ValueError, in bounded time and memory.

    python tests/fuzz/fuzz_load.py -max_total_time=600

Takes libFuzzer's options. A failing input is written to the current folder; pass that file's
name to run it alone.
"""

import argparse
import contextlib
import datetime
import io
import os
import pickle
import pickletools
import random
import sys
import warnings
from collections import Counter, OrderedDict, defaultdict, deque
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["paddle_lite_mini._files"]):
    from paddle_lite_mini import load, save, to_tensor

CORPUS = Path(__file__).parents[2] / "build" / "fuzz" / "load"


def seeds():
    """Small files, so that most mutations land on structure and not on data."""
    array = np.arange(6, dtype=np.int16).reshape(1, 2, 3)
    split = {"w": {"OriginShape": (2, 6), "slices": ["a", "b"]}}
    foreign = [
        [array.transpose(2, 0, 1), array.T, array.astype(">f4"), np.array(["é"])],
        [np.float32(1), np.str_("a"), np.dtype("f4"), bytearray(b"a"), b"", 1j, 2**70, "x" * 300],
        OrderedDict({(1, "k"): {1}, b"k": frozenset([2])}),
        {"a": array.ravel(), "b": array.ravel(), "UnpackBigParamInfor@@": split},
        [
            defaultdict(list),
            Counter("a"),
            deque([1], 2),
            argparse.Namespace(a=1),
            range(2),
            Path("a"),
        ],
        [datetime.datetime(2024, 1, 2, tzinfo=datetime.timezone.utc), np.timedelta64(1, "s")],
        [("name", array), np.array([None]), to_tensor(array)],
    ]
    for protocol in (0, 2, 4, 5):
        yield from (pickle.dumps(value, protocol) for value in foreign)
    for dtype in ("bool", "bfloat16", "float8_e5m2"):
        state = {"w": to_tensor(array).cast(dtype)}
        state["w"].name = "w"
        for obj, options in [
            (state, {}),
            ([state], {"protocol": 2}),
            (state, {"safetensors": True}),
        ]:
            save(obj, file := io.BytesIO(), **options)
            yield file.getvalue()


def instructions(data):
    """A pickle cut into its instructions, without frames, whose lengths an edit would break."""
    found = list(pickletools.genops(data))
    ends = [position for _, _, position in found[1:]] + [len(data)]
    spans = zip(found, ends, strict=True)
    return [data[start:end] for (opcode, _, start), end in spans if opcode.name != "FRAME"]


SEEDS = list(seeds())
SPARE_PARTS = sorted(
    {
        part
        for seed in SEEDS
        if seed[4:8] != bytes(4) or seed[0] == 0x80
        for part in instructions(seed)
    }
)


def mutate(data, max_size, seed):
    """Half the time, swap whole instructions: that puts wrong values in well-formed calls."""
    choose = random.Random(seed)
    if choose.random() < 0.5:
        with contextlib.suppress(Exception):  # Not a pickle.
            parts = instructions(data)
            at = choose.randrange(1, len(parts))
            new = choose.choices(choose.choice([SPARE_PARTS, parts]), k=choose.choice([0, 1, 1, 2]))
            parts[at : at + choose.choice([0, 1, 1, 2])] = new
            return b"".join(parts)[:max_size]
    return atheris.Mutate(data, max_size)


def load_one(data):
    try:
        load(io.BytesIO(data), return_numpy=len(data) % 4 == 0, keep_name_table=len(data) % 3 == 0)
    except ValueError as error:
        assert str(error).startswith("load: cannot read")


def main():
    warnings.simplefilter("error")
    arguments = [sys.argv[0], "-max_len=2048", "-timeout=60", "-malloc_limit_mb=64", *sys.argv[1:]]
    if not any(map(os.path.exists, sys.argv[1:])):
        CORPUS.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(SEEDS):
            (CORPUS / f"seed-{number}").write_bytes(seed)
        arguments.append(str(CORPUS))
    atheris.Setup(arguments, load_one, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()

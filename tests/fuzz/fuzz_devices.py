"""Fuzz device strings: text names the place that the grammar says, or is refused."""

import re

import atheris
from harness import fuzz

import paddle_lite_mini as paddle

PIECES = ["cpu", "gpu", "CUDA", "opencl", ":", "0", "7", "9" * 9, "-", " ", "\0", "%s", "float16"]
GRAMMAR = re.compile(r"cpu(?::0{1,9})?|(gpu|cuda|opencl)(?::(\d{1,9}))?", re.ASCII | re.IGNORECASE)


@atheris.instrument_func
def make_piece(source):
    if source.ConsumeIntInRange(0, 3):
        return source.PickValueInList(PIECES)
    return source.ConsumeUnicode(4) * source.PickValueInList([1, 1, 500])


def outcome(function, text):
    try:
        return str(function(text))
    except ValueError:
        return None


@atheris.instrument_func
def check(source):
    text = "".join(make_piece(source) for _ in range(source.ConsumeIntInRange(0, 4)))
    match = GRAMMAR.fullmatch(text)
    if match and match[1]:
        kind = match[1].lower().replace("cuda", "gpu")
        assert outcome(paddle.Place, text) == f"Place({kind}:{int(match[2] or 0)})", text
        return  # the rest would depend on this machine's devices
    expected = "Place(cpu)" if match else None
    assert outcome(paddle.Place, text) == expected, text
    assert outcome(paddle.set_device, text) == expected, text
    assert outcome(lambda text: paddle.ones([1]).copy_to(text).place, text) == expected, text


if __name__ == "__main__":
    fuzz(check)

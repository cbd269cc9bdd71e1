"""Writes small models by hand, in the legacy format and as PIR."""

import json
import struct

import numpy as np

CODES = {"bool": 0, "int32": 2, "int64": 3, "float32": 5}


def varint(number):
    number &= 2**64 - 1
    groups = [number >> shift & 127 for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([*(group | 128 for group in groups[:-1]), groups[-1]])


def field(number, value):
    """One field of a Protocol Buffers message, or one for each item of a list."""
    if isinstance(value, list | tuple):
        return b"".join(field(number, item) for item in value)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, float):
        return varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def weight_record(array):
    description = field(1, CODES[array.dtype.name]) + field(2, array.shape)
    return bytes(16) + struct.pack("<i", len(description)) + description + array.tobytes()


def variable(name, shape=(), dtype="float32", is_saved=False):
    tensor = field(1, CODES[dtype]) + field(2, shape)
    return field(1, name) + field(2, field(1, 7) + field(3, field(1, tensor))) + field(3, is_saved)


def attribute(name, value):
    kinds = {int: (0, 3), float: (1, 4), str: (2, 5), list: (3, 6), bool: (6, 10)}
    kind, number = (8, 12) if name == "sub_block" else kinds[type(value)]
    return field(1, name) + field(2, kind) + field(number, value)


def legacy_op(kind, inputs, outputs, **attributes):
    """A slot has one variable's name, or a list. Outputs may be just the name for `Out`."""
    outputs = {"Out": outputs} if isinstance(outputs, str) else outputs
    inputs, outputs = (
        [field(1, slot) + field(2, names) for slot, names in side.items()]
        for side in (inputs, outputs)
    )
    listed = [attribute(*pair) for pair in attributes.items()]
    return field(1, inputs) + field(2, outputs) + field(3, kind) + field(4, listed)


def legacy_graph(variables, ops, *inner_blocks, inputs=("x",), outputs=("y",)):
    feeds = [legacy_op("feed", {}, name, col=col) for col, name in enumerate(inputs)]
    fetches = [
        legacy_op("fetch", {"X": name}, "fetch", col=col) for col, name in enumerate(outputs)
    ]
    main = field(1, 0) + field(2, -1) + field(3, variables) + field(4, [*feeds, *ops, *fetches])
    inner = [field(1, at + 1) + field(2, at) + field(4, own) for at, own in enumerate(inner_blocks)]
    return field(1, [main, *inner])


def legacy_sample(names=("w", "b")):
    """A graph and its weights. From x [-1, 2], y is x @ [[0, 1], [2, 3]] + 1, doubled up to 100."""
    matrix, bias = np.arange(4, dtype="float32").reshape(2, 2), np.ones(2, "float32")
    variables = [variable("x", [-1, 2]), variable("y", [-1, 2])]
    variables += [variable(names[0], [2, 2], is_saved=True), variable(names[1], [2], is_saved=True)]
    test = [
        legacy_op("reduce_max", {"X": "y"}, "peak", reduce_all=True),
        legacy_op("less_than", {"X": "peak", "Y": "limit"}, "goes_on"),
    ]
    ops = [
        legacy_op("mul", {"X": "x", "Y": names[0]}, "y", x_num_col_dims=1),
        legacy_op("elementwise_add", {"X": "y", "Y": names[1]}, "y", axis=1),
        legacy_op("fill_constant", {}, "limit", shape=[1], dtype=5, value=0.0, str_value="100"),
        *test,
        legacy_op("while", {"Condition": "goes_on"}, {"Out": ["y", "goes_on"]}, sub_block=1),
    ]
    body = [legacy_op("scale", {"X": "y"}, "y", scale=2.0), *test]
    return legacy_graph(variables, ops, body), dict(zip(names, (matrix, bias), strict=True))


def combined(weights):
    return b"".join(weight_record(weights[name]) for name in sorted(weights))


def pir_attribute(value):
    if isinstance(value, list):
        return {"#": "0.a_array", "D": [pir_attribute(item) for item in value]}
    kind = {bool: "bool", int: "i64", float: "f64", str: "str"}[type(value)]
    return {"#": f"0.a_{kind}", "D": value}


def pir_op(kind, operands, results, /, **attributes):
    """Values are numbers, and all are declared to be float32 matrices."""
    declared = {"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, [-1, -1]]}
    return {
        "#": kind if "." in kind else f"1.{kind}",
        "I": [{"%": number} for number in operands],
        "O": [{"%": number, "TT": declared} for number in results],
        "A": [{"N": name, "AT": pir_attribute(value)} for name, value in attributes.items()],
    }


def pir_region(ops):
    return {"blocks": [{"args": [], "ops": ops}]}


def pir_graph(ops, outputs=(2,), version=4):
    """Its input, x, is value 1."""
    ends = [pir_op("fetch", [key], [], name=f"y{col}", col=col) for col, key in enumerate(outputs)]
    region = pir_region([pir_op("data", [], [1], name="x"), *ops, *ends])
    document = {"base_code": {"magic": "pir", "version": version}, "program": {"regions": [region]}}
    return json.dumps(document).encode()

"""The same C++ files give the same results here and in Paddle."""

import json
import re
from pathlib import Path

import numpy as np
import op_scenarios
import paddle as real
import pytest
from op_scenarios import SCENARIOS, SHARED, call_named, function_names, plain
from processes import run_python

import paddle_lite_mini as ours
from paddle_lite_mini.utils.cpp_extension import load

API = Path(real.__file__).parent / "include" / "paddle" / "phi" / "api"


@pytest.fixture(scope="module")
def in_paddle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paddle_ops")
    return json.loads(run_python(op_scenarios.__file__, folder, cwd=folder).splitlines()[-1])


def test_paddle_gives_what_each_scenario_expects(in_paddle):
    expected = {expression: plain(value) for expression, value in SCENARIOS.items()}
    assert {expression: in_paddle[expression] for expression in SCENARIOS} == expected


def test_each_function_gives_paddles_result(in_paddle, tmp_path):
    ops = load("shared", SHARED, ["-O0"], build_directory=tmp_path)
    for name in function_names(ours, ops):
        actual, expected = call_named(ours, ops, name), in_paddle[name]
        assert actual[:2] == expected[:2], (name, expected)
        np.testing.assert_allclose(actual[2], expected[2], 1e-5, 1e-5, err_msg=name)


def test_each_function_that_python_has_is_declared_where_paddle_declares_it(tmp_path):
    def is_offered(name):
        owners = ours, ours.nn.functional, ours.Tensor, ours.linalg, ours.signal
        # In C++, `data` declares an input of a static graph.
        return name != "data" and any(hasattr(owner, name.removesuffix("_")) for owner in owners)

    every = re.findall(r"PADDLE_API .*? (\w+)\(", (API / "include" / "api.h").read_text())
    common = re.findall(r"using experimental::(\w+)", (API / "ext" / "tensor_compat.h").read_text())
    names = [f"experimental::{name}" for name in every if is_offered(name)]
    names += filter(is_offered, common)
    assert len(names) > 350
    source = tmp_path / "names.cc"
    source.write_text(
        '#include "paddle/extension.h"\n'
        + "".join(f"namespace n{i} {{ using paddle::{name}; }}\n" for i, name in enumerate(names))
    )
    load("names", [source], ["-O0"], build_directory=tmp_path)

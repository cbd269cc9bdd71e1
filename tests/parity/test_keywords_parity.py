"""Every keyword and alias of the installed Paddle is taken here, with the same meaning."""

import itertools
import warnings

import numpy as np
import paddle as real
import pytest
from arrays import dtype_name
from core_oracle import Result, assert_agree, evaluate
from keywords import (
    alias_keywords,
    declared_keywords,
    documented_aliases,
    find,
    offered_paths,
    parameters,
)

import paddle_lite_mini as ours

PATHS = offered_paths()


def is_refused(path, keyword):
    """The second keyword keeps the call from running, and the error names the first bad one."""
    try:
        find(ours, path)(**{keyword: None, "nothing": None})
    except TypeError as error:
        return repr(keyword) in str(error) and "unexpected keyword" in str(error)
    except ValueError:  # it takes any keyword, so it ran and refused the value None
        pass
    return False


@pytest.mark.parametrize("path", PATHS)
def test_every_declared_keyword_is_taken(path):
    assert {word for word in declared_keywords(path) if is_refused(path, word)} == set()


# The meaning: the same call on both libraries, with each argument under each possible name.

RANDOM = np.random.default_rng(0)


def floats(*shape):
    return RANDOM.uniform(0.1, 0.9, shape).astype("float32")


def by_name(table):
    return {name: values for names, values in table.items() for name in names.split()}


INTEGERS, FLAGS = np.array([[3, 1, 2], [1, 2, 2]]), np.array([[True, False, True]] * 2)
DATA = [floats(2, 3, 4), floats(3, 3), floats(2, 4, 6, 6), floats(4), INTEGERS, FLAGS]
DATA += [np.array([2, 0, 2]), [floats(2, 3), floats(2, 3)], floats(1, 2, 4, 4, 4)]
DATA += [floats(2, 2), floats(2, 3, 2).view("complex64")]

# What is tried for a parameter, in order; all differ from the defaults. A bool tries its opposite.
VALUES = by_name(
    {
        "x input arr inputs data real x1 query": DATA,
        "y mat2 imag x2 values key updates": [
            *(floats(2, 3, 4), floats(3, 3), floats(4), INTEGERS[::-1].copy(), ~FLAGS),
            *(floats(2, 4, 3), floats(2, 4, 6, 6)),
        ],
        "value": [0.25, floats(2, 3, 4)],
        "weight": [floats(4, 4), floats(4, 4, 3, 3), floats(4, 3, 2), floats(3, 3, 2), floats(3)],
        "bias running_mean running_var weights": [floats(4), floats(3), 0.5],
        "index indices": [np.array([1, 0]), np.array([[1, 0, 1]] * 3), np.array([[1]] * 3)],
        "mask condition": [floats(2, 3, 4) > 0.5],
        "attn_mask": [floats(3, 3)],
        "grid": [floats(2, 3, 3, 2)],
        "theta": [floats(2, 2, 3)],
        "axis dim start_axis source diagonal offset decimals padding_idx": [1, 0],
        "stop_axis destination start": [1],
        "shape size shape_or_dtype out_shape": [[2, 3, 4], [4, 6], [3], [2, 4, 3, 3]],
        "perm dims": [[2, 0, 1]],
        "axes starts": [[1]],
        "ends strides pad repeat_times": [[2], [1, 2], 2],
        "dtype": ["float64", "int32"],
        "min max": [0.4],
        "alpha beta scale slope negative_slope threshold epsilon eps rtol atol fill_value"
        " padding_value correction momentum": [0.25, 1.5],
        "k p chunks num_or_sections repeats shifts num num_rows step kernel_size kernel_sizes"
        " output_size stride dilation dilations groups num_groups upscale_factor downscale_factor"
        " scale_factor divisor_override": [2, 3],
        "padding paddings output_padding": [1],
        "stop end num_columns minlength num_classes maxlen": [7],
        "normalized_shape": [4],
        "data_format": ["NHWC", "NLC"],
        "rounding_mode": ["floor"],
        "reduce": ["add"],
        "side": ["right"],
        "name": ["label"],
        "self": DATA,
        # The losses, and the rarer functions of nn.functional.
        "logit logits other input1 input2 positive negative anchor variance": [floats(3, 3)],
        "label labels": [
            floats(3, 3),
            np.array([2, 0, 2]),
            np.array([[2], [0], [2]]),
            np.array([1, -1, 1]),
        ],
        "reduction": ["none"],
        "norm_type local_response_norm.size seg_num": [2],
        "margin delta gamma label_smoothing l2_reg random_u": [0.25],
        "multi_label_margin_loss.label": [np.array([[1, 0, -1]] * 3)],
        "bilinear.x2 bilinear.x1": [floats(3, 3)],
        "bilinear.weight": [floats(4, 3, 3)],
        "zeropad2d.padding": [[1, 0, 2, 1]],
        "gather_tree.ids gather_tree.parents": [np.array([[[1, 0]], [[0, 0]]])],
        "log_loss.input log_loss.label": [floats(3, 1)],
        "flash_attn_qkvpacked.return_softmax": [],  # not offered
        "qkv": [floats(1, 2, 3, 2, 4)],
        "batch_norm.bias": [floats(3)],
        "instance_norm.running_mean instance_norm.running_var instance_norm.use_input_stats"
        " instance_norm.data_format": [],  # Paddle ignores these
        "conv3d.weight conv3d_transpose.weight": [floats(2, 2, 2, 2, 2)],
        # The rarer functions of paddle and linalg.
        "hstack.x vstack.x row_stack.x dstack.x column_stack.x multi_dot.x block_diag.inputs"
        " multiplex.inputs": [[floats(3, 3), floats(3, 3)]],
        "cartesian_prod.x": [[floats(3), floats(2)]],
        "multiplex.index shard_index.input": [np.array([[1], [0], [1]], "int32")],
        "x_shape y_shape split_sizes": [[1, 1]],
        "as_strided.stride": [[1, 1, 1]],
        "as_strided.offset": [4],
        "num_or_indices length n row col index_num nshards unfold.size renorm.max_norm": [2],
        "shard_id select_scatter.index": [1],
        "q": [0.25],
        "func": [abs],
        "obj": [[1.5, 2]],
        "device_type": ["npu"],
        "test_x abs angle src reduce_as.target lu": [floats(3, 3)],
        "vec tau select_scatter.values": [floats(3)],
        "index_put.x index_put.value": [floats(2, 3)],
        "fill_diagonal.x lu_unpack.x": [floats(3, 3)],
        "cholesky_inverse.x": [np.diag(floats(3))],
        "baddbmm.input": [floats(2, 3, 3)],
        "increment.x": [floats(1)],
        "index_add.value": [floats(2, 2, 4)],
        "index_put.indices": [[np.array([1, 0])]],
        "slice_scatter.value": [floats(2, 1, 4)],
        "diagonal_scatter.y fill_diagonal_tensor.y": [floats(4, 2)],
        "b": [floats(3, 2)],
        "pivots lu_unpack.y": [np.array([2, 2, 3], "int32")],
        "pad.pad": [[1, 2]],
        "pow.y polygamma.n": [2],
        "gcd.x gcd.y lcm.x lcm.y": [INTEGERS],
        "sorted_sequence": [np.sort(floats(4))],
        "interpolate.size upsample.size": [[3, 5]],
        "fold.x": [floats(1, 4, 4)],
        "output_sizes": [3],
        "where.x where.y": [floats(2, 3, 4)],
        "repeat_interleave.output_size": [48],  # Paddle writes out of bounds if it is too small
    }
)

# How many of a function's optional arguments a call cannot do without.
NEEDS_MORE = {"interpolate": 1, "upsample": 1, "where": 2, "where_": 2}

# Their results are random, or no tensors, or the call changes the process.
LEFT_OUT = ("rand", "uniform", "normal", "bernoulli", "multinomial", "dropout", "empty", "seed")
LEFT_OUT += ("binomial", "cauchy_", "exponential_", "geometric_", "standard_gamma")
LEFT_OUT += ("from_numpy", "pin_memory")  # one takes no tensor, and Paddle's other needs a GPU
LEFT_OUT += ("autocast", "_flags", "rng_state", "lowrank")
LEFT_OUT += ("gumbel", "rrelu", "fractional")
# Their arguments must suit each other, so they have tables of their own; rms_norm needs a GPU.
LEFT_OUT += ("ctc_", "rnnt_", "hsigmoid", "with_loss", "unpool", "rms_norm")
LEFT_OUT += ("einsum", "meshgrid", "atleast_", "Tensor.to", "Tensor.item")  # these take *args
LEFT_OUT += (
    "info",
    "set_",
    "load",
    "save",
    "cuda",
    "dlpack",
    "grad",
    "static",
    "parameter",
    "backward",
)
FUNCTIONS = [
    path
    for path in PATHS
    if path.rpartition(".")[0] in ("", "Tensor", "linalg", "nn.functional")
    and path not in ("batch", "poisson", "summary")
    and path != "index_put_"  # Paddle crashes on a keyword that this lacks
    and not isinstance(find(real, path), type)
    and parameters(find(real, path))
    and not any(word in path.replace("normalize", "") for word in LEFT_OUT)
]
ALIASES = sorted(
    {word for path in FUNCTIONS for word in alias_keywords(find(real, path))}
    | {word for path in FUNCTIONS for word in documented_aliases(find(real, path))}
    | {"dims", "keepdims", "mat2", "tensor"}  # which only the C++ knows
)


def values_for(path, name, default=None):
    return VALUES.get(
        f"{path.rpartition('.')[2].rstrip('_')}.{name}",
        [not default] if isinstance(default, bool) else VALUES.get(name, []),
    )


def prepared(library, value):
    if isinstance(value, np.ndarray):
        return library.to_tensor(value)
    return [prepared(library, item) for item in value] if isinstance(value, list) else value


def described(library, value):
    if library.is_tensor(value):
        values = value.astype("float32") if dtype_name(value) == "bfloat16" else value
        return [Result(dtype_name(value), list(value.shape), values.numpy())]
    if isinstance(value, tuple | list):
        return [part for item in value for part in described(library, item)]
    return [value.tolist() if isinstance(value, np.ndarray) else value]


def run(library, path, positional, keywords):
    keywords = {name: prepared(library, value) for name, value in keywords.items()}
    result = find(library, path)(*prepared(library, list(positional)), **keywords)
    results = described(library, result)
    if "out" in keywords and "bitwise" not in path:  # where Paddle ignores it
        results += described(library, keywords["out"])
    return results


def run_real(path, positional, keywords):
    """None if Paddle refuses."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return run(real, path, positional, keywords)
    except Exception:
        return None


def accepted_calls(path):
    """Calls by keyword that Paddle takes: the required arguments, then each optional one too."""
    found = parameters(find(real, path))
    required = [p.name for p in found if p.default is p.empty]
    required = [p.name for p in found[: len(required) + NEEDS_MORE.get(path.rpartition(".")[2], 0)]]
    receiver = required[:1] if path.startswith("Tensor.") and "diagonal_" not in path else []
    choices = [DATA if [name] == receiver else values_for(path, name) for name in required]
    bases = (dict(zip(required, values, strict=True)) for values in itertools.product(*choices))
    bases = list(itertools.islice((b for b in bases if run_real(path, b.values(), {})), 2))
    for base in bases[:1]:
        yield base
    for p in found[len(required) :]:
        values = values_for(path, p.name, p.default)
        if p.name == "out":
            values = [None if path.endswith("_") else floats(1)]
        tries = ((base, {p.name: value}) for base in bases for value in values)
        for base, option in tries:
            if run_real(path, base.values(), option):
                yield base | option
                break


def spellings(path, arguments):
    """The call by position, by keyword, and with each argument under each other name."""
    function = find(real, path)
    leading = [arguments.pop(next(iter(arguments)))] if path.startswith("Tensor.") else []
    yield leading, arguments
    by_position = [p for p in parameters(function)[len(leading) :] if p.kind != p.KEYWORD_ONLY]
    count = max([0, *(k + 1 for k, p in enumerate(by_position) if p.name in arguments)])
    rest = dict(arguments)
    yield leading + [rest.pop(p.name, p.default) for p in by_position[:count]], rest
    is_native = "generated_tensor_methods" in str(getattr(function, "__code__", ""))
    aliases = set(ALIASES if is_native else declared_keywords(path)) - {
        p.name for p in parameters(function)
    }
    # Paddle takes these three for an axis, or a size, without a word.
    renamed = [name for name in arguments if name not in ("name", "dtype", "out")]
    for name, alias in itertools.product(renamed, sorted(aliases)):
        yield leading, {alias if key == name else key: value for key, value in arguments.items()}


@pytest.mark.parametrize("path", FUNCTIONS)
def test_every_spelling_of_a_call_means_the_same(path):
    calls = list(accepted_calls(path))
    assert calls
    for arguments in calls:
        for positional, keywords in spellings(path, arguments):
            if expected := run_real(path, positional, keywords):
                for pair in zip(run(ours, path, positional, keywords), expected, strict=True):
                    assert_agree(*pair, f"{len(positional)} by position, and {list(keywords)}")


# Where a keyword, or an argument's type, changes the meaning or the order of the others.
OVERLOADS = """
x.gather(dim=1, index=i)
x.gather(1, index=i)
paddle.gather(input=x, dim=-1, index=i)
paddle.gather(x, 1, i, t([0.0]))
x.index_select(1, index=t([2, 0]))
x.index_select(dim=1, index=t([2, 0]))
x.scatter(1, index=i, value=9.0)
x.scatter(1, i, x[:, :1], "add")
x.scatter_(1, i, x[:, :1] + 1, "multiply")
paddle.scatter(input=x, dim=1, index=i, src=x[:, :1])
x.sum(1, True, "float64")
x.sum(1, "float64", True)
cube.transpose(axis0=0, axis1=2)
cube.transpose(0, dim1=2)
cube.softmax()
cube[None].softmax()
F.gelu(x, "tanh")
F.group_norm(cube, 3, x[0], x[1], 0.5)
F.group_norm(cube, 3, None, x[1], eps=0.5)
F.group_norm(input=cube, num_groups=3, weight=x[0])
list(paddle.nn.Linear(1, 1).state_dict(None, "head."))
paddle.nn.Linear(1, 1).state_dict(prefix="")["bias"].stop_gradient
paddle.tensor([1.5], "float64", "cpu", True).stop_gradient
paddle.Tensor(value=x.numpy(), name="named", persistable=False, zero_copy=False).name
paddle.base.framework.EagerParamBase([2], "float32", trainable=False).stop_gradient
""".strip().splitlines()


@pytest.mark.parametrize("call", OVERLOADS)
def test_overloads(call):
    arrays = {"x": floats(2, 3), "cube": floats(2, 3, 4), "i": np.array([[0], [2]])}
    assert_agree(evaluate(ours, call, **arrays), evaluate(real, call, **arrays))


def test_a_projected_lstm_loads_paddles_weights():
    mine, theirs = (nn.LSTM(3, 4, 2, "bidirect", proj_size=2) for nn in (ours.nn, real.nn))
    missing, _ = mine.set_state_dict({k: v.numpy() for k, v in theirs.state_dict().items()})
    assert missing == []
    x = floats(2, 5, 3)
    results = described(ours, mine(ours.to_tensor(x))), described(real, theirs(real.to_tensor(x)))
    for pair in zip(*results, strict=True):
        assert_agree(*pair)

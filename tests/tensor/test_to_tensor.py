import numpy as np
import pytest
import reference_cast
from arrays import DTYPES, LAYOUTS, assert_identical, bits, dtype_name, sample
from processes import run_code

import paddle_lite_mini as paddle


def nested(depth):
    return [nested(depth - 1)] if depth else 1.0


@pytest.mark.parametrize(
    ("data", "dtype", "shape"),
    [
        (True, "bool", []),
        (3, "int64", []),
        (2.5, "float32", []),
        (1 + 2j, "complex64", []),
        ([True, False], "bool", [2]),
        ([True, 2], "int64", [2]),
        ([1, 2.5, True], "float32", [3]),
        ([[1, 2], [3, 4j]], "complex64", [2, 2]),
        ([2**63 - 1, -(2**63)], "int64", [2]),
        ([], "float32", [0]),
        ([[], []], "float32", [2, 0]),
        (nested(9), "float32", [1] * 9),
        (np.float64(0.1), "float64", []),
        (np.complex128(0.1j), "complex128", []),
        ([np.float64(0.5)], "float32", [1]),
        ([paddle.to_tensor(0.1, "float64")], "float64", [1]),
        (np.int16(-3), "int16", []),
        (np.bool_(True), "bool", []),
    ],
)
def test_python_data_gets_paddles_dtype(data, dtype, shape):
    x = paddle.to_tensor(data)
    assert (dtype_name(x), x.shape, x.tolist()) == (dtype, shape, data)


def test_sequences_may_hold_tuples_arrays_and_tensors():
    rows = [(1.0, 2.0), np.array([3, 4], "float32"), paddle.to_tensor([5.0, 6.0])]
    rows.append([paddle.to_tensor(7.0), np.float32(8)])
    assert paddle.to_tensor(rows).tolist() == [[1, 2], [3, 4], [5, 6], [7, 8]]


@pytest.mark.parametrize(
    ("data", "dtype", "expected"),
    [
        (0.1, "float64", 0.1),
        ([0.1 + 0.2j], "complex128", [0.1 + 0.2j]),
        ([2**62 + 1], "int64", [2**62 + 1]),
        ([1 + 2**-8 + 2**-40], "bfloat16", [1 + 2**-7]),
        ([2**60 + 2**52 + 1], "bfloat16", [2.0**60 + 2.0**53]),
        ([1.9, -1.9], "int8", [1, -1]),
        ([0, 0.5], "bool", [False, True]),
        ([10**30], "float64", [1e30]),
    ],
)
def test_python_data_is_rounded_once_to_the_dtype_asked_for(data, dtype, expected):
    assert paddle.to_tensor(data, dtype=dtype).tolist() == expected


@pytest.mark.parametrize("dtype", DTYPES)
def test_arrays_keep_their_dtype_and_values_in_any_layout(dtype):
    array = sample(dtype, (3, 4, 5))
    views = [view(np.ascontiguousarray(store(array))) for store, view in LAYOUTS.values()]
    views += [array[:, 2], array[:1][::-1], array[::-2, :0], array[1, 2, 3, ...]]
    views += [np.broadcast_to(array[0, :, :1], (2, 4, 6)), array.transpose(1, 2, 0)]
    for view in views:
        assert_identical(paddle.to_tensor(view), view)
        assert_identical(paddle.to_tensor(view, "float64"), reference_cast.cast(view, "float64"))


@pytest.mark.parametrize("dtype", ["int16", "int64", "float16", "float32", "complex128"])
def test_arrays_of_either_byte_order_and_any_alignment(dtype):
    array = sample(dtype, 67)
    swapped = array.astype(array.dtype.newbyteorder())
    misaligned = np.frombuffer(b"\0" + array.tobytes(), dtype, offset=1)
    packed = np.zeros(67, [("flag", "uint8"), ("value", dtype)])
    packed["value"] = array
    for source in (swapped, misaligned, packed["value"]):
        assert_identical(paddle.to_tensor(source), array)


def test_bool_bytes_other_than_one_act_as_true():
    x = paddle.to_tensor(np.array([0, 1, 2, 255], "uint8").view("bool"))
    true = paddle.to_tensor([True] * 4)
    assert (x == true).tolist() == (x & true).tolist() == [False, True, True, True]
    assert (~x).tolist() == (x ^ true).tolist() == [True, False, False, False]


@pytest.mark.parametrize("dtype", ["uint16", "uint32", "uint64"])
def test_wide_unsigned_arrays_convert_by_value_once_a_dtype_is_named(dtype):
    array = np.array([0, 1, np.iinfo(dtype).max], dtype)
    assert_identical(paddle.to_tensor(array, dtype="float64"), array.astype("float64"))
    with pytest.raises(TypeError, match=f"{dtype}.*dtype"):
        paddle.to_tensor(array)


def test_uint16_is_the_raw_bits_of_bfloat16():
    array = sample("bfloat16", 5)
    assert_identical(paddle.to_tensor(bits(array), dtype="bfloat16"), array)


@pytest.mark.parametrize("wrap", [np.asarray, paddle.to_tensor])
def test_the_data_is_copied(wrap):
    source = wrap(np.array([1.0, 2.0]))
    x = paddle.to_tensor(source)
    source += 1
    assert x.tolist() == [1.0, 2.0]


def test_keywords():
    x = paddle.to_tensor(data=[1], dtype="int8", place=paddle.CPUPlace(), stop_gradient=False)
    assert (x.dtype, x.place, x.stop_gradient) == (paddle.int8, paddle.CPUPlace(), False)
    assert paddle.to_tensor([1]).stop_gradient is True


@pytest.mark.parametrize(
    "data", [[[1, 2], [3]], [[1], 2], [1, [2]], [[], [1]], nested(10), np.zeros((1,) * 10)]
)
def test_ragged_or_deep_data_is_refused(data):
    with pytest.raises(ValueError, match="to_tensor"):
        paddle.to_tensor(data)


def test_a_list_that_contains_itself_is_refused():
    first, last = [], [1.0]
    first += [first, first]
    last.append(last)
    for data in (first, last):
        with pytest.raises(ValueError, match="to_tensor"):
            paddle.to_tensor(data)


def test_a_small_list_that_stands_for_a_huge_tensor_fails_at_once():
    data = 0.0
    for _ in range(9):
        data = [data] * 1000
    with pytest.raises(ValueError, match="to_tensor"):
        paddle.to_tensor(data)
    with pytest.raises(MemoryError):
        paddle.to_tensor(data[0][0][0][0])


@pytest.mark.parametrize(
    "data",
    [None, "12", b"12", {1: 2}, object(), [1, None], ["1"], np.array(["a"]), np.array([None])],
    ids=repr,
)
def test_what_is_not_numbers_is_refused(data):
    with pytest.raises(TypeError, match="to_tensor"):
        paddle.to_tensor(data)


@pytest.mark.parametrize("data", [2**63, [-(2**63) - 1], [1, 10**400]])
def test_an_integer_that_int64_cannot_hold_is_refused(data):
    with pytest.raises(OverflowError):
        paddle.to_tensor(data)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_the_default_dtype_applies_to_python_floats_only(dtype):
    assert paddle.get_default_dtype() == "float32"
    paddle.set_default_dtype(dtype)
    try:
        assert paddle.get_default_dtype() == dtype
        assert dtype_name(paddle.to_tensor([0.5])) == dtype
        assert dtype_name(paddle.to_tensor([1])) == "int64"
        assert dtype_name(paddle.to_tensor(np.zeros(1, "float32"))) == "float32"
    finally:
        paddle.set_default_dtype("float32")


def test_the_default_dtype_must_be_a_float():
    with pytest.raises(TypeError, match="int32"):
        paddle.set_default_dtype("int32")
    assert paddle.get_default_dtype() == "float32"


def test_only_numpy_output_of_bfloat16_and_float8_needs_the_extra():
    output = run_code("""
        import sys
        sys.modules["ml_dtypes"] = None
        import paddle_lite_mini as paddle

        for dtype in ("bfloat16", "float8_e4m3fn", "float8_e5m2"):
            x = paddle.to_tensor([-2.5], dtype=dtype)
            assert x.item() == float(x) == -2.5 and x.tolist() == [-2.5] and "-2.5" in str(x)
            try:
                x.numpy()
            except ImportError as error:
                print(error)
    """)
    lines = output.splitlines()
    assert len(lines) == 3
    assert all("ml-dtypes" in line.replace("_", "-") and "cast" in line for line in lines)


@pytest.mark.parametrize("code", "?BbhilqpefdFD")
def test_each_c_type_becomes_the_dtype_of_its_kind_and_size(code):
    array = np.array([0, 1, 1], code)
    tensor = paddle.to_tensor(array)
    assert tensor.dtype == getattr(paddle, array.dtype.name) == tensor.astype(array.dtype).dtype
    assert tensor.tolist() == array.tolist()


@pytest.mark.parametrize("code", ["m8[s]", "M8[s]", "S4", "V8", "O"])
def test_an_item_size_alone_makes_no_dtype(code):
    with pytest.raises(TypeError, match="not a supported dtype"):
        paddle.zeros([1], np.dtype(code))

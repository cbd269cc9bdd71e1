"""Sharing memory with NumPy: the buffer protocol, __array__, ufuncs and DLPack."""

import gc
import hashlib
import io
import operator
import weakref
from collections import deque

import numpy as np
import pytest
from arrays import ARITHMETIC_DTYPES, DTYPES, LAYOUTS, assert_identical, sample, share, tensor

import paddle_lite_mini as paddle

NUMPY_DTYPES = [dtype for dtype in ARITHMETIC_DTYPES if dtype != "bfloat16"]
needs_versioned_numpy = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.3.0", reason="NumPy's DLPack 1.0 is incomplete"
)

EXPORTS = {
    "buffer": lambda t: np.asarray(memoryview(t)),
    "asarray": np.asarray,
    "__array__": lambda t: t.__array__(),
    "dlpack": np.from_dlpack,
}


def read_only(array):
    array.flags.writeable = False
    return array


class Legacy:
    """A producer from before DLPack 1.0."""

    def __init__(self, source):
        self.source = source

    def __dlpack__(self, stream=None):
        return self.source.__dlpack__()

    def __dlpack_device__(self):
        return self.source.__dlpack_device__()


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_exports_share_memory(export, layout):
    for dtype in NUMPY_DTYPES:
        array = sample(dtype, (3, 4))
        t = tensor(array, layout)
        shared = EXPORTS[export](t)
        assert_identical(shared, array)
        t[...] = 1
        assert (shared == 1).all()


@pytest.mark.parametrize("export", [*EXPORTS.values(), lambda t: np.frombuffer(t, np.float32)])
def test_an_export_holds_the_memory_until_it_goes(export):
    source = np.ones(1000, np.float32)
    alive, t = weakref.ref(source), share(source)
    shared = export(t)
    del source
    t.to("float64")
    assert alive() is not None and (shared == 1).all()
    del shared
    assert alive() is None


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (1,) * 9])
def test_edge_shapes(shape):
    array = sample("float32", shape)
    for export in EXPORTS.values():
        assert_identical(export(tensor(array)), array)
    assert_identical(paddle.from_dlpack(array), array)


def test_the_standard_library_takes_a_tensor():
    t = paddle.to_tensor([0, 0], "uint8")
    assert io.BytesIO(b"ab").readinto(t) == 2
    assert bytes(t) == t.tobytes() == b"ab"
    assert t[::-1].tobytes() == b"ba"
    assert hashlib.sha256(t).digest() == hashlib.sha256(b"ab").digest()
    with pytest.raises(BufferError, match="not contiguous"):
        hashlib.sha256(t[::-1])


@pytest.mark.parametrize("shape", [(), (1,), (1, 1), (2,)])
@pytest.mark.parametrize("dtype", ["bool", "uint8", "int64", "float32"])
def test_bytes_are_what_numpy_gives(dtype, shape):
    array = np.full(shape, 3, dtype)
    assert bytes(tensor(array)) == bytes(array)


@pytest.mark.parametrize("dtype", sorted(set(DTYPES) - set(NUMPY_DTYPES)))
def test_narrow_floats_are_never_seen_as_integers(dtype):
    array = sample(dtype, (3,))
    assert_identical(np.asarray(share(array)), array)
    assert np.shares_memory(np.asarray(share(array)), array)
    with pytest.raises(BufferError, match=dtype):
        memoryview(share(array))


def test_array_copies_only_when_it_must_or_is_asked_to():
    array = np.arange(3)
    t = share(array)
    assert np.shares_memory(t.__array__(np.int64, copy=False), array)
    assert not np.shares_memory(t.__array__(copy=True), array)
    assert not np.shares_memory(np.array(t), array)
    assert_identical(t.__array__("float32"), array.astype("float32"))
    with pytest.raises(ValueError, match="copy=False"):
        t.__array__("float32", copy=False)


@pytest.mark.parametrize(
    "name",
    [
        *("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul"),
        *("and_", "or_", "xor", "lshift", "rshift", "eq", "ne", "lt", "le", "gt", "ge"),
    ],
)
def test_an_array_on_the_left_gives_a_tensor(name):
    apply, left, right = getattr(operator, name), np.array([[8, 2], [3, 1]]), [[2, 2], [4, 1]]
    for operand in [left] if name == "matmul" else [left, np.int64(2)]:
        result = apply(operand, paddle.to_tensor(right))
        assert paddle.is_tensor(result)
        assert result.tolist() == apply(operand, np.array(right)).tolist()


def test_numpy_functions_stay_numpy():
    t = paddle.to_tensor([1.0, 4.0])
    array = same = np.ones(2, np.float32)
    array += t
    assert array is same and same.tolist() == [2.0, 5.0]
    assert_identical(np.sqrt(t), np.float32([1, 2]))
    assert_identical(np.concatenate([t, t]), np.float32([1, 4, 1, 4]))
    assert_identical(np.stack(deque([t])), np.float32([[1, 4]]))
    assert (np.sum(t), np.mean(t), np.max(t), np.argmax(t)) == (5, 2.5, 4, 1)
    np.negative(same, out=t)
    assert t.tolist() == [-2.0, -5.0]


class Opaque:
    """Takes every NumPy call that it is offered, and gives back the operands."""

    def __array_function__(self, function, types, args, kwargs):
        return args[0]

    def __array_ufunc__(self, ufunc, how, *inputs, **options):
        return inputs


class OpaqueArray(Opaque, np.ndarray):
    pass


def test_numpy_calls_reach_the_other_operands_type():
    t, other, other_array = paddle.ones([2]), Opaque(), np.ones(2).view(OpaqueArray)
    assert np.concatenate([t, other])[0] is t
    assert np.concatenate([t, other_array])[1] is other_array
    assert np.add(t, other)[1] is other and np.add(t, other_array)[1] is other_array
    assert t.__array_ufunc__(np.add, "__call__", other_array, t)[0] is other_array


def test_a_ufunc_keeps_a_mask():
    assert np.add(np.ma.array([1, 2], mask=[0, 1]), paddle.ones([2])).tolist() == [2, None]


@pytest.mark.parametrize("wrap", [lambda x: x, Legacy, lambda x: x.__dlpack__()])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_from_dlpack_shares_memory(wrap, layout):
    for dtype in NUMPY_DTYPES:
        array = np.asarray(tensor(sample(dtype, (3, 4)), layout))
        t = paddle.from_dlpack(wrap(array))
        assert_identical(t, array)
        t[...] = 1
        assert (array == 1).all()


@pytest.mark.parametrize("dtype", DTYPES)
def test_capsules_carry_every_dtype(dtype):
    array = sample(dtype, (2, 3))
    t = tensor(array, "reversed")
    for capsule in (paddle.to_dlpack(t), t.__dlpack__(max_version=(1, 0))):
        assert_identical(paddle.from_dlpack(capsule), array)
        with pytest.raises(ValueError, match="used before"):
            paddle.from_dlpack(capsule)


@pytest.mark.parametrize(
    ("max_version", "name"),
    [(None, "dltensor"), ((0, 8), "dltensor"), ((1, 0), "dltensor_versioned")],
)
def test_an_unused_capsule_releases_the_memory(max_version, name):
    source = np.ones(3)
    alive, capsule = weakref.ref(source), share(source).__dlpack__(max_version=max_version)
    del source
    assert f'"{name}"' in repr(capsule) and alive() is not None
    del capsule
    assert alive() is None


@pytest.mark.parametrize("wrap", [lambda x: x, Legacy])
def test_the_source_lives_as_long_as_any_view(wrap):
    source = np.ones(8)
    alive, view = weakref.ref(source), paddle.from_dlpack(wrap(source))[2:]
    del source
    assert alive() is not None and view.tolist() == [1.0] * 6
    del view
    assert alive() is None


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: np.ones(2, np.uint32), BufferError, "uint32"),
        (lambda: np.ones((1,) * 10), ValueError, "rank 10"),
    ],
)
def test_a_refused_source_is_released(make, error, message):
    source = make()
    alive = weakref.ref(source)
    with pytest.raises(error, match=f"from_dlpack: .*{message}"):
        paddle.from_dlpack(source)
    del source
    gc.collect()
    assert alive() is None


@needs_versioned_numpy
def test_read_only_memory_stays_read_only():
    array = read_only(np.zeros(4, np.uint8))
    t = paddle.from_dlpack(array)
    with pytest.raises(ValueError, match="read-only"):
        t.add_(t + 1)
    with pytest.raises(TypeError, match="read-write"):
        io.BytesIO(b"abcd").readinto(t)
    with pytest.raises(BufferError, match="read-only"):
        paddle.to_dlpack(t)
    assert not any(export(t).flags.writeable for export in EXPORTS.values())
    assert np.from_dlpack(t, copy=True).flags.writeable
    paddle.from_dlpack(array, copy=True).add_(t + 1)
    assert not array.any()


def test_misaligned_memory_is_copied():
    array = np.frombuffer(bytearray(49), np.float64, offset=1).reshape(2, 3).T
    array[...] = sample("float64", (3, 2))
    assert_identical(paddle.from_dlpack(array), array)
    with pytest.raises(BufferError, match="misaligned"):
        paddle.from_dlpack(array, copy=False)


@pytest.mark.parametrize("function", [np.exp, np.sum, np.asarray])
def test_fuse_names_the_numpy_function_that_it_refuses(function):
    with pytest.raises(paddle.FuseError, match=f"numpy.{function.__name__}"):
        paddle.fuse(lambda x: function(x))(paddle.to_tensor([1.0]))


def test_the_older_spelling():
    dlpack = paddle.utils.dlpack
    assert dlpack.from_dlpack(dlpack.to_dlpack(paddle.to_tensor([1, 2]))).tolist() == [1, 2]


def test_copy_and_device_keywords():
    array = np.zeros(3)
    for source in (array, share(array)):
        assert np.shares_memory(paddle.from_dlpack(source, device="cpu", copy=False), array)
        assert not np.shares_memory(paddle.from_dlpack(source, copy=True), array)
    assert not np.shares_memory(paddle.from_dlpack(share(array).__dlpack__(copy=True)), array)
    assert share(array).__dlpack_device__() == (1, 0)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda t: t.__dlpack__(stream=1), ValueError),
        (lambda t: t.__dlpack__(max_version=1), TypeError),
        (lambda t: t.__dlpack__(dl_device=(2, 0)), BufferError),
        (lambda t: paddle.from_dlpack([1.0]), TypeError),
        (lambda t: paddle.from_dlpack(type("P", (), {"__dlpack__": lambda _: 3})()), ValueError),
        (lambda t: paddle.to_dlpack(t.numpy()), TypeError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error, match="dlpack"):
        call(paddle.to_tensor([1.0]))


def test_operators_defer_to_an_array_that_opts_out_of_ufuncs():
    class Aloof(np.ndarray):
        __array_ufunc__ = None
        __radd__ = __rmatmul__ = lambda self, other: "its own"

    other = np.ones(2, "float32").view(Aloof)
    assert paddle.ones([2]) + other == paddle.ones([2]) @ other == "its own"

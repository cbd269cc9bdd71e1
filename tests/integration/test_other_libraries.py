"""Exchange with PyTorch, Matplotlib and Pillow."""

import io
import threading
import weakref

import numpy as np
import pytest
import torch
from arrays import DTYPES, assert_identical, sample, share, tensor
from matplotlib.figure import Figure
from PIL import Image
from processes import run_code

import paddle_lite_mini as paddle


@pytest.mark.parametrize("legacy", [False, True])
@pytest.mark.parametrize("layout", ["contiguous", "transposed", "stepped", "padded"])
@pytest.mark.parametrize("dtype", DTYPES)
def test_to_torch_and_back(dtype, layout, legacy):
    array = sample(dtype, (3, 4))
    ours = tensor(array, layout)
    theirs = torch.from_dlpack(paddle.to_dlpack(ours) if legacy else ours)
    assert theirs.dtype == getattr(torch, dtype) and theirs.tolist() == ours.tolist()
    back = paddle.from_dlpack(torch.to_dlpack(theirs) if legacy else theirs)
    assert_identical(back, array)
    assert np.asarray(back).ctypes.data == theirs.data_ptr() == np.asarray(ours).ctypes.data


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3)])
def test_edge_shapes_with_torch(shape):
    ours = paddle.from_dlpack(torch.ones(shape))
    assert ours.shape == list(shape) == list(torch.from_dlpack(ours).shape)


def test_memory_passed_through_torch_is_released_by_its_last_user():
    source = np.ones(1000)
    alive = weakref.ref(source)
    users = [paddle.from_dlpack(torch.from_dlpack(share(source)))[1:]]
    del source
    assert alive() is not None and users[0].tolist() == [1.0] * 999
    thread = threading.Thread(target=users.clear)
    thread.start()
    thread.join()
    assert alive() is None


def test_exit_with_memory_on_loan_and_a_reversed_export():
    printed = run_code("""
        import torch, paddle_lite_mini as paddle
        lent = torch.from_dlpack(paddle.to_tensor([1, 2]))
        borrowed = paddle.from_dlpack(torch.ones(2))
        backwards = paddle.to_tensor([1, 2])[::-1]
        for source in (backwards, paddle.to_dlpack(backwards)):
            print(torch.from_dlpack(source).tolist())
        print(torch.as_tensor(backwards).tolist())
        try:
            torch.from_dlpack(backwards, copy=False)
        except (BufferError, ValueError) as error:
            print(error)
    """)
    assert printed.startswith("[2, 1]\n" * 3) and "copy=False" in printed


@pytest.mark.parametrize("layout", ["contiguous", "transposed", "reversed"])
@pytest.mark.parametrize(
    ("dtype", "shape"),
    [
        ("uint8", (5, 7)),
        ("uint8", (5, 7, 3)),
        ("uint8", (5, 7, 4)),
        ("float32", (5, 7)),
        ("bool", (5, 7)),
    ],
)
def test_pillow(dtype, shape, layout):
    array = sample(dtype, shape)
    t = tensor(array, layout)
    image = Image.fromarray(t)
    t.to("float64")
    assert image == Image.fromarray(array)
    assert paddle.to_tensor(np.asarray(image)).tolist() == array.tolist()


def test_matplotlib_draws_what_it_draws_for_arrays():
    def drawing(wrap):
        x, grid = wrap(sample("float32", (20,))), wrap(sample("float32", (6, 8)))
        figure = Figure(figsize=(4, 3))
        axes = figure.subplots(2, 4).flat
        axes[0].plot(x)
        axes[0].plot(x, x)
        axes[0].plot(grid)
        axes[1].scatter(x, x, c=x)
        axes[2].hist(x)
        axes[3].bar(x, x)
        axes[4].imshow(grid)
        axes[5].imshow(wrap(sample("uint8", (6, 8, 3))))
        axes[6].contourf(grid)
        axes[7].pcolormesh(grid)
        figure.savefig(file := io.BytesIO(), format="raw")
        return file.getvalue()

    assert drawing(tensor) == drawing(np.asarray)

"""A short tour: cast, gather, elementwise ops, `fuse` and `.to()`."""

import timeit

import numpy as np

import paddle_lite_mini as paddle

x = paddle.to_tensor([[1.5, -2.5, 3.0], [4.0, 5.5, -6.0]])
print(x)

print("\ncast:       ", paddle.cast(x, "int32").tolist())
print("gather:     ", paddle.gather(x, paddle.to_tensor([2, 0]), axis=1).tolist())
print("elementwise:", (x * paddle.to_tensor([[1.0], [10.0]]) + 1).tolist())

# .to() converts the tensor itself and returns it. cast() and copy_to() make a new one.
print(".to():      ", x.to("float16") is x, x.dtype)


Values = np.ndarray | paddle.Tensor


def normalise(pixels: Values, mean: Values, std: Values) -> Values:
    return (pixels.astype("float32") / 255 - mean) / std


arrays = (
    np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), dtype="uint8"),
    np.array([0.485, 0.456, 0.406], "float32"),
    np.array([0.229, 0.224, 0.225], "float32"),
)
tensors = [paddle.to_tensor(array) for array in arrays]
fused = paddle.fuse(normalise)  # the same function, as one pass over memory

print(
    f"\nNormalising a 1080p frame ({paddle.get_instruction_set()},"
    f" threads: {paddle.get_num_threads()})"
)
for name, run in [
    ("NumPy", lambda: normalise(*arrays)),
    ("op by op", lambda: normalise(*tensors)),
    ("fused", lambda: fused(*tensors)),
]:
    print(f"{name:>10}: {min(timeit.repeat(run, number=1, repeat=10)) * 1e3:5.1f} ms")
print("Same bits as NumPy:", np.array_equal(fused(*tensors).numpy(), normalise(*arrays)))

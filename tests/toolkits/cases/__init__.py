"""A module for each toolkit. Its CASES are functions from a folder for weights to some outputs."""

import math

import numpy as np
import paddle
from PIL import Image

IS_PADDLE = paddle.__name__ == "paddle"


def floats(*shape):
    return paddle.to_tensor(np.random.standard_normal(shape).astype("float32"))


def integers(end, *shape):
    return paddle.to_tensor(np.random.randint(5, end, shape))


def photograph(path):
    pixels = np.random.randint(256, size=(48, 80, 3), dtype="uint8")
    Image.fromarray(pixels).save(path)
    return str(path)


def randomize(model):
    """Fresh weights are often zero or tiny, and would hide a wrong result."""
    random = np.random.default_rng(1)
    for parameter in model.parameters():
        if paddle.is_floating_point(parameter):
            shape = parameter.shape
            noise = random.standard_normal(shape, "float32")
            if sum(size > 1 for size in shape) > 1:
                values = noise / math.sqrt(shape[0] if len(shape) == 2 else math.prod(shape[1:]))
            else:
                values = parameter.numpy() + noise / 20
            parameter.set_value(paddle.to_tensor(values).astype(parameter.dtype))


def with_weights(model, folder):
    """The model in eval mode, with weights that Paddle saved."""
    path = str(folder / "model.pdparams")
    if IS_PADDLE:
        randomize(model)
        paddle.save(model.state_dict(), path)
    else:
        assert model.set_state_dict(paddle.load(path)) == ([], [])
    model.eval()
    return model


def pretrained(kind, config, folder, **options):
    """The same through `from_pretrained`, as PaddleNLP's and PaddleX's users load a model."""
    if IS_PADDLE:
        model = kind(config)
        randomize(model)
        model.save_pretrained(str(folder), **options)
    model = kind.from_pretrained(str(folder))
    model.eval()
    return model

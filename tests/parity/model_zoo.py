"""Runs whole models on whichever library `paddle` is, for test_models_parity.py.

model_zoo.py save FOLDER     on Paddle: saves each model's weights and outputs
model_zoo.py load FOLDER     under the alias: loads those weights, and saves its own outputs
"""

import sys
from importlib.machinery import PathFinder
from pathlib import Path

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import ParamAttr, nn
from paddle.nn.initializer import Constant
from paddle.regularizer import L2Decay

if paddle.__name__ != "paddle":  # let `paddle.vision.models` find Paddle's own files
    import paddle.vision.ops  # ours, before the path changes

    paddle.vision.__path__.insert(
        0, str(Path(PathFinder.find_spec("paddle").origin).parent / "vision")
    )
from paddle.vision import models

assert Path(models.__file__).parents[2].name == "paddle"


class Translator(nn.Layer):
    """An encoder, and a decoder that runs both in one go and step by step from its caches."""

    def __init__(self):
        super().__init__()
        self.encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(32, 4, 64), 2)
        block = nn.TransformerDecoderLayer(32, 4, 64, activation="gelu", normalize_before=True)
        self.decoder = nn.TransformerDecoder(block, 2, nn.LayerNorm(32))

    def forward(self, x):
        memory = self.encoder(x, (paddle.arange(x.shape[1]) < 7).reshape([1, 1, 1, -1]))
        target = x[:, :4]
        outputs = [self.decoder(target, memory, paddle.tril(paddle.ones([4, 4])).astype("bool"))]
        cache = self.decoder.gen_cache(memory)
        for step in target.split(4, axis=1):
            output, cache = self.decoder(step, memory, cache=cache)
            outputs.append(output)
        return paddle.concat(outputs, axis=1)


class DetectorHead(nn.Layer):
    """A two-level feature pyramid, then a map of scores at twice the input's size."""

    def __init__(self):
        super().__init__()
        self.down = nn.LayerList([nn.Conv2D(3, 16, 3, 2, "SAME"), nn.Conv2D(16, 16, 3, 2, 2, 2, 4)])
        self.norm = nn.GroupNorm(4, 16, weight_attr=ParamAttr(regularizer=L2Decay(0.0)))
        self.up = nn.Sequential(
            nn.Conv2DTranspose(32, 8, 4, 2, 1, bias_attr=False),
            nn.BatchNorm(8, act="relu"),
            nn.Upsample(scale_factor=2, mode="bilinear"),
            nn.Conv2D(8, 2, 1, bias_attr=ParamAttr(initializer=Constant(-1.0))),
        )

    def forward(self, x):
        fine = F.hardswish(self.down[0](x))
        coarse = self.norm(self.down[1](fine))
        merged = fine
        merged += F.interpolate(coarse, size=paddle.shape(fine)[2:], mode="nearest")
        return F.sigmoid(self.up(paddle.concat([fine, merged], axis=1)))


IMAGES = [2, 3, 96, 96]
MODELS = {
    "resnet18": (models.resnet18, IMAGES),
    "resnet50": (models.resnet50, IMAGES),
    "mobilenet_v1": (models.mobilenet_v1, IMAGES),
    "mobilenet_v2": (models.mobilenet_v2, IMAGES),
    "mobilenet_v3_small": (models.mobilenet_v3_small, IMAGES),
    "mobilenet_v3_large": (models.mobilenet_v3_large, [2, 3, 224, 224]),
    "shufflenet_v2": (models.shufflenet_v2_x1_0, IMAGES),
    "squeezenet": (models.squeezenet1_1, IMAGES),
    "densenet121": (models.densenet121, IMAGES),
    "transformer": (Translator, [2, 9, 32]),
    "detector_head": (DetectorHead, [2, 3, 37, 50]),
}


def give_batch_norms_real_statistics(model, shape):
    """Those of a batch of other images, under weights and biases that are not 1 and 0."""
    norms = [layer for layer in model.sublayers() if hasattr(layer, "_variance")]
    for norm in norms:
        norm.weight.set_value(paddle.uniform(norm.weight.shape, min=0.5, max=1.0))
        norm.bias.set_value(paddle.uniform(norm.bias.shape, min=-0.2, max=0.8))
        norm._momentum = 0.0
    if norms:
        model(paddle.randn(shape))


@paddle.no_grad()
def main(action, folder):
    for name, (build, shape) in MODELS.items():
        paddle.seed(0)
        model, weights = build(), f"{folder}/{name}.pdparams"
        if action == "save":
            give_batch_norms_real_statistics(model, shape)
            paddle.save(model.state_dict(), weights)
        else:
            assert model.set_state_dict(paddle.load(weights)) == ([], [])
        model.eval()
        x = np.random.default_rng(0).standard_normal(shape, "float32")
        np.save(f"{folder}/{name}.{action}.npy", model(paddle.to_tensor(x)).numpy())
    print(paddle.__name__, *MODELS)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Whole post-processing routines, in the style of Paddle's model repositories."""

import numpy as np
import paddle as real
import pytest

import paddle_lite_mini as ours


def iou(paddle, a, b):
    ax1, ay1, ax2, ay2 = paddle.split(a, num_or_sections=4, axis=-1)
    low = paddle.maximum(paddle.concat([ax1, ay1], -1).unsqueeze(1), b[None, :, :2])
    high = paddle.minimum(paddle.concat([ax2, ay2], -1).unsqueeze(1), b[None, :, 2:])
    overlap = paddle.prod((high - low).clip(min=0), axis=-1)
    areas = (ax2 - ax1) * (ay2 - ay1) + (b[:, 2] - b[:, 0]) * (b[:, 3] - b[:, 1])
    return overlap / (areas - overlap + 1e-9)


def detect(paddle, noise):
    features = noise(1, 3 * 9, 6, 8)
    _, _, height, width = paddle.shape(features)
    cells = features.reshape([0, 3, -1, height, width]).transpose([0, 1, 3, 4, 2])[0]
    rows, columns = paddle.meshgrid(paddle.arange(end=height), paddle.arange(end=width))
    grid = paddle.stack((columns, rows), axis=2).astype(cells.dtype)
    centres = (paddle.nn.functional.sigmoid(cells[..., 0:2]) + grid) * 8
    sizes = paddle.exp(cells[..., 2:4] / 4) * paddle.linspace(8, 24, 3).reshape([-1, 1, 1, 1])
    boxes = paddle.concat([centres - sizes / 2, centres + sizes / 2], axis=-1).flatten(0, 2)
    boxes[:, 0::2] = boxes[:, 0::2].clip(0, 64)
    boxes[boxes < 0] = 0
    scores = paddle.nn.functional.sigmoid(cells[..., 4:]).reshape([-1, 5])
    chosen = paddle.nonzero(scores.max(axis=1) > 0.8).squeeze(1)
    boxes, scores = paddle.gather(boxes, chosen), scores[chosen]

    order, kept = paddle.argsort(scores.max(-1), descending=True), []
    while order.shape[0] > 0:
        kept.append(order[0])
        order = order[1:][iou(paddle, boxes[order[:1]], boxes[order[1:]])[0] < 0.3]
    kept = paddle.stack(kept)
    return boxes[kept], paddle.argmax(scores, 1)[kept]


def filter_tokens(paddle, noise):
    logits, seen = noise(3, 500), paddle.to_tensor([4, 9]).tile([3, 1])
    logits = logits.put_along_axis(seen, logits.take_along_axis(seen, 1) / 1.3, 1)
    probs = paddle.nn.functional.softmax(logits)
    best, _ = paddle.topk(probs, k=40)
    probs = paddle.where(probs >= best[:, -1:], probs, paddle.full_like(probs, 0.0))

    order = paddle.argsort(probs, descending=True, stable=True)
    beyond = paddle.cast(paddle.cumsum(paddle.sort(probs, descending=True), axis=-1) > 0.2, "int64")
    beyond[:, 1:] = beyond[:, :-1].clone()
    beyond[:, 0] = 0
    flat = order + paddle.arange(probs.shape[0]).unsqueeze(-1) * probs.shape[-1]
    dropped = paddle.scatter(beyond.flatten(), flat.flatten(), beyond.flatten())
    probs[dropped.astype("bool").reshape(probs.shape)] = 0.0
    return (probs / probs.sum(-1, keepdim=True),)


def decode_text(paddle, noise):
    logits, texts = noise(4, 25, 6), []
    for labels, confidence in zip(logits.argmax(axis=2), logits.max(axis=2), strict=True):
        keep = paddle.ones([len(labels)], dtype="bool")
        keep[1:] = labels[1:] != labels[:-1]
        keep &= labels != 0
        texts += [labels[keep], paddle.masked_select(confidence, keep).mean()]
    return texts


def attend(paddle, noise):
    q, k, v = noise(2, 7, 24).reshape((0, 0, 3, 2, -1)).transpose((2, 0, 3, 1, 4))
    angles = paddle.outer(paddle.arange(7, dtype="float32"), 0.1 ** paddle.arange(0, 1, 0.5))
    turned = paddle.stack([-q[..., 1::2], q[..., ::2]], axis=-1).flatten(-2)
    q = q * angles.cos().repeat_interleave(2, -1) + turned * angles.sin().repeat_interleave(2, -1)
    future = paddle.triu(paddle.full([7, 7], paddle.finfo(q.dtype).min), diagonal=1)
    weights = paddle.matmul(x=q, y=k, transpose_y=True) + future.expand([2, 1, -1, -1])
    weights = (weights - paddle.logsumexp(weights, -1, keepdim=True)).exp()
    return (paddle.einsum("bhij,bhjd->bihd", weights, v).flatten(2),)


@pytest.mark.parametrize("routine", [detect, filter_tokens, decode_text, attend])
def test_a_routine_gives_paddles_result(routine):
    def run(paddle):
        random = np.random.default_rng(0)
        results = routine(
            paddle, lambda *shape: paddle.to_tensor(random.standard_normal(shape, "float32"))
        )
        return [result.numpy() for result in results]

    for actual, expected in zip(run(ours), run(real), strict=True):
        assert expected.size > 0
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5, strict=True)

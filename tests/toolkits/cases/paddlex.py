"""The models that PaddleX, and through it PaddleOCR 3, runs from source."""

import contextlib
import importlib
import json

import numpy as np
import paddle
import paddlex
import safetensors.paddle

from . import IS_PADDLE, floats, photograph, randomize, with_weights

MODELS = "paddlex.inference.models"
importlib.import_module(f"{MODELS}.text_detection.modeling")  # once, for every case


def published(task, name, folder, **settings):
    """A model from a folder in Hugging Face's format, which is how PaddleX publishes them."""
    kind = getattr(importlib.import_module(f"{MODELS}.{task}.modeling"), name)
    if IS_PADDLE:
        model = kind(kind.config_class(**settings))
        randomize(model)
        transposed = []
        with contextlib.suppress(NotImplementedError):
            transposed = model.get_transpose_weight_keys() or []
        weights = {
            key: (value.T if value.ndim == 2 and key in transposed else value).contiguous()
            for key, value in model.get_hf_state_dict().items()
        }
        safetensors.paddle.save_file(weights, folder / "model.safetensors", {"format": "pt"})
        (folder / "config.json").write_text(json.dumps(settings))
    model = kind.from_pretrained(
        folder, use_safetensors=True, convert_from_hf=True, dtype="float32"
    )
    model.eval()
    return model


def of_image(task, name, height=64, width=64, **settings):
    return lambda folder: published(task, name, folder, **settings)(
        [floats(1, 3, height, width).numpy()]
    )


def detector(name):
    """Random weights drive the final sigmoid to 0 or 1, so this gives what goes into it."""

    def run(folder):
        model, convolved = published("text_detection", name, folder), []
        for layer in model.sublayers():
            if isinstance(layer, paddle.nn.Conv2D | paddle.nn.Conv2DTranspose):
                layer.register_forward_post_hook(lambda *call: convolved.append(call[2].clone()))
        model([floats(1, 3, 64, 64).numpy()])
        return convolved[-1]

    return run


def layout(name):
    def run(folder):
        # With more than 16 queries, Paddle's argsort puts ties in another order.
        sizes = {
            "num_queries": 16,
            "decoder_layers": 2,
            "class_thresholds": [0.1] * 25,
            "class_order": [0] * 25,
        }
        model = published("object_detection", name, folder, **sizes)
        size, scale = np.full((1, 2), 96, "float32"), np.ones((1, 2), "float32")
        return model([size, floats(1, 3, 96, 96).numpy(), scale])

    return run


def reader(name, **settings):
    """A vision-language model, which reads an image of 4 by 4 patches and then writes."""

    def run(folder):
        kind = getattr(importlib.import_module(f"{MODELS}.doc_vlm.modeling"), name)
        config = kind.config_class(
            vocab_size=256, hidden_size=32, intermediate_size=64, num_hidden_layers=2,
            num_attention_heads=2, num_key_value_heads=1, pad_token_id=0,
            image_token_id=250, video_token_id=251, vision_start_token_id=252,
            rope_scaling={"type": "default", "rope_type": "default", "mrope_section": [2, 3, 3]},
            **settings,
        )  # fmt: skip
        is_flat = "DocBee" in name
        tokens = paddle.to_tensor([[7, 252, 250, 250, 250, 250, 9, 10]])
        inputs = {
            "input_ids": tokens,
            "attention_mask": paddle.ones_like(tokens),
            "pixel_values": floats(16, 3 * 2 * 14 * 14) if is_flat else floats(16, 3, 14, 14),
            "image_grid_thw": paddle.to_tensor([[1, 4, 4]]),
        }
        return with_weights(kind(config), folder).generate(inputs, max_new_tokens=3)

    return run


def predict(folder):
    """From an image file to boxes of text, through the interface that PaddleOCR wraps."""
    published("text_detection", "PPOCRV5MobileDet", folder)
    name = "PP-OCRv5_mobile_det"
    steps = [
        {"DecodeImage": {"channel_first": False, "img_mode": "BGR"}},
        {"DetResizeForTest": {"resize_long": 96}},
        {"NormalizeImage": {"order": "hwc"}},
        {"ToCHWImage": None},
    ]
    settings = {
        "Global": {"model_name": name},
        "PreProcess": {"transform_ops": steps},
        "PostProcess": {"name": "DBPostProcess", "thresh": 0.5, "box_thresh": 0.1},
    }
    (folder / "inference.yml").write_text(json.dumps(settings))
    model = paddlex.create_model(name, str(folder), device="cpu", engine="paddle_dynamic")
    (result,) = model.predict(photograph(folder / "page.png"))
    return result["dt_polys"], result["dt_scores"]


TOWER = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
WINDOWS = TOWER | {"image_size": 64, "window_size": 2, "global_attn_indexes": [1], "mlp_dim": 64}

CASES = {
    "predict": predict,
    **{name: layout(name) for name in ("RTDETR", "PPDocLayoutV2", "PPDocLayoutV3")},
    "SLANeXt": of_image(
        "table_structure_recognition", "SLANeXt", vision_config=WINDOWS, max_text_length=5
    ),
    "PPFormulaNet": of_image(
        "formula_recognition",
        "PPFormulaNet",
        vision_config=WINDOWS,
        text_config={"vocab_size": 99, "decoder_layers": 1, "max_position_embeddings": 6},
    ),
    "PaddleOCR-VL": reader(
        "PaddleOCRVLForConditionalGeneration",
        head_dim=16,
        vision_config=TOWER | {"intermediate_size": 64},
    ),
    "PP-DocBee": reader(
        "PPDocBeeInference",
        vision_config={"depth": 1, "embed_dim": 32, "hidden_size": 32, "num_heads": 2},
    ),
    **{
        name: detector(name)
        for name in ["PPOCRV5MobileDet", "PPOCRV5ServerDet", "PPOCRV6SmallDet", "PPOCRV6MediumDet"]
    },
    **{
        name: of_image("text_recognition", name, 48, head_out_channels=99)
        for name in ["PPOCRV5MobileRec", "PPOCRV5ServerRec", "PPOCRV6SmallRec", "PPOCRV6TinyRec"]
    },
    "PPLCNet": of_image("image_classification", "PPLCNet"),
    "HGNetV2": of_image("image_classification", "HGNetV2ForImageClassification"),
    "UVDoc": of_image("image_unwarping", "UVDocNet"),
    "SLANet": of_image("table_structure_recognition", "SLANet"),
}

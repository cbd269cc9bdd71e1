"""PaddleDetection's detectors, built from settings as its YAML files give them."""

import paddle
from ppdet import modeling
from ppdet.core.workspace import create, merge_config
from ppdet.data.source import ImageFolder
from ppdet.engine import Trainer

from . import floats, photograph, with_weights

SIZE = 128


def detector(architecture, parts, **settings):
    def run(folder):
        merge_config({"num_classes": 4, architecture: parts, **settings})
        inputs = {
            "image": floats(1, 3, SIZE, SIZE),
            "im_shape": paddle.full([1, 2], float(SIZE)),
            "scale_factor": paddle.ones([1, 2]),
            "center": paddle.full([1, 2], SIZE / 2),
            "scale": paddle.ones([1, 2]),
            "pad_mask": paddle.ones([1, SIZE, SIZE]),
        }
        return with_weights(create(architecture), folder)(inputs)

    return run


def predict(folder):
    """As `tools/infer.py` does."""
    CASES["YOLOv3"](folder)
    steps = [
        {"Decode": {}},
        {"Resize": {"target_size": [SIZE, SIZE], "keep_ratio": False}},
        {"NormalizeImage": {"mean": [0.5] * 3, "std": [0.2] * 3}},
        {"Permute": {}},
    ]
    settings = merge_config(
        {
            "architecture": "YOLOv3",
            "metric": "COCO",
            "worker_num": 1,
            "use_gpu": False,
            "TestDataset": ImageFolder(),
            "TestReader": {"sample_transforms": steps, "batch_size": 1},
        }
    )
    trainer = Trainer(settings, mode="test")
    trainer.load_weights(str(folder / "model.pdparams"))
    return trainer.predict(
        [photograph(folder / "image.png")], output_dir=str(folder), visualize=False
    )[0]["bbox"]


def nms(name="MultiClassNMS", **options):
    return {"name": name, "nms_top_k": 100, "keep_top_k": 10, "score_threshold": 0.001, **options}


def resnet(*stages, **options):
    return {"depth": 18, "return_idx": list(stages), **options}


def backbone(name, **options):
    def run(folder):
        model = getattr(modeling.backbones, name)(**options)
        return with_weights(model, folder)({"image": floats(1, 3, 64, 64)})

    return run


PYRAMID = {
    "ResNet": resnet(1, 2, 3),
    "FPN": {
        "out_channel": 32,
        "spatial_scales": [1 / 8, 1 / 16, 1 / 32],
        "extra_stage": 2,
        "has_extra_convs": True,
        "use_c5": False,
    },
}
TOWER = {"name": "FCOSFeat", "feat_in": 32, "feat_out": 32, "num_convs": 1, "norm_type": "gn"}
ON_PYRAMID = {"backbone": "ResNet", "neck": "FPN"}
YOLO = {"yolo_head": "YOLOv3Head", "post_process": "BBoxPostProcess"}
YOLO_BOX = {"name": "YOLOBox", "conf_thresh": 0.005, "downsample_ratio": 32}
SMALL_TRANSFORMER = {
    "num_queries": 12,
    "num_encoder_layers": 1,
    "num_decoder_layers": 2,
    "dim_feedforward": 64,
}
DETR = {"backbone": "ResNet", "post_process": "DETRBBoxPostProcess"}
DETR_LOSS = {"DETRLoss": {"matcher": {"name": "HungarianMatcher"}}}
BACKBONES = """BlazeNet ConvNeXt DarkNet ESNet GhostNet HarDNet HRNet MobileNetV3 Res2Net SENet
ShuffleNetV2 SwinTransformer"""

CASES = {
    "predict": predict,
    "PP-YOLOE": detector(
        "YOLOv3",
        {
            "backbone": "CSPResNet",
            "neck": "CustomCSPPAN",
            "yolo_head": "PPYOLOEHead",
            "post_process": None,
        },
        depth_mult=0.33,
        width_mult=0.25,
        CSPResNet={"return_idx": [1, 2, 3], "use_large_stem": True, "use_alpha": True},
        CustomCSPPAN={"out_channels": [768, 384, 192], "spp": True, "act": "swish"},
        PPYOLOEHead={"nms": nms()},
    ),
    "PicoDet": detector(
        "PicoDet",
        {"backbone": "LCNet", "neck": "LCPAN", "head": "PicoHeadV2"},
        LCNet={"scale": 0.35, "feature_maps": [3, 4, 5]},
        LCPAN={"out_channels": 32, "use_depthwise": True, "num_features": 4},
        PicoHeadV2={
            "conv_feat": {
                "name": "PicoFeat",
                "feat_in": 32,
                "feat_out": 32,
                "num_fpn_stride": 4,
                "share_cls_reg": True,
                "use_se": True,
            },
            "fpn_stride": [8, 16, 32, 64],
            "feat_in_chan": 32,
            "reg_max": 7,
            "loss_class": "VarifocalLoss",
            "nms": nms(),
        },
    ),
    "YOLOv3": detector(
        "YOLOv3",
        {"backbone": "MobileNet", "neck": "YOLOv3FPN", **YOLO},
        MobileNet={"scale": 0.25},
        BBoxPostProcess={"decode": YOLO_BOX, "nms": nms()},
    ),
    "PP-YOLO": detector(
        "YOLOv3",
        {"backbone": "ResNet", "neck": "PPYOLOFPN", **YOLO},
        ResNet=resnet(1, 2, 3, variant="d", dcn_v2_stages=[3]),
        PPYOLOFPN={"coord_conv": True, "drop_block": True, "spp": True},
        YOLOv3Head={"iou_aware": True},
        BBoxPostProcess={"decode": YOLO_BOX, "nms": nms("MatrixNMS", post_threshold=0.001)},
    ),
    "YOLOX": detector(
        "YOLOX",
        {"backbone": "CSPDarkNet", "neck": "YOLOCSPPAN", "head": "YOLOXHead"},
        depth_mult=0.33,
        width_mult=0.25,
        YOLOXHead={"assigner": None, "nms": nms()},
    ),
    "SSD": detector(
        "SSD",
        {"backbone": "MobileNet", "ssd_head": "SSDHead", "post_process": "BBoxPostProcess"},
        MobileNet={"scale": 0.25, "feature_maps": [11, 13]},
        SSDHead={
            "anchor_generator": {
                "steps": [0, 0],
                "aspect_ratios": [[2.0], [2.0, 3.0]],
                "min_sizes": [30.0, 60.0],
                "max_sizes": [[], 90.0],
            }
        },
        BBoxPostProcess={"decode": {"name": "SSDBox"}, "nms": nms()},
    ),
    "FCOS": detector(
        "FCOS",
        ON_PYRAMID | {"fcos_head": "FCOSHead"},
        **PYRAMID | {"FPN": PYRAMID["FPN"] | {"out_channel": 256}},
        FCOSHead={"fcos_feat": TOWER | {"feat_in": 256, "feat_out": 256}, "nms": nms()},
    ),
    "GFL": detector(
        "GFL",
        ON_PYRAMID | {"head": "GFLHead"},
        **PYRAMID,
        GFLHead={"conv_feat": TOWER, "feat_in_chan": 32, "nms": nms()},
    ),
    "RetinaNet": detector(
        "RetinaNet",
        ON_PYRAMID | {"head": "RetinaHead"},
        **PYRAMID,
        RetinaHead={
            "bbox_assigner": None,
            "conv_feat": TOWER | {"name": "RetinaFeat"},
            "anchor_generator": {"name": "RetinaAnchorGenerator"},
            "nms": nms(),
        },
    ),
    "CenterNet": detector(
        "CenterNet",
        {
            "backbone": "DLA",
            "neck": "CenterNetDLAFPN",
            "head": "CenterNetHead",
            "post_process": "CenterNetPostProcess",
        },
        CenterNetPostProcess={"max_per_img": 10},
    ),
    "TTFNet": detector(
        "TTFNet",
        {
            "backbone": "ResNet",
            "neck": "TTFFPN",
            "ttf_head": "TTFHead",
            "post_process": "BBoxPostProcess",
        },
        ResNet=resnet(0, 1, 2, 3),
        BBoxPostProcess={"decode": {"name": "TTFBox", "max_per_img": 10}},
    ),
    "DETR": detector(
        "DETR",
        DETR | {"transformer": "DETRTransformer", "detr_head": "DETRHead"},
        ResNet=resnet(3),
        DETRTransformer=SMALL_TRANSFORMER,
        DETRBBoxPostProcess={"num_top_queries": 10},
        **DETR_LOSS,
    ),
    "TopDownHRNet": detector(
        "TopDownHRNet",
        {
            "backbone": "LiteHRNet",
            "width": 40,
            "flip": False,
            "num_joints": 5,
            "loss": "KeyPointMSELoss",
        },
        LiteHRNet={"network_type": "lite_18", "return_idx": [0]},
    ),
    **{name: backbone(name) for name in BACKBONES.split()},
}

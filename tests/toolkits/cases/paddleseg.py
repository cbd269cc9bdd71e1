"""PaddleSeg's segmenters, most on a small backbone."""

from paddleseg import core, models, transforms
from paddleseg.models import backbones
from PIL import Image

from . import floats, photograph, with_weights


def segmenter(name, backbone=None, size=64, **options):
    def run(folder):
        parts = {"backbone": getattr(backbones, backbone)()} if backbone else {}
        model = getattr(models, name)(num_classes=5, **parts, **options)
        return with_weights(model, folder)(floats(1, 3, size, size))

    return run


def predict(folder):
    """As `tools/predict.py` does."""
    model = with_weights(models.BiSeNetV2(5), folder)
    steps = transforms.Compose([transforms.Resize([64, 64]), transforms.Normalize()])
    weights, images = str(folder / "model.pdparams"), [photograph(folder / "image.png")]
    core.predict(
        model, weights, steps, images, save_dir=str(folder), aug_pred=True, flip_horizontal=True
    )
    return Image.open(folder / "pseudo_color_prediction" / "image.png")


ALONE = """AttentionUNet BiSeNetV2 DDRNet_23 ENet ESPNetV2 FastSCNN HarDNet PPHumanSegLite
RTFormer SegNet SINet U2Netp UNet UNet3Plus UNetPlusPlus"""
ON_RESNET = """ANN CCNet DeepLabV3 DeepLabV3P DMNet DNLNet EMANet ENCNet
FastFCN GCNet GINet GloRe GSCNN ISANet PSPNet"""
STAGES = [0, 1, 2, 3]

CASES = {
    "predict": predict,
    **{
        name: segmenter(name, size=128 if name in ("SINet", "HarDNet") else 64)
        for name in ALONE.split()
    },
    **{name: segmenter(name, "ResNet50_vd") for name in ON_RESNET.split()},
    "DANet": segmenter("DANet", "ResNet18_vd", backbone_indices=[2, 3]),
    "FCN-HRFormer": segmenter("FCN", "HRFormer_small"),
    "FCN-LiteHRNet": segmenter("FCN", "Lite_HRNet_18"),
    "FCN-UHRNet": segmenter("FCN", "UHRNet_W18_Small"),
    "DeepLabV3P-Xception": segmenter("DeepLabV3P", "Xception41_deeplab", backbone_indices=[0, 1]),
    "LPSNet": segmenter(
        "LPSNet",
        depths=[1, 3, 3, 2, 2],
        channels=[8, 24, 48, 96, 96],
        scale_ratios=[0.75, 0.25],
        size=128,
    ),
    "LRASPP": segmenter("LRASPP", "MobileNetV3_large_x1_0"),
    "MaskFormer": segmenter("MaskFormer", "SwinTransformer_tiny_patch4_window7_224_maskformer"),
    "MobileSeg-GhostNet": segmenter("MobileSeg", "GhostNet_x0_5"),
    "MobileSeg-MobileNetV2": segmenter("MobileSeg", "MobileNetV2_x0_5"),
    "MobileSeg-ShuffleNetV2": segmenter("MobileSeg", "ShuffleNetV2_x0_5"),
    "MscaleOCRNet": segmenter("MscaleOCRNet", "HRNet_W18_Small_V1"),
    "OCRNet": segmenter("OCRNet", "HRNet_W18_Small_V1", backbone_indices=[0]),
    "PPLiteSeg": segmenter("PPLiteSeg", "STDC1"),
    "SegFormer": segmenter("SegFormer", "MixVisionTransformer_B0", embedding_dim=32),
    "STDCSeg": segmenter("STDCSeg", "STDC1"),
    "TopFormer": segmenter("TopFormer", "TopTransformer_Tiny", size=128),
    "UPerNet-Swin": segmenter(
        "UPerNet", "SwinTransformer_tiny_patch4_window7_224", backbone_indices=STAGES, channels=32
    ),
}

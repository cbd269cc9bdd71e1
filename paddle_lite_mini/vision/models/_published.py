"""Where Paddle publishes each model's ImageNet weights."""

from collections.abc import Callable
from typing import Any, TypeVar

from ... import nn
from ..._files import load
from ...utils import download

_Model = TypeVar("_Model", bound=nn.Layer)

_HAPI = "https://paddle-hapi.bj.bcebos.com/models/{}.pdparams"
_CLAS = "https://paddle-imagenet-models-name.bj.bcebos.com/dygraph/{}_pretrained.pdparams"

# The address, unless it is _HAPI's for the name, and the MD5 sum.
_FILES: dict[str, tuple[str | None, str]] = {
    "alexnet": (_CLAS.format("AlexNet"), "7f0f9f737132e02732d75a1459d98a43"),
    "vgg16": (None, "89bbffc0f87d260be9b8cdc169c991c4"),
    "vgg19": (None, "23b18bb13d8894f60f54e642be79a0dd"),
    "resnet18": (None, "cf548f46534aa3560945be4b95cd11c4"),
    "resnet34": (None, "8d2275cf8706028345f78ac0e1d31969"),
    "resnet50": (None, "ca6f485ee1ab0492d38f323885b0ad80"),
    "resnet101": (None, "02f35f034ca3858e1e54d4036443c92d"),
    "resnet152": (None, "7ad16a2f1e7333859ff986138630fd7a"),
    "resnext50_32x4d": (None, "dc47483169be7d6f018fcbb7baf8775d"),
    "resnext50_64x4d": (None, "063d4b483e12b06388529450ad7576db"),
    "resnext101_32x4d": (None, "967b090039f9de2c8d06fe994fb9095f"),
    "resnext101_64x4d": (None, "98e04e7ca616a066699230d769d03008"),
    "resnext152_32x4d": (None, "18ff0beee21f2efc99c4b31786107121"),
    "resnext152_64x4d": (None, "77c4af00ca42c405fa7f841841959379"),
    "wide_resnet50_2": (None, "0282f804d73debdab289bd9fea3fa6dc"),
    "wide_resnet101_2": (None, "d4360a2d23657f059216f5d5a1a9ac93"),
    "mobilenet_v1_x1.0": (_HAPI.format("mobilenetv1_1.0"), "3033ab1975b1670bef51545feb65fc45"),
    "mobilenet_v2_x1.0": (None, "0340af0a901346c8d46f4529882fb63d"),
    "mobilenet_v3_small_x1.0": (None, "34fe0e7c1f8b00b2b056ad6788d0590c"),
    "mobilenet_v3_large_x1.0": (None, "118db5792b4e183b925d8e8e334db3df"),
    "shufflenet_v2_x0_25": (None, "1e509b4c140eeb096bb16e214796d03b"),
    "shufflenet_v2_x0_33": (None, "3d7b3ab0eaa5c0927ff1026d31b729bd"),
    "shufflenet_v2_x0_5": (None, "5e5cee182a7793c4e4c73949b1a71bd4"),
    "shufflenet_v2_x1_0": (None, "122d42478b9e81eb49f8a9ede327b1a4"),
    "shufflenet_v2_x1_5": (None, "faced5827380d73531d0ee027c67826d"),
    "shufflenet_v2_x2_0": (None, "cd3dddcd8305e7bcd8ad14d1c69a5784"),
    "shufflenet_v2_swish": (None, "adde0aa3b023e5b0c94a68be1c394b84"),
    "squeezenet1_0": (_CLAS.format("SqueezeNet1_0"), "30b95af60a2178f03cf9b66cd77e1db1"),
    "squeezenet1_1": (_CLAS.format("SqueezeNet1_1"), "a11250d3a1f91d7131fd095ebbf09eee"),
    "densenet121": (_CLAS.format("DenseNet121"), "db1b239ed80a905290fd8b01d3af08e4"),
    "densenet161": (_CLAS.format("DenseNet161"), "62158869cb315098bd25ddbfd308a853"),
    "densenet169": (_CLAS.format("DenseNet169"), "82cc7c635c3f19098c748850efb2d796"),
    "densenet201": (_CLAS.format("DenseNet201"), "16ca29565a7712329cf9e36e02caaf58"),
    "densenet264": (_CLAS.format("DenseNet264"), "3270ce516b85370bba88cfdd9f60bff4"),
    "googlenet": (_CLAS.format("GoogLeNet"), "80c06f038e905c53ab32c40eca6e26ae"),
    "inception_v3": (None, "649a4547c3243e8b59c656f41fe330b8"),
}


def with_weights(model: _Model, name: str, pretrained: bool) -> _Model:
    """The model, and if `pretrained` with the published weights of that name, downloaded once."""
    if pretrained:
        if name not in _FILES:
            raise ValueError(f"Paddle publishes no weights for {name}")
        url, md5sum = _FILES[name]
        path = download.get_weights_path_from_url(url or _HAPI.format(name), md5sum)
        model.set_state_dict(load(path))
    return model


def builder(
    name: str, kind: Callable[..., _Model], *settings: Any, **named: Any
) -> Callable[..., _Model]:
    """The public function `name(pretrained=False, **kwargs)` for one variant of a model."""

    def build(pretrained: bool = False, **kwargs: Any) -> _Model:
        return with_weights(kind(*settings, **(named | kwargs)), name, pretrained)

    build.__name__ = build.__qualname__ = name
    build.__module__ = __package__
    build.__doc__ = f"A {kind.__name__}; if `pretrained`, with Paddle's ImageNet weights."
    return build

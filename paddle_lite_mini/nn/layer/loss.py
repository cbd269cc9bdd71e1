"""The losses of `nn.functional` as layers, for evaluation."""

import itertools
from collections.abc import Sequence

from ..._core import Tensor
from ...base.param_attr import AttrLike
from .. import functional as F
from ..functional._structured_losses import adaptive_log_probabilities
from ._applying import Applying
from .layers import Layer


class BCELoss(Applying, function=F.binary_cross_entropy): ...


class BCEWithLogitsLoss(Applying, function=F.binary_cross_entropy_with_logits): ...


class CosineEmbeddingLoss(Applying, function=F.cosine_embedding_loss): ...


class CrossEntropyLoss(Applying, function=F.cross_entropy): ...


class CTCLoss(
    Applying,
    function=F.ctc_loss,
    settings="blank reduction zero_infinity",
    inputs="log_probs labels input_lengths label_lengths norm_by_times",
): ...


class GaussianNLLLoss(Applying, function=F.gaussian_nll_loss): ...


class HingeEmbeddingLoss(Applying, function=F.hinge_embedding_loss): ...


class KLDivLoss(Applying, function=F.kl_div, settings="reduction log_target"): ...


class L1Loss(Applying, function=F.l1_loss): ...


class MarginRankingLoss(Applying, function=F.margin_ranking_loss): ...


class MSELoss(Applying, function=F.mse_loss, settings="reduction"): ...


class MultiLabelMarginLoss(Applying, function=F.multi_label_margin_loss): ...


class MultiLabelSoftMarginLoss(Applying, function=F.multi_label_soft_margin_loss): ...


class MultiMarginLoss(Applying, function=F.multi_margin_loss): ...


class NLLLoss(Applying, function=F.nll_loss): ...


class PoissonNLLLoss(Applying, function=F.poisson_nll_loss): ...


class RNNTLoss(Applying, function=F.rnnt_loss): ...


class SmoothL1Loss(Applying, function=F.smooth_l1_loss): ...


HuberLoss = SmoothL1Loss


class SoftMarginLoss(Applying, function=F.soft_margin_loss): ...


class TripletMarginLoss(Applying, function=F.triplet_margin_loss): ...


class TripletMarginWithDistanceLoss(Applying, function=F.triplet_margin_with_distance_loss): ...


class HSigmoidLoss(Layer):
    """Applies `functional.hsigmoid_loss`. If `is_custom`, `num_classes` counts the inner nodes."""

    def __init__(
        self,
        feature_size: int,
        num_classes: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        is_custom: bool = False,
        is_sparse: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._num_classes, nodes = num_classes, num_classes if is_custom else num_classes - 1
        self.weight = self.create_parameter([nodes, feature_size], weight_attr)
        self.bias = self.create_parameter([nodes, 1], bias_attr, is_bias=True)

    def forward(
        self,
        input: Tensor,
        label: Tensor,
        path_table: Tensor | None = None,
        path_code: Tensor | None = None,
    ) -> Tensor:
        return F.hsigmoid_loss(
            input, label, self._num_classes, self.weight, self.bias, path_table, path_code
        )


class AdaptiveLogSoftmaxWithLoss(Layer):
    """Applies `functional.adaptive_log_softmax_with_loss`; each tail is `div_value` times narrower.

    As in Paddle, the tails' weights are in a plain list, and so not in the state dict.
    """

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        div_value: float = 4.0,
        head_bias: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self.in_features, self.n_classes, self.cutoffs = (
            in_features,
            n_classes,
            [*cutoffs, n_classes],
        )
        common, *clusters = (b - a for a, b in itertools.pairwise([0, *self.cutoffs]))
        if min(common, *clusters, len(clusters)) < 1:
            raise ValueError(
                f"{type(self).__name__}: the cutoffs {cutoffs} must rise within {n_classes} classes"
            )
        head = common + len(clusters)
        self.head_weight = self.create_parameter([in_features, head], weight_attr)
        self.head_bias = self.create_parameter([head], head_bias and bias_attr, is_bias=True)
        self.tail_weights = []
        for depth, size in enumerate(clusters, 1):
            width = int(in_features // div_value**depth)
            shapes = [in_features, width], [width, size]
            self.tail_weights.append([self.create_parameter(s, weight_attr) for s in shapes])

    def forward(self, input: Tensor, label: Tensor) -> tuple[Tensor, Tensor]:
        return F.adaptive_log_softmax_with_loss(
            input, label, self.head_weight, self.tail_weights, self.cutoffs, self.head_bias
        )

    def log_prob(self, input: Tensor) -> Tensor:
        """The log-probability of every class."""
        return adaptive_log_probabilities(
            input, self.head_weight, self.tail_weights, self.head_bias
        )

    def predict(self, input: Tensor) -> Tensor:
        """The likeliest class of each row."""
        return self.log_prob(input).argmax(-1)

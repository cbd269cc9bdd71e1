"""Where Paddle keeps attention. `flash_attention` is left out, so that probes for it fail."""

from ..._support import not_offered as _not_offered
from .attention import flash_attn_qkvpacked, scaled_dot_product_attention

__all__ = ["flash_attn_qkvpacked", "scaled_dot_product_attention"]
__getattr__ = _not_offered.missing_name_hook(__name__)

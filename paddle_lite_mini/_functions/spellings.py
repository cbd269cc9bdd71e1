"""Other names, most of them PyTorch's, for what is offered under Paddle's own.

Each is the very same object, and is a method of Tensor if its original is.
"""

from .. import _core
from .._support import members as _members
from . import products as _products, random as _random, stacking as _stacking

# Arithmetic
clamp = _core.clip
clamp_ = _core.clip_
div = true_divide = _core.divide
div_ = _core.divide_
floor_mod_ = _core.remainder_
mul = _core.multiply
mul_ = _core.multiply_
negative = _core.neg
sub = _core.subtract
sub_ = _core.subtract_
bitwise_invert = _core.bitwise_not
bitwise_invert_ = _core.bitwise_not_
gammaln = _core.lgamma
gammaln_ = _core.lgamma_
ger = _products.outer
sgn = _core.sign
softmax = _core.Tensor.softmax

# Comparisons
eq = _core.equal
ge = _core.greater_equal
gt = greater = _core.greater_than
le = _core.less_equal
lt = less = _core.less_than
less_ = _core.less_than_
ne = _core.not_equal

# Shapes and indices
concatenate = _core.concat
reverse = _core.flip
row_stack = _stacking.vstack
swapaxes = swapdims = _core.transpose
take_along_dim = _core.take_along_axis
view_as_complex = _core.as_complex
view_as_real = _core.as_real

# Random numbers
manual_seed = _random.seed
standard_normal = _core.randn

# Dtypes
cdouble = _core.complex128
cfloat = _core.complex64
double = _core.float64
float = _core.float32
half = _core.float16
int = _core.int32
long = _core.int64
short = _core.int16

_SPELLINGS = {name: value for name, value in vars().items() if not name.startswith("_")}
__all__ = list(_SPELLINGS)

for _name, _value in _SPELLINGS.items():
    if callable(_value) and _name != _value.__name__ and _value.__name__ in vars(_core.Tensor):
        _members.add_member(_name, _value)

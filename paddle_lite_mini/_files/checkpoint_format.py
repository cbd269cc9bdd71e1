"""The conventions and limits of a checkpoint, on which its reader and its writer agree."""

import re

#: A state dict holds bare arrays, and under this key the name of each tensor.
NAME_TABLE = "StructuredToParameterName@@"
#: Below protocol 4, Paddle splits arrays over 1 GiB and lists the slices under this key.
SPLIT_TABLE = "UnpackBigParamInfor@@"

#: Paddle stores the dtypes that NumPy lacks as these integers, and forgets what they were.
STORED_AS = {"bfloat16": "u2", "float8_e4m3fn": "i1", "float8_e5m2": "i1"}
#: Under this key, the integer dtype's metadata says so. Paddle ignores it.
DTYPE_MARK = "paddle_lite_mini.dtype.v1"
#: Booleans, numbers and fixed-width text, as NumPy spells them in a pickle.
PLAIN_DTYPE = re.compile(r"b1|[iu][1248]|f[248]|c8|c16|[SU][0-9]{1,8}")

MAX_NESTING = 100
MAX_KEY_ITEMS = 100

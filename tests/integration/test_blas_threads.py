"""With NumPy's own wheel, products use our threads and leave OpenBLAS's setting as it was."""

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from paddle_lite_mini import _core


def test_products_take_the_pool_and_restore_the_blas():
    a, result = np.ones((300, 300), "float32"), np.empty((300, 300), "float32")
    with threadpool_limits(3, "blas"):
        before = threadpool_info()
        assert _core._pooled_product(a, a, result)
        assert threadpool_info() == before
    assert (result == 300).all()

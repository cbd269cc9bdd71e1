"""Our products neither use nor change the threads of NumPy's BLAS."""

import threading

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

import paddle_lite_mini as paddle


def test_the_blas_keeps_its_threads_during_a_product():
    x = paddle.ones([1500, 1500])
    with threadpool_limits(3, "blas"):
        before = threadpool_info()
        worker = threading.Thread(target=paddle.matmul, args=(x, x))
        worker.start()
        during = threadpool_info()
        worker.join()
        assert before == during == threadpool_info()


def test_a_product_does_not_depend_on_the_blas():
    x = paddle.to_tensor(np.random.default_rng(0).standard_normal((300, 700), "float32"))
    results = []
    for threads in (1, 3):
        with threadpool_limits(threads, "blas"):
            results += [(x @ x.T).numpy(), paddle.einsum("ik,jk->ij", x, x).numpy()]
    assert all(np.array_equal(result, results[0]) for result in results)

"""The less common functions of `paddle` and Tensor, and `linalg`, `fft` and `signal`.

Each line of CALLS is an expression that both libraries evaluate over the same inputs.
"""

import runpy
from pathlib import Path

import numpy as np
import paddle as real
import pytest
from core_oracle import assert_all_agree, eval_strictly

import paddle_lite_mini as ours


def inputs(paddle):
    random = np.random.default_rng(0)

    def floats(*shape):
        return random.normal(size=shape).astype("float32")

    tall, cubes = random.normal(size=(2, 5, 3)), random.normal(size=(2, 4, 4))
    arrays = {
        "x": floats(2, 3, 4),
        "m": floats(2, 3),
        "v": floats(4),
        "w": floats(2, 40),
        "s": np.array(2, "float32"),
        "e": floats(0, 3),
        "z": floats(3, 3, 2).view("complex64")[..., 0],
        "i": np.array([[3, 1, 1, 2], [5, 5, 4, 0]]),
        "k": np.array([2, 0, 2]),
        "holes": np.array([[1, np.nan, 3, 0], [4, 2, 8, 6]], "float32"),
        "a": tall,
        "q": cubes,
        "h": cubes @ cubes.swapaxes(1, 2) + np.eye(4),
        "c": np.linalg.cholesky(cubes @ cubes.swapaxes(1, 2) + np.eye(4)),
        "b": random.normal(size=(2, 4, 2)),
    }
    modules = {"P": paddle, "L": paddle.linalg, "fft": paddle.fft, "signal": paddle.signal}
    tensors = {name: paddle.to_tensor(array) for name, array in arrays.items()}
    return (
        tensors
        | modules
        | {"T": paddle.to_tensor, "inf": np.inf, "nan": np.nan, "both": (False, True)}
    )


# Singular vectors and eigenvectors may differ by a factor of magnitude 1, and eigenvalues in order.
# Paddle's householder_product and ormqr change their first argument.
CALLS = """
P.atleast_1d(s), P.atleast_2d(s, v), P.atleast_3d(v, m, x), v.atleast_2d(), P.atleast_1d(1.5, [2])
x.tensor_split(3, -1), v.tensor_split([1, 3]), x.hsplit(3), x.vsplit([1]), x.dsplit(2), v.hsplit(2)
x.narrow(2, -3, 2), x.view_as(x.T), x.ravel(), v.split_with_sizes([1, 3]), x.unfold(2, 2, 1)
P.crop(x, [1, -1, 2], [1, 1, 0]), x.diagonal(-1, 2, 1), x.as_strided([2, 2], [5, 1], 8)
m.resize_([2, 2]), v.resize_([2, 3], True), s.set_(x[0].clone()), w.set_(x, [2, 2], [1, 4])
[getattr(v, to)() for to in "bool char double float half int long short cdouble cfloat".split()]
k.byte(), k.int8(), k.uint8(), k.float16(), k.int16(), k.complex64(), k.type_as(a), v.repeat(2, 3)
v.new_zeros([2]), k.new_ones(2, 3), v.new_full([1], 7, dtype="int32"), k.new_empty([0, 2])
x.size(), x.size(1), x.stride(), x.stride(0), x.get_strides(), x.itemsize
x.element_size(), x.offset, x.persistable
x.is_cuda, x.is_leaf, x.grad, x.requires_grad, x.get_device(), x.ndimension(), str(x.device)
x.is_dense(), x.is_dist(), x.is_sparse(), x.is_sparse_coo(), x.is_sparse_csr(), x.is_selected_rows()
x.is_same_shape(m), v.apply(P.abs), v.apply_(P.neg), v.data, v.detach_(), v.clear_grad()
P.as_tensor([1, 2], "int8"), P.asarray([1.5]), P.from_numpy(m.numpy()), P.Size([2, 3]).numel()
[getattr(P, n + "Tensor")([1]) for n in "Bool Byte Char Double Float Half Int Long Short".split()]
P.BFloat16Tensor([1.5]).float(), P.FloatTensor(0, 2), P.concatenate([v, v]), P.ger(v, v), z.sgn()
[getattr(P, f)(i, i[0]) for f in "eq ne lt le gt ge less greater sub mul div true_divide".split()]
v.clamp(0, 1), v.clamp_(max=0), m.mul_(m), m.sub_(s), m.div_(s), k.floor_mod_(k + 1), i.less_(i[0])
k.bitwise_invert(), k.bitwise_invert_(), a.abs().gammaln(), a.abs().gammaln_(), x.swapdims(0, 2)
m.take_along_dim(k[None], 1), z.view_as_real(), b.view_as_complex(), v.logit(0.1), v.stanh(1, 2)
P.hstack([v, s]), P.hstack([m, m]), P.vstack([v, v]), P.row_stack([x, x]), P.dstack([v, v])
P.dstack((m, m)), P.column_stack([v, v]), P.column_stack([m, m[:, 0]]), P.block_diag([m, v, s])
P.broadcast_shape([2, 1, 3], [4, 1])
P.broadcast_shape([-1, 1, -1], [1, 0, 3]), P.broadcast_shapes()
P.broadcast_shapes([2], [3, 1], [1, 1, 1]), P.broadcast_tensors([m[..., None], v, s])
P.cartesian_prod([k, i[0], k]), P.cartesian_prod([v]), P.Tensor.concat([v, v]), P.Tensor.stack([v])
v.combinations(), v.combinations(3, True), v.combinations(5).shape, v.combinations(0).shape
P.multiplex([m, m * 2], T([[1], [0]], "int32")), v.add_n(), e.is_empty(), m.is_empty()
m.rot90(), x.rot90(2, [2, 0]), x.rot90(-1, [1, -1]), m.rot90(4)
x.trace(), x.trace(1, 2, 1), i.astype("int32").trace(-1), z.trace(), m.diagflat(), v.diagflat(-1)
m.diag_embed(), m.diag_embed(1, 2, 0), k.diag_embed(-2), x.diagonal_scatter(m[:, :2], 2, 1, 2)
x.fill_diagonal_tensor(x[:, 0].T), m.fill_diagonal_tensor_(v[:2], 1), m
m.fill_diagonal_(7), w.T.clone().fill_diagonal_(7, 0, True), x[0].clone().fill_diagonal_(7, -1)
w.T.clone().fill_diagonal_(7, 1, True), q[:, :2, :2].clone().fill_diagonal_(7)
P.tril_indices(3, 4), P.tril_indices(4, 2, -1, "int32"), P.triu_indices(3), P.triu_indices(2, 4, 2)
v.vander(), k.vander(2, True), z[0].vander(4)
x.index_add(k, 1, x), x.index_add(k, -1, x[..., 1:], 2), m.index_add_(1, k, m * 3, alpha=-1), m
P.index_add(input=m, dim=1, index=k, source=m), i.index_add(k, 1, i[:, :3])
x.index_fill(k, 2, 7), m.index_fill_(k, 1, s), m, i.index_fill(k[:1], -1, 9)
x.index_put((k // 2, k), v), x.index_put([k // 2, k], x[0], True), x.index_put([m > 0], s, True)
m.index_put_((m > 0,), s), m, v.index_put_([k], v[1:] * 2, accumulate=True)
x.masked_scatter(x > 0, w), x.masked_scatter(v > 0, w), m.masked_scatter_(m < 0, w), m
m.scatter_add(1, T([[0, 0], [2, 1]]), m), v.scatter_add_(0, k, w[0]), v
[v.scatter_reduce(0, k, w[0], r) for r in ("sum", "prod", "mean", "amax", "amin")]
[v.scatter_reduce(0, k, w[0], r, include_self=False) for r in ("sum", "prod", "mean", "amax")]
P.scatter_nd(k[:, None], x[0], [3, 4]), x.select_scatter(m, 2, -1), m.select_scatter(v[:3], 0, 1)
x.slice_scatter(x[:, :2, :2], [1, 2], [1, 0], [3, 4], [1, 2])
v.slice_scatter(s, [0], [1], [9], [1])
x.median(), x.median(1), x.median(-1, True), i.median(1), a.median(keepdim=True), s.median(0)
x.median(2, mode="min"), x.median(mode="min"), x.median(dim=1, keepdim=True), P.median(input=v)
holes.median(1), holes.median(1, mode="min"), holes.median(), v.astype("float16").median()
holes.nanmedian(), holes.nanmedian(1, True), x.nanmedian([0, 2]), i.nanmedian(1)
holes.nanmedian(1, mode="min"), holes.nanmedian([0, 1], mode="min"), T([nan]).nanmedian()
x.quantile(0.3), x.quantile([0.1, 1], [0, 2], True), a.quantile(T([0.5]), 1), holes.quantile(0.2, 1)
[w.quantile([0.5, 0.31], 1, False, way) for way in ("lower", "higher", "midpoint", "nearest")]
holes.nanquantile(0.4), holes.nanquantile([0.9, 0], 1, True), T([nan]).nanquantile(0.5)
x.kthvalue(2), x.kthvalue(1, 0, True), holes.kthvalue(4), s.kthvalue(1), x.msort()
i.mode(), i.mode(0, True), x.mode(1), T([2, 1, 2, 1, 5]).mode()
i.cummax(), i.cummax(1, "int32"), x.cummin(1)
i.cummin(-1), holes.cummax(1), s.cummax(0), s.cummin()
i.argwhere(), i.count_nonzero(), i.count_nonzero(1, True), holes.count_nonzero([0, 1])
i.isin(k), i.isin(k, invert=True), v.isin(v[:2], True), P.isin(elements=k, test_elements=i)
i.unique_consecutive(), i.unique_consecutive(True, True, dtype="int32"), v.unique_consecutive(True)
i[:1].unique_consecutive(False, True, 1), P.vstack([i[0], i]).unique_consecutive(True, True, 0)
x.bucketize(v.sort()), v.bucketize(v.sort(), True, True), P.bucketize(input=m, boundaries=v.sort())
k[:, None].shard_index(4, 2, 1), k[:, None].shard_index(3, 2, 0, -7)
w.histogram(), w.histogram(5, -1, 1), i.histogram(4), w.histogram(3, weight=w), s.histogram(4)
w.histogram(4, density=True), T([0.3, 0.7, 1]).histogram(10, 0, 1), a.histogram(2, weight=a)
w.histogram_bin_edges(4), i.histogram_bin_edges(2, 1, 9), s.histogram_bin_edges(2)
w.T.histogramdd(), a.histogramdd([2, 1, 3], [-1, 1] * 3, True), w.T.histogramdd(2, weights=w[0])
w.T.histogramdd((v.sort(), v.sort()[1:]))
holes.nansum(), holes.nansum(1, "float64", True), i.nansum(0), holes.nanmean(), i.nanmean()
holes.nanmean([1], True), x.reduce_as(v), x.reduce_as(m[..., None]), x.reduce_as(x)
x.logcumsumexp(), (x * 99).logcumsumexp(1), v.logcumsumexp(0, "float64"), i.logcumsumexp(-1)
x.diff(), x.diff(2, 1), i.diff(), (i > 2).diff(), m.diff(1, 0, m[:1], m * 2)
x.trapezoid(), x.trapezoid(v), x.trapezoid(x * 2, axis=1), x.trapezoid(dx=0.5, axis=0)
x.cumulative_trapezoid(), x.cumulative_trapezoid(v[:3], axis=1), v.cumulative_trapezoid(dx=2.0)
v.addmm(m, x[0]), w[:, :4].addmm(m, x[0], 0.5, 2), w[:, :4].clone().addmm_(m, x[0], 2)
x.baddbmm(x[..., :3], x)
x[:, :1].baddbmm(x[..., :3], x, 0.5, 2), x.clone().baddbmm_(x[..., :3], x, 0)
x[0].mv(v), x.inner(x[0]), v.inner(v), m.inner(s), P.vecdot(x, v), L.vecdot(z, z, 0)
x.tensordot(x[0]), m.tensordot(x[0], 1)
v.tensordot(m, 0), x.tensordot(x, [2, 0]), m.tensordot(m[:1], [0])
x.tensordot(x.T, [[0, 1], [2, 1]]), x.tensordot(x, [[1, 2], [1]]), x.tensordot(x, T([[1], [1]]))
m.kron(x), k.kron(i), s.kron(v)
x.cross(x * x), m.cross(m.flip(0), 1), L.cross(z, z.T), k.cross(k + 1)
x.dist(v), [m.dist(m[0], p) for p in (0, 1, 3, inf, -inf)]
x.cdist(x[0] + 1), P.pdist(x[0]), P.pdist(w.T, 1)
[x.cdist(x[:, :2] * 2, p) for p in (0, 1, 3.5, inf)]
w.T.cdist(m.T + 9), m.cdist(m + 1, 2, "use_mm_for_euclid_dist")
x.renorm(2, 1, 2.5), x.renorm(1, -1, 4), v.renorm(3, 0, 0.5), m.renorm_(2, 0, 1), m
P.positive(m), s.increment(), s
k[:1].increment(2.5), m.abs().polar(m), x.frexp(), T([0.0, -8]).frexp()
(m.abs() + 2).multigammaln(3), (a.abs() + 1).multigammaln_(1)
P.range(3), P.range(1, 4, 2), P.range(0, 1, 0.25), P.range(4, 0, -2, "int64"), P.range(s, T(5.0))
P.logspace(0, 2, 5), P.logspace(s, -1, 4, 2, "float64"), P.logspace(0, 2, 3, dtype="int32")
[0 * t for t in (P.rand_like(a), P.randn_like(m, "float64"))]
[0 * t for t in (P.log_normal(shape=[2]), P.log_normal(m))]
[0 * t for t in (P.poisson(a.abs()), P.standard_gamma(m.abs()), P.binomial(k, v[:3] * 0 + 0.5))]
[0 * t for t in (m.cauchy_(), a.log_normal_(), v.exponential_(), x.geometric_(0.5), k.random_(5))]
P.get_cuda_rng_state(), P.set_cuda_rng_state([]), len(P.get_rng_state()), P.is_autocast_enabled()
P.get_autocast_dtype(), P.get_autocast_cpu_dtype(), P.get_autocast_gpu_dtype()
P.Generator().manual_seed(5).initial_seed(), [list(P.batch(lambda: "abc", 2, d)()) for d in both]
P.get_flags("FLAGS_enable_pir_api"), P.get_flags(["FLAGS_check_nan_inf", "FLAGS_use_stride_kernel"])
P.get_flags(("FLAGS_eager_delete_tensor_gb", "FLAGS_use_mkldnn")), P.set_flags({})
h.cholesky(), P.cholesky(h[0].astype("float32"), True), a.qr(), a.qr("complete"), m.qr("r")
[t.abs() for t in (*L.svd(a), *L.svd(m, True), *L.svd(z))], L.svdvals(a), L.svdvals(m)
[t.abs() for t in (*a.svd_lowrank(), *a.svd_lowrank(3, 1, a * a))]
[t.abs() for t in (*a.pca_lowrank(), *m.pca_lowrank(2, False))]
[t.abs().sort() for t in (*q.eig(), *h.eig(), *z.eig(), q.eigvals(), z.eigvals())]
[t.dtype == P.complex64 for t in (*h.astype("float32").eig(), h.astype("float32").eigvals())]
[t.abs() for t in (*L.eigh(h), *L.eigh(q, "U"), *L.eigh(z @ z.conj().T))]
q.eigvalsh(), P.eigvalsh(q, "U")
q.lu(), a.lu(True, True), m.lu(), z.lu(), (q * T([1.0, 0, 1, 1], "float64")).lu(get_infos=True)
L.lu_unpack(*a.lu()), L.lu_unpack(*m.lu())
L.lu_unpack(*q.lu(), False)[0], L.lu_unpack(*q.lu(), True, False)[1:]
[L.lu_solve(b, *q.lu(), way) for way in "NTC"], L.lu_solve(b, *q[0].lu())
a.clone().householder_product(a[:, 0]), a[0].householder_product(a[1, 0, :2])
z.householder_product(z[0].clone())
[q.clone().ormqr(q[:, 0], h, left, turned) for left in both for turned in both]
q.solve(b), q[0].solve(q[0, 0]), q.solve(b[..., 0]), q.solve(b[0]), q.solve(b.mT, False)
[L.triangular_solve(q, b, u, t, one) for u in both for t in both for one in both]
b.cholesky_solve(c), b.cholesky_solve(c[0].T, True)
c[0].cholesky_inverse(), c[0].T.cholesky_inverse(True)
a.pinv(), m.pinv(), h.pinv(hermitian=True), a.pinv(0.7)
a.lstsq(a * a)[::2], a.lstsq(a * a, driver="gelsd")
a[0].lstsq(a[1], 0.7, "gelss")[::2], m.lstsq(m * m)[0]
a[0].lstsq(a[1], driver="gels")[:2], [t.shape for t in a[0].lstsq(a[1]) + m.lstsq(m, driver="gels")]
L.det(q), L.det(z), q.slogdet(), q[0].slogdet(), L.diagonal(x), L.matrix_transpose(x)
L.vector_norm(x)
[L.vector_norm(x, p, [0, 2], True) for p in (0, 1, 3, inf)], L.vector_norm(z, 1, 0)
L.matrix_norm(x), [L.matrix_norm(x, p, [2, 0], True) for p in ("nuc", 1, -2, inf)]
a.cond(), [q.cond(p) for p in ("fro", "nuc", 1, -1, 2, -2, inf, -inf)]
L.matrix_rank(a), L.matrix_rank(v.outer(v)), L.matrix_rank(a, 1.5), L.matrix_rank(h, hermitian=True)
L.matrix_rank(a, atol=1.5), L.matrix_rank(a, rtol=0.6), L.matrix_rank(a, T([1.0, 2], "float64"))
[q.matrix_power(n) for n in (0, 1, 5, -2)], L.matrix_exp(q), L.matrix_exp(h), L.matrix_exp(s)
L.multi_dot([m, x[0], x[1].T]), L.multi_dot([v, x[0].T, m[0]]), L.multi_dot([m, m[0]])
w.cov(), v.cov()
m.cov(False, False), m.cov(fweights=k + 1), m.cov(fweights=k + 1, aweights=m[0].abs())
w.corrcoef(), a[0].corrcoef(False), v.corrcoef()
[f(z) for f in (fft.fft, fft.ifft, fft.irfft, fft.hfft)], fft.rfft(x), fft.ihfft(a), fft.fft(i)
[f(z, 5, 0, "ortho") for f in (fft.fft, fft.ifft, fft.irfft, fft.hfft)]
fft.irfft(q, 3, norm="forward")
[f(x, 2, 1, n) for f in (fft.fft, fft.rfft, fft.ihfft) for n in ("forward", "ortho")]
[f(z) for f in (fft.fft2, fft.ifft2, fft.irfft2, fft.hfft2)], fft.rfft2(x), fft.ihfft2(a)
[f(x, (3, 5), (2, 0), "forward") for f in (fft.fft2, fft.ifft2, fft.rfft2, fft.ihfft2)]
[f(z, (2, 4), norm="ortho") for f in (fft.irfft2, fft.hfft2, fft.irfftn, fft.hfftn)]
[f(x) for f in (fft.fftn, fft.ifftn, fft.rfftn, fft.ihfftn)], fft.irfftn(z), fft.hfftn(z)
[f(x, [2, 6]) for f in (fft.fftn, fft.ifftn, fft.rfftn, fft.ihfftn)], fft.rfftn(x, axes=[2, 1])
fft.fftfreq(5), fft.fftfreq(4, 0.5, "float64"), fft.rfftfreq(5), fft.rfftfreq(4, 0.1)
fft.fftshift(x), fft.fftshift(z), fft.ifftshift(x), fft.ifftshift(i)
signal.frame(w, 8, 3), signal.frame(w.T, 8, 9, 0), signal.frame(v, 2, 1, 0)
signal.overlap_add(x, 2), signal.overlap_add(x, 3), signal.overlap_add(x, 1, 0)
w.stft(8), w[0].stft(9, 3, 4, v), w.stft(8, center=False, normalized=True, onesided=False)
w.stft(8, pad_mode="constant"), z.stft(2, 1), w.astype("float64").stft(4)
w.stft(8).istft(8), w[0].stft(10, 2, 4, v).istft(10, 2, 4, v.abs() + 1, length=30)
w.stft(8).istft(8, center=False, normalized=True)
w.stft(8, onesided=False).istft(8, onesided=False)
z.stft(2, 1).istft(2, 1, onesided=False, return_complex=True)
""".strip().splitlines()


@pytest.mark.parametrize("call", CALLS)
def test_a_call_gives_paddles_result(call):
    actual, expected = (eval_strictly(each, call, inputs(each)) for each in (ours, real))
    assert_all_agree(actual, expected, atol=1e-5)


def test_the_record_of_paddles_names_is_current():
    script = runpy.run_path(f"{Path(__file__).parents[2]}/scripts/paddle_names.py")
    assert script["recorded_names"]() == script["public_names"](real)


DIFFERENCES = [
    ("(z.pinv() - z.inverse()).abs().max() < 1e-4", False, True),
    ("(a.householder_product(a[:, 1].clone()), (a[0, 0, 0] == 1).item())[1]", True, False),
    ("x.grad_fn is None", False, True),
    ("T([2, 2, 2, 2, 1, 3]).median(0, mode='min')[1]", 3, 1),
]


@pytest.mark.parametrize(("call", "in_paddle", "here"), DIFFERENCES)
def test_a_listed_difference(call, in_paddle, here):
    assert [int(eval_strictly(each, call, inputs(each))) for each in (real, ours)] == [
        in_paddle,
        here,
    ]

"""Creation, shapes, indexing, reductions, ordering and products, beside real Paddle.

Each line of CALLS is an expression that both libraries evaluate over the same inputs.
"""

import inspect

import numpy as np
import paddle as real
import pytest
from core_oracle import assert_all_agree, eval_strictly

import paddle_lite_mini as ours


def inputs(paddle):
    random = np.random.default_rng(0)

    def put(x, key, value):
        x[key] = value
        return x

    arrays = {
        "x": random.normal(size=(2, 3, 4)).astype("float32"),
        "m": random.normal(size=(2, 3)).astype("float32"),
        "q": random.normal(size=(3, 3)),
        "wide": random.normal(size=(37, 5003)).astype("float32"),
        "v": np.array([3, 1, 2, 3], "float32"),
        "i": np.array([3, 1, 2, 3], "int32"),
        "z": np.array([1 + 2j, -3j, 0.5], "complex64"),
        "b": np.array([True, False, True]),
        "s": np.array(2, "float32"),
        "e": np.zeros((0, 3), "float32"),
        "holes": np.array([1, np.nan, 3], "float32"),
    }
    tensors = {name: paddle.to_tensor(array) for name, array in arrays.items()}
    return tensors | {"P": paddle, "T": paddle.to_tensor, "np": np, "inf": np.inf, "put": put}


CALLS = """
P.zeros(2, 3), P.zeros(3), P.zeros([]), P.zeros([2], "int32"), P.zeros(size=[2])
P.ones(2, 3, dtype="int32"), P.ones(T([1, 2])), P.ones([T([1]), np.int64(2), T(3)])
P.full([1], 1), P.full([1], True), P.full([1], 1j), P.full([2], T(3)), P.full([1], 1.7, "int32")
P.full([1], "inf"), P.full(shape=[0, 2], fill_value=1), P.empty([2, 0], "int8")
P.zeros_like(i), P.ones_like(x, "bool"), P.full_like(i, 2.5), P.empty_like(e)
P.arange(3), P.arange(3.0), P.arange(0, 1, 0.25)
P.arange(end=3), P.arange(3, 0), P.arange(3, 0, -2)
P.arange(T(3, "int32")), P.arange(T([3.0], "float64")), P.arange(0.5, 3, dtype="int64")
P.arange(1, 1.3, 0.1), P.arange(1, 1.3, 0.1, "float64"), P.arange(0, 2.1, 0.3), P.arange(0, 1, 0.1)
P.linspace(0, 1, 7), P.linspace(0, 1, 1), P.linspace(0, 1, 0), P.linspace(s, 5, T(4), "float64")
P.linspace(0, 10, 4, "int32"), P.linspace(-10, 0, 4, "int64"), P.eye(2, 3), P.eye(2, dtype="int64")
P.meshgrid(v, v[:2]), P.meshgrid([v, s]), P.meshgrid(v, v[:2], v[:3], indexing="xy")
x.triu(), x.triu(1), x.triu(-9), x.tril(), x.tril(-1), (x > 0).tril(9), m.triu_(1)
P.diag(v), P.diag(v, 1, 9), P.diag(i, -2), P.diag(m, 1), P.diag(m.T, -1), P.diag(m, -5), P.diag(s)
P.assign([1, 2]), P.assign([1.0, 2]), P.assign(1)
P.assign(np.ones(2)), P.assign([s, s]), P.assign(x)
P.assign(v, m), m, P.assign(i, s), s
[repr(P.finfo(t)) for t in ("float16", P.bfloat16, "float32", "float64", "complex64")]
[repr(P.finfo(t)) for t in (P.float8_e4m3fn, P.float8_e5m2)]
[repr(P.iinfo(t)) for t in ("uint8", "int8", "int16", "int32", P.int64)]
[0 * t for t in (P.rand(2, 3), P.randn([2], "float64"), P.uniform([2], min=-1), P.normal(m))]
[0 * t for t in (P.randint(3), P.randint(1, 4, [2], "int32"), P.randint_like(m, 3), m.normal_())]
P.randperm(5).sort(), P.bernoulli(T([0.0, 1.0])), P.multinomial(T([[0.0, 2.0]]), 3, True)
x.reshape(6, 4), x.reshape([0, -1]), x.reshape(-1), x.T.reshape([T(2), -1]), s.reshape([1, 1])
x.reshape(P.shape(x.T)), x.reshape([P.shape(x)[0], -1])
P.reshape(x=x, shape=(4, 6)), v[:1].reshape([])
e.reshape([3, 0]), e.reshape([-1, 3]), e.reshape([0, -1]), e.reshape([-1, 0]), e.reshape([2, -1, 4])
x.view(6, 4), x.view([-1]), x.view("int32")
x.view(P.uint8), x.view(dtype="int64"), x.view(size=[24])
x.transpose([-1, 0, 1]), x.transpose(perm=(0, 2, 1)), x.transpose(0, 1), x.transpose(dim0=0, dim1=2)
x.transpose([1, 0]), x.permute(2, 0, 1), x.moveaxis([0, 1], [2, 0]), x.moveaxis(-1, 0)
x.T, x.mT, m.t(), v.t(), s.T, s.transpose([])
x[:1].squeeze(), x[:1, :1].squeeze(1), x.squeeze(0), x[:1, :1].squeeze([0, -2]), s.squeeze(0)
x.unsqueeze(-1), x.unsqueeze([0, 0])
x.unsqueeze([1, 0]), x.unsqueeze([0, 4]), x.unsqueeze(dim=T(1))
x.flatten(), x.flatten(1)
x.flatten(start_axis=0, stop_axis=1), s.flatten(), x.unflatten(2, [2, -1])
x.reshape_([4, 6]), x.unsqueeze_(0), x.flatten_(1), x.squeeze_(), m.transpose_([1, 0]), q.t_()
m.expand([2, -1, -1]), m.expand(1, 2, 3)
m[:1].expand([0, 3]), s.expand_as(x), v.broadcast_to([2, 4])
m.tile([2]), m.tile([2, 1, 2]), m.tile([0, 1]), m.tile(2), s.tile([]), x.T.tile(T([1, 2, 3]))
P.concat([m, m]), P.concat((x, x[:, :1]), -2), P.concat([e, m], T(0)), P.cat(tensors=[v], dim=0)
P.stack([s, s], -1), P.stack([m, m], 1), P.stack([x[..., 0], x[..., 3]], axis=-1)
v.split(2), v.split([1, -1]), v.split([0, T(4)]), x.split(3, 1), e.split(2), x.chunk(2, axis=-1)
m.unstack(1), m.unbind(-1), e.unbind(), list(m), list(reversed(v))
x.slice([1, -1], [1, -2], [100, T([-1])]), v.slice([0], [3], [1]), v.slice([0], T([1]), T([3]))
P.strided_slice(x, [2, 0], [3, 0], [-5, 9], [-1, 2]), P.strided_slice(v, [0], [3], [-1], [-1])
m.flip([0, -1]), m.flip(1), m.flip([]), m.roll(1), m.roll([1, -4], [0, 1]), m.roll([1, 1], [1, 1])
m.repeat_interleave(2), m.repeat_interleave(3, 0), m.repeat_interleave(T([2, 0, 1]), -1)
P.shape(m), P.shape(s), P.rank(m), z.as_real(), x.reshape([-1, 2]).as_complex()
x[0], x[-1, 1], x[0, 1, 2], x[:, ::-1], x[..., 1::2], x[None, ..., None], x[5:], x[:, -100:100:2]
x[T(0)], x[T(0) : T([1])], x[np.int64(1)], s[None], s[()], s[...], v[3:-1:-1], v[10::-2]
x[[1, 0]], x[T([0])], x[[]], x[np.array([0])], x[range(2)], x[[[0], [1]]], x[[T(0), T(1)]]
x[(0, 1), (1, 2)], x[[0, 1], :, [1, 2]], x[0, :, [1, 2]], x[:, 0, [1, 2]], x[[0], ..., 0]
x[T(0), :, [1, 2]], x[T([[0], [1]]), T([0, -1], "int32")], x[[0, 1], None], x[..., [-1]]
x[True], x[False], x[T(True)], x[0, True], x[True, :, [0]], x[[True, False]]
x[:, b], x[m > 0], x[0, b], x[x > 0], x[x > 9], x[:, b, [0, 1]], x[:, x[0] > 0]
put(i, 0, 1.7), put(v, slice(2), i[2:]), put(q, (0, 0), 0.1), put(m, 0, T([[[7.0, 8, 9]]]))
put(v, [0, 0], T([5.0, 6])), put(m, (slice(None), [0, 2]), np.array([7, 8.0])), put(x, x > 0, 0)
put(v, v > 2, T([7.0, 8])), put(x, m > 0, v), put(m, False, 1.0), put(q, True, 1.0)
put(x, (..., slice(None, None, -2)), m[..., None]), put(m, ([0, 1], [2, 0]), 5), put(s, (), 1)
m.nonzero(), m.nonzero(as_tuple=True), b.nonzero(), e.nonzero(), P.where(x > 0)
m.masked_select(b), m[0].masked_select(m > 0), P.masked_select(x.T, x.T > 0)
v.scatter(T([0, 0]), T([5.0, 6])), v.scatter(T([0, 0]), T([5.0, 6]), overwrite=False)
v.scatter(T([[0], [-1]]), v[:2]), m.scatter(T(1), v[:3])
v.scatter(T([1]), v), m.scatter_(T([0]), m[1:])
P.scatter(m, 1, T([[0]]), T([[9.0]])), m.scatter(1, T([[0]]), value=9.0, reduce="add")
P.scatter(input=m, dim=1, index=T([[0]]), src=T([[9.0]])), m.scatter_(0, T([[1]]), 9.0)
x.tile(dims=[1, 2]), x.norm(ord=1, dim=1), P.bmm(input=x, mat2=x.mT), P.eye(n=2, m=3)
P.linspace(0, end=1, steps=3), P.searchsorted(v.sort(), input=v), x.flatten(start_dim=1)
m.scatter_nd_add(T([[0, 1], [0, 1]]), v[:2]), x.scatter_nd_add(T([[[1]], [[1]]]), x[:, None])
m.put_along_axis(T([[0]]), 9.0, 1), m.put_along_axis(T([[-1]]), s[None, None], 1, broadcast=False)
m.put_along_axis(T([[1]]), m + 10, 1, broadcast=False)
m.put_along_axis_(T([[1, 0, 1]]), m[:1] * 2, 0)
[m.put_along_axis(T([[1, 1]]), m[:, :2], 1, r) for r in ("add", "mul", "mean", "amax", "amin")]
[m.put_along_axis(T([[1, 1]]), m[:, :2], 1, r, False) for r in ("add", "mul", "mean", "amin")]
i.put_along_axis(T([1, 1]), T([-7, 2], "int32"), 0, "mean")
v.set_value(v * 2), v, m.copy_(m * 2), s.copy_(v), x.fill_(2), q.zero_()
[v.astype(t).sum() for t in ("bool", "uint8", "int8", "int16", "int32", "int64", "float16")]
x.sum(1), x.sum([0, -1], keepdim=True), x.sum([]), x.sum(1, True), s.sum(0), x.sum(dim=1), z.sum()
(v / 2).sum(dtype="int32"), i.sum(dtype="float64"), e.sum(0), e.prod(), e.mean(), e.max(1), e.all()
wide.abs().sum(0), wide.abs().mean(1), wide.max(0), wide.min(1), wide.argmax(1), wide.argmin(0)
x.mean(), x.mean((1, 2), True), i.mean(), b.mean(), i.mean(dtype="float32"), z.mean()
x.prod(1), i.prod(), z.prod(), x.max([0, 2]), x.min(keepdim=True), x.amax(1), i.amin(), holes.max()
b.all(), b.any(), (x > 0).any(1, True), (x > -1).all([0, 1]), v.all()
x.argmax(), x.argmax(keepdim=True), x.argmin(-2, dtype="int32")
v.argmax(), s.argmax(0), e.argmax(1)
holes.argmax(), holes.argmin()
x.var(), x.var(1, False), x.var([0, 2], keepdim=True)
v.var(correction=2), x.std(-1), s.var(), e.var()
x.norm(), x.norm(1), x.norm(inf), x.norm(0)
x.norm("fro"), x.norm(3, -1, True), m.norm(-inf, 1), z.norm()
[x.norm(p, [2, 0], True) for p in (None, "fro", "nuc", 1, -1, 2, -2, inf, -inf)], m.norm("nuc")
x.norm(2, [0, 1, 2]), P.linalg.norm(x, p=2, axis=[1]), e.norm()
x.logsumexp(), (x * 100).logsumexp(1, True), x.logsumexp([0, 1]), i.logsumexp(), e.logsumexp()
x.cumsum(), x.cumsum(1), i.cumsum(), i.cumsum(0, "float32"), s.cumsum(), s.cumsum(0), m.cumsum_(1)
x.cumprod(-1), x.cumprod(dim=0), i.cumprod(0), m.cumprod(), P.add_n([m, m, m]), P.add_n(v)
v.allclose(v + 1e-6), v.allclose(v + 1), holes.allclose(holes, equal_nan=True)
v.equal_all(v), v.equal_all(m), s.equal_all(s[None]), e.equal_all(e)
x.sort(), x.sort(0, True), holes.sort(), holes.sort(descending=True), s.sort(), i.sort(stable=True)
x.argsort(1), v.argsort(descending=True, stable=True)
i.argsort(stable=True), s.argsort(), q.argsort()
x.topk(2), x.topk(T([1]), 1, False), wide.topk(50), holes.topk(2), s.topk(1), q.topk(k=3, axis=0)
v.unique(), v.unique(True, True, True), x.round().unique(return_inverse=True), s.unique()
(m > 0).astype("int64").unique(True, True, True, axis=1, dtype="int32")
i.bincount(), i.bincount(v), i.bincount(i), i.bincount(minlength=9), i[:0].bincount(minlength=2)
P.searchsorted(v.sort(), x + 2)
P.searchsorted(v.sort(), v, True, True), P.searchsorted(m.sort(), m)
v @ v, i @ i, x @ v, m @ x, m[0] @ x, x @ x.mT, x[:, None] @ x.mT, z @ z, v @ np.ones(4, "float32")
P.matmul(m, m, True), P.matmul(x, x, transpose_y=True), P.matmul(v, v, True, True), e @ m.T, e.T @ e
m.mm(m.T), x.bmm(x.mT), m.dot(m), v.dot(v), z.dot(z), m.outer(v), q.inverse(), P.linalg.inv(q)
P.einsum("ij,kj", m, m), P.einsum("bij,bkj->bik", x, x), P.einsum("ij->", m), P.einsum("ii->i", q)
P.einsum("...j,j->...", x, v)
P.einsum("ij,kj->ik", wide / 70, wide / 70), P.einsum("i,j,k", v, v, v)
""".strip().splitlines()


def evaluate(paddle, call):
    return eval_strictly(paddle, call, inputs(paddle))


@pytest.mark.parametrize("call", CALLS)
def test_a_call_gives_paddles_result(call):
    assert_all_agree(evaluate(ours, call), evaluate(real, call))


SHARING = (
    """
x.reshape([6, 4]); x.T.reshape([-1]); x[:, 1:].reshape([2, 8]); x.view([24]); x.view("int32")
x.transpose([1, 0, 2]); x.T; x[0].t(); x.moveaxis(0, 1); x.squeeze(); x.unsqueeze(0); x.flatten()
x.unflatten(2, [2, 2]); x[:1].expand([2, 3, 4]); x.broadcast_to([2, 2, 3, 4]); x.expand_as(x)
x.tile([1]); x.split(2)[0]; x.split([1, 2], 1)[0]; x.chunk(2)[0]; x.unstack()[0]; x.unbind()[0]
x.slice([0], [0], [1]); x.flip(0); x.roll(0); x[::-1]; x[T(0)]; x[[0]]; x[...]; x[True]; list(x)[0]
x.reshape([12, 2]).as_complex(); P.diag(x[0]); P.concat([x]); P.assign(x); x.sum([])
""".strip()
    .replace("\n", "; ")
    .split("; ")
)


@pytest.mark.parametrize("call", SHARING)
def test_a_result_is_a_view_where_paddles_is(call):
    def is_view(paddle):
        names = inputs(paddle)
        result = eval(call, names)
        before = result.tolist()
        names["x"].add_(paddle.ones([]))
        return result.tolist() != before

    assert is_view(ours) == is_view(real)


NAMES = """
zeros ones full empty zeros_like ones_like full_like empty_like arange linspace eye triu tril diag
assign seed randint randperm normal uniform bernoulli multinomial reshape transpose t squeeze
unsqueeze flatten expand expand_as broadcast_to tile concat stack split chunk unstack unbind slice
flip roll repeat_interleave shape rank as_real as_complex nonzero masked_select scatter
scatter_nd_add put_along_axis sum mean max min prod all any argmax argmin var std norm logsumexp
cumsum cumprod allclose equal_all sort argsort topk unique bincount searchsorted matmul mm bmm dot
outer einsum
"""


@pytest.mark.parametrize("name", NAMES.split())
def test_a_function_has_paddles_parameters_and_forms(name):
    own, theirs = (inspect.signature(getattr(P, name)).parameters for P in (ours, real))

    def positional(parameters):
        return [p.name for p in parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]

    if name == "cumprod":  # Paddle's in-place form takes more by position, and ours share one list
        assert positional(own)[:2] == positional(theirs)
        assert positional(own) == positional(inspect.signature(real.cumprod_).parameters)
    else:
        assert positional(own) == positional(theirs)
    assert set(own) >= set(theirs)
    assert hasattr(ours, name + "_") or not hasattr(real, name + "_")
    assert hasattr(ours.Tensor, name + "_") or not hasattr(real.Tensor, name + "_")
    # Paddle has concat and stack as methods too, where they can only fail.
    assert hasattr(ours.Tensor, name) == hasattr(real.Tensor, name) or name in ("concat", "stack")


@pytest.mark.parametrize("descending", [False, True])
def test_argsort_always_breaks_ties_as_paddles_stable_one_does(descending):
    keys = np.random.default_rng(0).integers(0, 3, 200).astype("float32")
    stable = real.to_tensor(keys).argsort(descending=descending, stable=True).tolist()
    assert ours.to_tensor(keys).argsort(descending=descending).tolist() == stable
    assert real.to_tensor(keys).argsort(descending=descending).tolist() != stable

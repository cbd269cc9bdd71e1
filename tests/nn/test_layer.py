"""nn.Layer: its members, state, hooks, conversion and containers."""

import copy
import gc
import pickle
import random
import sys
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pytest
from arrays import share

import paddle_lite_mini as paddle
from paddle_lite_mini import nn


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Linear(2, 2), nn.Sequential(nn.Linear(2, 2), nn.ReLU())
        self.second[0].weight = self.first.weight
        self.register_buffer("ids", paddle.to_tensor([70001]))
        self.register_buffer("phase", paddle.to_tensor([1j]))
        self.scratch = paddle.ones([2])

    def forward(self, x, gain=1):
        return self.second(self.first(x)) * gain


def names(pairs):
    return [name for name, _ in pairs]


def test_members_are_found_once_and_in_order():
    net = Net()
    assert names(net.named_parameters()) == ["first.weight", "first.bias", "second.0.bias"]
    assert len(list(net.named_parameters(remove_duplicate=False))) == 4
    assert names(net.named_buffers("net")) == ["net.ids", "net.phase", "net.scratch"]
    assert names(net.named_sublayers()) == ["first", "second", "second.0", "second.1"]
    assert list(net.children()) == [net.first, net.second]
    assert net.parameters(include_sublayers=False) == []
    assert net.get_sublayer("second.1") is net.second[1]
    assert {"first", "ids", "forward"} <= set(dir(net))


def test_the_state_dict_repeats_ties_and_leaves_out_plain_tensors():
    net = Net()
    state = net.state_dict()
    assert " ".join(state) == "ids phase first.weight first.bias second.0.weight second.0.bias"
    assert state["second.0.weight"] is net.first.weight


def test_assignment_keeps_each_kind_in_its_place():
    net = Net()
    for owner, name, value in (net.first, "bias", net.ids), (net, "first", 3), (net, "ids", "x"):
        with pytest.raises(TypeError, match=f"'{name}' must be a"):
            setattr(owner, name, value)
    net.first.bias = None
    net.ids = paddle.to_tensor([5])
    net.scratch = net.create_parameter([1])
    del net.second
    assert list(net.state_dict()) == ["scratch", "ids", "phase", "first.weight"]
    assert not hasattr(net, "second")


@pytest.mark.parametrize("name", ["", "a.b", "first", "forward"])
def test_a_buffer_needs_a_free_plain_name(name):
    with pytest.raises(KeyError, match="the name"):
        Net().register_buffer(name, paddle.ones([1]))


def test_forgetting_the_base_class_is_explained():
    with pytest.raises(ValueError, match=r"super\(\).__init__\(\)"):
        nn.Layer.__new__(nn.Layer).child = nn.ReLU()


def test_modes_and_apply_reach_every_layer():
    net, visited = Net(), []
    assert net.eval() is net
    assert not any(layer.training for layer in net.sublayers(include_self=True))
    assert net.train() is net
    assert net.second[1].training
    assert net.apply(visited.append) is net
    assert visited == [net.first, *net.second, net.second, net]


def test_loading_copies_converts_and_reports():
    layer = nn.Linear(1, 2).to("bfloat16")
    weight, source = layer.weight, paddle.to_tensor([[1.5, 2.5]])
    with pytest.warns(UserWarning, match=r"bias, which has shape \[3\]") as caught:
        report = layer.set_state_dict({"weight": source, "bias": np.ones(3), "extra": 0})
    assert caught[0].filename == __file__
    assert report == (["bias"], ["bias", "extra"])
    source.zero_()
    assert layer.weight is weight
    assert (weight.tolist(), weight.dtype) == ([[1.5, 2.5]], paddle.bfloat16)


BITS = np.array([[0x4040]], np.uint16)  # 3.0 as bfloat16


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (BITS, "float32"),
        (BITS, "float16"),
        (BITS.view(np.int16), "bfloat16"),
        (np.array([[0x44]], np.uint8), "float32"),
        (paddle.to_tensor([[0x44]], "int8"), "float8_e4m3fn"),
        (np.array([[0.5]]), "int64"),
        (paddle.to_tensor([[2**40]]), "int32"),
        (np.array([[1j]]), "float32"),
    ],
)
def test_loading_refuses_what_it_would_misread_or_cut_short(value, dtype):
    layer = nn.Layer()
    layer.register_buffer("first", paddle.zeros([1]))
    layer.register_buffer("held", paddle.zeros([1, 1]).cast(dtype))
    with pytest.raises(TypeError, match=f"^set_state_dict: cannot load held: .*{dtype}"):
        layer.set_state_dict({"first": np.ones(1), "held": value})
    assert (layer.first.item(), layer.held.item()) == (0, 0)


@pytest.mark.parametrize(
    ("value", "dtype", "expected"),
    [(BITS, "bfloat16", 3), (BITS, "int32", 0x4040), (np.array([[3.0]]), "int8", 3)],
)
def test_loading_converts_what_has_one_meaning(value, dtype, expected):
    layer = nn.Layer()
    layer.register_buffer("held", paddle.zeros([1, 1], dtype))
    layer.set_state_dict({"held": value})
    assert layer.held.item() == expected


def test_loading_warns_of_a_weight_that_overflows():
    layer = nn.Linear(1, 2, bias_attr=False).to("float16")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        layer.set_state_dict({"weight": np.array([[np.inf, 65504]])})
    with pytest.warns(UserWarning, match="are infinite in float16"):
        layer.set_state_dict({"weight": paddle.to_tensor([[1e6, 1]])})
    assert layer.weight.tolist() == [[np.inf, 1]]


def test_other_ways_to_load_do_not_misread_bits():
    for load in (paddle.Tensor.set_value, lambda x, value: nn.initializer.Assign(value)(x)):
        with pytest.raises(TypeError, match="bits of bfloat16"):
            load(paddle.zeros([1, 1]), BITS)
        load(x := paddle.zeros([1, 1], "bfloat16"), BITS)
        assert x.item() == 3
    with pytest.raises(TypeError, match="bits of float8"):
        paddle.zeros([1]).cast("float8_e5m2").set_value(np.ones(1, np.int8))


def test_loading_by_the_parameters_own_names():
    layer = nn.Linear(1, 1, weight_attr="gain", bias_attr=False)
    assert layer.load_dict({"gain": [[4.0]]}, use_structured_name=False) == ([], [])
    assert layer.weight.item() == 4


def test_a_bad_value_loads_nothing():
    layer = nn.Linear(1, 1, weight_attr=nn.initializer.Constant(2))
    with pytest.raises((TypeError, ValueError)):
        layer.set_state_dict({"weight": [[4.0]], "bias": "text"})
    assert layer.weight.item() == 2


def test_hooks_change_inputs_and_outputs_until_removed():
    layer = nn.Identity()
    before = layer.register_forward_pre_hook(lambda layer, inputs: inputs[0] + 1)
    layer.register_forward_post_hook(lambda layer, inputs, output: output * 10)
    layer.register_forward_post_hook(lambda layer, inputs, output: output + 3, prepend=True)
    assert layer(1) == 50
    before.remove()
    before.remove()
    assert layer(1) == 40


def test_hooks_with_keywords_and_after_errors():
    layer, seen = nn.Identity(), []
    layer.register_forward_pre_hook(lambda _, inputs, kwargs: ((), kwargs), with_kwargs=True)
    layer.register_forward_post_hook(
        lambda *call: seen.append(call[2:]), with_kwargs=True, always_call=True
    )
    assert layer(1, input=2) == 2
    with pytest.raises(TypeError):
        layer(1)
    assert seen == [({"input": 2}, 2), ({}, None)]


@pytest.mark.parametrize(
    "convert",
    [
        lambda net: net.to("float64"),
        lambda net: net.to(dtype=paddle.float64),
        lambda net: net.to("cpu", np.float64, blocking=True),
        lambda net: net.to(paddle.ones([1], "float64")),
        lambda net: net.astype("float64"),
    ],
)
def test_to_converts_in_place_and_returns_self(convert):
    net = Net()
    weight, values, name = net.first.weight, net.first.weight.tolist(), net.first.weight.name
    assert convert(net) is net
    assert net.first.weight is net.second[0].weight is weight
    assert (type(weight), weight.name, weight.tolist()) == (nn.Parameter, name, values)
    assert {t.dtype for t in [*net.parameters(), net.scratch, net.phase]} == {paddle.float64}
    assert (net.ids.dtype, net.ids.tolist()) == (paddle.int64, [70001])


def test_to_without_a_change_keeps_the_memory():
    net = Net()
    view = net.first.bias.detach()
    assert net.to().to("cpu").to("float32").cpu() is net
    view.fill_(7)
    assert net.first.bias.tolist() == [7, 7]


def test_to_is_all_or_nothing():
    net = Net()
    net.register_buffer("vast", share(np.broadcast_to(np.float32(1), [2**55])))
    with pytest.raises(MemoryError):
        net.to("float64")
    for arguments in [("nowhere",), ("cpu", "float65"), ("cpu", "float64", "yes")]:
        with pytest.raises((TypeError, ValueError)):
            net.to(*arguments)
    assert {tensor.dtype for tensor in net.parameters()} == {paddle.float32}


def double(layer, inputs, output):
    return output * 2


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copies_are_whole_and_independent(duplicate):
    net, x = Net().eval(), paddle.ones([1, 2])
    net.first.bias.trainable = False
    net.first.register_forward_post_hook(double)
    net.encoder = nn.TransformerEncoderLayer(2, 1, 2)
    twin = duplicate(net)
    assert (repr(twin), twin(x).tolist(), twin.training) == (repr(net), net(x).tolist(), False)
    assert twin.first.weight is twin.second[0].weight
    assert (type(twin.first.bias), twin.first.bias.trainable) == (nn.Parameter, False)
    twin.first.bias.fill_(9)
    assert net.first.bias.tolist() == [0, 0]


def test_a_layer_pickled_by_the_first_release_still_runs():
    model = pickle.loads((Path(__file__).parents[1] / "saved" / "layer_v1.pickle").read_bytes())
    assert model(paddle.ones([1, 1, 2, 2])).tolist() == [[pytest.approx(8.0, rel=1e-4)]]


def test_repr_nests():
    class Described(nn.Layer):
        def extra_repr(self):
            return "one\ntwo"

    text = repr(nn.Sequential(nn.LeakyReLU(), Described()))
    assert text == (
        "Sequential(\n  (0): LeakyReLU(negative_slope=0.01)\n"
        "  (1): Described(\n    one\n    two\n  )\n)"
    )
    assert repr(nn.Linear(1, 1).bias).startswith("Parameter containing:\nTensor(shape=[1]")


def test_sequential_by_name_position_and_slice():
    relu, tanh = nn.ReLU(), nn.Tanh()
    chain = nn.Sequential(("a", relu), ("b", tanh))
    assert [chain["a"], chain.a, chain[-1], *chain[1:]] == [relu, relu, tanh, tanh]
    chain[0] = nn.Identity()
    del chain["b"]
    assert chain.append(relu)(paddle.to_tensor([-1.0, 2.0])).tolist() == [0, 2]
    with pytest.raises(IndexError, match="index 2 is out of range for length 2"):
        chain[2]


def test_layer_list_stays_numbered():
    a, b, c = (nn.ReLU() for _ in range(3))
    layers = nn.LayerList([a])
    layers += [b]
    layers.insert(-1, c)
    assert list(layers) == [a, c, b]
    assert layers.pop(0) is a
    assert list(layers.named_children()) == [("0", c), ("1", b)]


@pytest.mark.parametrize("kind", [nn.LayerList, lambda layers: nn.Sequential(*layers)])
def test_positions_follow_every_change(kind):
    chance, layers = random.Random(0), kind([nn.ReLU() for _ in range(80)])
    changes = [
        lambda name: layers.append(nn.ReLU()),
        lambda name: layers.insert(chance.choice([0, -1, len(layers)]), nn.ReLU()),
        lambda name: layers.__delitem__(chance.choice([0, -1])),
        lambda name: setattr(layers, f"named{chance.randrange(9)}", nn.ReLU()),
        lambda name: delattr(layers, name),
        lambda name: layers._sub_layers.pop(name),
        lambda name: layers._sub_layers.move_to_end(name, chance.random() < 0.5),
        lambda name: layers._sub_layers.update({name: layers._sub_layers.pop(name)}),
        lambda name: setattr(layers, "_sub_layers", copy.copy(layers._sub_layers)),
    ]
    for _ in range(200):
        for change in chance.choices(changes, k=2):
            change(chance.choice(list(layers._sub_layers)))
        expected = list(layers._sub_layers.values())
        assert [layers[i] for i in range(-len(layers), 0)] == expected
        assert list(layers[1::3]) == expected[1::3]
        assert list(layers.insert(len(layers), last := nn.ReLU())) == [*expected, last]
        assert list(layers._sub_layers) == [str(i) for i in range(len(layers))]
        if chance.random() < 0.8:
            del layers[-1]


def test_one_position_of_a_long_container_takes_no_list_of_them_all():
    relu, weight = nn.ReLU(), paddle.create_parameter([1], "float32")
    layers, weights = nn.LayerList([relu] * 5000), nn.ParameterList([weight] * 5000)
    chain = nn.Sequential(*[(f"step{i}", relu) for i in range(5000)])

    def use():
        for container in (layers, chain, weights):
            container[-7] = container[2500]
        assert len(layers[3:5]) == len(chain[3:5]) == 2
        layers.insert(4999, layers.pop())

    use()
    tracemalloc.start()
    use()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5000 * 4


def test_parameters_are_numbered_within_their_layer():
    with paddle.utils.unique_name.guard("p"):
        layer = nn.Linear(1, 1)
        names = [x.name for x in (layer.weight, layer.bias, layer.create_parameter([1]))]
    assert names == ["pplinear_0.w_0", "pplinear_0.b_0", "pplinear_0.w_1"]


def test_names_take_no_memory_once_their_layers_are_gone():
    def blocks_after(count):
        for _ in range(count):
            nn.PReLU(), paddle.create_parameter([1], "float32", is_bias=True)
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(300)
    assert blocks_after(600) - before < 300


def test_layer_dict_and_parameter_list_register_their_members():
    parameters = nn.ParameterList([paddle.create_parameter([1], "float32")])
    layers = nn.LayerDict({"p": parameters, "q": nn.PReLU()})
    assert list(layers.state_dict()) == ["p.0", "q._weight"]
    assert parameters[-1] is layers.pop("p").parameters()[0]
    assert (list(layers), "q" in layers) == (["q"], True)


def test_a_parameters_data_is_its_memory():
    bias = nn.Linear(1, 2).bias
    bias.data.fill_(3)
    assert bias.tolist() == [3, 3]
    bias.data = paddle.ones([1])
    assert (type(bias), bias.tolist()) == (nn.Parameter, [1])


def test_param_attr_reaches_the_parameter():
    decay = paddle.regularizer.L2Decay(0.1)
    attr = paddle.ParamAttr("w", nn.initializer.Assign([[1, 2]]), 0.5, decay, trainable=False)
    weight = nn.Linear(1, 2, attr).weight
    assert (weight.name, weight.tolist(), weight.stop_gradient) == ("w", [[1, 2]], True)
    assert (weight.regularizer, weight.optimize_attr) == (decay, {"learning_rate": 0.5})


def test_a_class_may_look_attributes_up_in_its_own_way():
    class Wrapping(nn.Linear):
        def __getattr__(self, name):
            return "wrapped" if name == "weight" else super().__getattr__(name)

    class Watching(nn.Linear):
        def __getattribute__(self, name):
            return "seen" if name == "colour" else super().__getattribute__(name)

    class Patched(nn.Linear):
        broken = property(lambda self: self.missing)

    wrapping, watching, patched = Wrapping(2, 3), Watching(2, 3), Patched(2, 3)
    assert (wrapping.weight, wrapping.bias.shape) == ("wrapped", [3])
    assert (watching.colour, watching.bias.shape) == ("seen", [3])
    with pytest.raises(AttributeError, match="missing"):
        _ = patched.broken
    Patched.__getattribute__ = lambda self, name: name
    assert patched.weight == "weight"

"""Datasets, samplers and loaders give what Paddle's give."""

import types

import numpy as np
import paddle as real
import pytest
from PIL import Image

import paddle_lite_mini as ours


def plain(value):
    """Lists and dicts of Python values, which keep each tensor's dtype and each tuple."""
    if isinstance(value, real.Tensor | ours.Tensor):
        return str(value.numpy().dtype), value.numpy().tolist()
    if isinstance(value, np.ndarray | Image.Image):
        return type(value).__name__, np.asarray(value).tolist()
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return type(value)(map(plain, value)) if isinstance(value, list | tuple) else value


def namespace(paddle):
    io = paddle.io

    class Listed(io.Dataset):
        def __init__(self, samples):
            self.samples = samples

        def __getitem__(self, index):
            return self.samples[index]

        def __len__(self):
            return len(self.samples)

    class Stream(io.IterableDataset):
        def __init__(self, count):
            self.count = count

        def __iter__(self):
            worker = io.get_worker_info() or types.SimpleNamespace(id=0, num_workers=1)
            return (np.array([each]) for each in range(worker.id, self.count, worker.num_workers))

    def every(items):  # Paddle's list() would ask a stream for its length
        return [each for each in items]  # noqa: C416

    def indexed(dataset):
        return [dataset[index] for index in range(len(dataset))]

    def counted(items):
        return len(items), every(items)

    pairs = Listed([(np.full(2, each, "float32"), each) for each in range(7)])
    rows = [paddle.arange(6).reshape([3, 2]), paddle.ones([3])]
    return {"np": np, **vars(io), **locals()}


CASES = [
    "indexed(TensorDataset(rows))",
    "indexed(ComposeDataset([pairs, Listed(range(7))]))",
    "indexed(ConcatDataset([Listed([1, 2]), Listed([]), Listed([3])]))",
    "ConcatDataset([Listed([1, 2]), Listed([3])])[-2]",
    "indexed(Subset(pairs, [5, 0]))",
    "every(ChainDataset([Stream(2), Stream(1)]))",
    "[len(part) for part in random_split(pairs, [0.5, 0.3, 0.2])]",
    "sorted(each for part in random_split(Listed(range(7)), [2, 5]) for each in indexed(part))",
    "counted(SequenceSampler(pairs))",
    "counted(RandomSampler(pairs))",
    "counted(RandomSampler(pairs, num_samples=3))",
    "counted(RandomSampler(pairs, True, 20))",
    "every(RandomSampler(pairs, generator=iter([4, 4, 1])))",
    "counted(WeightedRandomSampler(np.array([0.1, 0, 3, 1]), 9))",
    "counted(WeightedRandomSampler(np.array([[3.0, 0, 1]]), 2, False))",
    "sorted(SubsetRandomSampler([9, 4, 6]))",
    "counted(BatchSampler(pairs, batch_size=3))",
    "counted(BatchSampler(pairs, shuffle=True, batch_size=3, drop_last=True))",
    "counted(BatchSampler(sampler=RandomSampler(pairs), batch_size=4))",
    "counted(DistributedBatchSampler(pairs, 2))",
    "[counted(DistributedBatchSampler(range(n), 2, 3, r, s, d))"
    " for n in (1, 5, 7, 12, 13) for r in range(3) for s in (False, True) for d in (False, True)]",
    "every(s := DistributedBatchSampler(pairs, 4, shuffle=True)), every(s),"
    " s.set_epoch(9), every(s)",
    "counted(DataLoader(pairs))",
    "counted(DataLoader(pairs, batch_size=3, shuffle=True))",
    "every(DataLoader(pairs, batch_size=3, drop_last=True)())",
    "counted(DataLoader(pairs, batch_size=None))",
    "counted(DataLoader(pairs, batch_sampler=DistributedBatchSampler(pairs, 4)))",
    "counted(DataLoader(pairs, batch_size=2, num_workers=2))",
    "every(DataLoader(TensorDataset(rows), batch_size=2))",
    "every(DataLoader([1, 2, 3], batch_size=2))",
    "every(DataLoader([(1.5, 'a', True), (2.5, 'b', False)], batch_size=2))",
    "every(DataLoader([{'a': np.ones(1, 'uint8'), 'b': (1, np.float32(2))}] * 2, batch_size=2))",
    "every(DataLoader([1, 2], batch_size=2, collate_fn=lambda batch: (np.array(batch), batch)))",
    "every(DataLoader(Stream(5), batch_size=2))",
    "every(DataLoader(Stream(5), batch_size=2, drop_last=True))",
    "every(DataLoader(Stream(2), batch_size=None))",
    "sorted(each.tolist() for each in DataLoader(Stream(9), batch_size=2, num_workers=2))",
    "get_worker_info()",
    "paddle.utils.flatten({'b': [1, (2, 'xy')], 'a': {'c': None}})",
    "paddle.utils.pack_sequence_as({'b': [1, (2,)], 'a': 3}, [7, 8, 9])",
    "paddle.utils.map_structure(max, [1, {'a': (5,)}], [2, {'a': (4,)}])",
    "[paddle.utils.is_sequence(each) for each in ('a', [], {}, (), rows[0])]",
]


@pytest.mark.parametrize("case", CASES)
def test_the_result_is_paddles(case):
    def result(paddle):
        np.random.seed(3)
        return plain(eval(case, namespace(paddle)))

    assert result(ours) == result(real)


@pytest.fixture
def folder(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (3, 4, 3), "uint8")
    for name, mode in {"dog/b.PNG": "RGBA", "dog/a/z.jpg": "RGB", "cat é/c.bmp": "L"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).convert(mode).save(tmp_path / name)
    (tmp_path / "dog/notes.txt").write_text("no image")
    (tmp_path / "empty").mkdir()
    return str(tmp_path)


@pytest.mark.parametrize("kind", ["DatasetFolder", "ImageFolder"])
@pytest.mark.parametrize(
    "options", [{}, {"transform": np.asarray}, {"extensions": (".txt",), "loader": len}]
)
def test_a_folder_of_images(kind, options, folder):
    def read(paddle):
        dataset = getattr(paddle.vision.datasets, kind)(folder, **options)
        facts = [getattr(dataset, name, None) for name in ("samples", "class_to_idx", "targets")]
        return plain([facts, [dataset[index] for index in range(len(dataset))]])

    assert read(ours) == read(real)


def test_image_load(folder):
    loaded = [paddle.vision.image_load(f"{folder}/dog/b.PNG") for paddle in (ours, real)]
    assert plain(loaded[0]) == plain(loaded[1])
    assert ours.vision.get_image_backend() == real.vision.get_image_backend()

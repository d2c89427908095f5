"""PyTorch, CuPy and JAX on CUDA. Each test is skipped where its library or a GPU is missing."""

import gc
import multiprocessing
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import trilerp
from trilerp import ndimage, primitives

torch, cupy = pytest.importorskip("torch"), pytest.importorskip("cupy")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")

COPY = trilerp.Kernel("""
    var src: texture_2d<f32>;
    var dst: texture_storage_2d<r32float, write>;
    @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
        textureStore(dst, id.xy, 2 * textureLoad(src, id.xy, 0));
    }""")
DATA = np.random.default_rng(4).random((30, 41, 52), "f4")
MATRIX = np.eye(3) + np.random.default_rng(5).random((3, 3)) / 5
STALL = cupy.RawKernel(
    'extern "C" __global__ void stall() { for (long long start = clock64(); clock64() - start < 3e8;); }',
    "stall",
)


def test_a_launch_is_in_order_with_both_libraries_streams():
    ours, theirs, parent = (
        torch.cuda.Stream(),
        cupy.cuda.Stream(non_blocking=True),
        cupy.zeros((4096, 4096), "f4"),
    )
    with torch.cuda.stream(ours), theirs:
        dst, view = torch.zeros(2048, 1365, device="cuda"), parent[::-2, 1::3]
        # The first iteration compiles. In the others, the host runs far ahead of the stalled stream.
        for value in [1, 2, 3]:
            STALL((1,), (1,), ())
            view[...] = value
            COPY.launch((1365, 2048))(src=view, dst=dst)
            assert value == 1 or not theirs.done
            view[...] = -1
            assert (dst == 2 * value).all().item()


@pytest.mark.parametrize("order", [1, 3])
def test_calls_of_one_library_follow_its_streams_and_share_scratch_memory(order):
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(2)] + [
        cupy.cuda.Stream.null,
        cupy.cuda.Stream.ptds,
    ]
    expected = ndimage.affine_transform(DATA, MATRIX, order=order)
    results = []
    for number, stream in enumerate(3 * streams):
        with stream:
            volume = cupy.asarray(DATA)
            if number % 3 == 1:
                STALL((1,), (1,), ())
            volume *= 2**number
            result = ndimage.affine_transform(volume, MATRIX, order=order)
            volume[...] = -1
            results.append(result / 2**number)
    trilerp.Device("cuda").wait()
    cupy.cuda.Device().synchronize()
    for result in results:
        assert_array_equal(result.get(), expected)


def test_waiting_for_the_device_covers_a_librarys_stream():
    with torch.cuda.stream(torch.cuda.Stream()):
        volume = torch.from_numpy(DATA).cuda()
        for _ in range(3):
            torch.cuda._sleep(100_000_000)
            ndimage.shift(volume, 0.5, order=1)
            trilerp.Device("cuda").wait()
            assert torch.cuda.current_stream().query()


def test_an_array_lives_until_its_work_is_done_and_no_longer():
    src, dst = cupy.ones((1024, 1024), "f4"), cupy.zeros((1024, 1024), "f4")
    COPY.launch((1024, 1024))(src=src, dst=dst)
    time.sleep(0.3)
    gc.collect()
    pool = cupy.get_default_memory_pool()
    used = pool.used_bytes()
    STALL((1,), (1,), ())
    COPY.launch((1024, 1024))(src=src, dst=dst)
    del src
    assert pool.used_bytes() == used
    cupy.cuda.Device().synchronize()
    time.sleep(0.3)
    assert pool.used_bytes() == used - (4 << 20)


def libraries():
    jax = pytest.importorskip("jax")
    return [
        (lambda data: torch.from_numpy(data).cuda(), lambda array: array.cpu().numpy()),
        (torch.from_numpy, torch.Tensor.numpy),
        (cupy.asarray, cupy.asnumpy),
        (jax.numpy.asarray, np.asarray),
        (lambda data: jax.device_put(data, jax.devices("cpu")[0]), np.asarray),
        (lambda data: trilerp.Array(data, "cuda"), lambda array: torch.from_dlpack(array).cpu().numpy()),
    ]


@pytest.mark.parametrize(
    ("order", "mode"), [(0, "mirror"), (1, "constant"), (3, "constant"), (3, "grid-constant"), (4, "wrap")]
)
def test_each_library_gets_its_own_kind_with_the_cpus_bits(order, mode):
    for data in [DATA, (DATA * 255).astype("u1"), DATA * (1 + 2j)][: 3 if order == 1 else 1]:
        expected = ndimage.affine_transform(data, MATRIX, -2, order=order, mode=mode, device="interp")
        for lend, fetch in libraries():
            result = ndimage.affine_transform(lend(data), MATRIX, -2, order=order, mode=mode)
            assert type(result) is type(lend(data))
            assert_array_equal(fetch(result), expected, strict=True)
        assert_array_equal(
            ndimage.affine_transform(data, MATRIX, -2, order=order, mode=mode, device="cuda"), expected
        )


def test_a_batch_is_pytorchs_grid_sample():
    batch, grid = (
        torch.rand(3, 5, 8, 9, 10, device="cuda"),
        torch.rand(3, 4, 6, 7, 3, device="cuda") * 2.4 - 1.2,
    )
    coordinates = ((grid.flip(-1) + 1) / 2 * torch.tensor([7, 8, 9], device="cuda")).movedim(-1, 1)
    expected = torch.nn.functional.grid_sample(batch, grid, align_corners=True)
    assert_allclose(
        trilerp.resample(batch, coordinates=coordinates, mode="grid-constant").cpu(),
        expected.cpu(),
        atol=1e-5,
    )
    assert torch.equal(trilerp.resample(batch, matrices=np.eye(4)[None]), batch)


@pytest.mark.filterwarnings("error::UserWarning")
def test_projective_matrices_may_lie_on_the_gpu_or_the_host():
    batch, matrices = DATA[:2, None], np.eye(3) + np.random.default_rng(6).random((2, 3, 3)) / 50
    expected = trilerp.resample(batch, matrices=matrices, projective=True, device="interp")
    for given in matrices, torch.asarray(matrices), cupy.asarray(matrices):
        found = trilerp.resample(cupy.asarray(batch), matrices=given, projective=True)
        assert_array_equal(found.get(), expected)
    # Only matrices on the host are checked.
    trilerp.resample(cupy.asarray(batch), matrices=cupy.asarray(matrices))
    with pytest.warns(UserWarning, match="projective=True"):
        trilerp.resample(cupy.asarray(batch), matrices=torch.asarray(matrices))


def test_primitives_stay_on_the_gpu():
    keys = torch.randint(0, 99, (300, 400), dtype=torch.int32, device="cuda").T
    assert torch.equal(primitives.sort_with_indices(keys)[1].long(), keys.flatten().argsort(stable=True))
    assert primitives.reduce(cupy.asarray(DATA), "max").item() == DATA.max()


def test_arrays_on_the_host_go_to_a_gpu_only_when_asked():
    dst = np.zeros((41, 104), "f4")
    COPY.launch((52, 41), device="cuda")(src=DATA[0], dst=dst[:, ::2])
    assert_array_equal(dst[:, ::2], 2 * DATA[0])
    with pytest.raises(ValueError, match="`src` lies on the CPU"):
        COPY.launch((52, 41))(src=DATA[0], dst=cupy.zeros((41, 52), "f4"))


def shifted(device):
    return ndimage.shift(np.float32([1, 2]), 1, device=device).tolist()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_is_told_why_it_has_no_gpu():
    assert shifted("cuda") == [0, 1]
    with multiprocessing.get_context("fork").Pool(1) as workers:
        assert workers.apply_async(shifted, ["cpu"]).get(60) == [0, 1]
        with pytest.raises(RuntimeError, match="forked"):
            workers.apply_async(shifted, ["cuda"]).get(60)


def test_autograd_neither_loses_an_argument_nor_misses_a_write():
    with pytest.raises(ValueError, match="`src` requires gradients"):
        COPY.launch((2, 2))(src=torch.ones(2, 2, requires_grad=True), dst=torch.ones(2, 2))
    weights, saved = torch.ones(2, 2, requires_grad=True), torch.ones(2, 2)
    for _ in range(2):
        loss = (weights * saved).sum()
        COPY.launch((2, 2), device="cpu")(src=torch.ones(2, 2), dst=saved)
        with pytest.raises(RuntimeError, match="inplace"):
            loss.backward()


def test_a_scan_is_warped_where_it_lies_with_the_cpus_bits():
    labels, world = (DATA * 5).astype("u1"), np.diag([2.0, 1, 0.5, 1])
    field = np.stack([DATA, -DATA, DATA * 2], -1)[::3, ::3, ::3].copy()

    def warps(lend):
        moves = [trilerp.Volume(lend(field), np.diag([6.0, 3, 1.5, 1])), np.c_[MATRIX, [-2, 1, 0]]]
        yield trilerp.warp(trilerp.Volume(lend(DATA), world), transforms=moves, sampler="cubic").array
        yield trilerp.warp(trilerp.Volume(lend(labels), world), spacing=0.8, labels="smooth").array
        yield trilerp.warp(lend(DATA), matrix=np.c_[3 * MATRIX, [0, 0, 0]], antialias=True)
        yield trilerp.warp(lend(labels), shape=(7, 9, 11), sampler="area")

    expected = list(warps(np.asarray))
    for lend, fetch in libraries():
        for found, wanted in zip(warps(lend), expected, strict=True):
            assert_array_equal(fetch(found), wanted, strict=True)

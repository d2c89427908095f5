"""Recorded programs, on the default device and on a GPU if there is one."""

import gc
import runpy
import threading
from pathlib import Path

import numpy as np
import pytest

import trilerp
from trilerp import Array, primitives

GPUS = [each.name for each in trilerp.devices() if each.name.startswith("cuda") and not each.problem]
everywhere = pytest.mark.parametrize("device", ["cpu", "interp", *GPUS])
SOURCE = """
    var<uniform> gain: f32;
    override offset = 0.0;
    var<storage> src: array<f32>;
    var<storage, read_write> dst: array<f32>;
    var<storage, read_write> ran: atomic<u32>;
    @compute @workgroup_size(4) fn scale(@builtin(global_invocation_id) id: vec3u) { dst[id.x] = gain * src[id.x] + offset; }
    @compute @workgroup_size(4) fn count() { atomicAdd(&ran, 1); }"""
scale = trilerp.Kernel(SOURCE, "scale").launch(4)
count = trilerp.Kernel(SOURCE, "count")


@everywhere
def test_nothing_runs_until_a_replay_and_values_change_between_replays(device):
    a, b = Array(np.float32([1, 2, 3, 4]), device), Array.zeros(4, np.float32, device)
    with trilerp.record(device) as step:
        scale(src=a, dst=b, gain=2)
        scale(src=b, dst=a, gain=3)
    step.run(times=0)
    assert (b.numpy() == 0).all() and step.passes == ["scale", "scale"]
    step.run(times=2)
    assert a.numpy().tolist() == [36, 72, 108, 144]
    step.set(gain=0.5).run()
    assert a.numpy().tolist() == [9, 18, 27, 36]
    step.set_in(-1, gain=2, offset=1).run()
    assert a.numpy().tolist() == [10, 19, 28, 37]
    times = step.time()
    assert len(times) == 2 and min(times) >= 0 and a.numpy()[0] == 11


@everywhere
def test_a_recorded_solver_has_the_bits_of_its_launches(device):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/fluid.py"))
    launched, recorded = example["Fluid"]((24, 41), "interp"), example["Fluid"]((24, 41), device)
    with trilerp.record(device) as step:
        recorded.step()
    for _ in range(4):
        launched.step()
    step.run(times=4)
    assert len(step.passes) == 21 and launched.dye.numpy().max() > 0.5
    for name in "dye", "velocity", "pressure":
        assert getattr(recorded, name).numpy().tobytes() == getattr(launched, name).numpy().tobytes()


@everywhere
def test_primitives_copies_and_indirect_launches_follow_the_data_of_each_replay(device):
    flags, ran = Array.zeros(40, np.int32, device), Array.zeros(1, np.uint32, device)
    with trilerp.record(device) as step:
        ran[...] = 100
        indices, found = primitives.compact(flags)
        count.launch_indirect(primitives.workgroups(found, 4))(ran=ran)
        flags[::2] = flags[1::2]
    for ones, invocations in (9, 12), (30, 32), (0, 0):
        flags[...] = np.arange(40) >= 40 - ones
        step.run()
        assert ran.numpy().item() == 100 + invocations
        assert indices[:ones].numpy().tolist() == list(range(40 - ones, 40))
        assert (flags[::2].numpy() == flags[1::2].numpy()).all()


def test_a_call_that_was_seen_before_is_recorded_too_and_strided_arrays_stay_in_place():
    a, b = np.float32([1, 0, 2, 0, 3, 0, 4, 0])[::2], np.zeros(4, np.float32)
    for _ in range(3):
        scale(src=b, dst=b.copy(), gain=1)
    with trilerp.record() as step:
        scale(src=a, dst=b, gain=2)
        scale(src=b, dst=a, gain=1)
    assert not b.any()
    with trilerp.record() as twice:
        step.run(times=2)
    twice.run()
    assert a.base.tolist() == [4, 0, 8, 0, 12, 0, 16, 0]


def test_a_program_keeps_its_arrays_and_refuses_one_that_was_resized():
    owner, out = np.ones(8, np.float32), np.zeros(4, np.float32)
    with trilerp.record() as step:
        scale(src=np.full(4, 7, np.float32), dst=out, gain=2)
        scale(src=out, dst=owner[4:], gain=1)
    gc.collect()
    step.run()
    assert owner[4:].tolist() == [14] * 4
    owner.resize(1 << 20, refcheck=False)
    with pytest.raises(ValueError, match="`dst` has been resized"):
        step.run()


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda a: trilerp.ndimage.shift(a, 1), "only launches, primitives and copies"),
        (lambda a: scale.time(src=a, dst=a.copy(), gain=1), "only launches, primitives and copies"),
        (lambda a: Array(a, "interp").numpy(), "a read cannot be recorded"),
        (lambda a: scale(src=a.astype(">f4"), dst=a, gain=1), "`src`: .* other byte order"),
        (lambda a: scale(src=a.copy(), dst=a), "`gain` .* given nothing"),
        (lambda a: count.launch(1, device="cpu")(ran=np.uint32([0])), "cannot have a launch on cpu"),
        (lambda a: trilerp.record().__enter__(), "already recording"),
    ],
)
def test_what_cannot_be_recorded_is_refused_and_ends_the_recording(work, cause):
    a = np.ones(4, np.float32)
    with pytest.raises(ValueError, match=cause), trilerp.record("interp") as step:
        work(a)
    with pytest.raises(RuntimeError, match="once its `with` block has ended"):
        step.run()
    scale(src=a.copy(), dst=a, gain=5)
    assert a[0] == 5


def test_a_wrong_value_is_refused_and_another_thread_is_not_recorded():
    a, b, c = np.ones((3, 4), np.float32)
    with trilerp.record() as step:
        scale(src=a, dst=b, gain=2)
        other = threading.Thread(target=lambda: scale(src=a, dst=c, gain=3))
        other.start()
        other.join()
    assert step.passes == ["scale"] and c[0] == 3
    for values, cause in ({"gian": 1}, "gian"), ({"gain": (1, 2)}, "takes 1 numbers"), ({"src": 1}, "src"):
        with pytest.raises(ValueError, match=cause):
            step.set(**values)
    step.run()
    assert b[0] == 2


def test_a_table_cannot_change_inside_a_recording():
    table, texture = trilerp.Table("cpu"), trilerp.DeviceTexture(np.float32([[1]]), "cpu")
    with trilerp.record("cpu"), pytest.raises(ValueError, match="a table cannot be recorded"):
        table.append(texture)
    assert len(table) == 0


def test_passes_may_have_different_structs_under_one_name():
    kernels = [
        trilerp.Kernel(f"""struct U {{ {fields} }} var<uniform> u: U; var<storage, read_write> out: f32;
            @compute @workgroup_size(1) fn main() {{ out += u.a; }}""")
        for fields in ("a: f32", "b: u32, a: f32")
    ]
    out = np.zeros(1, "f4")
    with trilerp.record("cpu") as step:
        for kernel in kernels:
            kernel.launch(1)(u=np.ones((), kernel.dtype("u")), out=out)
    step.set_in(1, u=np.array((0, 5), kernels[1].dtype("u"))).run()
    assert out == 6

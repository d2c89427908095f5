"""`Launch.gradients`, `Launch.tangents`, `check_gradients`, and the command's flags for them."""

import json

import numpy as np
import pytest
import scipy.ndimage

import trilerp
from trilerp import Kernel, Sampler, Texture

SHIFT = """
struct Look { gain: f32, rounds: u32, shift: vec2f }
var<uniform> look: Look;
var src: texture_2d<f32>;
var smp: sampler;
var dst: texture_storage_2d<rgba32float, write>;
@compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
    var color = textureSampleLevel(src, smp, vec2f(id.xy) + 0.5 + look.shift, 0.0);
    for (var round = 0u; round < look.rounds; round++) { color = sin(color); }
    textureStore(dst, id.xy, look.gain * color);
}"""
SMP = Sampler("linear", "texels", "border=0")
LOOK = {"gain": 2.0, "rounds": 0, "shift": [0.25, -1.5]}


def numbers(*shape, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, shape).astype(np.float32)


def shifted(image, shift):
    """What the kernel samples, with x first in `shift`."""
    return scipy.ndimage.shift(image.astype(float), [-shift[1], -shift[0], 0], order=1, mode="grid-constant")


@pytest.fixture
def launch():
    return Kernel(SHIFT).launch((7, 5))


def test_gradients_are_scipys_adjoint_and_differences(launch):
    src, seed = numbers(5, 7, 3), numbers(5, 7, 3, seed=1)
    found = launch.gradients({"dst": seed}, of=["src", "look"])(src=src, smp=SMP, look=LOOK)
    np.testing.assert_allclose(found["src"], 2 * shifted(seed, [-0.25, 1.5]), atol=1e-6)
    steps = [
        (shifted(src, np.add(LOOK["shift"], step)) - shifted(src, LOOK["shift"])) / 0.1
        for step in np.eye(2) / 10
    ]
    np.testing.assert_allclose(found["look"]["shift"], [2 * (step * seed).sum() for step in steps], rtol=1e-5)
    np.testing.assert_allclose(found["look"]["gain"], (shifted(src, LOOK["shift"]) * seed).sum(), rtol=1e-5)
    assert list(found["look"]) == ["gain", "shift"] and found["look"]["gain"].shape == ()


def test_tangents_take_numbers_and_change_nothing(launch):
    src, change, dst = numbers(5, 7, 3), numbers(5, 7, 3, seed=1), np.full((5, 7, 3), 9, np.float32)
    found = launch.tangents({"src": change, "look": {"gain": 1}}, of=["dst"])(
        src=src, smp=SMP, look=LOOK, dst=dst
    )
    np.testing.assert_allclose(found["dst"], shifted(2 * change + src, LOOK["shift"]), atol=1e-6)
    assert (dst == 9).all()


def test_layouts_and_types_change_no_bit(launch):
    src, seed = np.uint8(127 + 127 * numbers(5, 7, 3)), numbers(5, 7, 3, seed=1)
    expected = launch.gradients({"dst": seed}, of=["src", "look.shift"])(src=src, smp=SMP, look=LOOK)
    planes, dst = (
        Texture(np.ascontiguousarray(each.transpose(2, 0, 1)), channel_axis=0) for each in (src, seed)
    )
    dst.array.flags.writeable = False
    found = launch.gradients({"dst": seed.transpose(2, 0, 1).astype(float)}, of=["src", "look.shift"])(
        src=planes, smp=SMP, look=LOOK, dst=dst
    )
    np.testing.assert_array_equal(found["src"], expected["src"].transpose(2, 0, 1))
    np.testing.assert_array_equal(found["look.shift"], expected["look.shift"])


@pytest.mark.parametrize("device", ["interp", "cpu:threads=1"])
def test_devices_and_their_arrays_give_the_same_bits(device):
    src, seed, look = numbers(5, 7, 3), numbers(5, 7, 3, seed=1), {**LOOK, "rounds": 3}
    expected = Kernel(SHIFT).launch((7, 5)).gradients({"dst": seed}, of=["src"])(src=src, smp=SMP, look=look)
    own = trilerp.Device(device)
    derivative = (
        Kernel(SHIFT).launch((7, 5), device=own).gradients({"dst": trilerp.Array(seed, own)}, of=["src"])
    )
    np.testing.assert_array_equal(
        derivative(src=trilerp.Array(src, own), smp=SMP, look=look)["src"].numpy(), expected["src"]
    )


def test_the_tape_is_explained_and_has_a_budget(launch):
    bindings = {"src": numbers(5, 7, 1), "smp": SMP, "look": {**LOOK, "rounds": 50}}
    lines = launch.gradients({"dst": numbers(5, 7, 1)}, of=["src"]).explain(**bindings)
    assert lines[0].startswith("the loop around kernel.wgsl:9 is taped")
    with pytest.raises(MemoryError, match=r"(?s)past the budget of 100 bytes.*kernel.wgsl:9"):
        launch.gradients({"dst": numbers(5, 7, 1)}, of=["src"], tape_budget=100)(**bindings)


def test_a_sparse_volume_has_the_gradient_of_its_coordinates():
    kernel = Kernel("""
        var volume: texture_3d<f32>; var smp: sampler; var<uniform> at: vec3f; var<storage, read_write> out: f32;
        @compute @workgroup_size(1) fn main() { out = textureSampleLevel(volume, smp, at, 0.0).x; }""")
    ramp = np.float32(1 + np.tensordot([3, 2, 1], np.indices((16, 16, 16)), 1))
    bindings = {"volume": trilerp.Grid.from_array(ramp), "smp": Sampler("texels"), "at": [7.3, 8.2, 3.9]}
    seeds = {"out": np.ones(1, np.float32)}
    np.testing.assert_allclose(
        kernel.launch(1).gradients(seeds, of=["at"])(**bindings)["at"], [1, 2, 3], rtol=1e-5
    )
    with pytest.raises(TypeError, match="sparse volume"):
        kernel.launch(1).gradients(seeds, of=["volume"])(**bindings)


@pytest.mark.parametrize(
    ("seeds", "of", "error", "cause"),
    [
        ({"dst": numbers(7, 5, 3)}, ["src"], ValueError, r"has the shape \(5, 7, 3\), not \(7, 5, 3\)"),
        ({"dst": numbers(5, 7, 3) * 1j}, ["src"], TypeError, "complex64"),
        ({"dst": numbers(5, 7, 3)}, ["look.rounds"], ValueError, "holds no floats"),
        ({"dst": numbers(5, 7, 3)}, ["scr"], ValueError, "no binding `scr`"),
        ({"dst": numbers(5, 7, 3)}, "src", TypeError, "a list of names"),
        ({"src": numbers(5, 7, 3)}, ["src"], ValueError, "never written"),
        ({}, ["src"], ValueError, "at least one"),
    ],
)
def test_bad_requests_name_their_cause(launch, seeds, of, error, cause):
    with pytest.raises(error, match=cause):
        launch.gradients(seeds, of=of)(src=numbers(5, 7, 3), smp=SMP, look=LOOK, dst=numbers(5, 7, 3))


def test_check_gradients_passes_a_kernel_and_finds_a_wrong_rule(launch):
    bindings = {"src": numbers(5, 7, 3), "smp": SMP, "look": {**LOOK, "rounds": 2}, "dst": numbers(5, 7, 3)}
    errors = trilerp.check_gradients(launch, bindings, tolerance=1e-3)
    assert list(errors) == ["src", "look.gain", "look.shift", "dst"]
    for rule in ["withGradient(sin(color), color)", "stopGradient(sin(color))"]:
        with pytest.raises(AssertionError, match="`src` by"):
            trilerp.check_gradients(
                Kernel(SHIFT.replace("sin(color)", rule)).launch((7, 5)), bindings, of=["src"]
            )


SPRINGS = """
var<uniform> stiffness: f32;
var<storage, read_write> points: array<vec3f>;
var<storage, read_write> energy: array<f32>;
@compute @workgroup_size(5) fn main(@builtin(global_invocation_id) id: vec3u) {
    energy[id.x] = stiffness * dot(points[id.x], points[id.x]);
    points[id.x] *= 3.0;
}"""


def test_the_command_saves_derivatives_at_the_inputs_that_it_read(command, tmp_path):
    points, seed = numbers(5, 3), numbers(5, seed=1)
    (tmp_path / "springs.wgsl").write_text(SPRINGS)
    np.save(tmp_path / "points.npy", points)
    np.save(tmp_path / "seed.npy", seed.astype(float))
    run = ["run", "springs.wgsl", "--in", "points=points.npy", "--set", "stiffness=2"]
    command(
        *run,
        "--out",
        "points=moved.npy",
        "--seed",
        "energy=seed.npy",
        "--gradient",
        "points=a.npy",
        "--gradient",
        "stiffness=b.npy",
    )
    np.testing.assert_allclose(np.load(tmp_path / "a.npy"), 4 * points * seed[:, None], rtol=1e-6)
    np.testing.assert_allclose(np.load(tmp_path / "b.npy"), [(points**2).sum(1) @ seed], rtol=1e-5)
    np.testing.assert_array_equal(np.load(tmp_path / "moved.npy"), 3 * points)
    command(*run, "--seed", "points=points.npy", "--tangent", "energy=c.npy")
    np.testing.assert_allclose(np.load(tmp_path / "c.npy"), 4 * (points**2).sum(1), rtol=1e-6)

    refused = command(*run, "--seed", "energy=points.npy", "--gradient", "points=d.npy", status=1)
    assert "it has the shape [5, 3], not [5]" in refused and not (tmp_path / "d.npy").exists()


def test_the_command_prints_a_derivative(command, tmp_path):
    (tmp_path / "shift.wgsl").write_text(SHIFT)
    for target in ["cuda", "hip", "opencl", "c", "wgsl"]:
        done = command(
            "emit", "shift.wgsl", "--target", target, "--seed", "dst", "--gradient", "src", "--json"
        )
        bindings = {argument.get("binding") for argument in json.loads(done)["arguments"]}
        assert {"the adjoint of dst", "the derivative of src", "the tape"} <= bindings


@pytest.mark.parametrize("scalar", ["f16", "f32"])
def test_an_output_that_is_left_out_has_the_kernels_type(scalar):
    kernel = Kernel(f"""enable f16; var<uniform> x: f32; var<storage, read_write> y: array<{scalar}>;
        @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {{ y[i] = {scalar}(x * x); }}""")
    assert kernel.launch(2).gradients({"y": np.ones(2)}, of=["x"])(x=3)["x"] == 12


def test_a_uniforms_tangent_is_given_once_and_in_its_own_shape():
    kernel = Kernel("""var<uniform> m: mat2x3f; var<storage, read_write> y: f32;
        @compute @workgroup_size(1) fn main() { y = m[1][0]; }""")
    bindings = {"m": np.ones((2, 3)), "y": np.zeros(1, np.float32)}
    assert kernel.launch(1).tangents({"m": np.arange(6)}, of=["y"])(**bindings)["y"] == 3
    with pytest.raises(ValueError, match="given twice"):
        kernel.launch(1).tangents({"m": np.arange(6), "m[1]": (1, 2, 3)}, of=["y"])(**bindings)
    with pytest.raises(ValueError, match=r"has the shape \(2, 3\)"):
        kernel.launch(1).tangents({"m": np.ones((3, 2))}, of=["y"])(**bindings)

"""Kernels as functions of PyTorch and JAX, beside the same arithmetic in each."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from trilerp import Kernel, Sampler, Texture

torch = pytest.importorskip("torch")
jax = pytest.importorskip("jax")

import trilerp.jax
import trilerp.torch

REPOSITORY = Path(__file__).parents[2]
PENDULUMS = Kernel("""
struct World { steps: u32, pull: vec2f }
var<uniform> world: World;
var<storage> lengths: array<f32>;
var<storage, read_write> angles: array<f32>;
var<storage, read_write> speeds: array<f32>;
var<storage, read_write> swings: array<u32>;
@compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
    for (var step = 0u; step < world.steps; step++) {
        speeds[id.x] += 0.1 * dot(world.pull, vec2(cos(angles[id.x]), sin(angles[id.x]))) / lengths[id.x];
        angles[id.x] += 0.1 * speeds[id.x];
        swings[id.x] += 1u;
    }
}""")
OUTPUTS = {"angles": 6, "speeds": (6,), "swings": ((6,), np.uint32)}
INPUTS = np.float32([1, 2, 3, 1.5, 0.5, 0.7]), np.float32([0.3, -1, 2, 0, 1, 0.1]), np.float32([0.2, -1.0])


def ours(framework):
    swing = framework.function(PENDULUMS, 6, outputs=OUTPUTS)

    def energy(lengths, angles, pull):
        angles, speeds, _ = swing(lengths=lengths, angles=angles, world={"steps": 7, "pull": pull})
        return angles + speeds**2

    return energy


def theirs(xp):
    def energy(lengths, angles, pull):
        speeds = 0
        for _ in range(7):
            speeds = speeds + 0.1 * (pull[0] * xp.cos(angles) + pull[1] * xp.sin(angles)) / lengths
            angles = angles + 0.1 * speeds
        return angles + speeds**2

    return energy


@pytest.fixture(params=["cpu", "cuda"])
def place(request, monkeypatch):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("it needs a GPU")
    return request.param


def test_autograd_agrees_with_pytorch_and_leaves_the_inputs(place):
    leaves = [torch.tensor(each, device=place, requires_grad=True) for each in INPUTS]
    actual, expected = (function(*leaves) for function in (ours(trilerp.torch), theirs(torch)))
    torch.testing.assert_close(actual, expected)
    torch.testing.assert_close(*(torch.autograd.grad(each.sum(), leaves) for each in (actual, expected)))
    assert_array_equal(leaves[1].detach().cpu(), INPUTS[1])


@pytest.mark.parametrize("transform", [torch.func.jacrev, torch.func.jacfwd])
def test_jacobians_of_both_modes(transform, place):
    inputs = [torch.tensor(each, device=place) for each in INPUTS]
    torch.testing.assert_close(
        *(transform(each, (0, 1, 2))(*inputs) for each in (ours(trilerp.torch), theirs(torch)))
    )


def test_a_second_derivative_and_a_changed_input_are_refused():
    leaves = [torch.tensor(each, requires_grad=True) for each in INPUTS]
    (gradient,) = torch.autograd.grad(ours(trilerp.torch)(*leaves).sum(), leaves[0], create_graph=True)
    with pytest.raises(NotImplementedError, match="no second derivatives"):
        gradient.sum().backward()
    lengths = leaves[0] * 1
    result = ours(trilerp.torch)(lengths, *leaves[1:])
    lengths += 1
    with pytest.raises(RuntimeError, match="inplace"):
        result.sum().backward()


def test_a_compiled_model_calls_it():
    leaves, energy = [torch.tensor(each, requires_grad=True) for each in INPUTS], ours(trilerp.torch)
    compiled = torch.compile(lambda *inputs: energy(*inputs).sum(), backend="aot_eager")
    torch.testing.assert_close(
        *(torch.autograd.grad(each, leaves) for each in (compiled(*leaves), energy(*leaves).sum()))
    )


def test_a_half_texture_in_planes_and_a_list_of_tensors(place):
    kernel = Kernel("""
        var src: texture_2d<f32>; var smp: sampler; var<uniform> at: vec2f; var<storage, read_write> out: vec2f;
        @compute @workgroup_size(1) fn main() { out = textureSampleLevel(src, smp, at, 0.0).xy; }""")
    image = torch.arange(24, dtype=torch.float16, device=place).reshape(2, 3, 4).requires_grad_()
    x = torch.tensor(1.75, dtype=torch.float64, requires_grad=True)
    look = trilerp.torch.function(kernel, 1, outputs={"out": 2})
    look(src=Texture(image, channel_axis=0), smp=Sampler("texels"), at=[x, 2.5])[1].backward()
    assert x.grad == 1 and image.grad.dtype == torch.float16
    assert image.grad[1, 2].tolist() == [0, 0.75, 0.25, 0] and image.grad.sum() == 1


@pytest.mark.parametrize("framework", [trilerp.torch, trilerp.jax])
def test_bad_calls_name_their_cause(framework):
    with pytest.raises(ValueError, match="never writes"):
        framework.function(PENDULUMS, 6, outputs={"lengths": 6})
    with pytest.raises(TypeError, match="takes a shape"):
        framework.function(PENDULUMS, 6, outputs={"angles": 6.0})
    own = torch.ones if framework is trilerp.torch else jax.numpy.ones
    with pytest.raises(ValueError, match=r"has the shape \(6,\) in `outputs`"):
        framework.function(PENDULUMS, 6, outputs=OUTPUTS)(angles=own(5))
    with pytest.raises(TypeError, match="no binding `length`"):
        framework.function(PENDULUMS, 6, outputs=OUTPUTS)(length=own(6))


def test_jax_agrees_under_jit_grad_and_vmap():
    batch = jax.numpy.stack([INPUTS[0], 2 * INPUTS[0]])

    def transformed(energy):
        loss = jax.value_and_grad(lambda *inputs: energy(*inputs).sum(), (0, 1, 2))
        return jax.jit(jax.vmap(loss, (0, None, None)))(batch, *INPUTS[1:])

    for actual, expected in zip(
        *(jax.tree.leaves(transformed(each)) for each in (ours(trilerp.jax), theirs(jax.numpy))), strict=True
    ):
        assert_allclose(actual, expected, rtol=1e-4, atol=1e-6)


def test_the_frameworks_give_the_same_bits(place):
    leaves = [torch.tensor(each, device=place, requires_grad=True) for each in INPUTS]
    in_jax = jax.grad(lambda *inputs: ours(trilerp.jax)(*inputs).sum(), (0, 1, 2))(
        *map(jax.numpy.asarray, INPUTS)
    )
    for actual, expected in zip(
        torch.autograd.grad(ours(trilerp.torch)(*leaves).sum(), leaves), in_jax, strict=True
    ):
        assert_array_equal(actual.cpu(), expected)


@pytest.fixture
def example(monkeypatch):
    monkeypatch.delenv("TRILERP_DEVICE")
    return runpy.run_path(str(REPOSITORY / "examples/xray.py"))


def test_the_pose_is_found(example):
    volume, pose = (
        example["draw_phantom"](),
        torch.tensor([[[-0.2, 0.3, -0.35], [0.1, 0.15, -0.1]]], device=example["DEVICE"]),
    )
    assert (example["find_pose"](volume, example["project"](volume, pose)) - pose).abs().max() < 0.01


def test_the_volume_is_reconstructed(example):
    volume, poses = example["draw_phantom"](), example["orbit"]()
    assert (
        example["reconstruct"](example["project"](volume, poses), poses) - volume
    ).norm() < 0.15 * volume.norm()


def test_a_uniform_that_changes_after_the_call_keeps_its_value():
    kernel = Kernel("""var<storage> x: f32; var<uniform> gains: vec2f; var<storage, read_write> y: f32;
        @compute @workgroup_size(1) fn main() { y = x * gains.x; }""")

    def loss(framework, x):
        scaled, gains, total = framework.function(kernel, 1, outputs={"y": 1}), np.zeros(2), 0
        for gain in (1, 2, 3):
            gains[0] = gain
            total += scaled(x=x, gains=gains).sum()
        return total

    assert torch.func.grad(lambda x: loss(trilerp.torch, x))(torch.ones(1)) == 6
    assert jax.jit(jax.value_and_grad(lambda x: loss(trilerp.jax, x)))(jax.numpy.ones(1)) == (6, 6)

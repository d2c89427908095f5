"""What lies on a device: arrays and their views, textures and tables."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import trilerp
from trilerp import Array, DeviceTexture, Sampler, Table

GPUS = [each.name for each in trilerp.devices() if each.name.startswith("cuda") and not each.problem]
everywhere = pytest.mark.parametrize("device", ["interp", *GPUS])
add = trilerp.Kernel("""
    var<storage> src: array<vec2f>; var<storage, read_write> dst: array<vec2f>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { dst[id.x] += src[id.x]; }""")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.data(), arrays.array_shapes(min_dims=0, min_side=0), st.sampled_from(["u1", "f4", "c16", "i2,f4"]))
def test_views_read_and_write_as_numpys_do(data, shape, dtype):
    expected = np.arange(np.prod(shape, dtype=int)).reshape(shape).astype(dtype)
    array = Array(expected, "interp")
    first = data.draw(arrays.basic_indices(shape, allow_newaxis=True))
    view, ours = expected[(*first,) if isinstance(first, tuple) else first], array[first]
    assert ours.shape == np.shape(view) and ours.numpy().tobytes() == view.tobytes()
    array[first] = expected[first] = np.array(200).astype(dtype)
    assert array.numpy().tobytes() == expected.tobytes()


@everywhere
def test_views_bind_in_place_unless_they_overlap(device):
    array = Array(np.arange(13, dtype=np.float32), device)
    add.launch(2)(src=array[:4], dst=array[5:9])
    add.launch(2)(src=array[12:8:-1], dst=array[:8:2])
    assert array.numpy().tolist() == [12, 1, 13, 3, 14, 5, 16, 9, 11, 9, 10, 11, 12]
    array[1:] = array[:-1]
    assert array[:4].numpy().tolist() == [12, 12, 1, 13]
    with pytest.raises(ValueError, match="`dst` and `src` overlap"):
        add.launch(2)(src=array[:8:2], dst=array[6:10])


@pytest.mark.parametrize(
    ("index", "cause"),
    [(3, "outside an axis of 3"), ([0], "not list"), ((0, 0), "1 axes"), ("x", "no field")],
)
def test_a_wrong_index_is_refused(index, cause):
    with pytest.raises(IndexError, match=cause):
        Array([1, 2, 3], "interp")[index]


@everywhere
def test_a_texture_has_mip_levels_that_a_kernel_samples_and_writes(device):
    kernel = trilerp.Kernel(
        """var src: texture_2d<f32>; var smp: sampler; var<storage, read_write> out: vec4f;
        var dst: texture_storage_2d<rg32float, write>;
        @compute @workgroup_size(1) fn read() { out = textureSampleLevel(src, smp, vec2(0.25), 1.5); }
        @compute @workgroup_size(1) fn mark() { textureStore(dst, vec2(0), vec4(8.0, 9, 0, 0)); }""",
        "read",
    )
    planes, out = np.random.default_rng(0).random((2, 4, 4), np.float32), np.zeros(4, np.float32)
    texture = DeviceTexture(planes, device, levels="all", channel_axis=0)
    assert texture.levels == 3 and (texture.numpy() == planes).all()
    halved = planes.reshape(2, 2, 2, 2, 2).mean((2, 4))
    np.testing.assert_allclose(texture.level(1).numpy(), halved, 1e-6)
    kernel.with_entry("mark").launch(1)(dst=texture.level(2))
    kernel.launch(1, device=device)(src=texture, smp=Sampler("linear"), out=out)
    np.testing.assert_allclose(out[:2], (halved[:, 0, 0] + [8, 9]) / 2, 1e-6)
    texture.write(2 * planes)
    texture.generate_mipmaps()
    np.testing.assert_allclose(texture.level(1).numpy(), 2 * halved, 1e-6)
    with pytest.raises(ValueError, match=r"holds \(2, 4, 4\) of float32"):
        texture.write(planes[0])


@everywhere
def test_a_table_has_a_format_and_a_sampler_in_each_slot_even_between_replays(device):
    kernel = trilerp.Kernel("""
        var images: binding_array<texture_2d<f32>>; var samplers: binding_array<sampler>;
        var<storage, read_write> out: array<f32>;
        @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) {
            out[i] = textureSampleLevel(images[i], samplers[i], vec2(0.625, 0.5), 0.0).x;
        }""")
    table, out = Table(device), Array.zeros(3, np.float32, device)
    table.append(DeviceTexture(np.float32([[0, 4]]), device))
    table.set(2, DeviceTexture(np.uint8([[0, 255]]), device), Sampler("nearest"))
    with trilerp.record(device) as step:
        kernel.launch(3)(images=table, samplers=table, out=out)
    step.run()
    assert out.numpy().tolist() == [3, 0, 1]
    table.remove(0)
    table.set(1, DeviceTexture(np.int16([[7]]), device, reading="plain"))
    step.run()
    assert out.numpy().tolist() == [0, 7, 1] and len(table) == 3

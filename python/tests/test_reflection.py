"""What a kernel says of itself, its imports, and the types that a user's script sees."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import trilerp
from trilerp import Kernel

SOURCE = """
    struct Inner { flag: u32, turn: mat3x3f }
    struct Particle { age: u32, position: vec3f, @size(12) mass: f32, inner: Inner, trail: array<vec3f, 2> }
    struct Queue { count: atomic<u32>, items: array<vec2i> }
    var<storage, read_write> particles: array<Particle>;
    var<storage, read_write> queue: Queue;
    var<uniform> model: Particle;
    override side = 2u;
    @compute @workgroup_size(side, 3) fn copy() { particles[1] = model; particles[0].inner.turn[2].y = 5; }
    @compute @workgroup_size(1) fn push() { queue.items[atomicAdd(&queue.count, 1)] = vec2(i32(arrayLength(&queue.items))); }"""
kernel = Kernel(SOURCE, "copy")


def test_a_kernel_describes_itself():
    assert (kernel.entry, kernel.entries, kernel.workgroup_size) == ("copy", ["copy", "push"], (None, 3, 1))
    described = {name: (each.kind, each.required, each.written) for name, each in kernel.bindings.items()}
    assert described == {
        "particles": ("buffer", True, True),
        "queue": ("buffer", False, False),
        "model": ("uniform", True, False),
        "side": ("override", False, False),
    }


def test_a_struct_has_wgsls_layout_and_binds_as_it_is():
    dtype = kernel.dtype("Particle")
    assert [dtype.fields[name][1] for name in dtype.names] == [0, 16, 28, 48, 112] and dtype.itemsize == 144
    assert kernel.dtype("particles") == dtype and dtype["inner"]["turn"].shape == (3, 4)
    model, particles = np.zeros((), dtype), np.zeros(4, dtype)
    model["age"], model["mass"], model["trail"][:, :3], model["inner"]["turn"][1, :3] = 3, 0.5, 7, 2
    on_device = trilerp.Array(particles[::2], "interp")
    for given in particles[::2], on_device:
        kernel.launch(1)(particles=given, model=model, side=1)
    assert particles[2] == model and particles["inner"]["turn"][0, 2, 1] == 5
    assert (on_device.numpy() == particles[::2]).all() and on_device["mass"].numpy().tolist() == [0, 0.5]
    with pytest.raises(TypeError, match=r"`particles` holds array<Particle>.*each field by its name"):
        kernel.launch(1)(particles=np.zeros(2, "u4,3f4"), model=model)


def test_a_struct_may_end_in_an_array_of_any_length():
    queue = np.zeros((), kernel.dtype("Queue", 3))
    seconds = kernel.with_entry("push").launch(2).time(queue=queue)
    assert queue["count"] == 2 and queue["items"].tolist() == [[3, 3], [3, 3], [0, 0]] and seconds > 0


def test_each_trap_has_a_way_round():
    probe = Kernel("""
        var<uniform> m: mat3x2f; var src: texture_2d<f32>; var dst: texture_storage_2d<rg32float, write>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
            textureStore(dst, id.xy, vec4(m * vec3(vec2f(id.xy), textureLoad(src, id.xy, 0).x), 0, 0));
        }""")
    rows, image = np.float32([[1, 2, 3], [4, 5, 6]]), np.int16([[-1000, 40, 7], [1, 2, 3]])
    out = np.zeros((2, 3, 2), np.float32)
    probe.launch_over(image.shape)(
        m=trilerp.matrix(rows), src=trilerp.Texture(image, reading="plain"), dst=out
    )
    assert (out == np.dstack([*np.indices(image.shape)[::-1], image]) @ rows.T).all()


def test_imports_come_from_files_and_strings_and_a_pickle_holds_them(tmp_path):
    (tmp_path / "library/maths").mkdir(parents=True)
    (tmp_path / "library/maths/gain.wesl").write_text(
        "import constants::GAIN;\nfn gain(x: f32) -> f32 { return GAIN * x; }"
    )
    (tmp_path / "data.wgsl").write_text("var<storage, read_write> x: f32;")
    (tmp_path / "main.wesl").write_text("""import package::data::x; import lib::maths::gain::gain;
        @compute @workgroup_size(1) fn main() { x = gain(x); @if(adds) x += 1; }""")
    options = {"packages": {"lib": tmp_path / "library"}, "modules": {"constants": "const GAIN = 3.0;"}}
    pickles = [
        pickle.dumps(Kernel.from_file(tmp_path / "main.wesl", flags={"adds": adds}, **options))
        for adds in (False, True)
    ]
    (tmp_path / "library/maths/gain.wesl").write_text("\nfn gain(x: f32) -> f32 { return x * vec2u(); }")
    with pytest.raises(ValueError, match=r"(?s)vec2<u32>.*gain\.wesl:2"):
        Kernel.from_file(tmp_path / "main.wesl", **options)
    x = np.float32([1])
    for stored in pickles:
        pickle.loads(stored).launch(1)(x=x)
    assert x == 10


def test_a_users_script_passes_strict_type_checks(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "script.py").write_text("""
import numpy as np
from numpy.typing import NDArray
import trilerp
from trilerp import ndimage, primitives

def on_host(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    return ndimage.zoom(trilerp.resample(image, matrices=np.eye(3)[None]), 2, output=np.float32)

def from_list() -> NDArray[np.float64]:
    return ndimage.shift(input=[1.0, 2.0], shift=0.5)

def on_device(keys: trilerp.Array) -> trilerp.Array:
    return ndimage.rotate(primitives.sort_with_indices(primitives.sort(keys[1:]))[1], 30)

def timed(kernel: trilerp.Kernel) -> float:
    with trilerp.record() as step:
        kernel.launch_over((2, 3))(particles=np.zeros(4, kernel.dtype("Particle")))
    return sum(step.set(gain=2).time())

ndimage.zoom([1.0], 2, ordre=1)  # type: ignore[call-overload]
""")
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "script.py"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stdout


@pytest.mark.parametrize(
    ("inputs", "body", "expected"),
    [
        ("@builtin(global_invocation_index) i: u32", "c[i] = f32(i);", [0, 1, 2, 3]),
        ("all: Inputs", "c[all.index] = f32(all.workgroup);", [0, 0, 1, 1]),
        ("", "let k = 0; if k != 0 { c[0] = f32(7 / k); } c[1] = 1;", [0, 1, 0, 0]),
        ("", "c[0] = smoothstep(0.0, 1.0, 0.25);", [0.15625, 0, 0, 0]),
        ("all: Inputs", "c[all.index] = subgroupShuffleXor(f32(all.index), 1);", [1, 0, 3, 2]),
        ("", "var p = vec3(1.0, 2, 3); p.xy = p.yx; c[0] = p.x; c[1] = p.y;", [2, 1, 0, 0]),
        ("", "c[0] = above(5);", [8, 0, 0, 0]),
    ],
)
def test_what_browsers_accept_runs(inputs, body, expected):
    c = np.zeros(4, np.float32)
    Kernel(f"""
        struct Inputs {{ @builtin(global_invocation_index) index: u32, @builtin(workgroup_index) workgroup: u32 }}
        var<storage, read_write> c: array<f32>;
        fn above(x: f32) -> f32 {{ for (var p = 1.0; ; p *= 2) {{ if p >= x {{ return p; }} }} }}
        @compute @workgroup_size(2) fn main({inputs}) {{ {body} }}""").launch((2, 2))(c=c)
    assert c.tolist() == expected


def test_matrices_that_lack_their_padding_are_refused():
    launch = trilerp.Kernel("""var<storage> m: array<mat2x3f>; var<storage, read_write> out: f32;
        @compute @workgroup_size(1) fn main() { out = m[1][1].z; }""").launch(1)
    out, padded = np.zeros(1, "f4"), np.arange(32, dtype="f4").reshape(4, 2, 4)
    with pytest.raises(ValueError, match=r"pads to four.*\[\.\.\., 2, 4\]"):
        launch(m=padded[..., :3], out=out)
    launch(m=padded, out=out)
    assert out == padded[1, 1, 2]


def test_names_stay_beside_an_extension_that_no_kernel_uses():
    kernel = trilerp.Kernel("""enable wgpu_ray_query; @if(true) var<storage, read_write> out: f32;
        @compute @workgroup_size(1) fn main() { out = 1; }""")
    assert (list(kernel.entries), list(kernel.bindings)) == (["main"], ["out"])

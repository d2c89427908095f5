// Trilinear samples of a sparse shell, at points in rows or at random. benchmarks/nanovdb.cu has the same points.

override is_random: bool;
var<uniform> side: u32;
var src: texture_3d<f32>;
var smp: sampler;
var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var share = (vec3f((vec3(id.x) >> vec3(0, 8, 16)) & vec3(255)) + 0.25) / 256;
    if is_random {
        let mixed = id.x * vec3(0x9e3779b1, 0x85ebca77, 0xc2b2ae3d);
        share = vec3f(((mixed ^ (mixed >> vec3(15))) * 0x2c1b3c6d) >> vec3(20)) / 4096;
    }
    dst[id.x] = textureSampleLevel(src, smp, share * f32(side - 1) + 0.5, 0).x;
}

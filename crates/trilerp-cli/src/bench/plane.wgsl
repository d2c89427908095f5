// Resamples an image of one channel through an affine map.

struct Params {
    origin: vec2f,
    step_x: vec2f,
    step_y: vec2f,
    size: vec2u,
}

override side = 16u;

@group(0) @binding(0) var src: texture_2d<f32>;
@group(0) @binding(1) var smp: sampler;
@group(0) @binding(2) var<uniform> params: Params;
@group(0) @binding(3) var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(side, side)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= params.size) {
        return;
    }
    let uv = params.origin + params.step_x * f32(id.x) + params.step_y * f32(id.y);
    dst[id.y * params.size.x + id.x] = textureSampleLevel(src, smp, uv, 0.0).x;
}

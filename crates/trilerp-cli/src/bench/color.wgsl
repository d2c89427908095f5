// Resamples a colour image through an affine map.

struct Params {
    origin: vec2f,
    step_x: vec2f,
    step_y: vec2f,
    size: vec2u,
}

var src: texture_2d<f32>;
var smp: sampler;
var<uniform> params: Params;
var dst: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= params.size) {
        return;
    }
    let uv = params.origin + params.step_x * f32(id.x) + params.step_y * f32(id.y);
    textureStore(dst, id.xy, textureSampleLevel(src, smp, uv, 0.0));
}

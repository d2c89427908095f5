struct Params {
    direction: vec2f,
    size: vec2u,
    taps: u32,
    threshold: f32,
    saturation: f32,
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
    let uv = (vec2f(id.xy) + 0.5) / vec2f(params.size);
    var color = vec4f(0.0, 0.0, 0.0, 1.0);
    // The stages are called here.
    textureStore(dst, id.xy, color);
}

// The mean of a volume along parallel rays, each of `size.z` steps.

struct Params {
    origin: vec3f,
    step_x: vec3f,
    step_y: vec3f,
    step_z: vec3f,
    size: vec3u,
}

var src: texture_3d<f32>;
var smp: sampler;
var<uniform> params: Params;
var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= params.size.xy) {
        return;
    }
    let start = params.origin + params.step_x * f32(id.x) + params.step_y * f32(id.y);
    var sum = 0.0;
    for (var i = 0u; i < params.size.z; i++) {
        sum += textureSampleLevel(src, smp, start + params.step_z * f32(i), 0.0).x;
    }
    dst[id.y * params.size.x + id.x] = sum / f32(params.size.z);
}

// Resamples a volume through an affine map.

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
    if any(id >= params.size) {
        return;
    }
    let at = vec3f(id);
    let uvw = params.origin + params.step_x * at.x + params.step_y * at.y + params.step_z * at.z;
    dst[(id.z * params.size.y + id.y) * params.size.x + id.x] = textureSampleLevel(src, smp, uvw, 0.0).x;
}

// gradients: dst=src
var<storage> src: array<f32>;
var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    dst[id.x] = src[id.x] * src[id.x + 1];
}

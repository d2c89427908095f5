// Reads and writes each byte once, which no resampling can beat.

var<storage> src: array<vec4u>;
var<storage, read_write> dst: array<vec4u>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    dst[id.x] = src[id.x];
}

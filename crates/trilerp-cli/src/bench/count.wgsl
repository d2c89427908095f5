// The least that a launch can do and still be seen to have run.

var<storage, read_write> counts: array<u32>;
var<uniform> step: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    counts[id.x] += step;
}

var<storage> source: array<u32>;
var<storage, read_write> destination: array<u32>;

@compute @workgroup_size(256)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    var word = 0u;
    if id.x < arrayLength(&source) {
        word = source[id.x];
    }
    if id.x < arrayLength(&destination) {
        destination[id.x] = word;
    }
}

var larger: texture_3d<f32>;
var smaller: texture_storage_3d<rgba32float, write>;

// The share of tap `tap` in texel `at`. Halving an odd side takes three taps, the outer two in part.
fn weight(at: u32, tap: u32, taps: u32, side: u32) -> f32 {
    if taps < 3u {
        return 1.0 / f32(taps);
    }
    return f32(vec3u(side - at, side, at + 1u)[tap]) / f32(2u * side + 1u);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(smaller);
    if any(id >= size) {
        return;
    }
    let from_size = textureDimensions(larger);
    let halved = from_size != size;
    let taps = select(vec3u(1u), 2u + from_size % 2u, halved);
    let first = select(id, 2u * id, halved);
    var mean = vec4f();
    for (var z = 0u; z < taps.z; z++) {
        for (var y = 0u; y < taps.y; y++) {
            let row = weight(id.z, z, taps.z, size.z) * weight(id.y, y, taps.y, size.y);
            for (var x = 0u; x < taps.x; x++) {
                mean += textureLoad(larger, first + vec3u(x, y, z), 0) * (row * weight(id.x, x, taps.x, size.x));
            }
        }
    }
    textureStore(smaller, id, mean);
}

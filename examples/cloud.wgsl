// A cumulus cloud: a heap of spheres, worn into billows by cellular noise.
//
//     trilerp run examples/cloud.wgsl --out density=cloud.nvdb --size 320x224x256
//     trilerp render cloud.nvdb

var density: texture_storage_3d<r32float, write>;

// Centres and radii, where the volume is 2 wide.
const HEAP = array(
    vec4(0.0, -0.22, 0.0, 0.4), vec4(-0.42, -0.3, 0.08, 0.3), vec4(0.45, -0.3, -0.05, 0.3),
    vec4(0.08, 0.12, -0.05, 0.3), vec4(-0.22, 0.0, 0.05, 0.24), vec4(0.17, 0.36, -0.02, 0.17),
    vec4(-0.7, -0.38, 0.0, 0.16), vec4(0.72, -0.38, 0.08, 0.15), vec4(0.2, -0.33, 0.38, 0.22),
    vec4(-0.15, -0.33, -0.4, 0.24), vec4(0.38, -0.04, 0.02, 0.18), vec4(-0.25, -0.36, 0.38, 0.17),
);

fn jitter(cell: vec3i) -> vec3f {
    var bits = bitcast<vec3u>(cell) * 1664525 + 1013904223;
    for (var turn = 0; turn < 2; turn++) {
        bits.x += bits.y * bits.z;
        bits.y += bits.z * bits.x;
        bits.z += bits.x * bits.y;
        bits ^= bits >> vec3(16);
    }
    return vec3f(bits >> vec3(8)) / 16777216.0;
}

// The squared distance to the nearest of some scattered points: round bumps with creases between them.
fn billows(point: vec3f) -> f32 {
    var nearest = 1.0;
    for (var index = 0; index < 27; index++) {
        let cell = vec3i(floor(point)) + vec3(index, index / 3, index / 9) % 3 - 1;
        let offset = vec3f(cell) + jitter(cell) - point;
        nearest = min(nearest, dot(offset, offset));
    }
    return nearest;
}

@compute @workgroup_size(8, 8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(density);
    if any(id >= size) {
        return;
    }
    let point = (2 * vec3f(id) + 1 - vec3f(size)) / f32(size.x);
    var depth = -1.0;
    for (var index = 0; index < 12; index++) {
        depth = max(depth, HEAP[index].w - distance(point, HEAP[index].xyz));
    }
    // The base is flat.
    depth = min(depth, 2.5 * (point.y + 0.47));
    for (var scale = 5.5; scale < 100 && abs(depth) < 0.8 / scale; scale *= 2.3) {
        depth += (0.36 - billows(point * scale)) * 0.62 / scale;
    }
    textureStore(density, id, vec4(saturate(depth / 0.025)));
}

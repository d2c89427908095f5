// X-rays of a volume that fills the cube from -1 to 1, one for each pose. Nothing here is written for gradients.

struct Pose {
    // The volume's turn about each axis, and then its shift.
    angles: vec3f,
    shift: vec3f,
}

var volume: texture_3d<f32>;
var smp: sampler;
var<storage> poses: array<Pose>;
var pictures: texture_storage_3d<r32float, write>;

const STEPS = 64u;
const SOURCE = vec3f(0.0, 0.0, -4.0);

fn turned(point: vec2f, angle: f32) -> vec2f {
    return mat2x2(cos(angle), sin(angle), -sin(angle), cos(angle)) * point;
}

fn in_volume(point: vec3f, pose: Pose) -> vec3f {
    var p = point - pose.shift;
    p = vec3(p.x, turned(p.yz, pose.angles.x));
    p = vec3(turned(p.zx, pose.angles.y), p.y).yzx;
    p = vec3(turned(p.xy, pose.angles.z), p.z);
    return 0.5 * p + 0.5;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = 2.0 * (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(pictures).xy) - 1.0;
    let ray = normalize(vec3(pixel, 0.0) - SOURCE);
    let near = in_volume(SOURCE + 3.0 * ray, poses[id.z]);
    let far = in_volume(SOURCE + 5.0 * ray, poses[id.z]);
    var depth = 0.0;
    for (var step = 0u; step < STEPS; step++) {
        depth += textureSampleLevel(volume, smp, mix(near, far, (f32(step) + 0.5) / f32(STEPS)), 0.0).x;
    }
    textureStore(pictures, id, vec4(1.0 - exp(-2.0 * depth / f32(STEPS))));
}

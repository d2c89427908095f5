// The scene's settings, random numbers, the sky and the ground.
enable wgpu_binding_array;

struct Scene {
    // The eye, and the steps from it to the picture's centre, right edge and top edge.
    camera: mat4x3f,
    // From the scene to the volume's normalised coordinates, less a half.
    to_volume: mat3x3f,
    sun: vec3f,
    sunlight: f32,
    // From a voxel's value to extinction, and the most that it may be.
    gain: f32,
    densest: f32,
    albedo: f32,
    anisotropy: f32,
    has_ground: u32,
    ground: f32,
    is_grey: u32,
    size: vec2u,
    samples: u32,
    seed: u32,
}

var<uniform> scene: Scene;
var environment: texture_2d<f32>;
var around: sampler;
var materials: binding_array<texture_2d<f32>>;
var material_samplers: binding_array<sampler>;
var picture: texture_storage_2d<rgba32float, write>;
var<uniform> material: u32;

const PI = 3.14159265;
const FAR = 1e9;
const SUN_COLOUR = vec3(1.0, 0.9, 0.76);
const MATERIALS = 4u;

var<private> state: u32;

// PCG's output function.
fn hash(word: u32) -> u32 {
    let mixed = ((word >> ((word >> 28) + 4)) ^ word) * 277803737;
    return (mixed >> 22) ^ mixed;
}

fn share_of(word: u32) -> f32 {
    return f32(word >> 8) / 16777216.0;
}

// From 0 up to, but not including, 1.
fn random() -> f32 {
    state = state * 747796405 + 2891336453;
    return share_of(hash(state));
}

fn hash_cell(cell: vec2i) -> u32 {
    return hash(bitcast<u32>(cell.x) * 0x9e3779b1 + hash(bitcast<u32>(cell.y) * 0x85ebca77 + 1));
}

fn sky(direction: vec3f) -> vec3f {
    let at = vec2(0.5 + atan2(direction.x, -direction.z) / (2 * PI), acos(clamp(direction.y, -1, 1)) / PI);
    // One bad texel should spoil no pixel. A NaN counts as 0.
    let light = min(max(textureSampleLevel(environment, around, at, 0), vec4(0)), vec4(1e9));
    return select(light.rgb, light.rrr, scene.is_grey != 0);
}

// A field of the patchwork, and a point in it.
struct Field {
    material: u32,
    shade: f32,
    at: vec2f,
}

fn field_at(point: vec3f) -> Field {
    var at = mat2x2(0.8, 0.6, -0.6, 0.8) * point.xz * vec2(3.5, 4.8);
    at += 0.3 * sin(0.7 * at.yx);
    at.x += 3 * share_of(hash_cell(vec2(0, i32(floor(at.y)))));
    let bits = hash_cell(vec2i(floor(at)));
    let is_hedge = any(fract(at) < vec2(0.035, 0.05));
    let crop = select(bits % MATERIALS, MATERIALS - 1, is_hedge);
    return Field(crop, 0.75 + 0.5 * share_of(bits), select(at, at.yx, (bits & 16) != 0));
}

fn ground_colour(point: vec3f) -> vec3f {
    let field = field_at(point);
    return field.shade * textureSampleLevel(materials[field.material], material_samplers[field.material], field.at, 0).rgb;
}

// Smooth noise that repeats after `period` cells.
fn mottle(at: vec2f, period: i32) -> f32 {
    let cell = vec2i(floor(at * f32(period)));
    let weight = smoothstep(vec2(0.0), vec2(1.0), fract(at * f32(period)));
    var corners: vec4f;
    for (var corner = 0; corner < 4; corner++) {
        corners[corner] = share_of(hash_cell((cell + vec2(corner % 2, corner / 2)) % period));
    }
    let rows = mix(corners.xz, corners.yw, weight.x);
    return mix(rows.x, rows.y, weight.y);
}

// Meadow, wheat, ploughed earth and woods.
@compute @workgroup_size(8, 8)
fn paint_material(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(picture)) {
        return;
    }
    let at = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(picture));
    let colour = array(vec3(0.07, 0.13, 0.025), vec3(0.3, 0.22, 0.06), vec3(0.13, 0.085, 0.045), vec3(0.025, 0.06, 0.02));
    let furrows = array(0.0, 0.12, 0.3, 0.0)[material] * sin(2 * PI * 9 * at.x);
    let blotches = array(0.4, 0.25, 0.25, 1.2)[material] * (mottle(at, 3) + mottle(at, 16) - 1);
    textureStore(picture, id.xy, vec4(colour[material] * max(1 + furrows + blotches, 0.2), 1));
}

// Blue that pales toward the horizon, and haze below it.
@compute @workgroup_size(4, 16)
fn paint_sky(@builtin(global_invocation_id) id: vec3u) {
    let height = max(cos(PI * (f32(id.y) + 0.5) / f32(textureDimensions(picture).y)), 0);
    let blue = mix(vec3(0.04, 0.12, 0.42), vec3(0.13, 0.3, 0.66), exp(-4 * height));
    textureStore(picture, id.xy, vec4(mix(blue, vec3(0.55, 0.64, 0.76), exp(-12 * height)), 1));
}

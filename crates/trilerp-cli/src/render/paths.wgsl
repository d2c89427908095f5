// The stages of a bounce. Paths move between two buffers, so that each stage writes side by side.

struct Path {
    origin: vec3f,
    // After `extend`, its top two bits say what the path met.
    pixel: u32,
    direction: vec3f,
    state: u32,
    weight: vec3f,
    // The pixel's paths that have ended, times `MOST_BOUNCES`, plus this one's bounces.
    count: u32,
}

var<storage, read_write> shaded: array<Path>;
var<storage, read_write> extended: array<Path>;
// After `shade`, whether each path lives. After `extend`, what it met.
var<storage, read_write> marks: array<u32>;
// The paths that a stage takes: the live ones, or the same sorted by what they met.
var<storage> indices: array<u32>;
var<storage> live: u32;
var<storage, read_write> film: array<vec4f>;
// The share of each pixel's paths that have ended.
var<storage, read_write> ended: array<f32>;
var<uniform> maps_tones: u32;

const SKY = 0u;
const MEDIUM = 1u;
const GROUND = 2u;
const NO_PATH = 0xffffffffu;
const MOST_BOUNCES = 4096u;
// The distance at which haze hides most of the ground.
const VISIBILITY = 14.0;

fn camera_path(pixel: u32, sample: u32) -> Path {
    state = hash(pixel + hash(sample + hash(scene.seed + 1)));
    let at = vec2f(vec2(pixel % scene.size.x, pixel / scene.size.x)) + vec2(random(), random());
    let offset = 2 * at / vec2f(scene.size) - 1;
    let direction = normalize(scene.camera * vec4(0, 1, offset.x, -offset.y));
    return Path(scene.camera[0], pixel, direction, state, vec3(1), sample * MOST_BOUNCES);
}

@compute @workgroup_size(64)
fn begin(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&marks) {
        shaded[id.x] = camera_path(id.x, 0);
        marks[id.x] = 1;
    }
}

// Moves each path to whatever it meets next.
@compute @workgroup_size(64)
fn extend(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= live {
        if id.x < arrayLength(&marks) {
            marks[id.x] = NO_PATH;
        }
        return;
    }
    var path = shaded[indices[id.x]];
    state = path.state;
    var to_ground = FAR;
    if scene.has_ground != 0 && path.direction.y < 0 && path.origin.y > scene.ground {
        to_ground = (scene.ground - path.origin.y) / path.direction.y;
    }
    let to_collision = fly(path.origin, path.direction, to_ground, true).distance;
    path.origin += min(to_collision, to_ground) * path.direction;
    var kind = SKY;
    if to_collision < FAR {
        kind = MEDIUM;
    } else if to_ground < FAR {
        kind = GROUND + field_at(path.origin).material;
    }
    path.state = state;
    path.pixel |= min(kind, GROUND) << 30;
    extended[id.x] = path;
    marks[id.x] = kind;
}

// A direction at this cosine from `axis`.
fn random_around(axis: vec3f, cosine: f32) -> vec3f {
    let side = normalize(cross(axis, select(vec3(1.0, 0, 0), vec3(0.0, 1, 0), abs(axis.x) > 0.5)));
    let angle = 2 * PI * random();
    let sine = sqrt(max(1 - cosine * cosine, 0));
    return normalize(cosine * axis + sine * (cos(angle) * side + sin(angle) * cross(axis, side)));
}

// Adds the light that reaches each path, and scatters it or starts the pixel's next.
@compute @workgroup_size(64)
fn shade(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= live {
        if id.x < arrayLength(&marks) {
            marks[id.x] = 0;
        }
        return;
    }
    var path = extended[indices[id.x]];
    let kind = path.pixel >> 30;
    path.pixel &= 0x3fffffff;
    state = path.state;
    var light = vec3f();
    var toward_sun = 0.0;
    if kind == SKY {
        light = path.weight * sky(path.direction);
        path.weight = vec3(0);
    } else if kind == MEDIUM {
        path.weight *= scene.albedo;
        toward_sun = phase(dot(path.direction, scene.sun));
        path.direction = random_around(path.direction, random_phase_cosine());
    } else {
        let clarity = exp(-length(path.origin.xz) / VISIBILITY);
        light = (1 - clarity) * path.weight * sky(path.direction);
        path.weight *= clarity * ground_colour(path.origin);
        toward_sun = scene.sun.y / PI;
        path.direction = random_around(vec3(0, 1, 0), sqrt(1 - random()));
    }
    if toward_sun * scene.sunlight > 0 && (scene.sun.y > 0 || scene.has_ground == 0) {
        light += path.weight * SUN_COLOUR * (scene.sunlight * toward_sun * fly(path.origin, scene.sun, FAR, false).transmittance);
    }
    film[path.pixel] += vec4(light, 0);

    let survival = min(2 * max(max(path.weight.r, path.weight.g), path.weight.b), 1);
    let has_ended = random() >= survival || path.count % MOST_BOUNCES == MOST_BOUNCES - 1;
    let sample = path.count / MOST_BOUNCES + u32(has_ended);
    if has_ended {
        ended[path.pixel] = f32(sample) / f32(scene.samples);
        path = camera_path(path.pixel, sample);
    } else {
        path = Path(path.origin, path.pixel, path.direction, state, path.weight / survival, path.count + 1);
    }
    shaded[id.x] = path;
    marks[id.x] = u32(sample < scene.samples);
}

@compute @workgroup_size(8, 8)
fn develop(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= scene.size) {
        return;
    }
    let light = film[id.y * scene.size.x + id.x].rgb / f32(scene.samples);
    // A shoulder, so that bright parts keep their shape.
    textureStore(picture, id.xy, vec4(select(light, tanh(1.15 * light), maps_tones != 0), 1));
}

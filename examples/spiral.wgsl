// Wraps an image around glazed coils that wind out of one point and into another.
//
//     trilerp run examples/spiral.wgsl --in tile=examples/tile.png --out picture=spiral.png --size 1280x720
//
// Try a photograph as the tile, `--sampler smp=catmull-rom,repeat`, or `--set coils=3`.

var tile: texture_2d<f32>;
var smp: sampler;
var picture: texture_storage_2d<rgba8unorm, write>;

// Once around a pole, a path crosses `coils` coils and moves `pitch` of their widths along them.
// Whole numbers leave no seam.
override coils = 2.0;
override pitch = 9.0;

const TURN = 6.283185307;
const POLE = vec2f(0.47, -0.1);
const SUN = vec3f(-0.492, -0.640, 0.590);
const SKY = vec3f(0.621, 0.777, 0.104);

// The product of two complex numbers.
fn times(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn conjugate(a: vec2f) -> vec2f {
    return vec2f(a.x, -a.y);
}

fn glaze(at: vec2f) -> vec3f {
    let color = textureSampleLevel(tile, smp, fract(at), 0.0).rgb;
    return color * color;
}

// The light that leaves the point `z` of the complex plane.
fn shade(z: vec2f) -> vec3f {
    // log((z - POLE) / (z + POLE)) unrolls the plane into a strip, and keeps every angle. In the strip,
    // turned by `twist`, the coils are straight: x runs along them and y across.
    let a = z - POLE;
    let b = z + POLE;
    let ratio = times(a, conjugate(b));
    let twist = vec2f(coils, -pitch) / TURN;
    let strip = times(twist, vec2f(0.5 * log(dot(a, a) / dot(b, b)), atan2(ratio.y, ratio.x)));
    let along = normalize(times(times(a, b), conjugate(times(twist, POLE))));

    // Each coil is a half cylinder, on which the tile's brighter parts stand out.
    let across = 2.0 * fract(strip.y) - 1.0;
    let height = sqrt(1.0 - 0.98 * across * across);
    let at = vec2f(2.0 * strip.x, 0.5 + 4.8 * asin(across) / TURN);
    let color = glaze(at);
    let relief = vec2f(glaze(at + vec2f(0.004, 0.0)).r, glaze(at + vec2f(0.0, 0.004)).r) - color.r;
    let normal = normalize(vec3f(times(vec2f(0.0, across) - relief * height, along), height));

    let sun = saturate(dot(normal, SUN));
    let sky = saturate(dot(normal, SKY));
    let light = vec3f(0.04, 0.055, 0.1) + sun * sun * vec3f(2.0, 1.75, 1.35) + sky * sky * sky * vec3f(0.1, 0.35, 0.6);
    let gloss = 1.1 * exp(220.0 * (dot(normal, normalize(SUN + vec3f(0.0, 0.0, 1.0))) - 1.0));
    let shadow = smoothstep(0.2, 1.0, height) * 1.1 / (1.0 + 1.2 * dot(z, z) * dot(z, z));

    // A glow at the poles hides the tiles that are smaller than a pixel.
    let to_poles = length(a) * length(b);
    let glow = 0.0006 * exp(-6.0 * to_poles) / (to_poles * to_poles + 0.0001);
    return (color * light + gloss) * shadow + glow * vec3f(1.0, 0.6, 0.22);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(picture)) {
        return;
    }
    let size = vec2f(textureDimensions(picture));
    var light = vec3f();
    for (var i = 0.0; i < 4.0; i += 1.0) {
        let within = fract(vec2f(0.125, 0.375) + i * vec2f(0.25, 0.5) + vec2f(0.0, 0.25) * floor(i / 2.0));
        light += shade((vec2f(id.xy) + within - 0.5 * size) / size.y) / 4.0;
    }
    textureStore(picture, id.xy, vec4f(sqrt(1.0 - exp(-1.5 * light)), 1.0));
}

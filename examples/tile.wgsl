// Draws tile.png: a glazed star pattern that repeats with no seam.
//
//     trilerp run examples/tile.wgsl --out tile=examples/tile.png:256x256

var tile: texture_storage_2d<rgba8unorm, write>;

const TURN = 6.283185307;
const HALF_DIAGONAL = 0.707106781;
const RED = vec3f(0.80, 0.18, 0.10);
const IVORY = vec3f(0.96, 0.93, 0.84);

// The signed distance to a star whose tips lie at `reach`, and whose sides slant inwards by `slant` turns.
fn star(p: vec2f, tips: f32, phase: f32, reach: f32, slant: f32) -> f32 {
    let angle = abs(fract(atan2(p.y, p.x) / TURN * tips + phase + 0.5) - 0.5) * TURN / tips;
    return length(p) * cos(angle - slant * TURN) - reach * cos(slant * TURN);
}

// Lays `paint` over `color` where `distance` is negative, with an edge one texel wide.
fn cover(color: vec3f, paint: vec3f, distance: f32) -> vec3f {
    return mix(color, paint, saturate(0.5 - distance * f32(textureDimensions(tile).x)));
}

// A gold band with a dark outline, along the line where `distance` is zero.
fn band(color: vec3f, distance: f32, width: f32) -> vec3f {
    let across = saturate(abs(distance) / width);
    let gold = mix(vec3f(1.0, 0.87, 0.52), vec3f(0.72, 0.46, 0.12), across * across);
    let outlined = cover(color, vec3f(0.05, 0.04, 0.07), abs(distance) - width - 0.006);
    return cover(outlined, gold, abs(distance) - width);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(tile)) {
        return;
    }
    // An octagon fills the tile but for its corners, and a star stands in each.
    let p = abs((vec2f(id.xy) + 0.5) / vec2f(textureDimensions(tile)) - 0.5);
    let large = star(p, 8.0, 0.0, 0.5, 3.0 / 16.0);
    let small = star(0.5 - p, 4.0, 0.5, HALF_DIAGONAL - 0.5, 3.0 / 16.0);
    let lattice = select(small, large, p.x + p.y < HALF_DIAGONAL);
    let heart = star(p, 8.0, 0.5, 0.17, 1.0 / 8.0);

    var color = mix(vec3f(0.0, 0.36, 0.48), vec3f(0.02, 0.60, 0.62), smoothstep(0.0, 0.07, lattice));
    color = cover(color, mix(vec3f(0.10, 0.25, 0.68), vec3f(0.03, 0.08, 0.34), smoothstep(-0.1, 0.0, large)), large);
    color = cover(color, RED, small);
    color = band(cover(color, IVORY, heart), heart, 0.007);
    color = cover(color, RED, star(p, 8.0, 0.0, 0.105, 3.0 / 16.0));
    textureStore(tile, id.xy, vec4f(band(color, lattice, 0.014), 1.0));
}

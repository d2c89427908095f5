// Draws the chart of filters and address modes in docs/sampling.md, which has the command.

var texels: texture_2d<f32>;
var chart: texture_storage_2d<rgba8unorm, write>;

var nearest: sampler;
var linear: sampler;
var bspline: sampler;
var catmull: sampler;
var keys: sampler;

var clamped: sampler;
var repeated: sampler;
var mirrored: sampler;
var mirrored101: sampler;
var bordered: sampler;

// Lengths in pixels.
const PANEL = 144.0;
const GRAPH = 80.0;
const GAP = 12.0;

// The graphs follow the red channel along the third of the texture's four rows.
const GRAPHED_ROW = 2.5 / 4.0;

const PAPER = vec3f(1.0);
const INK = vec3f(0.1, 0.1, 0.15);

fn read(how: sampler, uv: vec2f) -> vec3f {
    return textureSampleLevel(texels, how, uv, 0.0).rgb;
}

fn filtered(column: i32, uv: vec2f) -> vec3f {
    return array(read(nearest, uv), read(linear, uv), read(bspline, uv), read(catmull, uv), read(keys, uv))[column];
}

fn addressed(column: i32, uv: vec2f) -> vec3f {
    return array(
        read(clamped, uv), read(repeated, uv), read(mirrored, uv), read(mirrored101, uv), read(bordered, uv),
    )[column];
}

// How far below the top of a graph a filter's value lies, at `x` pixels from its left.
fn curve(column: i32, x: f32) -> f32 {
    return GRAPH * (1.1 - filtered(column, vec2(x / PANEL, GRAPHED_ROW)).r) / 1.15;
}

// The area under a filter's curve, and a dot for each texel.
fn graph(column: i32, at: vec2f) -> vec3f {
    let area = mix(vec3f(0.95), vec3f(0.91, 0.58, 0.5), saturate(at.y - curve(column, at.x) + 0.5));
    let texel = PANEL / f32(textureDimensions(texels).x);
    let centre = (floor(at.x / texel) + 0.5) * texel;
    return mix(INK, area, saturate(distance(at, vec2(centre, curve(0, centre))) - 2.5));
}

// Three by three times the texture's extent, with a frame around the texture itself.
fn surroundings(column: i32, at: vec2f) -> vec3f {
    let from_middle = abs(at - PANEL / 2.0);
    let is_frame = abs(max(from_middle.x, from_middle.y) - PANEL / 6.0) < 1.0;
    return select(addressed(column, 3.0 * at / PANEL - 1.0), PAPER, is_frame);
}

fn is_within(at: vec2f, height: f32) -> bool {
    return all(at >= vec2f()) && all(at < vec2(PANEL, height));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(chart)) {
        return;
    }
    let pixel = vec2f(id.xy) + 0.5;
    let column = i32(pixel.x / (PANEL + GAP));
    let top = pixel - vec2(f32(column) * (PANEL + GAP), 0.0) - GAP;
    let middle = top - vec2(0.0, PANEL + GAP);
    let bottom = middle - vec2(0.0, GRAPH + GAP);

    var color = PAPER;
    if is_within(top, PANEL) {
        color = filtered(column, top / PANEL);
    } else if is_within(middle, GRAPH) {
        color = graph(column, middle);
    } else if is_within(bottom, PANEL) {
        color = surroundings(column, bottom);
    }
    textureStore(chart, id.xy, vec4(color, 1.0));
}

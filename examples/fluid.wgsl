// The passes of a solver for an incompressible fluid. Lengths are in cells, and times in steps.

var velocity: texture_2d<f32>;
var dye: texture_2d<f32>;
var pressure: texture_2d<f32>;
var divergence: texture_2d<f32>;
var smp: sampler;
var result: texture_storage_2d<rgba32float, write>;

// Where a jet enters, as a share of the grid, and what it brings.
struct Jet { at: vec2f, velocity: vec2f, colour: vec3f }
var<uniform> jet: Jet;

// Past an edge, the last cell repeats.
fn at(field: texture_2d<f32>, cell: vec2i) -> vec4f {
    return textureLoad(field, clamp(cell, vec2(0), vec2i(textureDimensions(field)) - 1), 0);
}

fn carried(field: texture_2d<f32>, cell: vec2u) -> vec4f {
    return textureSampleLevel(field, smp, vec2f(cell) + 0.5 - at(velocity, vec2i(cell)).xy, 0.0);
}

fn share_of_jet(cell: vec2u) -> f32 {
    let away = (vec2f(cell) + 0.5) / vec2f(textureDimensions(result)) - jet.at;
    return max(0.0, 1 - 800 * dot(away, away));
}

@compute @workgroup_size(8, 8)
fn carry_velocity(@builtin(global_invocation_id) id: vec3u) {
    textureStore(result, id.xy, vec4(mix(carried(velocity, id.xy).xy, jet.velocity, share_of_jet(id.xy)), 0, 0));
}

@compute @workgroup_size(8, 8)
fn carry_dye(@builtin(global_invocation_id) id: vec3u) {
    textureStore(result, id.xy, vec4(mix(carried(dye, id.xy).rgb, jet.colour, share_of_jet(id.xy)), 0));
}

@compute @workgroup_size(8, 8)
fn diverge(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    let along_x = at(velocity, cell + vec2(1, 0)).x - at(velocity, cell - vec2(1, 0)).x;
    let along_y = at(velocity, cell + vec2(0, 1)).y - at(velocity, cell - vec2(0, 1)).y;
    textureStore(result, id.xy, vec4(0.5 * (along_x + along_y)));
}

// Left, right, above and below.
fn pressures_around(cell: vec2i) -> vec4f {
    return vec4(
        at(pressure, cell - vec2(1, 0)).x,
        at(pressure, cell + vec2(1, 0)).x,
        at(pressure, cell - vec2(0, 1)).x,
        at(pressure, cell + vec2(0, 1)).x,
    );
}

// One of Jacobi's iterations towards the pressure that cancels the divergence.
@compute @workgroup_size(8, 8)
fn relax(@builtin(global_invocation_id) id: vec3u) {
    let around = pressures_around(vec2i(id.xy));
    textureStore(result, id.xy, vec4(0.25 * (around.x + around.y + around.z + around.w - at(divergence, vec2i(id.xy)).x)));
}

@compute @workgroup_size(8, 8)
fn project(@builtin(global_invocation_id) id: vec3u) {
    let around = pressures_around(vec2i(id.xy));
    textureStore(result, id.xy, vec4(at(velocity, vec2i(id.xy)).xy - 0.5 * (around.yw - around.xz), 0, 0));
}

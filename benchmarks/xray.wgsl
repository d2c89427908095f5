// Rays through a volume, between ends in a cube from -1 to 1.

var volume: texture_3d<f32>;
var smp: sampler;
var<storage> ends: array<array<f32, 6>>;
var<uniform> steps: u32;
var picture: texture_storage_2d<r32float, write>;

fn density_at(pixel: vec2u, step: u32) -> f32 {
    let e = ends[pixel.y * textureDimensions(picture).x + pixel.x];
    let half = 0.5 * vec3f(textureDimensions(volume) - 1u);
    let start = (vec3(e[0], e[1], e[2]) + 1.0) * half + 0.5;
    let stride = vec3(e[3] - e[0], e[4] - e[1], e[5] - e[2]) * half / f32(steps);
    return textureSampleLevel(volume, smp, start + (f32(step) + 0.5) * stride, 0.0).x;
}

@compute @workgroup_size(16, 16)
fn xray(@builtin(global_invocation_id) id: vec3u) {
    var sum = 0.0;
    for (var step = 0u; step < steps; step++) {
        sum += density_at(id.xy, step);
    }
    textureStore(picture, id.xy, vec4(sum));
}

// The volume glows as brightly as it is dense, and hides what lies behind.
@compute @workgroup_size(16, 16)
fn absorb(@builtin(global_invocation_id) id: vec3u) {
    var light = 0.0;
    var clear = 1.0;
    for (var step = 0u; step < steps; step++) {
        let density = density_at(id.xy, step);
        let passed = exp(-4.0 / f32(steps) * density);
        light += clear * (1.0 - passed) * density;
        clear *= passed;
    }
    textureStore(picture, id.xy, vec4(light));
}

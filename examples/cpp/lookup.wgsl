// A renderer's texture lookup, and nothing else of trilerp. lookup.cpp calls it.

struct Placement {
    scale: vec2f,
    angle: f32,
}

fn lookup(image: texture_2d<f32>, smp: sampler, placement: Placement, uv: vec2f) -> vec4f {
    let c = cos(placement.angle);
    let s = sin(placement.angle);
    return textureSampleLevel(image, smp, mat2x2(c, s, -s, c) * (uv * placement.scale), 0.0);
}

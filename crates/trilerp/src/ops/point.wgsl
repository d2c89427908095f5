// Sampling at index coordinates. `kernels.rs` declares `AXES`, `Real`, `source` and `blend`.

alias Point = vec3<f64>;

// The farthest texel that the sampler's core takes: 2^31 - 128.
const REACH = Point(2147483520.0);

var its_sampler: sampler;

fn sample_at(point: Point) -> vec4<Real> {
    let near = clamp(select(Point(), point, point == point), -REACH, REACH);
    let texel = floor(near);
    return blend(vec3i(texel), vec3<Real>(near - texel));
}

// From a coordinate to the texels that a filter reads along one axis.

// The largest f32 that leaves an i32 room for the taps.
const FARTHEST = 2147483520.0f;
// No tap, with any offset, lies this far from its point.
const REACH = 16.0f;

// Where a point lies on one axis.
struct Point {
    // The texel whose centre is at or before the point; for `nearest`, the texel that holds it.
    texel: i32,
    // How far past that centre it is, 0 to 1.
    fraction: Real,
    // `texel + 1` and the coordinate itself, for the texture unit, which takes floats.
    corner: f32,
    position: f32,
}

// `coordinate` counts texels. Any value gives a defined point.
fn locate(coordinate: f32, side: i32, offset: i32, kind: u32, mode: u32) -> Point {
    var position = select(0.0, coordinate, coordinate == coordinate);
    let is_flat_below_zero = (mode == CLAMP) & (kind <= LINEAR) & (offset == 0);
    if (mode == CLAMP) | (mode == BORDER) {
        // Further out, every tap reads the same. Where that holds from 0 down, `max` also disposes of a NaN.
        position = select(max(position, -REACH), max(coordinate, 0.0), is_flat_below_zero);
        position = min(position, min(fma(f32(side), 2.0, REACH), FARTHEST));
    } else {
        position = clamp(position, -FARTHEST, FARTHEST);
    }
    // Just under a half is added, so that an odd integer past 2^23 is not rounded up. Only at -0.5 does the sum
    // stay short. The subtraction is exact.
    let corner = select(floor(position + 0.49999997), 0.0, (position == -0.5) & !is_flat_below_zero);
    let fraction = (position - corner) + 0.5;
    let texel = select(i32(corner) - 1, i32(floor(position)), kind == NEAREST) + offset;
    if offset != 0 {
        return Point(texel, Real(fraction), corner + f32(offset), position + f32(offset));
    }
    return Point(texel, Real(fraction), corner, position);
}

// The number of texels after which a mode starts again.
fn period_of(side: i32, mode: u32) -> u32 {
    let length = u32(side);
    return select(select(max(2u * length - 2u, 1u), 2u * length, mode == MIRROR_REPEAT), length, mode == REPEAT);
}

fn is_periodic(mode: u32) -> bool {
    return (mode != CLAMP) & (mode != BORDER);
}

fn modulo(index: i32, period: u32) -> u32 {
    let remainder = u32(index ^ (index >> 31u)) % period;
    return select(remainder, period - 1u - remainder, index < 0);
}

// The same point, from an index coordinate that is already split.
fn locate_index(texel: i32, fraction: Real, side: i32, kind: u32, mode: u32) -> Point {
    // The texture unit needs a number that an f32 holds.
    var near = f32(clamp(texel, -i32(REACH), side + i32(REACH)));
    if is_periodic(mode) {
        near = f32(modulo(texel, period_of(side, mode)));
    }
    let held = texel + i32((kind == NEAREST) & (fraction >= 0.5));
    return Point(held, fraction, near + 1.0, near + (f32(fraction) + 0.5));
}

// Four texels in a row.
struct Taps {
    // Always in range.
    index: vec4i,
    // Where the border colour takes the texel's place.
    outside: vec4<bool>,
}

fn next_in_period(step: u32, period: u32) -> u32 {
    return select(step + 1u, 0u, step + 1u == period);
}

fn taps_from(first: i32, side: i32, mode: u32) -> Taps {
    if !is_periodic(mode) {
        let wanted = vec4(first) + vec4i(0, 1, 2, 3);
        let index = clamp(wanted, vec4i(), vec4(side - 1));
        return Taps(index, (bitcast<vec4u>(wanted) >= vec4(u32(side))) & vec4(mode == BORDER));
    }
    let period = period_of(side, mode);
    let a = modulo(first, period);
    let b = next_in_period(a, period);
    let c = next_in_period(b, period);
    let steps = vec4(a, b, c, next_in_period(c, period));
    let mirrored = vec4(period - u32(mode == MIRROR_REPEAT)) - steps;
    let is_forward = (steps < vec4(u32(side))) | vec4(mode == REPEAT);
    return Taps(vec4i(select(mirrored, steps, is_forward)), vec4(false));
}

// Each filter's weights along one axis. A variant of `Filter` finds its function here by its word.
//
// `f` is 0 to 1. For an even width it runs from the centre of one middle tap to that of the other, and for an odd
// width across the middle tap, from edge to edge. The host runs these functions too, to shrink an image.

fn nearest_weights(f: Real) -> array<Real, 1> {
    return array<Real, 1>(1.0);
}

fn linear_weights(f: Real) -> array<Real, 2> {
    return array<Real, 2>(1.0 - f, f);
}

fn bspline2_weights(f: Real) -> array<Real, 3> {
    let g = 1.0 - f;
    return array<Real, 3>(0.5 * g * g, fma(f, g, 0.5), 0.5 * f * f);
}

fn bspline_weights(f: Real) -> array<Real, 4> {
    let t = vec2(f, 1.0 - f);
    let squares = t * t;
    let inner = fma(squares, fma(t, vec2<Real>(0.5), vec2<Real>(-1.0)), vec2<Real>(2.0 / 3.0));
    let outer = squares * (t * (1.0 / 6.0));
    return array<Real, 4>(outer.y, inner.x, inner.y, outer.x);
}

// One step of Horner's rule, for a tap on each side of the point.
fn horner(sum: vec2<Real>, t: vec2<Real>, coefficient: Real) -> vec2<Real> {
    return fma(sum, t, vec2(coefficient));
}

fn bspline4_weights(f: Real) -> array<Real, 5> {
    let t = vec2(f, 1.0 - f);
    let squares = t * t;
    let product = t.x * t.y;
    let middle = fma(fma(product, 0.25, 0.5), product, 11.0 / 24.0);
    var next = horner(vec2<Real>(-1.0 / 6.0), t, 1.0 / 6.0);
    next = horner(horner(horner(next, t, 0.25), t, 1.0 / 6.0), t, 1.0 / 24.0);
    let outer = squares * squares * (1.0 / 24.0);
    return array<Real, 5>(outer.y, next.y, middle, next.x, outer.x);
}

fn bspline5_weights(f: Real) -> array<Real, 6> {
    let t = vec2(f, 1.0 - f);
    let squares = t * t;
    let inner = horner(horner(horner(vec2<Real>(-1.0 / 12.0), t, 0.25), squares, -0.5), squares, 0.55);
    var next = horner(horner(vec2<Real>(-1.0 / 24.0), t, 1.0 / 24.0), t, 1.0 / 12.0);
    next = horner(horner(horner(next, t, 1.0 / 12.0), t, 1.0 / 24.0), t, 1.0 / 120.0);
    let outer = squares * squares * (t * (1.0 / 120.0));
    return array<Real, 6>(outer.y, next.y, inner.x, inner.y, next.x, outer.x);
}

// Keys' cubic, whose slope at the next texel is `a`.
fn keys_cubic(f: Real, a: Real) -> array<Real, 4> {
    let t = vec2(f, 1.0 - f);
    let squares = t * t;
    let inner = fma(fma(vec2(a + 2.0), t, vec2(-a - 3.0)), squares, vec2<Real>(1.0));
    let outer = squares * (a * t.yx);
    return array<Real, 4>(outer.y, inner.x, inner.y, outer.x);
}

fn catmull_rom_weights(f: Real) -> array<Real, 4> {
    return keys_cubic(f, -0.5);
}

fn keys_0_75_weights(f: Real) -> array<Real, 4> {
    return keys_cubic(f, -0.75);
}

const PI = 3.141592653589793;
const SINC_SERIES = array<Real, 10>(
    1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800,
    -1.0 / 1307674368000, 1.0 / 355687428096000, -1.0 / 121645100408832000,
);

// sinc(t) sinc(t / 3) at a distance of t.
fn lanczos3_weights(f: Real) -> array<Real, 6> {
    let t = vec2(f, 1.0 - f);
    let angle = t * (PI / 3.0);
    var sinc = vec2<Real>();
    for (var term = select(5, 9, REAL_IS_F64); term >= 0; term--) {
        sinc = horner(sinc, angle * angle, SINC_SERIES[term]);
    }
    // With a = sin(pi f / 3) and b = sin(pi (1 - f) / 3), the other taps' sin(pi t / 3) are a, b and a + b, and
    // sin(pi f) is 4ab(a + b). Here they are in units of pi / 3, and the inner taps' t^2 has cancelled.
    let sines = t * sinc;
    let sum = sines.x + sines.y;
    let scale = sum * (4.0 * PI * PI / 27.0);
    let ripple = sines.x * sines.y * scale;
    let inner = sinc * sinc * sines.yx * scale;
    let next = -ripple * sum / ((t + 1.0) * (t + 1.0));
    let outer = ripple * sines.yx / ((t + 2.0) * (t + 2.0));
    return array<Real, 6>(outer.x, next.x, inner.x, inner.y, next.y, outer.y);
}

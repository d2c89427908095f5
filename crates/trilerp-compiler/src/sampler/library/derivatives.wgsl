// The derivatives of each filter's weights by `f`. They follow weights.wgsl, tap for tap.

// A B-spline's derivative is the difference of two neighbouring splines of the degree below.
fn spline_derivative(degree: u32, f: Real, order: u32) -> Weights {
    const SPLINES = array(NEAREST, LINEAR, BSPLINE2, BSPLINE, BSPLINE4, BSPLINE5);
    if order > degree {
        return Weights();
    }
    var w = weights_of(SPLINES[degree - order], f);
    for (var step = 0u; step < order; step++) {
        w = Weights(-w[0], w[0] - w[1], w[1] - w[2], w[2] - w[3], w[3] - w[4], w[4] - w[5], 0, 0);
    }
    return w;
}

// That of `cubic t^3 + square t^2`, at `f` and at `1 - f`.
fn cubic_derivative(f: Real, cubic: Real, square: Real, order: u32) -> vec2<Real> {
    let t = vec2(f, 1.0 - f);
    switch order {
        case 1u: { return fma(t, vec2(3.0 * cubic), vec2(2.0 * square)) * vec2(t.x, -t.y); }
        case 2u: { return fma(t, vec2(6.0 * cubic), vec2(2.0 * square)); }
        case 3u: { return vec2(6.0 * cubic, -6.0 * cubic); }
        default: { return vec2<Real>(); }
    }
}

fn keys_derivative(f: Real, a: Real, order: u32) -> Weights {
    let inner = cubic_derivative(f, a + 2.0, -a - 3.0, order);
    let outer = cubic_derivative(f, -a, a, order);
    return Weights(outer.y, inner.x, inner.y, outer.x, 0, 0, 0, 0);
}

// A number and its derivative.
alias Dual = vec2<Real>;

fn times(a: Dual, b: Dual) -> Dual {
    return Dual(a.x * b.x, fma(a.x, b.y, a.y * b.x));
}

fn over(a: Dual, b: Dual) -> Dual {
    let quotient = a.x / b.x;
    return Dual(quotient, fma(-quotient, b.y, a.y) / b.x);
}

fn sinc_of_third(t: Dual) -> Dual {
    let square = times(t, t) * (PI * PI / 9.0);
    var sinc = Dual();
    for (var term = select(5, 9, REAL_IS_F64); term >= 0; term--) {
        sinc = times(sinc, square) + Dual(SINC_SERIES[term], 0.0);
    }
    return sinc;
}

// The taps at `t`, `t + 1` and `t + 2`, without the factor that all six share. `other` is `1 - t`.
fn lanczos3_side(t: Dual, other: Dual) -> array<Dual, 3> {
    let sinc = sinc_of_third(t);
    let sine = times(t, sinc);
    let other_sine = times(other, sinc_of_third(other));
    let next = t + Dual(1.0, 0.0);
    let outer = t + Dual(2.0, 0.0);
    let ripple = times(sine, other_sine);
    return array(
        times(times(sinc, sinc), other_sine),
        -over(times(ripple, sine + other_sine), times(next, next)),
        over(times(ripple, other_sine), times(outer, outer)),
    );
}

fn lanczos3_slopes(f: Real) -> Weights {
    let left = lanczos3_side(Dual(f, 1.0), Dual(1.0 - f, -1.0));
    let right = lanczos3_side(Dual(1.0 - f, -1.0), Dual(f, 1.0));
    let sum = left[0] + left[1] + left[2] + right[0] + right[1] + right[2];
    return Weights(
        over(left[2], sum).y, over(left[1], sum).y, over(left[0], sum).y,
        over(right[0], sum).y, over(right[1], sum).y, over(right[2], sum).y, 0, 0,
    );
}

// Order 0 gives the weights. Lanczos has none above 1.
fn derivative_of(kind: u32, f: Real, order: u32) -> Weights {
    if order == 0u {
        return weights_of(kind, f);
    }
    switch kind {
        case CATMULL_ROM: { return keys_derivative(f, -0.5, order); }
        case KEYS_0_75: { return keys_derivative(f, -0.75, order); }
        case LANCZOS3: { return lanczos3_slopes(f); }
        default: { return spline_derivative(u32(width_of(kind) - 1), f, order); }
    }
}

// Blends that return constant data unchanged. Rounded weights do not sum to 1, and each product is rounded too.
//
// Both put the middle tap through the arithmetic that equal taps would get. That takes a few operations for each
// axis, where subtracting it from every tap would take one for each tap.

fn middle_tap(t: Texture, s: Sampler, taps: Footprint) -> Color {
    return tap(t, s, taps, select(vec3i(), vec3((width_of(s.kind) - 1) >> 1u), t.blended), Test());
}

// What a row sums to, from `start`, if each tap is `value`.
fn sum_flat_row(s: Sampler, weights: Weights, value: Color, start: Color) -> Color {
    var sum = start;
    for (var place = 0; place < width_of(s.kind); place++) {
        sum = add_weighted(s, weights[step_in_order(s, place)], value, sum);
    }
    return sum;
}

// The plain sum, unless that is just what a flat area of the middle tap's value gives.
fn sum_keeping_constants(t: Texture, s: Sampler, taps: Footprint, weights: CellWeights) -> Color {
    let middle = middle_tap(t, s, taps);
    var flat = sum_flat_row(s, weights.x, middle, Color(-0.0));
    if t.blended.y {
        flat = sum_flat_row(s, weights.y, flat, Color(-0.0));
    }
    if t.blended.z {
        flat = sum_flat_row(s, weights.z, flat, Color(-0.0));
    }
    let total = sum_taps(t, s, taps, weights, Test(), Color(-0.0));
    return select(total, middle, total == flat);
}

fn finite_or_zero(value: Color) -> Color {
    const LARGEST_F32 = 0x1.fffffep127;
    return select(Color(), value, abs(value) <= Color(LARGEST_F32));
}

// Each row starts from minus the middle tap, so in smooth data the sums are small, and so are their errors.
fn sum_differences(t: Texture, s: Sampler, taps: Footprint, weights: CellWeights) -> Color {
    let base = finite_or_zero(middle_tap(t, s, taps));
    let residue = sum_flat_row(s, weights.x, base, -base);
    return base - (residue - sum_taps(t, s, taps, weights, Test(), -base));
}

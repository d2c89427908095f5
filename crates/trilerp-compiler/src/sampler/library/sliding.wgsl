// Samples whose points differ only along the last axis, which is how a map along the axes is separable.
//
// The sum over a slice's taps does not depend on the point's place along that axis. So a caller keeps the slices'
// sums from one sample to the next, and only those that are new are made. The order of all sums is the usual one.

alias SliceColors = array<Color, WIDEST_FILTER>;

// `SLICE_COLORS`, in ir/texture.rs, counts these colours.
struct Slices {
    // The first tap along the last axis, and how many slices are held from there on.
    first: i32,
    count: i32,
    sums: SliceColors,
    middle_taps: SliceColors,
    // What a flat area of the footprint's middle tap sums to in one slice.
    flat: Color,
    sample: Color,
}

fn last_axis(t: Texture) -> u32 {
    return select(1u, 2u, t.blended.z);
}

fn one_slice(t: Texture) -> Texture {
    var slice = t;
    slice.blended = vec3(true, t.blended.z, false);
    return slice;
}

// Drops the first of `width` colours, and adds one after the last.
fn pushed(colors: SliceColors, width: i32, newest: Color) -> SliceColors {
    return SliceColors(
        select(colors[1], newest, width == 1),
        select(colors[2], newest, width == 2),
        select(colors[3], newest, width == 3),
        select(colors[4], newest, width == 4),
        select(colors[5], newest, width == 5),
        newest,
    );
}

// The taps of one slice. `index` is before the address mode, which a tap inside the texture does not need.
fn slice_footprint(t: Texture, s: Sampler, all_taps: Footprint, index: i32) -> Footprint {
    let axis = last_axis(t);
    var along = taps_along(t, s, axis, index, 1);
    if is_periodic(s.address[axis]) {
        var texel = index;
        if u32(index) >= u32(along.side) {
            texel = along.index[0];
        }
        along.index[0] = texel;
    }
    var taps = all_taps;
    if t.blended.z {
        taps.z = along;
    } else {
        taps.y = along;
    }
    return taps;
}

// A slice's sum, and its middle tap.
fn sum_slice(t: Texture, s: Sampler, taps: Footprint, weights: CellWeights, row_start: Color) -> array<Color, 2> {
    let slice = one_slice(t);
    var slice_weights = CellWeights(weights.x, weights.y, weights_of(NEAREST, 0.0));
    if !t.blended.z {
        slice_weights.y = slice_weights.z;
    }
    return array(sum_taps(slice, s, taps, slice_weights, Test(), row_start), middle_tap(slice, s, taps));
}

// The same, by the quickest reads that reach the taps.
fn blend_slice(t: Texture, s: Sampler, given: Footprint, weights: CellWeights, row_start: Color) -> array<Color, 2> {
    let width = width_of(s.kind);
    var taps = given;
    if suits_window(t) & has_flag(s.flags, LANES_SHARE_ITEM) {
        let window = row_window_over(t, taps.x, width);
        if device_every_lane(row_holds_taps(t, window, taps.x, width)) {
            taps.window = window;
            return sum_slice(t, s, taps, weights, row_start);
        }
    }
    var source = t;
    if reads_runs(t, s) {
        if t.has_lanes && device_every_lane(is_interior(one_slice(t), s, unaddressed(taps, vec3i()), width)) {
            taps.run = Run(taps.x.first, width, true, true, texel_of(taps, vec3i()).yz);
            return sum_slice(t, s, taps, weights, row_start);
        }
        if has_flag(s.flags, STAYS_INSIDE) {
            taps.run = Run(taps.x.index[0], width, true, false, vec2i());
            return sum_slice(t, s, taps, weights, row_start);
        }
        if !t.has_lanes && fits_run(t, taps.x, s.address.x, width) {
            taps.run = run_around(taps.x, s.address.x, width);
            return sum_slice(t, s, taps, weights, row_start);
        }
        source.rolls_loops = width > 2;
    }
    return sum_slice(source, s, taps, weights, row_start);
}

// Moves the slices on to those from `first`.
fn slide(t: Texture, s: Sampler, taps: Footprint, weights: CellWeights, before: Slices, first: i32) -> Slices {
    let width = width_of(s.kind);
    let middle = (width - 1) / 2;
    var kept = before.count - i32(min(u32(first - before.first), u32(before.count)));
    var base = Color();
    if has_flag(s.flags, SUMS_DIFFERENCES) {
        // Every sum starts from the middle tap, so none can be kept.
        base = finite_or_zero(middle_tap(one_slice(t), s, slice_footprint(t, s, taps, first + middle)));
        kept = 0;
    }
    var sums = before.sums;
    var middle_taps = before.middle_taps;
    device_keep_rolled(width > 1);
    for (var step = select(kept, 0, width == 1); step < width; step++) {
        let found = blend_slice(t, s, slice_footprint(t, s, taps, first + step), weights, -base);
        sums = pushed(sums, width, found[0]);
        middle_taps = pushed(middle_taps, width, found[1]);
    }
    if has_flag(s.flags, SUMS_DIFFERENCES) {
        middle_taps = SliceColors(base, base, base, base, base, base);
    }
    let all_middle_taps = middle_taps;
    var flat = sum_flat_row(s, weights.x, all_middle_taps[middle], -base);
    if t.blended.z & !has_flag(s.flags, SUMS_DIFFERENCES) {
        flat = sum_flat_row(s, weights.y, flat, Color(-0.0));
    }
    return Slices(first, width, sums, middle_taps, flat, Color());
}

// What `blend_taps` makes of these slices.
fn sum_slices(s: Sampler, slices: Slices, weights: Weights) -> Color {
    var total = Color(-0.0);
    for (var step = 0; step < width_of(s.kind); step++) {
        total = add_weighted(s, weights[step], slices.sums[step], total);
    }
    let middle = slices.middle_taps[(width_of(s.kind) - 1) / 2];
    if has_flag(s.flags, SUMS_DIFFERENCES) {
        return middle - (slices.flat - total);
    }
    if has_flag(s.flags, KEEPS_CONSTANTS) {
        return select(total, middle, total == sum_flat_row(s, weights, slices.flat, Color(-0.0)));
    }
    return total;
}

// As `sample_at_index`, in a texture of two or three axes. `before` is all zeros, or else the last result for a point
// that differed from this one only along the last axis. On a CPU, all lanes must share their place along that axis.
fn sample_sliding(t: Texture, s: Sampler, texel: vec3i, fraction: vec3<Real>, before: Slices) -> Slices {
    let cell = cell_at_index(t, s, texel, fraction);
    let taps = footprint_of(t, s, cell, width_of(s.kind));
    let weights = weights_at(t, s, cell);
    var first = taps.y.first;
    var last_weights = weights.y;
    if t.blended.z {
        first = taps.z.first;
        last_weights = weights.z;
    }
    var slices = before;
    if (first != before.first) | (before.count == 0) {
        slices = slide(t, s, taps, weights, before, first);
    }
    slices.sample = with_missing_channels(t, finished(t, s, taps, sum_slices(s, slices, last_weights), Test()));
    return slices;
}

// The sampler's adjoint: a sample's derivatives by its point, and by its texels.
//
// Address modes move the taps, and not the point, so a mirror image has its sign with no more ado.

// A sample's derivative along each axis, for a step of one texel.
alias Slopes = array<Color, 3>;

// Each tap's texel along each axis, or -1 for the border, and its weight along that axis.
struct TapList {
    texels: array<vec3i, WIDEST_FILTER>,
    weights: array<vec3<Real>, WIDEST_FILTER>,
}

// Sums along x, then y, then z, as `sum_taps` does.
fn sum_slopes(t: Texture, s: Sampler, cell: Cell, taps: Footprint, test: Test) -> Slopes {
    let width = width_of(s.kind);
    let counts = select(vec3(1), vec3(width), t.blended);
    let rolls = rolled_axes(t, taps, width);
    let weights = weights_at(t, s, cell);
    let steeper = derivatives_at(t, s, cell, orders_of(s) + 1u);
    const NOTHING = Color(-0.0);
    var row_taps = taps;
    var total = Slopes(NOTHING, NOTHING, NOTHING);
    device_keep_rolled(rolls.z);
    for (var z = 0; z < counts.z; z++) {
        row_taps.z = narrowed(taps.z, z);
        var plane = NOTHING;
        var plane_by_x = NOTHING;
        var plane_by_y = NOTHING;
        device_keep_rolled(rolls.y);
        for (var y = 0; y < counts.y; y++) {
            row_taps.y = narrowed(taps.y, y);
            var row = NOTHING;
            var row_by_x = NOTHING;
            device_keep_rolled(rolls.x);
            for (var x = 0; x < counts.x; x++) {
                let value = tap(t, s, row_taps, vec3(x, y, z), test);
                row = add_weighted(s, weights.x[entry_of(taps.x, x)], value, row);
                row_by_x = add_weighted(s, steeper.x[entry_of(taps.x, x)], value, row_by_x);
            }
            plane = add_weighted(s, weights.y[entry_of(taps.y, y)], row, plane);
            plane_by_x = add_weighted(s, weights.y[entry_of(taps.y, y)], row_by_x, plane_by_x);
            plane_by_y = add_weighted(s, steeper.y[entry_of(taps.y, y)], row, plane_by_y);
        }
        total[0] = add_weighted(s, weights.z[entry_of(taps.z, z)], plane_by_x, total[0]);
        total[1] = add_weighted(s, weights.z[entry_of(taps.z, z)], plane_by_y, total[1]);
        total[2] = add_weighted(s, steeper.z[entry_of(taps.z, z)], plane, total[2]);
    }
    let is_flat = vec3(is_border(taps, vec3i(), width)) | !t.blended;
    if !test.enabled {
        total = Slopes(apply_scale(t, total[0]), apply_scale(t, total[1]), apply_scale(t, total[2]));
    }
    return Slopes(select(total[0], Color(), is_flat.x), select(total[1], Color(), is_flat.y), select(total[2], Color(), is_flat.z));
}

fn slopes_at_index(t: Texture, s: Sampler, texel: vec3i, fraction: vec3<Real>) -> Slopes {
    return slopes_in_cell(t, s, cell_at_index(t, s, texel, fraction), Test());
}

fn slopes_in_cell(t: Texture, s: Sampler, cell: Cell, test: Test) -> Slopes {
    let width = width_of(s.kind);
    let first = first_tap(t, cell, width);
    // On a GPU, the branch would keep one channel's loads from overlapping the next one's.
    if t.has_lanes && has_interior_path(t, s) && device_every_lane(is_interior(t, s, first, width)) {
        return sum_slopes(t, s, cell, interior_footprint(t, s, first, width), test);
    }
    var taps = footprint_of(t, s, cell, width);
    taps.is_in_row = has_flag(s.flags, STAYS_INSIDE) & has_plain_rows(t) & !t.has_lanes;
    return sum_slopes(t, s, cell, taps, test);
}

fn texel_or_border(taps: Taps, step: i32) -> i32 {
    return select(index_of(taps, step), -1, taps.has_border & (u32(taps.first + step) >= u32(taps.side)));
}

fn tap_texel(taps: Footprint, step: i32) -> vec3i {
    return vec3(texel_or_border(taps.x, step), texel_or_border(taps.y, step), texel_or_border(taps.z, step));
}

fn tap_weights(weights: CellWeights, step: i32) -> vec3<Real> {
    return vec3(weights.x[step], weights.y[step], weights.z[step]);
}

fn taps_at_index(t: Texture, s: Sampler, texel: vec3i, fraction: vec3<Real>) -> TapList {
    let cell = cell_at_index(t, s, texel, fraction);
    let taps = footprint_of(t, s, cell, width_of(s.kind));
    let w = weights_at(t, s, cell);
    return TapList(
        array(tap_texel(taps, 0), tap_texel(taps, 1), tap_texel(taps, 2), tap_texel(taps, 3), tap_texel(taps, 4), tap_texel(taps, 5)),
        array(tap_weights(w, 0), tap_weights(w, 1), tap_weights(w, 2), tap_weights(w, 3), tap_weights(w, 4), tap_weights(w, 5)),
    );
}

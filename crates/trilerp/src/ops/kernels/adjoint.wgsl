// From the gradient of a warp's result to those of its points and of its source's texels. pullback.rs sets it up.
//
// An invocation takes one point, and loops over the channels, which lie along the filter axis in groups.

// Whether there is more than one group of `CHANNELS`.
override HAS_GROUPS: bool;
// So many neighbouring invocations share a point, and take a channel each.
override CHANNEL_LANES = 1u;
// Whether a GPU's lane hands all of a row's terms but the first to the next lane, where that has the same texels.
override HANDS_OVER = false;
// Whether an invocation that adds terms takes two points, one above the other, and joins the terms of their shared rows.
override IS_PAIRED = false;
override FILTER_WIDTH: i32;
// Whether a tap of weight zero is not touched by a NaN.
override SKIPS_ZEROS: bool;
override GRADIENT_AXES: u32;

var gradient: texture_3d<f32>;
var<uniform> groups: u32;
// The filter's width. Loops that run to this, and not to a constant, stay rolled.
var<uniform> width: i32;
// The sums from each texel to the next along each axis.
var<uniform> texel_strides: vec3u;

struct Spot {
    index: Item,
    cell: Cell,
    // Whether the point is sampled.
    counts: bool,
}

fn point_id(id: vec3u) -> vec3u {
    return vec3(id.x / CHANNEL_LANES, id.yz);
}

fn spot_at(id: vec3u) -> Spot {
    var element = element_of(id);
    if HANDS_OVER | (CHANNEL_LANES > 1u) {
        let index = index_of(vec3(min(point_id(id).xy, vec2(counts[0], height()) - 1u), id.z));
        element = Element(index, index, Item());
    }
    let cell = cell_from(element.index, split_of(element));
    return Spot(element.index, cell, is_element(point_id(id)) & (!FILLS | cell.is_valid));
}

fn gradient_at(spot: Spot, group: u32) -> Value {
    let item = along_filter_axis(item_of(spot.index, GRADIENT_AXES), group);
    return sample_item(gradient, fetch, texel_of(spot.index), vec3<Real>(), item);
}

// The channels are added one by one, so their grouping changes no bit.
fn add_slopes(sum: vec3<Real>, spot: Spot, group: u32, given: Value) -> vec3<Real> {
    if IS_NEAREST {
        return sum;
    }
    let item = along_filter_axis(item_of(spot.index, SOURCE_AXES), group);
    let slopes = slopes_of_item(source, its_sampler, spot.cell.texel, spot.cell.fraction, item);
    var total = sum;
    for (var channel = 0u; channel < CHANNELS; channel++) {
        total = fma(vec3(given[channel]), vec3(slopes[0][channel], slopes[1][channel], slopes[2][channel]), total);
    }
    return total;
}

fn put_slopes(spot: Spot, sum: vec3<Real>) {
    let slopes = select(vec3<Real>(), sum * stretch_at(spot.index) * chain_factor(spot.index), spot.counts);
    store_item(destination, texel_of(spot.index), Value(slopes, 0.0), item_of(spot.index, DESTINATION_AXES));
}

// Where a point's terms go.
struct Footprint {
    taps: Taps,
    // The item's first sum and first scale.
    sum: u32,
    scale: u32,
    factor: Real,
    counts: bool,
    gives: bool,
    takes: bool,
}

fn footprint_at(spot: Spot, lane: u32, lanes: u32) -> Footprint {
    var gives = false;
    var takes = false;
    if HANDS_OVER {
        let next = subgroupShuffleDown(vec4(spot.cell.texel, i32(spot.counts)), 1u);
        gives = spot.counts & (lane + 1u < lanes) & all(next == vec4(spot.cell.texel + vec3(1, 0, 0), 1));
        takes = (subgroupShuffleUp(u32(gives), 1u) != 0u) & (lane > 0u);
    }
    let taps = taps_of(source, its_sampler, spot.cell.texel, spot.cell.fraction);
    return Footprint(taps, sum_of(spot.index), scale_of(spot.index), chain_factor(spot.index), spot.counts, gives, takes);
}

struct Tap {
    sum: u32,
    is_inside: bool,
    // Its weight along x, and that of its row.
    weight: Real,
    row_weight: Real,
}

fn tap_at(footprint: Footprint, channel: u32, x: i32, y: i32, z: i32) -> Tap {
    let taps = footprint.taps;
    // An index that is not constant would put the taps in memory.
    var texel = taps.texels[0];
    var weights = taps.weights[0];
    for (var step = 1; step < FILTER_WIDTH; step++) {
        texel = select(texel, taps.texels[step], vec3(x, y, z) == vec3(step));
        weights = select(weights, taps.weights[step], vec3(x, y, z) == vec3(step));
    }
    let offsets = vec3u(texel) * texel_strides;
    let sum = footprint.sum + channel * channel_stride + (offsets.z + offsets.y + offsets.x);
    return Tap(sum, footprint.counts & ((texel.x | texel.y | texel.z) >= 0), weights.x, weights.y * weights.z);
}

fn taps_along(axis: u32, count: i32) -> i32 {
    return select(1, count, axis < AXES);
}

fn is_touched(tap: Tap) -> bool {
    return tap.is_inside & !(SKIPS_ZEROS & ((tap.weight == 0.0) | (tap.row_weight == 0.0)));
}

// A NaN or an infinity is noted apart from the sums.
fn flag_taps(footprint: Footprint, channel: u32, given: Real) {
    for (var z = 0; z < taps_along(2u, width); z++) {
        for (var y = 0; y < taps_along(1u, width); y++) {
            for (var x = 0; x < width; x++) {
                let tap = tap_at(footprint, channel, x, y, z);
                if is_touched(tap) {
                    flag_sum(tap.sum, given * footprint.factor * tap.row_weight * tap.weight);
                }
            }
        }
    }
}

alias Row = array<Term, 6>;

// `row`, with the terms that `value` gives to one of the footprint's rows.
fn with_terms(row: Row, footprint: Footprint, value: Real, y: i32, z: i32) -> Row {
    var terms = row;
    for (var x = 0; x < FILTER_WIDTH; x++) {
        let tap = tap_at(footprint, 0u, x, y, z);
        terms[x] = plus(terms[x], term_of(value * tap.row_weight * tap.weight));
    }
    return terms;
}

fn add_row(footprint: Footprint, channel: u32, row: Row, y: i32, z: i32) {
    var handed = Term();
    for (var x = FILTER_WIDTH - 1; x >= 0; x--) {
        let tap = tap_at(footprint, channel, x, y, z);
        let term = plus(row[x], handed);
        if tap.is_inside & !(footprint.gives & (x > 0)) & !(IS_PAIRED & is_zero(term)) {
            add_term(tap.sum, term);
        }
        if HANDS_OVER & (x > 0) {
            handed = from_lane_before(term, footprint.takes);
        }
    }
}

// A gradient in the units of its sums, or zero if it is not finite.
fn scaled(footprint: Footprint, channel: u32, given: Real) -> Real {
    return in_units(select(0.0, given, is_finite(given)), footprint.scale + channel) * footprint.factor;
}

// An invocation's points. The lower counts only if `IS_PAIRED`.
struct Pair {
    upper: Spot,
    lower: Spot,
    above: Footprint,
    below: Footprint,
    // Whether the lower's taps are the upper's, one row on.
    joins: bool,
}

fn row_id(id: vec3u, row: u32) -> vec3u {
    return vec3(id.x, select(id.y, 2u * id.y + row, IS_PAIRED), id.z);
}

fn pair_at(id: vec3u, lane: u32, lanes: u32) -> Pair {
    let upper = spot_at(row_id(id, 0u));
    var lower = upper;
    var below: Footprint;
    if IS_PAIRED {
        lower = spot_at(row_id(id, 1u));
        below = footprint_at(lower, lane, lanes);
    }
    let joins = IS_PAIRED & upper.counts & lower.counts & all(lower.cell.texel == upper.cell.texel + vec3(0, 1, 0));
    return Pair(upper, lower, footprint_at(upper, lane, lanes), below, joins);
}

fn splat(pair: Pair, group: u32, upper: Value, lower: Value) {
    let rows = select(FILTER_WIDTH, width, (FILTER_WIDTH > 2) & !(HANDS_OVER & (AXES < 3u)));
    for (var place = 0u; place < CHANNELS; place++) {
        let channel = group * CHANNELS + place;
        let above = scaled(pair.above, channel, upper[place]);
        let below = scaled(pair.below, channel, lower[place]);
        for (var z = 0; z < taps_along(2u, rows); z++) {
            for (var y = 0; y < taps_along(1u, rows); y++) {
                var row = with_terms(Row(), pair.above, above, y, z);
                if IS_PAIRED & (y > 0) {
                    row = with_terms(row, pair.below, select(0.0, below, pair.joins), y - 1, z);
                }
                add_row(pair.above, channel, row, y, z);
                let is_shared = pair.joins & (y < FILTER_WIDTH - 1);
                if IS_PAIRED && ((y == FILTER_WIDTH - 1) || subgroupAny(pair.below.counts & !pair.joins)) {
                    add_row(pair.below, channel, with_terms(Row(), pair.below, select(below, 0.0, is_shared), y, z), y, z);
                }
            }
        }
        if !is_finite(upper[place]) {
            flag_taps(pair.above, channel, upper[place]);
        }
        if IS_PAIRED & !is_finite(lower[place]) {
            flag_taps(pair.below, channel, lower[place]);
        }
    }
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn to_points(@builtin(global_invocation_id) id: vec3u) {
    if !is_element(id) {
        return;
    }
    let spot = spot_at(id);
    var sum = vec3<Real>();
    for (var group = 0u; group < select(1u, groups, HAS_GROUPS); group++) {
        sum = add_slopes(sum, spot, group, gradient_at(spot, group));
    }
    put_slopes(spot, sum);
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn to_texels(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) lanes: u32,
) {
    if !HANDS_OVER & !is_element(point_id(id)) {
        return;
    }
    let pair = pair_at(id, lane, lanes);
    for (var step = 0u; step < select(1u, groups / CHANNEL_LANES, HAS_GROUPS); step++) {
        let group = step * CHANNEL_LANES + id.x % CHANNEL_LANES;
        splat(pair, group, gradient_at(pair.upper, group), gradient_at(pair.lower, group));
    }
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn to_both(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) lanes: u32,
) {
    if !HANDS_OVER & !is_element(id) {
        return;
    }
    let pair = pair_at(id, lane, lanes);
    var upper_sum = vec3<Real>();
    var lower_sum = vec3<Real>();
    for (var group = 0u; group < select(1u, groups, HAS_GROUPS); group++) {
        let upper = gradient_at(pair.upper, group);
        let lower = gradient_at(pair.lower, group);
        upper_sum = add_slopes(upper_sum, pair.upper, group, upper);
        lower_sum = add_slopes(lower_sum, pair.lower, group, lower);
        splat(pair, group, upper, lower);
    }
    if is_element(row_id(id, 0u)) {
        put_slopes(pair.upper, upper_sum);
    }
    if IS_PAIRED & is_element(row_id(id, 1u)) {
        put_slopes(pair.lower, lower_sum);
    }
}

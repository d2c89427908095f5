// From the gradient of a warp's result to those of its points and of its source's texels. pullback.rs sets it up.
//
// An invocation takes one point, and loops over the channels, which lie along the filter axis in groups.

// The channels in a group, and whether there is more than one group.
override CHANNELS: u32;
override HAS_GROUPS: bool;
// So many neighbouring invocations share a point, and take a channel each.
override CHANNEL_LANES = 1u;
// Whether a GPU's lane hands its right-hand terms to the next lane, where they are for that one's left-hand texels.
override HANDS_OVER = false;
override FILTER_WIDTH: i32;
// Whether a tap of weight zero is not touched by a NaN.
override SKIPS_ZEROS: bool;
override GRADIENT_AXES: u32;

var gradient: texture_3d<f32>;
var<uniform> groups: u32;
// The filter's width. Loops that run to this, and not to a constant, stay rolled.
var<uniform> width: i32;
// The sums from each texel to the next along each axis, and from each channel to the next.
var<uniform> texel_strides: vec3u;
var<uniform> channel_stride: u32;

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
    let texel = vec3(taps.texels[x].x, taps.texels[y].y, taps.texels[z].z);
    let offsets = vec3u(texel) * texel_strides;
    let sum = footprint.sum + channel * channel_stride + (offsets.z + offsets.y + offsets.x);
    return Tap(sum, footprint.counts & all(texel >= vec3i()), taps.weights[x].x, taps.weights[y].y * taps.weights[z].z);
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

fn splat_row(footprint: Footprint, channel: u32, value: Real, y: i32, z: i32) {
    if HANDS_OVER {
        let left = tap_at(footprint, channel, 0, y, z);
        let right = tap_at(footprint, channel, 1, y, z);
        let row = value * left.row_weight;
        let handed = subgroupShuffleUp(row * right.weight, 1u);
        if left.is_inside {
            add_terms(left.sum, row * left.weight, select(0.0, handed, footprint.takes));
        }
        if right.is_inside & !footprint.gives {
            add_term(right.sum, row * right.weight);
        }
        return;
    }
    for (var x = 0; x < FILTER_WIDTH; x++) {
        let tap = tap_at(footprint, channel, x, y, z);
        if tap.is_inside {
            add_term(tap.sum, value * tap.row_weight * tap.weight);
        }
    }
}

fn splat(footprint: Footprint, group: u32, given: Value) {
    let rows = select(FILTER_WIDTH, width, FILTER_WIDTH > 2);
    for (var place = 0u; place < CHANNELS; place++) {
        let channel = group * CHANNELS + place;
        let is_number = is_finite(given[place]);
        let value = in_units(select(0.0, given[place], is_number), footprint.scale + channel) * footprint.factor;
        for (var z = 0; z < taps_along(2u, rows); z++) {
            for (var y = 0; y < taps_along(1u, rows); y++) {
                splat_row(footprint, channel, value, y, z);
            }
        }
        if !is_number {
            flag_taps(footprint, channel, given[place]);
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
    let spot = spot_at(id);
    let footprint = footprint_at(spot, lane, lanes);
    for (var step = 0u; step < select(1u, groups / CHANNEL_LANES, HAS_GROUPS); step++) {
        let group = step * CHANNEL_LANES + id.x % CHANNEL_LANES;
        splat(footprint, group, gradient_at(spot, group));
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
    let spot = spot_at(id);
    let footprint = footprint_at(spot, lane, lanes);
    var sum = vec3<Real>();
    for (var group = 0u; group < select(1u, groups, HAS_GROUPS); group++) {
        let given = gradient_at(spot, group);
        sum = add_slopes(sum, spot, group, given);
        splat(footprint, group, given);
    }
    if is_element(id) {
        put_slopes(spot, sum);
    }
}

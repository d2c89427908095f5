// One pass of a spline's prefilter: a symmetric convolution. Its loops are unrolled, so the taps stay in registers.

// `MAX_RADIUS` and `MAX_OUTPUTS`, in spline.rs.
const MAX_RADIUS = 44u;
const MAX_OUTPUTS = 16u;

alias Sums = array<Value, MAX_OUTPUTS>;

override RADIUS: u32;
// So many taps on each side count by their differences from the centre, which keeps constant data constant.
override NEAR: u32;
// The response, from its centre outward. Where there are near taps, the first weight cancels those of the far ones.
var<uniform> weights: array<Real, MAX_RADIUS + 1>;

// Adds the two taps at a distance from the middle one. The farthest, whose terms are the smallest, must come first.
fn add_pair(sum: Value, distance: u32, before: Value, middle: Value, after: Value) -> Value {
    if distance > NEAR {
        return sum + weights[distance] * (before + after);
    }
    let so_far = select(sum, sum + weights[0] * middle, distance == NEAR);
    return so_far + weights[distance] * ((before - middle) + (after - middle));
}

fn add_middle(sum: Value, middle: Value) -> Value {
    return select(sum + weights[0] * middle, middle + sum, NEAR > 0u);
}

// The source is already extended, and its filter axis steps from each lane's first tap to its last.
@compute @workgroup_size(256 / ROWS, ROWS)
fn along_lanes(@builtin(global_invocation_id) id: vec3u) {
    if !is_element(id) {
        return;
    }
    let index = index_of(id);
    let item = item_of(index, SOURCE_AXES);
    let middle = load(i32(id.x), along_filter_axis(item, RADIUS));
    var sum = Value(-0.0);
    for (var distance = RADIUS; distance > 0u; distance--) {
        let before = load(i32(id.x), along_filter_axis(item, RADIUS - distance));
        let after = load(i32(id.x), along_filter_axis(item, RADIUS + distance));
        sum = add_pair(sum, distance, before, middle, after);
    }
    store(id.x, item_of(index, DESTINATION_AXES), add_middle(sum, middle));
}

// The neighbours along the filter axis that one invocation of `across_lanes` makes. They share their taps.
override OUTPUTS: u32;
override HAS_BORDER: bool;

// For each tap along the filter axis: its index in the source, or -1 for the border.
var<storage> indices: array<i32>;
var<uniform> border: Value;
// The texel that the first lane reads.
var<uniform> first_lane: i32;
// The length of the destination's filter axis.
var<uniform> side: u32;

fn load_across(id: vec3u, item: Item, tap: u32) -> Value {
    let index = indices[id.y * OUTPUTS + tap];
    let inside = select(index, max(index, 0), HAS_BORDER);
    let value = load(i32(id.x) + first_lane, along_filter_axis(item, u32(inside)));
    return select(value, border, HAS_BORDER & (index < 0));
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn across_lanes(@builtin(global_invocation_id) id: vec3u) {
    if !is_element(id) {
        return;
    }
    let index = index_of(id);
    let source_item = item_of(index, SOURCE_AXES);
    let destination_item = item_of(index, DESTINATION_AXES);
    // Each tap is loaded once, when it is first needed. So only two taps for each sum are held at a time.
    var sums = Sums();
    for (var distance = RADIUS; distance > 0u; distance--) {
        for (var output = 0u; output < OUTPUTS; output++) {
            let centre = output + RADIUS;
            let before = load_across(id, source_item, centre - distance);
            let after = load_across(id, source_item, centre + distance);
            var middle = Value();
            if distance <= NEAR {
                middle = load_across(id, source_item, centre);
            }
            sums[output] = add_pair(select(sums[output], Value(-0.0), distance == RADIUS), distance, before, middle, after);
        }
    }
    for (var output = 0u; output < OUTPUTS; output++) {
        let sum = select(sums[output], Value(-0.0), RADIUS == 0u);
        let value = add_middle(sum, load_across(id, source_item, output + RADIUS));
        let position = id.y * OUTPUTS + output;
        if position < side {
            store(id.x, along_filter_axis(destination_item, position), value);
        }
    }
}

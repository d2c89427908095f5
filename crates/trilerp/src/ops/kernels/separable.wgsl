// A warp along the axes. An invocation makes a strip of elements along the source's last axis, which share its slices.

override AXES: u32;
// Four bits for each of the source's axes: the axis of the grid that leads to it. For the last, that counts strips.
override ROW_AXES: u32;
// Whether any point may be outside.
override FILLS: bool;

// That of a workgroup, to which each row is rounded up.
override WIDTH: u32;

var<uniform> strip_length: u32;

fn index_along(index: Item, row: u32) -> u32 {
    return index[(ROW_AXES >> (4u * row)) & 15u];
}

@compute @workgroup_size(WIDTH, min(ROWS, 4u))
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y >= counts[1] {
        return;
    }
    // Lanes past the end of a row sample too, so that a CPU's shortcuts serve the others.
    let index = index_of(vec3(min(id.x, counts[0] - 1u), id.yz));
    let source_item = item_of(index, SOURCE_AXES);
    let destination_item = item_of(index, DESTINATION_AXES);
    let last = AXES - 1u;
    var texel = vec3i();
    var fraction = vec3<Real>();
    for (var row = 0u; row < last; row++) {
        texel[row] = texels[table_starts[row] + index_along(index, row)];
        fraction[row] = fractions[table_starts[row] + index_along(index, row)];
    }
    let is_strip_inside = all(texel != vec3(OUTSIDE));

    let first = index_along(index, last) * strip_length;
    let end = min(first + strip_length, table_sides[last]);
    var slices = Slices();
    for (var position = first; position < end; position++) {
        texel[last] = texels[table_starts[last] + position];
        fraction[last] = fractions[table_starts[last] + position];
        slices = slide_item(source, its_sampler, texel, fraction, slices, source_item);
        let is_sampled = !FILLS | (is_strip_inside & (texel[last] != OUTSIDE));
        let value = select(fill, divided_by_alpha(slices.sample), is_sampled);
        if id.x < counts[0] {
            store(id.x, along_filter_axis(destination_item, position), rounded(value));
        }
    }
}

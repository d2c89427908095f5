// Launches in which an invocation takes a strip of elements along one of the grid's first two axes. See strips.rs.
//
// Strips interleave, so that neighbouring invocations read neighbouring elements.

override STRIP_AXIS = 0u;

var<uniform> strips: u32;
var<uniform> strip_length: u32;

fn starts_strip(id: vec3u) -> bool {
    return is_element(id) & (id[STRIP_AXIS] < strips);
}

fn is_in_strip(index: Item, step: u32) -> bool {
    return index[STRIP_AXIS] + step * strips < counts[STRIP_AXIS];
}

// Past the array's end, it is not `is_in_strip`, and the sampler clamps it.
fn along_strip(index: Item, step: u32) -> Item {
    var moved = index;
    moved[STRIP_AXIS] += step * strips;
    return moved;
}

fn load_element(index: Item) -> Real {
    return sample_item(source, its_sampler, texel_of(index), vec3<Real>(), item_of(index, SOURCE_AXES)).x;
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn sum_strips(@builtin(global_invocation_id) id: vec3u) {
    if !starts_strip(id) {
        return;
    }
    let index = index_of(id);
    var sum = Real();
    for (var step = 0u; step < strip_length; step++) {
        sum += select(0.0, load_element(along_strip(index, step)), is_in_strip(index, step));
    }
    store_item(destination, texel_of(index), Value(sum), item_of(index, DESTINATION_AXES));
}

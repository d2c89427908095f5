// One element of a warp. resample.rs sets it up, and its point comes from matrix.wgsl, matrices.wgsl or field.wgsl.

// Whether there is a second copy of the code, with no masks, for a whole vector or thread of plain points.
override HAS_SHORTCUT = false;

fn resample(index: Item, cell: Cell) {
    var value = fill;
    if !FILLS || cell.is_valid {
        let item = item_of(index, SOURCE_AXES);
        value = divided_by_alpha(sample_item(source, its_sampler, cell.texel, cell.fraction, item));
    }
    store_item(destination, texel_of(index), rounded(value), item_of(index, DESTINATION_AXES));
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let element = element_of(id);
    if HAS_SHORTCUT {
        // The sampler clamps, so a field can be read for any id.
        let split = split_of(element);
        if trilerp_every_lane(is_element(id) & is_plain(split)) {
            resample(element.index, plain_cell_at(split));
        } else if is_element(id) {
            resample(element.index, cell_from(element.index, split));
        }
    } else if is_element(id) {
        resample(element.index, cell_from(element.index, split_of(element)));
    }
}

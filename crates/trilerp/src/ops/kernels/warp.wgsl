// One element of a warp. resample.rs sets it up, and its point comes from matrix.wgsl, matrices.wgsl or field.wgsl.

// Whether there is a second copy of the code, with no masks, for a whole vector or thread of plain points.
override HAS_SHORTCUT = false;

// Whether that takes points outside too. A GPU's warp would otherwise run both copies wherever it meets an edge.
override SHORTCUT_HAS_EDGES = false;

fn sample_in(index: Item, cell: Cell) -> Value {
    if SMOOTHS_LABELS {
        return likeliest_label(cell, item_of(index, SOURCE_AXES));
    }
    let value = sample_item(source, its_sampler, cell.texel, cell.fraction, item_of(index, SOURCE_AXES));
    return select(value * chain_factor(index), divided_by_alpha(value), DERIVATIVE == 0u);
}

fn put(index: Item, value: Value) {
    store_item(destination, texel_of(index), rounded(value), item_of(index, DESTINATION_AXES));
}

fn resample(index: Item, cell: Cell) {
    var value = fill;
    if !FILLS || cell.is_valid {
        value = sample_in(index, cell);
    }
    put(index, value);
}

// The sampler keeps any cell in range, so no load needs a mask.
fn resample_unmasked(index: Item, cell: Cell) {
    var value = fill;
    if !(IS_BOUNDED && trilerp_every_lane(!cell.is_valid)) {
        value = select(fill, sample_in(index, cell), cell.is_valid);
    }
    put(index, value);
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let element = element_of(id);
    if HAS_SHORTCUT & SHORTCUT_HAS_EDGES {
        let guess = guess_cell(split_of(element));
        if trilerp_every_lane(is_element(id) & holds_on_each_axis(guess.is_sure)) {
            resample_unmasked(element.index, guess.cell);
        } else if is_element(id) {
            // Finding the point again here saves each thread the registers that would hold it.
            let index = index_of(id);
            resample(index, outer_cell(index, split_of(Element(index, index, Item()))));
        }
    } else if HAS_SHORTCUT {
        // The sampler clamps, so a field can be read for any id.
        let split = split_of(element);
        if trilerp_every_lane(is_element(id) & is_plain(split)) {
            resample(element.index, plain_cell_at(split));
        } else if trilerp_every_lane(is_element(id) & is_outside(split)) {
            put(element.index, fill);
        } else if is_element(id) {
            resample(element.index, cell_from(element.index, split));
        }
    } else if is_element(id) {
        resample(element.index, cell_from(element.index, split_of(element)));
    }
}

// Fills table.wgsl's cells. Every column of the matrix weighs the same index here.

@compute @workgroup_size(64)
fn tabulate(@builtin(global_invocation_id) id: vec3u) {
    var index: Item;
    index[0] = id.x;
    let cell = cell_from(index, split_of(Element(index, index, Item())));
    for (var axis = 0u; axis < AXES; axis++) {
        if id.x < table_sides[axis] {
            texels[table_starts[axis] + id.x] = select(OUTSIDE, cell.texel[axis], cell.is_inside[axis]);
            fractions[table_starts[axis] + id.x] = cell.fraction[axis];
        }
    }
}

// From the gradient of a warp's points, which is the source here, to those of its matrices and displacements.

// A displaced index, and the gradient of the matrix's product with it.
struct Product {
    position: array<Real, MAX_COLUMNS>,
    gradient: Value,
}

fn product_at(index: Item) -> Product {
    let slopes = sample_item(source, its_sampler, texel_of(index), vec3<Real>(), item_of(index, SOURCE_AXES)).xyz;
    // A point that counts for nothing may be infinite.
    let counts = any(slopes != vec3<Real>());
    let displacement = select(vec3<Real>(), displacement_at(index), counts);
    var product: Product;
    var rows = real_column(0, index);
    for (var column = 0; column < COLUMNS; column++) {
        product.position[column] = Real(index[axis_of_column(column)]) + select(0.0, displacement[min(column, 2)], column < 3);
        rows += real_column(column + 1, index) * product.position[column];
    }
    product.gradient = Value(slopes, 0.0);
    if IS_PROJECTIVE & counts {
        product.gradient = Value(slopes, -dot(slopes, rows.xyz / rows.w)) / rows.w;
    }
    return product;
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn to_displacements(@builtin(global_invocation_id) id: vec3u) {
    if !is_element(id) {
        return;
    }
    let index = index_of(id);
    let gradient = product_at(index).gradient;
    var result = Value();
    for (var column = 0; column < min(COLUMNS, 3); column++) {
        result[column] = dot(real_column(column + 1, index), gradient);
    }
    store_item(destination, texel_of(index), result, item_of(index, DESTINATION_AXES));
}

// Gives each strip's share. The destination's filter axis counts the columns.
@compute @workgroup_size(256 / ROWS, ROWS)
fn to_matrices(@builtin(global_invocation_id) id: vec3u) {
    if !starts_strip(id) {
        return;
    }
    let index = index_of(id);
    var sums: array<Value, MAX_COLUMNS + 1>;
    for (var step = 0u; step < strip_length; step++) {
        if is_in_strip(index, step) {
            let product = product_at(along_strip(index, step));
            sums[0] += product.gradient;
            for (var column = 0; column < COLUMNS; column++) {
                sums[column + 1] += product.gradient * product.position[column];
            }
        }
    }
    for (var column = 0; column <= COLUMNS; column++) {
        let item = along_filter_axis(item_of(index, DESTINATION_AXES), u32(column));
        store_item(destination, texel_of(index), select(sums[column], sums[column].wxyz, IS_PROJECTIVE), item);
    }
}

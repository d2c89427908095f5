// Each item's matrix in fixed point. `fix` makes them before the warp, as fixed.rs makes a single one.

// The destination's whole side along each column's axis.
var<uniform> whole_sides: array<f64, MAX_COLUMNS>;
// One for each index along `MAP_AXES`, the first axis fastest.
var<storage, read_write> fixed_matrices: array<FixedMatrix>;

fn matrices_along(axis: u32) -> u32 {
    return select(1u, counts[axis], (MAP_AXES & (1u << axis)) != 0u);
}

fn fixed_matrix_of(index: Item) -> FixedMatrix {
    let item = item_of(index, MAP_AXES);
    var number = 0u;
    for (var axis = i32(RANK) - 1; axis >= 0; axis--) {
        number = number * matrices_along(u32(axis)) + item[axis];
    }
    return fixed_matrices[number];
}

fn rows_of_column(column: i32, item: Item) -> vec4<f64> {
    let rows = load_column(column, item);
    return select(rows, rows.yzwx, IS_PROJECTIVE);
}

fn is_multiple(numbers: vec4<f64>, reciprocal: f64) -> vec4<bool> {
    return trunc(numbers * reciprocal) == numbers * reciprocal;
}

@compute @workgroup_size(64)
fn fix(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&fixed_matrices) {
        return;
    }
    var item: Item;
    var rest = id.x;
    for (var axis = 0u; axis < RANK; axis++) {
        item[axis] = rest % matrices_along(axis);
        rest /= matrices_along(axis);
    }
    let offsets = rows_of_column(0, item);
    var reach = abs(offsets);
    var indices = 0.0lf;
    var is_exact = is_multiple(offsets, 0x1p31) & vec4(!IS_PROJECTIVE);
    for (var column = 0; column < COLUMNS; column++) {
        let weights = rows_of_column(column + 1, item);
        let span = abs(weights) * whole_sides[column];
        reach += span;
        indices += whole_sides[column];
        is_exact &= is_multiple(weights, 0x1p23);
    }
    // The power of two that takes the divisor's reach to between a half and 1.
    let scale = select(1.0, bitcast<f64>((2045lu - (bitcast<u64>(reach.w) >> 52u)) << 52u), IS_PROJECTIVE);
    let is_scaled = !IS_PROJECTIVE | ((reach.w > 0x1p-500) & (reach.w < 0x1p500));
    let fits = (reach * scale < vec4(REACH)) & vec4(is_scaled & (indices <= REACH));
    let units = scale * vec4(vec3(f64(1lu << FRACTION_BITS)), f64(1lu << DIVISOR_BITS));

    fixed_matrices[id.x].offsets = bitcast<vec4<u64>>(vec4<i64>(round(offsets * units)));
    for (var column = 0; column < COLUMNS; column++) {
        let weights = rows_of_column(column + 1, item);
        fixed_matrices[id.x].weights[column] = bitcast<vec4<u64>>(vec4<i64>(round(weights * units)));
    }
    let tolerance = select(1u << 7u, 1u << 15u, IS_PROJECTIVE);
    let mask = select(vec4(0x80000000u - 2u * tolerance), vec4(1u), is_exact);
    fixed_matrices[id.x].tie_bias = select(vec4(tolerance), vec4(1u), is_exact);
    fixed_matrices[id.x].tie_mask = select(vec4u(), mask, fits);
}

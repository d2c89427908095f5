// A warp's points, from one matrix. The fourth row is a projective map's divisor.

// Whether any of `before` is not 0.
override ADDS_BEFORE: bool;
// Four bits for each column: the rows in which it counts. So a zoom finds y once for a whole row.
override WEIGHED_ROWS: u32;

var<uniform> offsets: vec4<f64>;
var<uniform> weights_of_columns: array<vec4<f64>, MAX_COLUMNS>;
// What is added to each index first.
var<uniform> before: array<f64, MAX_COLUMNS>;
var<uniform> fixed_matrix: FixedMatrix;

fn fixed_matrix_of(index: Item) -> FixedMatrix {
    return fixed_matrix;
}

fn split_of(element: Element) -> Split {
    return split_by_matrix(element);
}

// It adds and rounds in SciPy's order, so that the same points fall on an edge or a tie.
fn point_of(index: Item) -> Point {
    var sum = offsets;
    for (var column = COLUMNS - 1; column >= 0; column--) {
        var position = column_index(index, column);
        if ADDS_BEFORE {
            position += before[column];
        }
        let product = position * weights_of_columns[column];
        let counts = (vec4(WEIGHED_ROWS >> u32(4 * column)) & vec4(1u, 2u, 4u, 8u)) != vec4u();
        sum = select(sum, sum + product, counts);
    }
    return select(sum.xyz, sum.xyz / sum.w, IS_PROJECTIVE);
}

// What the maps with a matrix share. Each column of a matrix weighs one of the destination's indices.

// `MAX_COLUMNS`, in elementwise.rs.
const MAX_COLUMNS = 5;

override COLUMNS: i32;
// Four bits for each column: the axis of the grid whose index it weighs.
override COLUMN_AXES: u32;
override IS_PROJECTIVE: bool;

// For each column, the index in the whole destination at which this tile starts.
var<uniform> tile_start: array<f64, MAX_COLUMNS>;

fn axis_of_column(column: i32) -> u32 {
    return (COLUMN_AXES >> u32(4 * column)) & 15u;
}

fn stretch_at(index: Item) -> vec3<Real> {
    return vec3<Real>(1.0);
}

fn column_index(index: Item, column: i32) -> f64 {
    return f64(index[axis_of_column(column)]) + tile_start[column];
}

// A warp's points, from a matrix for each item. A texel of `map` is a column, and the offsets come first.

override MAP_AXES: u32;

var map: texture_3d<f32>;

fn load_column(column: i32, item: Item) -> vec4<f64> {
    return trilerp_sample_f64(map, fetch, vec3(column, 0, 0), Point(), item);
}

fn point_of(index: Item) -> Point {
    let item = item_of(index, MAP_AXES);
    var sum = load_column(0, item);
    let displacement = Point(displacement_at(index));
    for (var column = COLUMNS - 1; column >= 0; column--) {
        var position = column_index(index, column);
        if DISPLACEMENTS != NONE {
            position += displacement[min(column, 2)];
        }
        let product = position * load_column(column + 1, item);
        sum += product;
    }
    // A projective map's first row gives the divisor.
    return select(sum.xyz, sum.yzw / sum.x, IS_PROJECTIVE);
}

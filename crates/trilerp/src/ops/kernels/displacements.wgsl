// What is added to the destination's indices before a matrix of matrices.wgsl weighs them.

const NONE = 0u;
const DENSE = 1u;
// The coefficients of a cubic B-spline, of which number `j` lies at the index `(j - 1) * spacing`.
const CONTROL_GRID = 2u;

override DISPLACEMENTS = NONE;
override DISPLACEMENT_AXES = 0u;

var displacements: texture_3d<f32>;
var displacement_sampler: sampler;
// One over the spacing, and the last control point that starts a cell.
var<uniform> control_steps: vec3<Real>;
var<uniform> last_control_cell: vec3<Real>;

fn mapped_index(index: Item) -> vec3u {
    var position = vec3u();
    for (var column = 0; column < min(COLUMNS, 3); column++) {
        position[column] = index[axis_of_column(column)];
    }
    return position;
}

fn displacement_at(index: Item) -> vec3<Real> {
    let item = item_of(index, DISPLACEMENT_AXES);
    switch DISPLACEMENTS {
        case DENSE: {
            return sample_item(displacements, displacement_sampler, vec3i(mapped_index(index)), vec3<Real>(), item).xyz;
        }
        case CONTROL_GRID: {
            let point = vec3<Real>(mapped_index(index)) * control_steps;
            let cell = min(floor(point), last_control_cell - 1.0);
            return sample_item(displacements, displacement_sampler, vec3i(cell) + 1, point - cell, item).xyz;
        }
        default: { return vec3<Real>(); }
    }
}

// A column of the item's matrix, in the blend's type. The fourth row is a projective map's divisor.
fn real_column(column: i32, index: Item) -> Value {
    let rows = sample_item(map, fetch, vec3(column, 0, 0), vec3<Real>(), item_of(index, MAP_AXES));
    return select(rows, rows.yzwx, IS_PROJECTIVE);
}

// The matrix steps in fixed point, and only the displacement's share is rounded to `f32`.
fn split_of(element: Element) -> Split {
    if DISPLACEMENTS == NONE {
        return split_by_matrix(element);
    }
    if REAL_IS_F64 | IS_PROJECTIVE {
        return split_f64(point_of(element.index));
    }
    let fixed = split_by_matrix(element);
    let displacement = displacement_at(element.index);
    var rest = fixed.fraction;
    for (var column = 0; column < min(COLUMNS, 3); column++) {
        rest = fma(real_column(column + 1, element.index).xyz, vec3(displacement[column]), rest);
    }
    var split = split_f32(vec3f(rest));
    split.texel += fixed.texel;
    split.is_sure &= fixed.is_sure;
    return split;
}

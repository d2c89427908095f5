// From a value of PyTorch's sampling grid to an index coordinate. grid.rs sets it up.

// What happens to a point outside: nothing, so that its taps take the address mode, or it is moved inside.
const KEEPS = 0u;
const CLIPS = 1u;
const REFLECTS = 2u;

override IS_GRID = false;
override PADDING = KEEPS;
// Whether the grid has at most 32 bits. Its points are then those of `f32`, whatever blends.
override IS_NARROW_GRID = true;

struct Units {
    // A point is `(value + shift) * scale + offset`.
    shift: vec3<Real>,
    scale: vec3<Real>,
    offset: vec3<Real>,
    last_centre: vec3<Real>,
    // Where the first mirror stands, and how far off the second.
    mirror: vec3<Real>,
    span: vec3<Real>,
}

var<uniform> units: Units;

struct GridPoint {
    point: vec3<Real>,
    // Its derivative by the grid's value.
    stretch: vec3<Real>,
}

fn in_grid_type(value: vec3<Real>) -> vec3<Real> {
    return select(value, vec3<Real>(vec3f(value)), IS_NARROW_GRID);
}

fn grid_point(value: vec3<Real>) -> GridPoint {
    const FAR = vec3<Real>(0x1p30);
    // PyTorch documents a NaN as -1.
    let is_number = value == value;
    let shifted = in_grid_type(select(vec3<Real>(-1.0), value, is_number) + units.shift);
    var point = clamp(in_grid_type(fma(shifted, units.scale, units.offset)), -FAR, FAR);
    var stretch = select(vec3<Real>(), units.scale, is_number);
    if PADDING == REFLECTS {
        let distance = in_grid_type(abs(point - units.mirror));
        let flips = floor(in_grid_type(distance / units.span));
        let rest = fma(-flips, units.span, distance);
        let is_flipped = (vec3i(flips) & vec3(1)) != vec3i();
        stretch = select(stretch, -stretch, is_flipped != (point < units.mirror));
        point = in_grid_type(select(rest, in_grid_type(units.span - rest), is_flipped) + units.mirror);
    }
    if PADDING != KEEPS {
        stretch = select(vec3<Real>(), stretch, (point > vec3<Real>()) & (point < units.last_centre));
        point = clamp(point, vec3<Real>(), units.last_centre);
    }
    return GridPoint(select(point, round(point), IS_NEAREST), stretch);
}

fn split_grid(value: vec3<Real>) -> Split {
    let point = grid_point(value).point;
    return Split(vec3i(floor(point)), point - floor(point), vec3(false), vec3(false), vec3(true));
}

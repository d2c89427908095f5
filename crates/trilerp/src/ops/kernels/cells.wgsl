// From a warp's point to the cell of the source that holds it, in integers. The map supplies `split_of`, `point_of`
// and `stretch_at`.

// The number of resampled axes.
override AXES: u32;
override IS_NEAREST: bool;
// Whether a point outside `frame.least` to `frame.most` gets the fill, and whether those two are finite.
override FILLS: bool;
override IS_BOUNDED: bool;
// Whether a point within `frame.tolerance` of the outer centres is moved onto them.
override SNAPS: bool;
// Whether points are wrapped as in SciPy's `wrap`.
override WRAPS: bool;
// Whether ties are rounded as under SciPy's mirrors, and whether the mirror repeats the last texel.
override MIRRORS_TIES: bool;
override MIRROR_REPEATS_EDGE: bool;
// Whether a point on the last centre counts as the end of the cell before it.
override ENDS_EARLY: bool;
// Whether no result shows on which side of a tie a point lies: it has no NaN to spread, no edge and no fraction.
override IGNORES_TIES: bool;
// Whether the source that is bound starts anywhere but at the first texel of the whole.
override IS_PART: bool;
// Three bits for each axis: how often the warp is differentiated along it.
override DERIVATIVE = 0u;

// What `Frame` says, as integers. A half is half a texel.
struct Limits {
    last_texel: vec3i,
    start: vec3i,
    least_half: vec3i,
    most_half: vec3i,
}

var<uniform> limits: Limits;

// A point as `texel + fraction`, along each axis.
struct Split {
    texel: vec3i,
    fraction: vec3<Real>,
    // Whether the fraction, before it was rounded, was at least a half, and whether it may be just 0 or a half.
    is_upper_half: vec3<bool>,
    is_on_half: vec3<bool>,
    // Whether the others count. The point is then near enough, and between the same halves as `point_of` has it.
    is_sure: vec3<bool>,
}

struct Cell {
    texel: vec3i,
    fraction: vec3<Real>,
    // Whether the point is sampled, as far as each axis goes, and in all. If not, it gets the fill.
    is_inside: vec3<bool>,
    is_valid: bool,
}

// What the chain rule adds to a derivative by index coordinates.
fn chain_factor(index: Item) -> Real {
    var factor = Real(1.0);
    for (var axis = 0u; axis < AXES; axis++) {
        for (var order = 0u; order < ((DERIVATIVE >> (3u * axis)) & 7u); order++) {
            factor *= stretch_at(index)[axis];
        }
    }
    return factor;
}

fn holds_on_each_axis(condition: vec3<bool>) -> bool {
    return all(condition | (vec3(0u, 1u, 2u) >= vec3(AXES)));
}

fn new_cell(texel: vec3i, fraction: vec3<Real>, is_inside: vec3<bool>) -> Cell {
    return Cell(texel, fraction, is_inside, holds_on_each_axis(is_inside));
}

// Whether no rule for edges and ties changes the point. Where there are any, it lies between the outer centres.
fn is_interior(texel: vec3i) -> vec3<bool> {
    return vec3(!(IS_BOUNDED | SNAPS | MIRRORS_TIES)) | (vec3u(texel) < vec3u(limits.last_texel));
}

fn split_f32(point: vec3f) -> Split {
    // Adding this leaves a whole number in the low bits.
    const BIAS = vec3(0x1.8p23f);
    let texel = bitcast<vec3i>(floor(point) + BIAS) - bitcast<vec3i>(BIAS);
    let rest = point - floor(point);
    // A fraction too small to show here passes for 0, which only sends its point the careful way.
    let is_on_half = abs(rest - 0.25) == vec3(0.25);
    return Split(texel, vec3<Real>(rest), rest >= vec3(0.5), is_on_half, abs(point) < vec3(0x1p21));
}

fn split_f64(point: Point) -> Split {
    const BIAS = Point(0x1.8p52);
    // SciPy adds a half to round, which carries the number just below a half up too.
    const NEARLY_HALF = Point(0.49999999999999994);
    let texel = bitcast<vec3i>(vec3u(bitcast<vec3<u64>>(floor(point) + BIAS)));
    let rest = point - floor(point);
    // Positive floats are in the order of their bits, and NaN is last.
    let size = vec3u(bitcast<vec3<u64>>(point) >> vec3(32u)) & vec3(0x7fffffffu);
    let is_near = size < vec3((1023u + 28u) << 20u);
    return Split(texel, vec3<Real>(rest), rest >= NEARLY_HALF, vec3(false), is_near & is_interior(texel));
}

fn cell_at(split: Split, texel: vec3i, is_inside: vec3<bool>) -> Cell {
    let nearest = texel + vec3i(vec3(IS_NEAREST) & split.is_upper_half);
    let fraction = select(split.fraction, vec3<Real>(), IS_NEAREST);
    return new_cell(nearest - select(vec3i(), limits.start, IS_PART), fraction, is_inside);
}

// A cell that is right along the axes where it is sure.
struct Guess {
    cell: Cell,
    is_sure: vec3<bool>,
}

// The rules for edges, as far as integers can follow them.
fn guess_cell(split: Split) -> Guess {
    if ENDS_EARLY & !WRAPS {
        let may_be_last_centre = split.is_on_half & (split.texel == limits.last_texel);
        return Guess(cell_at(split, split.texel, is_interior(split.texel)), split.is_sure & !may_be_last_centre);
    }
    var texel = split.texel;
    var is_decisive = vec3(MIRRORS_TIES) & split.is_upper_half;
    if WRAPS {
        let rest = texel % limits.last_texel;
        texel = select(rest, rest + limits.last_texel, rest < vec3i());
        is_decisive |= (texel == vec3i()) & !split.is_upper_half;
    }
    let half = 2 * texel + vec3i(split.is_upper_half);
    let is_inside = vec3(!IS_BOUNDED) | (vec3u(half - limits.least_half) < vec3u(limits.most_half - limits.least_half));
    is_decisive |= vec3(IS_BOUNDED) & (half == limits.most_half);
    let is_plain = (vec3(MIRRORS_TIES | WRAPS) & is_interior(split.texel)) | !(split.is_on_half & is_decisive);
    let is_sure = split.is_sure & is_plain & (vec3(!WRAPS) | (limits.last_texel > vec3i()));
    return Guess(cell_at(split, texel, is_inside), is_sure);
}

// The cell of a point that is not sure, or not interior. Each axis goes its own way, so a map along the axes
// gives the same cells one axis at a time.
fn outer_cell(index: Item, split: Split) -> Cell {
    let guess = guess_cell(split);
    let is_sure = guess.is_sure;
    var cell = guess.cell;
    if trilerp_every_lane(holds_on_each_axis(is_sure)) {
    } else if !holds_on_each_axis(is_sure) {
        let careful = careful_cell_at(point_of(index));
        cell = new_cell(
            select(careful.texel, cell.texel, is_sure),
            select(careful.fraction, cell.fraction, is_sure),
            select(careful.is_inside, cell.is_inside, is_sure),
        );
    }
    return cell;
}

fn is_plain(split: Split) -> bool {
    return holds_on_each_axis(split.is_sure & is_interior(split.texel));
}

// Whether the point is sure to get the fill.
fn is_outside(split: Split) -> bool {
    let is_past = vec3u(split.texel + 1) > vec3u(limits.last_texel + 1);
    return IS_BOUNDED & !WRAPS & !holds_on_each_axis(!(split.is_sure & is_past));
}

fn plain_cell_at(split: Split) -> Cell {
    return cell_at(split, split.texel, vec3(true));
}

fn cell_from(index: Item, split: Split) -> Cell {
    var cell = plain_cell_at(split);
    if trilerp_every_lane(is_plain(split)) {
    } else if !is_plain(split) {
        cell = outer_cell(index, split);
    }
    return cell;
}

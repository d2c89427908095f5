// The cell of a point in `f64`, under every rule for edges and ties. It serves the few points that cells.wgsl cannot.

alias Point = vec3<f64>;

// The farthest texel that the sampler's core takes: 2^31 - 128.
const FARTHEST = Point(2147483520.0);

struct Frame {
    // The points that are sampled.
    least: Point,
    most: Point,
    // The sides of the whole source, and where the part of it that is bound starts.
    sides: Point,
    start: Point,
    // How far past the first or last centre a point is still snapped to it. See edge.rs.
    tolerance: Point,
}

var<uniform> frame: Frame;

// SciPy's `wrap`, in which the last texel and the first are one.
fn wrapped(point: Point) -> Point {
    let period = frame.sides - 1.0;
    let periods = trunc(point / period) - select(Point(), Point(1.0), point < Point());
    let whole = periods * period;
    let moved = select(clamp(point - whole, Point(), period), Point(), period == Point());
    return select(point, moved, (point < Point()) | (point > period));
}

// Whether a point lies in a mirror image of the source. SciPy mirrors it before rounding, so there a tie goes down.
fn is_mirrored(point: Point) -> vec3<bool> {
    let period = max(2.0 * frame.sides - select(2.0lf, 0.0lf, MIRROR_REPEATS_EDGE), Point(1.0));
    let phase = floor(point) - period * floor(floor(point) / period);
    let leaves_last = vec3(!MIRROR_REPEATS_EDGE) & (phase == frame.sides - 1.0) & (point < Point());
    return (phase >= frame.sides) | leaves_last;
}

fn careful_cell_at(given: Point) -> Cell {
    var point = given;
    if SNAPS {
        let inside = clamp(point, Point(), frame.sides - 1.0);
        point = select(point, inside, abs(point - inside) < frame.tolerance);
    }
    if WRAPS {
        point = wrapped(point);
    }
    let is_sampled = vec3(!FILLS) | ((point >= frame.least) & (point <= frame.most));
    if !IS_BOUNDED {
        point = clamp(select(Point(), point, point == point), -FARTHEST, FARTHEST);
    }
    var whole = floor(select(point, point + 0.5, IS_NEAREST));
    if MIRRORS_TIES {
        whole -= select(Point(), Point(1.0), (whole - 0.5 == point) & is_mirrored(point));
    }
    if ENDS_EARLY {
        whole = min(whole, frame.sides - 2.0);
    }
    let fraction = select(vec3<Real>(point - whole), vec3<Real>(), IS_NEAREST);
    var texel = whole - frame.start;
    if !IS_BOUNDED {
        texel = clamp(texel, -FARTHEST, FARTHEST);
    }
    return new_cell(vec3i(texel), fraction, is_sampled);
}

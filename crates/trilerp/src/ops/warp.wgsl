// One texel of an affine warp. `kernels.rs` declares `destination` and `store`.

struct Map {
    along_x: Point,
    along_y: Point,
    along_z: Point,
    origin: Point,
}

override fills: bool;
var<uniform> map: Map;
// The far edge of the source's last texel.
var<uniform> source_end: Point;
var<uniform> fill: vec4<Real>;

// A NaN is outside.
fn is_inside(point: Point) -> bool {
    let inside = (point >= Point(-0.5)) & (point < source_end);
    return inside.x && (AXES < 2 || inside.y) && (AXES < 3 || inside.z);
}

const ROWS = select(8u, 1u, AXES == 1);

@compute @workgroup_size(256 / ROWS, ROWS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !has_texel(id) {
        return;
    }
    var point = map.origin + map.along_x * f64(id.x);
    if AXES > 1 { point += map.along_y * f64(id.y); }
    if AXES > 2 { point += map.along_z * f64(id.z); }

    var value = fill;
    if !fills || is_inside(point) { value = sample_at(point); }
    store(id, value);
}

// Takes a slab of points through one displacement field of a chain. chain.rs sets it up.

override AXES: u32;
// Whether the points start as the destination's indices, through `before`.
override IS_FIRST: bool;
// Whether those indices are the field's too, so that a vector is loaded and not interpolated.
override SHARES_GRID: bool;

var vectors: texture_3d<f32>;
var its_sampler: sampler;
// All x, then all y, then all z.
var<storage, read_write> points: array<Real>;
var<uniform> origin: vec3u;
var<uniform> size: vec3u;
var<uniform> field_size: vec3u;
var<uniform> before: mat4x3<Real>;
var<uniform> to_index: mat4x3<Real>;
var<uniform> after: mat4x3<Real>;

// As in ITK, nothing moves outside the field's outer edges.
fn displacement(point: vec3<Real>, element: vec3u) -> vec3<Real> {
    if SHARES_GRID {
        let vector = sample_item(vectors, its_sampler, vec3i(element), vec3<Real>(), Item()).xyz;
        return select(vec3<Real>(), vector, all(element < field_size));
    }
    let index = to_index * vec4(point, 1);
    let is_inside = all((index >= vec3(-0.5)) & (index < vec3<Real>(vec3i(field_size)) - 0.5));
    let at = select(vec3<Real>(), index, is_inside);
    let vector = sample_item(vectors, its_sampler, vec3i(floor(at)), at - floor(at), Item()).xyz;
    return select(vec3<Real>(), vector, is_inside);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= size.x {
        return;
    }
    let count = size.x * size.y * size.z;
    let number = (id.z * size.y + id.y) * size.x + id.x;
    var point = before * vec4(vec3<Real>(vec3i(origin + id)), 1);
    if !IS_FIRST {
        for (var axis = 0u; axis < AXES; axis++) {
            point[axis] = points[axis * count + number];
        }
    }
    let moved = after * vec4(point + displacement(point, origin + id), 1);
    for (var axis = 0u; axis < AXES; axis++) {
        points[axis * count + number] = moved[axis];
    }
}

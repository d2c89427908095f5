// Takes a slab of points through one displacement field of a chain. chain.rs sets it up.

override AXES: u32;
// Whether the points start as the destination's indices, through `before`.
override IS_FIRST: bool;

var vectors: texture_3d<f32>;
var its_sampler: sampler;
// All x, then all y, then all z.
var<storage, read_write> points: array<Real>;
var<uniform> origin: vec3u;
var<uniform> size: vec3u;
var<uniform> field_size: vec3<Real>;
var<uniform> before: mat4x3<Real>;
var<uniform> to_index: mat4x3<Real>;
var<uniform> after: mat4x3<Real>;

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
    let index = to_index * vec4(point, 1);
    // As in ITK, nothing moves outside the field's outer edges.
    let is_inside = all((index >= vec3(-0.5)) & (index < field_size - 0.5));
    let at = select(vec3<Real>(), index, is_inside);
    let vector = sample_item(vectors, its_sampler, vec3i(floor(at)), at - floor(at), Item()).xyz;
    let moved = after * vec4(point + select(vec3<Real>(), vector, is_inside), 1);
    for (var axis = 0u; axis < AXES; axis++) {
        points[axis * count + number] = moved[axis];
    }
}

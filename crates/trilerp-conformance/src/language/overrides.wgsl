override width: u32;
override height = 2u;
override area = width * height;
override negated = false;
@id(7) override scale: f32 = 1.5;
override bias: i32 = -3;

var<private> start = bias * 2;
var<workgroup> tile: array<i32, area>;
var<workgroup> doubled: array<i32, area * 2>;
var<storage, read_write> found: array<i32>;

// Reverses the values of each workgroup.
@compute @workgroup_size(width, height)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    var value = start + i32(f32(local) * scale);
    if negated {
        value = -value;
    }
    tile[local] = value;
    doubled[area + local] = 1000;
    workgroupBarrier();
    found[group.x * area + local] = tile[area - 1 - local] + doubled[2 * area - 1];
}

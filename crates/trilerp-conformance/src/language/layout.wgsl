enable f16;
enable wgpu_f64;

// layout.rs lists the offset of every scalar.
struct Inner {
    direction: vec3f,
    tucked: u32,
    lone: f32,
}

struct Record {
    first: u32,
    position: vec3f,
    pair: vec2i,
    @size(12) sized: u32,
    @align(32) aligned: f32,
    rotation: mat3x3f,
    narrow: mat3x2f,
    points: array<vec3u, 2>,
    inner: Inner,
    half: f16,
    halves: vec3h,
    wide: f64,
    last: u32,
    long: vec3<u64>,
}

var<storage> src: array<Record>;
var<storage, read_write> dst: array<Record>;
var<workgroup> staged: array<Record, 4>;

// Numbers the scalars in order, from `start`.
@compute @workgroup_size(4)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    let start = id.x * 100;
    let at = f32(start);
    let record = &dst[id.x];
    record.first = start;
    record.position = at + vec3f(1, 2, 3);
    record.pair = i32(start) + vec2i(4, 5);
    record.sized = start + 6;
    record.aligned = at + 7;
    for (var column = 0; column < 3; column++) {
        record.rotation[column] = at + f32(3 * column) + vec3f(8, 9, 10);
    }
    record.narrow = mat3x2f(at + vec2f(17, 18), at + vec2f(19, 20), at + vec2f(21, 22));
    record.points = array(start + vec3u(23, 24, 25), start + vec3u(26, 27, 28));
    // The scalar goes first, so that a vector store of 16 bytes would destroy it.
    record.inner.tucked = start + 32;
    record.inner.direction = at + vec3f(29, 30, 31);
    record.inner.lone = at + 33;
    record.halves = f16(start) + vec3h(35, 36, 37);
    record.half = f16(start + 34);
    record.wide = f64(start + 38);
    record.last = start + 39;
    record.long = u64(start) + vec3<u64>(40, 41, 42);
}

// Reverses each four records, by way of workgroup memory and a local variable.
@compute @workgroup_size(4)
fn copy(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    staged[local] = src[id.x];
    workgroupBarrier();
    var record = staged[3 - local];
    dst[id.x] = record;
}

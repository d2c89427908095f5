// Memory that invocations share. Every array starts as 1, 2, 3 and 4, and each invocation has its own index.

struct Fenced {
    before: u32,
    row: array<u32, 4>,
    after: u32,
}

struct Tailed {
    before: u32,
    row: array<u32>,
}

var<storage> indices: array<u32>;
var<storage> read_only: array<u32>;
var<storage> empty: array<u32>;
var<uniform> by_value: array<vec4u, 4>;
var<uniform> by_buffer: array<vec4u, 4>;
var<storage, read_write> plain: array<u32>;
var<storage, read_write> vectors: array<vec4u>;
var<storage, read_write> vector: vec4u;
var<storage, read_write> fenced: Fenced;
var<storage, read_write> tailed: Tailed;
var<storage, read_write> counters: array<atomic<u32>>;
var<storage, read_write> loaded: array<array<u32, 15>>;
var<storage, read_write> left_in_workgroup: Fenced;
var<workgroup> near: Fenced;
var<workgroup> near_counters: array<atomic<u32>, 4>;

@compute @workgroup_size(16)
fn main(@builtin(local_invocation_index) local: u32) {
    if local == 0 {
        near = Fenced(7, array(1, 2, 3, 4), 8);
    }
    if local < 4 {
        atomicStore(&near_counters[local], local + 1);
    }
    workgroupBarrier();
    let i = indices[local];
    loaded[local] = array(
        read_only[i],
        read_only[bitcast<i32>(i)],
        read_only[i] + empty[i],
        by_value[i].y,
        by_buffer[i].z,
        plain[i],
        vectors[i].w,
        vector[i],
        fenced.row[i],
        tailed.row[i],
        near.row[i],
        atomicLoad(&counters[i]),
        atomicCompareExchangeWeak(&counters[i], 0, 5).old_value,
        atomicAdd(&counters[i], 10),
        atomicExchange(&near_counters[i], 10),
    );
    // A store to one component may rewrite the whole vector, so only one that is in range is made.
    if i >= 3 {
        vector[i] += 10;
    }
    plain[bitcast<i32>(i)] += 10;
    vectors[i] += vec4(10);
    fenced.row[i] += 10;
    tailed.row[i] += 10;
    near.row[i] += 10;
    workgroupBarrier();
    if local == 0 {
        left_in_workgroup = near;
    }
}

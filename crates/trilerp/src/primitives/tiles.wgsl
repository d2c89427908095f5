// What the primitives share. A workgroup takes one tile of items. Rust declares `Item` and `combine`.

const THREADS = 256u;
// Odd, so that threads which each read their own run never meet in a bank of workgroup memory.
const RUN = 15u;
const TILE = THREADS * RUN;

struct Ids {
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(num_workgroups) tiles: vec3u,
}

struct Prefix {
    before: Item,
    total: Item,
}

// Sixteen rows of sixteen threads, each with its total, and then the total of all.
var<workgroup> rows: array<Item, 16 * 17 + 1>;

// What the earlier threads hold, and what all do. The order of combining is fixed.
fn across_threads(thread: u32, own: Item, identity: Item) -> Prefix {
    rows[thread + thread / 16] = own;
    workgroupBarrier();
    if thread < 16 {
        var sum = identity;
        for (var k = 0u; k < 16; k++) {
            let item = rows[17 * thread + k];
            rows[17 * thread + k] = sum;
            sum = combine(sum, item);
        }
        rows[17 * thread + 16] = sum;
    }
    workgroupBarrier();
    if thread == 0 {
        var sum = identity;
        for (var k = 0u; k < 16; k++) {
            let item = rows[17 * k + 16];
            rows[17 * k + 16] = sum;
            sum = combine(sum, item);
        }
        rows[16 * 17] = sum;
    }
    workgroupBarrier();
    return Prefix(combine(rows[17 * (thread / 16) + 16], rows[thread + thread / 16]), rows[16 * 17]);
}

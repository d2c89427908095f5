// Reductions, scans and compaction. Rust declares `item`, which reads `input`, or `output` for a scan in place.

var<storage> input: array<Item>;
var<storage, read_write> output: array<Item>;
// For each tile, what the earlier ones hold.
var<storage> starts: array<Item>;
var<storage, read_write> count: u32;
var<uniform> identity: Item;
override inclusive: bool;

var<workgroup> staged: array<Item, TILE>;

fn load_items(ids: Ids, length: u32) -> array<Item, RUN> {
    var items: array<Item, RUN>;
    if length > 0 {
        for (var k = 0u; k < RUN; k++) {
            items[k] = item(striped(ids, k, length));
        }
    }
    for (var k = 0u; k < RUN; k++) {
        items[k] = select(identity, items[k], ids.tile.x * TILE + k * THREADS + ids.thread < length);
    }
    return items;
}

// Afterwards each thread can take a run.
fn stage(ids: Ids, length: u32) {
    let items = load_items(ids, length);
    for (var k = 0u; k < RUN; k++) {
        staged[k * THREADS + ids.thread] = items[k];
    }
    workgroupBarrier();
}

fn start_of(ids: Ids) -> Item {
    if ids.tile.x == 0 {
        return identity;
    }
    return starts[ids.tile.x];
}

@compute @workgroup_size(THREADS)
fn reduce_tiles(ids: Ids) {
    let items = load_items(ids, arrayLength(&input));
    var sum = identity;
    for (var k = 0u; k < RUN; k++) {
        sum = combine(sum, items[k]);
    }
    let total = across_threads(ids.thread, sum, identity).total;
    if ids.thread == 0 {
        output[ids.tile.x] = total;
    }
}

@compute @workgroup_size(THREADS)
fn scan_tiles(ids: Ids) {
    let start = start_of(ids);
    stage(ids, arrayLength(&output));
    var sums: array<Item, RUN>;
    var sum = identity;
    for (var k = 0u; k < RUN; k++) {
        let next = combine(sum, staged[ids.thread * RUN + k]);
        sums[k] = select(sum, next, inclusive);
        sum = next;
    }
    let before = across_threads(ids.thread, sum, identity).before;
    for (var k = 0u; k < RUN; k++) {
        staged[ids.thread * RUN + k] = combine(start, combine(before, sums[k]));
    }
    workgroupBarrier();
    for (var k = 0u; k < RUN; k++) {
        let place = k * THREADS + ids.thread;
        if ids.tile.x * TILE + place < arrayLength(&output) {
            output[ids.tile.x * TILE + place] = staged[place];
        }
    }
}

// Here an item is 0 or 1.
@compute @workgroup_size(THREADS)
fn compact_tiles(ids: Ids) {
    let start = u32(start_of(ids));
    stage(ids, arrayLength(&input));
    var flags = 0u;
    for (var k = 0u; k < RUN; k++) {
        flags |= u32(staged[ids.thread * RUN + k]) << k;
    }
    let prefix = across_threads(ids.thread, Item(countOneBits(flags)), identity);
    var place = u32(prefix.before);
    for (var k = 0u; k < RUN; k++) {
        if (flags & (1u << k)) != 0 {
            staged[place] = Item(ids.tile.x * TILE + ids.thread * RUN + k);
            place++;
        }
    }
    workgroupBarrier();
    for (var k = 0u; k < RUN; k++) {
        let kept = k * THREADS + ids.thread;
        if kept < u32(prefix.total) {
            output[start + kept] = staged[kept];
        }
    }
    if ids.thread == 0 && ids.tile.x == ids.tiles.x - 1 {
        count = start + u32(prefix.total);
    }
}

var<uniform> workgroup_size: u32;

@compute @workgroup_size(1)
fn count_workgroups() {
    let items = u32(input[0]);
    output[0] = Item(items / workgroup_size + u32(items % workgroup_size != 0));
    output[1] = Item(1);
    output[2] = Item(1);
}

// One pass of a stable radix sort, on one byte of the keys.

// Makes keys of any type compare as unsigned integers.
struct Order {
    flip: u32,
    flip_if_negative: u32,
    ceiling: u32,
}

var<uniform> order: Order;
var<uniform> shift: u32;
var<storage> keys: array<u32>;
var<storage> values: array<u32>;
var<storage, read_write> sorted_keys: array<u32>;
var<storage, read_write> sorted_values: array<u32>;
// For each digit and then each tile: first how many keys it has, and after a scan where they go.
var<storage, read_write> places: array<u32>;

var<workgroup> counts: array<atomic<u32>, 256>;
var<workgroup> staged: array<u32, TILE>;
// Eight words for each thread, each with two counts of 16 bits, and a gap after every 32.
var<workgroup> counters: array<u32, 8 * THREADS + THREADS / 4>;
var<workgroup> bases: array<u32, 256>;

// An entry is a digit above a place in the tile.
const PLACE_BITS = 12u;

fn digit_of(key: u32) -> u32 {
    let ordered = key ^ order.flip ^ (u32(bitcast<i32>(key) >> 31) & order.flip_if_negative);
    return (min(ordered, order.ceiling) >> shift) & 255;
}

@compute @workgroup_size(THREADS)
fn count_digits(ids: Ids) {
    // All loads are under way before the first is needed.
    var own: array<u32, RUN>;
    let first = ids.tile.x * TILE + ids.thread;
    for (var k = 0u; k < RUN; k++) {
        if first + k * THREADS < arrayLength(&keys) {
            own[k] = keys[first + k * THREADS];
        }
    }
    for (var k = 0u; k < RUN; k++) {
        if first + k * THREADS < arrayLength(&keys) {
            atomicAdd(&counts[digit_of(own[k])], 1);
        }
    }
    workgroupBarrier();
    places[ids.thread * ids.tiles.x + ids.tile.x] = atomicLoad(&counts[ids.thread]);
}

fn padded(index: u32) -> u32 {
    return index + index / 32;
}

// Sorts the staged entries by four bits. A run has at most 15 of a kind, so its 16 counts fit two words.
fn split(thread: u32, low_bit: u32) {
    var entries: array<u32, RUN>;
    var seen = vec2u();
    for (var k = 0u; k < RUN; k++) {
        let entry = staged[thread * RUN + k];
        let is_high = (entry & (8u << low_bit)) != 0;
        let field = 4 * ((entry >> low_bit) & 7);
        entries[k] = entry | ((select(seen.x, seen.y, is_high) >> field) << 28);
        seen += select(vec2(1u << field, 0), vec2(0, 1u << field), is_high);
    }
    for (var word = 0u; word < 8; word++) {
        let both = (seen >> vec2(4 * word)) & vec2(15);
        counters[padded(word * THREADS + thread)] = both.x | (both.y << 16);
    }
    workgroupBarrier();
    var sums: array<u32, 8>;
    var sum = 0u;
    for (var k = 0u; k < 8; k++) {
        sums[k] = sum;
        sum += counters[padded(8 * thread) + k];
    }
    // The high halves count digits that follow all those of the low halves.
    let prefix = across_threads(thread, sum, 0);
    for (var k = 0u; k < 8; k++) {
        counters[padded(8 * thread) + k] = prefix.before + (prefix.total << 16) + sums[k];
    }
    workgroupBarrier();
    for (var k = 0u; k < RUN; k++) {
        let digit = entries[k] >> low_bit;
        let both = counters[(digit & 7) * padded(THREADS) + padded(thread)];
        staged[((both >> (2 * (digit & 8))) & 0xffff) + (entries[k] >> 28)] = entries[k] & 0xfffffff;
    }
    workgroupBarrier();
}

// Where a thread's share of the sorted tile comes from and goes.
struct Moves {
    first: u32,
    count: u32,
    sources: array<u32, RUN>,
    targets: array<u32, RUN>,
}

fn move_keys(ids: Ids) -> Moves {
    var moves: Moves;
    moves.first = ids.tile.x * TILE;
    moves.count = min(arrayLength(&keys) - moves.first, TILE);
    var own: array<u32, RUN>;
    for (var k = 0u; k < RUN; k++) {
        if k * THREADS + ids.thread < moves.count {
            own[k] = keys[moves.first + k * THREADS + ids.thread];
        }
    }
    bases[ids.thread] = places[ids.thread * ids.tiles.x + ids.tile.x];
    for (var k = 0u; k < RUN; k++) {
        let place = k * THREADS + ids.thread;
        staged[place] = (select(255, digit_of(own[k]), place < moves.count) << PLACE_BITS) | place;
    }
    workgroupBarrier();
    split(ids.thread, PLACE_BITS);
    split(ids.thread, PLACE_BITS + 4);

    for (var k = 0u; k < RUN; k++) {
        let place = k * THREADS + ids.thread;
        moves.sources[k] = staged[place];
        let digit = (moves.sources[k] >> PLACE_BITS) & 255;
        if staged[max(place, 1) - 1] >> PLACE_BITS != digit {
            bases[digit] -= place;
        }
    }
    workgroupBarrier();
    for (var k = 0u; k < RUN; k++) {
        let place = k * THREADS + ids.thread;
        moves.targets[k] = bases[(moves.sources[k] >> PLACE_BITS) & 255] + place;
        moves.sources[k] &= (1u << PLACE_BITS) - 1;
        staged[place] = own[k];
    }
    workgroupBarrier();
    for (var k = 0u; k < RUN; k++) {
        if k * THREADS + ids.thread < moves.count {
            sorted_keys[moves.targets[k]] = staged[moves.sources[k]];
        }
    }
    return moves;
}

@compute @workgroup_size(THREADS)
fn keys_alone(ids: Ids) {
    move_keys(ids);
}

@compute @workgroup_size(THREADS)
fn with_indices(ids: Ids) {
    let moves = move_keys(ids);
    for (var k = 0u; k < RUN; k++) {
        if k * THREADS + ids.thread < moves.count {
            sorted_values[moves.targets[k]] = moves.first + moves.sources[k];
        }
    }
}

@compute @workgroup_size(THREADS)
fn with_values(ids: Ids) {
    let moves = move_keys(ids);
    workgroupBarrier();
    for (var k = 0u; k < RUN; k++) {
        let place = k * THREADS + ids.thread;
        var value = 0u;
        if place < moves.count {
            value = values[moves.first + place];
        }
        staged[place] = value;
    }
    workgroupBarrier();
    for (var k = 0u; k < RUN; k++) {
        if k * THREADS + ids.thread < moves.count {
            sorted_values[moves.targets[k]] = staged[moves.sources[k]];
        }
    }
}

// Sets each of `places` to the number of keys below its own index. Those keys come first.
@compute @workgroup_size(THREADS)
fn find_starts(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&places) {
        return;
    }
    var low = 0u;
    var high = arrayLength(&keys);
    while low < high {
        let middle = low + (high - low) / 2;
        if keys[middle] < id.x {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    places[id.x] = low;
}

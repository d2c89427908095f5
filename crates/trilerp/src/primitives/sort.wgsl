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

fn load_words(ids: Ids, source: ptr<storage, array<u32>>) -> array<u32, RUN> {
    var words: array<u32, RUN>;
    if arrayLength(source) > 0 {
        for (var k = 0u; k < RUN; k++) {
            words[k] = source[striped(ids, k, arrayLength(source))];
        }
    }
    return words;
}

@compute @workgroup_size(THREADS)
fn count_digits(ids: Ids) {
    let own = load_words(ids, &keys);
    let first = ids.tile.x * TILE + ids.thread;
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
    var ranks: array<u32, RUN>;
    for (var k = 0u; k < RUN; k++) {
        let digit = entries[k] >> low_bit;
        let both = counters[(digit & 7) * padded(THREADS) + padded(thread)];
        ranks[k] = ((both >> (2 * (digit & 8))) & 0xffff) + (entries[k] >> 28);
    }
    for (var k = 0u; k < RUN; k++) {
        staged[ranks[k]] = entries[k] & 0xfffffff;
    }
    workgroupBarrier();
}

alias Words = array<u32, RUN>;

fn items_in_tile(ids: Ids) -> u32 {
    return min(arrayLength(&keys) - ids.tile.x * TILE, TILE);
}

// Gives a thread's share of the sorted entries, and leaves in `bases` what takes an entry's place to the output.
fn sort_tile(ids: Ids) -> Words {
    let own = load_words(ids, &keys);
    bases[ids.thread] = places[ids.thread * ids.tiles.x + ids.tile.x];
    for (var k = 0u; k < RUN; k++) {
        let place = k * THREADS + ids.thread;
        staged[place] = (select(255, digit_of(own[k]), place < items_in_tile(ids)) << PLACE_BITS) | place;
    }
    workgroupBarrier();
    split(ids.thread, PLACE_BITS);
    split(ids.thread, PLACE_BITS + 4);

    var entries: Words;
    var firsts = 0u;
    for (var k = 0u; k < RUN; k++) {
        let place = k * THREADS + ids.thread;
        entries[k] = staged[place];
        firsts |= u32((staged[max(place, 1) - 1] ^ entries[k]) >> PLACE_BITS != 0) << k;
    }
    for (var k = 0u; k < RUN; k++) {
        if (firsts & (1u << k)) != 0 {
            bases[(entries[k] >> PLACE_BITS) & 255] -= k * THREADS + ids.thread;
        }
    }
    workgroupBarrier();
    return entries;
}

fn source_of(entry: u32) -> u32 {
    return entry & ((1u << PLACE_BITS) - 1);
}

// The words of a column that belong to these entries.
fn gather(ids: Ids, entries: Words, column: ptr<storage, array<u32>>) -> Words {
    var words = load_words(ids, column);
    for (var k = 0u; k < RUN; k++) {
        staged[k * THREADS + ids.thread] = words[k];
    }
    workgroupBarrier();
    for (var k = 0u; k < RUN; k++) {
        words[k] = staged[source_of(entries[k])];
    }
    workgroupBarrier();
    return words;
}

fn scatter(ids: Ids, entries: Words, words: Words, column: ptr<storage, array<u32>, read_write>) {
    for (var k = 0u; k < RUN; k++) {
        let place = k * THREADS + ids.thread;
        let index = bases[(entries[k] >> PLACE_BITS) & 255] + place;
        if place < items_in_tile(ids) {
            column[index] = words[k];
        }
    }
}

fn move_keys(ids: Ids) -> Words {
    let entries = sort_tile(ids);
    scatter(ids, entries, gather(ids, entries, &keys), &sorted_keys);
    return entries;
}

@compute @workgroup_size(THREADS)
fn keys_alone(ids: Ids) {
    move_keys(ids);
}

@compute @workgroup_size(THREADS)
fn with_indices(ids: Ids) {
    let entries = move_keys(ids);
    var indices: Words;
    for (var k = 0u; k < RUN; k++) {
        indices[k] = ids.tile.x * TILE + source_of(entries[k]);
    }
    scatter(ids, entries, indices, &sorted_values);
}

@compute @workgroup_size(THREADS)
fn with_values(ids: Ids) {
    let entries = move_keys(ids);
    scatter(ids, entries, gather(ids, entries, &values), &sorted_values);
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

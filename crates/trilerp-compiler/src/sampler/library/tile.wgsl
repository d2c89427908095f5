// A tile: the texels around a block's taps, which the block copies to workgroup memory with the address modes applied.
//
// The taps at the block's corners predict which texels it needs. Each sample then tests its own, so a bad prediction
// costs only time. schedule/staging.rs puts the three parts in a kernel. A texel takes one word.

// The words after the texels: each corner's first tap, and then the tile's origin and limits.
const NOTE_WORDS = 32u;
const ORIGIN_NOTE = 24u;
const LIMITS_NOTE = 28u;
// The texels that a thread copies at once.
const GROUP = 4;

struct Tile {
    // Constants. The first is a multiple of `GROUP`.
    sides: vec3i,
    // The texel in its first word, before any address mode.
    origin: vec3i,
    // Along each axis, the number of places from which all a filter's taps are in it.
    limits: vec3u,
}

fn texels_in(sides: vec3i) -> u32 {
    return u32(sides.x * sides.y * sides.z);
}

fn load_word(sides: vec3i, index: u32) -> u32 {
    return device_tile_load(texels_in(sides) + NOTE_WORDS, index);
}

fn store_word(sides: vec3i, index: u32, word: u32) {
    device_tile_store(texels_in(sides) + NOTE_WORDS, index, word);
}

fn index_in_tile(sides: vec3i, place: vec3i) -> u32 {
    return u32((place.z * sides.y + place.y) * sides.x + place.x);
}

fn first_unaddressed(t: Texture, s: Sampler, cell: Cell) -> vec3i {
    let first = first_tap(t, cell, width_of(s.kind));
    let inside = clamp(first, vec3i(), t.image.size - width_of(s.kind));
    return select(first, inside, t.blended & vec3(has_flag(s.flags, STAYS_INSIDE)));
}

fn note_corner(t: Texture, s: Sampler, cell: Cell, sides: vec3i, corner: u32) {
    let first = first_unaddressed(t, s, cell);
    for (var axis = 0u; axis < 2u + u32(t.blended.z); axis++) {
        store_word(sides, texels_in(sides) + 8u * axis + corner, bitcast<u32>(first[axis]));
    }
}

// Spans the corners' taps along one axis, with up to `margin` texels to spare on each side.
fn note_span(t: Texture, s: Sampler, sides: vec3i, margin: u32, axis: u32) {
    let notes = texels_in(sides);
    var least = bitcast<i32>(load_word(sides, notes + 8u * axis));
    var most = least;
    for (var corner = 1u; corner < select(4u, 8u, t.blended.z); corner++) {
        let first = bitcast<i32>(load_word(sides, notes + 8u * axis + corner));
        least = min(least, first);
        most = max(most, first);
    }
    let places = u32(sides[axis] - width_of(s.kind) + 1);
    let alignment = select(0, GROUP - 1, axis == 0u);
    let spare = select(0u, margin, u32(most - least) + u32(alignment) + 2u * margin < places);
    let origin = (least - i32(spare)) & ~alignment;
    let last = u32(most - origin) + spare;
    store_word(sides, notes + ORIGIN_NOTE + axis, bitcast<u32>(origin));
    store_word(sides, notes + LIMITS_NOTE + axis, select(0u, last + 1u, last < places));
}

fn addressed(t: Texture, s: Sampler, index: vec3i) -> vec3i {
    return vec3(
        taps_along(t, s, 0u, index.x, 1).index[0],
        taps_along(t, s, 1u, index.y, 1).index[0],
        select(0, taps_along(t, s, 2u, index.z, 1).index[0], t.blended.z),
    );
}

// Whether whole groups lie inside the texture's rows, and a few wide loads reach each.
fn copies_groups(t: Texture, tile: Tile, extent: vec3i) -> bool {
    let is_aligned = (u32(t.image.memory + t.image.origin) | u32(t.image.strides.y) | u32(t.image.strides.z)) % 16u == 0u;
    let has_whole_words = (t.texel_layout == WHOLE) & t.packed_rows & (t.bytes * t.channels == 4u) & ((t.modes & MEMORY) != 0u);
    let is_inside = (tile.origin.x >= 0) & (((extent.x + GROUP - 1) & ~(GROUP - 1)) <= t.image.size.x - tile.origin.x);
    return ((has_whole_words & is_aligned) | t.in_words) & is_inside;
}

fn load_group(t: Texture, at: vec3i) -> vec4u {
    let offset = offset_of(t, at, 0li);
    if !t.in_words {
        return load_bytes(t, offset, 16u);
    }
    let texel = t.bytes * t.channels;
    var words = vec4u();
    for (var place = 0u; place < u32(GROUP); place++) {
        let word = word_in_run(t, offset, u32(GROUP) * texel, place * texel, texel);
        words = select(words, vec4(word), CHANNEL_NUMBERS == vec4(place));
    }
    return words;
}

// The place of a tile's piece number `piece`, where a piece is so many texels of a row.
fn place_of_piece(sides: vec3i, piece: u32, length: i32) -> vec3i {
    let row = piece / u32(sides.x / length);
    let slice = select(0u, row / u32(sides.y), sides.z > 1);
    return vec3i(vec3(piece % u32(sides.x / length) * u32(length), row - slice * u32(sides.y), slice));
}

fn last_group(extent: vec3i) -> vec3i {
    return vec3((extent.x - 1) & ~(GROUP - 1), extent.yz - 1);
}

fn group_for(t: Texture, s: Sampler, tile: Tile, extent: vec3i, group: u32) -> vec4u {
    let place = min(place_of_piece(tile.sides, group, GROUP), last_group(extent));
    return load_group(t, vec3(tile.origin.x + place.x, addressed(t, s, tile.origin + place).yz));
}

fn store_group(sides: vec3i, group: u32, words: vec4u) {
    for (var place = 0u; place < u32(GROUP); place++) {
        store_word(sides, u32(GROUP) * group + place, words[place]);
    }
}

// A thread issues two loads before it waits for either. One past the extent repeats a neighbour's, which costs little.
fn copy_groups(t: Texture, s: Sampler, tile: Tile, extent: vec3i, thread: u32, threads: u32) {
    let count = index_in_tile(tile.sides, last_group(extent)) / u32(GROUP) + 1u;
    device_keep_rolled(true);
    for (var first = thread; first < count; first += 2u * threads) {
        let second = min(first + threads, count - 1u);
        let groups = array(group_for(t, s, tile, extent, first), group_for(t, s, tile, extent, second));
        store_group(tile.sides, first, groups[0]);
        if first + threads < count {
            store_group(tile.sides, second, groups[1]);
        }
    }
}

fn copy_texels(t: Texture, s: Sampler, tile: Tile, extent: vec3i, thread: u32, threads: u32) {
    let count = index_in_tile(tile.sides, extent - 1) + 1u;
    device_keep_rolled(true);
    for (var first = thread; first < count; first += 4u * threads) {
        var words = vec4u();
        for (var turn = 0u; turn < 4u; turn++) {
            let place = min(place_of_piece(tile.sides, first + turn * threads, 1), extent - 1);
            let word = join_channels(t, read_dense(t, addressed(t, s, tile.origin + place))).x;
            words = select(words, vec4(word), CHANNEL_NUMBERS == vec4(turn));
        }
        let loaded = words;
        for (var turn = 0u; turn < 4u; turn++) {
            if first + turn * threads < count {
                store_word(tile.sides, first + turn * threads, loaded[turn]);
            }
        }
    }
}

fn load_note(sides: vec3i, note: u32) -> vec3u {
    let first = texels_in(sides) + note;
    return vec3(load_word(sides, first), load_word(sides, first + 1u), load_word(sides, first + 2u));
}

// All a block's threads call this, once its corners are noted.
fn fill_tile(t: Texture, s: Sampler, sides: vec3i, margin: u32, thread: u32, threads: u32) -> Tile {
    device_barrier();
    if thread < 2u + u32(t.blended.z) {
        note_span(t, s, sides, margin, thread);
    }
    device_barrier();
    let origin = select(vec3u(), load_note(sides, ORIGIN_NOTE), t.blended);
    let tile = Tile(sides, bitcast<vec3i>(origin), select(vec3(1u), load_note(sides, LIMITS_NOTE), t.blended));
    if all(tile.limits > vec3u()) {
        let extent = select(vec3(1), vec3i(tile.limits) + width_of(s.kind) - 1, t.blended);
        if copies_groups(t, tile, extent) {
            copy_groups(t, s, tile, extent, thread, threads);
        } else {
            copy_texels(t, s, tile, extent, thread, threads);
        }
    }
    device_barrier();
    return tile;
}

fn read_in_tile(t: Texture, taps: Footprint, step: vec3i) -> Bits {
    let word = load_word(taps.tile_sides, taps.tile_index + index_in_tile(taps.tile_sides, step));
    return split_words(t, vec4(word, 0u, 0u, 0u));
}

fn sample_with_tile(t: Texture, s: Sampler, cell: Cell, tile: Tile) -> Color {
    let place = first_unaddressed(t, s, cell) - tile.origin;
    let is_in_tile = all((bitcast<vec3u>(place) < tile.limits) | !t.blended);
    // A thread's other copies then need no mask for their loads.
    let index = select(0u, index_in_tile(tile.sides, select(vec3i(), place, t.blended)), is_in_tile);
    var color: Color;
    if is_in_tile {
        var taps = footprint_of(t, s, cell, width_of(s.kind));
        taps.tile_sides = tile.sides;
        taps.tile_index = index;
        color = blend_taps(t, s, cell, taps, Test());
    } else {
        color = blend_anywhere(t, s, cell, Test());
    }
    return with_missing_channels(t, color);
}

// The cell of a request in a texture with one level.
fn only_cell(t: Texture, s: Sampler, request: Request) -> Cell {
    return cell_of(t, t, s, request, width_of(s.kind));
}

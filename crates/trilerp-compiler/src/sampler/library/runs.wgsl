// Reading a filter's row of taps with a few wide loads, where a load for each tap would cost more.

// Texels that lie side by side along x.
struct Run {
    start: i32,
    // Zero if the taps are read one by one.
    length: i32,
    // Whether tap `i` is known to be the run's texel `i`.
    is_in_order: bool,
    // Whether the rows follow one another from `first_row`, and each has room for `padded_bytes`.
    is_interior: bool,
    first_row: vec2i,
}

// A run's bytes, rounded up so that one load takes them.
fn padded_bytes(bytes: u32) -> u32 {
    return select(max(2u << firstLeadingBit(bytes - 1u), 4u), bytes, bytes > 16u);
}

// Runs gain nothing if one texel fills the widest load. On a GPU, the branch that `repeat` needs costs more than they save.
fn reads_runs(whole: Texture, s: Sampler) -> bool {
    let t = plane_of(whole, 0u);
    let gains = t.prefers_runs | (t.in_words & (s.address.x != REPEAT));
    return gains & !s.in_table & (s.kind != NEAREST) & (t.dimension < CUBE)
        & t.packed_rows & (t.texel_layout <= CHANNELS) & !t.wide & !t.sparse & (t.bytes * t.channels < 16u);
}

// Neighbouring taps are at most one texel apart, except across the seam of `repeat`.
fn fits_run(t: Texture, taps: Taps, mode: u32, width: i32) -> bool {
    return (t.in_words | (t.image.size.x >= width)) & ((mode != REPEAT) | (taps.index[width - 1] - taps.index[0] == width - 1));
}

fn run_around(taps: Taps, mode: u32, width: i32) -> Run {
    var lowest = taps.index[0];
    if (mode == MIRROR_REPEAT) | (mode == MIRROR_101) {
        for (var step = 1; step < width; step++) {
            lowest = min(lowest, taps.index[step]);
        }
    }
    return Run(min(lowest, taps.side - width), width, false, false, vec2i());
}

// One of the aligned words that hold the `total` bytes at `offset`.
fn aligned_word(t: Texture, offset: Offset, total: u32, word: u32) -> u32 {
    var start = skipping(offset, 4u * word);
    start.narrow &= ~3u;
    if 4u * word >= total {
        // Only some alignments reach this word. The others load the texture's first word, which stays in the cache.
        let is_reached = (offset.narrow & 3u) + total > 4u * word;
        start = Offset(select(0u, start.narrow + start.skip, is_reached), 0lu, false, 0u, start.allocation);
    }
    return load_bytes(t, start, 4u).x;
}

// Word number `word` of the `total` bytes at `offset`, which need not be aligned.
fn shifted_word(t: Texture, offset: Offset, total: u32, word: u32) -> u32 {
    let pair = u64(aligned_word(t, offset, total, word)) | (u64(aligned_word(t, offset, total, word + 1u)) << 32u);
    return u32(pair >> (8u * (offset.narrow & 3u)));
}

// `count` bytes of a pair of words, starting at `byte`.
fn bytes_from(low: u32, high: u32, byte: u32, count: u32) -> u32 {
    return (low >> (8u * byte)) | select(0u, high << (32u - 8u * byte), byte + count > 4u);
}

// `count` of the `total` bytes at `offset`, starting at `first`, in the low end of a word.
fn word_in_run(t: Texture, offset: Offset, total: u32, first: u32, count: u32) -> u32 {
    if t.in_words {
        let low = shifted_word(t, offset, total, first / 4u);
        return bytes_from(low, shifted_word(t, offset, total, (first + count - 1u) / 4u), first % 4u, count);
    }
    let piece = min(16u, 1u << firstLeadingBit(total));
    let in_step = first / piece * piece;
    let skip = min(select(first, in_step, first + count <= in_step + piece), total - piece);
    let words = device_load_scattered(t.image.memory, skipping(offset, skip), piece, t.writable);
    let word = (first - skip) / 4u;
    return bytes_from(words[word], words.yzww[word], (first - skip) % 4u, count);
}

// Reads the texel `at`, which lies in the run. Once loops are unrolled, a row's taps share their loads.
fn read_in_run(t: Texture, run: Run, at: vec3i, step: vec3i) -> Bits {
    let texel = t.bytes * t.channels;
    var total = texel * u32(run.length);
    var offset = offset_of(t, vec3(run.start, at.yz), 0li);
    var row = t;
    if run.is_interior {
        total = padded_bytes(total);
        let rows = vec2<i64>(step.yz) * t.image.strides.yz;
        // On a CPU, all rows then have the same lanes' offsets.
        let in_address = select(0li, rows.x + rows.y, t.has_lanes);
        row.image.memory += u64(in_address);
        offset = offset_of(t, vec3(run.start, run.first_row), select(rows.x + rows.y, 0li, t.has_lanes));
    }
    var chosen = vec4u();
    for (var place = 0; place < run.length; place++) {
        let is_chosen = (place == 0) | (select(at.x - run.start, step.x, run.is_in_order) == place);
        for (var byte = 0u; byte < texel; byte += 4u) {
            let word = word_in_run(row, offset, total, texel * u32(place) + byte, min(4u, texel - byte));
            chosen = select(chosen, vec4(word), vec4(is_chosen) & (CHANNEL_NUMBERS == vec4(byte / 4u)));
        }
    }
    return split_words(t, chosen);
}

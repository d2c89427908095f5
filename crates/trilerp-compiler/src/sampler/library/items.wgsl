// What the resampling engine asks of the sampler: items of batched views, at index coordinates.

fn has_flag(flags: u32, which: u32) -> bool {
    return (flags & which) != 0u;
}

fn premultiplied(value: Color, alpha: u32) -> Color {
    let weight = Color(value[alpha] + LEAST_ALPHA);
    return select(value * weight, weight, CHANNEL_NUMBERS == vec4(alpha));
}

// One item of a batched view. The shifts move its base address, and `step` the offsets from that. Strides wrap.
// The last axis is added apart, so that the taps of a pass along it share the sum of the others.
fn item_of(first: Texture, shift: u64, last_shift: u64, step: u64, flags: u32) -> Texture {
    var t = first;
    // Where rows are read in words, the base address stays a multiple of four.
    let odd_bytes = select(0lu, (shift + last_shift) & 3lu, t.in_words);
    t.image.memory = t.image.memory + shift + last_shift - odd_bytes;
    t.image.origin += step + odd_bytes;
    t.is_signed |= has_flag(flags, SIGNED_64);
    t.saturates = !has_flag(flags, HOLDS_EVERY_VALUE);
    t.is_float &= !has_flag(flags, SIGNED_64 | UNSIGNED_64);
    return t;
}

fn cell_at_index(t: Texture, s: Sampler, texel: vec3i, fraction: vec3<Real>) -> Cell {
    let size = t.image.size;
    let width = width_of(s.kind);
    var cell = Cell(locate_index(texel.x, fraction.x, size.x, width, s.address.x), on_texel(0), on_texel(0));
    if t.blended.y {
        cell.y = locate_index(texel.y, fraction.y, size.y, width, s.address.y);
    }
    if t.blended.z {
        cell.z = locate_index(texel.z, fraction.z, size.z, width, s.address.z);
    }
    return cell;
}

// A mask keeps it in range, since a clamp would hide that a CPU's lanes read side by side.
fn masked_texel(t: Texture, s: Sampler, x: i32) -> Color {
    var value = Color();
    if u32(x) < u32(t.image.size.x) {
        var taps: Footprint;
        taps.x = taps_inside(x, t.image.size.x, 0u);
        value = tap(t, s, taps, vec3i(), Test());
    }
    return with_missing_channels(t, apply_scale(t, value));
}

fn sample_at_index(t: Texture, s: Sampler, texel: vec3i, fraction: vec3<Real>) -> Color {
    if t.reads_in_rows & t.has_lanes & has_flag(s.flags, STAYS_INSIDE) & (s.kind == NEAREST) & (t.dimension == D1) {
        return masked_texel(t, s, texel.x);
    }
    return sample_cell(t, s, cell_at_index(t, s, texel, fraction), Test());
}

// Descriptors in device memory: the slots of a table, and a texture's mip levels. record.rs writes them.

const IMAGE_BYTES = 112u;
const SLOT_BYTES = 176u;

fn record_words(records: u64, start: u32, skip: u32) -> vec4u {
    return device_load(records, Offset(start, 0lu, false, skip), 16u, false);
}

fn join_words(low: u32, high: u32) -> u64 {
    return u64(low) | (u64(high) << 32u);
}

fn record_pair(records: u64, start: u32, skip: u32) -> vec2<u64> {
    let words = record_words(records, start, skip);
    return vec2(join_words(words.x, words.y), join_words(words.z, words.w));
}

fn read_image(records: u64, start: u32) -> Image {
    let head = bitcast<vec4i>(record_words(records, start, 0u));
    let more = bitcast<vec4i>(record_words(records, start, 16u));
    let origin_x = record_pair(records, start, 32u);
    let y_z = record_pair(records, start, 48u);
    let channel_memory = record_pair(records, start, 64u);
    let raw_filtered = record_pair(records, start, 80u);
    let wrapping_mips = record_pair(records, start, 96u);
    return Image(
        head.xyz, head.w, more.x, origin_x.x, vec3<i64>(vec3(origin_x.y, y_z)), i64(channel_memory.x),
        channel_memory.y, raw_filtered.x, raw_filtered.y, wrapping_mips.x, 0lu, wrapping_mips.y, more.z,
    );
}

fn slot_texture(slots: u64, count: u32, index: u32, dimension: u32) -> Texture {
    var image: Image;
    var code = 0u;
    if index < count {
        image = read_image(slots, index * SLOT_BYTES);
        code = record_words(slots, index * SLOT_BYTES, 16u).y;
    }
    var t = named_texture(image, code, dimension, false);
    t.ways &= ~GATHER;
    t.packed_rows = false;
    t.wide = true;
    return t;
}

// The record has the border as floats, as signed integers and as unsigned ones: `border_kind` 0, 1 and 2.
fn slot_sampler(slots: u64, count: u32, index: u32, border_kind: u32, dimension: u32) -> Sampler {
    var border = vec4u();
    var code = 0u;
    if index < count {
        code = record_words(slots, index * SLOT_BYTES, IMAGE_BYTES).x;
        border = record_words(slots, index * SLOT_BYTES, IMAGE_BYTES + 16u + 16u * border_kind);
    }
    return named_sampler(Color(bitcast<vec4f>(border)), code, dimension);
}

// The texture with one of its levels, which must exist, as its image.
fn at_level(t: Texture, level: i32) -> Texture {
    var moved = t;
    if t.mipmapped {
        moved.image = read_image(t.image.mips, u32(level) * IMAGE_BYTES);
        moved.image.opaque_zero = t.image.opaque_zero;
    }
    return moved;
}

// What comes before and after the terms of sums.wgsl are added.

var<storage, read_write> cleared: array<u32>;
var<storage, read_write> cleared_too: array<u32>;
var<storage, read_write> largest_exponents: array<atomic<u32>>;
var<storage> words: array<u64>;

// Whether a subgroup pools what it has found, so that its lanes do not queue for one atomic.
override POOLS_LANES = false;

@compute @workgroup_size(256)
fn clear(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&cleared) {
        cleared[id.x] = 0u;
    }
    if id.x < arrayLength(&cleared_too) {
        cleared_too[id.x] = 0u;
    }
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn find_exponents(@builtin(global_invocation_id) id: vec3u) {
    if !starts_strip(id) {
        return;
    }
    var largest = 0u;
    for (var step = 0u; step < strip_length; step++) {
        let value = load_element(along_strip(index_of(id), step));
        largest = max(largest, select(0u, exponent_of(value), is_finite(value)));
    }
    let scale = scale_of(index_of(id));
    if POOLS_LANES && subgroupAll(scale == subgroupBroadcastFirst(scale)) {
        largest = select(0u, subgroupMax(largest), subgroupElect());
    }
    // Few invocations find a larger one than all before them.
    if largest > atomicLoad(&largest_exponents[scale]) {
        atomicMax(&largest_exponents[scale], largest);
    }
}

fn float_of(sum: u32, scale: u32) -> Real {
    return float_of_words(words[WORDS * sum], words[WORDS * sum + WORDS - 1u], rest_bits, shift_of(scale));
}

@compute @workgroup_size(256 / ROWS, ROWS)
fn to_floats(@builtin(global_invocation_id) id: vec3u) {
    if !is_element(id) {
        return;
    }
    let index = index_of(id);
    var texel = Value();
    for (var channel = 0u; channel < CHANNELS; channel++) {
        texel[channel] = float_of(sum_of(index) + channel * channel_stride, scale_of(index) + channel);
    }
    store(id.x, item_of(index, DESTINATION_AXES), texel);
}

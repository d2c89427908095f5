// What comes before and after a differentiated kernel sums the terms of one input's gradient.

// `State`, in the compiler's derivative.rs.
struct State {
    exponent: u32,
    count: u32,
    collides: u32,
    shift: i32,
    bits: i32,
}

var<storage, read_write> state: State;
var<storage, read_write> words: array<u64>;
var<storage, read_write> gradient: array<Real>;
var<storage> leftover: array<Real>;

// The bits that a term could have if each invocation had just one. A replay sets the user's uniforms by name, hence the prefix.
var<uniform> trilerp_room_bits: i32;
override REPLICAS = 1u;

@compute @workgroup_size(256)
fn prepare(@builtin(global_invocation_id) id: vec3u) {
    if state.collides != 0u && id.x < arrayLength(&words) {
        words[id.x] = 0lu;
    }
    if id.x == 0u {
        let bits = trilerp_room_bits - i32(32u - countLeadingZeros(max(state.count, 1u) - 1u));
        state.bits = bits;
        state.shift = shift_to_bits(state.exponent, bits);
    }
}

fn sum_of_replicas(slot: u32) -> Real {
    var whole = 0lu;
    var flags = 0lu;
    var rest = 0lu;
    for (var replica = 0u; replica < REPLICAS; replica++) {
        let first = WORDS * (slot * REPLICAS + replica);
        whole += words[first] & ~3lu;
        flags |= words[first] & 3lu;
        rest += words[first + WORDS - 1u];
    }
    return float_of_words(whole | flags, rest, state.bits, state.shift);
}

@compute @workgroup_size(256)
fn settle(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&gradient) && state.collides != 0u {
        gradient[id.x] = sum_of_replicas(id.x);
    }
    if id.x < arrayLength(&leftover) {
        gradient[id.x] += leftover[id.x];
    }
}

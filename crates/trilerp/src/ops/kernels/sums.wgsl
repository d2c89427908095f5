// Adds the terms of a warp's adjoint to the sums of fixed_point.wgsl. See sums.rs.

// `Adder`, in sums.rs.
const WIDE_ATOMICS = 0u;
const NARROW_ATOMICS = 1u;
const FLOAT_ATOMICS = 2u;

override ADDER = WIDE_ATOMICS;
// A CPU's vectors are quicker at this than at converting to 64 bits. The result is the same.
override ROUNDS_IN_F64 = false;

// The channels that an invocation takes at once, and the sums from each to the next.
override CHANNELS = 1u;
var<uniform> channel_stride: u32;

// Only the adder's own holds anything.
var<storage, read_write> wide_sums: array<atomic<u64>>;
var<storage, read_write> narrow_sums: array<atomic<u32>>;
var<storage, read_write> float_sums: array<atomic<f32>>;
// For each item and channel, the largest biased exponent of a finite gradient.
var<storage> exponents: array<u32>;
// The bits to which that gradient is scaled, and those of the second word.
var<uniform> term_bits: i32;
var<uniform> rest_bits: i32;
// The sums, and the exponents, from each index to the next along each of the grid's axes.
var<uniform> sum_strides: array<u32, FILTER_AXIS>;
var<uniform> scale_strides: array<u32, FILTER_AXIS>;

fn weighed(index: Item, strides: array<u32, FILTER_AXIS>) -> u32 {
    var total = 0u;
    for (var axis = 0u; axis < RANK; axis++) {
        total += index[axis] * strides[axis];
    }
    return total;
}

// The axes whose strides are zero are left out, so that a CPU sees what its lanes share.
override SUM_AXES = 0u;
override SCALE_AXES = 0u;

fn sum_of(index: Item) -> u32 {
    return weighed(item_of(index, SUM_AXES), sum_strides);
}

fn scale_of(index: Item) -> u32 {
    return weighed(item_of(index, SCALE_AXES), scale_strides);
}

fn is_finite(value: Real) -> bool {
    return exponent_of(value) <= 2u * EXPONENT_BIAS;
}

// The power of two that takes a gradient to the sums' units.
fn shift_of(scale: u32) -> i32 {
    return shift_to_bits(exponents[scale], term_bits);
}

fn in_units(value: Real, scale: u32) -> Real {
    if ADDER == FLOAT_ATOMICS {
        return value;
    }
    return shifted(value, shift_of(scale));
}

fn add_word(word: u32, term: u64) {
    if ADDER == WIDE_ATOMICS {
        atomicAdd(&wide_sums[word], term);
    } else {
        let low = u32(term);
        let carries = atomicAdd(&narrow_sums[2u * word], low) > ~low;
        atomicAdd(&narrow_sums[2u * word + 1u], u32(term >> 32u) + u32(carries));
    }
}

// One term, or the sum of several. Only what the adder takes is computed.
struct Term {
    whole: u64,
    rest: u64,
    unrounded: f32,
}

// The value is below 2^51.
fn whole_of(value: Real) -> u64 {
    if ROUNDS_IN_F64 {
        // Adding this leaves a whole number in the low bits.
        const BIAS = f64(0x1.8p52);
        return bitcast<u64>(f64(value) + BIAS) - bitcast<u64>(BIAS);
    }
    return bitcast<u64>(i64(round(value)));
}

fn term_of(value: Real) -> Term {
    return Term(whole_of(value), whole_of((value - round(value)) * power_of_two(rest_bits)), f32(value));
}

fn plus(a: Term, b: Term) -> Term {
    return Term(a.whole + b.whole, a.rest + b.rest, a.unrounded + b.unrounded);
}

fn is_zero(term: Term) -> bool {
    return select((term.whole == 0lu) & (!REAL_IS_F64 | (term.rest == 0lu)), term.unrounded == 0.0, ADDER == FLOAT_ATOMICS);
}

fn word_from_lane_before(word: u64, takes: bool) -> u64 {
    let halves = select(vec2u(), subgroupShuffleUp(vec2(u32(word), u32(word >> 32u)), 1u), takes);
    return u64(halves.x) | (u64(halves.y) << 32u);
}

// The same term of the lane before, or zero.
fn from_lane_before(term: Term, takes: bool) -> Term {
    var taken = Term();
    if ADDER == FLOAT_ATOMICS {
        taken.unrounded = select(0.0, subgroupShuffleUp(term.unrounded, 1u), takes);
    } else {
        taken.whole = word_from_lane_before(term.whole, takes);
    }
    if REAL_IS_F64 {
        taken.rest = word_from_lane_before(term.rest, takes);
    }
    return taken;
}

fn add_term(sum: u32, term: Term) {
    if ADDER == FLOAT_ATOMICS {
        atomicAdd(&float_sums[sum], term.unrounded);
        return;
    }
    add_word(WORDS * sum, term.whole << 2u);
    if REAL_IS_F64 {
        add_word(WORDS * sum + 1u, term.rest);
    }
}

// The term is not finite.
fn flag_sum(sum: u32, term: Real) {
    let flags = u32(!(term < 0.0)) | (u32(!(term > 0.0)) << 1u);
    switch ADDER {
        case WIDE_ATOMICS: { atomicOr(&wide_sums[WORDS * sum], u64(flags)); }
        case NARROW_ATOMICS: { atomicOr(&narrow_sums[2u * WORDS * sum], flags); }
        default: { atomicAdd(&float_sums[sum], f32(term)); }
    }
}

// Sums that have the same bits in any order: each term is rounded to an integer, and those are added.
//
// A sum is a word of 64 bits. Terms are multiples of four, so its two lowest bits are free to say that it has met +inf
// and -inf. A NaN sets both. In `f64`, a second word takes what rounding leaves of each term.

const WORDS = select(1u, 2u, REAL_IS_F64);

// The power of two that takes numbers with at most this biased exponent to so many bits.
fn shift_to_bits(exponent: u32, bits: i32) -> i32 {
    return bits - (i32(max(exponent, 1u)) - i32(EXPONENT_BIAS) + 1);
}

// In two steps, since one factor might pass the range of a float.
fn shifted(value: Real, shift: i32) -> Real {
    return value * power_of_two(shift >> 1u) * power_of_two(shift - (shift >> 1u));
}

fn float_of_words(word: u64, rest: u64, bits_of_rest: i32, shift: i32) -> Real {
    var value = Real(bitcast<i64>(word) >> 2u);
    if REAL_IS_F64 {
        value += Real(bitcast<i64>(rest)) * power_of_two(-bits_of_rest);
    }
    let flags = u32(word) & 3u;
    let special = bitcast<f32>(select(0x7f800000u | ((flags >> 1u) << 31u), 0x7fc00000u, flags == 3u));
    return select(Real(special), shifted(value, -shift), flags == 0u);
}

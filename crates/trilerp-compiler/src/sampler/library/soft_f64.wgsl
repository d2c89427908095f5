// `f64` arithmetic in integers, rounded as IEEE 754 asks, for a device that has none. A `u64` holds each number's bits.
//
// The functions that start with `f64_` are named after the IR's operations.

const SIGN = 0x8000000000000000lu;
const INFINITY = 0x7ff0000000000000lu;
const NAN = 0x7ff8000000000000lu;
const ONE = 0x3ff0000000000000lu;
const FRACTION_BITS = 52;
// The power of two that the smallest denormal is.
const LEAST_EXPONENT = -1074;

// A magnitude: `significand * 2^exponent`.
struct Unpacked {
    significand: u64,
    exponent: i32,
}

struct U128 {
    high: u64,
    low: u64,
}

fn bit_length(number: u64) -> i32 {
    let words = vec2(u32(number >> 32u), u32(number));
    let zeros = vec2i(countLeadingZeros(words));
    return select(64 - zeros.x, 32 - zeros.y, words.x == 0u);
}

fn is_nan(a: u64) -> bool {
    return f64_abs(a) > INFINITY;
}

// Bit 52 of the significand is its highest, unless it is zero.
fn unpack(a: u64) -> Unpacked {
    let field = max(i32(f64_abs(a) >> 52u), 1) - 1;
    let significand = f64_abs(a) - (u64(field) << 52u);
    let shift = FRACTION_BITS + 1 - bit_length(significand);
    return Unpacked(significand << u32(shift), field + LEAST_EXPONENT - shift);
}

fn has_bits_below(number: u64, count: u32) -> bool {
    return (number & ((1lu << count) - 1lu)) != 0lu;
}

// `number / 2^count`, to the nearest or else the even. The count is at least 1.
fn shift_rounding(number: u64, count: u32) -> u64 {
    let halves = select(number >> (count - 1u), 0lu, count > 64u);
    let rounds_up = ((halves & 1lu) != 0lu) & (has_bits_below(number, count - 1u) | ((halves & 2lu) != 0lu));
    return (halves >> 1u) + u64(rounds_up);
}

// The bits of the nearest float in a format with this fraction, least exponent and infinity.
fn pack_as(number: Unpacked, fraction_bits: i32, least_exponent: i32, infinity: u64) -> u64 {
    let last_place = max(number.exponent + bit_length(number.significand) - 1 - fraction_bits, least_exponent);
    let dropped = last_place - number.exponent;
    let kept = select(number.significand << u32(-dropped), shift_rounding(number.significand, u32(dropped)), dropped > 0);
    // A normal number's leading bit adds the 1 that its exponent still lacks.
    let bits = (u64(min(last_place - least_exponent, 2047)) << u32(fraction_bits)) + kept;
    return select(min(bits, infinity), 0lu, number.significand == 0lu);
}

fn pack(significand: u64, exponent: i32) -> u64 {
    return pack_as(Unpacked(significand, exponent), FRACTION_BITS, LEAST_EXPONENT, INFINITY);
}

// Both have at most 63 bits.
fn whole_product(a: u64, b: u64) -> U128 {
    let high = vec2(a, b) >> vec2(32u);
    let low = vec2(a, b) & vec2(0xfffffffflu);
    let middle = high.x * low.y + low.x * high.y + ((low.x * low.y) >> 32u);
    return U128(high.x * high.y + (middle >> 32u), a * b);
}

// The last bit is set if any that was lost is, which is all that rounding needs.
fn shift_sticky(number: U128, count: i32) -> U128 {
    var kept = number;
    if count >= 64 {
        kept = U128(0lu, number.high | u64(number.low != 0lu));
    }
    let rest = u32(min(count, 127)) & 63u;
    let low = (kept.low >> rest) | ((kept.high << 1u) << (63u - rest));
    return U128(kept.high >> rest, low | u64(has_bits_below(kept.low, rest)));
}

fn negated_if(number: U128, condition: bool) -> U128 {
    return U128(
        select(number.high, ~number.high + u64(number.low == 0lu), condition), select(number.low, 0lu - number.low, condition),
    );
}

fn f64_fma(a: u64, b: u64, c: u64) -> u64 {
    let sign = (a ^ b) & SIGN;
    let least = min(f64_abs(a), f64_abs(b));
    let most = max(f64_abs(a), f64_abs(b));
    if most >= INFINITY {
        let is_undefined = (most > INFINITY) | (least == 0lu) | is_nan(c) | (c == ((sign ^ SIGN) | INFINITY));
        return select(sign | INFINITY, NAN, is_undefined);
    }
    if (least == 0lu) | (f64_abs(c) >= INFINITY) {
        return select(c, c & sign, f64_abs(c) == 0lu);
    }
    // Both terms reach bit 124 or so, with enough zeros below them that no cancellation is inexact.
    let x = unpack(a);
    let y = unpack(b);
    let z = unpack(c);
    let product_exponent = x.exponent + y.exponent - 20;
    let addend_exponent = select(z.exponent - 72, product_exponent, z.significand == 0lu);
    let exponent = max(product_exponent, addend_exponent);
    let product = shift_sticky(whole_product(x.significand << 10u, y.significand << 10u), exponent - product_exponent);
    let addend = negated_if(shift_sticky(U128(z.significand << 8u, 0lu), exponent - addend_exponent), (c & SIGN) != sign);

    let low = product.low + addend.low;
    let high = product.high + addend.high + u64(low < addend.low);
    let sum = negated_if(U128(high, low), high >= SIGN);
    let excess = bit_length(sum.high);
    let magnitude = pack(shift_sticky(sum, excess).low, exponent + excess);
    return select((sign ^ (high & SIGN)) | magnitude, 0lu, (high | low) == 0lu);
}

fn f64_add(a: u64, b: u64) -> u64 {
    return f64_fma(a, ONE, b);
}

fn f64_sub(a: u64, b: u64) -> u64 {
    return f64_fma(a, ONE, f64_neg(b));
}

fn f64_mul(a: u64, b: u64) -> u64 {
    return f64_fma(a, b, SIGN);
}

fn f64_div(a: u64, b: u64) -> u64 {
    const QUOTIENT_BITS = 56;
    let sign = (a ^ b) & SIGN;
    let is_infinite = (f64_abs(a) == INFINITY) | (f64_abs(b) == 0lu);
    let is_zero = (f64_abs(a) == 0lu) | (f64_abs(b) == INFINITY);
    if is_nan(a) | is_nan(b) | (is_infinite & is_zero) {
        return NAN;
    }
    if is_infinite | is_zero {
        return sign | select(0lu, INFINITY, is_infinite);
    }
    let x = unpack(a);
    let y = unpack(b);
    var remainder = x.significand;
    var quotient = 0lu;
    for (var byte = 0; byte < QUOTIENT_BITS / 8; byte++) {
        for (var bit = 0; bit < 8; bit++) {
            let fits = remainder >= y.significand;
            quotient = (quotient << 1u) | u64(fits);
            remainder = (remainder - select(0lu, y.significand, fits)) << 1u;
        }
    }
    return sign | pack(quotient | u64(remainder != 0lu), x.exponent - y.exponent - (QUOTIENT_BITS - 1));
}

fn f64_neg(a: u64) -> u64 {
    return a ^ SIGN;
}

fn f64_abs(a: u64) -> u64 {
    return a & ~SIGN;
}

// An integer that is in the order of the numbers, with -0 before 0.
fn rank(a: u64) -> u64 {
    return select(a | SIGN, ~a, a >= SIGN);
}

fn are_numbers(a: u64, b: u64) -> bool {
    return !is_nan(a) & !is_nan(b);
}

fn f64_eq(a: u64, b: u64) -> bool {
    return ((a == b) & !is_nan(a)) | (f64_abs(a | b) == 0lu);
}

fn f64_ne(a: u64, b: u64) -> bool {
    return !f64_eq(a, b);
}

fn f64_lt(a: u64, b: u64) -> bool {
    return are_numbers(a, b) & (rank(a) < rank(b)) & (f64_abs(a | b) != 0lu);
}

fn f64_le(a: u64, b: u64) -> bool {
    return are_numbers(a, b) & !f64_lt(b, a);
}

fn f64_min(a: u64, b: u64) -> u64 {
    return select(b, a, is_nan(b) | (!is_nan(a) & (rank(a) < rank(b))));
}

fn f64_max(a: u64, b: u64) -> u64 {
    return select(b, a, is_nan(b) | (!is_nan(a) & (rank(a) > rank(b))));
}

// The place of the units' bit. It is negative if there is no fraction, and past 52 if there is nothing else.
fn units_place(a: u64) -> i32 {
    return 1075 - i32(f64_abs(a) >> 52u);
}

// The whole number nearer to zero, or else the one further from it.
fn neighbour(a: u64, is_further: bool) -> u64 {
    let place = units_place(a);
    if place > FRACTION_BITS {
        return (a & SIGN) | select(0lu, ONE, is_further & (f64_abs(a) != 0lu));
    }
    let fraction = (1lu << u32(max(place, 0))) - 1lu;
    return (a + select(0lu, fraction, is_further)) & ~fraction;
}

fn f64_trunc(a: u64) -> u64 {
    return neighbour(a, false);
}

fn f64_floor(a: u64) -> u64 {
    return neighbour(a, a >= SIGN);
}

fn f64_ceil(a: u64) -> u64 {
    return neighbour(a, a < SIGN);
}

fn f64_round(a: u64) -> u64 {
    let x = unpack(a);
    return select((a & SIGN) | pack(shift_rounding(x.significand, u32(-x.exponent)), 0), a, x.exponent >= 0);
}

// The whole part of a magnitude, up to `most`. A NaN gives 0.
fn whole_part(a: u64, most: u64) -> u64 {
    let x = unpack(a);
    let whole = select(x.significand >> u32(min(-x.exponent, 63)), x.significand << u32(x.exponent), x.exponent > 0);
    return select(select(min(whole, most), most, x.exponent > 11), 0lu, is_nan(a));
}

fn to_signed(a: u64, least_magnitude: u64, most: u64) -> i64 {
    let whole = bitcast<i64>(whole_part(a, select(most, least_magnitude, a >= SIGN)));
    return select(whole, -whole, a >= SIGN);
}

// A conversion stops at the largest integer that an `f64` holds.
fn f64_to_u64(a: u64) -> u64 {
    return select(whole_part(a, ~0x7fflu), 0lu, a >= SIGN);
}

fn f64_to_i64(a: u64) -> i64 {
    return to_signed(a, SIGN, SIGN - 0x400lu);
}

fn f64_to_u32(a: u64) -> u32 {
    return select(u32(whole_part(a, 0xfffffffflu)), 0u, a >= SIGN);
}

fn f64_to_i32(a: u64) -> i32 {
    return i32(to_signed(a, 0x80000000lu, 0x7ffffffflu));
}

fn f64_to_f32(a: u64) -> f32 {
    let magnitude = select(u32(pack_as(unpack(a), 23, -149, 0x7f800000lu)), 0x7fc00000u, is_nan(a));
    return bitcast<f32>(magnitude | (u32(a >> 32u) & 0x80000000u));
}

fn f64_from_f32(number: f32) -> u64 {
    let bits = bitcast<u32>(number);
    let magnitude = bits & 0x7fffffffu;
    let field = max(magnitude >> 23u, 1u) - 1u;
    let finite = pack(u64(magnitude - (field << 23u)), i32(field) - 149);
    return (u64(bits >> 31u) << 63u) | select(finite, INFINITY | (u64(magnitude) << 29u), magnitude >= 0x7f800000u);
}

fn f64_from_u64(number: u64) -> u64 {
    return pack(number, 0);
}

fn f64_from_i64(number: i64) -> u64 {
    return (bitcast<u64>(number) & SIGN) | pack(bitcast<u64>(abs(number)), 0);
}

fn f64_from_u32(number: u32) -> u64 {
    return f64_from_u64(u64(number));
}

fn f64_from_i32(number: i32) -> u64 {
    return f64_from_i64(i64(number));
}

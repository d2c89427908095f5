// The terms of a differentiated kernel's gradients. The runtime's fixed_point.wgsl has the format of their sums.

// `Adder`, in differentiate/reverse/terms.rs.
const WIDE_ATOMICS = 0u;
const NARROW_ATOMICS = 1u;
const FLOAT_ATOMICS = 2u;

// Numbers of `ATOMIC_OPERATIONS`, in primitive.rs.
const ADDS = 0u;
const SETS_BITS = 4u;

// The array of a derivative. All but its binding matter only for adding.
struct Sums {
    binding: u32,
    adder: u32,
    shift: i32,
    bits: i32,
}

// The biased exponent, or 0 for what is not finite.
fn finite_exponent(term: Real) -> u32 {
    let exponent = select(bitcast<u32>(f32(term)) >> 23u, u32(bitcast<u64>(f64(term)) >> 52u), REAL_IS_F64);
    let all_ones = select(0xffu, 0x7ffu, REAL_IS_F64);
    return select(exponent & all_ones, 0u, (exponent & all_ones) == all_ones);
}

fn two_to(exponent: i32) -> Real {
    if REAL_IS_F64 {
        return Real(bitcast<f64>(u64(exponent + 1023) << 52u));
    }
    return Real(bitcast<f32>(u32(exponent + 127) << 23u));
}

fn add_word(sums: Sums, word: u32, term: u64) {
    if sums.adder == WIDE_ATOMICS {
        _ = device_update_u64(sums.binding, ADDS, word, term);
    } else {
        let carries = device_update_u32(sums.binding, ADDS, 2u * word, u32(term)) > ~u32(term);
        _ = device_update_u32(sums.binding, ADDS, 2u * word + 1u, u32(term >> 32u) + u32(carries));
    }
}

fn flag_word(sums: Sums, word: u32, term: Real) {
    let flags = u32(!(term < 0.0)) | (u32(!(term > 0.0)) << 1u);
    if sums.adder == WIDE_ATOMICS {
        _ = device_update_u64(sums.binding, SETS_BITS, word, u64(flags));
    } else {
        _ = device_update_u32(sums.binding, SETS_BITS, 2u * word, flags);
    }
}

fn add_term(sums: Sums, slot: u32, term: Real) {
    let word = slot * select(1u, 2u, REAL_IS_F64);
    if term == 0.0 {
    } else if sums.adder == FLOAT_ATOMICS {
        _ = device_update_f32(sums.binding, ADDS, slot, f32(term));
    } else if (finite_exponent(term) != 0u) | (abs(term) < 1.0) {
        // In two steps, since one factor might pass the range of a float.
        let value = term * two_to(sums.shift >> 1u) * two_to(sums.shift - (sums.shift >> 1u));
        add_word(sums, word, bitcast<u64>(i64(round(value))) << 2u);
        if REAL_IS_F64 {
            add_word(sums, word + 1u, bitcast<u64>(i64(round((value - round(value)) * two_to(sums.bits)))));
        }
    } else {
        flag_word(sums, word, term);
    }
}

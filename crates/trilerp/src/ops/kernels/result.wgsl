// From a warp's sample to the value that it stores.

// `Rounding`, in warp.rs.
const HALF_AWAY = 1u;
const TOWARD_ZERO = 2u;

// The channel that holds alpha, or 0 for none.
override ALPHA: u32;
override LEAST_ALPHA: f32;
override ROUNDING: u32;
// Whether the destination's type has no negative numbers.
override IS_UNSIGNED: bool;
// Whether values are finite, and in a type so narrow that no tie has its last bit set.
override HAS_SPARE_BIT: bool;

var<uniform> fill: Value;

fn divided_by_alpha(value: Value) -> Value {
    if ALPHA == 0 {
        return value;
    }
    let alpha = value[ALPHA];
    var result = select(Value(), value / alpha, alpha > 0.0);
    result[ALPHA] = select(alpha, 0.0, abs(alpha) <= 2 * Real(LEAST_ALPHA));
    return result;
}

// A store to integers rounds half to even, so the other roundings come first.
fn rounded(value: Value) -> Value {
    if (ROUNDING == HALF_AWAY) & HAS_SPARE_BIT {
        return Value(bitcast<vec4f>(bitcast<vec4u>(vec4f(value)) | vec4(1u)));
    }
    if ROUNDING == HALF_AWAY {
        // Adding a whole half would carry the number just below it up to 1.
        const NEARLY_HALF = Value(0.5 - EPSILON / 4);
        return trunc(value + select(-NEARLY_HALF, NEARLY_HALF, vec4(IS_UNSIGNED) | (value >= Value())));
    }
    if ROUNDING == TOWARD_ZERO {
        // A flat area may miss its own value by a few last bits.
        let is_whole = abs(value - round(value)) <= abs(value) * (16 * EPSILON);
        return select(trunc(value), round(value), is_whole);
    }
    return value;
}

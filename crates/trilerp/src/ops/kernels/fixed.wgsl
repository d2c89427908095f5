// A matrix's points in fixed point, for a blend in `f32`. fixed.rs states the format and its errors.
//
// The sums are exact, so no tile or order changes them. The map supplies `fixed_matrix_of`.

// The bits of a fraction, and those of a divisor, which is at most 1.
const FRACTION_BITS = 44u;
const DIVISOR_BITS = 61u;
// No point lies this far off.
const REACH = 0x1p19;

// The fourth row is a projective map's divisor.
struct FixedMatrix {
    offsets: vec4<u64>,
    weights: array<vec4<u64>, MAX_COLUMNS>,
    // A row's point is sure if the first 32 bits of its fraction, plus the bias, share a bit with the mask.
    tie_bias: vec4u,
    tie_mask: vec4u,
}

// `tile_start`, where it fits.
var<uniform> fixed_start: array<u32, MAX_COLUMNS>;

fn high_words(numbers: vec4<u64>) -> vec4i {
    return bitcast<vec4i>(vec4u(numbers >> vec4(32u)));
}

// A CPU computes the lanes' part once, and the rest in scalars.
fn fixed_point_of(matrix: FixedMatrix, element: Element) -> vec4<u64> {
    var common_part = matrix.offsets;
    var lane_part = vec4<u64>();
    for (var column = COLUMNS - 1; column >= 0; column--) {
        let axis = axis_of_column(column);
        common_part += u64(element.origin[axis] + fixed_start[column]) * matrix.weights[column];
        lane_part += u64(element.lane[axis]) * matrix.weights[column];
    }
    return common_part + lane_part;
}

// `fraction` has the first 32 bits of each.
fn split_fixed(matrix: FixedMatrix, texel: vec3i, fraction: vec3u, is_in_range: bool) -> Split {
    let tested = select(fraction + matrix.tie_bias.xyz, vec3(~0u), IGNORES_TIES);
    let is_far_from_tie = (tested & matrix.tie_mask.xyz) != vec3u();
    return Split(
        texel,
        vec3<Real>(vec3f(bitcast<vec3i>(fraction >> vec3(1u))) * 0x1p-31),
        bitcast<vec3i>(fraction) < vec3i(),
        (fraction << vec3(1u)) == vec3u(),
        is_far_from_tie & vec3(is_in_range),
    );
}

// The high words give the whole number nearest to the quotient. What that leaves is small, so it is exact though
// both its terms wrap, and `f32` divides it to the precision of a fraction.
fn split_quotient(matrix: FixedMatrix, point: vec4<u64>) -> Split {
    const LEAST_DIVISOR = f32(1u << (DIVISOR_BITS - 32u - 6u));
    const SHIFT = DIVISOR_BITS - FRACTION_BITS;
    let high = vec4f(high_words(point));
    let reciprocal = 1.0 / high.w;
    let estimate = high.xyz * (reciprocal * f32(1u << SHIFT));
    let whole = vec3i(round(clamp(estimate, vec3(-REACH), vec3(REACH))));
    let remainder = (point.xyz << vec3(SHIFT)) - bitcast<vec3<u64>>(vec3<i64>(whole)) * point.w;
    let rest = vec3i(vec3f(high_words(remainder.xyzz).xyz) * (reciprocal * 0x1p30));
    let is_in_range = (abs(high.w) >= LEAST_DIVISOR) & holds_on_each_axis(abs(estimate) < vec3(REACH));
    return split_fixed(matrix, whole + (rest >> vec3(30u)), bitcast<vec3u>(rest) << vec3(2u), is_in_range);
}

fn split_by_matrix(element: Element) -> Split {
    if REAL_IS_F64 {
        return split_f64(point_of(element.index));
    }
    let matrix = fixed_matrix_of(element.index);
    let point = fixed_point_of(matrix, element);
    if IS_PROJECTIVE {
        return split_quotient(matrix, point);
    }
    const SHIFT = vec3(FRACTION_BITS - 32u);
    return split_fixed(matrix, high_words(point).xyz >> SHIFT, vec3u(point.xyz >> SHIFT), true);
}

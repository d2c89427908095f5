// Makes the files that follow blend in `f64`.

alias Real = f64;
alias Value = vec4<Real>;
alias Slices = SlicesF64;
alias Taps = TapsF64;

const REAL_IS_F64 = true;
const EPSILON = 0x1p-52;

fn sample_item(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<Real>, item: Item) -> Value {
    return trilerp_sample_f64(t, s, texel, fraction, item);
}

fn store_item(t: texture_storage_3d<rgba32float, write>, texel: vec3i, value: Value, item: Item) {
    trilerp_store_f64(t, texel, value, item);
}

fn slide_item(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<Real>, before: Slices, item: Item) -> Slices {
    return trilerp_slide_f64(t, s, texel, fraction, before, item);
}

fn slopes_of_item(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<Real>, item: Item) -> array<vec4<f64>, 3> {
    return trilerp_slopes_f64(t, s, texel, fraction, item);
}

fn taps_of(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<Real>) -> Taps {
    return trilerp_taps_f64(t, s, texel, fraction, Item());
}

const EXPONENT_BIAS = 1023u;

fn exponent_of(value: Real) -> u32 {
    return u32(bitcast<u64>(value) >> 52u) & 0x7ffu;
}

fn power_of_two(exponent: i32) -> Real {
    return bitcast<f64>(u64(u32(exponent) + EXPONENT_BIAS) << 52u);
}

// Makes the files that follow blend in `f32`.

alias Real = f32;
alias Value = vec4<Real>;
alias Slices = SlicesF32;
alias Taps = TapsF32;

const REAL_IS_F64 = false;
const EPSILON = 0x1p-23;

fn sample_item(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<Real>, item: Item) -> Value {
    return trilerp_sample_f32(t, s, texel, fraction, item);
}

fn store_item(t: texture_storage_3d<rgba32float, write>, texel: vec3i, value: Value, item: Item) {
    trilerp_store_f32(t, texel, value, item);
}

fn slide_item(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<Real>, before: Slices, item: Item) -> Slices {
    return trilerp_slide_f32(t, s, texel, fraction, before, item);
}

fn slopes_of_item(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<Real>, item: Item) -> array<vec4f, 3> {
    return trilerp_slopes_f32(t, s, texel, fraction, item);
}

fn taps_of(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<Real>) -> Taps {
    return trilerp_taps_f32(t, s, texel, fraction, Item());
}

const EXPONENT_BIAS = 127u;

fn exponent_of(value: Real) -> u32 {
    return (bitcast<u32>(value) >> 23u) & 0xffu;
}

fn power_of_two(exponent: i32) -> Real {
    return bitcast<f32>((u32(exponent) + EXPONENT_BIAS) << 23u);
}

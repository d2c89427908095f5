// The built-ins of trilerp's own kernels. Each call becomes one instruction, and these bodies only tell naga what it uses.
//
// A texture of one, two or three axes binds to each `_3d` here, and is sampled along the axes that it has.

// An index along each item axis of a batched view. It is clamped to the view, and a constant 0 costs nothing.
// The lanes of a CPU's vector may differ in the first. For speed, they should share the others.
alias Item = array<u32, 8>;

// Whether the condition holds in all the lanes of a CPU's vector. It is false on any other device, so both branches
// must give the same result.
fn trilerp_every_lane(condition: bool) -> bool {
    return false;
}

// An invocation's id is the sum of these two. A CPU's lanes share the first, and the second is a constant for each.
// On any other device the second is zero.
fn trilerp_vector_origin() -> vec3u {
    return vec3u();
}

fn trilerp_lane() -> vec3u {
    return vec3u();
}

// Samples at `texel + fraction`, where texel `i` sits at `i`. The texel is an integer, so no size costs accuracy.
fn trilerp_sample_f32(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3f, item: Item) -> vec4f {
    return textureSampleLevel(t, s, vec3f(), 0.0);
}

fn trilerp_sample_f64(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<f64>, item: Item) -> vec4<f64> {
    return vec4<f64>(textureSampleLevel(t, s, vec3f(), 0.0));
}

// What samples along a texture's last axis keep for one another. See sliding.wgsl.
struct SlicesF32 {
    first: i32,
    count: i32,
    kept: array<vec4f, 13>,
    sample: vec4f,
}

struct SlicesF64 {
    first: i32,
    count: i32,
    kept: array<vec4<f64>, 13>,
    sample: vec4<f64>,
}

fn trilerp_slide_f32(
    t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3f, before: SlicesF32, item: Item,
) -> SlicesF32 {
    _ = textureSampleLevel(t, s, vec3f(), 0.0);
    return before;
}

fn trilerp_slide_f64(
    t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<f64>, before: SlicesF64, item: Item,
) -> SlicesF64 {
    _ = textureSampleLevel(t, s, vec3f(), 0.0);
    return before;
}

fn trilerp_store_f32(t: texture_storage_3d<rgba32float, write>, texel: vec3i, value: vec4f, item: Item) {
    _ = textureDimensions(t);
}

fn trilerp_store_f64(t: texture_storage_3d<rgba32float, write>, texel: vec3i, value: vec4<f64>, item: Item) {
    _ = textureDimensions(t);
}

// The same sample's derivative along each axis. See adjoint.wgsl.
fn trilerp_slopes_f32(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3f, item: Item) -> array<vec4f, 3> {
    _ = textureSampleLevel(t, s, vec3f(), 0.0);
    return array<vec4f, 3>();
}

fn trilerp_slopes_f64(
    t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<f64>, item: Item,
) -> array<vec4<f64>, 3> {
    _ = textureSampleLevel(t, s, vec3f(), 0.0);
    return array<vec4<f64>, 3>();
}

// Its taps: for each, the texel along each axis, or -1 for the border, and the weight. No texel is read.
struct TapsF32 {
    texels: array<vec3i, 6>,
    weights: array<vec3f, 6>,
}

struct TapsF64 {
    texels: array<vec3i, 6>,
    weights: array<vec3<f64>, 6>,
}

fn trilerp_taps_f32(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3f, item: Item) -> TapsF32 {
    _ = textureSampleLevel(t, s, vec3f(), 0.0);
    return TapsF32();
}

fn trilerp_taps_f64(t: texture_3d<f32>, s: sampler, texel: vec3i, fraction: vec3<f64>, item: Item) -> TapsF64 {
    _ = textureSampleLevel(t, s, vec3f(), 0.0);
    return TapsF64();
}

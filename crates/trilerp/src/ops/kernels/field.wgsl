// A warp's points, from an array. The texels of `map` lie as the destination's do.

override MAP_AXES: u32;
// Whether `f32` holds both the points and the blend.
override IS_F32: bool;

var map: texture_3d<f32>;
var fetch: sampler;

fn point_of(index: Item) -> Point {
    return trilerp_sample_f64(map, fetch, texel_of(index), Point(), item_of(index, MAP_AXES)).xyz;
}

fn split_of(element: Element) -> Split {
    let index = element.index;
    if IS_F32 {
        return split_f32(trilerp_sample_f32(map, fetch, texel_of(index), vec3f(), item_of(index, MAP_AXES)).xyz);
    }
    return split_f64(point_of(index));
}

// A warp's points, from an array. The texels of `map` lie as the destination's do.

override MAP_AXES: u32;
// Whether `f32` holds both the points and the blend.
override IS_F32: bool;

var map: texture_3d<f32>;

fn point_of(index: Item) -> Point {
    return trilerp_sample_f64(map, fetch, texel_of(index), Point(), item_of(index, MAP_AXES)).xyz;
}

fn grid_value(index: Item) -> vec3<Real> {
    return sample_item(map, fetch, texel_of(index), vec3<Real>(), item_of(index, MAP_AXES)).xyz;
}

// The derivative of each of a point's coordinates by the number that the map has for it.
fn stretch_at(index: Item) -> vec3<Real> {
    if IS_GRID {
        return grid_point(grid_value(index)).stretch;
    }
    return vec3<Real>(1.0);
}

fn split_of(element: Element) -> Split {
    let index = element.index;
    if IS_GRID {
        return split_grid(grid_value(index));
    }
    if IS_F32 {
        return split_f32(trilerp_sample_f32(map, fetch, texel_of(index), vec3f(), item_of(index, MAP_AXES)).xyz);
    }
    return split_f64(point_of(index));
}

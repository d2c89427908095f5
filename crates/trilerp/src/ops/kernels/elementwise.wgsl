// An elementwise launch: one invocation for each element of an array. elementwise.rs sets it up.
//
// The grid's first axis lies along x. The next share y, and the others z. Each is also the item axis of the same
// number in every texture. The destination's texels are one row, along the first, unless `HAS_IMAGES`.

// The one item axis that is not the grid's. A pass that filters along an axis indexes it itself.
const FILTER_AXIS = 7u;

// The number of the grid's axes, at least 2.
override RANK: u32;
// The first of those that share z.
override Z_AXIS = 2u;
// The height of a workgroup.
override ROWS: u32;
// A bit for each of the grid's axes along which the texture's items differ.
override SOURCE_AXES: u32;
override DESTINATION_AXES: u32;

// Whether the destination's texels span the grid's second axis too.
override HAS_IMAGES = false;

var<uniform> counts: array<u32, FILTER_AXIS>;
var source: texture_3d<f32>;
var its_sampler: sampler;
// For any other array, whose single texels are read.
var fetch: sampler;
var destination: texture_storage_3d<rgba32float, write>;

fn height() -> u32 {
    var rows = counts[1];
    for (var axis = 2u; axis < Z_AXIS; axis++) {
        rows *= counts[axis];
    }
    return rows;
}

fn is_element(id: vec3u) -> bool {
    return (id.x < counts[0]) & (id.y < height());
}

// An invocation's index along each of the grid's axes.
fn index_of(id: vec3u) -> Item {
    var index: Item;
    index[0] = id.x;
    var rest = id.y;
    for (var axis = 1u; axis < RANK; axis++) {
        rest = select(rest, id.z, axis == Z_AXIS);
        index[axis] = select(rest % counts[axis], rest, (axis == Z_AXIS - 1) | (axis == RANK - 1));
        rest /= counts[axis];
    }
    return index;
}

// An invocation's index, which is also the sum of the two others. See `trilerp_vector_origin`.
struct Element {
    index: Item,
    origin: Item,
    lane: Item,
}

fn element_of(id: vec3u) -> Element {
    var lane: Item;
    lane[0] = trilerp_lane().x;
    lane[1] = trilerp_lane().y;
    return Element(index_of(id), index_of(trilerp_vector_origin()), lane);
}

// Its place among the destination's texels.
fn texel_of(index: Item) -> vec3i {
    return vec3i(vec3(index[0], select(0u, index[1], HAS_IMAGES), 0u));
}

// The index along just these axes. Along the others it is a constant 0, which costs nothing.
fn item_of(index: Item, axes: u32) -> Item {
    var item: Item;
    for (var axis = 0u; axis < RANK; axis++) {
        item[axis] = select(0u, index[axis], (axes & (1u << axis)) != 0u);
    }
    return item;
}

fn along_filter_axis(item: Item, index: u32) -> Item {
    var moved = item;
    moved[FILTER_AXIS] = index;
    return moved;
}

// One texel of a source that is a row.
fn load(x: i32, item: Item) -> Value {
    return sample_item(source, its_sampler, vec3(x, 0, 0), vec3<Real>(), item);
}

fn store(x: u32, item: Item, value: Value) {
    store_item(destination, vec3(i32(x), 0, 0), value, item);
}

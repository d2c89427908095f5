// The value at one point of a list. `kernels.rs` declares `CHANNELS` and `Value`.

var<storage> points: array<array<f64, AXES>>;
var<storage, read_write> values: array<array<Value, CHANNELS>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&points) {
        return;
    }
    var point = Point();
    for (var axis = 0u; axis < AXES; axis++) {
        point[axis] = points[id.x][axis];
    }
    let value = sample_at(point);
    for (var channel = 0u; channel < CHANNELS; channel++) {
        values[id.x][channel] = Value(value[channel]);
    }
}

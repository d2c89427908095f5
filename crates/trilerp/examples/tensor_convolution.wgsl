// A convolution layer on tensors whose texels each hold four channels. Nothing is filtered: the textures are a cache.

// [image][channel / 4][y] down, [x] across.
var activations: texture_2d<f32>;
// [output channel / 4] down, [input channel][y][x] across.
var weights: texture_2d<f32>;
// As the activations.
var result: texture_storage_2d<rgba32float, write>;

struct Layer {
    // The width and height of an image, and of the window, whose sides are odd.
    size: vec2i,
    window: vec2i,
    input_channels: i32,
}

var<uniform> layer: Layer;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(result)) {
        return;
    }
    let input_groups = (layer.input_channels + 3) / 4;
    let output_groups = i32(textureDimensions(weights).y);
    let plane = i32(id.y) / layer.size.y;
    let image = plane / output_groups;
    let corner = vec2(i32(id.x), i32(id.y) % layer.size.y) - layer.window / 2;
    let taps = layer.window.x * layer.window.y;

    var sum = vec4f();
    for (var group = 0; group < input_groups; group++) {
        for (var tap = 0; tap < taps; tap++) {
            let at = corner + vec2(tap % layer.window.x, tap / layer.window.x);
            if any(at < vec2i()) || any(at >= layer.size) {
                continue;
            }
            let four = textureLoad(activations, at + vec2(0, (image * input_groups + group) * layer.size.y), 0);
            for (var lane = 0; lane < min(4, layer.input_channels - 4 * group); lane++) {
                sum += four[lane] * textureLoad(weights, vec2((4 * group + lane) * taps + tap, plane % output_groups), 0);
            }
        }
    }
    textureStore(result, id.xy, sum);
}

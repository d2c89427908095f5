// A thick spherical shell of noise, with nothing inside or around it.

var density: texture_storage_3d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let side = f32(textureDimensions(density).x);
    let is_filled = abs(distance(vec3f(id), vec3(side / 2)) / side - 0.4) < 0.09;
    textureStore(density, id, vec4(f32(is_filled) * f32(1 + dot(id * id, vec3(7, 13, 29)) % 255) / 256));
}

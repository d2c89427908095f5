// The sum of each 5 x 5 neighbourhood, through a tile in workgroup memory.

const TILE = 16u;
const REACH = 2u;
const PADDED = TILE + 2 * REACH;

var<uniform> side: u32;
var<storage> src: array<f32>;
var<storage, read_write> dst: array<f32>;
var<workgroup> tile: array<array<f32, PADDED>, PADDED>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = group.xy * TILE;
    for (var y = local.y; y < PADDED; y += TILE) {
        for (var x = local.x; x < PADDED; x += TILE) {
            let at = min(max(corner + vec2(x, y), vec2(REACH)) - REACH, vec2(side - 1));
            tile[y][x] = src[at.y * side + at.x];
        }
    }
    workgroupBarrier();
    var sum = 0.0;
    for (var y = 0u; y <= 2 * REACH; y++) {
        for (var x = 0u; x <= 2 * REACH; x++) {
            sum += tile[local.y + y][local.x + x];
        }
    }
    dst[(corner.y + local.y) * side + corner.x + local.x] = sum;
}

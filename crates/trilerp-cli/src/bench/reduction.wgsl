// The sum of each 1,024 numbers, by a tree in workgroup memory.

const THREADS = 256u;

var<storage> src: array<f32>;
var<storage, read_write> dst: array<f32>;
var<workgroup> sums: array<f32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = group.x * 4 * THREADS + thread;
    sums[thread] = src[first] + src[first + THREADS] + src[first + 2 * THREADS] + src[first + 3 * THREADS];
    for (var half = THREADS / 2; half > 0; half /= 2) {
        workgroupBarrier();
        if thread < half {
            sums[thread] += sums[thread + half];
        }
    }
    if thread == 0 {
        dst[group.x] = sums[0];
    }
}

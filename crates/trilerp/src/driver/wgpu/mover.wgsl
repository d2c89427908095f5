// Copies a box of bytes with any alignment. An invocation fills one word, which it may share with another row.

struct Side {
    start: u32,
    row: u32,
    slice: u32,
    // Bytes in a row of the box on the first side, and its rows on the second.
    size: u32,
}

struct Job {
    destination: Side,
    source: Side,
    words_in_row: u32,
    words: u32,
    // Zero, to clear.
    kept: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read_write> destination: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> source: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = id.y * groups.x * 256u + id.x;
    if index >= job.words {
        return;
    }
    let y = index / job.words_in_row % job.source.size;
    let z = index / job.words_in_row / job.source.size;
    let to = job.destination.start + y * job.destination.row + z * job.destination.slice;
    let origin = job.source.start + y * job.source.row + z * job.source.slice;
    let word = to / 4u + index % job.words_in_row;
    var mask = 0u;
    var bits = 0u;
    for (var byte = 0u; byte < 4u; byte++) {
        let x = 4u * word + byte - to;
        if x < job.destination.size {
            mask |= 0xffu << (8u * byte);
            bits |= ((source[(origin + x) / 4u] >> (8u * ((origin + x) % 4u))) & job.kept) << (8u * byte);
        }
    }
    if mask == 0xffffffffu {
        atomicStore(&destination[word], bits);
    } else if mask != 0u {
        atomicAnd(&destination[word], ~mask);
        atomicOr(&destination[word], bits);
    }
}

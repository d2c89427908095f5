// atomics.rs declares `Word`.

// One for each of add, subtract, min, max, and, or, xor, exchange, compare-exchange and store.
alias Cells = array<atomic<Word>, 10>;

var<storage> values: array<Word>;
var<storage, read_write> cells: Cells;
var<storage, read_write> tickets: array<atomic<u32>>;
var<storage, read_write> exchanged: array<Word>;
var<storage, read_write> by_workgroup: array<array<Word, 10>>;
var<workgroup> near: Cells;

@compute @workgroup_size(96)
fn in_storage(@builtin(global_invocation_id) id: vec3u) {
    let value = values[id.x];
    atomicAdd(&cells[0], value);
    atomicSub(&cells[1], value);
    atomicMin(&cells[2], value);
    atomicMax(&cells[3], value);
    atomicAnd(&cells[4], value | 0x5555);
    atomicOr(&cells[5], value & ~Word(0x5555));
    atomicXor(&cells[6], value);
    exchanged[id.x] = atomicExchange(&cells[7], value);
    if id.x % 16 == 0 {
        var seen = atomicLoad(&cells[8]);
        loop {
            let attempt = atomicCompareExchangeWeak(&cells[8], seen, seen * (value | 1));
            seen = attempt.old_value;
            continuing {
                break if attempt.exchanged;
            }
        }
    }
    if id.x == 7 {
        atomicStore(&cells[9], value);
    }
    // Each invocation draws a different ticket.
    atomicAdd(&tickets[1 + atomicAdd(&tickets[0], 1)], 1);
}

@compute @workgroup_size(96)
fn in_workgroup(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    let value = values[id.x];
    if local < 10 {
        atomicStore(&near[local], atomicLoad(&cells[local]));
    }
    workgroupBarrier();
    atomicAdd(&near[0], value);
    atomicSub(&near[1], value);
    atomicMin(&near[2], value);
    atomicMax(&near[3], value);
    atomicAnd(&near[4], value | 0x5555);
    atomicOr(&near[5], value & ~Word(0x5555));
    atomicXor(&near[6], value);
    exchanged[id.x] = atomicExchange(&near[7], value);
    if local % 16 == 0 {
        var seen = atomicLoad(&near[8]);
        loop {
            let attempt = atomicCompareExchangeWeak(&near[8], seen, seen * (value | 1));
            seen = attempt.old_value;
            continuing {
                break if attempt.exchanged;
            }
        }
    }
    if local == 7 {
        atomicStore(&near[9], value);
    }
    workgroupBarrier();
    if local < 10 {
        by_workgroup[group.x][local] = atomicLoad(&near[local]);
    }
}

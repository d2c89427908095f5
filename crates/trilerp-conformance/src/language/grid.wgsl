override size_x = 1u;
override size_y = 1u;
override size_z = 1u;

struct Ids {
    @builtin(global_invocation_id) global: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) index: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

// What one invocation saw. Each fourth component is a count or an index.
struct Record {
    global_and_visits: vec4u,
    local_and_index: vec4u,
    group_and_result: vec4u,
    groups: vec4u,
}

// The invocations that should run along each axis. Any other marks the last record.
var<uniform> extent: vec3u;
var<storage, read_write> records: array<Record>;
var<storage, read_write> tallies: array<atomic<u32>>;
var<workgroup> arrived: atomic<u32>;

fn position(ids: Ids) -> u32 {
    let inside = (ids.global.z * extent.y + ids.global.y) * extent.x + ids.global.x;
    return select(arrayLength(&records) - 1, inside, all(ids.global < extent));
}

fn record(ids: Ids, result: u32) {
    let visits = records[position(ids)].global_and_visits.w + 1;
    records[position(ids)] = Record(
        vec4(ids.global, visits),
        vec4(ids.local, ids.index),
        vec4(ids.group, result),
        vec4(ids.groups, 0),
    );
}

@compute @workgroup_size(size_x, size_y, size_z)
fn straight(ids: Ids) {
    record(ids, 0);
}

@compute @workgroup_size(size_x, size_y, size_z)
fn with_barrier(ids: Ids) {
    atomicAdd(&arrived, 1);
    workgroupBarrier();
    record(ids, atomicLoad(&arrived));
}

@compute @workgroup_size(size_x, size_y, size_z)
fn branching(ids: Ids) {
    let at = position(ids);
    if at % 7 == 3 {
        return;
    }
    var result = 1u;
    for (var i = 0u; i < at % 5; i++) {
        if (at + i) % 11 == 0 {
            record(ids, 1000 + i);
            return;
        }
        result *= 3;
    }
    if at % 3 == 0 {
        atomicAdd(&tallies[0], 1);
    } else {
        atomicAdd(&tallies[1], result);
    }
    record(ids, result);
}

// Too many invocations for a record each: those at a multiple of a prime, and any past the end, are tallied.
@compute @workgroup_size(1)
fn sparse(ids: Ids) {
    let along = ids.global.x + ids.global.y + ids.global.z;
    if any(ids.global >= extent) || any(ids.groups != extent) || any(ids.group != ids.global) {
        atomicAdd(&tallies[0], 100);
    } else if along % 65521 == 0 {
        atomicAdd(&tallies[along / 65521], 1);
    }
}

// Each function has a twin of the same name in aggregates.rs.

fn then(history: u32, event: u32) -> u32 {
    return history * 31 + event;
}

struct Particle {
    position: vec3u,
    alive: bool,
    trail: array<vec2u, 3>,
}

struct Swarm {
    particles: array<Particle, 2>,
    count: u32,
}

fn particle(seed: u32) -> Particle {
    return Particle(vec3(seed, 2, 3), seed % 2 == 1, array(vec2(4u, 5), vec2(6u, seed), vec2(8u, 9)));
}

fn structs_are_values(a: u32, b: u32) -> u32 {
    var swarm = Swarm(array(particle(a), particle(b)), 2);
    let before = swarm;
    swarm.particles[a % 2].trail[b % 3].y = 77;
    swarm.particles[1 - a % 2] = Particle();
    var history = swarm.count;
    for (var i = 0; i < 2; i++) {
        let now = swarm.particles[i];
        history = then(history, now.position.x + u32(now.alive));
        history = then(history, now.trail[1].y);
        history = then(history, before.particles[i].trail[1].y);
    }
    return history;
}

// The right side is read whole before the left is written.
fn assignment_from_itself(a: u32, b: u32) -> u32 {
    var v = vec3(a, b, 3);
    v = v.zxy;
    var row = array(v.x, v.y, v.z);
    row = array(row[1], row[2], row[0]);
    row[a % 3] = row[b % 3];
    return then(then(row[0], row[1]), row[2]);
}

fn dynamic_components(a: u32, b: u32) -> u32 {
    var v = vec4(1u, 2, 3, 4);
    v[a % 4] = 9;
    var m = mat3x2f(1, 2, 3, 4, 5, 6);
    m[a % 3][b % 2] = 10;
    m[b % 3] *= 2;
    let value = m;
    return then(then(v[b % 4], u32(value[(a >> 8) % 3][(b >> 8) % 2])), u32(m[2].y));
}

const PRIMES = array(2u, 3, 5, 7, 11, 13, 17, 19);
const CORNERS = array(array(vec2(1u, 2), vec2(3u, 4)), array(vec2(5u, 6), vec2(7u, 8)));
const LONE = Particle(vec3(1, 2, 3), true, array(vec2(10, 11), vec2(12, 13), vec2(14, 15)));

fn constant_arrays(a: u32, b: u32) -> u32 {
    var copy = PRIMES;
    copy[b % 8] = 1;
    let corner = CORNERS[a % 2][b % 2][(a >> 1) % 2];
    return then(then(then(PRIMES[b % 8], copy[a % 8]), corner), LONE.trail[a % 3].y);
}

fn swap(first: ptr<function, u32>, second: ptr<function, u32>) {
    let held = *first;
    *first = *second;
    *second = held;
}

fn push(row: ptr<function, array<u32, 4>>, value: u32) {
    var carried = value;
    for (var i = 0; i < 4; i++) {
        swap(&(*row)[i], &carried);
    }
}

// A pointer keeps the element that its index named when it was made.
fn pointers(a: u32, b: u32) -> u32 {
    var row = array(1u, 2, 3, 4);
    var index = a % 4;
    let element = &row[index];
    index = b % 4;
    push(&row, b);
    *element += 10;
    var lone = particle(a);
    let trail = &lone.trail;
    trail[0].x = row[index];
    row[index] = lone.trail[1].x - 2;
    return then(then(then(then(row[0], row[1]), row[2]), row[3]), lone.trail[0].x);
}

var<private> calls: u32;
var<private> seed = 5u;
var<private> recent = array(1u, 2, 3);

fn advance(state: ptr<private, u32>, by: u32) {
    *state = then(*state, by);
    recent[calls % 3] = *state;
    calls++;
}

fn private_variables(a: u32, b: u32) -> u32 {
    for (var i = 0u; i < a % 5; i++) {
        advance(&seed, b);
    }
    return then(then(calls, seed), recent[b % 3]);
}

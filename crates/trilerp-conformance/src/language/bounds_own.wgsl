// An invocation's own memory and values. Each function stores 9 at an index, or reads there.
// Every array holds 1, 2, 3 and 4.

struct Fenced {
    before: u32,
    row: array<u32, 4>,
    after: u32,
}

const ROW = array(1u, 2, 3, 4);
var<private> kept = Fenced(7, ROW, 8);

fn digits(v: vec4u) -> u32 {
    return dot(v, vec4u(1000, 100, 10, 1));
}

fn fenced_digits(fenced: Fenced) -> u32 {
    let row = fenced.row;
    return fenced.before * 100000 + digits(vec4(row[0], row[1], row[2], row[3])) * 10 + fenced.after;
}

fn load_local(i: u32) -> u32 {
    var fenced = Fenced(7, ROW, 8);
    return fenced.row[i];
}

fn store_local(i: i32) -> u32 {
    var fenced = Fenced(7, ROW, 8);
    let element = &fenced.row[i];
    *element = 9;
    return fenced_digits(fenced);
}

fn store_private(i: u32) -> u32 {
    kept.row[i] = 9;
    return fenced_digits(kept);
}

fn store_component(i: u32) -> u32 {
    var v = vec4u(1, 2, 3, 4);
    v[i] = 9;
    return digits(v);
}

// An index past one row must not reach the next.
fn store_nested(i: u32, j: u32) -> u32 {
    var rows = array(array(1u, 2), array(3u, 4));
    rows[i][j] = 9;
    return digits(vec4(rows[0][0], rows[0][1], rows[1][0], rows[1][1]));
}

fn store_matrix(i: u32, j: u32) -> u32 {
    var m = mat2x2f(1, 2, 3, 4);
    m[i][j] = 9;
    return digits(vec4u(vec4(m[0], m[1])));
}

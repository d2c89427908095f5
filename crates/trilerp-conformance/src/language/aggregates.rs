//! Structs, arrays and pointers in an invocation's own memory.

use super::control_flow::{history, then};
use super::table::{self, Table, drawn};
use crate::Case;

/// `LENGTH` in big_arrays.wgsl.
const LENGTH: u32 = 100;

pub fn cases() -> Vec<Case> {
    vec![table::case("aggregates/small", small), table::case("aggregates/big-arrays", big_arrays)]
}

fn small() -> Table<u32, 2> {
    let mut table =
        Table::calling(include_str!("aggregates.wgsl"), drawn(500, |random| random.u32(..1 << 30)));
    table.exact("structs_are_values(a, b)", structs_are_values);
    table.exact("assignment_from_itself(a, b)", assignment_from_itself);
    table.exact("dynamic_components(a, b)", dynamic_components);
    table.exact("constant_arrays(a, b)", constant_arrays);
    table.exact("pointers(a, b)", pointers);
    table.exact("private_variables(a, b)", private_variables);
    table
}

fn big_arrays() -> Table<u32, 2> {
    let squares: Vec<_> = (0..LENGTH).map(|i| format!("{}u", i * i)).collect();
    let mut table =
        Table::calling(include_str!("big_arrays.wgsl"), drawn(200, |random| random.u32(..1 << 30)));
    table.declare(format!("const SQUARES = array({});", squares.join(", ")));
    table.exact("copied(a, b)", |[a, b]| a + b % LENGTH + 7);
    table.exact("passed(a, b)", |[a, b]| a + b % LENGTH);
    table.exact("reassigned(a, b)", |[a, b]| {
        a + if a % 3 == 1 { LENGTH - 1 - b % LENGTH } else { b % LENGTH }
    });
    table.exact("returned(a, b)", |[a, b]| 1 + a.next_multiple_of(2) + b % LENGTH);
    table.exact("SQUARES[a % LENGTH]", |[a, _]| (a % LENGTH).pow(2));
    table.exact("reversed(SQUARES)[a % LENGTH]", |[a, _]| (LENGTH - 1 - a % LENGTH).pow(2));
    table
}

fn structs_are_values([a, b]: [u32; 2]) -> u32 {
    let events = [(0, a), (1, b)].map(|(i, seed)| match a % 2 == i {
        true => [seed + seed % 2, if b % 3 == 1 { 77 } else { seed }, seed],
        false => [0, 0, seed],
    });
    events.into_iter().flatten().fold(2, then)
}

fn assignment_from_itself([a, b]: [u32; 2]) -> u32 {
    let mut row = [a, b, 3];
    row[a as usize % 3] = row[b as usize % 3];
    history(row)
}

fn dynamic_components(operands: [u32; 2]) -> u32 {
    let [a, b] = operands.map(|operand| operand as usize);
    let (mut v, mut m) = ([1, 2, 3, 4], [[1, 2], [3, 4], [5, 6]]);
    v[a % 4] = 9;
    m[a % 3][b % 2] = 10;
    m[b % 3] = m[b % 3].map(|element| element * 2);
    history([v[b % 4], m[(a >> 8) % 3][(b >> 8) % 2], m[2][1]])
}

fn constant_arrays([a, b]: [u32; 2]) -> u32 {
    let prime = |index: u32| [2, 3, 5, 7, 11, 13, 17, 19][index as usize % 8];
    let corner = 1 + a % 2 * 4 + b % 2 * 2 + (a >> 1) % 2;
    history([prime(b), if a % 8 == b % 8 { 1 } else { prime(a) }, corner, 11 + a % 3 * 2])
}

fn pointers([a, b]: [u32; 2]) -> u32 {
    let mut row = [b, 1, 2, 3];
    row[a as usize % 4] += 10;
    let swapped = std::mem::replace(&mut row[b as usize % 4], 4);
    then(history(row), swapped)
}

fn private_variables([a, b]: [u32; 2]) -> u32 {
    let (mut seed, mut recent) = (5, [1, 2, 3]);
    for call in 0..a as usize % 5 {
        seed = then(seed, b);
        recent[call % 3] = seed;
    }
    history([a % 5, seed, recent[b as usize % 3]])
}

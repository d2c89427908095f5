//! A few combinations of settings among which every pair of settings occurs.

use std::collections::HashSet;

use fastrand::Rng;

/// A factor, and one of its values.
type Setting = (usize, usize);

/// Random rows to try before a pair is taken to be impossible.
const ATTEMPTS: usize = 2000;
/// Allowed rows among which the one with the most new pairs is kept.
const CANDIDATES: usize = 12;

fn pairs_of<const N: usize>(row: [usize; N]) -> impl Iterator<Item = [Setting; 2]> {
    (0..N).flat_map(move |a| (a + 1..N).map(move |b| [(a, row[a]), (b, row[b])]))
}

/// Every row whose values are below `counts`.
pub(super) fn product<const N: usize>(counts: [usize; N]) -> impl Iterator<Item = [usize; N]> {
    (0..counts.iter().product()).map(move |mut index: usize| {
        counts.map(|count| {
            let value = index % count;
            index /= count;
            value
        })
    })
}

/// Allowed rows that hold every pair which any allowed row does. Put the two largest factors first.
pub(super) fn all_pairs<const N: usize>(
    counts: [usize; N],
    allowed: impl Fn([usize; N]) -> bool,
) -> Vec<[usize; N]> {
    let (mut rng, mut covered, mut rows) = (Rng::with_seed(0), HashSet::new(), Vec::new());
    for [(a, a_count), (b, b_count)] in pairs_of(counts) {
        for [a_value, b_value] in product([a_count, b_count]) {
            if covered.contains(&[(a, a_value), (b, b_value)]) {
                continue;
            }
            let candidates = (0..ATTEMPTS).map(|_| {
                let mut row = counts.map(|count| rng.usize(..count));
                (row[a], row[b]) = (a_value, b_value);
                row
            });
            let novelty = |row: &[usize; N]| pairs_of(*row).filter(|pair| !covered.contains(pair)).count();
            if let Some(row) = candidates.filter(|&row| allowed(row)).take(CANDIDATES).max_by_key(novelty) {
                covered.extend(pairs_of(row));
                rows.push(row);
            }
        }
    }
    rows
}

#[cfg(test)]
pub(super) fn assert_covers<const N: usize>(counts: [usize; N], allowed: impl Fn([usize; N]) -> bool) {
    let rows = all_pairs(counts, &allowed);
    assert!(rows.iter().all(|&row| allowed(row)));
    let covered: HashSet<_> = rows.into_iter().flat_map(pairs_of).collect();
    for [(a, a_count), (b, b_count)] in pairs_of(counts) {
        for [x, y] in product([a_count, b_count]).filter(|&[x, y]| !covered.contains(&[(a, x), (b, y)])) {
            let mut others = counts;
            (others[a], others[b]) = (1, 1);
            for mut row in product(others) {
                (row[a], row[b]) = (x, y);
                assert!(
                    !allowed(row),
                    "no row has values {x} and {y} of factors {a} and {b}, as {row:?} does"
                );
            }
        }
    }
}

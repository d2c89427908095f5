//! Whether strided arrays share a byte, decided exactly or not at all, with bounded work.
//!
//! Each question becomes one equation, `sum(stride * index) = distance` with bounded indices.

use smallvec::SmallVec;

const MAX_STEPS: u32 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Apart,
    Shared,
    Undecided,
}

/// A stride, and the highest index that multiplies it.
type Term = (u128, u128);

/// The bytes at `lowest + sum(stride * index) + 0..item_bytes`.
#[derive(Clone, Debug)]
pub(crate) struct Footprint {
    pub lowest: u64,
    item_bytes: u64,
    axes: SmallVec<[Term; 4]>,
}

impl Footprint {
    /// `axes` holds a stride and a count for each axis. No count is zero.
    pub fn new(first: u64, item_bytes: u64, axes: impl IntoIterator<Item = (i64, u64)>) -> Self {
        let mut footprint = Self { lowest: first, item_bytes, axes: SmallVec::new() };
        for (stride, count) in axes.into_iter().filter(|&(_, count)| count > 1) {
            if stride < 0 {
                footprint.lowest -= stride.unsigned_abs() * (count - 1);
            }
            footprint.axes.push((stride.unsigned_abs().into(), (count - 1).into()));
        }
        footprint
    }

    /// The distance from its lowest byte to its highest.
    pub fn span(&self) -> u64 {
        self.axes.iter().map(|(stride, most)| (stride * most) as u64).sum::<u64>() + self.item_bytes - 1
    }

    pub fn overlaps(&self, other: &Self) -> Verdict {
        let Some(distance) = (other.lowest + other.span()).checked_sub(self.lowest) else {
            return Verdict::Apart;
        };
        if other.lowest > self.lowest + self.span() {
            return Verdict::Apart;
        }
        // Counting the other's indices down from its highest byte makes every term positive.
        let within_items = (1, u128::from(self.item_bytes + other.item_bytes - 2));
        solve(self.axes.iter().chain(&other.axes).copied().chain([within_items]), distance.into())
    }

    /// Whether two of its own items share a byte.
    pub fn aliases_itself(&self) -> Verdict {
        // Take each axis as the first on which the two items differ. Differences on later axes have either sign.
        let within_item = (1, u128::from(self.item_bytes - 1));
        let mut verdict = Verdict::Apart;
        for (axis, &(stride, most)) in self.axes.iter().enumerate() {
            let later = || self.axes[axis + 1..].iter().copied().chain([within_item]);
            let Some(distance) =
                later().map(|(stride, most)| stride * most).sum::<u128>().checked_sub(stride)
            else {
                continue;
            };
            match solve(
                later().map(|(stride, most)| (stride, 2 * most)).chain([(stride, most - 1)]),
                distance,
            ) {
                Verdict::Shared => return Verdict::Shared,
                Verdict::Undecided => verdict = Verdict::Undecided,
                Verdict::Apart => {}
            }
        }
        verdict
    }
}

fn solve(terms: impl Iterator<Item = Term>, distance: u128) -> Verdict {
    let mut sorted: Vec<Term> = terms.filter(|&(stride, most)| stride > 0 && most > 0).collect();
    sorted.sort_unstable();
    // A term that leaves no gaps up to the next stride absorbs it. This settles crops and interleaved planes.
    let mut merged: Vec<Term> = Vec::new();
    for (stride, most) in sorted {
        match merged.iter_mut().find(|(low, reach)| stride.is_multiple_of(*low) && stride / low <= reach + 1)
        {
            Some((low, reach)) => *reach += stride / *low * most,
            None => merged.push((stride, most)),
        }
    }
    search(&merged, distance, &mut 0)
}

/// Tries each possible index of the largest stride, which is the last.
fn search(terms: &[Term], distance: u128, steps: &mut u32) -> Verdict {
    let Some((&(stride, most), rest)) = terms.split_last() else {
        return if distance == 0 { Verdict::Shared } else { Verdict::Apart };
    };
    if !distance.is_multiple_of(terms.iter().fold(0, |divisor, &(stride, _)| gcd(divisor, stride))) {
        return Verdict::Apart;
    }
    let reach: u128 = rest.iter().map(|(stride, most)| stride * most).sum();
    for index in distance.saturating_sub(reach).div_ceil(stride)..=most.min(distance / stride) {
        *steps += 1;
        match if *steps > MAX_STEPS {
            Verdict::Undecided
        } else {
            search(rest, distance - index * stride, steps)
        } {
            Verdict::Apart => {}
            found => return found,
        }
    }
    Verdict::Apart
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// A random footprint, and each of its bytes listed one by one.
    fn draw(random: &mut fastrand::Rng) -> (Footprint, Vec<i64>) {
        let (first, item) = (random.u64(1000..1040), random.u64(1..5));
        let axes: Vec<_> = (0..random.usize(0..4)).map(|_| (random.i64(-40..40), random.u64(1..4))).collect();
        let mut bytes: Vec<i64> = (first..first + item).map(|byte| byte as i64).collect();
        for &(stride, count) in &axes {
            bytes = (0..count as i64).flat_map(|i| bytes.iter().map(move |byte| byte + i * stride)).collect();
        }
        (Footprint::new(first, item, axes), bytes)
    }

    #[test]
    fn verdicts_match_listing_the_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        let verdict = |shared| if shared { Verdict::Shared } else { Verdict::Apart };
        for _ in 0..20_000 {
            let ((a, a_bytes), (b, b_bytes)) = (draw(&mut random), draw(&mut random));
            let set: HashSet<_> = a_bytes.iter().collect();
            assert_eq!(a.overlaps(&b), verdict(b_bytes.iter().any(|byte| set.contains(byte))), "{a:?} {b:?}");
            assert_eq!(a.aliases_itself(), verdict(set.len() < a_bytes.len()), "{a:?}");
        }
    }

    #[test]
    fn halves_of_a_huge_image_are_apart() {
        let half = |first| Footprint::new(first, 4, [(4, 500_000), (4_000_000, 1_000_000)]);
        assert_eq!(half(0).overlaps(&half(2_000_000)), Verdict::Apart);
        assert_eq!(half(0).overlaps(&half(1_999_996)), Verdict::Shared);
    }
}

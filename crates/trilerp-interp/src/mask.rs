//! Sets of lanes.

use std::ops::Range;

use crate::lanes::vectorized;

/// The most lanes in a block.
const MAX_LANES: usize = 1024;
/// Arithmetic runs over whole groups of this many lanes.
pub const GROUP: usize = 16;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mask([u64; MAX_LANES / 64]);

impl Mask {
    pub fn first(lanes: usize) -> Self {
        Self(std::array::from_fn(|word| match lanes.saturating_sub(64 * word) {
            64.. => u64::MAX,
            count => (1 << count) - 1,
        }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// Those of its lanes in which `truths` hold. In its own they are 0 or 1, and in others anything.
    pub fn where_true(&self, truths: &[u32]) -> Self {
        let mut kept = *self;
        vectorized(
            #[inline(always)]
            || {
                for (word, truths) in kept.0.iter_mut().zip(truths.chunks(64)).filter(|(word, _)| **word != 0)
                {
                    let mut bits = 0;
                    for (group, truths) in truths.as_chunks::<GROUP>().0.iter().enumerate() {
                        let own = (0..GROUP).fold(0, |own, lane| own | (truths[lane] & 1) << lane);
                        bits |= u64::from(own) << (GROUP * group);
                    }
                    *word &= bits;
                }
            },
        );
        kept
    }

    /// Copies its lanes of `source`, of which there are whole groups.
    pub fn copy<T: Copy>(&self, source: &[T], target: &mut [T]) {
        vectorized(
            #[inline(always)]
            || {
                let groups = source.as_chunks::<GROUP>().0.iter().zip(target.as_chunks_mut::<GROUP>().0);
                for (group, (source, target)) in groups.enumerate() {
                    let bits = self.subgroup_of(GROUP * group, GROUP) as u32;
                    for lane in 0..GROUP {
                        target[lane] = if bits >> lane & 1 == 1 { source[lane] } else { target[lane] };
                    }
                }
            },
        );
    }

    /// Whether it holds every lane of a range that has all of its own.
    pub fn fills(&self, span: &Range<usize>) -> bool {
        self.0.iter().map(|word| word.count_ones() as usize).sum::<usize>() == span.len()
    }

    pub fn filtered(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut kept = Self::default();
        self.for_each(|lane| kept.0[lane / 64] |= u64::from(keep(lane)) << (lane % 64));
        kept
    }

    /// Its bits for the subgroup that holds `lane`. The width divides 64.
    #[inline(always)]
    pub fn subgroup_of(&self, lane: usize, width: usize) -> u64 {
        self.0[lane / 64] >> (lane % 64 / width * width) & u64::MAX >> (64 - width)
    }

    pub fn lowest(&self) -> Option<usize> {
        self.0
            .iter()
            .position(|&word| word != 0)
            .map(|word| 64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// The whole groups from its first lane to its last.
    pub fn span(&self) -> Range<usize> {
        let Some((start, last)) = self.lowest().zip(self.0.iter().rposition(|&word| word != 0)) else {
            return 0..0;
        };
        let end = 64 * last + 64 - self.0[last].leading_zeros() as usize;
        start / GROUP * GROUP..end.next_multiple_of(GROUP)
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (index, &word) in self.0.iter().enumerate() {
            if word == u64::MAX {
                for lane in 64 * index..64 * index + 64 {
                    visit(lane);
                }
                continue;
            }
            let mut rest = word;
            while rest != 0 {
                visit(64 * index + rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
        }
    }
}

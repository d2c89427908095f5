//! Cases for filtered reads.

mod covering;
mod features;
mod known;
mod limits;
mod matrix;
mod property;
mod recorded;

use crate::Case;

pub(crate) fn cases() -> Vec<Case> {
    [matrix::cases, features::cases, property::cases, recorded::cases, known::cases, limits::cases]
        .into_iter()
        .flat_map(|cases| cases())
        .collect()
}

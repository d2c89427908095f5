//! Cases for filtered reads.

mod covering;
mod features;
mod known;
mod limits;
mod mapped;
mod matrix;
mod property;
mod recorded;

use crate::Case;

pub(crate) fn cases(effort: crate::Effort) -> Vec<Case> {
    let others =
        [features::cases, property::cases, mapped::cases, recorded::cases, known::cases, limits::cases];
    matrix::cases(effort).into_iter().chain(others.into_iter().flat_map(|cases| cases())).collect()
}

//! Differentiated kernels. Finite differences in `f64` judge both modes, and `interp` the bits.

mod generate;
mod known;
mod language;
mod refusals;
mod trial;
mod truth;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::{Case, Checked, Context};
use trial::Judged;

const BATCHES: u64 = 8;
/// Programs in a batch.
const USUAL: u64 = 6;
const FULL: u64 = 25;

pub(crate) fn cases() -> Vec<Case> {
    let batch = |batch: u64| {
        Case::new(format!("derivatives/random-{batch}"), move |context| {
            // PoCL takes minutes over some programs, so it keeps the same ones.
            let first = if context.is_pocl() { 0 } else { u64::from(crate::rotation()?) * BATCHES * FULL };
            let seeds = (0..context.pick(1, USUAL, FULL)).map(|index| first + index * BATCHES + batch);
            seeds.into_iter().try_for_each(|seed| generate::trial(seed).judge(context).map(drop))
        })
    };
    (0..BATCHES).map(batch).chain(language::cases()).chain(known::cases()).chain(refusals::cases()).collect()
}

/// Checks the programs of these seeds. It gives how many are smooth at their input and have a gradient, or the first failure.
pub fn check_random_derivatives(
    device: &trilerp::Device,
    seeds: std::ops::Range<u64>,
) -> Result<usize, String> {
    let reference = trilerp::Device::open("interp").map_err(|error| error.to_string())?;
    let context = Context { device: device.clone(), reference, effort: crate::Effort::Usual };
    let counted = AtomicUsize::new(0);
    let check = |seed| -> Checked {
        let judged = generate::trial(seed).judge(&context)?;
        counted.fetch_add(usize::from(judged == Judged::Right), Ordering::Relaxed);
        Ok(())
    };
    seeds.into_par_iter().try_for_each(check).map_err(|failure| failure.to_string())?;
    Ok(counted.into_inner())
}

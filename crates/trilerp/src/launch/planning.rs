//! Applies the compiler's plan to each use of a texture, and says what came of it.

use std::fmt;

use trilerp_compiler::plan::{self, Choice, Offer, Usage, Ways};
use trilerp_compiler::{Pair, TextureType};

use super::Supplied;
use crate::{Error, Format, Kernel, Path, Result};

/// How a launch reaches one texture with one sampler, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The texture's binding, or that of a buffer that was to go through the texture cache.
    pub texture: String,
    /// The sampler's binding. Loads and stores have none.
    pub sampler: Option<String>,
    /// The path. Where a table is involved, this is the most that the hardware may do for any slot.
    pub path: Path,
    /// Why.
    pub reason: String,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sampler = self.sampler.as_ref().map_or(String::new(), |sampler| format!(" with {sampler}"));
        write!(f, "{}{sampler}: {} ({})", self.texture, self.path, self.reason)
    }
}

/// An [`Explanation`] that costs a launch no allocation.
pub(crate) type Decision = (Pair, Path, &'static str);

pub(crate) fn explain(kernel: &Kernel, decisions: &[Decision]) -> Vec<Explanation> {
    let name = |index: usize| kernel.0.bindings()[index].name.clone();
    let explanation = |&(pair, path, reason): &Decision| Explanation {
        texture: name(pair.texture),
        sampler: pair.sampler.map(name),
        path,
        reason: reason.into(),
    };
    decisions.iter().map(explanation).collect()
}

pub(crate) fn uses_of(kernel: &Kernel, texture: usize) -> impl Iterator<Item = Pair> {
    kernel.0.pairs().iter().copied().filter(move |pair| pair.texture == texture)
}

/// What a table leaves to be decided slot by slot, as the kernel runs.
pub(crate) fn decide_at_run_time(offered: Ways) -> Choice {
    let ways = offered - Ways::GATHER - Ways::SURFACE;
    let path = if ways.intersects(Ways::FETCH | Ways::FILTER) { Path::Hardware } else { Path::Software };
    Choice { ways, path, reason: "with a table, each sample takes the path that its slot allows" }
}

/// One texture, as the plan sees it.
pub(crate) struct Subject {
    pub binding: usize,
    pub ty: TextureType,
    pub format: Format,
    pub offer: Offer,
    pub forced: Option<Path>,
}

/// Plans every use of a texture, notes each in `decisions`, and returns the ways that they need.
pub(crate) fn plan_texture(
    kernel: &Kernel,
    supplied: &[Supplied],
    subject: &Subject,
    decisions: &mut Vec<Decision>,
) -> Result<Ways> {
    let Subject { binding, ty, format, mut offer, forced } = *subject;
    if let Some(path) = forced {
        offer.ways &= plan::ways_of(path);
    }
    let mut ways = Ways::empty();
    for pair in uses_of(kernel, binding) {
        let usage = |sampler| Usage { format, dimension: ty.dimension, access: ty.access, sampler };
        let choice = match pair.sampler.map(|sampler| &supplied[sampler]) {
            None => plan::choose(offer, usage(None)),
            Some(Supplied::Sampler(sampler)) => plan::choose(offer, usage(Some(sampler.state()))),
            Some(_) => decide_at_run_time(offer.ways),
        };
        // Fetching one texel is both all that the hardware can do and all that it can do to assist.
        let obeys = |path| choice.path == path || path == Path::Assisted && choice.ways == Ways::FETCH;
        if let Some(path) = forced.filter(|&path| !obeys(path) || !offer.ways.contains(choice.ways)) {
            let name = &kernel.0.bindings()[binding].name;
            let reason = offer.obstacle.unwrap_or(choice.reason);
            return Err(Error::unsupported(format!("`{name}` cannot take the {path} path: {reason}")));
        }
        decisions.push((pair, choice.path, choice.reason));
        ways |= choice.ways;
    }
    Ok(ways)
}

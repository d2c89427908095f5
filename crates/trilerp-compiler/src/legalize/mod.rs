//! Passes that give a target only what it has.

mod arguments;
mod divergence;
mod emulate_subgroups;
mod insert_barriers;
mod mask_parameter;
mod predicate;
mod skipping;
mod support;
mod texture_cache;
mod vector;
mod whole_words;
mod wrapping_counters;

pub(crate) use arguments::{lay_out_arguments, list_resources};
pub(crate) use divergence::{
    mask_copies, mask_divergent_cooperation, varying_values, vectorize, vectorize_callee,
};
pub(crate) use emulate_subgroups::emulate_subgroups;
pub(crate) use insert_barriers::insert_barriers;
pub(crate) use support::check_support;
pub(crate) use texture_cache::use_texture_cache;
pub(crate) use whole_words::store_whole_words;
pub(crate) use wrapping_counters::hide_wrapping_counters;

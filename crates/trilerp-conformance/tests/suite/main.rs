//! The conformance suite on every device that needs no GPU, and the vendors' compilers on its kernels.
//!
//! A test that needs more than Rust is ignored, with what to install as the reason. `.ci/run` runs them all.

mod host;
mod vello;

use trilerp::Device;
use trilerp_conformance::{Options, Verdict, run};

/// Runs the cases whose names contain `filter`.
fn assert_passes(device: &Device, filter: &str) {
    let summary = run(device, &Options { filter: Some(filter.into()), full: false }, &|outcome| {
        if outcome.verdict != Verdict::Passed {
            eprintln!("{outcome}");
        }
    });
    assert!(summary.is_success(), "{summary}");
}

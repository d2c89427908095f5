//! Standard output and standard error. `println!` would panic when a reader such as `head` has left.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints a line of results. A reader that wants no more of them is no failure.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Prints a line to standard error. If that fails, there is nowhere to say so.
pub fn message(line: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{line}");
}

pub fn note(subject: &std::path::Path, text: impl Display) {
    message(format_args!("note: {}: {text}", subject.display()));
}

pub fn error(error: &anyhow::Error) {
    let mut causes = Vec::from_iter(error.chain().map(ToString::to_string));
    // Some libraries' errors already end with their cause.
    causes.dedup_by(|cause, effect| effect.ends_with(&**cause));
    // The compiler's diagnostics bring their own prefix.
    message(format_args!("error: {}", causes.join(": ").trim_start_matches("error: ").trim_end()));
}

/// A bar on standard error, if that is a terminal. It vanishes when it is dropped.
pub fn progress(activity: &'static str, steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}").expect("it is well formed");
    ProgressBar::new(steps).with_style(style).with_message(activity).with_finish(ProgressFinish::AndClear)
}

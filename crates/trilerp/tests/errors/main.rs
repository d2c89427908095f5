//! What a user is told about a mistake, and that no source can crash the compiler.

mod bindings;
mod dialects;
mod grids;
mod limits;
mod parameters;
mod source;

use trilerp::{Device, Error, ErrorKind, Kernel, Result};

fn device() -> Device {
    Device::open("interp").unwrap()
}

/// Asserts that this is the user's mistake, and that the message has all these words.
#[track_caller]
fn refused<T>(result: Result<T>, words: &[&str]) -> Error {
    let Err(error) = result else { panic!("expected a refusal with {words:?}") };
    assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
    for word in words {
        assert!(error.to_string().contains(word), "`{word}` is missing from: {error}");
    }
    error
}

/// Asserts that the error names this place, and has a caret under the start of `culprit`.
#[track_caller]
fn points_at(error: &Error, file: &str, line: usize, culprit: &str) {
    let (location, text) = (error.location().expect("the error has no location"), error.to_string());
    assert_eq!((&*location.file, location.line), (file, line), "{text}");
    assert!(text.contains(&format!("{file}:{line}:{}", location.column)), "{text}");
    let lines: Vec<_> = text.lines().collect();
    let under = lines.iter().position(|line| line.contains('^')).expect("the error has no caret");
    let marked: String = lines[under - 1].chars().skip(lines[under].find('^').unwrap()).collect();
    assert!(marked.starts_with(culprit), "{text}");
}

/// A kernel of one invocation, in which `data[0]` is 1 at the start and the result at the end.
fn kernel_source(declarations: &str, body: &str) -> String {
    format!(
        "var<storage, read_write> data: array<u32>;\n{declarations}\n\
         @compute @workgroup_size(1)\nfn main() {{\n{body}\n}}\n"
    )
}

fn run(source: &str) -> Result<u32> {
    let device = device();
    let data = device.buffer(&[1u32])?;
    device.launch(&Kernel::from_wgsl(source)?, 1).bind("data", &data).run()?;
    Ok(data.read()?[0])
}

fn run_body(body: &str) -> Result<u32> {
    run(&kernel_source("", body))
}

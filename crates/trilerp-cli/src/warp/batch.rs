//! Many inputs in one call: their outputs' names, and reading, computing and writing side by side.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;

use anyhow::{Context, Result, ensure};

use crate::console;
use crate::files::{Compression, Encoding, Output, Stored};
use crate::flags::WrongUsage;

/// A name that the user spelt out may replace its input, but none that is made from an input's may.
pub fn outputs(
    inputs: &[PathBuf],
    given: &Path,
    references: &[PathBuf],
    compression: Option<Compression>,
) -> Result<Vec<Output>> {
    let text = given.to_string_lossy();
    let (is_pattern, is_folder) = (
        text.contains("{}"),
        text.ends_with(std::path::is_separator) || given.is_dir() && Encoding::of(given).is_err(),
    );
    if !is_pattern && !is_folder {
        let problem =
            format!("{} inputs need a folder, or a name with {{}} in it, as their output", inputs.len());
        ensure!(inputs.len() == 1, WrongUsage(problem));
        return Ok(vec![Output::compressed(given, compression)?]);
    }
    let name = |input: &Path| {
        let mut stem = Path::new(input.file_name().unwrap_or_default());
        if !is_pattern {
            return given.join(stem);
        }
        for _ in 0..=usize::from(
            Encoding::of(input).is_ok_and(|encoding| encoding == Encoding::Nifti { is_gzipped: true }),
        ) {
            stem = Path::new(stem.file_stem().unwrap_or_default());
        }
        text.replace("{}", &stem.to_string_lossy()).into()
    };
    let read = inputs.iter().chain(references).filter_map(|input| Some((input.canonicalize().ok()?, input)));
    let (read, mut written, mut outputs) = (HashMap::<_, _>::from_iter(read), HashMap::new(), Vec::new());
    for input in inputs {
        let path = name(input);
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        let output = Output::compressed(&path, compression)?;
        ensure!(
            !read.contains_key(output.target()),
            WrongUsage(format!("{} is an input, and would be replaced", path.display()))
        );
        if let Some(other) = written.insert(output.target().to_owned(), input) {
            let problem = format!(
                "{} and {} would both be written to {}",
                other.display(),
                input.display(),
                path.display()
            );
            return Err(WrongUsage(problem).into());
        }
        outputs.push(output);
    }
    Ok(outputs)
}

/// One input that fails does not stop the others.
pub fn run(
    inputs: &[PathBuf],
    outputs: &[Output],
    read: impl Fn(&Path) -> Result<Stored> + Send,
    mut compute: impl FnMut(&Path, Stored, &Output) -> Result<Stored>,
) -> Result<()> {
    let write = |output: &Output, result: Stored| output.write(&result.array, &result.metadata);
    if let ([input], [output]) = (inputs, outputs) {
        return write(output, compute(input, read(input)?, output)?);
    }
    let ((to_compute, sources), (to_write, results)) = (sync_channel(0), sync_channel::<Result<Stored>>(0));
    let failures = std::thread::scope(|threads| {
        threads.spawn(move || inputs.iter().try_for_each(|input| to_compute.send(read(input)).ok()));
        let writer = threads.spawn(|| {
            let outcomes = results.into_iter().zip(outputs).map(|(result, output)| write(output, result?));
            outcomes.filter_map(Result::err).inspect(console::error).count()
        });
        for ((source, input), output) in sources.into_iter().zip(inputs).zip(outputs) {
            _ = to_write.send(source.and_then(|source| compute(input, source, output)));
        }
        drop(to_write);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    ensure!(failures == 0, "{failures} of {} inputs were not warped", inputs.len());
    Ok(())
}

//! The code that each kernel of `kernels/` becomes on each target. `UPDATE_EXPECT=1 cargo test` writes `generated/`.
//!
//! A kernel's comments may say `// format: src=rgb8unorm`, `// sampler: smp=bspline`, `// gradients: dst=src`,
//! `// fast-math` and `// prefers-calls`. Each kernel of `vector_ir/` has its vector IR beside it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use trilerp::{Emit, Kernel, Language, Result};
use trilerp_compiler::ir::Unit;

/// Each with the extension of its snapshots, and what starts the first line after its prelude.
const TARGETS: [(Language, &str, &str); 6] = [
    (Language::Cuda, "cu", "struct alignas(16) Arguments"),
    (Language::Hip, "hip", "struct alignas(16) Arguments"),
    (Language::OpenCl, "cl", "struct __attribute__((aligned(16))) Arguments"),
    (Language::C, "c", "const u64 trilerp_scratch_bytes"),
    (Language::Wgsl, "wgsl", "@group(0)"),
    (Language::Ir, "ir", ""),
];

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(name)
}

/// The name and source of each kernel in a folder.
fn kernels_in(name: &str) -> Vec<(String, String)> {
    let paths = folder(name).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        (path.file_stem().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
    };
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "wgsl")).map(read).collect()
}

fn emit(source: &str, language: Language) -> Result<Emit> {
    let mut emit = Kernel::from_wgsl(source)?.emit(language);
    for line in source.lines() {
        let setting = |prefix| line.strip_prefix(prefix)?.split_once('=');
        if let Some((name, format)) = setting("// format: ") {
            emit = emit.format(name, format.parse()?);
        } else if let Some((name, sampler)) = setting("// sampler: ") {
            emit = emit.sampler(name, sampler.parse()?);
        } else if let Some((given, found)) = setting("// gradients: ") {
            emit = emit.gradients(&[given], &[found]);
        } else if line == "// fast-math" {
            emit = emit.fast_math();
        } else if line == "// prefers-calls" {
            emit = trilerp::testing::emit_with_calls(emit);
        }
    }
    Ok(emit)
}

/// Numbers values, labels and variables as they first appear, so that what a pass made and dropped does not show.
fn renumbered(code: &str) -> String {
    let mut numbers = HashMap::<char, HashMap<&str, usize>>::new();
    let piece = |piece| {
        let piece: &str = piece;
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        match word.chars().next() {
            Some(kind @ ('v' | 'L' | 'm')) if word[1..].parse::<u32>().is_ok() => {
                let seen = numbers.entry(kind).or_default();
                let next = seen.len() + usize::from(kind == 'L');
                let number = if word == "L0" { 0 } else { *seen.entry(word).or_insert(next) };
                format!("{kind}{number}{}", &piece[word.len()..])
            }
            _ => piece.to_owned(),
        }
    };
    code.split_inclusive(|c: char| !c.is_alphanumeric()).map(piece).collect()
}

#[test]
fn generated_code_is_as_recorded() -> Result<()> {
    let folder = folder("generated");
    for (name, source) in kernels_in("kernels") {
        for (language, extension, start) in TARGETS {
            let code = emit(&source, language)?.finish()?;
            let own = &code[code.find(start).expect("the prelude ends")..];
            expect_test::expect_file![folder.join(&name).with_extension(extension)]
                .assert_eq(&renumbered(own));
        }
    }
    assert_eq!(
        folder.read_dir().unwrap().count(),
        kernels_in("kernels").len() * TARGETS.len(),
        "a snapshot has no kernel"
    );
    Ok(())
}

#[test]
fn the_generated_code_in_vector_ir_is_as_recorded() -> Result<()> {
    for (name, source) in kernels_in("vector_ir") {
        let dump = emit(&source, Language::C)?.dump_after("vector-ir")?;
        expect_test::expect_file![folder("vector_ir").join(name).with_extension("txt")]
            .assert_eq(&renumbered(&dump));
    }
    Ok(())
}

#[test]
fn the_ir_parses_back_after_every_step() -> Result<()> {
    for (name, source) in kernels_in("kernels") {
        for language in [Language::Cuda, Language::C] {
            for dump in emit(&source, language)?.dump_after("all")?.split("// after ").skip(1) {
                let (step, text) = dump.split_once('\n').unwrap();
                if step == "vector-ir" {
                    continue;
                }
                let printed = text.parse::<Unit>().map(|unit| unit.to_string());
                assert_eq!(printed.as_deref().map(str::trim_end), Ok(text.trim_end()), "{name} after {step}");
            }
        }
    }
    Ok(())
}

//! The compiler's modules import each other in one direction.

use std::path::{Path, PathBuf};

/// Each may import only those before it.
const LAYERS: &[&str] = &[
    "ir",
    "vector",
    "error",
    "limits",
    "interface",
    "target",
    "specialization",
    "analysis",
    "transform",
    "front",
    "lower",
    "sampler",
    "differentiate",
    "program",
    "schedule",
    "legalize",
    "back",
    "pipeline",
    "webgpu",
];

fn rust_files(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(folder) => folder.flat_map(|entry| rust_files(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then_some(path)),
    }
}

fn code_of(path: &Path) -> String {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The modules that `code` names after `crate::`, itself or through what `root` exports.
fn imports<'a>(code: &'a str, root: &'a str) -> Vec<&'a str> {
    let names = code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(list) => Vec::from_iter(words(list.split(';').next().unwrap_or_default())),
        None => Vec::from_iter(words(path).take(1)),
    });
    let exporter =
        |name| root.split("pub use ").skip(1).find(|line| words(line).skip(1).any(|word| word == name));
    names
        .filter_map(|name| if LAYERS.contains(&name) { Some(name) } else { words(exporter(name)?).next() })
        .collect()
}

#[test]
fn no_module_imports_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code_of(&source.join("lib.rs"));
    assert_eq!(
        imports("use crate::{Target, lower}; crate::Error::new()", &root),
        ["target", "lower", "error"]
    );
    for file in rust_files(source.clone()).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let module = file.strip_prefix(&source).unwrap().with_extension("");
        let module = module.iter().next().unwrap().to_str().unwrap();
        let layer = LAYERS.iter().position(|&layer| layer == module).expect("each module has a layer");
        let barred: &[&str] = if matches!(module, "front" | "lower") { &["target"] } else { &[] };
        for import in imports(&code_of(&file), &root) {
            let is_allowed = LAYERS[..=layer].contains(&import) && !barred.contains(&import);
            assert!(is_allowed, "{} imports `{import}`", file.display());
        }
    }
}

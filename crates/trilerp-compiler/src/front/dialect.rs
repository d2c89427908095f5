//! WGSL that browsers or earlier versions of wgpu accept, respelt so that both trilerp's parser and naga's read it.
//!
//! No byte of the user's moves, so that errors keep their places.

use std::ops::Range;

use super::scan::tokens;

/// Shaders for earlier versions of wgpu use these with no directive.
pub(super) const IMPLIED_DIRECTIVES: &str = "enable wgpu_binding_array, wgpu_f64;";

/// What trilerp supports with no directive, and naga refuses to hear of, after `enable`.
const EXTENSIONS: &[&str] = &["subgroups"];

/// The same, after `requires`.
const LANGUAGE_FEATURES: &[&str] = &[
    "fragment_depth",
    "linear_indexing",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

/// Changes `text` in place, and appends the built-in functions that it calls and naga's IR lacks.
pub(super) fn respell(text: &mut String) {
    let ranges: Vec<_> = tokens(text).collect();
    let words: Vec<_> = ranges.iter().map(|range| &text[range.clone()]).collect();
    let blanked = refused_directives(&words).into_iter().flatten().map(|word| (word, ""));
    let renamed = words.windows(3).enumerate().filter(|(_, words)| words == &["var", "<", "push_constant"]);
    let changes: Vec<_> = blanked.chain(renamed.map(|(first, _)| (first + 2, "immediate"))).collect();
    let elect = subgroup_elect(&words);

    let mut bytes = std::mem::take(text).into_bytes();
    for (word, new) in changes {
        let old = &mut bytes[ranges[word].clone()];
        old.fill(b' ');
        old[..new.len()].copy_from_slice(new.as_bytes());
    }
    *text = String::from_utf8_lossy(&bytes).into_owned() + &elect.unwrap_or_default();
}

/// The runs of `words` to leave out of the directives with which they start.
fn refused_directives(words: &[&str]) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for directive in words.split_inclusive(|&word| word == ";") {
        let (known, list) = match directive {
            ["enable", list @ .., ";"] => (EXTENSIONS, list),
            ["requires", list @ .., ";"] => (LANGUAGE_FEATURES, list),
            ["diagnostic", ..] => (&[][..], &[][..]),
            _ => break,
        };
        let is_known = |item: &[&str]| matches!(item, [name] | [name, ","] if known.contains(name));
        if !list.is_empty() && list.chunks(2).all(is_known) {
            runs.push(start..start + directive.len());
        } else {
            // A name goes with the comma after it, since a list may end in a comma but not start with one.
            let items = list.chunks(2).zip((start + 1..).step_by(2));
            runs.extend(items.filter(|(item, _)| is_known(item)).map(|(item, at)| at..at + item.len()));
        }
        start += directive.len();
    }
    runs
}

/// A definition of `subgroupElect`, if `words` need one, from a built-in that they do not shadow.
fn subgroup_elect(words: &[&str]) -> Option<String> {
    let declares =
        |name| words.windows(2).any(|pair| matches!(pair[0], "fn" | "struct" | "alias") && pair[1] == name);
    if !words.windows(2).any(|pair| pair == ["subgroupElect", "("]) || declares("subgroupElect") {
        return None;
    }
    let scans = [("subgroupExclusiveAdd", 0), ("subgroupInclusiveAdd", 1)];
    let (scan, first) = scans.into_iter().find(|&(scan, _)| !declares(scan))?;
    Some(format!("fn subgroupElect() -> bool {{ return {scan}(1u) == {first}u; }}\n"))
}

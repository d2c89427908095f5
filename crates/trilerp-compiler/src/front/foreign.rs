//! Sources that enable one of wgpu's extensions which no kernel can use, such as ray queries and mesh shaders.
//!
//! trilerp's parser does not know their syntax, so naga's reads them. Such a file's other entry points still run.

use super::diagnostic::{Diagnostic, Result};
use super::scan::tokens;
use super::source::{Sources, directives_end};

pub(super) fn is_foreign(text: &str) -> bool {
    let mut words = tokens(&text[..directives_end(text)]).map(|range| &text[range]);
    words.any(|word| word.starts_with("wgpu_") && !super::syntax::EXTENSIONS.contains(&word))
}

pub(super) fn parse(sources: &Sources) -> Result<naga::Module> {
    let mut module = naga::front::wgsl::parse_str(&sources.text).map_err(|error| {
        let place = error.labels().next().map(|(span, _)| span);
        Diagnostic::at(place.unwrap_or_default(), error.message())
    })?;
    let names = (module.entry_points.iter_mut().map(|entry| &mut entry.name))
        .chain(module.functions.iter_mut().filter_map(|(_, function)| function.name.as_mut()))
        .chain(module.global_variables.iter_mut().filter_map(|(_, variable)| variable.name.as_mut()))
        .chain(module.overrides.iter_mut().filter_map(|(_, constant)| constant.name.as_mut()));
    for name in names {
        if let Some(shown) = sources.shown_names.get(name) {
            name.clone_from(shown);
        }
    }
    Ok(module)
}

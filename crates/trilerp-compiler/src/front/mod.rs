//! WGSL in: parsing, resolution to naga's IR, validation by naga, and reflection.

mod blocks;
mod derivative;
mod diagnostic;
mod dialect;
mod export;
mod foreign;
mod reflect;
mod resolve;
mod scan;
mod source;
mod stand_ins;
mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod types;
mod usage;
mod validate;
mod webgpu;
mod wesl;
mod wording;

use std::sync::{Arc, Mutex};

pub(crate) use blocks::{inner_blocks, inner_blocks_mut};
pub(crate) use export::Export;
pub(crate) use reflect::Interface;
pub(crate) use resolve::{GLOBAL_INDEX, SLOPES_OF_SAMPLE, WITH_GRADIENT, WORKGROUP_INDEX};
use source::Sources;
use usage::Usage;

pub use self::wesl::Imports;

use crate::derivative::Derivative;
use crate::{Binding, Error, ErrorKind, Pair, Result, Signature, Type, limits};

/// Which built-in functions a source may call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtins {
    /// WGSL's own.
    Standard,
    /// Also those of `front/engine.wgsl`, which give the resampling engine the sampler's core, over batched views.
    Engine,
}

pub(crate) struct Parsed {
    pub sources: Sources,
    pub module: naga::Module,
    pub info: Usage,
    /// One for each of naga's.
    pub types: Vec<Option<Arc<Type>>>,
    pub builtins: Builtins,
}

impl Parsed {
    /// It recurses deeply: see [`limits::on_large_stack`].
    pub fn new(sources: &[(&str, &str)], builtins: Builtins) -> Result<Self> {
        let prelude = match builtins {
            Builtins::Standard => "",
            Builtins::Engine => include_str!("engine.wgsl"),
        };
        Self::of_text(Sources::join(dialect::IMPLIED_DIRECTIVES, sources, prelude), builtins)
    }

    fn of_text(mut sources: Sources, builtins: Builtins) -> Result<Self> {
        if let Some((range, problem)) = scan::scan(&sources.text) {
            return Err(sources.error(ErrorKind::Invalid, problem, [(range, "")], Vec::new()));
        }
        dialect::respell(&mut sources.text);
        let module = match foreign::is_foreign(&sources.text) {
            true => foreign::parse(&sources),
            false => {
                syntax::parse(&sources.text).and_then(|tree| resolve::resolve(&tree, &sources.shown_names))
            }
        };
        let module = module.map_err(|diagnostic| {
            let labels = diagnostic.labels.iter().filter_map(|&(span, text)| Some((span.to_range()?, text)));
            sources.error(ErrorKind::Invalid, &diagnostic.message, labels, Vec::new())
        })?;
        if let Some(span) = scan::deep_type(&module) {
            return Err(sources.error_at(
                ErrorKind::Invalid,
                "a type is past the limit of nesting 100 deep",
                span,
            ));
        }
        Self::validated(module, sources, builtins)
    }

    fn validated(mut module: naga::Module, sources: Sources, builtins: Builtins) -> Result<Self> {
        let info = validate::validate(&mut module, &sources)?;
        Ok(Self { types: types::convert(&module), sources, module, info, builtins })
    }
}

impl Drop for Parsed {
    // Dropping naga's statements recurses once for each link of an `else if` chain.
    fn drop(&mut self) {
        let functions = self.module.functions.iter_mut().map(|(_, function)| function);
        let functions = functions.chain(self.module.entry_points.iter_mut().map(|entry| &mut entry.function));
        let mut blocks: Vec<_> = functions.map(|function| std::mem::take(&mut function.body)).collect();
        while let Some(mut block) = blocks.pop() {
            for statement in block.iter_mut() {
                blocks.extend(inner_blocks_mut(statement).into_iter().map(std::mem::take));
            }
        }
    }
}

/// Parsed and validated WGSL.
#[derive(Clone)]
pub struct Module(Arc<Parsed>);

impl std::fmt::Debug for Module {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Module").finish_non_exhaustive()
    }
}

impl Module {
    /// The most text in all the sources of a module.
    pub const MAX_SOURCE_BYTES: usize = limits::MAX_SOURCE_BYTES;

    /// Refuses more than [`Module::MAX_SOURCE_BYTES`].
    pub fn check_size(bytes: usize) -> Result<()> {
        match bytes <= Self::MAX_SOURCE_BYTES {
            true => Ok(()),
            false => Err(Error::invalid("the kernel is past the limit of 4 MiB of source")),
        }
    }

    /// Parses sources, each a name and a text, as one module.
    pub fn parse(sources: &[(&str, &str)], builtins: Builtins) -> Result<Self> {
        Self::check_size(sources.iter().map(|(_, text)| text.len()).sum())?;
        limits::on_large_stack(|| Parsed::new(sources, builtins)).map(|parsed| Self(Arc::new(parsed)))
    }

    /// The same, for a user's sources, which may be WESL.
    pub fn link(sources: &[(&str, &str)], imports: &Imports) -> Result<Self> {
        Self::check_size(sources.iter().map(|(_, text)| text.len()).sum())?;
        if !sources.iter().any(|(_, text)| wesl::is_wesl(text)) {
            return Self::parse(sources, Builtins::Standard);
        }
        let parse = || {
            Parsed::of_text(wesl::link(dialect::IMPLIED_DIRECTIVES, sources, imports)?, Builtins::Standard)
        };
        limits::on_large_stack(parse).map(|parsed| Self(Arc::new(parsed)))
    }

    pub(crate) fn parsed(&self) -> &Parsed {
        &self.0
    }

    /// The built-in functions that it may call.
    pub fn builtins(&self) -> Builtins {
        self.0.builtins
    }

    /// Those of its compute entry points.
    pub fn entry_names(&self) -> Vec<&str> {
        let entries =
            self.0.module.entry_points.iter().filter(|entry| entry.stage == naga::ShaderStage::Compute);
        entries.map(|entry| entry.name.as_str()).collect()
    }

    /// A struct or an alias.
    pub fn type_named(&self, name: &str) -> Option<Arc<Type>> {
        let (handle, _) = self.0.module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name))?;
        self.0.types[handle.index()].clone()
    }

    /// The compute entry point of this name, or the only one.
    pub fn entry(&self, name: Option<&str>) -> Result<Entry> {
        let all = self.0.module.entry_points.iter().enumerate();
        let entries: Vec<_> = all.filter(|(_, entry)| entry.stage == naga::ShaderStage::Compute).collect();
        let names =
            || entries.iter().map(|(_, entry)| format!("`{}`", entry.name)).collect::<Vec<_>>().join(", ");
        let index = match (name, &entries[..]) {
            (_, []) => {
                return Err(Error::invalid(
                    "the kernel has no entry point: mark a function `@compute @workgroup_size(64)`",
                ));
            }
            (None, [(index, _)]) => *index,
            (None, _) => {
                return Err(Error::invalid(format!(
                    "the kernel has several entry points, so name one: {}",
                    names()
                )));
            }
            (Some(name), _) => {
                entries.iter().find(|(_, entry)| entry.name == name).map(|(index, _)| *index).ok_or_else(
                    || Error::invalid(format!("the kernel has no entry point `{name}`; it has {}", names())),
                )?
            }
        };
        let interface = limits::on_large_stack(|| reflect::reflect(&self.0, index))?;
        Ok(Entry::new(self.clone(), index, interface))
    }

    /// A plain function, to be compiled for [`back::header`](crate::back::header).
    pub fn function(&self, name: &str) -> Result<Entry> {
        limits::on_large_stack(|| {
            let (parsed, export) = export::wrap(&self.0, name)?;
            let interface = reflect::reflect(&parsed, 0)?;
            let export = Some((export.signature(&parsed, &interface), export));
            Ok(Entry { export, ..Entry::new(Self(Arc::new(parsed)), 0, interface) })
        })
    }
}

/// One compute entry point of a [`Module`], or a function that is exported.
pub struct Entry {
    module: Module,
    /// Its position among naga's entry points.
    pub(crate) index: usize,
    pub(crate) interface: Interface,
    pub(crate) export: Option<(Signature, Export)>,
    derivative: Option<Derivative>,
    /// Those of its own that have been asked for.
    derivatives: Mutex<Vec<Arc<Self>>>,
}

impl Entry {
    fn new(module: Module, index: usize, interface: Interface) -> Self {
        Self { module, index, interface, export: None, derivative: None, derivatives: Mutex::default() }
    }

    /// Its module.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.module.0.module.entry_points[self.index].name
    }

    /// A side that an override gives is `None`.
    pub fn workgroup_size(&self) -> [Option<u32>; 3] {
        let entry = &self.module.0.module.entry_points[self.index];
        let overrides = entry.workgroup_size_overrides.unwrap_or_default();
        [0, 1, 2].map(|axis| overrides[axis].is_none().then_some(entry.workgroup_size[axis]))
    }

    /// Everything in the module that a launch can bind or set.
    pub fn bindings(&self) -> &[Binding] {
        &self.interface.bindings
    }

    /// Each texture that it uses, with each sampler that it uses on that texture.
    pub fn pairs(&self) -> &[Pair] {
        &self.interface.pairs
    }

    /// What it takes and gives, if it is an exported function.
    pub fn signature(&self) -> Option<&Signature> {
        self.export.as_ref().map(|(signature, _)| signature)
    }
}

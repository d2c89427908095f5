//! WESL's imports and conditions. The `wesl` crate links the modules, and prints them as one text of WGSL.

mod origins;

use std::borrow::Cow;
use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use wesl::syntax::{GlobalDeclaration, PathOrigin, TranslationUnit};
use wesl::{CompileOptions, Features, ImportError, ModulePath, ResolveError};

use super::Module;
use super::scan::{scan, tokens};
use super::source::Sources;
use crate::{Error, ErrorKind, Result};

const MAX_MODULES: usize = 1000;

/// What sources in WESL need. A module goes by its path, such as `package::noise::simplex`.
pub struct Imports<'a> {
    /// The module that the sources are.
    pub root: &'a str,
    /// Any other is false.
    pub flags: &'a [(&'a str, bool)],
    /// Gives a module's name for errors, and its text.
    pub read: &'a (dyn Fn(&str) -> Result<(String, String)> + Sync),
}

/// Whether it has an import, a path or a condition. None of them is WGSL.
pub(super) fn is_wesl(text: &str) -> bool {
    let words = Vec::from_iter(tokens(text).map(|range| &text[range]));
    words.windows(2).any(|pair| matches!(pair, ["import", _] | [":", ":"] | ["@", "if"]))
}

struct File {
    name: String,
    text: String,
    /// The length of all earlier files. Each is parsed after so many spaces, so that a span also tells its file.
    start: usize,
}

struct Linker<'a> {
    imports: &'a Imports<'a>,
    files: RefCell<Vec<File>>,
    /// The path and the files of each module. Only the root may have several.
    modules: RefCell<Vec<(String, std::ops::Range<usize>)>>,
    /// Why a module could not be read.
    failure: RefCell<Option<Error>>,
}

/// The crate has several names for a module, by the way that it was reached.
fn canonical(path: &ModulePath) -> String {
    let origin = match &path.origin {
        PathOrigin::Absolute | PathOrigin::Relative(0) => "package".to_owned(),
        PathOrigin::Relative(levels) => vec!["super"; *levels].join("::"),
        PathOrigin::Package(chain) => chain.rsplit('/').next().unwrap_or(chain).to_owned(),
    };
    path.components.iter().fold(origin, |path, component| path + "::" + component)
}

impl Linker<'_> {
    fn add(&self, name: &str, text: &str) -> Result<()> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        if let Some((range, problem)) = scan(text) {
            return Err(Sources::of_files([(name, text)]).error_in(0, range, problem));
        }
        let mut files = self.files.borrow_mut();
        let start = files.last().map_or(0, |last| last.start + last.text.len() + 1);
        Module::check_size(start + text.len())?;
        files.push(File { name: name.to_owned(), text: text.to_owned(), start });
        Ok(())
    }

    fn sources(&self) -> Sources {
        Sources::of_files(self.files.borrow().iter().map(|file| (&*file.name, &*file.text)))
    }

    fn number_of(&self, path: &str) -> Option<usize> {
        self.modules.borrow().iter().position(|(known, _)| known == path)
    }

    fn load(&self, path: &str) -> Result<usize> {
        if let Some(number) = self.number_of(path) {
            return Ok(number);
        }
        let (number, file) = (self.modules.borrow().len(), self.files.borrow().len());
        if number == MAX_MODULES {
            return Err(Error::invalid("the kernel is past the limit of 1,000 modules"));
        }
        let (name, text) = (self.imports.read)(path).map_err(|error| {
            self.error_at_words(&error.to_string(), &Vec::from_iter(path.rsplit("::").take(1)))
        })?;
        self.add(&name, &text)?;
        self.modules.borrow_mut().push((path.to_owned(), file..file + 1));
        Ok(number)
    }

    /// The crate keeps no place for an import. So this is the last of `words`, in the first file that has them all.
    fn error_at_words(&self, message: &str, words: &[&str]) -> Error {
        let place_in = |File { text, .. }: &File| {
            let places = words.iter().map(|&word| tokens(text).find(|range| text[range.clone()] == *word));
            places.collect::<Option<Vec<_>>>()?.pop()
        };
        let place =
            self.files.borrow().iter().enumerate().find_map(|(number, file)| Some((number, place_in(file)?)));
        place.map_or_else(
            || Error::invalid(message),
            |(file, range)| self.sources().error_in(file, range, message),
        )
    }

    fn describe(&self, error: wesl::Error) -> Error {
        if let Some(failure) = self.failure.take() {
            return failure;
        }
        let wesl::Diagnostic { error, detail } = wesl::Diagnostic::from(error);
        let message = match &*error {
            wesl::Error::ParseError(error) => match error.error.to_string() {
                text if text.starts_with("unexpected token `{`") && text.contains("\"fn\"") => {
                    "a condition covers one declaration here, not a block of them: put the `@if` before each"
                        .into()
                }
                text => text,
            },
            wesl::Error::ImportError(ImportError::MissingDecl(path, item)) => {
                let module = canonical(path);
                let words = [module.rsplit("::").next().unwrap_or_default(), item];
                return self.error_at_words(&format!("the module `{module}` has no `{item}`"), &words);
            }
            other => other.to_string(),
        };
        match detail.span.and_then(|span| origins::locate(&self.files.borrow(), span.start).zip(Some(span))) {
            Some(((file, start), span)) => {
                self.sources().error_in(file, start..start + span.range().len(), &message)
            }
            None => Error::new(ErrorKind::Invalid, message),
        }
    }
}

impl wesl::Resolver for Linker<'_> {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> std::result::Result<Cow<'a, str>, ResolveError> {
        Err(ResolveError::ModuleNotFound(path.clone(), String::new()))
    }

    fn resolve_module(&self, path: &ModulePath) -> std::result::Result<TranslationUnit, ResolveError> {
        let number = self.load(&canonical(path)).map_err(|error| {
            self.failure.replace(Some(error));
            ResolveError::ModuleNotFound(path.clone(), String::new())
        })?;
        let mut module = TranslationUnit::default();
        for file in &self.files.borrow()[self.modules.borrow()[number].1.clone()] {
            let part: TranslationUnit =
                (" ".repeat(file.start) + &file.text).parse().map_err(wesl::Diagnostic::from)?;
            module.imports.extend(part.imports);
            module.global_directives.extend(part.global_directives);
            module.global_declarations.extend(part.global_declarations);
        }
        Ok(module)
    }
}

/// Even the root's names change, since a local or another module's declaration might otherwise hide one.
impl wesl::Mangler for Linker<'_> {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        format!("{item}{MANGLED}{}", self.number_of(&canonical(path)).unwrap_or_default())
    }
}

/// What lies between an item's name and its module's number.
const MANGLED: &str = "_wesl";

fn mangled_name(declaration: &GlobalDeclaration) -> Option<String> {
    let name = match declaration {
        GlobalDeclaration::Declaration(declaration) => &declaration.ident,
        GlobalDeclaration::TypeAlias(alias) => &alias.ident,
        GlobalDeclaration::Struct(structure) => &structure.ident,
        GlobalDeclaration::Function(function) => &function.ident,
        GlobalDeclaration::Void | GlobalDeclaration::ConstAssert(_) => return None,
    };
    Some(name.to_string())
}

/// Each declaration goes by its own name, unless the root or two modules have that. Then it goes by its path.
fn shown_names(linked: &TranslationUnit, modules: &[&str]) -> FxHashMap<String, String> {
    let mangled = Vec::from_iter(linked.global_declarations.iter().filter_map(|each| mangled_name(each)));
    let items = Vec::from_iter(mangled.iter().filter_map(|name| Some((name, name.rsplit_once(MANGLED)?))));
    let mut counts = FxHashMap::<&str, usize>::default();
    items.iter().for_each(|(_, (item, _))| *counts.entry(item).or_default() += 1);
    let shown = |item: &str, module: &str| match module.parse::<usize>() {
        Ok(module @ 1..) if counts[item] > 1 => format!("{}::{item}", modules[module]),
        _ => item.to_owned(),
    };
    items.iter().map(|&(name, (item, module))| (name.clone(), shown(item, module))).collect()
}

/// It recurses as deeply as the sources nest and import.
pub(super) fn link(directives: &str, sources: &[(&str, &str)], imports: &Imports) -> Result<Sources> {
    let modules = RefCell::new(vec![(imports.root.to_owned(), 0..sources.len())]);
    let linker = Linker { imports, files: RefCell::default(), modules, failure: RefCell::default() };
    sources.iter().try_for_each(|(name, text)| linker.add(name, text))?;

    let mut path = imports.root.split("::").map(str::to_owned);
    // A relative origin lets `super` lead out of the first source's folder.
    let origin =
        path.next().filter(|first| first != "package").map_or(PathOrigin::Relative(0), PathOrigin::Package);
    let flags = imports.flags.iter().map(|&(name, is_set)| (name.to_owned(), is_set.into())).collect();
    let options = CompileOptions {
        validate: false,
        mangle_root: true,
        keep_root: true,
        features: Features { flags, ..Features::default() },
        ..CompileOptions::default()
    };
    let compiled = wesl::compile(&ModulePath::new(origin, path.collect()), &linker, &linker, &options);
    let mut linked = compiled.map_err(|error| linker.describe(error))?.syntax;
    // A module that was reached in two ways is there twice.
    let mut seen = FxHashSet::default();
    linked.global_declarations.retain(|declaration| seen.insert(declaration.span().start));

    let text = format!("{directives}\n{linked}");
    let modules = linker.modules.borrow();
    let names = shown_names(&linked, &Vec::from_iter(modules.iter().map(|(path, _)| path.as_str())));
    let origins = origins::of_tokens(&text, &linked, &linker.files.borrow());
    Ok(linker.sources().linked(text, origins, names))
}

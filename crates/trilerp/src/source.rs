//! A kernel's text, and where its imports are found.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use trilerp_compiler::{Imports, Module};

use crate::{Error, Result};

/// WGSL or WESL text, and the name by which errors refer to it.
///
/// The flags, packages and modules of all a kernel's sources count for each of them.
///
/// ```
/// use trilerp::{Kernel, Source};
///
/// let source = Source::new(
///     "main.wesl",
///     "import package::maths::twice;
///      var<storage, read_write> x: f32;
///      @compute @workgroup_size(1) fn main() { @if(doubles) x = twice(x); }",
/// );
/// let maths = Source::new("maths.wesl", "fn twice(x: f32) -> f32 { return 2 * x; }");
/// let kernel = Kernel::from_sources(&[source.flag("doubles", true).module("package::maths", maths)], None)?;
/// assert!(kernel.binding("x")?.required);
/// # Ok::<(), trilerp::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Source {
    name: String,
    text: String,
    file: Option<PathBuf>,
    root: Option<String>,
    flags: Vec<(String, bool)>,
    packages: Vec<(String, PathBuf)>,
    modules: Vec<(String, Source)>,
}

/// What some sources imported.
#[derive(Debug, Default)]
pub struct Imported {
    /// The path of the module that they are.
    pub root: String,
    /// The name and the text of each module, by its path.
    pub modules: BTreeMap<String, (String, String)>,
    /// Each file that was looked for.
    pub files: Vec<PathBuf>,
}

impl Source {
    /// Text with a name.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), ..Self::default() }
    }

    /// The text of a UTF-8 file, named by its path. Its imports from `package` are found in its folder.
    ///
    /// ```no_run
    /// let kernel = trilerp::Kernel::from_sources(&[trilerp::Source::from_file("blur.wgsl")?], None)?;
    /// # Ok::<(), trilerp::Error>(())
    /// ```
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let mut bytes = Vec::new();
        std::fs::File::open(&path)
            .and_then(|file| file.take(Module::MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::invalid(format!("cannot read {name}: {error}")))?;
        Module::check_size(bytes.len()).map_err(|error| error.about(&name))?;
        let text = String::from_utf8(bytes)
            .map_err(|error| Error::invalid(format!("{name} is not UTF-8 text, as WGSL must be: {error}")))?;
        Ok(Self::new(name, text).located(Some(path.as_ref().into()), None))
    }

    /// Sets a flag for WESL's `@if`. One that is not set is false.
    pub fn flag(mut self, name: impl Into<String>, value: bool) -> Self {
        self.flags.push((name.into(), value));
        self
    }

    /// Finds `name::a::b` in `folder`, as `a/b.wesl` or `a/b.wgsl`. A file in that folder belongs to the package.
    pub fn package(mut self, name: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        self.packages.push((name.into(), folder.into()));
        self
    }

    /// Gives the module of this path, such as `package::noise` or `constants`, in place of any file.
    pub fn module(mut self, path: impl Into<String>, source: Self) -> Self {
        self.modules.push((path.into(), source));
        self
    }

    /// Says which file its text came from, or which module it is.
    #[doc(hidden)]
    pub fn located(self, file: Option<PathBuf>, root: Option<String>) -> Self {
        Self { file, root, ..self }
    }

    /// Parses sources, and says what they imported even if that fails.
    #[doc(hidden)]
    pub fn link(sources: &[Self]) -> (Result<Module>, Imported) {
        let _float_mode = crate::DefaultFloatMode::enter();
        let finder = Finder::new(sources);
        let root = finder.root();
        let flags = Vec::from_iter(
            sources.iter().flat_map(|source| &source.flags).map(|(name, value)| (&**name, *value)),
        );
        let named = Vec::from_iter(sources.iter().map(|source| (&*source.name, &*source.text)));
        let module =
            Module::link(&named, &Imports { root: &root, flags: &flags, read: &|path| finder.read(path) });
        (module, Imported { root, ..finder.found.into_inner() })
    }
}

struct Finder<'a> {
    sources: &'a [Source],
    /// The first source that is a file.
    file: Option<&'a Path>,
    found: Mutex<Imported>,
}

impl<'a> Finder<'a> {
    fn new(sources: &'a [Source]) -> Self {
        Self {
            sources,
            file: sources.iter().find_map(|source| source.file.as_deref()),
            found: Mutex::default(),
        }
    }

    fn packages(&self) -> impl DoubleEndedIterator<Item = &'a (String, PathBuf)> {
        self.sources.iter().flat_map(|source| &source.packages)
    }

    /// The module that the sources are: the first file's, in the innermost package that holds it.
    fn root(&self) -> String {
        let in_package = |(name, folder): &(String, PathBuf)| {
            let file = self.file?.canonicalize().ok()?.with_extension("");
            let inner = file.strip_prefix(folder.canonicalize().ok()?).ok()?;
            Some(inner.iter().fold(name.clone(), |path, part| path + "::" + &part.to_string_lossy()))
        };
        let stem =
            self.file.and_then(Path::file_stem).map_or("the kernel".into(), |stem| stem.to_string_lossy());
        let given = self.sources.iter().find_map(|source| source.root.clone());
        let innermost =
            || self.packages().filter_map(in_package).min_by_key(|path| path.matches("::").count());
        given.or_else(innermost).unwrap_or_else(|| format!("package::{stem}"))
    }

    fn folder_of(&self, package: &str) -> Option<PathBuf> {
        match (self.packages().rfind(|(name, _)| name == package), package) {
            (Some((_, folder)), _) => Some(folder.clone()),
            (None, "package") => self.file?.parent().map(Path::to_owned),
            (None, "super") => Some(self.folder_of("package")?.join("..")),
            (None, _) => None,
        }
    }

    fn read_file(&self, path: &str) -> Result<Source> {
        let mut parts = path.split("::");
        let package = parts.next().unwrap_or_default();
        let Some(mut stem) = self.folder_of(package) else {
            return Err(Error::invalid(format!(
                "there is no module `{path}`: give its text as a module, or a folder for the package `{package}`"
            )));
        };
        // A package's own declarations are in its file `package`.
        let parts = Vec::from_iter(parts.map(|part| if part == "super" { ".." } else { part }));
        stem.extend(if parts.is_empty() { &["package"] } else { &parts[..] });
        let files = ["wesl", "wgsl"].map(|extension| stem.with_extension(extension));
        self.found.lock().files.extend(files.clone());
        match files.iter().find(|file| file.exists()) {
            Some(file) => Source::from_file(file),
            None => Err(Error::invalid(format!(
                "there is no module `{path}`: found neither {}.wesl nor .wgsl",
                stem.display()
            ))),
        }
    }

    fn read(&self, path: &str) -> Result<(String, String)> {
        let given = self.sources.iter().flat_map(|source| &source.modules).rfind(|(known, _)| known == path);
        let Source { name, text, .. } =
            given.map_or_else(|| self.read_file(path), |(_, source)| Ok(source.clone()))?;
        self.found.lock().modules.insert(path.to_owned(), (name.clone(), text.clone()));
        Ok((name, text))
    }
}

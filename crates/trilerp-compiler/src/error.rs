//! The one error type.

use std::fmt;

/// The result of anything in trilerp that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Who can mend an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The kernel or an argument is wrong, or past a stated limit.
    Invalid,
    /// The request is sound, but this device cannot serve it.
    Unsupported,
    /// The device has too little free memory. It still works.
    OutOfMemory,
    /// A fault of trilerp or of the driver.
    Internal,
    /// The launch was cancelled. What it writes is in part old and in part new.
    Cancelled,
    /// The `checked` device found a fault in the kernel, and stopped it.
    Found(Fault),
}

/// A kind of mistake that the `checked` device finds in a running kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// An index, or the position of a texel, is out of range.
    Index,
    /// Two invocations touch the same memory with no barrier between them, and one of them writes.
    Race,
    /// Only some invocations of a workgroup reach a barrier.
    Barrier,
    /// A texture is sampled at a coordinate that is not a number.
    NanCoordinate,
    /// An invocation's loops went past the budget.
    Loop,
    /// A NaN or an infinity is stored in a buffer or a texture. It is looked for on request.
    NonFinite,
    /// A shuffle reads a lane that is inactive or does not exist. It is looked for on request.
    InactiveLane,
    /// An invocation waits for another to change an atomic. It is looked for on request.
    Wait,
    /// A browser would refuse the kernel. It is looked for on request.
    NotWebGpu,
}

/// A place in a kernel's source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name that the source was given.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
}

/// What went wrong. Its text is a whole message, with the source line and a caret where there is one.
///
/// ```
/// # use trilerp_compiler as trilerp;
/// let error = trilerp::Error::invalid("it is empty").about("`src`");
/// assert_eq!((error.kind(), error.location()), (trilerp::ErrorKind::Invalid, None));
/// assert_eq!(error.to_string(), "`src`: it is empty");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    location: Option<Location>,
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), location: None }))
    }

    /// An error of kind [`ErrorKind::Invalid`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// An error of kind [`ErrorKind::Unsupported`].
    #[doc(hidden)]
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// An error of kind [`ErrorKind::Internal`].
    #[doc(hidden)]
    pub fn internal(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Internal, message)
    }

    /// Who can mend it.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where in the kernel's source it is, for an error in source.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// Puts `subject` and a colon before the message.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// Puts `text` after the message.
    #[doc(hidden)]
    #[must_use]
    pub fn followed_by(mut self, text: &str) -> Self {
        self.0.message += text;
        self
    }

    pub(crate) fn at(mut self, location: Option<Location>) -> Self {
        self.0.location = location;
        self
    }
}

/// The words that name the one of `known` that `word` most likely mistypes, or nothing.
pub fn suggestion<T: AsRef<str>>(word: &str, known: impl IntoIterator<Item = T>) -> String {
    let word = word.to_lowercase();
    let distance = |name: &T| strsim::osa_distance(&word, &name.as_ref().to_lowercase());
    let nearest =
        known.into_iter().min_by_key(distance).filter(|name| distance(name) <= word.len().div_ceil(4));
    nearest.map_or(String::new(), |name| format!(" Did you mean `{}`?", name.as_ref()))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

// `main` and `unwrap` print this form, and a caret only lines up in unescaped text.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.0.kind, self.0.message)
    }
}

impl std::error::Error for Error {}

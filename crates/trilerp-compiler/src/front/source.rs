//! Several named sources as the one text that is parsed, and errors that point back into them.

use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::{Files, SimpleFiles};
use codespan_reporting::term;
use rustc_hash::FxHashMap;

use super::scan;
use crate::{Error, ErrorKind, Location};

/// A line longer than this is not quoted: a caret far to the right helps nobody.
const MAX_QUOTED_LINE: usize = 400;

#[derive(Clone)]
pub(crate) struct Sources {
    /// Our directives and every source's, then the rest of each, then the prelude.
    pub text: String,
    files: SimpleFiles<String, String>,
    /// Runs of `text`, with the file and the offset there from which each came.
    pieces: Vec<(Range<usize>, usize, usize)>,
    /// In place of those, for text that was linked.
    origins: Vec<Origin>,
    /// The names that users know, by those that linking gave.
    pub shown_names: FxHashMap<String, String>,
}

/// Where a token starts in linked text, and where it came from.
#[derive(Clone)]
pub(super) struct Origin {
    pub start: usize,
    pub file: usize,
    pub range: Range<usize>,
}

impl Sources {
    /// With no text to parse yet.
    pub(super) fn of_files<'a>(all: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut files = SimpleFiles::new();
        all.into_iter().for_each(|(name, text)| _ = files.add(name.to_owned(), text.to_owned()));
        Self {
            text: String::new(),
            files,
            pieces: Vec::new(),
            origins: Vec::new(),
            shown_names: FxHashMap::default(),
        }
    }

    pub(super) fn linked(
        self,
        text: String,
        origins: Vec<Origin>,
        shown_names: FxHashMap<String, String>,
    ) -> Self {
        Self { text, origins, shown_names, ..self }
    }

    pub fn join(directives: &str, sources: &[(&str, &str)], prelude: &str) -> Self {
        let mut joined = Self { text: directives.to_owned(), ..Self::of_files([]) };
        let mut bodies = Vec::new();
        for &(name, text) in sources {
            let text = text.strip_prefix('\u{feff}').unwrap_or(text);
            let file = joined.files.add(name.to_owned(), text.to_owned());
            // WGSL wants directives before all declarations, so each file's go to the front.
            let end = directives_end(text);
            joined.append(file, text, 0..end);
            bodies.push((file, text, end));
        }
        for (file, text, start) in bodies {
            joined.append(file, text, start..text.len());
        }
        joined.text += prelude;
        joined
    }

    fn append(&mut self, file: usize, text: &str, range: Range<usize>) {
        self.pieces.push((self.text.len()..self.text.len() + range.len(), file, range.start));
        self.text += &text[range];
        self.text.push('\n');
    }

    /// The file and the range in it. A place past the last source is that source's end.
    fn find(&self, range: Range<usize>) -> Option<(usize, Range<usize>)> {
        let token_before =
            |at: usize| self.origins[..self.origins.partition_point(|token| token.start < at)].last();
        if let Some(first) = token_before(range.start + 1) {
            let last = token_before(range.end).filter(|last| last.file == first.file).unwrap_or(first);
            return Some((first.file, first.range.start..last.range.end.max(first.range.end)));
        }
        let (piece, file, offset) = self.pieces.iter().rfind(|(piece, ..)| piece.start <= range.start)?;
        let within = |at: usize| at.min(piece.end) - piece.start + offset;
        Some((*file, within(range.start)..within(range.end)))
    }

    /// An error with a caret under the first of `labels`.
    pub fn error<'a>(
        &self,
        kind: ErrorKind,
        message: &str,
        labels: impl IntoIterator<Item = (Range<usize>, &'a str)>,
        notes: Vec<String>,
    ) -> Error {
        let labels = labels.into_iter().filter_map(|(range, text)| Some((self.find(range)?, text)));
        let shown = |part| self.shown_names.get(part).map_or(part, String::as_str);
        self.render(kind, &Vec::from_iter(message.split('`').map(shown)).join("`"), labels.collect(), notes)
    }

    /// Whether any of the files, as it was given, has this word.
    pub(super) fn has_word(&self, word: &str) -> bool {
        let mut texts = (0..).map_while(|file| self.files.source(file).ok());
        texts.any(|text| scan::tokens(text).any(|range| text[range] == *word))
    }

    /// An error with a caret in one of the files.
    pub(super) fn error_in(&self, file: usize, range: Range<usize>, message: &str) -> Error {
        self.render(ErrorKind::Invalid, message, vec![((file, range), "")], Vec::new())
    }

    fn render(
        &self,
        kind: ErrorKind,
        message: &str,
        labels: Vec<((usize, Range<usize>), &str)>,
        notes: Vec<String>,
    ) -> Error {
        let location = labels.first().and_then(|((file, range), _)| {
            let at = self.files.location(*file, range.start).ok()?;
            Some(Location {
                file: self.files.name(*file).ok()?,
                line: at.line_number,
                column: at.column_number,
            })
        });
        let is_quotable = |file: usize, range: &Range<usize>| {
            let line =
                self.files.line_index(file, range.start).and_then(|line| self.files.line_range(file, line));
            line.is_ok_and(|line| line.len() <= MAX_QUOTED_LINE)
        };
        let quoted = labels.iter().take_while(|((file, range), _)| is_quotable(*file, range)).enumerate();
        let quoted = quoted.map(|(index, ((file, range), text))| {
            let label = if index == 0 { Label::primary } else { Label::secondary };
            label(*file, range.clone()).with_message(text)
        });
        let diagnostic = Diagnostic::error().with_message(message).with_labels_iter(quoted).with_notes(notes);
        let config = term::Config { chars: term::Chars::ascii(), ..term::Config::default() };
        let mut text =
            term::emit_into_string(&config, &self.files, &diagnostic).unwrap_or_else(|_| message.to_owned());
        if let Some(Location { file, line, column }) =
            location.as_ref().filter(|_| diagnostic.labels.is_empty())
        {
            text = format!("{}\n  --> {file}:{line}:{column}", text.trim_end());
        }
        Error::new(kind, text.strip_prefix("error: ").unwrap_or(&text).trim_end()).at(location)
    }

    /// An error with a caret under one span.
    pub fn error_at(&self, kind: ErrorKind, message: &str, span: naga::Span) -> Error {
        self.error(kind, message, span.to_range().map(|range| (range, "")), Vec::new())
    }
}

/// Where the directives at the start of a source end.
pub(super) fn directives_end(text: &str) -> usize {
    let (mut tokens, mut end) = (scan::tokens(text), 0);
    while tokens.next().is_some_and(|word| matches!(&text[word], "enable" | "requires" | "diagnostic"))
        && let Some(semicolon) = tokens.find(|token| &text[token.clone()] == ";")
    {
        end = semicolon.end;
    }
    end
}

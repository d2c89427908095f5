//! Finds source that is past a limit of syntax.
//!
//! The parser and what follows it recurse on nested and chained syntax, and a stack overflow cannot be caught.
//! So the source is scanned for both before it is parsed.

use std::ops::Range;

const MAX_NESTING: usize = 200;
const MAX_TYPE_NESTING: usize = 100;
const MAX_CHAIN: usize = 1000;
/// The most links of all the chains that are open at once, one inside another.
const MAX_OPEN_LINKS: usize = 10_000;

/// The words and punctuation of WGSL, without its comments and strings.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace();
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = text[end..]
                .trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}'));
            let start = text.len() - rest.len();
            let first = rest.chars().next()?;
            let (length, is_token) = match first {
                '/' if rest.starts_with("//") => (rest.find(is_line_break).unwrap_or(rest.len()), false),
                '/' if rest.starts_with("/*") => {
                    (block_comment_length(rest.as_bytes()).unwrap_or(rest.len()), false)
                }
                '"' => (rest[1..].find('"').map_or(1, |length| length + 2), false),
                _ if is_word(first) => (rest.find(|c| !is_word(c)).unwrap_or(rest.len()), true),
                _ => (first.len_utf8(), true),
            };
            end = start + length;
            if is_token {
                return Some(start..end);
            }
        }
    })
}

pub(super) fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// `None` if it is never closed.
pub(super) fn block_comment_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    while at < text.len() {
        match &text[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] if depth == 1 => return Some(at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    None
}

/// The chains that are open inside one pair of brackets.
#[derive(Default)]
struct Chains {
    operators: usize,
    else_ifs: usize,
}

/// Finds the first place that is past a limit of syntax, and says which.
pub(super) fn scan(text: &str) -> Option<(Range<usize>, &'static str)> {
    let (mut outer, mut chains) = (Vec::<Chains>::new(), Chains::default());
    let mut previous = 0..0;
    for range in tokens(text) {
        let (before, token) = (&text[previous.clone()], &text[range.clone()]);
        let continues_operator = previous.end == range.start
            && (token == "=" || token == before && matches!(token, "&" | "|" | "<" | ">"));
        match token {
            "(" | "{" | "[" => {
                chains.operators =
                    if token == "{" { 0 } else { chains.operators + usize::from(token == "[") };
                outer.push(std::mem::take(&mut chains));
            }
            ")" | "}" | "]" => chains = outer.pop().unwrap_or_default(),
            ";" | "," => chains.operators = 0,
            "=" if !matches!(before, "=" | "!" | "<" | ">") && !text[range.end..].starts_with('=') => {
                chains.operators = 0;
            }
            "if" => chains.else_ifs = if before == "else" { chains.else_ifs + 1 } else { 0 },
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<" | ">" | "!" | "~" if !continues_operator => {
                chains.operators += 1;
            }
            // One member or swizzle is part of its operand. Each further one is a link.
            "." => chains.operators += usize::from(text[..previous.start].ends_with('.')),
            _ => {}
        }
        let open_links =
            || outer.iter().chain([&chains]).map(|open| open.operators + open.else_ifs).sum::<usize>();
        let problem = if token == "#" {
            "WGSL has no `#import` or `#ifdef`. Write WESL: `import package::file::item;` imports from file.wesl, and \
             `@if(flag)` before a declaration or a statement makes it conditional"
        } else if outer.len() > MAX_NESTING {
            "this is past the limit of nesting 200 deep"
        } else if chains.else_ifs > MAX_CHAIN {
            "this is past the limit of 1,000 links in a chain of `else if`"
        } else if chains.operators > MAX_CHAIN {
            "this is past the limit of 1,000 links in a chain of operators"
        } else if matches!(token, "(" | "{" | "[") && open_links() > MAX_OPEN_LINKS {
            "this is past the limit of 10,000 links in chains that lie one inside another"
        } else {
            previous = range;
            continue;
        };
        return Some((range, problem));
    }
    None
}

/// The first type that lies past the limit of nesting, through arrays and structs.
pub(super) fn deep_type(module: &naga::Module) -> Option<naga::Span> {
    let mut depths = Vec::<usize>::new();
    module.types.iter().find_map(|(handle, ty)| {
        let depth = match &ty.inner {
            naga::TypeInner::Array { base, .. } => 1 + depths[base.index()],
            naga::TypeInner::Struct { members, .. } => {
                1 + members.iter().map(|member| depths[member.ty.index()]).max().unwrap_or(0)
            }
            _ => 0,
        };
        depths.push(depth);
        (depth > MAX_TYPE_NESTING).then(|| module.types.get_span(handle))
    })
}

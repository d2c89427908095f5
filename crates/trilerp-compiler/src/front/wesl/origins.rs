//! Where each token of the linked text came from.
//!
//! The text is parsed again, which pairs each of its statements with its original. Tokens then pair off in order.

use std::iter::Peekable;
use std::ops::Range;

use wesl::syntax::{CompoundStatement, GlobalDeclaration, Statement, StatementNode, TranslationUnit};

use super::File;
use crate::front::scan::tokens;
use crate::front::source::Origin;

/// The file and the place in it, of a place among all the files.
pub(super) fn locate(files: &[File], at: usize) -> Option<(usize, usize)> {
    let file = files.partition_point(|file| file.start <= at).checked_sub(1)?;
    Some((file, (at - files[file].start).min(files[file].text.len())))
}

/// The start of each declaration, member, statement and later condition, in order.
fn anchors(module: &TranslationUnit) -> Vec<usize> {
    let mut starts = Vec::new();
    for declaration in module.global_declarations.iter().filter(|declaration| !declaration.is_void()) {
        starts.push(declaration.span().start);
        match declaration.node() {
            GlobalDeclaration::Struct(structure) => {
                starts.extend(structure.members.iter().map(|member| member.span().start))
            }
            GlobalDeclaration::Function(function) => add_block(&function.body, &mut starts),
            _ => {}
        }
    }
    starts
}

fn add_block(block: &CompoundStatement, starts: &mut Vec<usize>) {
    block
        .statements
        .iter()
        .filter(|statement| !statement.is_void())
        .for_each(|statement| add_statement(statement, starts));
}

fn add_statement(statement: &StatementNode, starts: &mut Vec<usize>) {
    starts.push(statement.span().start);
    match statement.node() {
        Statement::Compound(block) => add_block(block, starts),
        Statement::For(each) => add_block(&each.body, starts),
        Statement::While(each) => add_block(&each.body, starts),
        Statement::Switch(switch) => switch.clauses.iter().for_each(|clause| add_block(&clause.body, starts)),
        Statement::If(branch) => {
            add_block(&branch.if_clause.body, starts);
            for clause in &branch.else_if_clauses {
                starts.push(clause.expression.span().start);
                add_block(&clause.body, starts);
            }
            branch.else_clause.iter().for_each(|clause| add_block(&clause.body, starts));
        }
        Statement::Loop(each) => {
            add_block(&each.body, starts);
            if let Some(continuing) = &each.continuing {
                add_block(&continuing.body, starts);
                starts.extend(continuing.break_if.iter().map(|exit| exit.expression.span().start));
            }
        }
        _ => {}
    }
}

/// Passes the parentheses that come next, and all between them.
fn skip_arguments(text: &str, tokens: &mut Peekable<impl Iterator<Item = Range<usize>>>) {
    let mut depth = 0;
    while let Some(token) = tokens.next_if(|token| depth > 0 || &text[token.clone()] == "(") {
        depth += i32::from(&text[token.clone()] == "(") - i32::from(&text[token] == ")");
        if depth == 0 {
            break;
        }
    }
}

/// The tokens of WESL that are printed: not its conditions, nor the paths before names. Commas may not be.
fn printed_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut all = tokens(text).peekable();
    std::iter::from_fn(move || {
        loop {
            let token = all.next()?;
            let is_condition = |word: &Range<usize>| matches!(&text[word.clone()], "if" | "elif" | "else");
            match &text[token.clone()] {
                "@" if all.next_if(is_condition).is_some() => skip_arguments(text, &mut all),
                _ if text[token.end..].starts_with("::") => _ = all.nth(1),
                "," => {}
                _ => return Some(token),
            }
        }
    })
}

pub(super) fn of_tokens(text: &str, linked: &TranslationUnit, files: &[File]) -> Vec<Origin> {
    let starts = text.parse().map(|printed| anchors(&printed)).unwrap_or_default();
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    let mut origins = Vec::new();
    for ((&start, end), original) in starts.iter().zip(ends).zip(anchors(linked)) {
        let Some((file, offset)) = locate(files, original) else { continue };
        let pairs = printed_tokens(&text[start..end]).zip(printed_tokens(&files[file].text[offset..]));
        origins.extend(pairs.map(|(printed, own)| Origin {
            start: start + printed.start,
            file,
            range: offset + own.start..offset + own.end,
        }));
    }
    origins
}

//! The parser's state, and the grammar of directives and of declarations at module scope.

use naga::Span;
use rustc_hash::FxHashMap;

use super::lexer::{Kind, Token, tokenize};
use super::{Attribute, Declaration, DeclarationKind, Definition, Field, Function, LocalId, Name, Tree};
use crate::front::diagnostic::{Diagnostic, Result, refuse};

/// What `enable` may name.
pub(in crate::front) const EXTENSIONS: &[&str] = &[
    "clip_distances",
    "draw_index",
    "dual_source_blending",
    "f16",
    "primitive_index",
    "wgpu_binding_array",
    "wgpu_debug_printf",
    "wgpu_f64",
];

/// What `requires` may name.
const LANGUAGE_FEATURES: &[&str] = &[
    "immediate_address_space",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "texture_and_sampler_let",
];

/// The arguments of these attributes are fixed words, which refer to no declaration.
const ATTRIBUTES_OF_WORDS: &[&str] = &["builtin", "diagnostic", "early_depth_test", "interpolate"];

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    /// The locals that are in scope, from the outermost scope in.
    scopes: Vec<FxHashMap<&'a str, (LocalId, Span)>>,
    local_count: usize,
    mentions: Vec<Name<'a>>,
}

/// It recurses as deeply as the source nests, which [`scan`](crate::front::scan) bounds.
pub(in crate::front) fn parse(source: &str) -> Result<Tree<'_>> {
    let tokens = tokenize(source);
    let mut parser = Parser { tokens, position: 0, scopes: Vec::new(), local_count: 0, mentions: Vec::new() };
    let extensions = parser.directives()?;
    let mut declarations = Vec::new();
    while parser.peek().kind != Kind::End {
        if !parser.eat(";") {
            declarations.push(parser.declaration()?);
        }
    }
    Ok(Tree { extensions, declarations })
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.position]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    /// In an expression, `--` is two signs. This passes one.
    pub fn advance_operator(&mut self) {
        match self.is_at("--") {
            true => self.tokens[self.position].text = "-",
            false => _ = self.advance(),
        }
    }

    pub fn is_at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    /// Passes the next token if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        self.position += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    /// The error for a next token that is not what is `wanted`.
    pub fn expected<T>(&self, wanted: &str) -> Result<T> {
        let Token { kind, text, span } = self.peek();
        let message = match kind {
            Kind::UnclosedComment => "this comment is never closed".to_owned(),
            Kind::End => format!("expected {wanted}, found the end of the file"),
            _ if text.starts_with('"') => format!("expected {wanted}, found `\"`"),
            _ => format!("expected {wanted}, found `{}`", text.escape_debug()),
        };
        refuse(span, message)
    }

    /// From `start` to the end of the last token passed.
    pub fn since(&self, start: Span) -> Span {
        start.until(&self.tokens[self.position - 1].span)
    }

    /// Items with commas between them, and perhaps one after, and then `end`.
    pub fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            if !self.eat(",") && !self.is_at(end) {
                return self.expected(&format!("`,` or `{end}`"));
            }
        }
        Ok(items)
    }

    pub fn word(&mut self) -> Result<Name<'a>> {
        if self.peek().kind != Kind::Word {
            return self.expected("a name");
        }
        let Token { text, span, .. } = self.advance();
        Ok(Name { text, span })
    }

    /// A word that may be declared.
    fn new_name(&mut self) -> Result<Name<'a>> {
        let name @ Name { text, span } = self.word()?;
        if text == "_" || text.starts_with("__") {
            return refuse(span, "a name cannot be `_`, or start with `__`");
        }
        if naga::keywords::wgsl::RESERVED.contains(&text) {
            return refuse(span, format!("the name `{text}` is a reserved keyword"));
        }
        Ok(name)
    }

    pub fn in_scope<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(FxHashMap::default());
        let parsed = parse(self);
        self.scopes.pop();
        parsed
    }

    pub fn declare_local(&mut self, name: Name<'a>) -> Result<LocalId> {
        let id = self.local_count;
        self.local_count += 1;
        match self.scopes.last_mut().and_then(|scope| scope.insert(name.text, (id, name.span))) {
            Some((_, first)) => Err(Diagnostic::redefinition(name.text, first, name.span)),
            None => Ok(id),
        }
    }

    /// The local of this name. If there is none, the declaration depends on any global that has it.
    pub fn mention(&mut self, name: Name<'a>) -> Option<LocalId> {
        let local = self.scopes.iter().rev().find_map(|scope| scope.get(name.text)).map(|&(id, _)| id);
        if local.is_none() {
            self.mentions.push(name);
        }
        local
    }

    /// Gives the extensions that are enabled.
    fn directives(&mut self) -> Result<Vec<&'a str>> {
        let mut extensions = Vec::new();
        loop {
            if self.eat("enable") {
                extensions.extend(self.known_words("extension", EXTENSIONS)?);
            } else if self.eat("requires") {
                self.known_words("language feature", LANGUAGE_FEATURES)?;
            } else if self.is_at("diagnostic") {
                self.attribute()?;
                self.expect(";")?;
            } else {
                return Ok(extensions);
            }
        }
    }

    fn known_words(&mut self, what: &str, known: &[&str]) -> Result<Vec<&'a str>> {
        if self.is_at(";") {
            return self.expected("a name");
        }
        self.list(";", |this| match this.word()? {
            Name { text, .. } if known.contains(&text) => Ok(text),
            Name { text, span } => refuse(span, format!("trilerp does not know the {what} `{text}`")),
        })
    }

    /// Leaves out `@diagnostic`, since trilerp gives no warnings for it to filter.
    pub fn attributes(&mut self) -> Result<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        while self.eat("@") {
            attributes
                .extend(Some(self.attribute()?).filter(|attribute| attribute.name.text != "diagnostic"));
        }
        Ok(attributes)
    }

    fn attribute(&mut self) -> Result<Attribute<'a>> {
        let name = self.word()?;
        let mentioned = self.mentions.len();
        let arguments = if self.eat("(") { self.list(")", Self::expression)? } else { Vec::new() };
        if ATTRIBUTES_OF_WORDS.contains(&name.text) {
            self.mentions.truncate(mentioned);
        }
        let is_filter = |severity| matches!(severity, Some("error" | "warning" | "info" | "off"));
        if name.text == "diagnostic" && !matches!(&arguments[..], [severity, _] if is_filter(severity.word()))
        {
            return refuse(
                name.span,
                "`diagnostic` takes `error`, `warning`, `info` or `off`, and then a rule",
            );
        }
        Ok(Attribute { name, arguments })
    }

    fn declaration(&mut self) -> Result<Declaration<'a>> {
        let attributes = self.attributes()?;
        let keyword = self.peek();
        let kind = if self.eat("fn") {
            DeclarationKind::Function(self.function()?)
        } else if self.eat("struct") {
            let name = self.new_name()?;
            self.expect("{")?;
            DeclarationKind::Struct(name, self.list("}", Self::field)?)
        } else {
            let kind = self.declaration_before_semicolon()?;
            self.expect(";")?;
            kind
        };
        let mentions = std::mem::take(&mut self.mentions);
        Ok(Declaration { attributes, kind, span: self.since(keyword.span), mentions })
    }

    fn declaration_before_semicolon(&mut self) -> Result<DeclarationKind<'a>> {
        Ok(if self.eat("var") {
            DeclarationKind::Variable(self.template()?, self.definition()?)
        } else if self.eat("const") {
            DeclarationKind::Constant(self.definition_with_value()?)
        } else if self.eat("override") {
            DeclarationKind::Override(self.definition()?)
        } else if self.eat("alias") {
            let name = self.new_name()?;
            self.expect("=")?;
            DeclarationKind::Alias(name, self.ty()?)
        } else if self.eat("const_assert") {
            DeclarationKind::Assertion(self.expression()?)
        } else if matches!(self.peek().text, "enable" | "requires" | "diagnostic") {
            return refuse(self.peek().span, "a directive must come before every declaration of its file");
        } else {
            return self.expected("`fn`, `var`, `const`, `override`, `struct`, `alias` or `const_assert`");
        })
    }

    pub fn definition(&mut self) -> Result<Definition<'a>> {
        let name = self.new_name()?;
        let ty = self.eat(":").then(|| self.ty()).transpose()?;
        let value = self.eat("=").then(|| self.expression()).transpose()?;
        Ok(Definition { name, ty, value })
    }

    pub fn definition_with_value(&mut self) -> Result<Definition<'a>> {
        let definition = self.definition()?;
        if definition.value.is_some() { Ok(definition) } else { self.expected("`=`") }
    }

    fn field(&mut self) -> Result<Field<'a>> {
        let attributes = self.attributes()?;
        let name = self.new_name()?;
        self.expect(":")?;
        Ok(Field { attributes, name, ty: self.ty()? })
    }

    fn function(&mut self) -> Result<Function<'a>> {
        let name = self.new_name()?;
        self.expect("(")?;
        let parameters = self.list(")", Self::field)?;
        let result = if self.eat("->") { Some((self.attributes()?, self.ty()?)) } else { None };
        self.local_count = 0;
        let body = self.in_scope(|this| {
            for parameter in &parameters {
                this.declare_local(parameter.name)?;
            }
            this.braced_statements()
        })?;
        Ok(Function { name, parameters, result, body })
    }
}

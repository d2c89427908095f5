//! The grammar of expressions and types.

use naga::{Literal, UnaryOperator};

use super::lexer::Kind;
use super::parser::Parser;
use super::{Call, Expression, ExpressionKind, Identifier, number, operator};
use crate::front::diagnostic::{Result, refuse};

impl<'a> Expression<'a> {
    /// Its text, if it is one word, as an address space or a built-in's name is.
    pub fn word(&self) -> Option<&'a str> {
        match &self.kind {
            ExpressionKind::Identifier(identifier) if identifier.template.is_empty() => {
                Some(identifier.name.text)
            }
            _ => None,
        }
    }
}

impl<'a> Parser<'a> {
    /// Operators mix as in C, even where WGSL asks for parentheses.
    pub fn expression(&mut self) -> Result<Expression<'a>> {
        self.binary(0)
    }

    fn binary(&mut self, least_precedence: usize) -> Result<Expression<'a>> {
        let start = self.peek().span;
        let mut left = self.unary()?;
        while self.peek().kind == Kind::Symbol
            && let Some((operator, precedence)) =
                operator(if self.is_at("--") { "-" } else { self.peek().text })
            && precedence >= least_precedence
        {
            self.advance_operator();
            let operands = Box::new([left, self.binary(precedence + 1)?]);
            left = Expression { kind: ExpressionKind::Binary(operator, operands), span: self.since(start) };
        }
        Ok(left)
    }

    pub fn unary(&mut self) -> Result<Expression<'a>> {
        let apply: fn(_) -> _ = match self.peek().text {
            "-" | "--" => |operand| ExpressionKind::Unary(UnaryOperator::Negate, operand),
            "!" => |operand| ExpressionKind::Unary(UnaryOperator::LogicalNot, operand),
            "~" => |operand| ExpressionKind::Unary(UnaryOperator::BitwiseNot, operand),
            "&" => ExpressionKind::AddressOf,
            "*" => ExpressionKind::Dereference,
            _ => return self.postfix(),
        };
        let start = self.peek().span;
        self.advance_operator();
        Ok(Expression { kind: apply(Box::new(self.unary()?)), span: self.since(start) })
    }

    fn postfix(&mut self) -> Result<Expression<'a>> {
        let start = self.peek().span;
        let mut base = self.primary()?;
        loop {
            let kind = if self.eat(".") {
                ExpressionKind::Member(Box::new(base), self.word()?)
            } else if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                ExpressionKind::Index(Box::new([base, index]))
            } else {
                return Ok(base);
            };
            base = Expression { kind, span: self.since(start) };
        }
    }

    fn primary(&mut self) -> Result<Expression<'a>> {
        let token = self.peek();
        if self.eat("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        }
        let kind = match (token.kind, token.text) {
            (_, "true" | "false") => ExpressionKind::Literal(Literal::Bool(self.advance().text == "true")),
            (Kind::Number, text) => match number::value(self.advance().text) {
                Ok(literal) => ExpressionKind::Literal(literal),
                Err(problem) => return refuse(token.span, format!("`{text}` {problem}")),
            },
            (Kind::String, text) => ExpressionKind::String(&self.advance().text[1..text.len() - 1]),
            (Kind::Word, _) => {
                let callee = self.identifier()?;
                if self.eat("(") {
                    let arguments = self.list(")", Self::expression)?;
                    ExpressionKind::Call(Box::new(Call { callee, arguments, span: self.since(token.span) }))
                } else {
                    ExpressionKind::Identifier(callee)
                }
            }
            _ => return self.expected("an expression"),
        };
        Ok(Expression { kind, span: self.since(token.span) })
    }

    pub fn ty(&mut self) -> Result<Expression<'a>> {
        let identifier = self.identifier()?;
        Ok(Expression { span: identifier.span, kind: ExpressionKind::Identifier(identifier) })
    }

    fn identifier(&mut self) -> Result<Identifier<'a>> {
        let name = self.word()?;
        let local = self.mention(name);
        Ok(Identifier { name, local, template: self.template()?, span: self.since(name.span) })
    }

    /// Empty if there is none.
    pub fn template(&mut self) -> Result<Vec<Expression<'a>>> {
        if self.peek().kind != Kind::TemplateStart {
            return Ok(Vec::new());
        }
        self.advance();
        if self.peek().kind == Kind::TemplateEnd {
            return self.expected("an expression");
        }
        self.list(">", Self::expression)
    }
}

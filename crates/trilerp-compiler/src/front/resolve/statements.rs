//! Statements.

use naga::proc::TypeResolution;
use naga::{Block, Expression, Literal, Scalar, Span, Statement, SwitchCase, SwitchValue, TypeInner};

use super::conversions::by_default;
use super::{Local, Resolver, Value};
use crate::front::diagnostic::{Result, refuse};
use crate::front::syntax::{self, Clause, Definition, LocalId, StatementKind};

impl Resolver<'_> {
    pub(super) fn block(&mut self, block: &[syntax::Statement]) -> Result<Block> {
        self.nested(|this| this.statements(block))
    }

    fn statements(&mut self, statements: &[syntax::Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &syntax::Statement) -> Result<()> {
        let span = statement.span;
        let resolved = match &statement.kind {
            StatementKind::Let(local, definition) => return self.declare_let(*local, definition),
            StatementKind::Variable(local, definition) => {
                return self.declare_variable(*local, definition, span);
            }
            StatementKind::Constant(local, definition) => {
                let (_, value) = self.constant_definition(definition)?;
                self.body.locals.insert(*local, Local::Constant(value));
                return Ok(());
            }
            StatementKind::Phony(value) => {
                // A name keeps it in the module, so that what it uses counts as used.
                let value = self.concrete(value)?;
                self.body.function.named_expressions.insert(value, "phony".into());
                return Ok(());
            }
            StatementKind::Assertion(condition) => return self.assert(condition),
            StatementKind::Call(call) => return self.call(call, false).map(drop),
            StatementKind::Block(block) => Statement::Block(self.block(block)?),
            StatementKind::If { condition, accept, reject } => Statement::If {
                condition: self.condition(condition)?,
                accept: self.block(accept)?,
                reject: self.block(reject)?,
            },
            StatementKind::Switch { selector, clauses } => self.switch(selector, clauses)?,
            StatementKind::Loop { body, continuing, break_if } => {
                self.repeat(body, continuing, break_if.as_ref())?
            }
            StatementKind::Break => Statement::Break,
            StatementKind::Continue => Statement::Continue,
            StatementKind::Discard => Statement::Kill,
            StatementKind::Return(value) => Statement::Return { value: self.returned(value.as_ref(), span)? },
            StatementKind::Assign { target, operator, value } => {
                return self.assign(target, *operator, value, span);
            }
            StatementKind::Increment(target, operator) => return self.increment(target, *operator, span),
        };
        self.push(resolved, span)
    }

    fn declare_let(&mut self, local: LocalId, definition: &Definition) -> Result<()> {
        let (name, first_new) = (definition.name, self.arena().len());
        let (ty, value) = self.definition(definition)?;
        let is_sized = !self.module.types[ty].inner.is_dynamically_sized(&self.module.types);
        let Some(mut value) = value.filter(|_| is_sized) else {
            return refuse(
                name.span,
                "a `let` cannot hold an array that has no length: take a pointer with `&`",
            );
        };
        // The `const` that it was taken from must stay one.
        if value.index() < first_new && self.is_constant(value) {
            value = self.append(self.arena()[value].clone(), name.span)?;
        }
        self.body.facts.kinds.force_non_const(value);
        // Lowering does not fuse a product that has a name.
        self.body.function.named_expressions.insert(value, name.text.into());
        self.body.locals.insert(local, Local::Value(value));
        Ok(())
    }

    fn declare_variable(&mut self, local: LocalId, definition: &Definition, span: Span) -> Result<()> {
        let (ty, value) = self.definition(definition)?;
        // naga sets a variable's `init` once, as the function starts. In a loop, each iteration must set it.
        let is_in_loop = self.body.is_in_loop;
        let init = value.filter(|&value| !is_in_loop && self.body.facts.kinds.is_const_or_override(value));
        let variable = naga::LocalVariable { name: Some(definition.name.text.into()), ty, init };
        let variable = self.body.function.local_variables.append(variable, span);
        let pointer = self.append(Expression::LocalVariable(variable), definition.name.span)?;
        self.body.locals.insert(local, Local::Variable(pointer));
        let value = match value {
            Some(value) if init.is_none() => value,
            None if is_in_loop => self.append(Expression::ZeroValue(ty), span)?,
            _ => return Ok(()),
        };
        self.push(Statement::Store { pointer, value }, span)
    }

    fn switch(&mut self, selector: &syntax::Expression, clauses: &[Clause]) -> Result<Statement> {
        let labels = clauses.iter().flat_map(|clause| clause.values.iter().flatten());
        let written = Vec::from_iter(std::iter::once(selector).chain(labels));
        let mut values = Vec::new();
        for expression in &written {
            let value = self.value(expression)?;
            match self.type_of(value) {
                TypeInner::Scalar(Scalar::I32 | Scalar::U32 | Scalar::ABSTRACT_INT) => values.push(value),
                _ => return Err(self.mismatch(value, "an `i32` or a `u32` in a `switch`", expression.span)),
            }
        }
        let mixed = |position: usize| refuse(written[position].span, "this `switch` mixes `i32` and `u32`");
        let scalar = self.common_scalar(&values).or_else(mixed)?;
        self.cast_all(&mut values, by_default(scalar))?;

        let mut labels = values[1..].iter();
        let mut cases = Vec::new();
        for clause in clauses {
            for label in &clause.values {
                let value = match label
                    .as_ref()
                    .map(|label| (label.span, labels.next().and_then(|&value| self.literal(value))))
                {
                    None => SwitchValue::Default,
                    Some((_, Some(Literal::I32(value)))) => SwitchValue::I32(value),
                    Some((_, Some(Literal::U32(value)))) => SwitchValue::U32(value),
                    Some((span, _)) => return refuse(span, "a `case` takes a constant expression"),
                };
                cases.push(SwitchCase { value, body: Block::new(), fall_through: true });
            }
            // The clause's other values fall through to its last.
            if let Some(last) = cases.last_mut() {
                last.body = self.block(&clause.body)?;
                last.fall_through = false;
            }
        }
        Ok(Statement::Switch { selector: values[0], cases })
    }

    fn repeat(
        &mut self,
        body: &[syntax::Statement],
        continuing: &[syntax::Statement],
        exit: Option<&syntax::Expression>,
    ) -> Result<Statement> {
        let was_in_loop = std::mem::replace(&mut self.body.is_in_loop, true);
        let body = self.block(body)?;
        let mut break_if = None;
        let continuing = self.nested(|this| {
            this.statements(continuing)?;
            break_if = exit.map(|condition| this.condition(condition)).transpose()?;
            Ok(())
        })?;
        self.body.is_in_loop = was_in_loop;
        Ok(Statement::Loop { body, continuing, break_if })
    }

    fn returned(&mut self, value: Option<&syntax::Expression>, span: Span) -> Result<Option<Value>> {
        let result = self.body.function.result.as_ref().map(|result| TypeResolution::Handle(result.ty));
        match (value, result) {
            (None, None) => Ok(None),
            (Some(expression), Some(ty)) => {
                let value = self.value(expression)?;
                self.convert(value, &ty, expression.span).map(Some)
            }
            (Some(expression), None) => {
                refuse(expression.span, "this function is declared to return no value")
            }
            (None, Some(ty)) => {
                refuse(span, format!("this function must return a value of {}", self.spell(&ty)))
            }
        }
    }
}

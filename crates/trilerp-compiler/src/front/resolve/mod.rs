//! From the syntax tree to naga's IR: names, types, conversions and constant expressions.
//!
//! naga's constant evaluator, type rules and overload tables do the arithmetic, and its validator has the last word.
//! Each expression's type is found once, as it is appended, so the work is linear in the source.

mod assignments;
mod attributes;
mod calls;
mod compact;
mod constructors;
mod conversions;
mod cooperation;
mod declarations;
mod derivatives;
mod expressions;
mod folding;
mod maths;
mod order;
mod returns;
mod statements;
mod textures;
mod types;

pub(crate) use attributes::{GLOBAL_INDEX, WORKGROUP_INDEX};
pub(crate) use derivatives::{SLOPES_OF_SAMPLE, WITH_GRADIENT};

use naga::common::wgsl::TypeContext;
use naga::proc::{
    ConstantEvaluator, ConstantEvaluatorError, Emitter, ExpressionKind, ExpressionKindTracker, Layouter,
    ResolveContext, ResolveError, TypeResolution,
};
use naga::{Arena, Block, Expression, Handle, Literal, Module, Span, Statement, TypeInner};
use rustc_hash::FxHashMap;

use super::diagnostic::{Diagnostic, Result, refuse};
use super::syntax::{LocalId, Tree, symbol_of};

/// Each use of a constant array may copy it, so the size of the source alone does not bound the work.
const MAX_EXPRESSIONS: usize = 8_000_000;

/// An expression in the arena of the current [`Context`].
type Value = Handle<Expression>;
type Type = Handle<naga::Type>;

/// What an expression may depend on, and so which arena holds it.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    ModuleConstant,
    Override,
    FunctionConstant,
    Runtime,
}

#[derive(Clone, Copy)]
enum Global {
    Variable(Handle<naga::GlobalVariable>),
    Constant(Handle<naga::Constant>),
    Override(Handle<naga::Override>),
    Type(Type),
    Function { handle: Handle<naga::Function>, must_use: bool },
    EntryPoint,
}

#[derive(Clone, Copy)]
enum Local {
    Constant(Value),
    /// A `let` or a parameter.
    Value(Value),
    /// The pointer to it.
    Variable(Value),
}

/// What is known of each expression in an arena.
struct Facts {
    kinds: ExpressionKindTracker,
    types: Vec<TypeResolution>,
}

impl Default for Facts {
    fn default() -> Self {
        Self { kinds: ExpressionKindTracker::new(), types: Vec::new() }
    }
}

/// The function that is being resolved.
#[derive(Default)]
struct Body {
    function: naga::Function,
    facts: Facts,
    locals: FxHashMap<LocalId, Local>,
    /// The innermost block, which takes new statements.
    block: Block,
    /// Collects the expressions that the next `Emit` statement evaluates.
    emitter: Emitter,
    is_in_loop: bool,
}

struct Resolver<'a> {
    extensions: &'a [&'a str],
    shown_names: &'a FxHashMap<String, String>,
    expression_count: usize,
    module: Module,
    module_facts: Facts,
    layouter: Layouter,
    globals: FxHashMap<&'a str, Global>,
    body: Body,
    context: Context,
}

/// It recurses as deeply as the source nests.
pub(super) fn resolve(tree: &Tree, shown_names: &FxHashMap<String, String>) -> Result<Module> {
    let mut resolver = Resolver {
        shown_names,
        expression_count: 0,
        extensions: &tree.extensions,
        module: Module::default(),
        module_facts: Facts::default(),
        layouter: Layouter::default(),
        globals: FxHashMap::default(),
        body: Body::default(),
        context: Context::ModuleConstant,
    };
    for declaration in order::by_dependency(&tree.declarations)? {
        resolver.declare(declaration)?;
    }
    compact::compact(&mut resolver.module);
    Ok(resolver.module)
}

impl Resolver<'_> {
    fn is_in_function(&self) -> bool {
        matches!(self.context, Context::FunctionConstant | Context::Runtime)
    }

    fn within<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = work(self);
        self.context = outer;
        result
    }

    /// Runs `work` where only constant expressions are allowed.
    fn constantly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within(
            if self.is_in_function() { Context::FunctionConstant } else { Context::ModuleConstant },
            work,
        )
    }

    fn require(&self, extension: &str, span: Span) -> Result<()> {
        match self.extensions.contains(&extension) {
            true => Ok(()),
            false => refuse(span, format!("this needs `enable {extension};` at the top of the file")),
        }
    }

    fn arena(&self) -> &Arena<Expression> {
        if self.is_in_function() { &self.body.function.expressions } else { &self.module.global_expressions }
    }

    fn facts(&self) -> &Facts {
        if self.is_in_function() { &self.body.facts } else { &self.module_facts }
    }

    fn span(&self, value: Value) -> Span {
        self.arena().get_span(value)
    }

    fn is_constant(&self, value: Value) -> bool {
        self.facts().kinds.is_const(value)
    }

    fn resolution(&self, value: Value) -> &TypeResolution {
        &self.facts().types[value.index()]
    }

    fn type_of(&self, value: Value) -> &TypeInner {
        self.resolution(value).inner_with(&self.module.types)
    }

    /// As WGSL spells it, in backticks.
    fn spell(&self, ty: &TypeResolution) -> String {
        format!("`{}`", self.module.to_ctx().type_resolution_to_string(ty))
    }

    fn spell_type_of(&self, value: Value) -> String {
        self.spell(self.resolution(value))
    }

    /// The value of a scalar that has been evaluated.
    fn literal(&self, value: Value) -> Option<Literal> {
        let mut expression = &self.arena()[value];
        if let Expression::Constant(constant) = *expression {
            expression = &self.module.global_expressions[self.module.constants[constant].init];
        }
        match (expression, self.type_of(value)) {
            (&Expression::Literal(literal), _) => Some(literal),
            (Expression::ZeroValue(_), &TypeInner::Scalar(scalar)) => Literal::zero(scalar),
            _ => None,
        }
    }

    /// The value of a constant integer that is not negative.
    fn natural(&self, value: Value) -> Option<u32> {
        self.literal(value).filter(|_| self.is_constant(value))?.try_into().ok()
    }

    /// Adds an expression, or its value if it is constant.
    fn append(&mut self, expression: Expression, span: Span) -> Result<Value> {
        self.evaluate(span, |evaluator| evaluator.try_eval_and_append(expression, span))
    }

    fn evaluate(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut ConstantEvaluator) -> std::result::Result<Value, ConstantEvaluatorError>,
    ) -> Result<Value> {
        let Self { module, layouter, body, context, .. } = self;
        let mut evaluator = match *context {
            Context::ModuleConstant | Context::Override => {
                let kinds = &mut self.module_facts.kinds;
                ConstantEvaluator::for_wgsl_module(module, kinds, layouter, *context == Context::Override)
            }
            Context::FunctionConstant | Context::Runtime => ConstantEvaluator::for_wgsl_function(
                module,
                &mut body.function.expressions,
                &mut body.facts.kinds,
                layouter,
                &mut body.emitter,
                &mut body.block,
                *context == Context::FunctionConstant,
            ),
        };
        let value = work(&mut evaluator).map_err(|error| not_evaluated(&error, span))?;
        self.type_new_expressions().map(|()| value)
    }

    fn type_new_expressions(&mut self) -> Result<()> {
        for value in self.arena().range_from(self.facts().types.len()) {
            self.expression_count += 1;
            if self.expression_count > MAX_EXPRESSIONS {
                let problem =
                    "the kernel is past the limit of 8 million expressions: put a large table in a buffer";
                return refuse(self.span(value), problem);
            }
            let function = &self.body.function;
            let rules =
                ResolveContext::with_locals(&self.module, &function.local_variables, &function.arguments);
            let resolved = rules.resolve(&self.arena()[value], |operand| Ok(self.resolution(operand)));
            let ty = resolved.map_err(|error| self.untyped(value, &error))?;
            let facts = if self.is_in_function() { &mut self.body.facts } else { &mut self.module_facts };
            facts.types.push(ty);
        }
        Ok(())
    }

    /// The error for an expression that has no type.
    fn untyped(&self, value: Value, error: &ResolveError) -> Box<Diagnostic> {
        let span = self.span(value);
        match (&self.arena()[value], error) {
            (&Expression::Binary { op, left, right }, _) => self.wrong_operands(op, [left, right], span),
            (_, ResolveError::OutOfBoundsIndex { index, .. }) => {
                Diagnostic::at(span, format!("the index {index} is out of bounds"))
            }
            (&Expression::Access { base, .. } | &Expression::AccessIndex { base, .. }, _) => {
                Diagnostic::at(span, format!("{} cannot be indexed", self.spell_type_of(base)))
            }
            _ => Diagnostic::at(span, error.to_string()),
        }
    }

    fn wrong_operands(
        &self,
        operator: naga::BinaryOperator,
        operands: [Value; 2],
        span: Span,
    ) -> Box<Diagnostic> {
        let [left, right] = operands.map(|operand| self.spell_type_of(operand));
        Diagnostic::at(span, format!("the operator `{}` cannot take {left} and {right}", symbol_of(operator)))
    }

    /// Ends the run of expressions that are evaluated together.
    fn flush(&mut self) {
        let Body { function, block, emitter, .. } = &mut self.body;
        block.extend(emitter.finish(&function.expressions));
        emitter.start(&function.expressions);
    }

    fn require_runtime(&self, span: Span) -> Result<()> {
        if self.context == Context::Runtime { Ok(()) } else { refuse(span, NOT_CONSTANT) }
    }

    fn push(&mut self, statement: Statement, span: Span) -> Result<()> {
        self.require_runtime(span)?;
        self.flush();
        self.body.block.push(statement, span);
        Ok(())
    }

    /// Adds an expression that no `Emit` may cover: a parameter, or the result of a statement.
    fn append_unemitted(&mut self, expression: Expression, span: Span) -> Result<Value> {
        self.require_runtime(span)?;
        let Body { function, block, emitter, facts, .. } = &mut self.body;
        block.extend(emitter.finish(&function.expressions));
        let value = function.expressions.append(expression, span);
        emitter.start(&function.expressions);
        facts.kinds.insert(value, ExpressionKind::Runtime);
        self.type_new_expressions().map(|()| value)
    }

    /// Adds a statement, and the expression that stands for its result.
    fn push_with_result(
        &mut self,
        result: Expression,
        span: Span,
        statement: impl FnOnce(Value) -> Statement,
    ) -> Result<Value> {
        let result = self.append_unemitted(result, span)?;
        self.push(statement(result), span).map(|()| result)
    }

    /// The statements that `fill` adds, as a block of their own.
    fn nested(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Block> {
        self.flush();
        let outer = std::mem::take(&mut self.body.block);
        fill(self)?;
        self.flush();
        Ok(std::mem::replace(&mut self.body.block, outer))
    }
}

const NOT_CONSTANT: &str = "this is known only at run time, and a constant expression is needed here";

fn not_evaluated(error: &ConstantEvaluatorError, span: Span) -> Box<Diagnostic> {
    let is_override = matches!(error, ConstantEvaluatorError::OverrideExpr);
    let message = match error {
        ConstantEvaluatorError::RuntimeExpr => NOT_CONSTANT.to_owned(),
        _ if is_override => "this is an override, and a constant expression is needed here".to_owned(),
        ConstantEvaluatorError::InvalidAccessIndex => "the index is out of bounds".to_owned(),
        ConstantEvaluatorError::InvalidAccessIndexTy => "an index is an `i32` or a `u32`".to_owned(),
        _ => error.to_string(),
    };
    Box::new(Diagnostic { is_override, ..*Diagnostic::at(span, message) })
}

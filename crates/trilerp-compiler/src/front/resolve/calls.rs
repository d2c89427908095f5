//! Calls: of the user's functions, and of the built-in ones that have no file of their own.

use naga::proc::TypeResolution;
use naga::{
    DerivativeAxis, DerivativeControl, Expression, Handle, RelationalFunction, Scalar, ScalarKind, Span,
    Statement, TypeInner,
};

use super::conversions::by_default;
use super::types::{Predeclared, no_template, undefined};
use super::{Context, Global, Resolver, Value, maths};
use crate::front::diagnostic::{Result, refuse};
use crate::front::syntax::{self, Call, ExpressionKind};

/// The arguments of a built-in function that are still to be resolved.
pub(super) struct Arguments<'c> {
    pub name: &'c str,
    /// The name's, which is where the caret goes for the call as a whole.
    pub span: Span,
    pub rest: &'c [syntax::Expression<'c>],
}

impl<'c> Arguments<'c> {
    pub fn optional(&mut self) -> Option<&'c syntax::Expression<'c>> {
        self.rest.split_off_first()
    }

    pub fn next(&mut self) -> Result<&'c syntax::Expression<'c>> {
        match self.optional() {
            Some(argument) => Ok(argument),
            None => refuse(self.span, format!("too few arguments for `{}`", self.name)),
        }
    }

    pub fn unknown<T>(&self) -> Result<T> {
        Err(undefined(syntax::Name { text: self.name, span: self.span }))
    }
}

impl Resolver<'_> {
    /// Gives the result, if there is one.
    pub(super) fn call(&mut self, call: &Call, is_result_used: bool) -> Result<Option<Value>> {
        let callee = &call.callee;
        let name = callee.name.text;
        let not_callable = || refuse(callee.span, format!("`{name}` is not a function"));
        let (result, must_use) = match self.globals.get(name).copied() {
            _ if callee.local.is_some() => return not_callable(),
            Some(Global::Function { handle, must_use }) => (self.call_function(handle, call)?, must_use),
            Some(Global::Type(ty)) => {
                no_template(callee)?;
                (Some(self.construct(ty, call)?), true)
            }
            Some(Global::EntryPoint) => {
                return refuse(callee.span, format!("the entry point `{name}` cannot be called"));
            }
            Some(_) => return not_callable(),
            None => match Predeclared::named(name) {
                Some(predeclared) => (Some(self.construct_predeclared(predeclared, call)?), true),
                None => (self.call_built_in(call, is_result_used)?, !name.starts_with("atomic")),
            },
        };
        if result.is_some() && must_use && !is_result_used {
            return refuse(
                callee.span,
                format!("the result of `{name}` must be used: to drop it, write `_ = ` before"),
            );
        }
        Ok(result)
    }

    fn call_function(&mut self, function: Handle<naga::Function>, call: &Call) -> Result<Option<Value>> {
        no_template(&call.callee)?;
        self.require_runtime(call.span)?;
        let mut arguments = Vec::new();
        for (position, argument) in call.arguments.iter().enumerate() {
            let value = self.value(argument)?;
            // The validator counts the arguments.
            arguments.push(match self.module.functions[function].arguments.get(position) {
                Some(parameter) => {
                    self.convert(value, &TypeResolution::Handle(parameter.ty), argument.span)?
                }
                None => self.concretize(value)?,
            });
        }
        let has_result = self.module.functions[function].result.is_some();
        let result = has_result
            .then(|| self.append_unemitted(Expression::CallResult(function), call.span))
            .transpose()?;
        self.push(Statement::Call { function, arguments, result }, call.span).map(|()| result)
    }

    fn call_built_in(&mut self, call: &Call, is_result_used: bool) -> Result<Option<Value>> {
        let name = call.callee.name.text;
        let arguments = &mut Arguments { name, span: call.callee.span, rest: &call.arguments };
        let result = match name {
            "bitcast" => Some(self.bitcast(&call.callee.template, arguments)?),
            "select" => Some(self.select(arguments)?),
            "all" => Some(self.reduce(RelationalFunction::All, arguments)?),
            "any" => Some(self.reduce(RelationalFunction::Any, arguments)?),
            "arrayLength" => {
                let pointer = self.concrete(arguments.next()?)?;
                Some(self.append(Expression::ArrayLength(pointer), arguments.span)?)
            }
            "stopGradient" => Some(self.with_gradient(1, arguments)?),
            "withGradient" => Some(self.with_gradient(2, arguments)?),
            "debugPrintf" => self.print(arguments).map(|()| None)?,
            "workgroupUniformLoad" => Some(self.uniform_load(arguments)?),
            _ if name.ends_with("Barrier") => self.barrier(arguments).map(|()| None)?,
            _ if name.starts_with("atomic") => self.atomic(arguments, is_result_used)?,
            _ if name.starts_with("texture") => self.texture_function(arguments)?,
            _ if name.starts_with("subgroup") => Some(self.subgroup_function(arguments)?),
            _ if name.starts_with("quad") => Some(self.lane_gather(arguments)?),
            _ => Some(match maths::named(name) {
                Some(function) => self.maths(function, arguments)?,
                None => self.derivative(arguments)?,
            }),
        };
        if name != "bitcast" {
            no_template(&call.callee)?;
        }
        match arguments.optional() {
            Some(extra) => refuse(extra.span, format!("too many arguments for `{name}`")),
            None => Ok(result),
        }
    }

    fn reduce(&mut self, fun: RelationalFunction, arguments: &mut Arguments) -> Result<Value> {
        let argument = self.value_of(arguments.next()?, Scalar::BOOL)?;
        match self.type_of(argument) {
            TypeInner::Scalar(_) => Ok(argument),
            _ => self.append(Expression::Relational { fun, argument }, arguments.span),
        }
    }

    fn select(&mut self, arguments: &mut Arguments) -> Result<Value> {
        let written = [arguments.next()?, arguments.next()?];
        let mut choices = [self.value(written[0])?, self.value(written[1])?];
        let condition = self.concrete(arguments.next()?)?;
        for (choice, written) in choices.into_iter().zip(written) {
            if self.type_of(choice).vector_size_and_scalar().is_none() {
                return Err(self.mismatch(choice, "a scalar or a vector in `select`", written.span));
            }
        }
        let Ok(scalar) = self.common_scalar(&choices) else {
            return Err(self.mismatch(choices[1], &self.spell_type_of(choices[0]), written[1].span));
        };
        self.cast_all(&mut choices, if self.is_constant(condition) { scalar } else { by_default(scalar) })?;
        let [reject, accept] = choices;
        self.append(Expression::Select { condition, accept, reject }, arguments.span)
    }

    fn bitcast(&mut self, template: &[syntax::Expression], arguments: &mut Arguments) -> Result<Value> {
        let [ty] = template else { return refuse(arguments.span, "expected `bitcast<type>`") };
        let ty = self.ty(ty)?;
        let value = self.value(arguments.next()?)?;
        let impossible = |this: &Self| {
            let (from, to) = (this.spell_type_of(value), this.spell(&TypeResolution::Handle(ty)));
            refuse(arguments.span, format!("`bitcast` cannot turn {from} into {to}"))
        };
        let lanes = |ty: &TypeInner| {
            let (size, scalar) = ty.vector_size_and_scalar().filter(|&(_, scalar)| scalar != Scalar::BOOL)?;
            Some((size.map_or(1, |size| size as u8), scalar))
        };
        let (Some((from_lanes, from)), Some((to_lanes, to))) =
            (lanes(self.type_of(value)), lanes(&self.module.types[ty].inner))
        else {
            return impossible(self);
        };
        // An abstract number that can take the result's type keeps its value. But an integer is a float's bits.
        let is_float_of_bits =
            from.kind == ScalarKind::AbstractInt && to.kind == ScalarKind::Float && to != Scalar::F16;
        let is_negative =
            from.kind == ScalarKind::AbstractInt && self.numbers(value).iter().any(|&x| x < 0.0);
        let has_no_such_value = is_float_of_bits || is_negative && to == Scalar::U32;
        let keeps_value = from_lanes == to_lanes && from.automatically_converts_to(to) && !has_no_such_value;
        let from = if keeps_value { to } else { by_default(from) };
        let packs_halves = [(from, to.width), (to, from.width)].contains(&(Scalar::F16, 4));
        if from_lanes * from.width != to_lanes * to.width || from_lanes != to_lanes && !packs_halves {
            return impossible(self);
        }
        let expr = self.cast(value, from)?;
        if self.context != Context::Runtime && self.is_constant(expr) {
            return self.fold_bitcast(expr, self.module.types[ty].inner.clone(), arguments.span);
        }
        self.append(Expression::Bitcast { expr, ty }, arguments.span)
    }

    /// A compute kernel cannot take one, but a fragment shader in the same file may.
    fn derivative(&mut self, arguments: &mut Arguments) -> Result<Value> {
        let axes =
            [("dpdx", DerivativeAxis::X), ("dpdy", DerivativeAxis::Y), ("fwidth", DerivativeAxis::Width)];
        let named =
            axes.into_iter().find_map(|(prefix, axis)| Some((axis, arguments.name.strip_prefix(prefix)?)));
        let (axis, ctrl) = match named {
            Some((axis, "")) => (axis, DerivativeControl::None),
            Some((axis, "Coarse")) => (axis, DerivativeControl::Coarse),
            Some((axis, "Fine")) => (axis, DerivativeControl::Fine),
            _ => return arguments.unknown(),
        };
        let expr = self.concrete(arguments.next()?)?;
        self.append(Expression::Derivative { axis, ctrl, expr }, arguments.span)
    }

    fn print(&mut self, arguments: &mut Arguments) -> Result<()> {
        self.require("wgpu_debug_printf", arguments.span)?;
        let first = arguments.next()?;
        let ExpressionKind::String(format) = first.kind else {
            return refuse(first.span, "the first argument of `debugPrintf` is a string");
        };
        let values = std::mem::take(&mut arguments.rest).iter().map(|value| self.concrete(value));
        let statement =
            Statement::DebugPrintf { format: format.into(), arguments: values.collect::<Result<_>>()? };
        self.push(statement, arguments.span)
    }
}

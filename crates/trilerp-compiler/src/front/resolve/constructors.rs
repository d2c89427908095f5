//! Calls of types.

use std::num::NonZeroU32;

use naga::proc::TypeResolution;
use naga::{ArraySize, Expression, Scalar, TypeInner};

use super::types::{Predeclared, Shape};
use super::{Resolver, Type, Value};
use crate::front::diagnostic::{Result, refuse};
use crate::front::syntax::Call;

const MAX_ELEMENTS: usize = 65_535;

impl Resolver<'_> {
    pub(super) fn construct_predeclared(&mut self, predeclared: Predeclared, call: &Call) -> Result<Value> {
        match predeclared {
            Predeclared::Shaped(shape) if call.callee.template.is_empty() => self.infer_shaped(shape, call),
            Predeclared::Array if call.callee.template.is_empty() => self.infer_array(call),
            _ => {
                let inner = self.instantiate(predeclared, &call.callee)?;
                let ty = self.intern(inner);
                self.construct(ty, call)
            }
        }
    }

    fn components(&mut self, call: &Call) -> Result<Vec<Value>> {
        call.arguments.iter().map(|argument| self.value(argument)).collect()
    }

    pub(super) fn construct(&mut self, ty: Type, call: &Call) -> Result<Value> {
        let spelt = |this: &Self| this.spell(&TypeResolution::Handle(ty));
        if !self.module.types[ty].inner.is_constructible(&self.module.types) {
            return refuse(call.callee.span, format!("{} cannot be constructed", spelt(self)));
        }
        let components = self.components(call)?;
        let inner = &self.module.types[ty].inner;
        let member_types = match (inner, &components[..]) {
            (_, []) => return self.append(Expression::ZeroValue(ty), call.span),
            (TypeInner::Struct { members, .. }, _) => Vec::from_iter(members.iter().map(|member| member.ty)),
            (&TypeInner::Array { base, size: ArraySize::Constant(length), .. }, _) => {
                check_element_count(call)?;
                if length.get() as usize != components.len() {
                    return wrong_count(&spelt(self), length.get() as usize, call);
                }
                vec![base; components.len()]
            }
            (_, &[only])
                if self.type_of(only).scalar().is_some()
                    && Shape::of(self.type_of(only)) == Shape::of(inner) =>
            {
                let target = inner.scalar().unwrap_or(Scalar::BOOL);
                let is_wide_integer = matches!(self.scalar_in(only), Some(Scalar::I64 | Scalar::U64));
                if is_wide_integer && target == Scalar::F64 && self.is_constant(only) {
                    let ty = inner.clone();
                    return self.fold(&super::folding::by_component(|v| v[0]), &[only], ty, call.span);
                }
                return self.append(Expression::As { expr: only, target }, call.span);
            }
            _ => match Shape::of(inner).zip(inner.scalar()) {
                Some((shape, scalar)) => {
                    return self.compose_shaped(shape, scalar, Some(ty), components, call);
                }
                None => return refuse(call.span, format!("{} is made from one scalar", spelt(self))),
            },
        };
        if member_types.len() != components.len() {
            return wrong_count(&spelt(self), member_types.len(), call);
        }
        let members = components.into_iter().zip(member_types).zip(&call.arguments);
        let converted = members
            .map(|((value, ty), argument)| self.convert(value, &TypeResolution::Handle(ty), argument.span));
        let components = converted.collect::<Result<_>>()?;
        self.append(Expression::Compose { ty, components }, call.span)
    }

    /// The scalar to which all the components convert.
    fn infer_scalar(&self, components: &[Value], call: &Call) -> Result<Scalar> {
        self.common_scalar(components).map_err(|position| {
            let expected = if position == 0 { "numbers" } else { "the scalar type of the components before" };
            self.mismatch(components[position], expected, call.arguments[position].span)
        })
    }

    /// As in `vec3(1, 2, x)`.
    fn infer_shaped(&mut self, shape: Shape, call: &Call) -> Result<Value> {
        let components = self.components(call)?;
        match (shape, &components[..]) {
            (Shape::Vector(_), []) => {
                let ty = self.intern(shape.with(Scalar::ABSTRACT_INT));
                return self.append(Expression::ZeroValue(ty), call.span);
            }
            (Shape::Matrix { .. }, []) => return needs_template(call),
            (_, &[only]) if Shape::of(self.type_of(only)) == Some(shape) => return Ok(only),
            _ => {}
        }
        let scalar = match (shape, self.infer_scalar(&components, call)?) {
            (Shape::Matrix { .. }, Scalar::ABSTRACT_INT) => Scalar::ABSTRACT_FLOAT,
            (Shape::Matrix { .. }, scalar)
                if scalar.automatic_conversion_combine(Scalar::ABSTRACT_FLOAT).is_none() =>
            {
                return Err(self.mismatch(components[0], "floating-point numbers", call.arguments[0].span));
            }
            (_, scalar) => scalar,
        };
        self.compose_shaped(shape, scalar, None, components, call)
    }

    /// A vector or a matrix from smaller parts. `ty` is its type, if the call names one.
    fn compose_shaped(
        &mut self,
        shape: Shape,
        scalar: Scalar,
        ty: Option<Type>,
        mut components: Vec<Value>,
        call: &Call,
    ) -> Result<Value> {
        let is_scalar = |this: &Self, value| matches!(this.type_of(value), TypeInner::Scalar(_));
        let has_only_scalars = components.iter().all(|&value| is_scalar(self, value));
        let widths = components.iter().map(|&value| self.type_of(value).vector_size_and_scalar());
        let widths: Option<Vec<_>> =
            widths.map(|width| width.map(|(size, _)| size.map_or(1, |size| size as usize))).collect();
        let fits = widths.is_some_and(|widths| match shape {
            Shape::Vector(size) => widths == [1] || widths.iter().sum::<usize>() == size as usize,
            Shape::Matrix { columns, rows } if has_only_scalars => {
                widths.len() == columns as usize * rows as usize
            }
            Shape::Matrix { columns, rows } => widths == vec![rows as usize; columns as usize],
        });
        if !fits {
            let given =
                Vec::from_iter(components.iter().take(17).map(|&value| self.spell_type_of(value))).join(", ");
            return refuse(call.span, format!("`{}` cannot be made from {given}", call.callee.name.text));
        }
        for (component, argument) in components.iter_mut().zip(&call.arguments) {
            *component = self.convert_scalar(*component, scalar, argument.span)?;
        }

        match (shape, &components[..]) {
            (Shape::Vector(size), &[value]) => {
                return self.append(Expression::Splat { size, value }, call.span);
            }
            (Shape::Matrix { rows, .. }, _) if has_only_scalars => {
                let ty = self.intern(Shape::Vector(rows).with(scalar));
                let column = |scalars: &[Value]| {
                    self.append(Expression::Compose { ty, components: scalars.to_vec() }, call.span)
                };
                components = components.chunks(rows as usize).map(column).collect::<Result<_>>()?;
            }
            _ => {}
        }
        let ty = ty.unwrap_or_else(|| self.intern(shape.with(scalar)));
        self.append(Expression::Compose { ty, components }, call.span)
    }

    /// As in `array(1, 2.5)`.
    fn infer_array(&mut self, call: &Call) -> Result<Value> {
        check_element_count(call)?;
        let mut components = self.components(call)?;
        let Some(length) = NonZeroU32::new(components.len() as u32) else { return needs_template(call) };
        if self.scalar_in(components[0]).is_some() {
            let scalar = self.infer_scalar(&components, call)?;
            self.cast_all(&mut components, scalar)?;
        }
        let base = self.intern_type_of(components[0]);
        for (component, argument) in components.iter_mut().zip(&call.arguments) {
            *component = self.convert(*component, &TypeResolution::Handle(base), argument.span)?;
        }
        let array = self.array_of(base, ArraySize::Constant(length), call.span)?;
        let ty = self.intern(array);
        self.append(Expression::Compose { ty, components }, call.span)
    }
}

fn check_element_count(call: &Call) -> Result<()> {
    match call.arguments.get(MAX_ELEMENTS) {
        Some(extra) => {
            refuse(extra.span, "this is past the limit of 65,535 elements in an array's constructor")
        }
        None => Ok(()),
    }
}

fn wrong_count<T>(ty: &str, expected: usize, call: &Call) -> Result<T> {
    refuse(call.span, format!("{ty} is made from {expected} values, not {}", call.arguments.len()))
}

fn needs_template<T>(call: &Call) -> Result<T> {
    refuse(
        call.callee.span,
        format!("`{}` needs a template, or values to infer one from", call.callee.name.text),
    )
}

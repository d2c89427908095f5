//! trilerp's own built-ins for derivatives. naga's IR lacks them, so each use calls a function that lowering knows by
//! a name which no source can spell.

use naga::{
    Block, Expression, Function, FunctionArgument, FunctionResult, ImageClass, Scalar, Span, Statement,
    TypeInner, VectorSize,
};

use super::calls::Arguments;
use super::conversions::by_default;
use super::{Resolver, Value};
use crate::front::diagnostic::Result;

/// `(value)`, or `(value, surrogate)`
pub(crate) const WITH_GRADIENT: &str = "with gradient";
/// `(sample)`
pub(crate) const SLOPES_OF_SAMPLE: &str = "slopes of sample";

impl Resolver<'_> {
    /// `stopGradient(value)` and `withGradient(value, surrogate)`.
    pub(super) fn with_gradient(&mut self, count: usize, arguments: &mut Arguments) -> Result<Value> {
        let written = (0..count).map(|_| arguments.next()).collect::<Result<Vec<_>>>()?;
        let mut values = written.iter().map(|each| self.value(each)).collect::<Result<Vec<_>>>()?;
        let scalar = self.common_scalar(&values).map(by_default).ok();
        let Some(scalar) = scalar.filter(|scalar| scalar.kind == naga::ScalarKind::Float) else {
            return Err(self.mismatch(
                values[0],
                "floats, or vectors or matrices of floats, of one type",
                written[0].span,
            ));
        };
        self.cast_all(&mut values, scalar)?;
        if self.type_of(values[0]) != self.type_of(values[count - 1]) {
            return Err(self.mismatch(
                values[count - 1],
                &self.spell_type_of(values[0]),
                written[count - 1].span,
            ));
        }
        if let TypeInner::Array { .. } = self.type_of(values[0]) {
            return Err(self.mismatch(
                values[0],
                "a float, or a vector or matrix of floats",
                written[0].span,
            ));
        }
        let ty = self.intern_type_of(values[0]);
        self.call_stand_in(WITH_GRADIENT, values, ty, arguments.span)
    }

    /// `textureSampleSlopes`, from the `textureSampleLevel` with the same arguments.
    pub(super) fn slopes_of(&mut self, sample: Value, span: Span) -> Result<Value> {
        let Expression::ImageSample { image, coordinate, .. } = self.arena()[sample] else { unreachable!() };
        if !matches!(self.type_of(image), TypeInner::Image { class: ImageClass::Sampled { .. }, .. }) {
            return Err(self.mismatch(image, "a `texture_*<f32>`", span));
        }
        let (rows, scalar) = (VectorSize::Quad, Scalar::F32);
        let ty = self.intern(match *self.type_of(coordinate) {
            TypeInner::Vector { size: columns, .. } => TypeInner::Matrix { columns, rows, scalar },
            _ => TypeInner::Vector { size: rows, scalar },
        });
        self.call_stand_in(SLOPES_OF_SAMPLE, vec![sample], ty, span)
    }

    fn call_stand_in(
        &mut self,
        name: &str,
        arguments: Vec<Value>,
        ty: naga::Handle<naga::Type>,
        span: Span,
    ) -> Result<Value> {
        self.require_runtime(span)?;
        let mut function = Function {
            name: Some(name.into()),
            result: Some(FunctionResult { ty, binding: None }),
            ..Function::default()
        };
        for &argument in &arguments {
            function.arguments.push(FunctionArgument {
                name: None,
                ty: self.intern_type_of(argument),
                binding: None,
            });
        }
        let value = Some(function.expressions.append(Expression::ZeroValue(ty), span));
        function.body = Block::from_vec(vec![Statement::Return { value }]);
        let function = self.module.functions.append(function, span);
        let result = self.append_unemitted(Expression::CallResult(function), span)?;
        self.push(Statement::Call { function, arguments, result: Some(result) }, span).map(|()| result)
    }
}

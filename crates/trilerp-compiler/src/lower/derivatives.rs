//! What tells differentiation where a value gets its derivative.

use super::{Lowerer, Operand};
use crate::Result;
use crate::ir::{Link, Op, Value, Values};

impl Lowerer<'_> {
    /// `lane` is the one that a shuffle reads.
    pub(super) fn link(&mut self, link: Link, value: Value, argument: Value, lane: Option<Value>) -> Value {
        let ty = self.b.ty(value);
        if !self.is_differentiated || !ty.is_float() {
            return value;
        }
        let lane = lane.unwrap_or_else(|| self.b.u32(0));
        self.b.emit(Op::Link(link), &[value, argument, lane], &[ty])[0]
    }

    /// `stopGradient` and `withGradient`
    pub(super) fn with_gradient(&mut self, arguments: &[Operand]) -> Result<Values> {
        let link = if arguments.len() == 1 { Link::Stop } else { Link::Surrogate };
        let pairs = arguments[0].values()?.iter().zip(arguments[arguments.len() - 1].values()?);
        Ok(pairs.map(|(&value, &surrogate)| self.link(link, value, surrogate, None)).collect())
    }
}

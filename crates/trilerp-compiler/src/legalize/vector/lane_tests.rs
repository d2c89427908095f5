//! Tests that a mask holds in every lane, as a chain of branches on scalars.

use crate::ir::Pure::{Add, And, Bitcast, Convert, Lt, Mul, Shl, Sub};
use crate::ir::Scalar::{I32, I64, U32};
use crate::vector::{Builder, Op, Value, Values};

/// How many instructions back a search looks.
const DEPTH: u32 = 8;

impl Builder {
    /// What one lane of a 32-bit integer has more than lane 0, if it is a short sum of scalars and tables.
    pub(super) fn lane_difference(&self, value: Value, lane: u32) -> Option<Value> {
        self.difference_within(value, lane, DEPTH)
    }

    fn difference_within(&self, value: Value, lane: u32, depth: u32) -> Option<Value> {
        let difference = |value| self.difference_within(value, lane, depth - 1);
        if self.scalar_of(value).is_some() {
            return Some(self.u32(0));
        }
        match self.origin(value).filter(|_| depth > 0 && matches!(self.ty(value).lane, I32 | U32))? {
            (Op::Table(table), _) => {
                Some(self.u32(self.entry(table, lane).wrapping_sub(self.entry(table, 0))))
            }
            (Op::Pure(Bitcast(_)), operands) => difference(operands[0]),
            (Op::Pure(op @ (Add | Sub)), terms) => {
                Some(self.pure(op, &[difference(terms[0])?, difference(terms[1])?]))
            }
            (Op::Pure(op @ (Mul | Shl)), mut factors) => {
                if op == Mul && self.scalar_of(factors[0]).is_some() {
                    factors.swap(0, 1);
                }
                let factor = self.bitcast(self.scalar_of(factors[1])?, U32);
                Some(self.pure(op, &[difference(factors[0])?, factor]))
            }
            _ => None,
        }
    }

    /// The integer or `bool` in every lane, if the value is known to be one.
    fn scalar_of(&self, value: Value) -> Option<Value> {
        let is_scalar = !self.ty(value).is_vector
            || self.bits(value).is_some()
            || matches!(self.origin(value), Some((Op::Splat, _)));
        (is_scalar && !self.ty(value).lane.is_float()).then(|| self.first_lane(value))
    }

    /// A scalar that implies `index < limit` in every lane, where the lanes step up a little from the first.
    fn all_below(&self, index: Value, limit: Value) -> Option<Value> {
        let limit = self.scalar_of(limit).filter(|&limit| self.ty(limit).lane == U32)?;
        let steps = (1..self.lanes).map(|lane| self.bits(self.lane_difference(index, lane)?));
        let most = steps.collect::<Option<Vec<_>>>()?.into_iter().max().filter(|&most| most < 1 << 16)?;
        let [first, limit] = [self.lane_of(index, 0), limit].map(|each| self.pure(Convert(I64), &[each]));
        Some(self.pure(Lt, &[first, self.with(Sub, limit, most)]))
    }

    /// The masks and scalars of which a condition is the conjunction.
    fn conjuncts(&self, condition: Value) -> Values {
        const MOST: usize = 32;
        let (mut pending, mut found) = (vec![condition], Values::new());
        while let Some(part) = pending.pop() {
            match self.origin(part) {
                Some((Op::Pure(And), parts))
                    if pending.len() + found.len() < MOST && !self.is_invariant(part) =>
                {
                    pending.extend(parts)
                }
                Some((Op::Splat, scalar)) => pending.push(scalar[0]),
                _ if found.contains(&part) => {}
                _ => found.push(part),
            }
        }
        found
    }

    /// A comparison of scalars that is made in the current block, so that it fuses with a branch.
    fn just_here(&self, condition: Value) -> Value {
        match self.origin(condition).filter(|_| !self.is_invariant(condition)) {
            Some((op @ Op::Pure(Lt), operands)) => self.emit(op, &operands, &[self.ty(condition)])[0],
            _ => condition,
        }
    }

    /// Ends the current block. It goes to the first of the two that this returns only if the mask holds in every lane,
    /// and nearly always does then. The second is rare.
    pub(super) fn branch_on_every_lane(&self, mask: Value) -> [crate::vector::BlockId; 2] {
        let [passed, failed] = [self.block(), self.block()];
        self.open_scope();
        for part in self.conjuncts(mask) {
            let by_scalars = match self.origin(part) {
                Some((Op::Pure(Lt), operands)) if self.ty(part).is_vector => {
                    self.all_below(operands[0], operands[1])
                }
                _ => None,
            };
            let [next, otherwise] = self.branch(self.just_here(by_scalars.unwrap_or_else(|| self.all(part))));
            self.rarely(true, || self.start(otherwise, &[]));
            self.jump(failed, &[]);
            self.start(next, &[]);
        }
        self.close_scope();
        self.jump(passed, &[]);
        [passed, failed]
    }

    /// The results of `full`, which needs the mask to hold in every lane, or rarely those of `general`.
    pub(super) fn choose_by_lanes(
        &self,
        mask: Value,
        full: impl FnOnce() -> Values,
        general: impl FnOnce() -> Values,
    ) -> Values {
        match self.bits(mask) {
            Some(1) => full(),
            _ => self.join_arms(self.branch_on_every_lane(mask), full, true, general),
        }
    }
}

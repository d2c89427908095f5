//! What the `checked` device is told as a kernel runs.

use super::{Lowerer, Subject};
use crate::ir::{Check, Op, Pure, Scalar, Value};

impl Lowerer<'_> {
    pub(super) fn is_checked(&self) -> bool {
        matches!(self.subject, Subject::Kernel { checks: true, .. }) && self.body.is_some()
    }

    fn check(&mut self, check: Check, faults: &[Value], details: &[Value]) {
        let fails = faults[1..].iter().fold(faults[0], |any, &fault| self.b.pure(Pure::Or, &[any, fault]));
        self.b.emit(Op::Check(check), &[&[fails], details].concat(), &[]);
    }

    /// Notes something that the invocations which reach it do.
    pub(super) fn note(&mut self, check: Check) {
        if self.is_checked() {
            let always = self.b.bool(true);
            self.check(check, &[always], &[]);
        }
    }

    pub(super) fn barrier(&mut self, kind: Check) {
        self.note(kind);
        self.b.emit(Op::Barrier, &[], &[]);
    }

    /// An index of either sign against a `u32` length.
    pub(super) fn check_index(&mut self, index: Value, length: Value) {
        if self.is_checked() {
            let unsigned = self.unsigned_index(index);
            let (fails, shown) =
                (self.b.pure(Pure::Le, &[length, unsigned]), self.convert(index, Scalar::I64));
            self.check(Check::Index, &[fails], &[shown, length]);
        }
    }

    pub(super) fn check_texel(&mut self, texel: &[Value], size: &[Value]) {
        let is_outside = |(&index, &side): (&Value, &Value)| {
            let unsigned = self.unsigned_index(index);
            self.b.pure(Pure::Le, &[side, unsigned])
        };
        let faults: Vec<_> = texel.iter().zip(size).map(is_outside).collect();
        self.check(Check::Texel, &faults, &[texel, size].concat());
    }

    /// Values that go to a buffer or a texture where `guard` holds.
    pub(super) fn check_stored(&mut self, guard: Value, values: &[Value]) {
        if self.is_checked() && self.b.ty(values[0]).is_float() {
            let wide = Vec::from_iter(values.iter().map(|&value| self.convert(value, Scalar::F64)));
            let is_stored_non_finite = |&value: &Value| {
                let difference = self.b.pure(Pure::Sub, &[value, value]);
                let is_non_finite = self.b.pure(Pure::Ne, &[difference, difference]);
                self.b.pure(Pure::And, &[guard, is_non_finite])
            };
            let faults = Vec::from_iter(wide.iter().map(is_stored_non_finite));
            self.check(Check::Stored, &faults, &wide);
        }
    }

    pub(super) fn check_lane(&mut self, is_there: Value, lane: Value) {
        if self.is_checked() {
            let fails = self.b.pure(Pure::Not, &[is_there]);
            self.check(Check::Lane, &[fails], &[lane]);
        }
    }

    /// Notes what an atomic held. `address` is the access's guard and indices.
    pub(super) fn note_poll(&mut self, address: &[Value], value: Value) {
        if self.is_checked() {
            let low_word = self.words_of(value)[0];
            self.check(Check::Poll, &address[..1], &[&[low_word], &address[1..]].concat());
        }
    }

    pub(super) fn check_coordinate(&mut self, point: &[Value]) {
        if self.is_checked() {
            let faults: Vec<_> = point.iter().map(|&axis| self.b.pure(Pure::Ne, &[axis, axis])).collect();
            self.check(Check::Coordinate, &faults, point);
        }
    }
}

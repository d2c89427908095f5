//! The derivatives of a subgroup's sums and shuffles. Each is linear, so a lane adds what some of the others hold.

use super::Subject;
use super::partials::nothing;
use crate::derivative::Mode;
use crate::ir::{Builder, Lanes, Op, Pure, Scalar, Value};

impl Subject<'_> {
    /// Takes a derivative through the operation, in the subject's mode. `source` is the lane that a shuffle reads.
    pub(super) fn across_lanes(
        &self,
        b: &mut Builder,
        lanes: Lanes,
        source: Value,
        derivative: Value,
    ) -> Value {
        let (width, ty) = (self.setting.target.subgroup_width, b.ty(derivative));
        let index = self.local_index(b);
        let own = b.with(Pure::Rem, index, width.into());
        let (first, zero) = (b.pure(Pure::Sub, &[index, own]), nothing(b, ty));
        let is_active = if width == 1 { b.bool(true) } else { b.emit(Op::Active, &[], &[Scalar::Bool])[0] };
        let derivative = b.select(is_active, derivative, zero);
        let of_lane = |b: &mut Builder, value: Value, lane: Value| {
            let (ty, words) = (b.ty(value), b.words(value));
            let moved = |&word: &Value| {
                if width == 1 { word } else { b.emit(Op::Shuffle, &[word, lane], &[Scalar::U32])[0] }
            };
            let words = Vec::from_iter(words.iter().map(moved));
            b.join_words(&words, ty)
        };
        (0..width).fold(zero, |sum, other| {
            let other = b.u32(other);
            let is_forward = self.setting.derivative.mode == Mode::Forward;
            let [from, to] = if is_forward { [other, own] } else { [own, other] };
            let feeds = match lanes {
                Lanes::All => b.bool(true),
                Lanes::UpToOwn => b.pure(Pure::Le, &[from, to]),
                Lanes::BeforeOwn => b.pure(Pure::Lt, &[from, to]),
                Lanes::One => {
                    let source = if is_forward { source } else { of_lane(b, source, other) };
                    b.pure(Pure::Eq, &[from, source])
                }
            };
            let its_index = b.pure(Pure::Add, &[first, other]);
            let tests = [feeds, b.with(Pure::Lt, its_index, self.invocations().into())];
            let (counts, term) = (b.pure(Pure::And, &tests), of_lane(b, derivative, other));
            let total = b.pure(Pure::Add, &[sum, term]);
            b.select(counts, total, sum)
        })
    }
}

//! Subgroup operations, from ballots and shuffles in which every lane takes part.
//!
//! Lanes that control flow has switched off hold the operation's identity. So a result depends on the subgroup's
//! width and on nothing else about the device.

use naga::{CollectiveOperation, Direction, Expression, GatherMode, Handle, SubgroupOperation};

use super::Lowerer;
use crate::Result;
use crate::ir::{Lanes, Link, Op, Pure, Scalar, Value, Values};

impl Lowerer<'_> {
    /// `subgroup_invocation_id`
    pub(super) fn lane(&mut self) -> Value {
        let index = self.local_index();
        self.with(Pure::Rem, index, self.subgroup_width.into())
    }

    fn is_active(&mut self) -> Value {
        match self.subgroup_width {
            1 => self.b.bool(true),
            _ => self.b.emit(Op::Active, &[], &[Scalar::Bool])[0],
        }
    }

    /// The active lanes in which `truth` holds, as two words.
    fn ballot(&mut self, truth: Value) -> [Value; 2] {
        if self.subgroup_width == 1 {
            return [self.convert(truth, Scalar::U32), self.b.u32(0)];
        }
        let active = self.is_active();
        let vote = self.b.pure(Pure::And, &[truth, active]);
        let words = self.b.emit(Op::Ballot, &[vote], &[Scalar::U32; 2]);
        [words[0], if self.subgroup_width > 32 { words[1] } else { self.b.u32(0) }]
    }

    /// What lane `source`, taken modulo the width, holds.
    fn shuffle(&mut self, value: Value, source: Value) -> Value {
        let ty = self.b.ty(value);
        if self.subgroup_width == 1 {
            return value;
        }
        let source = self.with(Pure::Rem, source, self.subgroup_width.into());
        let words = match ty {
            Scalar::Bool => Values::from_slice(&[self.convert(value, Scalar::U32)]),
            _ => self.words_of(value),
        };
        let moved: Values =
            words.iter().map(|&word| self.b.emit(Op::Shuffle, &[word, source], &[Scalar::U32])[0]).collect();
        match moved[..] {
            [word] if ty == Scalar::Bool => self.convert(word, ty),
            [word] => self.b.pure(Pure::Bitcast(ty), &[word]),
            _ => self.bitcast(&moved, ty)[0],
        }
    }

    /// The bits of a number, the low word first.
    pub(super) fn words_of(&mut self, value: Value) -> Values {
        match self.b.ty(value).bytes() {
            8 => self.bitcast(&[value], Scalar::U32),
            _ => Values::from_slice(&[self.b.pure(Pure::Bitcast(Scalar::U32), &[value])]),
        }
    }

    pub(super) fn subgroup_ballot(
        &mut self,
        predicate: Option<Handle<Expression>>,
        result: Handle<Expression>,
    ) -> Result<()> {
        let truth = predicate.map(|predicate| self.scalar(predicate)).transpose()?;
        let truth = truth.unwrap_or_else(|| self.b.bool(true));
        let ([low, high], zero) = (self.ballot(truth), self.b.u32(0));
        self.define(result, self.data(Values::from_slice(&[low, high, zero, zero])));
        Ok(())
    }

    /// A lane that is inactive, or does not exist, gives zero.
    pub(super) fn subgroup_gather(
        &mut self,
        mode: GatherMode,
        argument: Handle<Expression>,
        result: Handle<Expression>,
    ) -> Result<()> {
        let (lane, always) = (self.lane(), self.b.bool(true));
        let [low, high] = self.ballot(always);
        let relative = |this: &mut Self, op, base, operand| -> Result<Value> {
            let operand = this.scalar(operand)?;
            let operand = this.unsigned_index(operand);
            Ok(this.b.pure(op, &[base, operand]))
        };
        let (zero, quad) = (self.b.u32(0), self.with(Pure::And, lane, (!3_u32).into()));
        let source = match mode {
            GatherMode::Broadcast(index) | GatherMode::Shuffle(index) => {
                relative(self, Pure::Add, zero, index)?
            }
            GatherMode::ShuffleDown(delta) => relative(self, Pure::Add, lane, delta)?,
            GatherMode::ShuffleUp(delta) => relative(self, Pure::Sub, lane, delta)?,
            GatherMode::ShuffleXor(mask) => relative(self, Pure::Xor, lane, mask)?,
            GatherMode::QuadBroadcast(index) => relative(self, Pure::Add, quad, index)?,
            GatherMode::QuadSwap(Direction::X) => self.with(Pure::Xor, lane, 1.0),
            GatherMode::QuadSwap(Direction::Y) => self.with(Pure::Xor, lane, 2.0),
            GatherMode::QuadSwap(Direction::Diagonal) => self.with(Pure::Xor, lane, 3.0),
            GatherMode::BroadcastFirst => {
                let [in_low, in_high] = [low, high]
                    .map(|word| self.bit_function(naga::MathFunction::CountTrailingZeros, &[word]));
                let (is_high, beyond) = (self.with(Pure::Eq, low, 0.0), self.with(Pure::Add, in_high, 32.0));
                self.b.pure(Pure::Select, &[beyond, in_low, is_high])
            }
        };
        let is_low = self.with(Pure::Lt, source, 32.0);
        let word = self.b.pure(Pure::Select, &[low, high, is_low]);
        let shifted = self.b.pure(Pure::Shr, &[word, source]);
        let bit = self.with(Pure::And, shifted, 1.0);
        let tests = [self.with(Pure::Ne, bit, 0.0), self.with(Pure::Lt, source, self.subgroup_width.into())];
        let is_there = self.b.pure(Pure::And, &tests);
        self.check_lane(is_there, source);
        let values = self.values(argument)?;
        let values = self.each(&[values], |this, v| {
            let operands = [this.shuffle(v[0], source), this.b.constant(this.b.ty(v[0]), 0), is_there];
            let moved = this.b.pure(Pure::Select, &operands);
            this.link(Link::Lanes(Lanes::One), moved, v[0], Some(source))
        });
        self.define(result, self.data(values));
        Ok(())
    }

    pub(super) fn subgroup_collective(
        &mut self,
        operation: SubgroupOperation,
        kind: CollectiveOperation,
        argument: Handle<Expression>,
        result: Handle<Expression>,
    ) -> Result<()> {
        let values = self.values(argument)?;
        let values = self.each(&[values], |this, v| match operation {
            SubgroupOperation::Any => this.holds_anywhere(v[0]),
            SubgroupOperation::All => {
                let fails = this.b.pure(Pure::Not, v);
                let fails_anywhere = this.holds_anywhere(fails);
                this.b.pure(Pure::Not, &[fails_anywhere])
            }
            SubgroupOperation::Add => {
                let lanes = match kind {
                    CollectiveOperation::Reduce => Lanes::All,
                    CollectiveOperation::InclusiveScan => Lanes::UpToOwn,
                    CollectiveOperation::ExclusiveScan => Lanes::BeforeOwn,
                };
                let sum = this.scan(Pure::Add, kind, v[0], 0.0);
                this.link(Link::Lanes(lanes), sum, v[0], None)
            }
            SubgroupOperation::Mul => this.scan(Pure::Mul, kind, v[0], 1.0),
            SubgroupOperation::Min => this.scan(Pure::Min, kind, v[0], f64::INFINITY),
            SubgroupOperation::Max => this.scan(Pure::Max, kind, v[0], f64::NEG_INFINITY),
            SubgroupOperation::Or => this.scan(Pure::Or, kind, v[0], 0.0),
            SubgroupOperation::Xor => this.scan(Pure::Xor, kind, v[0], 0.0),
            SubgroupOperation::And => {
                let cleared = this.b.pure(Pure::Not, v);
                let cleared_anywhere = this.scan(Pure::Or, kind, cleared, 0.0);
                this.b.pure(Pure::Not, &[cleared_anywhere])
            }
        });
        self.define(result, self.data(values));
        Ok(())
    }

    fn holds_anywhere(&mut self, truth: Value) -> Value {
        let words = self.ballot(truth);
        let votes = self.b.pure(Pure::Or, &words);
        self.with(Pure::Ne, votes, 0.0)
    }

    /// Hillis and Steele's scan. It reads only lower lanes, which exist even in a workgroup's last subgroup.
    fn scan(&mut self, op: Pure, kind: CollectiveOperation, value: Value, identity: f64) -> Value {
        let (lane, active) = (self.lane(), self.is_active());
        let identity = self.b.number(self.b.ty(value), identity);
        let mut total = self.b.pure(Pure::Select, &[value, identity, active]);
        let below = |this: &mut Self, total, distance: u32| {
            let source = this.with(Pure::Sub, lane, distance.into());
            (this.shuffle(total, source), this.with(Pure::Lt, lane, distance.into()))
        };
        for step in 0..self.subgroup_width.ilog2() {
            let (earlier, is_first) = below(self, total, 1 << step);
            let joined = self.op(op, &[earlier, total]);
            total = self.b.pure(Pure::Select, &[total, joined, is_first]);
        }
        match kind {
            CollectiveOperation::InclusiveScan => total,
            CollectiveOperation::ExclusiveScan => {
                let (earlier, is_first) = below(self, total, 1);
                self.b.pure(Pure::Select, &[identity, earlier, is_first])
            }
            CollectiveOperation::Reduce => {
                let invocations: u32 = self.workgroup_size.iter().product();
                let index = self.local_index();
                let end = self.with(Pure::Or, index, (self.subgroup_width - 1).into());
                let last = self.with(Pure::Min, end, (invocations - 1).into());
                self.shuffle(total, last)
            }
        }
    }
}

//! Integers and `bool`s in general registers. A `bool` is 0 or 1.

use iced_x86::Mnemonic::{
    self, Cmp, Imul, Kortestw, Lea, Mov, Movsxd, Movzx, Sar, Sarx, Shlx, Shrx, Test, Vtestps,
};
use trilerp_compiler::ir::{Pure, Scalar};
use trilerp_compiler::vector::{Op, Value};

use super::{Input, Selector};
use crate::x86::machine::{Address, Arg, Condition, Kind, Reach, Reg, Width};

/// The immediate that an instruction on so many bytes extends to these bits.
fn immediate(bits: u64, bytes: u32) -> Option<i32> {
    if bytes == 4 { Some(bits as i32) } else { i32::try_from(bits as i64).ok() }
}

impl Selector<'_> {
    pub(super) fn scalar(&self, value: Value) -> Reg {
        self.scalar_in_register(self.part(value, 0)).at(self.width_of(self.ty(value)))
    }

    /// The same for a part of an address, which is not overwritten. Neighbouring accesses share one load of it.
    pub(super) fn scalar_for_address(&self, value: Value) -> Reg {
        const NEAR: usize = 8;
        let (input, position) = (self.part(value, 0), self.instructions.borrow().len());
        let Input::Number(..) = input else { return self.scalar(value) };
        let known = self.last_loaded.get().filter(|&(last, _, at)| last == input && position <= at + NEAR);
        let register = known.map_or_else(|| self.scalar(value), |(_, register, _)| register);
        self.last_loaded.set(Some((input, register, position)));
        register
    }

    pub(super) fn scalar_in_register(&self, input: Input) -> Reg {
        match input {
            Input::Register(register) => register,
            Input::Constant(bits, bytes) => match u32::try_from(bits) {
                Ok(word) => self
                    .compute(Mov, Width::Dword, &[Arg::Immediate((word as i32).into())])
                    .at(Width::of_integer(bytes)),
                Err(_) => self.compute(Mov, Width::Qword, &[Arg::Immediate(bits as i64)]),
            },
            Input::Number(address, bytes) => {
                self.compute(Mov, Width::of_integer(bytes), &[Arg::Memory(address, Reach::Bytes(bytes))])
            }
            Input::Vector(_) => unreachable!("a table is no scalar"),
        }
    }

    pub(super) fn scalar_immediate(&self, value: Value) -> Option<i32> {
        immediate(self.function.constant(value)?, self.width_of(self.ty(value)).bytes())
    }

    /// As an operand that may be in memory.
    fn scalar_operand(&self, value: Value) -> Arg {
        match self.part(value, 0) {
            Input::Number(address, bytes) => Arg::Memory(address, Reach::Bytes(bytes)),
            _ => Arg::Any(self.scalar(value)),
        }
    }

    /// As an operand that may also be an immediate.
    fn scalar_source(&self, value: Value) -> Arg {
        self.scalar_immediate(value)
            .map_or_else(|| self.scalar_operand(value), |number| Arg::Immediate(number.into()))
    }

    pub(super) fn load_address(&self, address: Address, width: Width) -> Reg {
        self.compute(Lea, width, &[Arg::Memory(address, Reach::Implied)])
    }

    fn outlives_in_register(&self, value: Value) -> bool {
        matches!(self.part(value, 0), Input::Register(_)) && !self.dies_here(value)
    }

    pub(super) fn scalar_operation(&self, op: Pure, operands: &[Value], result: Value) -> Reg {
        let (a, last) = (operands[0], operands[operands.len() - 1]);
        let (lane, width) = (self.ty(a).lane, self.width_of(self.ty(result)));
        let in_place = |mnemonic, a, b| {
            let source = self.scalar_source(b);
            self.modify(mnemonic, self.scalar(a), &[source])
        };
        let commutative = |mnemonic| {
            if self.dies_here(last) && !self.dies_here(a) {
                in_place(mnemonic, last, a)
            } else {
                in_place(mnemonic, a, last)
            }
        };
        let shift = |by_immediate, by_register| match self.scalar_immediate(last) {
            Some(_) => in_place(by_immediate, a, last),
            None => self.compute(
                by_register,
                width,
                &[self.scalar_operand(a), Arg::Use(self.scalar(last).at(width))],
            ),
        };
        match (op, self.scalar_immediate(last)) {
            (Pure::Add, Some(displacement)) if !self.dies_here(a) => {
                self.load_address(Address { displacement, ..Address::at(self.scalar(a)) }, width)
            }
            (Pure::Add, None) if operands.iter().all(|&term| self.outlives_in_register(term)) => {
                let index = Some((self.scalar(last).at(Width::Qword), 1));
                self.load_address(Address { index, ..Address::at(self.scalar(a)) }, width)
            }
            (Pure::Add, _) => commutative(Mnemonic::Add),
            (Pure::Sub, _) => in_place(Mnemonic::Sub, a, last),
            (Pure::Mul, Some(factor)) => {
                self.compute(Imul, width, &[self.scalar_operand(a), Arg::Immediate(factor.into())])
            }
            (Pure::Mul, None) => self.modify(Imul, self.scalar(a), &[self.scalar_operand(last)]),
            (Pure::And, _) => commutative(Mnemonic::And),
            (Pure::Or, _) => commutative(Mnemonic::Or),
            (Pure::Xor, _) => commutative(Mnemonic::Xor),
            (Pure::Shl, _) => shift(Mnemonic::Shl, Shlx),
            (Pure::Shr, _) if lane.is_signed() => shift(Sar, Sarx),
            (Pure::Shr, _) => shift(Mnemonic::Shr, Shrx),
            (Pure::Convert(_), _) => match lane {
                Scalar::U32 => self.scalar(a).at(width),
                Scalar::I32 => self.compute(Movsxd, width, &[self.scalar_operand(a)]),
                _ => self.compute(Mov, width, &[Arg::Any(self.scalar(a).at(width))]),
            },
            (Pure::Select, _) => {
                let (if_true, if_false) = (self.scalar_operand(a), self.scalar(operands[1]));
                self.modify(self.test(last).conditional_move(), if_false, &[if_true])
            }
            _ => {
                let byte = self.compute(self.compare(op, a, last).set(), Width::Byte, &[]);
                self.compute(Movzx, width, &[Arg::Use(byte)])
            }
        }
    }

    /// Sets the flags for the very next instruction, and says how they show that a `bool` holds.
    pub(super) fn test(&self, truth: Value) -> Condition {
        match self.local_origin(truth) {
            Some((Op::Pure(op @ (Pure::Eq | Pure::Ne | Pure::Lt | Pure::Le)), &[a, b])) => {
                self.compare(op, a, b)
            }
            Some((Op::Pure(Pure::Xor), &[opposite, one])) if self.function.constant(one) == Some(1) => {
                self.test(opposite).negated()
            }
            _ => {
                let truth = Arg::Use(self.scalar(truth));
                self.push(Kind::Test(Test), &[truth, truth], None);
                Condition::NotEqual
            }
        }
    }

    fn compare(&self, op: Pure, a: Value, b: Value) -> Condition {
        let all_lanes = u64::MAX >> (64 - self.unit.lanes);
        let test_mask = |mask| {
            let mask = Arg::Use(self.mask(mask));
            self.push(Kind::Test(self.either(Vtestps, Kortestw)), &[mask, mask], None);
        };
        let is_equality = matches!(op, Pure::Eq | Pure::Ne);
        let equal = match (self.local_origin(a), self.function.constant(b)) {
            (Some((Op::MaskBits, &[mask])), Some(0)) if is_equality => {
                test_mask(mask);
                Condition::Equal
            }
            (Some((Op::MaskBits, &[mask])), Some(bits))
                if is_equality && bits == all_lanes && self.has_avx512 =>
            {
                test_mask(mask);
                Condition::Below
            }
            _ => {
                self.push(Kind::Test(Cmp), &[Arg::Use(self.scalar(a)), self.scalar_source(b)], None);
                Condition::Equal
            }
        };
        match (op, self.ty(a).lane.is_signed()) {
            (Pure::Eq, _) => equal,
            (Pure::Ne, _) => equal.negated(),
            (Pure::Lt, true) => Condition::Less,
            (Pure::Lt, false) => Condition::Below,
            (_, true) => Condition::LessOrEqual,
            (_, false) => Condition::BelowOrEqual,
        }
    }
}

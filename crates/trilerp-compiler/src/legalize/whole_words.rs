//! Stores of texels narrower than a word, on a GPU. Four that turn out to lie side by side are stored as words.
//!
//! Coarsening leaves a thread's four stores next to one another. Afterwards no store has three bytes.

use crate::ir::{Argument, Builder, Function, Instruction, Op, Pure, Scalar, Statement, Texel, Value};
use crate::transform::rewrite::{Pass, Renaming};

const PACKED_TEXELS: usize = crate::schedule::PACKED_TEXELS as usize;

struct Packer;

pub(crate) fn store_whole_words(function: &Function) -> Function {
    Packer.rewrite(function, true)
}

/// Where some bytes go.
#[derive(Clone, Copy)]
struct Destination {
    guard: Value,
    memory: Value,
    offset: Value,
    allocation: Argument,
}

fn with(b: &mut Builder, op: Pure, value: Value, number: u32) -> Value {
    let ty = if matches!(op, Pure::Shl | Pure::Shr) { Scalar::U32 } else { b.ty(value) };
    let number = b.constant(ty, number.into());
    b.pure(op, &[value, number])
}

impl Destination {
    fn store(self, b: &mut Builder, bytes: u8, skip: u8, word: Value) {
        if bytes == 3 {
            for byte in 0..3 {
                let shifted = with(b, Pure::Shr, word, 8 * u32::from(byte));
                self.store(b, 1, skip + byte, shifted);
            }
            return;
        }
        let op = Op::Texel(Texel::Store { bytes, skip, allocation: self.allocation });
        b.emit(op, &[self.guard, self.memory, self.offset, word], &[]);
    }

    fn only_if(self, b: &mut Builder, condition: Value) -> Self {
        Self { guard: b.pure(Pure::And, &[self.guard, condition]), ..self }
    }

    fn past(self, b: &mut Builder, bytes: Value) -> Self {
        let bytes = b.pure(Pure::Convert(b.ty(self.offset)), &[bytes]);
        Self { offset: b.pure(Pure::Add, &[self.offset, bytes]), ..self }
    }

    /// Stores words at any alignment: up to three bytes, then aligned words, and then the bytes that are left.
    fn store_words(self, b: &mut Builder, words: &[Value]) {
        let low = [self.memory, self.offset].map(|value| b.pure(Pure::Convert(Scalar::U32), &[value]));
        let (address, zero) = (b.pure(Pure::Add, &low), b.u32(0));
        let negated = b.pure(Pure::Sub, &[zero, address]);
        let head = with(b, Pure::And, negated, 3);
        let is_aligned = with(b, Pure::Eq, head, 0);
        let label = b.open_if(is_aligned);
        (0..).zip(words).for_each(|(number, &word)| self.store(b, 4, 4 * number, word));
        b.jump(label, &[]);
        b.otherwise();

        let has_bit = |b: &mut Builder, count: Value, bit: u32| {
            let masked = with(b, Pure::And, count, bit);
            (with(b, Pure::Ne, masked, 0), masked)
        };
        let without_bytes = |b: &mut Builder, word: Value, count: Value| {
            let bits = with(b, Pure::Mul, count, 8);
            b.pure(Pure::Shr, &[word, bits])
        };
        let ((has_byte, byte), (has_half, _)) = (has_bit(b, head, 1), has_bit(b, head, 2));
        self.only_if(b, has_byte).store(b, 1, 0, words[0]);
        let half = without_bytes(b, words[0], byte);
        self.only_if(b, has_half).past(b, byte).store(b, 2, 0, half);

        let (body, tail) = (self.past(b, head), with(b, Pure::And, address, 3));
        let tail_bits = with(b, Pure::Mul, tail, 8);
        for (number, pair) in (0..).zip(words.windows(2)) {
            let parts = [without_bytes(b, pair[0], head), b.pure(Pure::Shl, &[pair[1], tail_bits])];
            let word = b.pure(Pure::Or, &parts);
            body.store(b, 4, 4 * number, word);
        }

        let (last, skip) = (without_bytes(b, words[words.len() - 1], head), 4 * (words.len() as u8 - 1));
        let ((has_byte, _), (has_half, half)) = (has_bit(b, tail, 1), has_bit(b, tail, 2));
        body.only_if(b, has_half).store(b, 2, skip, last);
        let byte = without_bytes(b, last, half);
        body.only_if(b, has_byte).past(b, half).store(b, 1, skip, byte);
        b.jump(label, &[]);
        b.close();
    }
}

/// The words of texels that lie side by side.
fn packed(b: &mut Builder, texels: &[Value], bytes: u32) -> Vec<Value> {
    let mut words = vec![b.u32(0); bytes as usize];
    for (first, &texel) in (0..).step_by(8 * bytes as usize).zip(texels) {
        let (own, word, shift) =
            (with(b, Pure::And, texel, (1 << (8 * bytes)) - 1), first as usize / 32, first % 32);
        let low = with(b, Pure::Shl, own, shift);
        words[word] = b.pure(Pure::Or, &[words[word], low]);
        if shift + 8 * bytes > 32 {
            words[word + 1] = with(b, Pure::Shr, own, 32 - shift);
        }
    }
    words
}

fn narrow_store(statement: &Statement) -> Option<(&Instruction, u8, u8, Argument)> {
    let Statement::Instruction(instruction) = statement else { return None };
    let Op::Texel(Texel::Store { bytes: bytes @ ..4, skip, allocation }) = instruction.op else {
        return None;
    };
    Some((instruction, bytes, skip, allocation))
}

/// Emits narrow stores with one operation: a single one, or [`PACKED_TEXELS`].
fn emit_stores(names: &mut Renaming, b: &mut Builder, stores: &[Statement]) {
    let Some((_, bytes, skip, allocation)) = narrow_store(&stores[0]) else { return };
    let (destinations, texels): (Vec<_>, Vec<_>) = stores
        .iter()
        .filter_map(narrow_store)
        .map(|(instruction, ..)| {
            let operands = names.all(b, &instruction.operands);
            (
                Destination { guard: operands[0], memory: operands[1], offset: operands[2], allocation },
                operands[3],
            )
        })
        .unzip();
    let each_alone = |b: &mut Builder| {
        destinations
            .iter()
            .zip(&texels)
            .for_each(|(destination, &texel)| destination.store(b, bytes, skip, texel));
    };
    if stores.len() < PACKED_TEXELS || skip > 0 {
        return each_alone(b);
    }
    let first = destinations[0];
    let mut is_run = first.guard;
    for (number, other) in (1..).zip(&destinations[1..]) {
        let expected = with(b, Pure::Add, first.offset, number * u32::from(bytes));
        let conditions = [
            other.guard,
            b.pure(Pure::Eq, &[other.offset, expected]),
            b.pure(Pure::Eq, &[other.memory, first.memory]),
        ];
        is_run = conditions.into_iter().fold(is_run, |all, condition| b.pure(Pure::And, &[all, condition]));
    }
    let label = b.open_if(is_run);
    let words = packed(b, &texels, bytes.into());
    Destination { guard: b.bool(true), ..first }.store_words(b, &words);
    b.jump(label, &[]);
    b.otherwise();
    each_alone(b);
    b.jump(label, &[]);
    b.close();
}

impl Pass for Packer {
    fn statements(&mut self, names: &mut Renaming, b: &mut Builder, mut statements: &[Statement]) {
        while let Some(first) = statements.first().filter(|_| b.is_reachable()) {
            let op = |statement| narrow_store(statement).map(|(instruction, ..)| instruction.op);
            let alike = statements
                .iter()
                .take(PACKED_TEXELS)
                .take_while(|other| op(first).is_some() && op(other) == op(first));
            let (taken, rest) =
                statements.split_at(if alike.count() == PACKED_TEXELS { PACKED_TEXELS } else { 1 });
            match first {
                _ if op(first).is_some() => emit_stores(names, b, taken),
                Statement::Instruction(instruction) => names.copy(b, instruction),
                Statement::Construct(construct) => self.construct(names, b, construct),
            }
            statements = rest;
        }
    }
}

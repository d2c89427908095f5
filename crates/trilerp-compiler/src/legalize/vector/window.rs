//! Loads a window of texels into registers, and picks each lane's texel from them. See window.wgsl.

use super::Lowerer;
use crate::ir::Pure::{Add, And, Convert, Eq, Mul, Shl, Shr, Sub};
use crate::ir::Scalar::{I32, U32, U64};
use crate::vector::{Access, Builder, Op, Transfer, Type, Value, Values, WINDOW_SIDE};

const WORDS: Type = Type::vector(U32);
const VECTOR_BYTES: u32 = 64;
/// How many texels past a row's window the cache is asked for. They are the next invocation's, if the map halves.
const ROW_LOOK_AHEAD: u32 = 128;
/// A word for each vector of a block of 64 × 32 invocations.
const HISTORY_BYTES: u32 = 512;

impl Lowerer<'_> {
    /// The operands are those of [`Texel::Window`](crate::ir::Texel::Window), after its guard.
    pub(super) fn window(
        &self,
        texel_bytes: u32,
        rows: u32,
        tap: Option<u8>,
        operands: &[crate::ir::Value],
    ) -> Value {
        let b = self.b;
        let [handle, offset, pitch] = [0, 1, 2].map(|index| b.first_lane(self.operand(operands[index])));
        let start = b.pure(Add, &[handle, b.pure(Convert(U64), &[offset])]);
        let number = b.bitcast(self.vector(operands[3]), U32);
        if rows == 1 {
            return from_row(b, start, texel_bytes, number);
        }
        let pitch = b.bitcast(pitch, U64);
        let mut rows = vec![start];
        for row in 1..WINDOW_SIDE as usize {
            let step = if row % 2 == 1 { pitch } else { b.with(Shl, pitch, 1) };
            rows.push(b.pure(Add, &[rows[(row - 1) / 2 * 2], step]));
        }
        let load = Op::LoadPieces((WINDOW_SIDE * texel_bytes) as u8);
        let rows_in_register = if texel_bytes == 1 { rows.len() } else { 2 };
        if !b.has_shared(load, &rows[..rows_in_register]) {
            self.prefetch_for_next_block(offset, &rows, texel_bytes);
        }
        let registers = rows.chunks(rows_in_register).map(|rows| b.emit_shared(load, rows, WORDS));
        from_square(b, &Values::from_iter(registers), texel_bytes, number, tap)
    }

    /// A window moves from this block to the next as it did from the one before, which no CPU's prefetcher foresees.
    fn prefetch_for_next_block(&self, offset: Value, rows: &[Value], texel_bytes: u32) {
        let b = self.b;
        let [x, y, _] = self.thread.each_ref().map(|thread| thread.get());
        let place = b.with(And, b.pure(Add, &[b.with(Shl, y, 4), x]), (HISTORY_BYTES - 4).into());
        let (slot, history) =
            (b.pure(Add, &[b.scratch(), b.pure(Convert(U64), &[place])]), self.allocator.take(HISTORY_BYTES));
        let step = b.pure(Sub, &[offset, b.load(Type::scalar(U32), slot, history)]);
        b.store(offset, slot, history);
        let step = b.pure(Convert(U64), &[b.bitcast(step, I32)]);
        // Neighbouring vectors ask for the other rows.
        let asked: &[usize] = if texel_bytes == 1 { &[2, 5] } else { &[1, 2, 4, 7] };
        for &row in asked {
            b.emit(Op::Prefetch, &[b.pure(Add, &[rows[row], step])], &[]);
        }
    }
}

/// Byte `k` of each lane's word is `first + k`.
fn bytes_from(b: &Builder, first: Value) -> Value {
    b.with(Add, b.with(Mul, first, 0x0101_0101), 0x0302_0100)
}

fn from_row(b: &Builder, start: Value, texel_bytes: u32, number: Value) -> Value {
    let line = |offset| {
        let load = Op::Load(Transfer { access: Access::Contiguous, offset, bytes: 4 });
        if !b.has_shared(load, &[start]) {
            let ahead = offset + VECTOR_BYTES + ROW_LOOK_AHEAD * texel_bytes;
            b.emit(Op::Prefetch, &[b.with(Add, start, ahead.into())], &[]);
        }
        b.emit_shared(load, &[start], WORDS)
    };
    let [first, second] = [0, VECTOR_BYTES].map(|offset| move || line(offset));
    match texel_bytes {
        1 => b.value(Op::PickBytes, &[number, first()], WORDS),
        4 => b.value(Op::PickWords, &[number, first(), second()], WORDS),
        _ => {
            let bytes = bytes_from(b, b.with(Mul, number, texel_bytes.into()));
            b.value(Op::PickBytes, &[bytes, first(), second()], WORDS)
        }
    }
}

/// One register has all the bytes, or else each of four has two rows.
fn from_square(b: &Builder, registers: &[Value], texel_bytes: u32, first: Value, tap: Option<u8>) -> Value {
    if let &[bytes] = registers {
        let Some(tap) = tap else { return b.value(Op::PickBytes, &[first, bytes], WORDS) };
        // One pick gives each lane all four of its taps.
        let repeated = b.value(Op::PickBytes, &[b.ramp(0x0404_0404), first], WORDS);
        let steps = u32::from_le_bytes([0, 1, WINDOW_SIDE, WINDOW_SIDE + 1].map(|step| step as u8));
        let taps = b.value(Op::PickBytes, &[b.with(Add, repeated, steps.into()), bytes], WORDS);
        return b.with(Shr, taps, (8 * tap).into());
    }
    let tap = u64::from(tap.unwrap_or(0));
    let row_start = b.with(Add, first, tap / 2 * u64::from(WINDOW_SIDE));
    let number = b.with(Add, row_start, tap % 2);
    let word_for_each_texel = |&rows: &Value| {
        let start = |lane: u32| lane / WINDOW_SIDE * VECTOR_BYTES / 2 + lane % WINDOW_SIDE * texel_bytes;
        let spread = || {
            b.value(Op::PickBytes, &[b.table(|lane| start(lane) * 0x0101_0101 + 0x0302_0100), rows], WORDS)
        };
        if texel_bytes == 4 { rows } else { spread() }
    };
    let words = Values::from_iter(registers.iter().map(word_for_each_texel));
    let [upper, lower] =
        [0, 2].map(|first| b.value(Op::PickWords, &[number, words[first], words[first + 1]], WORDS));
    b.select(b.with(Eq, b.with(And, row_start, (2 * b.lanes).into()), 0), upper, lower)
}

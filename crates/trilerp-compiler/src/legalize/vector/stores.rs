//! Stores of all lanes at once, by the cheapest means that their addresses allow.

use super::access::{Accessor, Elements, Spread, Walk};
use crate::ir::Pure::{Add, And, Convert, Lt, Ne, Or, Shl, Shr, Sub};
use crate::ir::Scalar::{self, U32, U64};
use crate::vector::{Access, MaskedAccess, Op, Transfer, Type, Value, Values, scratch};

impl Accessor<'_> {
    pub fn store(&self, elements: Elements, values: &[Value]) {
        let b = self.b;
        let Elements { bytes, count, spread, .. } = elements;
        // Only the low bytes are stored, so they need not be cut out.
        if let &[value] = values
            && let Some((Op::Pure(And), operands)) = b.origin(value)
            && bytes < 3
            && b.bits(operands[1]) == Some((1 << (8 * bytes)) - 1)
        {
            return self.store(elements, &operands[..1]);
        }
        let choose = |condition, then: &dyn Fn(), is_rare| {
            let then = || {
                then();
                Values::new()
            };
            b.choose(condition, then, is_rare, || self.scatter(elements, values));
        };
        match spread {
            _ if elements.has_packed_rows => self.store_rows(elements, values),
            _ if bytes == 3 => self.store_triples(elements, values[0]),
            Spread::Uniform if values.iter().all(|&value| !b.ty(value).is_vector) => {
                let elements = self.or_spare(elements, scratch::SINK);
                self.store_scalars(elements, elements.base, 0, values);
            }
            Spread::Uniform | Spread::Far(_) => _ = self.scatter(elements, values),
            Spread::Strided { stride: 8, .. } | Spread::Gathered { .. } if (bytes, count) == (4, 2) => {
                self.store(
                    Elements { bytes: 8, count: 1, ..elements },
                    &[self.arithmetic.join(values[0], values[1])],
                );
            }
            Spread::Strided { first, stride } => {
                let address = self.first_address(elements.base, first);
                self.look_ahead(&elements, address);
                let can_skip_gaps = self.masked_access() == MaskedAccess::Free || elements.size() == stride;
                match elements.transposed_pitch(stride).filter(|_| can_skip_gaps) {
                    _ if count == 1 && stride == bytes => self.store_contiguous(elements, address, values[0]),
                    Some(pitch) => choose(
                        b.all(elements.mask),
                        &|| self.store_transposed(elements, address, pitch, values),
                        false,
                    ),
                    None => choose(
                        b.all(elements.mask),
                        &|| self.store_unrolled(elements, address, stride, values),
                        false,
                    ),
                }
            }
            Spread::Gathered { index, scale } => match self.find_run(&elements, index, scale) {
                Some((is_run, address)) => {
                    choose(is_run, &|| self.store_contiguous(elements, address, values[0]), false)
                }
                None => _ = self.scatter(elements, values),
            },
        }
    }

    /// Stores three bytes of each word, whose fourth is zero.
    fn store_triples(&self, elements: Elements, words: Value) {
        let b = self.b;
        let byte_by_byte = || {
            let bytes = [0, 8, 16].map(|shift| b.with(Shr, words, shift));
            self.scatter(Elements { bytes: 1, count: 3, ..elements }, &bytes)
        };
        let Spread::Strided { first, stride: 3 } = elements.spread else { return drop(byte_by_byte()) };
        let packed = || {
            // Word `k` starts in the triple of lane `4k / 3`, and ends in the next.
            let triple = |next: u32| {
                self.permute(&[b.splat(words)], |word| Some((0, (4 * word / 3 + next) % b.lanes)))
            };
            let low = b.pure(Shr, &[triple(0), b.table(|word| 8 * (word % 3))]);
            let high = b.pure(Shl, &[triple(1), b.table(|word| 24 - 8 * (word % 3))]);
            let address = b.with(Add, self.first_address(elements.base, first), elements.offset.into());
            self.store_three_quarters(b.pure(Or, &[low, high]), address);
            Values::new()
        };
        b.choose_by_lanes(elements.mask, packed, byte_by_byte);
    }

    fn store_three_quarters(&self, words: Value, address: Value) {
        let b = self.b;
        if self.masked_access() == MaskedAccess::Free {
            let mask = b.with(Lt, b.ramp(4), (3 * b.lanes).into());
            let transfer = Transfer { access: Access::Masked, offset: 0, bytes: 4 };
            return drop(b.emit(Op::Store(transfer), &[address, mask, words], &[]));
        }
        b.store(words, b.scratch(), scratch::TEMPORARIES);
        let piece = if b.lanes > 4 { U64 } else { U32 };
        for start in (0..3 * b.lanes).step_by(piece.bytes() as usize) {
            b.store(b.load(Type::scalar(piece), b.scratch(), scratch::TEMPORARIES + start), address, start);
        }
    }

    fn store_scalars(&self, elements: Elements, address: Value, skip: u32, values: &[Value]) {
        for (start, &value) in elements.starts().zip(values) {
            self.b.emit(Op::Store(elements.transfer(Access::Uniform, skip + start)), &[address, value], &[]);
        }
    }

    fn scatter(&self, elements: Elements, values: &[Value]) -> Values {
        let b = self.b;
        let (elements, walk) = match elements.spread {
            // Which lanes are active is hard to predict, so the others store too, where it does no harm.
            Spread::Gathered { index, scale: 1 } if elements.is_own && !elements.is_often_contiguous => {
                let start = b.pure(
                    Convert(U32),
                    &[b.pure(Sub, &[b.with(Add, elements.base, elements.offset.into()), b.scratch()])],
                );
                let index = b.select(elements.mask, b.pure(Add, &[index, start]), b.u32(scratch::SINK));
                let (mask, spread) = (b.literal(Scalar::Bool, 1), Spread::Gathered { index, scale: 1 });
                (Elements { mask, base: b.scratch(), offset: 0, spread, ..elements }, Walk::UnrolledIfFull)
            }
            _ => (elements, Walk::Loop),
        };
        self.each_lane(elements, values, &[], walk, |address, scalars| {
            self.store_scalars(elements, address, 0, scalars);
            Values::new()
        })
    }

    fn store_contiguous(&self, elements: Elements, address: Value, value: Value) {
        let b = self.b;
        let value = b.splat(value);
        let masked = || {
            b.emit(
                Op::Store(elements.transfer(Access::Masked, 0)),
                &[address, b.splat(elements.mask), value],
                &[],
            )
        };
        let whole = || b.emit(Op::Store(elements.transfer(Access::Contiguous, 0)), &[address, value], &[]);
        let partial = || match self.masked_access() {
            MaskedAccess::Words if elements.bytes >= 4 => masked(),
            _ => self.scatter(elements, &[value]),
        };
        match self.masked_access() {
            MaskedAccess::Free if b.bits(elements.mask) != Some(1) => masked(),
            _ => b.choose_by_lanes(elements.mask, whole, partial),
        };
    }

    /// Every lane must be active.
    fn store_transposed(&self, elements: Elements, address: Value, pitch: u32, values: &[Value]) {
        let b = self.b;
        let columns = Vec::from_iter(values.iter().map(|&value| b.splat(value)));
        if pitch == elements.count && pitch.is_power_of_two() {
            let rows = (0..pitch.ilog2()).fold(columns, |rows, _| self.interleave(&rows));
            return (0..)
                .zip(rows)
                .for_each(|(number, row)| b.store(row, address, elements.offset + 4 * b.lanes * number));
        }
        for start in self.covering_vectors(&elements, pitch) {
            let wanted = |lane: u32| {
                let word = (start + lane) % pitch;
                (word < elements.count).then_some((word as usize, (start + lane) / pitch))
            };
            let row = self.permute(&columns, wanted);
            if pitch == elements.count {
                b.store(row, address, elements.offset + 4 * start);
            } else {
                let is_written = b.table(|lane| wanted(lane).is_some().into());
                let operands = [address, b.with(Ne, is_written, 0), row];
                b.emit(Op::Store(elements.transfer(Access::Masked, 4 * start)), &operands, &[]);
            }
        }
    }

    /// Every lane must be active.
    fn store_unrolled(&self, elements: Elements, address: Value, stride: u32, values: &[Value]) {
        let b = self.b;
        let ty = Type::scalar(elements.lane());
        let temporaries =
            || (scratch::TEMPORARIES..).step_by(scratch::VECTOR_BYTES as usize).take(values.len());
        temporaries().zip(values).for_each(|(place, &value)| b.store(b.splat(value), b.scratch(), place));
        for lane in 0..b.lanes {
            let scalars = temporaries().map(|place| b.load(ty, b.scratch(), place + lane * ty.lane.bytes()));
            self.store_scalars(elements, address, lane * stride, &Values::from_iter(scalars));
        }
    }
}

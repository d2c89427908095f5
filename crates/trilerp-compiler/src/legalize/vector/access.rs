//! Loads, stores and atomics of all lanes at once, by the cheapest means that their addresses allow.

use std::iter::once;

use super::arithmetic::Arithmetic;
use crate::ir::Atomic;
use crate::ir::Pure::{self, Add, And, Convert, Eq, Lt, Mul, Ne, Or, Shl, Shr, Sub};
use crate::ir::Scalar::{self, I32, U32, U64};
use crate::vector::{Access, Builder, MaskedAccess, Op, Transfer, Type, Value, Values, scratch};

/// Elements up to so many words apart are moved as whole vectors, and transposed.
const MAX_TRANSPOSED_WORDS: u32 = 8;

/// How far ahead of a stream the cache is asked, in bytes.
const LOOK_AHEAD: u32 = 512;
const CACHE_LINE: usize = 64;

/// How the lanes' addresses are related.
#[derive(Clone, Copy)]
pub(super) enum Spread {
    /// All are the same.
    Uniform,
    /// Lane `k` is `first + k * stride` bytes on, in wrapping 32-bit arithmetic. Active lanes are less than 2³¹ on.
    Strided { first: Value, stride: u32 },
    /// Each lane is `index * scale` bytes on.
    Gathered { index: Value, scale: u32 },
    /// Each lane has an offset of 64 bits.
    Far(Value),
}

/// An access: for each lane in `mask`, `count` numbers of `bytes` each, side by side.
#[derive(Clone, Copy)]
pub(super) struct Elements {
    /// A scalar `bool`, or a mask.
    pub mask: Value,
    /// If any lane is active, an element here is in range too.
    pub base: Value,
    pub offset: u32,
    pub spread: Spread,
    pub bytes: u32,
    pub count: u32,
    /// Whether active lanes are less than 2³¹ bytes on.
    pub is_near: bool,
    /// Whether gathered lanes often turn out to lie side by side, so that it pays to look.
    pub is_often_contiguous: bool,
    /// Whether they nearly always do, so that the code for the others can lie apart.
    pub is_seldom_scattered: bool,
    /// Whether the gathered lanes of a square vector lie side by side in each of its rows.
    pub has_packed_rows: bool,
    /// See [`Access::Gathered`].
    pub prefetches: bool,
    /// Whether the next vectors reach what follows, so that the cache is asked for it. A long filter's instructions
    /// fill a CPU's window, and it would wait for each new line alone.
    pub streams: bool,
    /// Whether a load may be shared, and run anywhere.
    pub is_invariant: bool,
    /// Whether only this thread reaches the memory.
    pub is_own: bool,
}

impl Elements {
    fn lane(&self) -> Scalar {
        if self.bytes == 8 { U64 } else { U32 }
    }

    fn size(&self) -> u32 {
        self.bytes * self.count
    }

    fn transfer(&self, access: Access, skip: u32) -> Transfer {
        Transfer { access, offset: self.offset + skip, bytes: self.bytes as u8 }
    }

    /// Where each number starts in an element.
    fn starts(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.size()).step_by(self.bytes as usize)
    }

    /// The words from one element to the next, if they are close enough to be transposed.
    fn transposed_pitch(&self, stride: u32) -> Option<u32> {
        let fits = self.bytes == 4
            && stride.is_multiple_of(4)
            && (self.size()..=4 * MAX_TRANSPOSED_WORDS).contains(&stride);
        fits.then_some(stride / 4)
    }
}

/// How the lanes of an access that goes lane by lane are visited.
#[derive(Clone, Copy, PartialEq)]
enum Walk {
    Loop,
    /// With no loop if all are active, which is quicker and much longer.
    UnrolledIfFull,
}

pub(super) struct Accessor<'a> {
    pub b: &'a Builder,
    pub arithmetic: &'a Arithmetic<'a>,
}

impl Accessor<'_> {
    fn masked_access(&self) -> MaskedAccess {
        self.arithmetic.features.masked_access
    }

    fn emit_load(
        &self,
        elements: &Elements,
        transfer: Transfer,
        operands: &[Value],
        types: &[Type],
    ) -> Values {
        match elements.is_invariant {
            true => self.b.emit_invariant(Op::Load(transfer), operands, types),
            false => self.b.emit(Op::Load(transfer), operands, types),
        }
    }

    /// The same elements, from a base that is `spare` in scratch memory where no lane is active.
    fn or_spare(&self, elements: Elements, spare: u32) -> Elements {
        let b = self.b;
        if b.bits(elements.mask) == Some(1) {
            return elements;
        }
        let start = b.with(Add, elements.base, elements.offset.into());
        let base = b.select(b.any(elements.mask), start, b.with(Add, b.scratch(), spare.into()));
        Elements { base, offset: 0, ..elements }
    }

    /// The address of lane 0 of strided elements. That lane may be inactive, and lie before the base.
    fn first_address(&self, base: Value, first: Value) -> Value {
        let b = self.b;
        b.pure(Add, &[base, b.pure(Convert(U64), &[b.bitcast(first, I32)])])
    }

    /// The indices of each lane, and their scale.
    fn indices(&self, spread: Spread) -> (Value, u32) {
        let b = self.b;
        match spread {
            Spread::Strided { first, stride } => (b.pure(Add, &[b.ramp(stride), first]), 1),
            Spread::Gathered { index, scale } => (index, scale),
            Spread::Uniform | Spread::Far(_) => unreachable!("only indexed elements are gathered"),
        }
    }

    /// Whether gathered elements of one number lie side by side, and if so, the address of the first.
    fn find_run(&self, elements: &Elements, index: Value, scale: u32) -> Option<(Value, Value)> {
        let b = self.b;
        if !elements.is_often_contiguous || elements.count != 1 || !elements.bytes.is_multiple_of(scale) {
            return None;
        }
        let first = b.first_lane(index);
        let in_step = [index, b.pure(Add, &[b.ramp(elements.bytes / scale), first])];
        let scaled =
            |first| b.pure(Add, &[elements.base, b.with(Mul, b.pure(Convert(U64), &[first]), scale.into())]);
        if elements.is_near {
            let strays = b.pure(And, &[b.pure(Ne, &in_step), elements.mask]);
            return Some((b.with(Eq, b.mask_bits(strays), 0), scaled(b.bitcast(first, I32))));
        }
        let is_whole = b.all(b.pure(And, &[b.pure(Eq, &in_step), elements.mask]));
        let does_not_wrap = b.with(Lt, first, u64::from(u32::MAX - 8 * b.lanes));
        Some((b.pure(And, &[is_whole, does_not_wrap]), scaled(first)))
    }

    /// Gives scalars if all lanes load the same, unless `as_vectors`.
    pub fn load(&self, elements: Elements, as_vectors: bool) -> Values {
        let b = self.b;
        let Elements { bytes, count, spread, .. } = elements;
        match spread {
            _ if elements.has_packed_rows && count == 1 && bytes <= 4 => self.load_rows(elements),
            Spread::Uniform => self.load_uniform(elements, as_vectors),
            Spread::Far(_) => self.load_lane_by_lane(elements),
            // Two words move as one number.
            _ if (bytes, count) == (4, 2) && !matches!(spread, Spread::Strided { stride: 9.., .. }) => {
                let pair = self.load(Elements { bytes: 8, count: 1, ..elements }, true)[0];
                [Op::LowWords, Op::HighWords]
                    .into_iter()
                    .map(|half| self.arithmetic.word(half, pair))
                    .collect()
            }
            Spread::Strided { first, stride } if count == 1 && stride == bytes => {
                once(self.load_contiguous(elements, self.first_address(elements.base, first))).collect()
            }
            Spread::Strided { first, stride } => match elements.transposed_pitch(stride) {
                Some(pitch) => {
                    let transposed =
                        || self.load_transposed(elements, self.first_address(elements.base, first), pitch);
                    b.choose(b.all(elements.mask), transposed, false, || self.gather(elements))
                }
                None => self.gather(elements),
            },
            Spread::Gathered { index, scale } => match self.find_run(&elements, index, scale) {
                Some((is_run, address)) => {
                    // The address is good only behind the test.
                    let elements = Elements { is_invariant: false, ..elements };
                    let run = || once(self.load_contiguous(elements, address)).collect();
                    b.choose(is_run, run, elements.is_seldom_scattered, || self.gather(elements))
                }
                None => self.gather(elements),
            },
        }
    }

    fn load_uniform(&self, elements: Elements, as_vectors: bool) -> Values {
        let b = self.b;
        let is_masked = b.ty(elements.mask).is_vector;
        let ty = Type { lane: elements.lane(), is_vector: (as_vectors || is_masked) && elements.bytes >= 4 };
        let elements = self.or_spare(elements, scratch::ZEROS);
        let number = |skip| {
            let loaded =
                self.emit_load(&elements, elements.transfer(Access::Uniform, skip), &[elements.base], &[ty])
                    [0];
            if is_masked { b.select(elements.mask, loaded, b.literal(ty.lane, 0)) } else { loaded }
        };
        elements.starts().map(number).collect()
    }

    fn look_ahead(&self, elements: &Elements, address: Value) {
        for line in (0..elements.size() * self.b.lanes).step_by(CACHE_LINE).filter(|_| elements.streams) {
            self.b.emit(Op::Prefetch, &[self.b.with(Add, address, (LOOK_AHEAD + line).into())], &[]);
        }
    }

    fn load_contiguous(&self, elements: Elements, address: Value) -> Value {
        let b = self.b;
        self.look_ahead(&elements, address);
        let ty = [Type::vector(elements.lane())];
        let masked = || {
            self.emit_load(
                &elements,
                elements.transfer(Access::Masked, 0),
                &[address, b.splat(elements.mask)],
                &ty,
            )
        };
        let whole = || b.emit(Op::Load(elements.transfer(Access::Contiguous, 0)), &[address], &ty);
        let partial = || match self.masked_access() {
            MaskedAccess::Words if elements.bytes >= 4 => masked(),
            _ => self.load_lane_by_lane(elements),
        };
        match self.masked_access() {
            MaskedAccess::Free if b.bits(elements.mask) != Some(1) => masked()[0],
            _ => b.choose_by_lanes(elements.mask, whole, partial)[0],
        }
    }

    /// The first word of each vector that covers transposed elements. The last ends where they do.
    fn covering_vectors(&self, elements: &Elements, pitch: u32) -> Vec<u32> {
        let lanes = self.b.lanes;
        let words = (lanes - 1) * pitch + elements.count;
        (0..words).step_by(lanes as usize).map(|start| start.min(words - lanes)).collect()
    }

    /// A vector whose lane `k` is the lane and the source that `wanted(k)` names, or any number for `None`.
    pub(super) fn permute(&self, sources: &[Value], wanted: impl Fn(u32) -> Option<(usize, u32)>) -> Value {
        let b = self.b;
        let mut result = sources[0];
        for (position, &source) in sources.iter().enumerate().skip(usize::from(sources.len() > 1)) {
            let table = b.table_of(|lane| match wanted(lane) {
                Some((0, from)) if position <= 1 => from,
                Some((which, from)) if which == position => b.lanes + from,
                _ => lane,
            });
            result = b.value(Op::Permute(table), &[result, source], Type::vector(U32));
        }
        result
    }

    /// The even words of these vectors, and then the odd ones.
    fn deinterleave(&self, vectors: &[Value]) -> Vec<Value> {
        let lanes = self.b.lanes;
        let every_other = |first: u32| {
            let source =
                move |lane: u32| Some((((2 * lane + first) / lanes) as usize, (2 * lane + first) % lanes));
            vectors.chunks(2).map(move |pair| self.permute(pair, source))
        };
        every_other(0).chain(every_other(1)).collect()
    }

    /// Undoes [`deinterleave`](Self::deinterleave).
    fn interleave(&self, vectors: &[Value]) -> Vec<Value> {
        let (even, odd) = vectors.split_at(vectors.len() / 2);
        let zipped = |(&even, &odd)| {
            [0, self.b.lanes / 2]
                .map(|first| self.permute(&[even, odd], |lane| Some((lane as usize % 2, first + lane / 2))))
        };
        even.iter().zip(odd).flat_map(zipped).collect()
    }

    /// Every lane must be active. The gaps between elements are read too.
    fn load_transposed(&self, elements: Elements, address: Value, pitch: u32) -> Values {
        let b = self.b;
        let starts = self.covering_vectors(&elements, pitch);
        let rows = Vec::from_iter(
            starts.iter().map(|start| b.load(Type::vector(U32), address, elements.offset + 4 * start)),
        );
        if pitch == elements.count && pitch.is_power_of_two() {
            return (0..pitch.ilog2()).fold(rows, |rows, _| self.deinterleave(&rows)).into();
        }
        let column = |word| {
            self.permute(&rows, |lane| {
                let position = lane * pitch + word;
                let row = (position / b.lanes) as usize;
                Some((row, position - starts[row]))
            })
        };
        (0..elements.count).map(column).collect()
    }

    pub(super) fn gather(&self, elements: Elements) -> Values {
        let b = self.b;
        let (index, scale) = self.indices(elements.spread);
        let elements = self.or_spare(elements, scratch::ZEROS);
        let operands = [elements.base, b.splat(elements.mask), b.splat(index)];
        let mut results = Values::new();
        let mut skip = 0;
        while skip < elements.size() {
            let bytes = match elements.bytes {
                4 => 1 << (elements.size() - skip).min(16).ilog2(),
                bytes => bytes,
            };
            let access = Access::Gathered {
                scale,
                is_near: elements.is_near,
                prefetches: elements.prefetches && skip == 0,
            };
            let transfer = Transfer { access, offset: elements.offset + skip, bytes: bytes as u8 };
            let types = match bytes {
                16 => &[Type::vector(U32); 4][..],
                8 => &[Type::vector(U64)],
                _ => &[Type::vector(U32)],
            };
            let loaded = self.emit_load(&elements, transfer, &operands, types);
            match (bytes, elements.bytes) {
                (8, 4) => results
                    .extend([Op::LowWords, Op::HighWords].map(|half| self.arithmetic.word(half, loaded[0]))),
                _ => results.extend(loaded),
            }
            skip += bytes;
        }
        results
    }

    fn load_lane_by_lane(&self, elements: Elements) -> Values {
        let ty = Type::scalar(elements.lane());
        self.each_lane(elements, &[], &vec![ty.lane; elements.count as usize], Walk::Loop, |address, _| {
            let load =
                |skip| self.b.emit(Op::Load(elements.transfer(Access::Uniform, skip)), &[address], &[ty])[0];
            elements.starts().map(load).collect()
        })
    }

    /// Runs `body` for each active lane, the lowest first, with its element's address and its lane of each of `values`.
    /// The scalars that it gives, of these types, become vectors.
    fn each_lane(
        &self,
        elements: Elements,
        values: &[Value],
        types: &[Scalar],
        walk: Walk,
        body: impl Fn(Value, &[Value]) -> Values,
    ) -> Values {
        let b = self.b;
        let (offsets, scale) = match elements.spread {
            Spread::Uniform => (b.u32(0), 1),
            Spread::Far(offsets) => (offsets, 1),
            spread => self.indices(spread),
        };
        let inputs = Values::from_iter(once(offsets).chain(values.iter().copied()));
        let temporary = |position: usize| scratch::TEMPORARIES + position as u32 * scratch::VECTOR_BYTES;
        let is_spread = |value| b.ty(value).is_vector && b.bits(value).is_none();
        for (position, &input) in inputs.iter().enumerate().filter(|&(_, &input)| is_spread(input)) {
            b.store(input, b.scratch(), temporary(position));
        }
        let outputs =
            || types.iter().zip(inputs.len()..).map(|(&lane, position)| (lane, temporary(position)));
        outputs().for_each(|(lane, place)| b.store(b.constant(Type::vector(lane), 0), b.scratch(), place));
        let visit = |lane: Value| {
            let of_lane = |ty: Scalar| b.pure(Add, &[b.scratch(), b.with(Mul, lane, ty.bytes().into())]);
            let scalar = |(position, &input): (usize, &Value)| match b.ty(input).lane {
                ty if is_spread(input) => b.load(Type::scalar(ty), of_lane(ty), temporary(position)),
                _ => b.first_lane(input),
            };
            let scalars = Values::from_iter(inputs.iter().enumerate().map(scalar));
            let offset = b.with(Mul, self.arithmetic.apply(Convert(U64), U32, &scalars[..1]), scale.into());
            let results = body(b.pure(Add, &[elements.base, offset]), &scalars[1..]);
            outputs().zip(results).for_each(|((ty, place), result)| b.store(result, of_lane(ty), place));
        };
        let every_lane = || {
            (0..b.lanes).for_each(|lane| visit(b.literal(U64, lane.into())));
            Values::new()
        };
        let active_lanes = || {
            b.when(b.any(elements.mask), || {
                let (header, left) = b.open_loop(&[b.mask_bits(elements.mask)]);
                visit(b.pure(Convert(U64), &[b.value(Op::TrailingZeros, &left, Type::scalar(U32))]));
                let rest = b.pure(And, &[left[0], b.with(Sub, left[0], 1)]);
                b.repeat_if(b.with(Ne, rest, 0), header, &[rest]);
            });
            Values::new()
        };
        let is_unrolled =
            if walk == Walk::UnrolledIfFull { b.all(elements.mask) } else { b.literal(Scalar::Bool, 0) };
        b.choose(is_unrolled, every_lane, false, active_lanes);
        outputs().map(|(lane, place)| b.load(Type::vector(lane), b.scratch(), place)).collect()
    }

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

    /// Updates each active lane's number of type `ty`, in the lanes' order. Gives the old bits if they are `is_used`.
    pub fn atomic(
        &self,
        elements: Elements,
        atomic: Atomic,
        ty: Scalar,
        operands: &[Value],
        is_used: bool,
    ) -> Values {
        let b = self.b;
        let bits = Type::scalar(elements.lane());
        let is_shared = !elements.is_own && self.arithmetic.features.shares_memory;
        let walk = if is_shared || matches!(elements.spread, Spread::Uniform) {
            Walk::Loop
        } else {
            Walk::UnrolledIfFull
        };
        self.each_lane(elements, operands, &[bits.lane][..usize::from(is_used)], walk, |element, operands| {
            let address = b.with(Add, element, elements.offset.into());
            let replacement = |old: Value| match atomic {
                Atomic::Update(op) => self.update(op, ty, old, operands[0]),
                Atomic::CompareExchange => b.select(b.pure(Eq, &[old, operands[0]]), operands[1], old),
                _ => operands[0],
            };
            let exchange = |expected, new| b.emit(Op::CompareExchange, &[address, expected, new], &[bits]);
            match atomic {
                _ if !is_shared => {
                    let old = b.load(bits, address, 0);
                    b.store(replacement(old), address, 0);
                    once(old).collect()
                }
                Atomic::Update(Add) if ty.is_integer() => {
                    b.emit(Op::AtomicAdd, &[address, operands[0]], &[bits])
                }
                Atomic::CompareExchange => exchange(operands[0], operands[1]),
                _ => {
                    let (header, expected) = b.open_loop(&[b.load(bits, address, 0)]);
                    let found = exchange(expected[0], replacement(expected[0]));
                    b.repeat_if(b.pure(Ne, &[found[0], expected[0]]), header, &found);
                    found
                }
            }
        })
    }

    /// `op` on the bits of two scalars of type `ty`.
    fn update(&self, op: Pure, ty: Scalar, old: Value, operand: Value) -> Value {
        let b = self.b;
        let result = self.arithmetic.apply(op, ty, &[b.bitcast(old, ty), b.bitcast(operand, ty)]);
        b.first_lane(b.bitcast(result, ty.unsigned()))
    }
}

//! How all lanes reach memory at once, and their loads, by the cheapest means that their addresses allow.

use std::iter::once;

use super::arithmetic::Arithmetic;
use crate::ir::Pure::{Add, And, Convert, Eq, Lt, Mul, Ne, Sub};
use crate::ir::Scalar::{self, I32, U32, U64};
use crate::vector::{Access, Builder, MaskedAccess, Op, Transfer, Type, Value, Values, scratch};

/// Elements up to so many words apart are moved as whole vectors, and transposed.
const MAX_TRANSPOSED_WORDS: u32 = 8;

/// How far ahead of a stream the cache is asked, in bytes.
const LOOK_AHEAD: u32 = 512;
const CACHE_LINE: usize = 64;

/// Lanes that store one by one load so many indices first. In many virtual machines, a load waits until every earlier
/// store has its address.
const INDICES_AT_ONCE: usize = 8;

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
    pub fn lane(&self) -> Scalar {
        if self.bytes == 8 { U64 } else { U32 }
    }

    pub fn size(&self) -> u32 {
        self.bytes * self.count
    }

    pub fn transfer(&self, access: Access, skip: u32) -> Transfer {
        Transfer { access, offset: self.offset + skip, bytes: self.bytes as u8 }
    }

    /// Where each number starts in an element.
    pub fn starts(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.size()).step_by(self.bytes as usize)
    }

    /// The words from one element to the next, if they are close enough to be transposed.
    pub fn transposed_pitch(&self, stride: u32) -> Option<u32> {
        let fits = self.bytes == 4
            && stride.is_multiple_of(4)
            && (self.size()..=4 * MAX_TRANSPOSED_WORDS).contains(&stride);
        fits.then_some(stride / 4)
    }
}

/// How the lanes of an access that goes lane by lane are visited.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Walk {
    Loop,
    /// With no loop if all are active, which is quicker and much longer.
    UnrolledIfFull,
}

pub(super) struct Accessor<'a> {
    pub b: &'a Builder,
    pub arithmetic: &'a Arithmetic<'a>,
}

impl Accessor<'_> {
    pub fn masked_access(&self) -> MaskedAccess {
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
    pub fn or_spare(&self, elements: Elements, spare: u32) -> Elements {
        let b = self.b;
        if b.bits(elements.mask) == Some(1) {
            return elements;
        }
        let start = b.with(Add, elements.base, elements.offset.into());
        let base = b.select(b.any(elements.mask), start, b.with(Add, b.scratch(), spare.into()));
        Elements { base, offset: 0, ..elements }
    }

    /// The address of lane 0 of strided elements. That lane may be inactive, and lie before the base.
    pub fn first_address(&self, base: Value, first: Value) -> Value {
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
    pub fn find_run(&self, elements: &Elements, index: Value, scale: u32) -> Option<(Value, Value)> {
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
                    let address = self.first_address(elements.base, first);
                    self.look_ahead(&Elements { bytes: stride, count: 1, ..elements }, address);
                    let transposed = || self.load_transposed(elements, address, pitch);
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

    pub fn look_ahead(&self, elements: &Elements, address: Value) {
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
    pub fn covering_vectors(&self, elements: &Elements, pitch: u32) -> Vec<u32> {
        let lanes = self.b.lanes;
        let words = (lanes - 1) * pitch + elements.count;
        (0..words).step_by(lanes as usize).map(|start| start.min(words - lanes)).collect()
    }

    /// A vector whose lane `k` is the lane and the source that `wanted(k)` names, or any number for `None`.
    pub fn permute(&self, sources: &[Value], wanted: impl Fn(u32) -> Option<(usize, u32)>) -> Value {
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
    pub fn interleave(&self, vectors: &[Value]) -> Vec<Value> {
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

    pub fn gather(&self, elements: Elements) -> Values {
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
    pub fn each_lane(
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
        let of_lane =
            |lane: Value, ty: Scalar| b.pure(Add, &[b.scratch(), b.with(Mul, lane, ty.bytes().into())]);
        let scalar = |lane: Value, position: usize| match b.ty(inputs[position]).lane {
            ty if is_spread(inputs[position]) => {
                b.load(Type::scalar(ty), of_lane(lane, ty), temporary(position))
            }
            _ => b.first_lane(inputs[position]),
        };
        let visit = |lane: Value, index: Value| {
            let scalars = Values::from_iter((1..inputs.len()).map(|position| scalar(lane, position)));
            let offset = b.with(Mul, self.arithmetic.apply(Convert(U64), U32, &[index]), scale.into());
            let results = body(b.pure(Add, &[elements.base, offset]), &scalars);
            outputs()
                .zip(results)
                .for_each(|((ty, place), result)| b.store(result, of_lane(lane, ty), place));
        };
        let every_lane = || {
            let lanes = Vec::from_iter((0..b.lanes).map(|lane| b.literal(U64, lane.into())));
            for lanes in lanes.chunks(INDICES_AT_ONCE) {
                let indices = Values::from_iter(lanes.iter().map(|&lane| scalar(lane, 0)));
                lanes.iter().zip(indices).for_each(|(&lane, index)| visit(lane, index));
            }
            Values::new()
        };
        let active_lanes = || {
            b.when(b.any(elements.mask), || {
                let (header, left) = b.open_loop(&[b.mask_bits(elements.mask)]);
                let lane = b.pure(Convert(U64), &[b.value(Op::TrailingZeros, &left, Type::scalar(U32))]);
                visit(lane, scalar(lane, 0));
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
}

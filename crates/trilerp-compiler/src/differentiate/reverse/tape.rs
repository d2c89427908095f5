//! The tape: a stack in device memory for each invocation. A loop pushes a *frame* of records at each back edge.
//!
//! The host first finds how deep it gets, and then launches as many workgroups at a time as its budget holds.

use super::Reverse;
use super::outline::{Outline, Record};
use crate::derivative::{Extra, LoopCost, Phase, State};
use crate::differentiate::Subject;
use crate::ir::{
    Atomic, Builder, FlatArray, Function, Id, Label, Linkage, Memory, Op, Place, Pure, Scalar, Space, Step,
    Value, Variable,
};
use crate::{BindingKind, Bound};

/// For each label, the records that its loop pushes, each with its words.
pub(super) struct Frames(Vec<Vec<(Record, u32)>>);

/// The probe pops a record of a loop from a place that names both.
fn probe_index(outline: &Outline, label: Label, record: usize) -> u32 {
    let before =
        outline.loops[..label.index()].iter().flatten().map(|plan| plan.records.len()).sum::<usize>();
    (before + record - outline.plan(label).records.start) as u32
}

impl Frames {
    pub fn needed_by(probe: &Function, subject: &Subject, outline: &Outline) -> Self {
        let tape = Space::Buffer { binding: subject.position(Extra::Tape), written: true };
        let mut popped = rustc_hash::FxHashSet::default();
        probe.body.for_each_instruction(|instruction| {
            if probe
                .memory_of(instruction.op)
                .is_some_and(|memory| probe.memories[memory.index()].space == tape)
            {
                popped.extend(probe.constant(instruction.operands[1]));
            }
        });
        let mut indices = 0..;
        let mut frame = |records: &[Record]| {
            let needed =
                records.iter().filter(|_| indices.next().is_some_and(|index| popped.contains(&index)));
            needed.map(|&record| (record, record.ty(subject.function).bytes().div_ceil(4))).collect()
        };
        let ranges = outline.loops.iter().map(|plan| plan.as_ref().map_or(0..0, |plan| plan.records.clone()));
        Self(ranges.map(|range| frame(&outline.records[range])).collect())
    }

    pub fn costs(&self, outline: &Outline) -> Vec<LoopCost> {
        let cost = |label: usize| {
            let words = self.0[label].iter().map(|(_, words)| words).sum();
            let (plan, span) = (outline.loops[label].as_ref()?, outline.contents[label].span);
            (span.is_some() || words > 0).then(|| LoopCost {
                span: span.unwrap_or_default(),
                is_rerun: plan.is_rerun,
                words,
            })
        };
        (0..self.0.len()).filter_map(cost).collect()
    }
}

pub(super) struct Tape<'a> {
    frames: Option<&'a Frames>,
    words: FlatArray,
    /// The index of the next word. While the depth is being found, it counts the words.
    pub cursor: Variable,
    stride: Value,
    depth: Variable,
    is_chunked: bool,
}

/// One of the three triples of [`Extra::Chunk`].
#[derive(Clone, Copy)]
enum Chunk {
    First,
    Workgroups,
    AllWorkgroups,
}

fn of_chunk(b: &mut Builder, subject: &Subject, field: Chunk, axis: u8) -> Value {
    let binding = subject.position(Extra::Chunk);
    let BindingKind::Uniform(ty) = &subject.setting.entry.bindings()[binding as usize].kind else {
        unreachable!()
    };
    let space = match subject.setting.bound[binding as usize] {
        Bound::Inline => Space::Inline(binding),
        _ => Space::Buffer { binding, written: false },
    };
    let memory = b.shared_memory(Memory { space, ty: ty.clone(), linkage: Linkage::Local });
    let index = 3 * field as u32 + u32::from(axis);
    let steps = vec![Step::Fixed { index, offset: 4 * u64::from(index) }];
    let (place, always) = (b.place(Place { memory, steps, scalar: Scalar::U32, width: 1 }), b.bool(true));
    b.emit(Op::Load(place), &[always], &[Scalar::U32])[0]
}

impl<'a> Tape<'a> {
    pub fn start(b: &mut Builder, subject: &Subject, frames: Option<&'a Frames>, phase: Phase) -> Self {
        let is_chunked = phase != Phase::Depth
            && frames.is_some_and(|frames| frames.0.iter().any(|frame| !frame.is_empty()));
        let (zero, mut cursor, mut stride) = (b.u32(0), b.u32(0), b.u32(1));
        for axis in (0..3).filter(|_| is_chunked) {
            let workgroups = of_chunk(b, subject, Chunk::Workgroups, axis);
            let side =
                b.with(Pure::Mul, workgroups, subject.setting.workgroup_size[usize::from(axis)].into());
            let id = b.id(Id::Global(axis));
            cursor = b.scaled_sum(id, stride, cursor);
            stride = b.pure(Pure::Mul, &[stride, side]);
        }
        let words = subject.array(b, Extra::Tape, Scalar::U32);
        Self {
            frames,
            words,
            cursor: Variable::new(b, cursor),
            stride,
            depth: Variable::new(b, zero),
            is_chunked,
        }
    }

    /// An id in the whole launch, of which this one may be a part.
    pub fn id_in_whole(&self, b: &mut Builder, subject: &Subject, id: Id) -> Value {
        let own = b.id(id);
        let (axis, scale) = match id {
            Id::Global(axis) if self.is_chunked => (axis, subject.setting.workgroup_size[usize::from(axis)]),
            Id::Workgroup(axis) if self.is_chunked => (axis, 1),
            Id::Workgroups(axis) if self.is_chunked => {
                return of_chunk(b, subject, Chunk::AllWorkgroups, axis);
            }
            _ => return own,
        };
        let (first, scale) = (of_chunk(b, subject, Chunk::First, axis), b.u32(scale));
        b.scaled_sum(first, scale, own)
    }

    pub fn report_depth(&self, b: &mut Builder, subject: &Subject) {
        let (state, depth) = (subject.array(b, Extra::State, Scalar::U32), self.depth.get(b));
        raise(b, state, State::DEPTH, depth);
    }
}

/// Raises a word of the state to at least `value`. Few invocations bring more than all before them.
pub(super) fn raise(b: &mut Builder, state: FlatArray, word: usize, value: Value) {
    let (always, word) = (b.bool(true), b.u32(word as u32));
    let known = state.atomic(b, Atomic::Load, always, word, &[]);
    let is_more = b.pure(Pure::Lt, &[known, value]);
    state.atomic(b, Atomic::Update(Pure::Max), is_more, word, &[value]);
}

impl Reverse<'_> {
    pub(super) fn push(&self, b: &mut Builder, label: Label) {
        let Tape { frames: Some(frames), words, cursor, stride, depth, .. } = self.tape else { return };
        let frame = &frames.0[label.index()];
        if self.phase == Phase::Depth {
            // It stops short of wrapping around, at a depth that no budget holds.
            let (before, count) = (cursor.get(b), frame.iter().map(|(_, words)| words).sum::<u32>());
            let before = b.with(Pure::Min, before, (u32::MAX - count).into());
            let after = b.with(Pure::Add, before, count.into());
            cursor.set(b, after);
            return depth.update(b, Pure::Max, after);
        }
        for (record, _) in frame {
            let value = self.records[record].get(b);
            for word in b.words(value) {
                let (always, index) = (b.bool(true), cursor.get(b));
                words.store(b, always, index, word);
                cursor.update(b, Pure::Add, stride);
            }
        }
    }

    pub(super) fn pop(&self, b: &mut Builder, label: Label) {
        let Tape { frames, words, cursor, stride, .. } = self.tape;
        let always = b.bool(true);
        let restore = |b: &mut Builder, record: Record, words: &[Value]| {
            let value = b.join_words(words, record.ty(self.subject.function));
            self.records[&record].set(b, value);
        };
        let Some(frames) = frames else {
            for position in self.outline.plan(label).records.clone() {
                let (record, index) =
                    (self.outline.records[position], b.u32(probe_index(self.outline, label, position)));
                let word = words.load(b, always, index);
                restore(
                    b,
                    record,
                    &[word; 2][..record.ty(self.subject.function).bytes().div_ceil(4) as usize],
                );
            }
            return;
        };
        for &(record, count) in frames.0[label.index()].iter().rev() {
            let mut popped = Vec::new();
            for _ in 0..count {
                cursor.update(b, Pure::Sub, stride);
                let index = cursor.get(b);
                popped.insert(0, words.load(b, always, index));
            }
            restore(b, record, &popped);
        }
    }
}

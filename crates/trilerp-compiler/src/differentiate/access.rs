//! Loads, stores and atomics, of variables, buffers and texels alike, and the slots of their derivatives.

use smallvec::SmallVec;

use super::Subject;
use crate::derivative::Floats;
use crate::ir::{
    Atomic, Builder, Function, Instruction, MemoryId, Op, Place, Pure, Scalar, Space, Step, TextureKind,
    TextureOp, Value,
};
use crate::{BindingKind, Bound, Format, Reading, Type, TypeKind};

/// What holds the numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Variable(MemoryId),
    Binding(usize),
}

impl Holder {
    pub fn of(function: &Function, memory: MemoryId) -> Self {
        match function.memories[memory.index()].space {
            Space::Inline(binding) | Space::Buffer { binding, .. } => Self::Binding(binding as usize),
            _ => Self::Variable(memory),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Load,
    Store,
    /// An atomic addition.
    Add,
    /// Any other atomic update.
    Exchange,
}

#[derive(Clone, Copy)]
pub(super) struct Access<'a> {
    pub holder: Holder,
    pub kind: Use,
    /// What is loaded, or what is given.
    pub values: &'a [Value],
}

impl<'a> Access<'a> {
    pub fn of(function: &Function, instruction: &'a Instruction) -> Option<Self> {
        let Instruction { op, operands, results, .. } = instruction;
        let kind = match op {
            Op::Load(_)
            | Op::Atomic(Atomic::Load, _)
            | Op::Texture(TextureOp { kind: TextureKind::Load, .. }) => Use::Load,
            Op::Store(_)
            | Op::Atomic(Atomic::Store, _)
            | Op::Texture(TextureOp { kind: TextureKind::Store, .. }) => Use::Store,
            Op::Atomic(Atomic::Update(Pure::Add), _) => Use::Add,
            Op::Atomic(..) | Op::Texture(TextureOp { kind: TextureKind::Atomic(_), .. }) => Use::Exchange,
            _ => return None,
        };
        let (holder, given) = match *op {
            Op::Load(place) | Op::Store(place) | Op::Atomic(_, place) => {
                let place = function.place(place);
                (Holder::of(function, place.memory), place.split(operands).2)
            }
            // After the slot and the texel.
            Op::Texture(op) => (Holder::Binding(op.texture as usize), &operands[4..]),
            _ => return None,
        };
        Some(Self { holder, kind, values: if kind == Use::Load { results } else { given } })
    }
}

/// Where the derivatives of an access's values lie. A channel that a texture lacks has no slot.
pub(super) struct Slots {
    pub guard: Value,
    pub slots: SmallVec<[Value; 4]>,
}

/// The number of the place's first scalar among all of its variable's.
fn scalar_number(b: &mut Builder, mut ty: &Type, place: &Place, indices: &[Value]) -> Value {
    let (mut number, mut indices) = (b.u32(0), indices.iter());
    for step in &place.steps {
        match (step, &ty.kind, ty.elements()) {
            (&Step::Fixed { index, .. }, TypeKind::Struct { members, .. }, _) => {
                let before: u64 = members[..index as usize].iter().map(|member| member.ty.scalars).sum();
                number = b.with(Pure::Add, number, before as f64);
                ty = &members[index as usize].ty;
            }
            (_, _, Some((element, ..))) => {
                let index = match *step {
                    Step::Fixed { index, .. } => b.u32(index),
                    Step::Indexed { .. } => *indices.next().expect("each such step has an index"),
                };
                let scalars = b.u32(element.scalars as u32);
                number = b.scaled_sum(index, scalars, number);
                ty = element;
            }
            _ => unreachable!("a step leads into a struct, an array, a matrix or a vector"),
        }
    }
    number
}

impl Subject<'_> {
    pub(super) fn format_of(&self, op: TextureOp) -> Format {
        match self.setting.bound[op.texture as usize] {
            Bound::Texture(state) => state.format,
            _ => unreachable!("a table's texels are never active"),
        }
    }

    /// For an access to an active holder, with its new operands.
    pub(super) fn slots(&self, b: &mut Builder, op: Op, operands: &[Value]) -> Slots {
        let (guard, first, steps): (_, _, SmallVec<[u32; 4]>) = match op {
            Op::Texture(op) => {
                let format = self.format_of(op);
                let level =
                    if op.kind == TextureKind::Load { operands[4] } else { b.constant(Scalar::I32, 0) };
                let numbering = Op::Texture(TextureOp { kind: TextureKind::Number, ..op });
                let number = b.emit(numbering, &[&operands[..4], &[level]].concat(), &[Scalar::U32])[0];
                let channels = format.channels() as u32;
                let stored =
                    |channel| if format.is_blue_first() && channel < 3 { 2 - channel } else { channel };
                let guard = b.with(Pure::Ne, number, u32::MAX.into());
                (guard, b.with(Pure::Mul, number, channels.into()), (0..channels).map(stored).collect())
            }
            Op::Load(place) | Op::Store(place) | Op::Atomic(_, place) => {
                let place = self.function.place(place);
                let (guard, indices, _) = place.split(operands);
                let ty = &self.function.memories[place.memory.index()].ty;
                let is_storage = matches!(
                    Holder::of(self.function, place.memory),
                    Holder::Binding(binding) if matches!(self.setting.entry.bindings()[binding].kind, BindingKind::Storage { .. })
                );
                match Floats::in_type(ty).filter(|_| is_storage) {
                    Some(Floats { least_bytes, .. }) => {
                        let start = b.u32((place.offset() / u64::from(least_bytes)) as u32);
                        let first =
                            indices.iter().zip(place.strides()).fold(start, |sum, (&index, stride)| {
                                let stride = b.u32(stride / least_bytes);
                                b.scaled_sum(index, stride, sum)
                            });
                        (
                            guard,
                            first,
                            (0..place.width).map(|part| part * place.scalar.bytes() / least_bytes).collect(),
                        )
                    }
                    None => (guard, scalar_number(b, ty, place, indices), (0..place.width).collect()),
                }
            }
            _ => unreachable!("only an access has slots"),
        };
        Slots { guard, slots: steps.iter().map(|&step| b.with(Pure::Add, first, step.into())).collect() }
    }

    /// The derivative that passes a store of `value`. An integer format passes it as if it did not round, but not where it
    /// saturates.
    pub(super) fn through_store(&self, b: &mut Builder, op: Op, value: Value, derivative: Value) -> Value {
        let Op::Texture(op) = op else { return derivative };
        let (component, reading) = (self.format_of(op).component(), self.format_of(op).reading());
        if component.is_float() {
            return derivative;
        }
        let signed = u32::from(component.is_signed_integer());
        let most = ((1u64 << (8 * component.bytes() as u32 - signed)) - 1) as f64;
        let [least, most] = match reading {
            Reading::Normalized | Reading::Srgb => [-f64::from(signed), 1.0],
            _ => [-f64::from(signed) * (most + 1.0), most],
        };
        let least = b.number(Scalar::F32, least);
        let tests = [b.pure(Pure::Le, &[least, value]), b.with(Pure::Le, value, most)];
        let (is_held, zero) = (b.pure(Pure::And, &tests), b.number(b.ty(derivative), 0.0));
        b.select(is_held, derivative, zero)
    }
}

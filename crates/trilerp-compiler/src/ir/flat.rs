//! Variables and arrays of scalars that a pass adds to a function.

use super::{
    Argument, Atomic, Builder, Id, Linkage, Memory, MemoryId, Op, Place, PlaceId, Pure, Scalar, Space, Step,
    Type, Value,
};

/// A private scalar. Promote it afterwards.
#[derive(Clone, Copy)]
pub(crate) struct Variable(PlaceId);

impl Variable {
    /// It holds nothing yet.
    pub fn declare(b: &mut Builder, scalar: Scalar) -> Self {
        let memory =
            b.memory(Memory { space: Space::Private, ty: Type::scalar(scalar), linkage: Linkage::Local });
        Self(b.place(Place { memory, steps: Vec::new(), scalar, width: 1 }))
    }

    pub fn new(b: &mut Builder, value: Value) -> Self {
        let variable = Self::declare(b, b.ty(value));
        variable.set(b, value);
        variable
    }

    pub fn get(self, b: &mut Builder) -> Value {
        let (always, scalar) = (b.bool(true), b.function.place(self.0).scalar);
        b.emit(Op::Load(self.0), &[always], &[scalar])[0]
    }

    pub fn set(self, b: &mut Builder, value: Value) {
        let always = b.bool(true);
        b.emit(Op::Store(self.0), &[always, value], &[]);
    }

    /// Replaces it with `op(old, operand)`.
    pub fn update(self, b: &mut Builder, op: Pure, operand: Value) {
        let old = self.get(b);
        let new = b.pure(op, &[old, operand]);
        self.set(b, new);
    }
}

/// An array of scalars. Each access to a buffer adds a bounds check to its guard.
#[derive(Clone, Copy)]
pub(crate) struct FlatArray {
    place: PlaceId,
    pub memory: MemoryId,
    pub scalar: Scalar,
}

impl FlatArray {
    fn of(b: &mut Builder, memory: MemoryId, scalar: Scalar) -> Self {
        let steps = vec![Step::Indexed { stride: scalar.bytes() }];
        Self { place: b.place(Place { memory, steps, scalar, width: 1 }), memory, scalar }
    }

    /// A new one, which holds nothing yet.
    pub fn declare(b: &mut Builder, space: Space, scalar: Scalar, count: u32) -> Self {
        let ty = Type::array(Type::scalar(scalar), Some(count), scalar.bytes());
        let memory = b.memory(Memory { space, ty, linkage: Linkage::Local });
        Self::of(b, memory, scalar)
    }

    /// A new one of zeros. In workgroup memory, a barrier must follow.
    pub fn zeros(b: &mut Builder, space: Space, scalar: Scalar, count: u32) -> Self {
        let array = Self::declare(b, space, scalar, count);
        let always = b.bool(true);
        b.emit(Op::Clear(array.memory), &[always], &[]);
        array
    }

    /// A binding of `array<u32>`, as numbers of four or eight bytes.
    pub fn over(b: &mut Builder, binding: u32, scalar: Scalar, written: bool) -> Self {
        let ty = Type::array(Type::scalar(scalar), None, scalar.bytes());
        let memory = b.shared_memory(Memory {
            space: Space::Buffer { binding, written },
            ty,
            linkage: Linkage::Local,
        });
        Self::of(b, memory, scalar)
    }

    fn guard(self, b: &mut Builder, guard: Value, index: Value) -> Value {
        let Space::Buffer { binding, .. } = b.function.memories[self.memory.index()].space else {
            return guard;
        };
        let operands = [b.argument(Argument::Length(binding)), b.u32(self.scalar.bytes() / 4)];
        let length = b.pure(Pure::Div, &operands);
        let is_inside = b.pure(Pure::Lt, &[index, length]);
        b.pure(Pure::And, &[guard, is_inside])
    }

    pub fn load(self, b: &mut Builder, guard: Value, index: Value) -> Value {
        let guard = self.guard(b, guard, index);
        b.emit(Op::Load(self.place), &[guard, index], &[self.scalar])[0]
    }

    pub fn store(self, b: &mut Builder, guard: Value, index: Value, value: Value) {
        let guard = self.guard(b, guard, index);
        b.emit(Op::Store(self.place), &[guard, index, value], &[]);
    }

    /// A load, an exchange or an update. It gives the old value.
    pub fn atomic(
        self,
        b: &mut Builder,
        atomic: Atomic,
        guard: Value,
        index: Value,
        operands: &[Value],
    ) -> Value {
        let guard = self.guard(b, guard, index);
        b.emit(Op::Atomic(atomic, self.place), &[&[guard, index], operands].concat(), &[self.scalar])[0]
    }
}

impl Builder {
    /// The variable that equals this one, which is declared only if there is none.
    pub fn shared_memory(&mut self, wanted: Memory) -> MemoryId {
        let known = (0..).map(MemoryId).zip(&self.function.memories).find(|(_, memory)| **memory == wanted);
        known.map(|(id, _)| id).unwrap_or_else(|| self.memory(wanted))
    }

    pub fn id(&mut self, id: Id) -> Value {
        self.emit(Op::Id(id), &[], &[Scalar::U32])[0]
    }

    /// `op(value, number)`, with the number in the value's type.
    pub fn with(&mut self, op: Pure, value: Value, number: f64) -> Value {
        let number = self.number_for(op, value, number);
        self.pure(op, &[value, number])
    }

    /// A number in the type that `op` takes after `value`.
    pub fn number_for(&mut self, op: Pure, value: Value, number: f64) -> Value {
        self.number(if matches!(op, Pure::Shl | Pure::Shr) { Scalar::U32 } else { self.ty(value) }, number)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.pure(Pure::Select, &[if_true, if_false, condition])
    }

    /// `a * b + c` of integers.
    pub fn scaled_sum(&mut self, a: Value, b: Value, c: Value) -> Value {
        let product = self.pure(Pure::Mul, &[a, b]);
        self.pure(Pure::Add, &[product, c])
    }

    /// Its bits, the low word first.
    pub fn words(&mut self, value: Value) -> Vec<Value> {
        match self.ty(value) {
            Scalar::Bool => {
                let [one, zero] = [1, 0].map(|bit| self.u32(bit));
                vec![self.select(value, one, zero)]
            }
            ty if ty.bytes() < 8 => vec![self.pure(Pure::Bitcast(Scalar::U32), &[value])],
            _ => {
                let bits = self.pure(Pure::Bitcast(Scalar::U64), &[value]);
                let halves = [bits, self.with(Pure::Shr, bits, 32.0)];
                halves.map(|half| self.pure(Pure::Convert(Scalar::U32), &[half])).into()
            }
        }
    }

    /// The inverse of [`words`](Self::words).
    pub fn join_words(&mut self, words: &[Value], ty: Scalar) -> Value {
        let bits = match *words {
            [word] if ty == Scalar::Bool => return self.with(Pure::Ne, word, 0.0),
            [low, high] => {
                let [low, high] = [low, high].map(|word| self.pure(Pure::Convert(Scalar::U64), &[word]));
                let high = self.with(Pure::Shl, high, 32.0);
                self.pure(Pure::Or, &[low, high])
            }
            _ => words[0],
        };
        self.pure(Pure::Bitcast(ty), &[bits])
    }
}

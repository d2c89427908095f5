//! The sweep back through loads and stores. A load adds to the gradient of the memory, and a store takes that away.

use super::Reverse;
use super::outline::Record;
use super::turns::in_turns;
use crate::Result;
use crate::derivative::Extra;
use crate::differentiate::access::Slots;
use crate::differentiate::partials::Factor;
use crate::differentiate::{Access, Holder, Use};
use crate::ir::{Atomic, Builder, FlatArray, Op, Pure, Scalar, Space, Value};
use crate::transform::rewrite::Renaming;

/// The gradient of what some memory holds.
#[derive(Clone, Copy)]
enum Shadow {
    Variable(FlatArray),
    /// The words of a binding's, and the type that they hold.
    Binding(FlatArray, Scalar),
}

impl Shadow {
    /// The high word first.
    fn words(b: &mut Builder, real: Scalar, slot: Value) -> Vec<Value> {
        let count = real.bytes() / 4;
        let first = b.with(Pure::Mul, slot, count.into());
        (0..count).rev().map(|word| b.with(Pure::Add, first, word.into())).collect()
    }

    /// With `takes`, it leaves zero. If several invocations stored to one slot of a binding, just one gets its gradient.
    fn read(self, b: &mut Builder, mut guard: Value, slot: Value, takes: bool) -> Value {
        match self {
            Self::Variable(array) => {
                let (gradient, zero) = (array.load(b, guard, slot), b.number(array.scalar, 0.0));
                if takes {
                    array.store(b, guard, slot, zero);
                }
                gradient
            }
            Self::Binding(array, real) => {
                let (zero, mut words) = (b.u32(0), Vec::new());
                for index in Self::words(b, real, slot) {
                    let (atomic, operands) =
                        if takes { (Atomic::Exchange, &[zero][..]) } else { (Atomic::Load, &[][..]) };
                    let word = array.atomic(b, atomic, guard, index, operands);
                    guard = b.with(Pure::Ne, word, 0.0);
                    words.insert(0, word);
                }
                b.join_words(&words, real)
            }
        }
    }

    fn add(self, b: &mut Builder, guard: Value, slot: Value, gradient: Value) {
        let old = self.read(b, guard, slot, false);
        let gradient = b.pure(Pure::Convert(b.ty(old)), &[gradient]);
        let sum = b.pure(Pure::Add, &[old, gradient]);
        match self {
            Self::Variable(array) => array.store(b, guard, slot, sum),
            Self::Binding(array, real) => {
                for (index, word) in Self::words(b, real, slot).into_iter().rev().zip(b.words(sum)) {
                    array.atomic(b, Atomic::Exchange, guard, index, &[word]);
                }
            }
        }
    }
}

impl Reverse<'_> {
    pub(super) fn access(
        &self,
        names: &Renaming,
        b: &mut Builder,
        op: Op,
        operands: &[Value],
        access: Access,
    ) -> Result<()> {
        let (subject, Access { holder, kind, values }) = (self.subject, access);
        let Slots { guard, slots } = subject.slots(b, op, operands);
        let is_active = |&(value, _): &(Value, Value)| kind == Use::Store || subject.activity.has(value);
        let parts = Vec::from_iter(values.iter().copied().zip(slots.iter().copied()).filter(is_active));
        // Where each value that is loaded comes from a store.
        let mut guards = vec![guard; parts.len()];
        let (shadow, is_shared) = match holder {
            Holder::Variable(memory) => (
                Shadow::Variable(self.shadows[memory.index()].expect("an active variable has a shadow")),
                subject.function.memories[memory.index()].space == Space::Workgroup,
            ),
            Holder::Binding(binding) => {
                let is_written = subject.setting.entry.bindings()[binding].kind.is_written();
                let is_input = kind == Use::Load && subject.setting.derivative.inputs.contains(&binding);
                for (&(value, slot), from_store) in parts.iter().zip(&mut guards).filter(|_| is_input) {
                    let was_stored = if is_written {
                        self.records[&Record::WasStored(value)].get(b)
                    } else {
                        b.bool(false)
                    };
                    let is_original = b.pure(Pure::Not, &[was_stored]);
                    let (from_input, gradient) =
                        (b.pure(Pure::And, &[guard, is_original]), self.adjoint(b, value));
                    self.terms.add(b, binding, from_input, slot, gradient)?;
                    *from_store = b.pure(Pure::And, &[guard, was_stored]);
                }
                if !is_written {
                    return Ok(());
                }
                let words = subject.array(b, Extra::Adjoint(binding), Scalar::U32);
                (Shadow::Binding(words, subject.real_of(holder)), kind == Use::Load)
            }
        };
        let update = |b: &mut Builder| {
            for (&(value, slot), &guard) in parts.iter().zip(&guards) {
                if kind == Use::Load {
                    let gradient = self.adjoint(b, value);
                    shadow.add(b, guard, slot, gradient);
                } else {
                    let (stored, gradient) =
                        (names.get(b, value), shadow.read(b, guard, slot, kind == Use::Store));
                    let gradient = subject.through_store(b, op, stored, gradient);
                    self.add(b, value, Factor::One, gradient);
                }
            }
        };
        match self.owners.filter(|_| is_shared && kind != Use::Add) {
            Some(owners) => {
                let any = guards.iter().fold(b.bool(false), |any, &guard| b.pure(Pure::Or, &[any, guard]));
                in_turns(b, subject, owners, any, slots[0], update);
            }
            None => update(b),
        }
        Ok(())
    }
}

//! What the invocations of a workgroup do together in the sweep back. Its barriers lie in divergent code, which
//! predication mends.

use crate::differentiate::Subject;
use crate::ir::{Atomic, Builder, Control, FlatArray, Op, Pure, Scalar, Space, Unroll, Value, Values};

fn barrier(b: &mut Builder) {
    b.emit(Op::Barrier, &[], &[]);
}

fn owner_count(subject: &Subject) -> u32 {
    subject.invocations().next_power_of_two()
}

/// For each remainder of a slot's number, one more than the invocation whose turn it is.
pub(super) fn declare_owners(b: &mut Builder, subject: &Subject) -> FlatArray {
    let owners = FlatArray::zeros(b, Space::Workgroup, Scalar::U32, owner_count(subject));
    barrier(b);
    owners
}

/// Does `update` where `guard` holds. Invocations with the same `slot` take turns, so their floats add up in one order.
pub(super) fn in_turns(
    b: &mut Builder,
    subject: &Subject,
    owners: FlatArray,
    guard: Value,
    slot: Value,
    update: impl FnOnce(&mut Builder),
) {
    let (always, free, index) = (b.bool(true), b.u32(0), subject.local_index(b));
    let (own, place) = (b.with(Pure::Add, index, 1.0), b.with(Pure::Rem, slot, owner_count(subject).into()));
    let end = b.open_if(guard);
    let again = b.open(Control::Loop(Values::new(), Unroll::Never)).0;
    owners.atomic(b, Atomic::Update(Pure::Max), always, place, &[own]);
    barrier(b);
    let owner = owners.atomic(b, Atomic::Load, always, place, &[]);
    let has_turn = b.pure(Pure::Eq, &[owner, own]);
    let turn = b.open_if(has_turn);
    update(b);
    owners.atomic(b, Atomic::Exchange, always, place, &[free]);
    b.close_if(turn);
    barrier(b);
    b.jump_if(has_turn, end, &[]);
    b.jump(again, &[]);
    b.close();
    b.close_if(end);
}

/// The largest `u32` of the invocations that are here.
pub(super) fn most_in_workgroup(b: &mut Builder, value: Value) -> Value {
    let (most, always, zero) =
        (FlatArray::declare(b, Space::Workgroup, Scalar::U32, 1), b.bool(true), b.u32(0));
    let steps: [(_, &[Value]); 3] =
        [(Atomic::Exchange, &[zero]), (Atomic::Update(Pure::Max), &[value]), (Atomic::Load, &[])];
    steps.into_iter().fold(zero, |_, (atomic, operands)| {
        let old = most.atomic(b, atomic, always, zero, operands);
        barrier(b);
        old
    })
}

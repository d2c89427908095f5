//! The primal sweep: the kernel itself, which also keeps the records and pushes them on the tape.

use super::Reverse;
use super::outline::Record;
use crate::derivative::{Extra, Phase};
use crate::differentiate::access::Slots;
use crate::differentiate::{Access, Holder, Use};
use crate::ir::{Builder, Construct, Instruction, Jump, Label, Op, Pure, Scalar, Value, Values};
use crate::transform::rewrite::{Pass, Renaming};

struct Primal<'r, 'a> {
    reverse: &'r Reverse<'a>,
    /// A loop that is rerun pushes its inner loops' records only then.
    pushes: bool,
    /// The loop of which it runs one iteration, and the block that this leaves with the next parameters.
    iteration: Option<(&'r Construct, Label)>,
}

impl Reverse<'_> {
    pub(super) fn run_kernel(&self, names: &mut Renaming, b: &mut Builder) {
        names.labels[Label::EXIT.index()] = b.open_block();
        Primal { reverse: self, pushes: true, iteration: None }.region(names, b, &self.subject.function.body);
        b.close();
    }

    /// Runs one iteration of a loop whose parameters are bound, and gives the next ones.
    pub(super) fn run_iteration(
        &self,
        names: &mut Renaming,
        b: &mut Builder,
        construct: &Construct,
    ) -> Values {
        let iteration = Some((construct, b.open_block()));
        Primal { reverse: self, pushes: true, iteration }.region(names, b, &construct.regions[0]);
        b.close().unwrap_or_else(|| names.all(b, &construct.values))
    }

    fn keep(&self, names: &Renaming, b: &mut Builder, values: &[Value]) {
        for &value in values {
            let new = names.get(b, value);
            self.records[&Record::Value(value)].set(b, new);
        }
    }

    fn track_stores(&self, names: &Renaming, b: &mut Builder, instruction: &Instruction) {
        let subject = self.subject;
        let access =
            Access::of(subject.function, instruction).filter(|access| subject.tracks_stores(access.holder));
        let Some(Access { holder: Holder::Binding(binding), kind, values }) = access else { return };
        if !subject.activity.involves(subject.function, instruction) {
            return;
        }
        let (flags, operands) =
            (subject.array(b, Extra::Stored(binding), Scalar::U32), names.all(b, &instruction.operands));
        let Slots { guard, slots } = subject.slots(b, instruction.op, &operands);
        for (&value, slot) in values.iter().zip(slots) {
            if kind == Use::Load {
                let flag = flags.load(b, guard, slot);
                let was_stored = b.with(Pure::Ne, flag, 0.0);
                self.records[&Record::WasStored(value)].set(b, was_stored);
            } else {
                let one = b.u32(1);
                flags.store(b, guard, slot, one);
            }
        }
    }
}

impl Pass for Primal<'_, '_> {
    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        let reverse = self.reverse;
        match instruction.op {
            Op::Link(_) | Op::Id(_) => reverse.recompute(names, b, instruction),
            _ => reverse.subject.rerun(names, b, instruction),
        }
        if reverse.subject.is_recorded(instruction.op) {
            reverse.keep(names, b, &instruction.results);
        }
        reverse.track_stores(names, b, instruction);
    }

    fn construct(&mut self, names: &mut Renaming, b: &mut Builder, construct: &Construct) {
        let reverse = self.reverse;
        if !construct.is_loop() {
            self.copy_construct(names, b, construct);
            if reverse.outline.records_results(construct) && b.is_reachable() {
                reverse.keep(names, b, &construct.values);
            }
            return;
        }
        let (zero, start) = (b.u32(0), reverse.tape.cursor.get(b));
        reverse.records[&Record::Count(construct.label)].set(b, zero);
        let control = names.control(b, &construct.control);
        let (label, parameters) = b.open(control);
        names.labels[construct.label.index()] = label;
        names.bind(&construct.values, &parameters);
        reverse.keep(names, b, &construct.values);
        let pushes = self.pushes;
        if reverse.outline.plan(construct.label).is_rerun {
            // The tape will hold one iteration at a time, and the depth is found as if it did now.
            reverse.tape.cursor.set(b, start);
            self.pushes &= reverse.phase == Phase::Depth;
        }
        self.region(names, b, &construct.regions[0]);
        self.pushes = pushes;
        b.close();
    }

    fn jump(&mut self, names: &mut Renaming, b: &mut Builder, jump: &Jump) {
        let reverse = self.reverse;
        if let Some((construct, end)) = self.iteration.filter(|(construct, _)| jump.target <= construct.label)
        {
            let next =
                names.all(b, if jump.target == construct.label { &jump.values } else { &construct.values });
            return b.jump(end, &next);
        }
        if let Some(count) = reverse.records.get(&Record::Count(jump.target)) {
            if self.pushes {
                reverse.push(b, jump.target);
            }
            let one = b.u32(1);
            count.update(b, Pure::Add, one);
        }
        let values = names.all(b, &jump.values);
        b.jump(names.labels[jump.target.index()], &values);
    }
}

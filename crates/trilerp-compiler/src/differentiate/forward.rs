//! Forward mode: each active value gets a tangent beside it, and each active variable and binding an array of them.

use super::access::{Access, Holder, Slots, Use};
use super::partials::{Factor, add_product, nothing};
use super::{Subject, samples};
use crate::derivative::Extra;
use crate::ir::{
    Atomic, Builder, Construct, Control, FlatArray, Function, Instruction, Jump, Link, Op, Pure, Scalar,
    Space, Value, Values,
};
use crate::transform::rewrite::{Pass, Renaming};

struct Forward<'a> {
    subject: &'a Subject<'a>,
    tangents: Vec<Option<Value>>,
    shadows: Vec<Option<FlatArray>>,
    /// The source's values of each label.
    label_values: Vec<Values>,
}

pub(super) fn add_tangents(subject: &Subject) -> Function {
    let function = subject.function;
    let (mut names, mut b) = Renaming::start(function, true);
    // The source's own barrier, after it clears its workgroup memory, serves these too.
    let shadows = subject.declare_shadows(&mut b);
    let mut forward = Forward {
        subject,
        tangents: vec![None; function.definitions.len()],
        shadows,
        label_values: vec![Values::new(); function.labels as usize],
    };
    forward.region(&mut names, &mut b, &function.body);
    b.finish()
}

impl Forward<'_> {
    fn tangent(&self, b: &mut Builder, value: Value) -> Value {
        self.tangents[value.index()].unwrap_or_else(|| nothing(b, self.subject.function.ty(value)))
    }

    fn add(&mut self, b: &mut Builder, value: Value, factor: Factor, tangent: Value) {
        if self.subject.activity.has(value) {
            let sum = self.tangent(b, value);
            self.tangents[value.index()] = Some(add_product(b, sum, factor, tangent));
        }
    }

    /// The tangents of those `passed` that go to active values of a label.
    fn passing(&self, b: &mut Builder, passed: &[Value], to: &[Value]) -> Values {
        let pairs = passed.iter().zip(to).filter(|&(_, &to)| self.subject.activity.has(to));
        pairs.map(|(&value, _)| self.tangent(b, value)).collect()
    }

    /// Takes what arrives at a label: its own values, and then their tangents.
    fn receive(&mut self, names: &mut Renaming, values: &[Value], arrived: &[Value]) {
        names.bind(values, arrived);
        let active = values.iter().filter(|&&value| self.subject.activity.has(value));
        for (value, &tangent) in active.zip(arrived.iter().skip(values.len())) {
            self.tangents[value.index()] = Some(tangent);
        }
    }

    fn access(&mut self, names: &Renaming, b: &mut Builder, op: Op, operands: &[Value], access: Access) {
        let subject = self.subject;
        let array = match access.holder {
            Holder::Variable(memory) => {
                self.shadows[memory.index()].expect("an active variable has a shadow")
            }
            Holder::Binding(binding) => {
                subject.array(b, Extra::Derivative(binding), subject.real_of(access.holder))
            }
        };
        let Slots { guard, slots } = subject.slots(b, op, operands);
        for (&value, slot) in access.values.iter().zip(slots) {
            if access.kind == Use::Load {
                let tangent = array.load(b, guard, slot);
                self.add(b, value, Factor::One, tangent);
                continue;
            }
            let (stored, tangent) = (names.get(b, value), self.tangent(b, value));
            let tangent = b.pure(Pure::Convert(array.scalar), &[tangent]);
            let tangent = subject.through_store(b, op, stored, tangent);
            match access.kind {
                Use::Add => _ = array.atomic(b, Atomic::Update(Pure::Add), guard, slot, &[tangent]),
                _ => array.store(b, guard, slot, tangent),
            }
        }
    }

    fn texels(&mut self, b: &mut Builder, instruction: &Instruction, operands: &[Value]) {
        for (op, first, results) in samples::blends_of_active_texels(self.subject, instruction) {
            let (zero, unused) = (b.u32(0), b.constant(Scalar::I32, 0));
            let sums =
                [b.u32(self.subject.position(Extra::Derivative(op.texture as usize))), zero, unused, unused];
            let tangents = samples::visit_texels(b, op, operands, first, None, sums);
            results
                .iter()
                .zip(tangents)
                .for_each(|(&result, tangent)| self.add(b, result, Factor::One, tangent));
        }
    }
}

impl Pass for Forward<'_> {
    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        let subject = self.subject;
        let operands = names.all(b, &instruction.operands);
        match instruction.op {
            Op::Link(_) => names.bind(&instruction.results, &operands),
            _ => subject.rerun(names, b, instruction),
        }
        if !subject.activity.involves(subject.function, instruction) {
            return;
        }
        match (instruction.op, Access::of(subject.function, instruction)) {
            (op, Some(access)) => self.access(names, b, op, &operands, access),
            (Op::Clear(memory), _) => {
                let is_private = subject.function.memories[memory.index()].space == Space::Private;
                if let Some(shadow) = self.shadows[memory.index()].filter(|_| is_private) {
                    b.emit(Op::Clear(shadow.memory), &operands, &[]);
                }
            }
            (Op::Link(Link::Lanes(lanes)), _) => {
                let tangent = self.tangent(b, instruction.operands[1]);
                let tangent = subject.across_lanes(b, lanes, operands[2], tangent);
                self.add(b, instruction.results[0], Factor::One, tangent);
            }
            _ => {
                let results = names.all(b, &instruction.results);
                for partial in subject.partials(b, instruction, &operands, &results) {
                    let tangent = self.tangent(b, partial.operand);
                    self.add(b, partial.result, partial.factor, tangent);
                }
                self.texels(b, instruction, &operands);
            }
        }
    }

    fn construct(&mut self, names: &mut Renaming, b: &mut Builder, construct: &Construct) {
        self.label_values[construct.label.index()] = construct.values.clone();
        let mut control = names.control(b, &construct.control);
        if let Control::Loop(initial, _) = &mut control {
            initial.extend(self.passing(b, construct.operands(), &construct.values));
        }
        let (label, parameters) = b.open(control);
        names.labels[construct.label.index()] = label;
        self.receive(names, &construct.values, &parameters);
        for (index, region) in construct.regions.iter().enumerate() {
            if index > 0 {
                b.otherwise();
            }
            self.region(names, b, region);
        }
        self.receive(names, &construct.values, &b.close().unwrap_or_default());
    }

    fn jump(&mut self, names: &mut Renaming, b: &mut Builder, jump: &Jump) {
        let mut values = names.all(b, &jump.values);
        values.extend(self.passing(b, &jump.values, &self.label_values[jump.target.index()]));
        b.jump(names.labels[jump.target.index()], &values);
    }
}

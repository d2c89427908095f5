//! What the sweeps need to know of each construct, and what must be recorded.

use std::ops::Range;

use super::roles::{Role, roles_of};
use crate::analysis::conditions::Origins;
use crate::analysis::loops::Loop;
use crate::differentiate::{Access, Holder, Subject, Use, writes_other_than};
use crate::ir::{Construct, Effect, Instruction, Label, Link, Op, Region, Space, Span, Statement, Value};

/// Something that the primal sweep keeps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Record {
    Value(Value),
    /// The number of the loop's last iteration, from 0.
    Count(Label),
    /// Whether this value was loaded from what the kernel had stored, and not from its input.
    WasStored(Value),
}

/// What a construct holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    /// The outermost label that it jumps to. Outer labels have lower numbers.
    outermost: Option<Label>,
    has_loop: bool,
    /// Whether the sweep back has anything to do in it.
    pub is_active: bool,
    /// Whether invocations must go through it together.
    pub cooperates: bool,
    /// Whether it may do something else if it runs again, or its stores must be undone in order.
    is_stateful: bool,
    /// That of its first active instruction.
    pub span: Option<Span>,
}

pub(super) struct LoopPlan<'a> {
    /// Those that each iteration makes, among [`Outline::records`].
    pub records: Range<usize>,
    pub roles: Vec<Role<'a>>,
    /// Whether no iteration's gradients depend on a later one's. The sweep back then runs the loop forward once more.
    pub is_rerun: bool,
}

pub(super) struct Outline<'a> {
    pub records: Vec<Record>,
    /// This and the next have one for each label.
    pub contents: Vec<Contents>,
    pub loops: Vec<Option<LoopPlan<'a>>>,
    /// Whether one invocation may load an active value that another has stored.
    pub shares_memory: bool,
}

impl Contents {
    fn include(&mut self, other: Self) {
        self.outermost = self.outermost.into_iter().chain(other.outermost).min();
        self.has_loop |= other.has_loop;
        self.is_active |= other.is_active;
        self.cooperates |= other.cooperates;
        self.is_stateful |= other.is_stateful;
        self.span = self.span.or(other.span);
    }
}

impl Subject<'_> {
    pub(super) fn is_recorded(&self, op: Op) -> bool {
        op.effect(self.function) == Effect::Reads || matches!(op, Op::Link(Link::Lanes(_)))
    }

    /// Whether the kernel overwrites this input, so that a load may give the input or something else.
    pub(super) fn tracks_stores(&self, holder: Holder) -> bool {
        matches!(holder, Holder::Binding(binding) if self.rewritten.contains(&binding)
            && self.setting.derivative.inputs.contains(&binding)
            && self.activity.holds(holder))
    }
}

impl<'a> Outline<'a> {
    pub fn new(subject: &Subject<'a>) -> Self {
        let Subject { function, activity, rewritten, .. } = subject;
        let mut variables = function.used_memories().filter(|(_, memory)| memory.space == Space::Workgroup);
        let is_shared = variables.any(|(id, _)| activity.holds(Holder::Variable(id)))
            || rewritten.iter().any(|&binding| activity.holds(Holder::Binding(binding)));
        let labels = function.labels as usize;
        let mut outline = Self {
            records: Vec::new(),
            contents: vec![Contents::default(); labels],
            loops: (0..labels).map(|_| None).collect(),
            shares_memory: is_shared && function.body.count(|instruction| instruction.op == Op::Barrier) > 0,
        };
        outline.region(subject, &Origins::new(function), &function.body);
        outline
    }

    /// Whether some jump leaves it for an outer label.
    pub fn escapes(&self, construct: &Construct) -> bool {
        self.contents[construct.label.index()].outermost.is_some_and(|label| label < construct.label)
    }

    /// Whether its results are recorded, since its loops would have to run to give them.
    pub fn records_results(&self, construct: &Construct) -> bool {
        self.contents[construct.label.index()].has_loop && !construct.is_loop() && !self.escapes(construct)
    }

    pub fn plan(&self, label: Label) -> &LoopPlan<'a> {
        self.loops[label.index()].as_ref().expect("each loop has a plan")
    }

    fn region(&mut self, subject: &Subject<'a>, origins: &Origins<'a>, region: &'a Region) -> Contents {
        let mut contents = Contents::default();
        for statement in &region.statements {
            contents.include(match statement {
                Statement::Instruction(instruction) => self.instruction(subject, instruction),
                Statement::Construct(construct) => self.construct(subject, origins, construct),
            });
        }
        if let Some(jump) = &region.jump {
            let is_active = jump.values.iter().any(|&value| subject.activity.has(value));
            contents.include(Contents { outermost: Some(jump.target), is_active, ..Contents::default() });
        }
        contents
    }

    fn instruction(&mut self, subject: &Subject, instruction: &Instruction) -> Contents {
        let (function, op) = (subject.function, instruction.op);
        let (is_active, access) =
            (subject.activity.involves(function, instruction), Access::of(function, instruction));
        if subject.is_recorded(op) {
            self.records.extend(instruction.results.iter().map(|&result| Record::Value(result)));
        }
        if access.is_some_and(|access| access.kind == Use::Load && subject.tracks_stores(access.holder)) {
            self.records.extend(instruction.results.iter().map(|&result| Record::WasStored(result)));
        }
        let adds_to_output = writes_other_than(function, instruction, &subject.rewritten)
            && (!is_active || access.is_some_and(|access| access.kind == Use::Add));
        let is_mirrored = op == Op::Barrier && self.shares_memory;
        Contents {
            is_active: is_active || is_mirrored,
            cooperates: is_mirrored || is_active && matches!(op, Op::Link(Link::Lanes(_))),
            is_stateful: op.effect(function) != Effect::None && !adds_to_output,
            span: is_active.then_some(instruction.span),
            ..Contents::default()
        }
    }

    fn construct(
        &mut self,
        subject: &Subject<'a>,
        origins: &Origins<'a>,
        construct: &'a Construct,
    ) -> Contents {
        let values = || construct.values.iter().map(|&value| Record::Value(value));
        let mut contents = Contents { has_loop: construct.is_loop(), ..Contents::default() };
        let first = self.records.len() + 1;
        if construct.is_loop() {
            self.records.push(Record::Count(construct.label));
            self.records.extend(values());
        }
        construct.regions.iter().for_each(|region| contents.include(self.region(subject, origins, region)));
        self.contents[construct.label.index()] = contents;
        if self.records_results(construct) {
            self.records.extend(values());
        }
        if let Some(found) = Loop::of(construct) {
            let roles = roles_of(subject, origins, &found);
            let is_rerun = !contents.is_stateful && !roles.iter().any(|role| matches!(role, Role::Recurrent));
            self.loops[construct.label.index()] =
                Some(LoopPlan { records: first..self.records.len(), roles, is_rerun });
        }
        contents
    }
}

//! Reverse mode.
//!
//! The [`primal`] sweep runs the kernel, and keeps in variables the *records*: what cannot be computed again, such as a
//! loop's parameters and loads from memory that changes. The [`sweep`] back then takes each region in turn. It
//! [`replay`]s the region's values from the records, and goes through its statements from last to first.
//!
//! The variables hold a loop's last iteration. The earlier ones go on the [`tape`], unless the loop can be
//! [rerun](outline::LoopPlan::is_rerun).

mod accesses;
mod loops;
mod outline;
mod primal;
mod replay;
mod roles;
mod sweep;
mod tape;
mod terms;
mod turns;

use outline::{Outline, Record};
use rustc_hash::FxHashMap;
use tape::{Frames, Tape};
use terms::Terms;

use super::Subject;
use crate::derivative::{Extra, LoopCost, Phase};
use crate::ir::{Builder, FlatArray, Function, Label, Scalar, Variable};
use crate::transform::rewrite::Renaming;
use crate::{Bound, Result, limits, transform};

/// What the sweeps share.
struct Reverse<'a> {
    subject: &'a Subject<'a>,
    outline: &'a Outline<'a>,
    phase: Phase,
    records: FxHashMap<Record, Variable>,
    tape: Tape<'a>,
    terms: Terms<'a>,
    /// The gradient of each active value, in the region that is being swept.
    adjoints: Vec<Option<Variable>>,
    /// For each label, the gradients of the values that a jump passes to it.
    arriving: Vec<Vec<Option<Variable>>>,
    shadows: Vec<Option<FlatArray>>,
    /// See [`turns`]. Only a kernel whose invocations share active memory has it.
    owners: Option<FlatArray>,
}

pub(super) fn pull_back(subject: &Subject) -> Result<(Function, Vec<LoopCost>)> {
    let Bound::Override(phase) = subject.setting.bound[subject.position(Extra::Phase) as usize] else {
        unreachable!("a launch in reverse mode has a phase")
    };
    let outline = Outline::new(subject);
    // Every record is popped at first. The tape then gets those that survive as dead code is removed.
    let probe = write(subject, &outline, Phase::Depth, None)?;
    let frames =
        Frames::needed_by(&transform::remove_dead_code(transform::promote(&probe, true)), subject, &outline);
    Ok((write(subject, &outline, Phase::ALL[phase as usize], Some(&frames))?, frames.costs(&outline)))
}

/// With no `frames` it writes the probe, which has the work of all phases.
fn write(subject: &Subject, outline: &Outline, phase: Phase, frames: Option<&Frames>) -> Result<Function> {
    let function = subject.function;
    let (mut names, mut b) = Renaming::start(function, true);
    let (names, builder) = (&mut names, &mut b);
    let variable = |b: &mut Builder, record: Record| {
        let zero = b.constant(record.ty(function), 0);
        (record, Variable::new(b, zero))
    };
    let mut reverse = Reverse {
        subject,
        outline,
        phase,
        terms: Terms::start(builder, subject, phase),
        records: outline.records.iter().map(|&record| variable(builder, record)).collect(),
        tape: Tape::start(builder, subject, frames, phase),
        adjoints: vec![None; function.definitions.len()],
        arriving: vec![Vec::new(); function.labels as usize],
        // The source's own barrier, after it clears its workgroup memory, serves these too.
        shadows: subject.declare_shadows(builder),
        owners: outline.shares_memory.then(|| turns::declare_owners(builder, subject)),
    };
    reverse.run_kernel(names, builder);
    if phase == Phase::Depth && frames.is_some() {
        reverse.tape.report_depth(builder, subject);
    } else {
        reverse.sweep(names, builder, &function.body.statements, function.body.jump.as_ref())?;
        reverse.terms.report(builder);
    }
    b.jump(Label::EXIT, &[]);
    limits::check_instructions(b.emitted())?;
    Ok(b.finish())
}

impl Record {
    fn ty(self, function: &Function) -> Scalar {
        match self {
            Self::Value(value) => function.ty(value),
            Self::Count(_) => Scalar::U32,
            Self::WasStored(_) => Scalar::Bool,
        }
    }
}

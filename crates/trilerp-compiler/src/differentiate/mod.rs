//! Forward and reverse mode, in the high IR. The kernel must be inlined, with its variables promoted.
//!
//! A differentiated kernel runs its source again, and so writes only those of the source's bindings that it also reads.
//! [`derivative`](crate::derivative) has the arrays that it takes besides.

mod access;
mod activity;
mod forward;
mod lanes;
mod partials;
mod refusals;
mod reverse;
mod samples;

use access::{Access, Holder, Use};
use activity::Activity;

use crate::derivative::{Derivative, Extra, Findings, Floats, Mode};
use crate::ir::{Builder, FlatArray, Function, Id, Instruction, Scalar, Value};
use crate::transform::rewrite::{Pass, Renaming};
use crate::{Bound, Entry, Result, Target, log, transform};

/// The launch for which a kernel is differentiated.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub entry: &'a Entry,
    pub derivative: &'a Derivative,
    pub bound: &'a [Bound],
    pub workgroup_size: [u32; 3],
    pub target: &'a Target,
}

/// A kernel, and what is known of it.
struct Subject<'a> {
    setting: Setting<'a>,
    function: &'a Function,
    activity: Activity,
    /// The bindings that it reads and writes.
    rewritten: Vec<usize>,
}

pub(crate) fn differentiate(function: &Function, setting: Setting) -> Result<(Function, Findings)> {
    // Dropping a store may leave a load or an atomic's result unused, and so another store needless.
    let mut function = function.clone();
    for _ in 0..2 {
        let kept = [bindings_read(&function), setting.derivative.outputs.clone()].concat();
        function = transform::remove_dead_code(DropWrites { kept }.rewrite(&function, true));
    }
    let function = &transform::hoist_all_invariants(function);
    let mut rewritten = bindings_read(function);
    rewritten.retain(|&binding| setting.entry.bindings()[binding].kind.is_written());
    let subject = Subject { setting, function, activity: Activity::new(function, setting), rewritten };
    refusals::check(&subject)?;

    let (derivative, loops) = match setting.derivative.mode {
        Mode::Forward => (forward::add_tangents(&subject), Vec::new()),
        Mode::Reverse => reverse::pull_back(&subject)?,
    };
    let is_active = |&binding: &usize| subject.activity.holds(Holder::Binding(binding));
    let bindings = setting.entry.bindings();
    let active = (0..bindings.len())
        .filter(|&binding| bindings[binding].kind.is_written())
        .filter(is_active)
        .collect();
    Ok((transform::clean_up(&derivative), Findings { rewritten: subject.rewritten, active, loops }))
}

fn bindings_read(function: &Function) -> Vec<usize> {
    let is_used = used_values(function);
    let mut bindings = Vec::new();
    function.body.for_each_instruction(|instruction| {
        if let Some(Access { holder: Holder::Binding(binding), .. }) = Access::of(function, instruction)
            && instruction.results.iter().any(|result| is_used[result.index()])
            && binding != log::BINDING as usize
            && !bindings.contains(&binding)
        {
            bindings.push(binding);
        }
    });
    bindings
}

fn used_values(function: &Function) -> Vec<bool> {
    let mut is_used = vec![false; function.definitions.len()];
    function.body.walk(&mut |node| node.operands().iter().for_each(|value| is_used[value.index()] = true));
    is_used
}

/// Whether an instruction writes a binding that is not among these.
fn writes_other_than(function: &Function, instruction: &Instruction, kept: &[usize]) -> bool {
    matches!(
        Access::of(function, instruction),
        Some(Access { holder: Holder::Binding(binding), kind, .. }) if kind != Use::Load && !kept.contains(&binding)
    )
}

struct DropWrites {
    kept: Vec<usize>,
}

impl Pass for DropWrites {
    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        if !writes_other_than(names.source, instruction, &self.kept) {
            return names.copy(b, instruction);
        }
        let types = Vec::from_iter(instruction.results.iter().map(|&result| names.source.ty(result)));
        names.bind(&instruction.results, &b.zeros(&types));
    }
}

impl Subject<'_> {
    /// Copies one of the source's instructions, unless it writes what nothing reads.
    fn rerun(&self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        if !writes_other_than(self.function, instruction, &self.rewritten) {
            names.copy(b, instruction);
        }
    }

    fn position(&self, extra: Extra) -> u32 {
        extra.position(self.setting.entry.bindings()) as u32
    }

    /// The type of a holder's derivatives.
    fn real_of(&self, holder: Holder) -> Scalar {
        let floats = match holder {
            Holder::Variable(memory) => Floats::in_type(&self.function.memories[memory.index()].ty),
            Holder::Binding(binding) => Floats::in_binding(&self.setting.entry.bindings()[binding].kind),
        };
        floats.map_or(Scalar::F32, |floats| floats.real)
    }

    fn array(&self, b: &mut Builder, extra: Extra, scalar: Scalar) -> FlatArray {
        let position = self.position(extra);
        FlatArray::over(
            b,
            position,
            scalar,
            self.setting.entry.bindings()[position as usize].kind.is_written(),
        )
    }

    /// An array of zeros for the derivatives of each active variable, by the variable's number.
    fn declare_shadows(&self, b: &mut Builder) -> Vec<Option<FlatArray>> {
        let mut shadows = vec![None; self.function.memories.len()];
        for (id, memory) in
            self.function.used_memories().filter(|&(id, _)| self.activity.holds(Holder::Variable(id)))
        {
            let real = self.real_of(Holder::Variable(id));
            shadows[id.index()] =
                Some(FlatArray::zeros(b, memory.space.clone(), real, memory.ty.scalars as u32));
        }
        shadows
    }

    fn invocations(&self) -> u32 {
        self.setting.workgroup_size.iter().product()
    }

    /// `local_invocation_index`
    fn local_index(&self, b: &mut Builder) -> Value {
        (0..3).rfold(b.u32(0), |outer, axis| match self.setting.workgroup_size[usize::from(axis)] {
            1 => outer,
            side => {
                let (side, id) = (b.u32(side), b.id(Id::Local(axis)));
                b.scaled_sum(outer, side, id)
            }
        })
    }
}

//! The pipeline: from an entry point to a [`Program`], as one list of steps.

#[cfg(test)]
mod filetests;
#[cfg(test)]
mod tests;

use std::mem::take;

use crate::analysis::loops::has_loops;
use crate::derivative::Findings;
use crate::differentiate::{self, Setting};
use crate::ir::{Function, Level, Op, Space, Texel, Unit, verify_unit};
use crate::log::Message;
use crate::program::Schedule;
use crate::transform::Unrolling;
use crate::{
    Bound, Builtins, Entry, Error, Execution, Program, Result, Specialization, Target, legalize, limits,
    lower, sampler, schedule, transform,
};

/// Each step's name, and what it does. A step that does not apply changes nothing.
type Step = (&'static str, fn(&mut Compilation) -> Result<()>);

const STEPS: &[Step] = &[
    // The high IR, in which maths functions and samples are whole.
    ("inline", inline),
    ("approximate", approximate),
    ("promote", promote),
    ("dead-code", dead_code),
    ("simplify", simplify),
    // Unrolling has made indices constant, so more variables can be promoted.
    ("promote", promote),
    ("dead-code", dead_code),
    ("differentiate", differentiate),
    ("hoist", hoist),
    ("stage", stage),
    ("expand", expand),
    // The low IR.
    ("dead-code", dead_code),
    ("simplify", simplify),
    ("promote", promote),
    // Unrolling has made more factors constant.
    ("approximate", approximate),
    ("dead-code", dead_code),
    ("emulate-f64", emulate_f64),
    ("share-loads", share_loads),
    ("merge-checks", merge_checks),
    ("unroll-loads", unroll_loads),
    ("texture-cache", texture_cache),
    // From invocations to the target's threads.
    ("grid", grid),
    ("predicate", predicate),
    ("emulate-subgroups", emulate_subgroups),
    ("vectorize", vectorize),
    ("coarsen", coarsen),
    ("whole-words", whole_words),
    // No later step moves a load, so its bounds check may now rest on the branches around it.
    ("version-loops", version_loops),
    ("narrow", narrow),
    ("hide-wrapping-counters", hide_wrapping_counters),
    ("insert-barriers", insert_barriers),
    ("dead-code", dead_code),
];

/// What precedes the first step.
const LOWER: &str = "lower";

/// A kernel of so many instructions that also loops may take every register, and leave too few threads to hide
/// the latency of memory. It gets a budget with which a multiprocessor holds so many threads.
const HEAVY_INSTRUCTIONS: usize = 2000;
const LEAST_RESIDENT_THREADS: u32 = 512;

/// A kernel on its way through the steps.
struct Compilation<'a> {
    unit: Unit,
    level: Level,
    builtins: Builtins,
    /// An exported function has none.
    workgroup_size: Option<[u32; 3]>,
    /// With the compiler's own choices in its tuning, once they are made.
    specialization: Specialization,
    target: &'a Target,
    schedule: Schedule,
    /// Whether it has a loop of its own that was not unrolled. The library's are short.
    has_own_loops: bool,
    has_hoisted_loads: bool,
    has_merged_checks: bool,
    /// The entry point, until its derivative has been taken.
    to_differentiate: Option<&'a Entry>,
    findings: Findings,
}

fn inline(c: &mut Compilation) -> Result<()> {
    let keeps_calls = c.optimizes() && c.target.has_calls && c.to_differentiate.is_none();
    let budget = keeps_calls.then(|| c.specialization.tuning.growth_budget());
    c.unit = transform::inline(&c.unit, c.optimizes(), budget)?;
    c.has_own_loops = c.has_loops();
    Ok(())
}

fn approximate(c: &mut Compilation) -> Result<()> {
    if c.specialization.fast_math && c.target.has_approximate_maths && c.to_differentiate.is_none() {
        let fold = c.optimizes();
        c.unit.map_functions(|function| transform::approximate_maths(&function, fold));
    }
    Ok(())
}

fn promote(c: &mut Compilation) -> Result<()> {
    let fold = c.optimizes();
    c.unit.map_functions(|function| match function.bytes_in(&Space::Private) {
        0 => function,
        _ => transform::promote(&function, fold),
    });
    Ok(())
}

fn dead_code(c: &mut Compilation) -> Result<()> {
    if c.optimizes() {
        c.unit.map_functions(transform::remove_dead_code);
        transform::remove_dead_callees(&mut c.unit);
    }
    Ok(())
}

fn simplify(c: &mut Compilation) -> Result<()> {
    if c.optimizes() {
        let is_engine = c.builtins == Builtins::Engine && c.level == Level::High;
        let unrolling = if is_engine { Unrolling::Engine } else { Unrolling::User };
        c.unit.map_functions(|function| transform::simplify(&function, unrolling));
        c.has_own_loops &= c.has_loops();
    }
    Ok(())
}

fn differentiate(c: &mut Compilation) -> Result<()> {
    let Some((entry, workgroup_size)) = c.to_differentiate.take().zip(c.workgroup_size) else {
        return Ok(());
    };
    let Some(derivative) = entry.derivative() else { return Ok(()) };
    let setting =
        Setting { entry, derivative, bound: &c.specialization.bindings, workgroup_size, target: c.target };
    (c.unit.kernel, c.findings) = differentiate::differentiate(&c.unit.kernel, setting)?;
    approximate(c)
}

fn hoist(c: &mut Compilation) -> Result<()> {
    if c.optimizes() {
        c.unit.map_functions(transform::hoist_invariants);
    }
    Ok(())
}

/// A staged kernel is put on its grid here, since the tile is filled before any invocation starts.
fn stage(c: &mut Compilation) -> Result<()> {
    let Some(size) = c.workgroup_size else { return Ok(()) };
    c.specialization.tuning.packs_stores = schedule::packs_stores(&c.unit, c.target, &c.specialization);
    if let Some(stage) = schedule::Stage::find(&c.unit, c.target, &c.specialization).filter(|_| size[1] > 1) {
        c.specialization.tuning.tile = Some(stage.shape);
        c.schedule = schedule::for_tile(stage.shape, c.specialization.tuning.packs_stores);
        let staged = schedule::place_on_grid(
            &c.unit.kernel,
            size,
            c.schedule,
            Some(&stage),
            &c.specialization,
            c.target,
        );
        c.unit.kernel = transform::remove_dead_code(staged);
    }
    Ok(())
}

fn expand(c: &mut Compilation) -> Result<()> {
    c.unit = sampler::expand(&c.unit, &c.specialization, c.target)?;
    c.level = Level::Low;
    Ok(())
}

fn emulate_f64(c: &mut Compilation) -> Result<()> {
    if !c.target.has_f64 && c.builtins == Builtins::Engine {
        c.unit = sampler::emulate_f64(&c.unit)?;
    }
    Ok(())
}

fn share_loads(c: &mut Compilation) -> Result<()> {
    if c.optimizes() {
        c.unit.map_functions(|function| transform::share_loads(&function));
    }
    Ok(())
}

fn merge_checks(c: &mut Compilation) -> Result<()> {
    // On a CPU's vectors, a check only joins the load's mask.
    if c.optimizes() && !matches!(c.target.execution, Execution::Vectors(_)) {
        c.unit.map_functions(|function| {
            let merged = transform::merge_checks(&function);
            c.has_merged_checks |= merged.is_some();
            merged.unwrap_or(function)
        });
    }
    Ok(())
}

fn unroll_loads(c: &mut Compilation) -> Result<()> {
    if c.optimizes() && c.target.hoists_loads && !c.is_staged() {
        c.unit.map_functions(|function| {
            let unrolled = transform::unroll_with_hoisted_loads(&function);
            c.has_hoisted_loads |= unrolled.is_some();
            unrolled.map_or(function, transform::remove_dead_code)
        });
    }
    Ok(())
}

fn texture_cache(c: &mut Compilation) -> Result<()> {
    let bindings = &c.specialization.bindings;
    c.unit.map_functions(|function| legalize::use_texture_cache(&function, bindings).unwrap_or(function));
    Ok(())
}

fn grid(c: &mut Compilation) -> Result<()> {
    if c.is_staged() {
        return Ok(());
    }
    c.schedule = schedule::choose(&c.unit, c.workgroup_size, c.target, &c.specialization);
    // A stencil has enough loads in flight, and coarsening would put a mask back on each.
    if c.has_merged_checks
        && c.specialization.tuning.copies.is_none()
        && let Schedule::Regrouped { copies, .. } = &mut c.schedule
    {
        *copies = 1;
    }
    if let Some(size) = c.workgroup_size {
        c.unit.kernel =
            schedule::place_on_grid(&c.unit.kernel, size, c.schedule, None, &c.specialization, c.target);
    }
    Ok(())
}

fn predicate(c: &mut Compilation) -> Result<()> {
    if c.schedule == Schedule::Workgroups
        && let Some(masked) = legalize::mask_divergent_cooperation(&c.unit.kernel, c.target)
    {
        c.unit.kernel = masked;
    }
    Ok(())
}

fn emulate_subgroups(c: &mut Compilation) -> Result<()> {
    if !c.target.has_subgroups
        && let Some(size) = c.workgroup_size
        && let Some(emulated) = legalize::emulate_subgroups(&c.unit.kernel, size.iter().product(), c.target)
    {
        c.unit.kernel = emulated;
    }
    Ok(())
}

fn vectorize(c: &mut Compilation) -> Result<()> {
    if let Execution::Vectors(lanes) = c.target.execution {
        c.unit.kernel = legalize::vectorize(&c.unit.kernel, c.schedule, c.workgroup_size, lanes);
        c.unit.callees = c.unit.callees.iter().map(legalize::vectorize_callee).collect();
    }
    Ok(())
}

fn coarsen(c: &mut Compilation) -> Result<()> {
    let has_vectors = matches!(c.target.execution, Execution::Vectors(_));
    if let Schedule::Regrouped { copies: copies @ 2.., .. } = c.schedule {
        if !has_vectors {
            c.unit.kernel = legalize::mask_copies(&c.unit.kernel);
        }
        c.unit.kernel = schedule::coarsen(&c.unit.kernel, copies, has_vectors)?;
    }
    if !has_vectors {
        c.unit.map_functions(schedule::settle_shortcuts);
    }
    Ok(())
}

fn whole_words(c: &mut Compilation) -> Result<()> {
    if c.specialization.tuning.packs_stores {
        c.unit.map_functions(|function| legalize::store_whole_words(&function));
    }
    Ok(())
}

fn version_loops(c: &mut Compilation) -> Result<()> {
    if c.optimizes() {
        c.unit.map_functions(|function| transform::version_loops(&function).unwrap_or(function));
    }
    Ok(())
}

fn narrow(c: &mut Compilation) -> Result<()> {
    if c.optimizes() {
        // The lanes that pad a block's last vector have ids too.
        let lanes = if let Execution::Vectors(lanes) = c.target.execution { lanes } else { 1 };
        let size = c.workgroup_size.filter(|_| c.schedule == Schedule::Workgroups);
        let threads = size.map(|size| size.iter().product::<u32>().next_multiple_of(lanes));
        c.unit.map_functions(|function| transform::narrow(&function, threads));
    }
    Ok(())
}

fn hide_wrapping_counters(c: &mut Compilation) -> Result<()> {
    // An exported function has no argument to hide behind.
    if c.target.execution == Execution::Threads && c.workgroup_size.is_some() {
        c.unit.map_functions(legalize::hide_wrapping_counters);
    }
    Ok(())
}

fn insert_barriers(c: &mut Compilation) -> Result<()> {
    if c.target.serializes_threads {
        c.unit.kernel = legalize::insert_barriers(take(&mut c.unit.kernel));
    }
    Ok(())
}

/// The names that [`Entry::compile_observed`] gives, in order. Some come more than once.
pub fn step_names() -> impl Iterator<Item = &'static str> {
    [LOWER].into_iter().chain(STEPS.iter().map(|&(name, _)| name))
}

impl Entry {
    /// Compiles it for these bindings on this target.
    pub fn compile(&self, specialization: &Specialization, target: &Target) -> Result<Program> {
        self.compile_observed(specialization, target, |_, _| {})
    }

    /// Its high IR with the calls inlined and nothing else done, and its workgroup size.
    pub fn high_ir(&self, bound: &[Bound], subgroup_width: u32) -> Result<(Function, [u32; 3])> {
        let options = lower::Options { bound, subgroup_width, checks: false, fold: false };
        limits::on_large_stack(|| {
            let lowered = lower::entry_point(self, options, sampler::expand_maths)?;
            Ok((
                transform::inline(&lowered.unit, false, None)?.kernel,
                lowered.workgroup_size.unwrap_or([1; 3]),
            ))
        })
    }

    /// Compiles it, showing `observe` the IR after each step.
    pub fn compile_observed(
        &self,
        specialization: &Specialization,
        target: &Target,
        mut observe: impl FnMut(&'static str, &Unit) + Send,
    ) -> Result<Program> {
        // Differentiation needs variables promoted, and so takes the optimised kernel.
        let is_differentiated = self.derivative().is_some();
        let optimize = is_differentiated || specialization.optimize && !target.checks;
        let specialization = &Specialization { optimize, ..specialization.clone() };
        let options = lower::Options {
            bound: &specialization.bindings,
            subgroup_width: target.subgroup_width,
            checks: target.checks && !is_differentiated,
            fold: optimize,
        };
        limits::on_large_stack(|| {
            let lowered = lower::entry_point(self, options, sampler::expand_maths)?;
            let mut specialization = specialization.clone();
            specialization.tuning.has_square_vectors =
                schedule::has_square_vectors(&lowered.unit, lowered.workgroup_size, target, &specialization);
            let specialization = &specialization;
            let mut compilation =
                Compilation::new(lowered.unit, lowered.workgroup_size, specialization, target);
            compilation.builtins = self.module().builtins();
            compilation.to_differentiate = is_differentiated.then_some(self);
            let lowering: Step = (LOWER, |_| Ok(()));
            for &(name, step) in [&lowering].into_iter().chain(STEPS) {
                step(&mut compilation)?;
                // Tests verify after each step, so that a fault names its pass.
                if cfg!(debug_assertions) {
                    compilation.verify(name)?;
                }
                observe(name, &compilation.unit);
            }
            compilation.verify("the last step")?;
            compilation.finish(self, lowered.messages)
        })
    }
}

impl<'a> Compilation<'a> {
    fn new(
        unit: Unit,
        workgroup_size: Option<[u32; 3]>,
        specialization: &Specialization,
        target: &'a Target,
    ) -> Self {
        Self {
            unit,
            level: Level::High,
            builtins: Builtins::Standard,
            workgroup_size,
            specialization: specialization.clone(),
            target,
            schedule: Schedule::Workgroups,
            has_own_loops: false,
            has_hoisted_loads: false,
            has_merged_checks: false,
            to_differentiate: None,
            findings: Findings::default(),
        }
    }

    fn optimizes(&self) -> bool {
        self.specialization.optimize
    }

    fn is_staged(&self) -> bool {
        self.specialization.tuning.tile.is_some()
    }

    fn has_loops(&self) -> bool {
        self.unit.functions().any(|function| has_loops(&function.body))
    }

    fn verify(&self, step: &str) -> Result<()> {
        verify_unit(&self.unit, self.level).map_err(|problem| {
            Error::internal(format!("a fault in trilerp: the IR is invalid after {step}: {problem}"))
        })
    }

    /// The threads for which a multiprocessor's registers must suffice.
    fn least_resident_threads(&self) -> Option<u32> {
        let register_file = self.target.register_file?;
        let is_heavy = self.has_own_loops && self.unit.count_inlined(|_, _| true) >= HEAVY_INSTRUCTIONS;
        match self.specialization.tuning.registers {
            Some(registers) => Some(register_file / (registers / 8 * 8)),
            // With no budget, NVRTC saves registers by sinking the loads that were hoisted.
            None => (is_heavy || self.has_hoisted_loads).then_some(LEAST_RESIDENT_THREADS),
        }
    }

    fn finish(self, entry: &Entry, messages: Vec<Message>) -> Result<Program> {
        let module = entry.module();
        let least_resident_threads = self.least_resident_threads();
        let Self { unit, specialization, target, schedule, .. } = self;
        limits::check_private_bytes(unit.bytes_in(&Space::Private))?;
        let resources = match target.has_pointers {
            true => Vec::new(),
            false => legalize::list_resources(&unit, &specialization.bindings)?,
        };
        let (slots, argument_bytes) = legalize::lay_out_arguments(&unit, &resources, target.reorders_floats);
        let varying = match target.execution {
            Execution::Vectors(_) => unit
                .functions()
                .map(|function| legalize::varying_values(function, schedule))
                .collect::<Result<_>>()?,
            _ => Vec::new(),
        };
        let workgroup_size = self.workgroup_size.unwrap_or([1; 3]);
        let iterations = specialization.tuning.iterations;
        legalize::check_support(&unit, schedule.threads(workgroup_size), argument_bytes, target)?;
        Ok(Program {
            reads_texels: !specialization.tuning.reads_in_rows && loads_texels(&unit),
            has_free_block_size: schedule != Schedule::Workgroups
                && specialization.tuning.tile.is_none()
                && specialization.tuning.block_threads.is_none(),
            least_resident_threads,
            tuning: specialization.tuning,
            entry_point: entry.name().to_owned(),
            inlined_instructions: unit.count_inlined(|_, _| true) * iterations.unwrap_or(1) as usize,
            function: unit.kernel,
            callees: unit.callees,
            has_own_loops: self.has_own_loops && iterations.is_none(),
            execution: target.execution,
            varying,
            module: module.clone(),
            slots_by_argument: slots.iter().map(|&slot| (slot.argument, slot)).collect(),
            slots,
            argument_bytes,
            workgroup_size,
            resources,
            messages,
            fast_math: specialization.fast_math,
            subgroup_width: target.subgroup_width,
            schedule,
            grid: specialization.grid,
            findings: entry.derivative().map(|_| self.findings),
        })
    }
}

fn loads_texels(unit: &Unit) -> bool {
    unit.count(|_, instruction| matches!(instruction.op, Op::Texel(Texel::Load { .. }))) > 0
}

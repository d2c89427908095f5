//! Loop-invariant code motion, for what is costly: samples, maths functions, divisions and loads.
//!
//! Cheap arithmetic moves only where those need it. A back end can hoist the rest, and knows what a register costs.
//! This works best on the high IR, where a sample or a maths function is one instruction with no branch.

use std::mem::take;

use rustc_hash::FxHashSet;

use crate::analysis::loops::Loop;
use crate::ir::{Construct, Control, Function, Instruction, Op, Pure, Region, Space, Statement, Value};

/// A longer loop is short of registers already.
const MAX_INSTRUCTIONS: usize = 256;
/// The most results of costly instructions that stay live through one loop.
const MAX_SCALARS: usize = 16;

/// Gives the values whose instructions should leave a construct, if it is a loop.
type Choice = fn(&Function, &Construct) -> Option<FxHashSet<Value>>;

pub(crate) fn hoist_invariants(function: Function) -> Function {
    hoist(function, choose)
}

/// Moves all that can move, from every branch. Its gradient is then summed in a register, and passed on once.
pub(crate) fn hoist_all_invariants(function: Function) -> Function {
    hoist(function, |function, construct| {
        let (found, mut candidates) = (Loop::of(construct)?, Vec::new());
        found.body.for_each_instruction(|instruction| candidates.push(instruction));
        Some(
            invariants_among(function, &found, candidates)
                .iter()
                .flat_map(|each| &each.results)
                .copied()
                .collect(),
        )
    })
}

fn hoist(mut function: Function, choose: Choice) -> Function {
    let mut body = take(&mut function.body);
    hoist_within(&function, &mut body, choose);
    function.body = body;
    function
}

/// Inner loops go first, so that what leaves one can leave the next.
fn hoist_within(function: &Function, region: &mut Region, choose: Choice) {
    for mut statement in take(&mut region.statements) {
        if let Statement::Construct(construct) = &mut statement {
            construct.regions.iter_mut().for_each(|inner| hoist_within(function, inner, choose));
            if let Some(chosen) = choose(function, construct) {
                extract(&mut construct.regions[0], &chosen, &mut region.statements);
            }
        }
        region.statements.push(statement);
    }
}

fn is_costly(function: &Function, instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Load(place) => {
            let space = &function.memories[function.place(place).memory.index()].space;
            matches!(space, Space::Buffer { .. })
                || instruction.operands.iter().any(|&value| function.constant(value).is_none())
        }
        Op::Pure(op) => {
            matches!(op, Pure::Div | Pure::Rem | Pure::Sqrt | Pure::Sin | Pure::Cos | Pure::Exp2 | Pure::Log2)
        }
        op => op.is_high(),
    }
}

/// Lists the instructions that each whole iteration runs. In a block, those end at the first branch or loop.
fn list_unconditional<'a>(statements: &'a [Statement], list: &mut Vec<&'a Instruction>) {
    for statement in statements {
        match statement {
            Statement::Instruction(instruction) => list.push(instruction),
            Statement::Construct(Construct { control: Control::Block, regions, .. }) => {
                let inner = &regions[0].statements;
                let first_construct = inner.iter().position(|each| matches!(each, Statement::Construct(_)));
                list_unconditional(first_construct.map_or(&inner[..], |last| &inner[..=last]), list);
            }
            Statement::Construct(_) => {}
        }
    }
}

fn invariants_among<'a>(
    function: &Function,
    found: &Loop,
    mut candidates: Vec<&'a Instruction>,
) -> Vec<&'a Instruction> {
    let mut variant = found.defined_values();
    candidates.retain(|instruction| {
        let is_invariant = instruction.op.may_speculate(function)
            && !instruction.operands.iter().any(|value| variant.contains(value));
        if is_invariant {
            instruction.results.iter().for_each(|result| _ = variant.remove(result));
        }
        is_invariant
    });
    candidates
}

fn choose(function: &Function, construct: &Construct) -> Option<FxHashSet<Value>> {
    let found = Loop::of(construct)
        .filter(|found| !construct.stays_rolled() && found.body.count(|_| true) <= MAX_INSTRUCTIONS)?;
    let mut candidates = Vec::new();
    list_unconditional(&found.body.statements, &mut candidates);
    let invariants = invariants_among(function, &found, candidates);

    let mut chosen = FxHashSet::default();
    let mut scalars = 0;
    for instruction in invariants.into_iter().rev() {
        if !instruction.results.iter().any(|result| chosen.contains(result)) {
            if !is_costly(function, instruction) || scalars + instruction.results.len() > MAX_SCALARS {
                continue;
            }
            scalars += instruction.results.len();
        }
        chosen.extend(instruction.results.iter().chain(&instruction.operands));
    }
    Some(chosen)
}

/// Moves the instructions that define `chosen` to the end of `hoisted`, in order.
fn extract(region: &mut Region, chosen: &FxHashSet<Value>, hoisted: &mut Vec<Statement>) {
    for mut statement in take(&mut region.statements) {
        let is_chosen = match &mut statement {
            Statement::Instruction(instruction) => {
                instruction.results.iter().any(|result| chosen.contains(result))
            }
            Statement::Construct(construct) => {
                construct.regions.iter_mut().for_each(|inner| extract(inner, chosen, hoisted));
                false
            }
        };
        if is_chosen { hoisted.push(statement) } else { region.statements.push(statement) }
    }
}

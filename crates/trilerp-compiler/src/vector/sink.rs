//! Moves arithmetic that only cold code needs into that code, so that it costs the usual path no time and no register.

use smallvec::SmallVec;

use super::dominators::{immediate_dominators, predecessors};
use super::{Function, Instruction, Op, Value};

/// An instruction is copied into no more cold regions than this.
const MOST_COPIES: usize = 3;

/// The first blocks of the cold regions that use a value, or `None` if it is needed elsewhere too.
type Users = Option<SmallVec<[usize; MOST_COPIES]>>;

/// Whether it gives the same result wherever it runs.
fn is_movable(op: Op) -> bool {
    !op.has_effect() && !matches!(op, Op::Load(_) | Op::LoadPieces(_))
}

/// For each block, the first of the cold blocks that dominate it without a break.
fn cold_regions(function: &Function) -> Vec<Option<usize>> {
    let mut regions = vec![None; function.blocks.len()];
    for (block, parent) in immediate_dominators(&predecessors(function)).into_iter().enumerate() {
        regions[block] = function.blocks[block].is_cold.then(|| regions[parent].unwrap_or(block));
    }
    regions
}

fn note(users: &mut [Users], values: &[Value], region: Option<usize>) {
    for value in values {
        match (&mut users[value.index()], region) {
            (Some(regions), Some(region)) if regions.contains(&region) => {}
            (Some(regions), Some(region)) if regions.len() < MOST_COPIES => regions.push(region),
            (users, _) => *users = None,
        }
    }
}

pub(super) fn sink_into_cold_code(function: &mut Function) {
    let regions = cold_regions(function);
    let mut users: Vec<Users> = vec![Some(SmallVec::new()); function.definitions.len()];
    // For each region, what it gains, the last first.
    let mut sunk = vec![Vec::<Instruction>::new(); function.blocks.len()];
    for (block, &region) in function.blocks.iter_mut().zip(&regions).rev() {
        note(&mut users, block.exit.operands(), region);
        block.instructions.reverse();
        block.instructions.retain(|instruction| {
            let may_move = region.is_none() && is_movable(instruction.op);
            let Some(targets) = may_move.then(|| users[instruction.results[0].index()].clone()).flatten()
            else {
                note(&mut users, &instruction.operands, region);
                return true;
            };
            for target in targets {
                note(&mut users, &instruction.operands, Some(target));
                sunk[target].push(instruction.clone());
            }
            false
        });
        block.instructions.reverse();
    }

    // Each region's copies get values of their own.
    let mut renamed = rustc_hash::FxHashMap::default();
    for (index, (block, sunk)) in function.blocks.iter_mut().zip(sunk).enumerate() {
        let Some(region) = regions[index] else { continue };
        let copies = sunk.len();
        block.instructions.splice(..0, sunk.into_iter().rev());
        for copy in &mut block.instructions[..copies] {
            function.definitions.push(function.definitions[copy.results[0].index()]);
            let own = Value(function.definitions.len() as u32 - 1);
            renamed.insert((region, std::mem::replace(&mut copy.results[0], own)), own);
        }
        let operands = block.instructions.iter_mut().flat_map(|instruction| &mut instruction.operands);
        for operand in operands.chain(block.exit.operands_mut()) {
            *operand = renamed.get(&(region, *operand)).copied().unwrap_or(*operand);
        }
    }
}

//! An interpreter of the vector IR, for tests. It is simple and slow.
//!
//! It fails where the IR breaks a promise that a back end may rely on: where an access may touch a byte that is not
//! the launch's, or an operand is out of its operation's range.

mod memory;

use trilerp_compiler::ir::{Pure, Scalar, meaning};
use trilerp_compiler::vector::{Access, Exit, Function, Instruction, Op, Transfer, Unit, Value, scratch};
use trilerp_compiler::{Error, Result};

use crate::Launch;
use memory::{Memories, POISON, SCRATCH};

/// The bits of each lane. A scalar has its bits in all of them.
type Lanes = [u64; 16];

/// Of sixteen words.
const VECTOR_BYTES: usize = 64;

fn bytes_of(words: Lanes) -> [u8; VECTOR_BYTES] {
    std::array::from_fn(|byte| words[byte / 4].to_le_bytes()[byte % 4])
}

fn words_of(bytes: [u8; VECTOR_BYTES]) -> Lanes {
    std::array::from_fn(|word| u32::from_le_bytes(bytes.as_chunks().0[word]).into())
}

/// A broken promise.
type Checked<T> = std::result::Result<T, String>;

/// Runs these blocks in turn. `unit` was made from the launch's program.
pub fn run(unit: &Unit, launch: Launch, blocks: impl Iterator<Item = u64>) -> Result<()> {
    let mut machine =
        Machine { unit, memories: Memories::new(unit, launch.arguments, launch.space, launch.is_cancelled) };
    let constants = |function: &Function| {
        Vec::from_iter(function.definitions.iter().map(|definition| [definition.constant.unwrap_or(0); 16]))
    };
    let mut frames = Vec::from_iter(unit.functions.iter().map(constants));
    for block in blocks {
        machine.memories.start_block(launch.geometry.block_at(block));
        let outcome = machine.call(&mut frames);
        outcome
            .map_err(|problem| Error::internal(format!("a fault in trilerp: in the vector IR, {problem}")))?;
    }
    Ok(())
}

struct Machine<'a> {
    unit: &'a Unit,
    memories: Memories<'a>,
}

fn ensure(condition: bool, problem: &str) -> Checked<()> {
    if condition { Ok(()) } else { Err(problem.to_owned()) }
}

impl Machine<'_> {
    /// Runs the function whose values are the last of `frames`. Its callees' are before it.
    fn call(&mut self, frames: &mut [Vec<Lanes>]) -> Checked<()> {
        let (values, callees) = frames.split_last_mut().expect("a unit has a kernel");
        let function = &self.unit.functions[callees.len()];
        let mut block = &function.blocks[0];
        loop {
            for instruction in &block.instructions {
                match instruction.op {
                    Op::Call(callee) => self.call(&mut callees[..=callee as usize])?,
                    op => self
                        .execute(function, instruction, values)
                        .map_err(|problem| format!("`{op}` {problem}"))?,
                }
            }
            block = match &block.exit {
                Exit::Return => return Ok(()),
                Exit::Branch(condition, targets) => {
                    &function.blocks[targets[usize::from(values[condition.index()][0] == 0)].index()]
                }
                Exit::Jump(target, passed) => {
                    let target = &function.blocks[target.index()];
                    let passed = Vec::from_iter(passed.iter().map(|value| values[value.index()]));
                    target.parameters.iter().zip(passed).for_each(|(to, lanes)| values[to.index()] = lanes);
                    target
                }
            };
        }
    }

    fn execute(
        &mut self,
        function: &Function,
        instruction: &Instruction,
        values: &mut [Lanes],
    ) -> Checked<()> {
        let Instruction { op, operands, results } = instruction;
        let count = self.unit.lanes as usize;
        let [a, b, c] =
            [0, 1, 2].map(|index| operands.get(index).map_or([0; 16], |value| values[value.index()]));
        let ty = operands.first().map_or(Scalar::U64, |&value| function.ty(value).lane);
        let is_vector = results.first().is_some_and(|&value| function.ty(value).is_vector);
        let each = |lane: &dyn Fn(usize) -> u64| match is_vector {
            true => std::array::from_fn(|k| if k < count { lane(k) } else { 0 }),
            false => [lane(0); 16],
        };
        let apply =
            |op, operands: &[u64]| meaning::evaluate(op, ty, operands).expect("the verifier has typed it");
        let table = |index: u32, k: usize| self.unit.tables[index as usize][k];
        let result_bytes = || function.ty(results[0]).lane.bytes();
        let result = match *op {
            Op::Pure(op) => {
                if matches!(op, Pure::Shl | Pure::Shr) {
                    ensure(b[..count].iter().all(|&by| by < u64::from(8 * ty.bytes())), "shifts too far")?;
                }
                each(&|k| apply(op, &[a[k], b[k], c[k]]))
            }
            Op::Least => each(&|k| if apply(Pure::Lt, &[a[k], b[k]]) != 0 { a[k] } else { b[k] }),
            Op::Most => each(&|k| if apply(Pure::Lt, &[b[k], a[k]]) != 0 { a[k] } else { b[k] }),
            Op::Truncate(to) => each(&|k| apply(Pure::Convert(to), &[a[k]])),
            Op::TrailingZeros => {
                ensure(a[0] != 0, "finds no set bit")?;
                each(&|_| a[0].trailing_zeros().into())
            }
            Op::Splat | Op::FirstLane => [a[0]; 16],
            Op::MaskBits => each(&|_| (0..count).map(|k| a[k] << k).sum()),
            Op::LowWords => each(&|k| a[k] & 0xffff_ffff),
            Op::HighWords => each(&|k| a[k] >> 32),
            Op::JoinWords => each(&|k| a[k] | b[k] << 32),
            Op::Table(index) => each(&|k| table(index, k).into()),
            Op::Permute(index) => each(&|k| match table(index, k) as usize {
                from if from < count => a[from],
                from => b[..count][from - count],
            }),
            Op::Shuffle => {
                ensure(b[..count].iter().all(|&from| from < count as u64), "names a lane that there is not")?;
                each(&|k| a[b[k] as usize])
            }
            Op::PickWords => each(&|k| [b, c].as_flattened()[a[k] as usize % 32]),
            Op::PickBytes => {
                let (sources, count) = ([b, c].map(bytes_of), VECTOR_BYTES * (operands.len() - 1));
                words_of(bytes_of(a).map(|index| sources.as_flattened()[usize::from(index) % count]))
            }
            Op::LoadPieces(length) => {
                let mut bytes = [POISON; VECTOR_BYTES];
                for (part, address) in bytes.chunks_mut(VECTOR_BYTES / operands.len()).zip(operands) {
                    for (byte, address) in part[..length.into()].iter_mut().zip(values[address.index()][0]..)
                    {
                        *byte = self.memories.load(address, 1)? as u8;
                    }
                }
                words_of(bytes)
            }
            Op::StorePieces(length) => {
                let bytes = bytes_of(values[operands[4].index()]);
                for (quarter, address) in bytes.chunks(VECTOR_BYTES / 4).zip(operands) {
                    for (&byte, address) in quarter[..length.into()].iter().zip(values[address.index()][0]..)
                    {
                        self.memories.store(address, 1, byte.into())?;
                    }
                }
                return Ok(());
            }
            Op::Prefetch => return Ok(()),
            Op::Scratch => [SCRATCH; 16],
            Op::Load(transfer) => return self.load(transfer, [a, b, c], results, values),
            Op::Store(transfer) => return self.store(transfer, [a, b, c]),
            Op::AtomicAdd => [self.memories.update(a[0], result_bytes(), |old| old.wrapping_add(b[0]))?; 16],
            Op::CompareExchange => {
                [self.memories.update(a[0], result_bytes(), |old| if old == b[0] { c[0] } else { old })?; 16]
            }
            Op::Evaluate(operation) => return self.evaluate(operation),
            Op::Call(_) => unreachable!("a call needs its callee's values"),
        };
        values[results[0].index()] = result;
        Ok(())
    }

    /// The address of each lane that an access may touch. Only a gather touches an inactive lane's.
    fn addresses(
        &self,
        transfer: Transfer,
        [base, mask, indices]: [Lanes; 3],
        is_store: bool,
    ) -> Checked<Vec<(usize, u64)>> {
        let start = base[0].wrapping_add(transfer.offset.into());
        let bytes = u32::from(transfer.bytes);
        let lanes = 0..self.unit.lanes as usize;
        let side_by_side = |k: usize| (k, start.wrapping_add(k as u64 * u64::from(bytes)));
        Ok(match transfer.access {
            Access::Uniform => vec![(0, start)],
            Access::Contiguous => {
                self.memories.check(start, bytes * self.unit.lanes, is_store)?;
                lanes.map(side_by_side).collect()
            }
            Access::Masked => lanes.filter(|&k| mask[k] != 0).map(side_by_side).collect(),
            Access::Gathered { scale, is_near, .. } => {
                let index = |k: usize| if mask[k] != 0 { indices[k] } else { 0 };
                ensure(
                    !is_near || lanes.clone().all(|k| index(k) < 1 << 31),
                    "has an index that is not near",
                )?;
                lanes.map(|k| (k, start.wrapping_add(index(k) * u64::from(scale)))).collect()
            }
        })
    }

    fn load(
        &self,
        transfer: Transfer,
        operands: [Lanes; 3],
        results: &[Value],
        values: &mut [Lanes],
    ) -> Checked<()> {
        let addresses = self.addresses(transfer, operands, false)?;
        let bytes = u32::from(transfer.bytes) / results.len() as u32;
        for (skip, result) in (0..).step_by(bytes as usize).zip(results) {
            let mut lanes = [0; 16];
            for &(k, address) in &addresses {
                let bits = self.memories.load(address.wrapping_add(skip), bytes)?;
                match transfer.access {
                    Access::Uniform => lanes = [bits; 16],
                    Access::Gathered { .. } if operands[1][k] == 0 => {}
                    _ => lanes[k] = bits,
                }
            }
            values[result.index()] = lanes;
        }
        Ok(())
    }

    fn store(&mut self, transfer: Transfer, operands: [Lanes; 3]) -> Checked<()> {
        let lanes = operands[if transfer.access == Access::Masked { 2 } else { 1 }];
        let addresses = self.addresses(transfer, operands, true)?;
        addresses
            .into_iter()
            .try_for_each(|(k, address)| self.memories.store(address, transfer.bytes.into(), lanes[k]))
    }

    fn evaluate(&mut self, operation: u8) -> Checked<()> {
        let places = (SCRATCH + u64::from(scratch::TEMPORARIES)..).step_by(8);
        let mut operands = scratch::HostOperands::default();
        for (operand, place) in operands.as_flattened_mut().iter_mut().zip(places.clone()) {
            *operand = self.memories.load(place, 8)?;
        }
        scratch::evaluate(operation, self.unit.lanes, &mut operands);
        operands[0].into_iter().zip(places).try_for_each(|(bits, place)| self.memories.store(place, 8, bits))
    }
}

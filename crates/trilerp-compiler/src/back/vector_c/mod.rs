//! Prints the [vector IR](crate::vector) as C with the vector extensions of GCC and Clang, instruction by instruction.
//!
//! The kernel runs one block. It first fills the fixed places of the scratch memory from its parameters:
//!
//! | Parameter | What it is |
//! |---|---|
//! | `const void*` | The launch's arguments |
//! | `const u32*` | The block's position, x first |
//! | `void*` | [`SCRATCH_BYTES`] of memory for this thread, aligned to 64, with any contents |
//! | `const volatile u8*` | A flag. Once it is set, every loop ends the block. |

mod arithmetic;
mod memory;

use super::c::arithmetic as scalar;
use super::{FUNCTION_NAME, KERNEL_NAME, Lines, SCRATCH_BYTES};
use crate::ir::Scalar;
use crate::vector::{Block, BlockId, Exit, Function, Instruction, Op, Unit, Value, scratch};
use arithmetic::{splat, type_name};

const PRELUDE: &str = concat!(
    include_str!("../preludes/types.h"),
    include_str!("../preludes/fma.h"),
    include_str!("../preludes/scalar.h"),
    include_str!("../preludes/vectors.h"),
    include_str!("../preludes/vector_memory.h"),
);

/// The source of a kernel for a CPU.
pub fn vector_c(unit: &Unit) -> String {
    let mut out = Lines::default();
    out.line(&format!("#define LANES {}\n{PRELUDE}", unit.lanes));
    out.line(&format!("const u64 {SCRATCH_BYTES} = {};", unit.scratch_bytes));
    if !unit.constants.is_empty() {
        out.open("\n__attribute__((aligned(16))) static const u32 constants[] =");
        out.words(&unit.constants);
        out.close("};");
    }
    for (index, function) in unit.functions.iter().enumerate() {
        if index + 1 < unit.functions.len() {
            out.open(&format!("\nTRILERP_OUTLINED void {FUNCTION_NAME}_{index}(const u64 scratch)"));
        } else {
            open_kernel(unit, &mut out);
        }
        Printer { unit, function, out: &mut out }.body();
        out.close("}");
    }
    out.text
}

fn open_kernel(unit: &Unit, out: &mut Lines) {
    use scratch::{ARGUMENTS, BLOCK, CANCELLED, CONSTANTS, VECTOR_BYTES, ZEROS};
    out.open(&format!(
        "\nvoid {KERNEL_NAME}(const void* arguments, const u32* block, void* memory, const volatile u8* is_cancelled)"
    ));
    out.line("const u64 scratch = (u64)memory;");
    out.line(&format!("__builtin_memset((char*)memory + {ZEROS}, 0, {VECTOR_BYTES});"));
    out.line(&format!("__builtin_memcpy((char*)memory + {BLOCK}, block, 12);"));
    out.line(&format!("__builtin_memcpy((char*)memory + {ARGUMENTS}, arguments, {});", unit.argument_bytes));
    out.line(&format!("store_8(scratch + {CANCELLED}, (u64)is_cancelled);"));
    if !unit.constants.is_empty() {
        out.line(&format!("store_8(scratch + {CONSTANTS}, (u64)constants);"));
    }
}

/// Prints one function.
struct Printer<'a> {
    unit: &'a Unit,
    function: &'a Function,
    out: &'a mut Lines,
}

impl Printer<'_> {
    fn value(&self, value: Value) -> String {
        let Some(bits) = self.function.constant(value) else { return format!("v{}", value.index()) };
        let ty = self.function.ty(value);
        let number = scalar::constant(ty.lane, bits);
        if ty.is_vector { splat(ty.lane, &number) } else { number }
    }

    fn declaration(&self, value: Value) -> String {
        format!("{} {}", type_name(self.function.ty(value)), self.value(value))
    }

    fn body(&mut self) {
        let blocks = &self.function.blocks;
        for &parameter in blocks.iter().flat_map(|block| &block.parameters) {
            self.out.line(&format!("{};", self.declaration(parameter)));
        }
        // Control falls through to the next block.
        let mut has_label = vec![false; blocks.len()];
        for (index, block) in blocks.iter().enumerate() {
            block.exit.targets().iter().for_each(|to| has_label[to.index()] |= to.index() != index + 1);
        }
        for (index, block) in blocks.iter().enumerate() {
            if has_label[index] {
                self.out.line(&format!("L{index}:;"));
            }
            block.instructions.iter().for_each(|instruction| self.instruction(instruction, block));
            self.exit(&block.exit, index + 1);
        }
    }

    fn exit(&mut self, exit: &Exit, next: usize) {
        let onward = match *exit {
            Exit::Return => return self.out.line("return;"),
            Exit::Jump(target, ref values) => {
                self.pass(values, target);
                target
            }
            Exit::Branch(condition, [yes, no]) => {
                let (not, taken, onward) = if yes.index() == next { ("!", no, yes) } else { ("", yes, no) };
                let condition = format!("{not}{}", self.value(condition));
                let condition = match [taken, onward].map(|side| self.function.blocks[side.index()].is_cold) {
                    [true, false] => format!("__builtin_expect({condition}, 0)"),
                    [false, true] => format!("__builtin_expect({condition}, 1)"),
                    _ => condition,
                };
                self.out.line(&format!("if ({condition}) goto L{};", taken.index()));
                onward
            }
        };
        if onward.index() != next {
            self.out.line(&format!("goto L{};", onward.index()));
        }
    }

    /// Assigns a block's parameters. That is a parallel copy, so one that is also a later source is saved first.
    fn pass(&mut self, values: &[Value], target: BlockId) {
        let parameters = &self.function.blocks[target.index()].parameters;
        let mut saves = String::new();
        let mut assignments = Vec::new();
        for (position, (&parameter, &value)) in parameters.iter().zip(values).enumerate() {
            let mut source = self.value(value);
            if parameters[..position].contains(&value) {
                saves +=
                    &format!("const {} saved{position} = {source}; ", type_name(self.function.ty(value)));
                source = format!("saved{position}");
            }
            assignments.push(format!("{} = {source};", self.value(parameter)));
        }
        if saves.is_empty() {
            assignments.iter().for_each(|assignment| self.out.line(assignment));
        } else {
            self.out.line(&format!("{{ {saves}{} }}", assignments.join(" ")));
        }
    }

    fn instruction(&mut self, instruction: &Instruction, block: &Block) {
        let expression = self.expression(instruction, block);
        let line = match instruction.results[..] {
            [] => format!("{expression};"),
            [result] => format!("const {} = {expression};", self.declaration(result)),
            ref results => {
                let all = format!("{}_all", self.value(results[0]));
                let word = |(&result, field)| format!(" const {} = {all}.{field};", self.declaration(result));
                let words: String = results.iter().zip("xyzw".chars()).map(word).collect();
                format!("const quad {all} = {expression};{words}")
            }
        };
        self.out.line(&line);
    }

    fn expression(&self, instruction: &Instruction, block: &Block) -> String {
        let Instruction { op, operands, results } = instruction;
        let texts = Vec::from_iter(operands.iter().map(|&value| self.value(value)));
        let all = texts.join(", ");
        let lane = |value: Value| self.function.ty(value).lane;
        let table = |index: u32| {
            Vec::from_iter(self.unit.tables[index as usize].iter().map(u32::to_string)).join(", ")
        };
        match *op {
            Op::Pure(_) | Op::Least | Op::Most | Op::Truncate(_) => self.arithmetic(instruction, &texts),
            Op::TrailingZeros => format!("__builtin_ctz({all})"),
            Op::Splat => splat(lane(operands[0]), &all),
            Op::FirstLane => match lane(operands[0]) {
                Scalar::Bool => format!("mask_bits({all}) & 1"),
                Scalar::I64 | Scalar::U64 => format!("{all}.low[0]"),
                _ => format!("{all}[0]"),
            },
            Op::MaskBits => format!("mask_bits({all})"),
            Op::LowWords => format!("low_words({all})"),
            Op::HighWords => format!("high_words({all})"),
            Op::JoinWords => format!("join_words({all})"),
            Op::Table(index) => format!("{{{}}}", table(index)),
            Op::Permute(index) => format!("PERMUTE({all}, {})", table(index)),
            Op::Shuffle => format!("shuffle_lanes({all})"),
            Op::Prefetch => format!("__builtin_prefetch((const void*){all})"),
            Op::PickWords | Op::PickBytes | Op::LoadPieces(_) | Op::StorePieces(_) => {
                unreachable!("C has no windows")
            }
            Op::Scratch => "scratch".to_owned(),
            Op::Load(transfer) => memory::load(transfer, self.function.ty(results[0]), &texts, block.is_cold),
            Op::Store(transfer) => {
                memory::store(transfer, self.function.ty(operands[operands.len() - 1]), &texts)
            }
            Op::AtomicAdd => format!("ATOMIC_ADD({}, {all})", lane(results[0])),
            Op::CompareExchange => format!("COMPARE_EXCHANGE({}, {all})", lane(results[0])),
            Op::Evaluate(operation) => arithmetic::host_operation(operation),
            Op::Call(callee) => format!("{FUNCTION_NAME}_{callee}(scratch)"),
        }
    }
}

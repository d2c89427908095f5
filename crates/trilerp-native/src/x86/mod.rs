//! Code for AVX-512 and AVX2: select instructions, allocate registers with regalloc2, and encode with iced-x86.

mod allocate;
mod assemble;
mod emit;
mod machine;
mod pool;
mod select;

use std::cell::Cell;
use std::fmt::Write;

use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter};
use trilerp_compiler::Result;
use trilerp_compiler::vector::{Unit, scratch};

use crate::{Cpu, MachineCode};
use emit::Emitter;
use machine::Width;
use pool::Pool;

pub(crate) fn generate(unit: &Unit, cpu: Cpu) -> Result<MachineCode> {
    let pool = Pool::default();
    let scratch_bytes = Cell::new(select::gather_indices(unit) + scratch::VECTOR_BYTES);
    let select = |function| select::select(unit, function, cpu, &pool, &scratch_bytes);
    let functions = Vec::from_iter(unit.functions.iter().map(select));
    let vector = Width::of_vector(4 * unit.lanes);
    let mut emitter = Emitter::new(
        pool.into_bytes(),
        vector,
        scratch_bytes.get().next_multiple_of(scratch::ALIGNMENT as u32),
    );
    let first_instruction = emitter.assembler.position();
    for (index, function) in functions.iter().enumerate() {
        emitter.function(function, index + 1 == functions.len())?;
    }
    emitter.host_stubs();
    let entry = emitter.assembler.position();
    emitter.entry();
    Ok(MachineCode {
        bytes: emitter.assembler.finish()?,
        first_instruction,
        entry,
        scratch_bytes: emitter.scratch_bytes,
        stack_bytes: 0,
    })
}

pub(crate) fn disassemble(code: &MachineCode) -> String {
    let start = code.first_instruction;
    let mut formatter = IntelFormatter::new();
    formatter.options_mut().set_space_after_operand_separator(true);
    formatter.options_mut().set_branch_leading_zeros(false);
    let mut text = String::new();
    for instruction in Decoder::with_ip(64, &code.bytes[start..], start as u64, DecoderOptions::NONE) {
        _ = write!(text, "{:6X}  ", instruction.ip());
        formatter.format(&instruction, &mut text);
        text.push('\n');
    }
    text
}

//! The interpreter of trilerp's IR, and the reference for every other back end.
//!
//! It runs a whole block at a time: each instruction over all lanes, under a mask, with the vector instructions
//! that this CPU has. Lanes are in lockstep, so a barrier is always met. Blocks spread over the current rayon pool.
//!
//! Programs should depend on the `trilerp` crate. This one follows its needs and is not stable.

#![deny(unsafe_code)]

mod access;
mod code;
#[allow(unsafe_code)]
mod lanes;
mod machine;
mod mask;
#[allow(unsafe_code)]
mod memory;
mod registers;
mod unit;

use std::sync::atomic::{AtomicU64, Ordering};

pub use memory::{AddressSpace, Memory};
use rayon::prelude::*;
use trilerp_compiler::{Geometry, Program, Result};
pub use unit::TextureObject;

use code::Code;
use machine::Machine;

/// A thread takes about this many instructions' worth of blocks at a time. One batch is not worth a second thread.
const BATCH_INSTRUCTIONS: u64 = 4096;

/// A program, translated for the interpreter.
pub struct Executable(Code);

impl Executable {
    /// Translates a program.
    pub fn new(program: &Program) -> Result<Self> {
        code::translate(program).map(Self)
    }

    /// Runs one launch to its end. It fails only on a fault of trilerp's, such as a read outside all memory.
    pub fn run(&self, geometry: &Geometry, arguments: &[u8], space: &AddressSpace) -> Result<()> {
        let blocks = geometry.blocks.iter().fold(1, |total: u64, &count| total.saturating_mul(count.into()));
        let batch =
            if self.0.has_loops { 1 } else { BATCH_INSTRUCTIONS.div_ceil(self.0.body.len().max(1) as u64) };
        let next = AtomicU64::new(0);
        let work = |_| {
            let mut machine = Machine::new(&self.0, geometry, arguments, space)?;
            loop {
                let first = next.fetch_add(batch, Ordering::Relaxed);
                if first >= blocks {
                    return Ok(());
                }
                (first..blocks.min(first + batch)).try_for_each(|block| machine.run_block(block))?;
            }
        };
        match blocks.div_ceil(batch).min(rayon::current_num_threads() as u64) {
            0 => Ok(()),
            1 => work(0),
            threads => (0..threads).into_par_iter().try_for_each(work),
        }
    }
}

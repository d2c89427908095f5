//! Prints a program as source for a C-like language. One printer serves them all, through a [`Dialect`].
//!
//! The source needs no header, and holds no name or text of the user's. It defines one kernel, [`KERNEL_NAME`],
//! whose one parameter is a struct with the layout of [`Program::slots`].

mod c;
mod cuda;

pub use cuda::CUDA;

use crate::Program;
use crate::ir::{Atomic, Id, Pure, Scalar, Texel};

/// The name of the kernel in printed source.
pub const KERNEL_NAME: &str = "trilerp_kernel";

/// How one language spells things. In a template, `$0` to `$9` stand for operands.
pub struct Dialect {
    /// Types and helper functions. It defines each scalar type under the IR's name for it.
    prelude: &'static str,
    /// What precedes the kernel's name. `$0` is the number of threads in a block.
    kernel: &'static str,
    /// The qualifiers of a workgroup variable and of a constant one.
    workgroup: &'static str,
    constant: &'static str,
    /// A pointer to bytes from the address `$0`.
    pointer: &'static str,
    /// Reads `*$0`, which no thread writes during the launch.
    read_only_load: &'static str,
    /// Keeps the compiler from reading the variable `$0` from memory a second time.
    pin: fn(Scalar) -> Option<&'static str>,
    /// Keeps the compiler from assuming that the enclosing loop ends.
    may_not_end: &'static str,
    barrier: &'static str,
    any: &'static str,
    /// The type of so many scalars side by side.
    vector: fn(Scalar, u32) -> String,
    id: fn(Id) -> String,
    /// The template of an operation, where C's operator will not do.
    pure: fn(Pure, Scalar) -> Option<String>,
    /// The template of an atomic access to the pointer `$0`.
    atomic: fn(Atomic, Scalar) -> String,
    /// The template of a texture unit's operation, after its guard. One that reads gives a vector of four.
    texture: fn(Texel) -> String,
}

/// The source of `program` in `dialect`.
pub fn source(program: &Program, dialect: &Dialect) -> String {
    c::print(program, dialect)
}

//! The limits on a kernel's size, and the stack on which any kernel within them compiles.

use crate::{Error, Result};

pub(crate) const MAX_SOURCE_BYTES: usize = 4 << 20;
pub(crate) const MAX_INLINED_NESTING: usize = 1000;
const MAX_INSTRUCTIONS: usize = 2_000_000;
const MAX_PRIVATE_BYTES: u64 = 256 << 10;
pub(crate) const MAX_INVOCATIONS: u64 = 1024;
const STACK_BYTES: usize = 512 << 20;

pub(crate) fn check_instructions(count: usize) -> Result<()> {
    match count <= MAX_INSTRUCTIONS {
        true => Ok(()),
        false => Err(Error::invalid("the kernel is past the limit of 2 million instructions after inlining")),
    }
}

pub(crate) fn check_private_bytes(bytes: u64) -> Result<()> {
    match bytes <= MAX_PRIVATE_BYTES {
        true => Ok(()),
        false => Err(Error::invalid(format!(
            "an invocation needs {bytes} bytes of private memory, past the limit of 256 KiB"
        ))),
    }
}

/// Runs `work` on a stack that is deep enough for any source within the limits. A panic becomes an error.
pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("trilerp-compiler".into()).stack_size(STACK_BYTES);
        let running = thread.spawn_scoped(scope, work);
        let running = running
            .map_err(|error| Error::internal(format!("cannot start the compiler's thread: {error}")))?;
        running.join().unwrap_or_else(|_| Err(Error::internal("a fault in trilerp: the compiler panicked")))
    })
}

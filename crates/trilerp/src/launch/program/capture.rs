//! The program that this thread is recording. While there is one, work on its device is kept and not run.

use std::cell::RefCell;

use super::{Pass, Program};
use crate::{Device, Error, Result};

thread_local! {
    static OPEN: RefCell<Option<Program>> = const { RefCell::new(None) };
}

impl Device {
    /// Starts a recording on this thread, for a caller that cannot use a closure.
    #[doc(hidden)]
    pub fn begin_recording(&self) -> Result<()> {
        if Program::is_being_recorded() {
            return Err(Error::invalid("this thread is already recording a program"));
        }
        OPEN.set(Some(Program::new(self)));
        Ok(())
    }

    /// Whether this thread's work on it is being recorded.
    pub(crate) fn is_recording(&self) -> bool {
        let is_own = |open: &Program| self.check_owns(&open.device).is_ok();
        OPEN.try_with(|open| open.borrow().as_ref().is_some_and(is_own)).unwrap_or(false)
    }

    pub(crate) fn refuse_if_recording(&self, what: &str) -> Result<()> {
        match self.is_recording() {
            true => Err(Error::invalid(format!(
                "{what} cannot be recorded: do it before the recording, or between replays"
            ))),
            false => Ok(()),
        }
    }

    /// Runs `work` for new memory, which has its contents at once and gets them again in each replay.
    pub(crate) fn initialize(&self, work: impl Fn() -> Result<()>) -> Result<()> {
        paused(&work)?;
        if self.is_recording() { work() } else { Ok(()) }
    }
}

impl Program {
    /// Whether this thread is recording one.
    #[doc(hidden)]
    pub fn is_being_recorded() -> bool {
        OPEN.try_with(|open| open.borrow().is_some()).unwrap_or(false)
    }

    /// Ends this thread's recording.
    #[doc(hidden)]
    pub fn end_recording() -> Option<Self> {
        OPEN.take()
    }
}

/// Runs `work` as if nothing were being recorded.
pub(crate) fn paused<T>(work: impl FnOnce() -> T) -> T {
    struct Resume(Option<Program>);
    impl Drop for Resume {
        fn drop(&mut self) {
            OPEN.set(self.0.take());
        }
    }
    let _resume = Program::is_being_recorded().then(|| Resume(OPEN.take()));
    work()
}

pub(super) fn keep(device: &Device, pass: Pass) -> Result<()> {
    OPEN.with_borrow_mut(|open| {
        let Some(program) = open else { return Ok(()) };
        let own = &program.device.info().name;
        let elsewhere =
            |_| Error::invalid(format!("a program for {own} cannot have a launch on {}", device.info().name));
        program.device.check_owns(device).map_err(elsewhere).map(|()| program.passes.push(pass))
    })
}

/// Keeps a copy or a clear that is no launch. `run` carries it out.
pub(crate) fn keep_transfer(
    device: &Device,
    run: impl Fn() -> Result<()> + Send + Sync + 'static,
) -> Result<()> {
    keep(device, Pass::Transfer(Box::new(run)))
}

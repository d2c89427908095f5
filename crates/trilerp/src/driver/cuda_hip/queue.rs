//! A device's one order of work, which may pass from its own stream to a caller's and back.
//!
//! Work that follows work on the same stream needs no event. At each change, the new stream waits for the old.
//! What goes to a stream that is being captured in a graph does not run, so it is no part of that order.

use std::cell::Cell;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::api::{Handle, call};
use super::context::{Context, Current, Event, Interval};
use crate::{Error, Result};

/// A stream that this thread has borrowed for a queue.
#[derive(Clone, Copy)]
struct Borrowed {
    queue: *const Queue,
    stream: Handle,
    is_capturing: bool,
}

thread_local! {
    static BORROWED: Cell<Option<Borrowed>> = const { Cell::new(None) };
}

/// Puts back what the thread had borrowed before.
struct Restore(Option<Borrowed>);

impl Drop for Restore {
    fn drop(&mut self) {
        BORROWED.set(self.0);
    }
}

pub(super) struct Queue {
    pub context: Arc<Context>,
    tail: Mutex<Tail>,
}

/// Where the latest work is.
struct Tail {
    stream: Handle,
    /// An event behind it, if the stream is borrowed. Without one, the stream is sure to be alive.
    end: Option<Arc<Interval>>,
}

// SAFETY: as for `Context`.
unsafe impl Send for Tail {}

/// The right to add work to a stream, behind all work so far.
pub(super) struct Turn<'a> {
    context: &'a Arc<Context>,
    tail: MutexGuard<'a, Tail>,
    /// A stream that is being captured, which takes the work. Events stay on the tail's, where they can be asked for.
    capturing: Option<Handle>,
}

impl Turn<'_> {
    pub fn stream(&self) -> Handle {
        self.capturing.unwrap_or(self.tail.stream)
    }

    pub fn is_captured(&self) -> bool {
        self.capturing.is_some()
    }

    pub fn record(&self, current: &Current, timed: bool) -> Result<Event> {
        // SAFETY: the stream is the context's own, or this thread has borrowed it.
        unsafe { self.context.record_on(self.tail.stream, current, timed) }
    }

    /// A fence behind the turn's work, which is timed if it has a `start`.
    pub fn end(mut self, current: &Current, start: Option<Event>) -> Result<Arc<Interval>> {
        let interval = Arc::new(Interval { end: self.record(current, start.is_some())?, start });
        self.tail.end = (self.tail.stream != self.context.stream).then(|| interval.clone());
        Ok(interval)
    }
}

impl Queue {
    pub fn new(context: &Arc<Context>) -> Arc<Self> {
        let tail = Mutex::new(Tail { stream: context.stream, end: None });
        Arc::new(Self { context: context.clone(), tail })
    }

    fn borrowed(&self) -> Option<Borrowed> {
        BORROWED.get().filter(|borrowed| std::ptr::eq(borrowed.queue, self))
    }

    pub fn is_capturing(&self) -> bool {
        self.borrowed().is_some_and(|borrowed| borrowed.is_capturing)
    }

    pub fn turn(&self, current: &Current) -> Result<Turn<'_>> {
        let (stream, capturing) = match self.borrowed() {
            Some(Borrowed { stream, is_capturing: false, .. }) => (stream, None),
            other => (self.context.stream, other.map(|borrowed| borrowed.stream)),
        };
        let mut tail = self.tail.lock();
        if tail.stream != stream {
            // SAFETY: both streams are alive, the old one unless it has an event.
            unsafe {
                match &tail.end {
                    Some(interval) => interval.end.precede(stream, current)?,
                    None => self.context.record_on(tail.stream, current, false)?.precede(stream, current)?,
                }
            }
        }
        *tail = Tail { stream, end: None };
        Ok(Turn { context: &self.context, tail, capturing })
    }

    /// A fence behind all work so far.
    pub fn fence(&self) -> Result<Arc<Interval>> {
        if let Some(end) = self.tail.lock().end.clone() {
            return Ok(end);
        }
        let current = self.context.enter()?;
        self.turn(&current)?.end(&current, None)
    }

    pub fn synchronize(&self, current: &Current) -> Result<()> {
        if self.is_capturing() {
            return Err(Error::invalid("a call that waits for the GPU cannot be captured in a CUDA graph"));
        }
        let stream = self.turn(current)?.stream();
        // SAFETY: the stream is the context's own, or this thread has borrowed it.
        unsafe { call!(current.api, wait_for_stream(stream)) }
    }

    /// Puts all that `work` starts from this thread on `stream`.
    ///
    /// # Safety
    /// It must be a stream of the context, the same on every thread, until this returns.
    pub unsafe fn borrowing<T>(&self, stream: Handle, work: impl FnOnce() -> T) -> Result<T> {
        struct Leave<'a>(&'a Queue, Handle);
        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.leave(self.1);
            }
        }
        // SAFETY: the caller's.
        let is_capturing = unsafe { self.context.is_capturing(stream) }?;
        if is_capturing {
            // The graph may get memory from the pool, which earlier work must have done with.
            self.on_own_stream(|| Ok(()))?;
        }
        let _leave = Leave(self, stream);
        let _restore = Restore(BORROWED.replace(Some(Borrowed { queue: self, stream, is_capturing })));
        Ok(work())
    }

    /// Runs `work` with no borrowed stream, and waits for all work so far.
    pub fn on_own_stream(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let _restore = Restore(BORROWED.take());
        work().and(self.synchronize(&self.context.enter()?))
    }

    /// Makes sure that nothing needs `stream` any more.
    fn leave(&self, stream: Handle) {
        let mut tail = self.tail.lock();
        if tail.stream != stream || tail.end.is_some() || stream == self.context.stream {
            return;
        }
        // SAFETY: the stream is still borrowed.
        tail.end = self.context.enter().ok().and_then(|current| unsafe {
            let end = self.context.record_on(stream, &current, false);
            let end = end.inspect_err(|_| _ = (current.api.wait_for_stream)(stream)).ok()?;
            Some(Arc::new(Interval { start: None, end }))
        });
        if tail.end.is_none() {
            tail.stream = self.context.stream;
        }
    }
}

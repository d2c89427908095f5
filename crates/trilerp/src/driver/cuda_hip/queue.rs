//! A device's one order of work, which may pass from its own stream to a caller's and back.
//!
//! Work that follows work on the same stream needs no event. At each change, the new stream waits for the old.

use std::cell::Cell;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::api::{Handle, call};
use super::context::{Context, Current, Event, Interval};
use crate::Result;

thread_local! {
    /// The queue for which this thread has borrowed a stream, and that stream.
    static BORROWED: Cell<Option<(*const Queue, Handle)>> = const { Cell::new(None) };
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
}

impl Turn<'_> {
    pub fn stream(&self) -> Handle {
        self.tail.stream
    }

    pub fn record(&self, current: &Current, timed: bool) -> Result<Event> {
        // SAFETY: the stream is the context's own, or this thread has borrowed it.
        unsafe { self.context.record_on(self.stream(), current, timed) }
    }

    /// A fence behind the turn's work, which is timed if it has a `start`.
    pub fn end(mut self, current: &Current, start: Option<Event>) -> Result<Arc<Interval>> {
        let interval = Arc::new(Interval { end: self.record(current, start.is_some())?, start });
        self.tail.end = (self.stream() != self.context.stream).then(|| interval.clone());
        Ok(interval)
    }
}

impl Queue {
    pub fn new(context: &Arc<Context>) -> Arc<Self> {
        let tail = Mutex::new(Tail { stream: context.stream, end: None });
        Arc::new(Self { context: context.clone(), tail })
    }

    pub fn turn(&self, current: &Current) -> Result<Turn<'_>> {
        let borrowed = BORROWED.get().filter(|&(queue, _)| std::ptr::eq(queue, self));
        let stream = borrowed.map_or(self.context.stream, |(_, stream)| stream);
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
        Ok(Turn { context: &self.context, tail })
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
        let stream = self.turn(current)?.stream();
        // SAFETY: the stream is the context's own, or this thread has borrowed it.
        unsafe { call!(current.api, wait_for_stream(stream)) }
    }

    /// Puts all that `work` starts from this thread on `stream`.
    ///
    /// # Safety
    /// It must be a stream of the context, the same on every thread, until this returns.
    pub unsafe fn borrowing<T>(&self, stream: Handle, work: impl FnOnce() -> T) -> T {
        struct GiveBack<'a>(&'a Queue, Handle, Option<(*const Queue, Handle)>);
        impl Drop for GiveBack<'_> {
            fn drop(&mut self) {
                BORROWED.set(self.2);
                self.0.leave(self.1);
            }
        }
        let _give_back = GiveBack(self, stream, BORROWED.replace(Some((self, stream))));
        work()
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

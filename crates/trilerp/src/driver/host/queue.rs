//! A thread that does a host device's work in order, with a private pool for the blocks of a launch.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use trilerp_interp::AddressSpace;

use crate::driver::Marker;
use crate::{Error, Result};

/// A caller that is this far ahead of the device waits, so that the queue's memory is bounded.
const MAX_PENDING: usize = 1024;

type Work = Box<dyn FnOnce(&mut AddressSpace) -> Result<()> + Send>;

pub(super) struct Queue {
    sender: SyncSender<(Work, Arc<Ticket>)>,
    space: Arc<Mutex<AddressSpace>>,
    failure: Failure,
}

/// The first error that no wait has reported yet.
type Failure = Arc<Mutex<Option<Error>>>;

pub(super) struct Ticket {
    took: OnceLock<Duration>,
    timed: bool,
    failure: Failure,
}

impl Queue {
    pub fn start() -> Result<Arc<Self>> {
        let failed = |error: &dyn std::error::Error| {
            Error::internal(format!("cannot start the CPU's threads: {error}"))
        };
        let pool = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("trilerp-cpu-{index}"));
        let pool = pool.build().map_err(|error| failed(&error))?;
        let (sender, receiver) = sync_channel::<(Work, Arc<Ticket>)>(MAX_PENDING);
        let space = Arc::new(Mutex::new(AddressSpace::default()));
        let shared = space.clone();
        let serve = move || {
            for (work, ticket) in receiver {
                let start = Instant::now();
                let outcome = catch_unwind(AssertUnwindSafe(|| pool.install(|| work(&mut shared.lock()))));
                if let Err(error) = outcome
                    .unwrap_or_else(|_| Err(Error::internal("a fault in trilerp: the interpreter panicked")))
                {
                    ticket.failure.lock().get_or_insert(error);
                }
                ticket.took.get_or_init(|| start.elapsed());
            }
        };
        std::thread::Builder::new()
            .name("trilerp-queue".into())
            .spawn(serve)
            .map_err(|error| failed(&error))?;
        Ok(Arc::new(Self { sender, space, failure: Failure::default() }))
    }

    pub fn submit(
        &self,
        timed: bool,
        work: impl FnOnce(&mut AddressSpace) -> Result<()> + Send + 'static,
    ) -> Arc<Ticket> {
        let ticket = Arc::new(Ticket { took: OnceLock::new(), timed, failure: self.failure.clone() });
        self.sender
            .send((Box::new(work), ticket.clone()))
            .expect("the queue's thread lives as long as its sender");
        ticket
    }

    /// Submits work that cannot fail.
    pub fn change(&self, change: impl FnOnce(&mut AddressSpace) + Send + 'static) {
        self.submit(false, |space| {
            change(space);
            Ok(())
        });
    }

    /// Waits for all work so far, and then runs `work` on the calling thread.
    pub fn when_idle(&self, work: impl FnOnce(&mut AddressSpace) -> Result<()>) -> Result<()> {
        self.submit(false, |_| Ok(())).wait()?;
        work(&mut self.space.lock())
    }
}

impl Marker for Ticket {
    fn wait(&self) -> Result<()> {
        self.took.wait();
        self.failure.lock().take().map_or(Ok(()), Err)
    }

    fn is_done(&self) -> Result<bool> {
        Ok(self.took.get().is_some())
    }

    fn elapsed(&self) -> Result<Option<Duration>> {
        self.wait().map(|()| self.took.get().copied().filter(|_| self.timed))
    }
}

//! Memory for an operation's intermediate results: the pool's, or a caller's that it lends.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::buffer::Bytes;
use crate::driver::Shape;
use crate::pool::{GRANULE, KeepAlive};
use crate::{Device, Result, recording};

/// Gives the address of so many bytes, and their owner.
pub(crate) type Lender = dyn Fn(u64) -> Result<(u64, KeepAlive)>;

thread_local! {
    static LENDER: RefCell<Option<(Device, Rc<Lender>)>> = const { RefCell::new(None) };
}

/// Takes the scratch memory of all that `work` starts from this thread on `device` from `lender`.
pub(crate) fn lending<T>(device: &Device, lender: Rc<Lender>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<(Device, Rc<Lender>)>);
    impl Drop for Restore {
        fn drop(&mut self) {
            LENDER.set(self.0.take());
        }
    }
    let _restore = Restore(LENDER.replace(Some((device.clone(), lender))));
    work()
}

impl Bytes {
    /// Memory that only the launches of the current call use. Its contents are left from earlier use.
    pub fn scratch(device: &Device, len: u64) -> Result<Self> {
        let lender = LENDER.with_borrow(Clone::clone).filter(|(own, _)| own.check_owns(device).is_ok());
        let Some((_, lender)) = lender.filter(|_| len <= device.info().memory_bytes) else {
            return Self::new(device, len);
        };
        let bytes = len.max(1).next_multiple_of(GRANULE);
        let (address, owner) = lender(bytes)?;
        recording::note_allocation(address..address + bytes);
        let allocation = Arc::new(device.pool().borrow_in_order(address, Shape::Linear(bytes), owner));
        Ok(Self { device: device.clone(), allocation, address, len })
    }
}

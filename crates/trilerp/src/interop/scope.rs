//! Slices of the caller's as buffers, for the length of a closure.

use std::cell::RefCell;

use crate::buffer::Bytes;
use crate::driver::Shape;
use crate::driver::host::{Host, Loan};
use crate::{Buffer, Device, Pod, Result};

/// Lends slices to a device. See [`Device::scope`].
pub struct Scope<'data> {
    device: Device,
    slices: RefCell<Vec<Slice<'data>>>,
}

struct Slice<'data> {
    bytes: Bytes,
    /// On the CPU.
    loan: Option<Loan>,
    /// Elsewhere, where the buffer's bytes go in the end.
    home: Option<&'data mut [u8]>,
}

impl Device {
    /// Runs `work`, which may lend slices to this device, and waits for all that it started.
    ///
    /// The CPU uses them in place. Any other device gets copies, and what it wrote is copied back at the end.
    /// A buffer or a view that outlives the scope gives an error when it is used.
    ///
    /// ```
    /// # use trilerp::{Device, Kernel};
    /// let double = Kernel::from_wgsl(
    ///     "var<storage> src: array<f32>; var<storage, read_write> dst: array<f32>;
    ///      @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { dst[id.x] = 2.0 * src[id.x]; }",
    /// )?;
    /// let (device, src, mut dst) = (Device::best()?, [1f32, 2.0, 3.0], [0f32; 3]);
    /// device.scope(|scope| {
    ///     device.launch(&double, 3).bind("src", &scope.borrow(&src)?).bind("dst", &scope.borrow_mut(&mut dst)?).run()
    /// })?;
    /// assert_eq!(dst, [2.0, 4.0, 6.0]);
    /// # Ok::<(), trilerp::Error>(())
    /// ```
    pub fn scope<'data, T>(&self, work: impl FnOnce(&Scope<'data>) -> Result<T>) -> Result<T> {
        let mut scope = Scope { device: self.clone(), slices: RefCell::default() };
        let result = work(&scope)?;
        for Slice { bytes, home, .. } in scope.slices.get_mut() {
            home.as_mut().map_or(Ok(()), |home| bytes.read(home))?;
        }
        self.wait().map(|()| result)
    }
}

impl<'data> Scope<'data> {
    /// A read-only buffer. [`Buffer::as_texture`] and [`Buffer::view`] make it a texture.
    pub fn borrow<T: Pod>(&self, data: &'data [T]) -> Result<Buffer<T>> {
        let data: &[u8] = bytemuck::cast_slice(data);
        let slice = match self.host(data) {
            Some(host) => self.in_place(host, data.as_ptr().cast_mut(), data.len(), false),
            None => Slice { bytes: Bytes::holding(&self.device, data)?, loan: None, home: None },
        };
        slice.bytes.allocation.make_read_only();
        self.lend(slice)
    }

    /// A buffer that kernels may write.
    pub fn borrow_mut<T: Pod>(&self, data: &'data mut [T]) -> Result<Buffer<T>> {
        let data: &mut [u8] = bytemuck::cast_slice_mut(data);
        self.lend(match self.host(data) {
            Some(host) => self.in_place(host, data.as_mut_ptr(), data.len(), true),
            None => Slice { bytes: Bytes::holding(&self.device, data)?, loan: None, home: Some(data) },
        })
    }

    /// The driver that can use `data` where it is. An empty slice is nowhere.
    fn host(&self, data: &[u8]) -> Option<&Host> {
        self.device.driver_as::<Host>().filter(|_| !data.is_empty())
    }

    fn in_place(&self, host: &Host, start: *mut u8, len: usize, is_writable: bool) -> Slice<'data> {
        // SAFETY: the slice is borrowed for longer than the scope lives, and dropping that ends the loan and waits.
        let loan = unsafe { host.borrow(start, len, is_writable) };
        let (address, len) = (start.expose_provenance() as u64, len as u64);
        let allocation = self.device.borrow(address, Shape::Linear(len), Box::new(()));
        Slice {
            bytes: Bytes { device: self.device.clone(), allocation, address, len },
            loan: Some(loan),
            home: None,
        }
    }

    fn lend<T: Pod>(&self, slice: Slice<'data>) -> Result<Buffer<T>> {
        let bytes = slice.bytes.clone();
        self.slices.borrow_mut().push(slice);
        Buffer::new(bytes)
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        let slices = self.slices.take();
        // No launch starts while this is held, and every prepared one is checked again afterwards.
        let mut epoch = self.device.0.epoch.lock();
        slices.iter().for_each(|slice| slice.bytes.allocation.revoke());
        *epoch += 1;
        drop(epoch);
        slices.into_iter().filter_map(|slice| slice.loan).for_each(Loan::end_and_wait);
    }
}

impl std::fmt::Debug for Scope<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Scope").field(&self.device).finish()
    }
}

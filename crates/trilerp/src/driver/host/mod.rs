//! The devices that run on the CPU, through the interpreter.

mod queue;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use trilerp_compiler::{Format, Geometry, Program, Target};
use trilerp_interp::{AddressSpace, Memory, TextureObject};

use super::{Backing, Driver, Executable, Extent, Marker, Purpose, Shape, Site};
use crate::{DeviceInfo, Error, ErrorKind, Result};
use queue::Queue;

/// Blocks start at multiples of this, with a gap between them. No address is ever used twice.
const SPACING: u64 = 4096;
/// Uploads up to this size are copied into the queue, and larger ones wait for it.
const MAX_QUEUED_UPLOAD: usize = 1 << 16;

static MEMORY_BYTES: LazyLock<u64> = LazyLock::new(|| {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
});

pub(crate) struct Host {
    info: DeviceInfo,
    target: Target,
    queue: Arc<Queue>,
    next_handle: AtomicU64,
    allocated: AtomicU64,
}

impl Host {
    pub fn describe(name: &str, target: &Target) -> DeviceInfo {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let description = format!("the interpreter, on {threads} threads of the CPU");
        DeviceInfo::new(name.to_owned(), description, *MEMORY_BYTES, target)
    }

    /// With a GPU's target, it plans and compiles as that GPU would, and models its texture unit.
    pub fn open(name: &str, mut target: Target) -> Result<Self> {
        target.resident_blocks = target.resident_blocks.min(Target::INTERPRETER.resident_blocks);
        let info = Self::describe(name, &target);
        Ok(Self { info, target, queue: Queue::start()?, next_handle: SPACING.into(), allocated: 0.into() })
    }

    fn new_handle(&self, bytes: u64) -> u64 {
        self.next_handle.fetch_add(bytes.next_multiple_of(SPACING) + SPACING, Ordering::Relaxed)
    }
}

/// The address of each row of a box. Tiles are plain rows here.
fn rows(site: Site, [_, height, depth]: Extent) -> impl Iterator<Item = u64> {
    (0..depth).flat_map(move |z| (0..height).map(move |y| site.row(y, z)))
}

fn bytes_at(space: &mut AddressSpace, address: u64, len: usize) -> Result<&mut [u8]> {
    let bytes = space.bytes_from(address).and_then(|bytes| bytes.get_mut(..len));
    bytes.ok_or_else(|| Error::internal("a fault in trilerp: a copy reached outside its memory"))
}

fn write_rows(space: &mut AddressSpace, to: Site, extent: Extent, bytes: &[u8]) -> Result<()> {
    let mut rows = rows(to, extent).zip(bytes.chunks(extent[0] as usize));
    rows.try_for_each(|(address, row)| bytes_at(space, address, row.len()).map(|to| to.copy_from_slice(row)))
}

impl Driver for Host {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> &Target {
        &self.target
    }

    fn allocate(&self, shape: Shape) -> Result<u64> {
        // The system promises more than it has, and kills the process that believes it.
        let take = |used: u64| Some(used + shape.bytes()).filter(|&total| total <= self.info.memory_bytes);
        let memory = Memory::zeroed(shape.bytes() as usize)
            .filter(|_| self.allocated.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok())
            .ok_or_else(|| Error::new(ErrorKind::OutOfMemory, "too little is free"))?;
        let address = self.new_handle(shape.bytes());
        self.queue.change(move |space| drop(space.blocks.insert(address, memory)));
        Ok(address)
    }

    fn free(&self, handle: u64, shape: Shape) {
        self.allocated.fetch_sub(shape.bytes(), Ordering::Relaxed);
        self.queue.change(move |space| drop(space.blocks.remove(&handle)));
    }

    fn create_object(&self, backing: Backing, format: Format, purpose: Purpose) -> Result<Option<u64>> {
        let (address, size, pitch) = match backing {
            Backing::Tiled { handle, size, .. } => (handle, size, size[0] * format.texel_bytes() as u64),
            Backing::Pitched { address, size: [width, height], pitch } => {
                (address, [width, height, 1], pitch)
            }
            Backing::Buffer { address, texels } => (address, [texels, 1, 1], 0),
        };
        let (handle, object) = (
            self.new_handle(0),
            TextureObject { address, size, pitch, format, wraps: purpose == Purpose::Wrapping },
        );
        self.queue.change(move |space| _ = space.objects.insert(handle, object));
        Ok(Some(handle))
    }

    fn destroy_object(&self, handle: u64, _: Purpose) {
        self.queue.change(move |space| _ = space.objects.remove(&handle));
    }

    fn upload(&self, to: Site, extent: Extent, bytes: &[u8]) -> Result<()> {
        if bytes.len() > MAX_QUEUED_UPLOAD {
            return self.queue.when_idle(|space| write_rows(space, to, extent, bytes));
        }
        let bytes = bytes.to_vec();
        self.queue.submit(false, move |space| write_rows(space, to, extent, &bytes));
        Ok(())
    }

    fn download(&self, from: Site, extent: Extent, bytes: &mut [u8]) -> Result<()> {
        let mut rows = rows(from, extent).zip(bytes.chunks_mut(extent[0] as usize));
        self.queue.when_idle(|space| {
            rows.try_for_each(|(address, row)| {
                bytes_at(space, address, row.len()).map(|from| row.copy_from_slice(from))
            })
        })
    }

    fn copy(&self, to: Site, from: Site, extent: Extent) -> Result<()> {
        self.queue.submit(false, move |space| {
            // Two blocks cannot be borrowed at once, so bytes pass through a buffer that stays in cache.
            let mut passing = [0; 1 << 14];
            for (to, from) in rows(to, extent).zip(rows(from, extent)) {
                for start in (0..extent[0]).step_by(passing.len()) {
                    let len = passing.len().min((extent[0] - start) as usize);
                    passing[..len].copy_from_slice(bytes_at(space, from + start, len)?);
                    bytes_at(space, to + start, len)?.copy_from_slice(&passing[..len]);
                }
            }
            Ok(())
        });
        Ok(())
    }

    fn clear(&self, address: u64, bytes: u64) -> Result<()> {
        self.queue
            .submit(false, move |space| bytes_at(space, address, bytes as usize).map(|bytes| bytes.fill(0)));
        Ok(())
    }

    fn load(&self, program: &Program) -> Result<Box<dyn Executable>> {
        Ok(Box::new(Interpreted {
            code: Arc::new(trilerp_interp::Executable::new(program)?),
            queue: self.queue.clone(),
        }))
    }

    fn mark(&self) -> Result<Arc<dyn Marker>> {
        Ok(self.queue.submit(false, |_| Ok(())))
    }
}

struct Interpreted {
    code: Arc<trilerp_interp::Executable>,
    queue: Arc<Queue>,
}

impl Executable for Interpreted {
    fn launch(&self, geometry: &Geometry, arguments: &[u8], timed: bool) -> Result<Arc<dyn Marker>> {
        let (code, geometry, arguments) = (self.code.clone(), *geometry, arguments.to_vec());
        Ok(self.queue.submit(timed, move |space| code.run(&geometry, &arguments, space)))
    }
}

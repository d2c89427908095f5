//! A device's own mipmapped copy of a texture, from which its texture unit decodes blocks and filters anisotropically.
//!
//! The texture stays in linear memory, with its views. Before a launch, the copy is made again if that was written.

use std::sync::Arc;

use parking_lot::Mutex;
use trilerp_compiler::plan;

use super::Placement;
use crate::driver::{Backing, MipChainShape, Shape, Site, ViewKind};
use crate::pool::{Allocation, Object};
use crate::{Device, Error, Result, Sampler, SamplerState};

pub(crate) struct MipChain {
    device: Device,
    objects: Mutex<Vec<(SamplerState, Object)>>,
    copy: Arc<Allocation>,
    shape: MipChainShape,
    pub original: Arc<Allocation>,
    /// Where each level starts in the original.
    levels: Vec<Site>,
    /// The original's count of writes when it was copied.
    copied_at: Mutex<Option<u64>>,
}

impl Placement {
    fn level_sites(&self) -> impl Iterator<Item = Option<Site>> {
        (0..self.levels().len()).map(|level| self.site_in(level, [0; 3]))
    }

    /// The most probes that the unit takes from its mip chain, or 0 if it can have none.
    pub fn mip_chain_probes(&self) -> u8 {
        let Some(unit) = &self.device().driver().target().texture_unit else { return 0 };
        let suits = self.allocation.counts_writes()
            && self.axes > 1
            && !self.levels().is_empty()
            && plan::can_hold_mip_chain(unit, self.format, self.size)
            && self.level_sites().all(|site| site.is_some());
        if suits { unit.max_anisotropy } else { 0 }
    }

    /// Its mip chain, which the first call makes. A third axis counts layers.
    pub fn mip_chain(&self) -> Result<Arc<MipChain>> {
        let mut known = self.mip_chain.lock();
        if let Some(chain) = &*known {
            return Ok(chain.clone());
        }
        let levels: Option<Vec<Site>> = self.level_sites().collect();
        let levels = levels
            .filter(|_| self.mip_chain_probes() > 0)
            .ok_or_else(|| Error::internal("a texture has no mip chain"))?;
        let shape = MipChainShape {
            format: self.format.red_first(),
            size: self.size,
            levels: levels.len(),
            is_layered: self.axes == 3,
        };
        let copy = self.device().allocate(Shape::MipChain(shape));
        let chain = MipChain {
            device: self.device().clone(),
            objects: Mutex::default(),
            copy: copy.map_err(|error| {
                error.about("for `fast`, the texture unit needs its own copy of the texture")
            })?,
            shape,
            original: self.allocation.clone(),
            levels,
            copied_at: Mutex::new(None),
        };
        Ok(known.insert(Arc::new(chain)).clone())
    }
}

impl MipChain {
    /// The texture object that samples it so.
    pub fn object(&self, sampler: Sampler) -> Result<u64> {
        let (sampler, mut objects) = (sampler.state(), self.objects.lock());
        if let Some((_, object)) = objects.iter().find(|(known, _)| *known == sampler) {
            return Ok(object.handle);
        }
        let backing = Backing::MipChain { handle: self.copy.handle, shape: self.shape, sampler };
        let object = Object::new(self.device.driver(), backing, self.shape.format, ViewKind::Filtered)?
            .ok_or_else(|| Error::internal("the driver refused a texture object over its own mip chain"))?;
        let handle = object.handle;
        objects.push((sampler, object));
        Ok(handle)
    }

    pub fn refresh(&self) -> Result<()> {
        let (writes, mut copied_at) = (Some(self.original.writes()), self.copied_at.lock());
        if *copied_at != writes || self.original.is_shared() {
            for (level, &from) in self.levels.iter().enumerate() {
                self.device.driver().fill_level(self.copy.handle, self.shape, level, from)?;
            }
            // A captured copy has not run.
            *copied_at = writes.filter(|_| !self.device.driver().is_capturing());
        }
        Ok(())
    }
}

//! Textures whose texels are the voxels of a tree.

use super::{Placement, Texture, check_size};
use crate::buffer::Bytes;
use crate::nanovdb::Bounds;
use crate::{Device, Format, Result, Size};

/// A tree on a device, and where in it a texture starts.
#[derive(Clone, Copy)]
pub(crate) struct Sparse {
    pub address: u64,
    pub bytes: u64,
    pub first: [i32; 3],
    pub root_mask: u32,
    pub is_quantized: bool,
}

impl Texture {
    pub(crate) fn sparse(
        device: &Device,
        words: &[u32],
        format: Format,
        bounds: Bounds,
        root_mask: u32,
        is_quantized: bool,
    ) -> Result<Self> {
        check_size(bounds.size())?;
        let Bytes { allocation, address, len, .. } = Bytes::holding(device, bytemuck::cast_slice(words))?;
        allocation.make_read_only();
        let tree = Sparse { address, bytes: len, first: bounds.first, root_mask, is_quantized };
        let placement = Placement::sparse(device, allocation, format, bounds.size().padded(1), tree);
        Ok(Self::new(device, format, bounds.size(), false, placement))
    }

    /// A box of a sparse texture, or `None` for any other.
    pub(super) fn sparse_view(&self, format: Format, origin: [u64; 3], size: Size) -> Option<Self> {
        let parent = self.placement();
        let tree = parent.sparse?;
        let tree = Sparse { first: [0, 1, 2].map(|axis| tree.first[axis] + origin[axis] as i32), ..tree };
        let placement =
            Placement::sparse(self.device(), parent.allocation.clone(), format, size.padded(1), tree);
        Some(Self::new(self.device(), format, size, false, placement))
    }
}

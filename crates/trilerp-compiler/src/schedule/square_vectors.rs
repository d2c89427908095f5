//! Decides whether a CPU's vector is a square of invocations, whose taps can then come from one window of texels.

use super::cooperates;
use crate::ir::{Instruction, Op, TextureKind, TextureOp, Unit};
use crate::{Bound, Dimension, Filter, SampleFlags, Specialization, Target};

/// The unit is in the high IR. The cases are those of `has_square_window`, in window.wgsl.
pub(crate) fn has_square_vectors(
    unit: &Unit,
    workgroup_size: Option<[u32; 3]>,
    target: &Target,
    specialization: &Specialization,
) -> bool {
    let gains = |op: TextureOp| {
        let bound = |binding: u32| specialization.bindings[binding as usize];
        let (Bound::Texture(texture), Some(Bound::Sampler(sampler))) =
            (bound(op.texture), op.sampler().map(bound))
        else {
            return false;
        };
        let is_plane = match op.kind {
            TextureKind::Sample { .. } => op.dimension == Dimension::D2,
            TextureKind::SampleItem { .. } => {
                op.dimension == Dimension::D2 && texture.flags.contains(SampleFlags::LANES_SHARE_ITEM)
            }
            _ => false,
        };
        let format = texture.format;
        let bytes = if texture.packed_planes { format.component().bytes() } else { format.texel_bytes() };
        let is_packed = texture.packed_planes || texture.packed_rows && !texture.sparse;
        is_plane && sampler.filter == Filter::Linear && is_packed && bytes <= 4 && !texture.mipmapped
    };
    let samples = |instruction: &Instruction| matches!(instruction.op, Op::Texture(op) if gains(op));
    target.has_windows
        && specialization.optimize
        && workgroup_size.is_some_and(|[width, height, _]| width > 1 && height > 1)
        && !unit.functions().any(cooperates)
        && unit.count(|_, instruction| samples(instruction)) > 0
}

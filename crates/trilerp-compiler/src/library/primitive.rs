//! The functions of `primitives.wgsl`, which become single instructions when they are inlined.

use crate::ir::{Builder, Op, Scalar, Texel, Value, Values};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) enum Primitive {
    Load,
    Store,
    Fetch,
    Gather,
    Filter,
    StoreTile,
}

impl Primitive {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("device_")? {
            "load" => Self::Load,
            "store" => Self::Store,
            "fetch" => Self::Fetch,
            "gather" => Self::Gather,
            "filter" => Self::Filter,
            "store_tile" => Self::StoreTile,
            _ => return None,
        })
    }

    pub fn emit(self, b: &mut Builder, v: &[Value]) -> Result<Values> {
        let known = |index: usize| {
            let bits = b.bits(v[index]).map(|bits| bits as u8);
            bits.ok_or_else(|| {
                Error::internal("a fault in trilerp's library: a primitive's setting is not constant")
            })
        };
        let offset = || known(3).map(|is_wide| &v[1 + usize::from(is_wide)..][..1]);
        let none = &v[..0];
        let (texel, address, words, gives) = match self {
            Self::Load => {
                let bytes = known(5)?;
                (
                    Texel::Load { bytes, skip: known(4)?, mutable: known(6)? != 0 },
                    offset()?,
                    none,
                    Texel::words(bytes),
                )
            }
            Self::Store => {
                let bytes = known(5)?;
                (Texel::Store { bytes, skip: known(4)? }, offset()?, &v[6..][..Texel::words(bytes)], 0)
            }
            Self::Fetch => (Texel::Fetch { axes: known(4)? }, &v[1..][..known(4)?.into()], none, 4),
            Self::Gather => (Texel::Gather { word: known(3)? }, &v[1..3], none, 4),
            Self::Filter => (Texel::Filter { axes: known(4)? }, &v[1..][..known(4)?.into()], none, 4),
            Self::StoreTile => {
                let (axes, bytes) = (known(4)?, known(5)?);
                (Texel::StoreTile { axes, bytes }, &v[1..][..axes.into()], &v[6..][..Texel::words(bytes)], 0)
            }
        };
        let ty = if let Self::Filter = self { Scalar::F32 } else { Scalar::U32 };
        let operands = [&[b.bool(true), v[0]], address, words].concat();
        let mut results = b.emit(Op::Texel(texel), &operands, &[ty; 4][..gives]);
        if let Texel::Load { bytes, .. } = texel {
            b.assume_at_most(results[0], u64::MAX >> (64 - 8 * bytes.min(4)));
            results.resize(4, b.u32(0));
        }
        Ok(results)
    }
}

//! Antialiasing any affine map. A resize first shrinks the source as far as the map does, and the map then samples that.

use super::map::Kind;
use super::warp::Domain;
use super::{Array, DataType, Map, Warp};
use crate::{Error, Result};

/// A warp as two.
pub(super) struct Stages {
    pub shrink: Warp,
    /// New memory, on the source's device, for the result of the first.
    pub shrunk: Array,
    pub sample: Warp,
}

impl Warp {
    /// Whether it is to be antialiased, and is no resize, which does that itself.
    pub(super) fn antialiases_first(&self) -> bool {
        self.settings.antialiases == Some(true)
            && self.settings.blends()
            && !matches!(self.map.0, Kind::Resize(_))
    }

    /// `None` unless it antialiases first.
    pub(super) fn stages(&self, source: &Array, result: DataType) -> Result<Option<Stages>> {
        if !self.antialiases_first() {
            return Ok(None);
        }
        let mut matrix = match &self.map.0 {
            Kind::Matrix(matrix) if matrix.divisor.is_none() => matrix.clone(),
            _ => return Err(Error::unsupported("only a resize or an affine map can be antialiased")),
        };
        let mut shape = source.shape.clone();
        for ((weights, offset), side) in matrix.rows.iter_mut().zip(&mut shape) {
            // The farthest that a step of the destination moves along this axis.
            let step = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
            let shrunk = (*side as f64 / step).round().max(1.0);
            if shrunk < *side as f64 {
                let ratio = shrunk / *side as f64;
                weights.iter_mut().for_each(|weight| *weight *= ratio);
                (*offset, *side) = ((*offset + 0.5) * ratio - 0.5, shrunk as usize);
            }
        }
        if shape == source.shape {
            return Ok(None);
        }
        let mut shrink = Self { map: Map::resize(matrix.rows.len()), ..self.clone() };
        shrink.settings.domain = Domain::Everything;
        let sample = Self { map: Map(Kind::Matrix(matrix)), ..self.clone() }.antialias(false);
        let real = if source.ty.needs_f64() || result.needs_f64() { DataType::F64 } else { DataType::F32 };
        let shrunk = Array::scratch(source.device(), real, shape, &source.memory_order())?;
        Ok(Some(Stages { shrink, shrunk, sample }))
    }
}

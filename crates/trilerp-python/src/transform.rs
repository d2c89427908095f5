//! A registration's files, as the command reads them.

use std::path::PathBuf;

use pyo3::prelude::*;
use trilerp::ops::Affine;
use trilerp_cli::transform::Transform;

use crate::error::{Result, invalid};

/// Its bytes and their type, its shape and strides in NumPy's order, and the signs that take its vectors to RAS.
type Vectors = (Vec<u8>, String, Vec<usize>, Vec<isize>, Vec<f64>);

fn rows(map: &Affine) -> Vec<Vec<f64>> {
    map.rows()[..map.axes()].iter().map(|row| [&row[..map.axes()], &row[3..]].concat()).collect()
}

/// The rows of an affine map in RAS, or those of a field's placement, with its vectors.
#[pyfunction]
pub fn read_transform(py: Python<'_>, path: PathBuf) -> Result<(Vec<Vec<f64>>, Option<Vectors>)> {
    let _float_mode = trilerp::DefaultFloatMode::enter();
    match py.detach(|| Transform::read(&path)) {
        Ok(Transform::Affine(map)) => Ok((rows(&map), None)),
        Ok(Transform::Field(mut field)) => {
            let signs = Vec::from_iter((0..field.shape[0]).map(|axis| field.to_ras.rows()[axis][axis]));
            field.shape.reverse();
            field.strides.reverse();
            Ok((
                rows(&field.placement),
                Some((field.bytes, field.ty.to_string(), field.shape, field.strides, signs)),
            ))
        }
        Err(error) => invalid(format!("{error:#}")),
    }
}

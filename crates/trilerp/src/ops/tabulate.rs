//! The points of a map with more columns than a kernel takes, computed on the host as a field.

use std::ops::Range;

use super::array::product;
use super::map::{Kind, Matrix};
use super::{Array, DataType};
use crate::buffer::host_zeros;
use crate::{Device, Error, Result};

impl Kind {
    /// The field of a matrix, or of matrices, over `tile`. It has the bits that matrix.wgsl would give.
    pub(super) fn tabulate(&self, tile: &[Range<usize>], device: &Device) -> Result<Array> {
        let (matrices, items) = match self {
            Self::Matrix(matrix) => (vec![matrix.clone()], &[][..]),
            Self::Matrices { matrices, are_projective, .. } => {
                (download(matrices, *are_projective)?, &matrices.shape[2..])
            }
            _ => return Err(Error::internal("a fault in trilerp: a map with no matrix was tabulated")),
        };
        let rows = matrices[0].rows.len();
        let sides = Vec::from_iter(tile.iter().map(Range::len));
        let shape = [&[rows], &sides[..], items].concat();
        let mut points = host_zeros::<f64>(product(shape.iter().copied()))?;
        let mut index = vec![0.0; tile.len()];
        for (mut number, point) in points.chunks_mut(rows).enumerate() {
            for (index, range) in index.iter_mut().zip(tile) {
                *index = (range.start + number % range.len()) as f64;
                number /= range.len();
            }
            let matrix = &matrices[number];
            let apply = |(weights, offset): &(Vec<f64>, f64)| {
                let term = |column: usize| (index[column] + matrix.before[column]) * weights[column];
                (0..tile.len()).rev().fold(*offset, |sum, column| sum + term(column))
            };
            let divisor = matrix.divisor.as_ref().map_or(1.0, apply);
            point
                .iter_mut()
                .zip(&matrix.rows)
                .for_each(|(coordinate, row)| *coordinate = apply(row) / divisor);
        }
        Array::new(&device.buffer(&points)?, DataType::F64, &shape)
    }
}

/// Each item's matrix, the first untouched axis fastest.
fn download(matrices: &Array, are_projective: bool) -> Result<Vec<Matrix>> {
    let packed = matrices.device().zeros::<f64>(product(matrices.shape.iter().copied()))?;
    Array::new(&packed, DataType::F64, &matrices.shape)?.copy_from(matrices)?;
    let row_length = matrices.shape[0];
    let matrix = |numbers: &[f64]| {
        let mut rows = Vec::from_iter(numbers.chunks(row_length).map(|row| (row[1..].to_vec(), row[0])));
        let divisor = are_projective.then(|| rows.remove(0));
        Matrix { rows, divisor, before: vec![0.0; row_length - 1] }
    };
    Ok(packed.read()?.chunks(row_length * matrices.shape[1]).map(matrix).collect())
}

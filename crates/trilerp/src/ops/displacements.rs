//! Displacements, which move the destination's indices before a matrix takes them. See displacements.wgsl.

use std::array;

use super::elementwise::Operand;
use super::map::{Kind, Matrix};
use super::warp_plan::broadcasts;
use super::{Array, DataType, Map};
use crate::{Device, Error, Filter, LaunchBuilder, Result, Sampler};

#[derive(Clone, Debug)]
pub(super) struct Displacements {
    /// Its axes are those of a field.
    pub array: Array,
    /// For a control grid, the indices from each point to the next along each axis.
    pub spacing: Option<Vec<f64>>,
}

impl Map {
    /// Adds a vector to each index of the destination, before this map, which is one matrix or several, takes it.
    ///
    /// The vectors lie as a [field](Self::field)'s points do, along up to three axes. No field is made in memory.
    ///
    /// ```
    /// use trilerp::ops::{Affine, Array, DataType::F32, Map, Warp};
    ///
    /// let device = trilerp::Device::best()?;
    /// let array = |numbers: &[f32], shape: &[usize]| Array::new(&device.buffer(numbers)?, F32, shape);
    /// let (source, result) = (array(&[0.0, 10.0, 20.0, 30.0], &[4])?, device.zeros::<f32>(2)?);
    /// for map in [
    ///     Map::from(Affine::from_rows(1, &[2.0, 0.0])?).displaced(array(&[0.25, 0.25], &[1, 2])?)?,
    ///     Map::identity().displaced_by_spline(array(&[-1.5, 0.5, 2.5, 4.5], &[1, 4])?, &[2.0])?,
    /// ] {
    ///     Warp::new(map).run(&source, &Array::new(&result, F32, &[2])?)?;
    ///     assert_eq!(Vec::from_iter(result.read()?.into_iter().map(f32::round)), [5.0, 25.0]);
    /// }
    /// # Ok::<(), trilerp::Error>(())
    /// ```
    pub fn displaced(self, vectors: Array) -> Result<Self> {
        self.with_displacements(Displacements { array: vectors, spacing: None })
    }

    /// The same, with vectors from a cubic B-spline. Its control point `j` lies at the index `(j - 1) * spacing`,
    /// so a side of `n` needs at least `⌈(n - 1) / spacing⌉ + 3` of them, and four.
    pub fn displaced_by_spline(self, control_points: Array, spacing: &[f64]) -> Result<Self> {
        let is_valid = |spacing: &f64| (1.0..=1e9).contains(spacing);
        if spacing.len() != control_points.side(0) || !spacing.iter().all(is_valid) {
            return Err(Error::invalid(format!(
                "a control grid needs a spacing from 1 to 1e9 for each of its {} axes, not {spacing:?}",
                control_points.side(0)
            )));
        }
        self.with_displacements(Displacements { array: control_points, spacing: Some(spacing.into()) })
    }

    fn with_displacements(self, displacements: Displacements) -> Result<Self> {
        let axes = displacements.array.side(0);
        if !(1..=3).contains(&axes) {
            return Err(Error::unsupported(format!("displacements have one to three axes, not {axes}")));
        }
        let device = displacements.array.device();
        let (matrices, are_projective) = match self.0 {
            Kind::Matrices { matrices, are_projective, displacements: None } => (matrices, are_projective),
            Kind::Matrix(matrix) if matrix.rows.is_empty() => {
                (Matrix::resize(&[1; 3][..axes], &[1; 3][..axes]).upload(device)?, false)
            }
            Kind::Matrix(matrix) => (matrix.upload(device)?, matrix.divisor.is_some()),
            _ => return Err(Error::invalid("only a matrix, or matrices, can be displaced, and only once")),
        };
        Ok(Self(Kind::Matrices { matrices, are_projective, displacements: Some(displacements) }))
    }
}

impl Matrix {
    /// It as the array of [`Map::matrices`], in `f32` if that loses nothing.
    fn upload(&self, device: &Device) -> Result<Array> {
        let rows = self.divisor.iter().chain(&self.rows);
        let numbers = Vec::from_iter(rows.flat_map(|row| [&[self.apply(row, |_| 0.0)], &row.0[..]].concat()));
        let shape = [self.before.len() + 1, numbers.len() / (self.before.len() + 1)];
        let narrow = Vec::from_iter(numbers.iter().map(|&number| number as f32));
        match narrow.iter().map(|&number| f64::from(number)).eq(numbers.iter().copied()) {
            true => Array::new(&device.constant(&narrow)?, DataType::F32, &shape),
            false => Array::new(&device.constant(&numbers)?, DataType::F64, &shape),
        }
    }
}

impl Displacements {
    /// Checks them against a destination, of which the map takes so many axes.
    pub fn check(&self, destination: &[usize], mapped: usize) -> Result<()> {
        let (sides, untouched) = destination.split_at(mapped);
        let shape = &self.array.shape;
        let has_axes =
            shape.len() > mapped && shape[0] == mapped && broadcasts(&shape[1 + mapped..], untouched);
        let Some(spacing) = &self.spacing else {
            return match has_axes && shape[1..=mapped] == *sides {
                true => Ok(()),
                false => Err(Error::invalid(format!(
                    "the displacements have the shape {shape:?}, not [{mapped}], {sides:?} and then {untouched:?}"
                ))),
            };
        };
        let points =
            |(&side, spacing): (&usize, &f64)| ((side as f64 - 1.0) / spacing).ceil().max(1.0) as usize + 3;
        let least = Vec::from_iter(sides.iter().zip(spacing).map(points));
        match has_axes && shape[1..].iter().zip(&least).all(|(side, least)| side >= least) {
            true => Ok(()),
            false => Err(Error::invalid(format!(
                "the control grid has the shape {shape:?}, not [{mapped}], at least {least:?} and then {untouched:?}"
            ))),
        }
    }

    pub fn operand(&self) -> Result<Operand> {
        Operand::new(&self.array, &[1, 2, 3][..self.array.shape[0]], Some(0))
    }

    /// Sets the overrides, sampler and uniforms of displacements.wgsl.
    pub fn set(launch: LaunchBuilder, displacements: Option<&Self>) -> LaunchBuilder {
        let spacing = displacements.and_then(|given| given.spacing.as_deref());
        let along = |value: &dyn Fn(&Self, usize, f64) -> f64| -> [f64; 3] {
            array::from_fn(|axis| {
                displacements
                    .zip(spacing.and_then(|all| all.get(axis)))
                    .map_or(1.0, |(given, &step)| value(given, axis, step))
            })
        };
        launch
            .set("DISPLACEMENTS", u32::from(displacements.is_some()) + u32::from(spacing.is_some()))
            .bind(
                "displacement_sampler",
                Sampler::new(if spacing.is_some() { Filter::BSpline } else { Filter::Nearest }),
            )
            .set("control_steps", along(&|_, _, step| 1.0 / step))
            .set("last_control_cell", along(&|given, axis, _| given.array.shape[1 + axis] as f64 - 3.0))
    }
}

//! Where a warp's points come from.

use super::displacements::Displacements;
use super::{Affine, Array, Chain};
use crate::{Error, Result};

/// Leads from the first axes of a warp's destination to index coordinates on the first axes of its source.
///
/// The axes that follow those are **untouched**: channels, time, a batch. Both arrays have the same ones.
///
/// ```
/// # use trilerp::ops::{Affine, Map};
/// let rotation = Map::from(Affine::rotation([640, 480], 30.0)?);
/// let homography = Map::from_rows(2, &[1.0, 0.1, 0.0, 0.0, 1.0, 0.0, 0.001, 0.0, 1.0])?;
/// let slice_of_a_volume = Map::rectangular(2, &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.5, 0.5, 10.0])?;
/// # Ok::<(), trilerp::Error>(())
/// ```
///
/// ```
/// use trilerp::ops::{Array, DataType::F32, Map, Warp};
///
/// let device = trilerp::Device::best()?;
/// let array = |numbers: &[f32], shape: &[usize]| Array::new(&device.buffer(numbers)?, F32, shape);
/// let (source, result) = (array(&[0.0, 10.0], &[2])?, device.zeros::<f32>(2)?);
/// for (map, expected) in [
///     (Map::identity(), [0.0, 10.0]),
///     (Map::field(array(&[0.75, 0.25], &[1, 2])?), [7.5, 2.5]),
///     (Map::matrices(array(&[1.0, -0.5], &[2, 1])?), [10.0, 5.0]),
///     (Map::projective_matrices(array(&[1.0, 3.0, 0.0, 1.0], &[2, 2])?), [0.0, 2.5]),
/// ] {
///     Warp::new(map).run(&source, &Array::new(&result, F32, &[2])?)?;
///     assert_eq!(result.read()?, expected);
/// }
/// # Ok::<(), trilerp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map(pub(super) Kind);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Matrix(Matrix),
    Resize(usize),
    Field(Array),
    /// It has at least one field.
    Chain(Chain),
    Matrices {
        matrices: Array,
        are_projective: bool,
        displacements: Option<Displacements>,
    },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Matrix {
    /// For each of the source's axes, a weight for each of the destination's, and an offset.
    pub rows: Vec<(Vec<f64>, f64)>,
    /// The row by which a projective map divides.
    pub divisor: Option<(Vec<f64>, f64)>,
    /// What is added to each of the destination's indices first.
    pub before: Vec<f64>,
}

fn check_finite(numbers: &[f64]) -> Result<()> {
    numbers
        .iter()
        .find(|number| !number.is_finite())
        .map_or(Ok(()), |number| Err(Error::invalid(format!("a matrix cannot hold {number}"))))
}

impl Matrix {
    fn new(columns: usize, numbers: &[f64]) -> Self {
        let rows = numbers.chunks(columns + 1).map(|row| (row[..columns].to_vec(), row[columns])).collect();
        Self { rows, divisor: None, before: vec![0.0; columns] }
    }

    /// Where `row` takes the destination's `index`.
    pub fn apply(&self, (weights, offset): &(Vec<f64>, f64), index: impl Fn(usize) -> f64) -> f64 {
        weights
            .iter()
            .enumerate()
            .fold(*offset, |sum, (axis, weight)| sum + weight * (index(axis) + self.before[axis]))
    }

    /// Whether it takes whole indices to whole indices.
    pub fn is_whole(&self) -> bool {
        let is_whole = |row: &(Vec<f64>, f64)| {
            row.0.iter().chain([&self.apply(row, |_| 0.0)]).all(|number| number.fract() == 0.0)
        };
        self.divisor.is_none() && self.rows.iter().all(is_whole)
    }

    /// The destination's axis on which this row alone depends, and on nothing else.
    pub fn own_column(&self, row: usize) -> Option<usize> {
        let mut used = (0..self.before.len()).filter(|&column| self.rows[row].0[column] != 0.0);
        let column = used.next().filter(|_| used.next().is_none() && self.divisor.is_none())?;
        (self.rows.iter().filter(|(weights, _)| weights[column] != 0.0).count() == 1).then_some(column)
    }

    /// Only these rows and columns.
    pub fn select(&self, rows: &[usize], columns: &[usize]) -> Self {
        let pick = |all: &[f64]| Vec::from_iter(columns.iter().map(|&column| all[column]));
        Self {
            rows: rows.iter().map(|&row| (pick(&self.rows[row].0), self.rows[row].1)).collect(),
            divisor: self.divisor.as_ref().map(|(weights, offset)| (pick(weights), *offset)),
            before: pick(&self.before),
        }
    }

    /// The map that makes the outer edges of two shapes meet.
    pub fn resize(source: &[usize], destination: &[usize]) -> Self {
        let factors =
            Vec::from_iter(source.iter().zip(destination).map(|(&from, &to)| from as f64 / to as f64));
        Self::diagonal(&vec![0.5; factors.len()], &factors, &vec![-0.5; factors.len()])
    }

    fn diagonal(before: &[f64], factors: &[f64], after: &[f64]) -> Self {
        let row = |axis: usize| {
            (0..factors.len()).map(|column| if column == axis { factors[axis] } else { 0.0 }).collect()
        };
        Self {
            rows: (0..factors.len()).map(|axis| (row(axis), after[axis])).collect(),
            divisor: None,
            before: before.into(),
        }
    }
}

impl Map {
    /// Leaves every axis untouched.
    pub fn identity() -> Self {
        Self(Kind::Matrix(Matrix::default()))
    }

    /// Stretches so many axes so that their outer edges meet, as in OpenCV and Pillow. Along an axis that shrinks,
    /// the filter is stretched too, as in Pillow, so that nothing aliases.
    pub fn resize(axes: usize) -> Self {
        Self(Kind::Resize(axes))
    }

    /// As [`Affine::from_rows`], but the last row of a homogeneous matrix may be any, which makes it projective.
    pub fn from_rows(axes: usize, numbers: &[f64]) -> Result<Self> {
        let affine = Affine::from_rows(axes, numbers);
        if affine.is_ok() || !(1..=3).contains(&axes) || numbers.len() != (axes + 1).pow(2) {
            return affine.map(Self::from);
        }
        check_finite(numbers)?;
        let mut matrix = Matrix::new(axes, numbers);
        matrix.divisor = matrix.rows.pop();
        match &matrix.divisor {
            Some((weights, 0.0)) if weights.iter().all(|&weight| weight == 0.0) => {
                Err(Error::invalid("the last row of the matrix is all zeros, so it divides by zero"))
            }
            _ => Ok(Self(Kind::Matrix(matrix))),
        }
    }

    /// An affine map from so many axes to any number. Each row has a weight for each of them, and then an offset.
    pub fn rectangular(destination_axes: usize, rows: &[f64]) -> Result<Self> {
        check_finite(rows)?;
        let width = destination_axes.saturating_add(1);
        match rows.len().is_multiple_of(width) {
            true => Ok(Self(Kind::Matrix(Matrix::new(destination_axes, rows)))),
            false => Err(Error::invalid(format!("{} numbers do not make whole rows of {width}", rows.len()))),
        }
    }

    /// Takes each index `i` to `(i + before) * factor + after`, rounded in that order.
    pub fn scaling(before: &[f64], factors: &[f64], after: &[f64]) -> Result<Self> {
        if before.len() != factors.len() || after.len() != factors.len() {
            return Err(Error::invalid("a scaling needs two shifts for each factor"));
        }
        [before, factors, after].into_iter().try_for_each(check_finite)?;
        Ok(Self(Kind::Matrix(Matrix::diagonal(before, factors, after))))
    }

    /// A point for each element. The first axis holds its coordinates, x first, and the others are the destination's.
    /// An untouched axis may have a length of 1, or be left off the end, where its items share their points.
    pub fn field(points: Array) -> Self {
        Self(Kind::Field(points))
    }

    /// An affine map for each item. The first axis holds an offset and then the weights of x, y and z, and the
    /// second the rows. The others are the untouched axes, as in a [`field`](Self::field).
    pub fn matrices(matrices: Array) -> Self {
        Self(Kind::Matrices { matrices, are_projective: false, displacements: None })
    }

    /// A projective map for each item. It is as [`matrices`](Self::matrices), with one more row before the others,
    /// by whose result each point is divided. Where that is zero, the point is infinite or NaN.
    pub fn projective_matrices(matrices: Array) -> Self {
        Self(Kind::Matrices { matrices, are_projective: true, displacements: None })
    }
}

impl From<Affine> for Map {
    fn from(map: Affine) -> Self {
        let axes = map.axes();
        let rows = map.rows()[..axes].iter().map(|row| (row[..axes].to_vec(), row[3])).collect();
        Self(Kind::Matrix(Matrix { rows, divisor: None, before: vec![0.0; axes] }))
    }
}

impl Kind {
    /// How many axes of its [array](Self::array) come before the untouched ones, where so many axes are mapped.
    pub fn own_axes(&self, mapped: usize) -> usize {
        if let Self::Field(_) = self { 1 + mapped } else { 2 }
    }

    /// Its array and its displacements, each with the number of its first untouched axis.
    pub fn arrays(&self, mapped: usize) -> impl Iterator<Item = (&Array, usize)> + Clone {
        let displacements = self.displacements().map(|displacements| (&displacements.array, 1 + mapped));
        self.array().map(|array| (array, self.own_axes(mapped))).into_iter().chain(displacements)
    }

    /// The same map, with what `change` makes of each of those.
    pub fn with_arrays(
        &self,
        mapped: usize,
        change: impl Fn(&Array, usize) -> Result<Array>,
    ) -> Result<Self> {
        let mut map = self.clone();
        if let Self::Field(array) | Self::Matrices { matrices: array, .. } = &mut map {
            *array = change(array, self.own_axes(mapped))?;
        }
        if let Self::Matrices { displacements: Some(displacements), .. } = &mut map {
            displacements.array = change(&displacements.array, 1 + mapped)?;
        }
        Ok(map)
    }

    /// All the arrays that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Array> + Clone {
        let fields = if let Self::Chain(chain) = self { &chain.fields[..] } else { &[] };
        self.arrays(0).map(|(array, _)| array).chain(fields.iter().map(|field| &field.vectors))
    }

    pub fn displacements(&self) -> Option<&Displacements> {
        match self {
            Self::Matrices { displacements, .. } => displacements.as_ref(),
            _ => None,
        }
    }

    /// Its field or its matrices.
    pub fn array(&self) -> Option<&Array> {
        match self {
            Self::Field(array) | Self::Matrices { matrices: array, .. } => Some(array),
            _ => None,
        }
    }
}

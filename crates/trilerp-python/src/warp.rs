//! Resampling. The untouched axes come first here, and a matrix follows the order of the others.

use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};
use trilerp::ops::{self, DataType, Map, Part, Rounding, ScipyMode, Tiles};

use crate::device::Device;
use crate::error::Result;
use crate::tensor::{Tensor, data_type, reversed};

pub enum Points {
    /// `Map::field`
    Field(Tensor),
    /// `Map::matrices`, or `Map::projective_matrices`
    Matrices { matrices: Tensor, are_projective: bool },
    /// `Map::scaling`
    Scaling(Vec<f64>, Vec<f64>, Vec<f64>),
    /// The number of the output's axes, and rows that end in their offsets.
    Matrix(usize, Vec<Vec<f64>>),
}

impl Points {
    /// The tuple's length tells the kind, since a failed extraction takes as long as a small warp.
    pub fn of(tuple: &Bound<'_, PyTuple>) -> PyResult<Self> {
        match tuple.len() {
            1 => tuple.extract().map(|(points,)| Self::Field(points)),
            3 => tuple.extract().map(|(before, factors, after)| Self::Scaling(before, factors, after)),
            _ if tuple.get_item(0)?.is_instance_of::<PyInt>() => {
                tuple.extract().map(|(axes, rows)| Self::Matrix(axes, rows))
            }
            _ => {
                tuple.extract().map(|(matrices, are_projective)| Self::Matrices { matrices, are_projective })
            }
        }
    }

    /// `None` for points that lie in an array.
    pub fn matrix(&self) -> Result<Option<Map>> {
        Ok(match self {
            Self::Scaling(before, factors, after) => {
                Some(Map::scaling(&reversed(before), &reversed(factors), &reversed(after))?)
            }
            Self::Matrix(columns, rows) => {
                let numbers = rows.iter().rev().flat_map(|row| row.iter().rev().skip(1).chain(row.last()));
                Some(Map::rectangular(*columns, &Vec::from_iter(numbers.copied()))?)
            }
            _ => None,
        })
    }
}

/// The shape and type of the whole source and destination, and a box of the latter.
type Piece = ((Vec<usize>, String), (Vec<usize>, String), Vec<(usize, usize)>);

#[pyclass(frozen, module = "trilerp._native")]
pub struct Warp {
    points: Points,
    order: usize,
    mode: ScipyMode,
    cval: [f64; 4],
    prefilter: bool,
}

#[pymethods]
impl Warp {
    #[new]
    fn new(
        points: &Bound<'_, PyTuple>,
        order: usize,
        mode: &str,
        cval: [f64; 4],
        prefilter: bool,
    ) -> Result<Self> {
        Ok(Self { points: Points::of(points)?, order, mode: mode.parse()?, cval, prefilter })
    }

    fn run(
        &self,
        py: Python<'_>,
        device: &Device,
        waits: bool,
        source: Tensor,
        destination: Tensor,
        piece: Option<Piece>,
    ) -> Result<()> {
        device.run(py, waits, |device| {
            let warp = self.on(device, destination.is_bool)?;
            let (from, to) = (source.array(device)?, destination.array(device)?);
            let started = match piece {
                Some(piece) => part(&warp, &piece)?.run(&from, &to)?,
                None => warp.run(&from, &to)?,
            };
            Ok(vec![started.event().clone()])
        })
    }

    /// For arrays on the host, which `host` reaches.
    fn run_in_tiles(
        &self,
        py: Python<'_>,
        device: &Device,
        host: &Device,
        source: Tensor,
        destination: Tensor,
    ) -> Result<()> {
        let tiles = Tiles::new(device.get()?);
        host.run(py, true, |host| {
            let warp = self.on(host, destination.is_bool)?;
            let progress = |_| trilerp::cancellation::check_signals();
            Ok(tiles.run(&warp, &source.array(host)?, &destination.array(host)?, progress)?)
        })
    }

    /// What a piece needs along each of the source's axes.
    fn indices(&self, py: Python<'_>, host: &Device, piece: Piece) -> Result<Vec<Vec<usize>>> {
        let host = host.get()?;
        py.detach(|| {
            let part = part(&self.on(host, false)?, &piece)?;
            Ok((0..piece.0.0.len()).rev().map(|axis| part.indices(axis)).collect())
        })
    }
}

impl Warp {
    fn on(&self, device: &trilerp::Device, makes_booleans: bool) -> Result<ops::Warp> {
        let map = match &self.points {
            Points::Field(points) => Map::field(points.array(device)?),
            Points::Matrices { matrices, are_projective: false } => Map::matrices(matrices.array(device)?),
            Points::Matrices { matrices, are_projective: true } => {
                Map::projective_matrices(matrices.array(device)?)
            }
            points => points.matrix()?.expect("the other kinds are matrices"),
        };
        let warp = ops::Warp::new(map).like_scipy(self.order, self.mode, self.cval, self.prefilter);
        Ok(if makes_booleans { warp.rounding(Rounding::TowardZero) } else { warp })
    }
}

fn part(warp: &ops::Warp, (source, destination, region): &Piece) -> Result<Part> {
    let whole = |(shape, ty): &(Vec<usize>, String)| -> Result<(Vec<usize>, DataType)> {
        Ok((reversed(shape), data_type(ty)?))
    };
    let (from, to) = (whole(source)?, whole(destination)?);
    let region = Vec::from_iter(region.iter().rev().map(|&(start, end)| start..end));
    Ok(warp.part((&from.0, from.1), (&to.0, to.1), &region)?)
}

/// Filters the last `axes`. With none, it converts.
#[pyfunction]
pub fn spline_filter(
    py: Python<'_>,
    device: &Device,
    waits: bool,
    arrays: (Tensor, Tensor),
    axes: usize,
    order: usize,
    mode: &str,
) -> Result<()> {
    let address = mode.parse::<ScipyMode>()?.filter_address();
    let (source, destination) = arrays;
    device.run(py, waits, |device| {
        let started =
            ops::spline_filter(&source.array(device)?, &destination.array(device)?, axes, order, address)?;
        Ok(vec![started.event().clone()])
    })
}

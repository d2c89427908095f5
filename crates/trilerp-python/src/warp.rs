//! Resampling. The untouched axes come first here, and a matrix follows the order of the others.

use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyTuple};
use trilerp::ops::{self, Affine, Array, Chain, DataType, GridUnits, Map, Part, Rounding, ScipyMode, Tiles};
use trilerp::{Filter, Sampler};
use trilerp_cli::SamplerWords;

use crate::device::Device;
use crate::error::{Result, invalid};
use crate::tensor::{Tensor, data_type, reversed};

#[derive(Clone)]
pub enum Points {
    /// `Map::field`
    Field(Tensor),
    /// `Map::matrices`, or `Map::projective_matrices`
    Matrices { matrices: Tensor, are_projective: bool },
    /// `Map::resize`
    Resize(usize),
    /// `Map::from_rows`, with x first.
    Homogeneous(usize, Vec<f64>),
    /// A `Chain`: the rows of each affine step, or with a field those of its placement, with x first.
    Chain(usize, Vec<(Vec<f64>, Option<Tensor>)>),
    /// `Map::scaling`
    Scaling(Vec<f64>, Vec<f64>, Vec<f64>),
    /// The number of the output's axes, and rows that end in their offsets.
    Matrix(usize, Vec<Vec<f64>>),
}

impl Points {
    /// The tuple's length tells the kind, since a failed extraction takes as long as a small warp.
    pub fn of(tuple: &Bound<'_, PyTuple>) -> PyResult<Self> {
        match tuple.len() {
            3 if tuple.get_item(0)?.is_instance_of::<PyString>() => {
                let (kind, axes, parts): (String, usize, Bound<PyAny>) = tuple.extract()?;
                Ok(match &*kind {
                    "resize" => Self::Resize(axes),
                    "chain" => Self::Chain(axes, parts.extract()?),
                    _ => Self::Homogeneous(axes, parts.extract()?),
                })
            }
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

/// Whose conventions a warp follows.
#[derive(Clone, Copy)]
enum Style {
    Scipy { order: usize, mode: ScipyMode, cval: [f64; 4] },
    Torch { sampler: Sampler, units: GridUnits },
    Own { words: SamplerWords, options: Options },
}

/// What `trilerp warp` takes beside its sampler.
#[derive(Clone, Copy, FromPyObject)]
struct Options {
    fill: Option<[f64; 4]>,
    has_alpha: bool,
    smooths_labels: bool,
    antialiases: Option<bool>,
}

#[pyclass(frozen, module = "trilerp._native")]
#[derive(Clone)]
pub struct Warp {
    points: Points,
    style: Style,
    prefilter: bool,
    /// With the spacing of a control grid, or none.
    displacements: Option<(Tensor, Vec<f64>)>,
    /// x is first.
    derivative: [u8; 3],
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
        let style = Style::Scipy { order, mode: mode.parse()?, cval };
        Ok(Self { points: Points::of(points)?, style, prefilter, displacements: None, derivative: [0; 3] })
    }

    /// With PyTorch's conventions. `sampler` has a sampler's words.
    #[staticmethod]
    fn of_grid(grid: Tensor, units: &str, sampler: &str, fill: f64, prefilter: bool) -> Result<Self> {
        let units = match units {
            "centres" => GridUnits::Centres,
            "edges" => GridUnits::Edges,
            "pixels" => GridUnits::Texels,
            _ => return invalid(format!("a grid has no units `{units}`")),
        };
        let style = Style::Torch { sampler: sampler.parse::<Sampler>()?.border_color([fill; 4]), units };
        Ok(Self { points: Points::Field(grid), style, prefilter, displacements: None, derivative: [0; 3] })
    }

    /// With the conventions of `trilerp warp`. With `is_nearest`, `words` name no other filter.
    #[staticmethod]
    fn of_words(
        points: &Bound<'_, PyTuple>,
        words: &str,
        is_nearest: bool,
        options: Options,
    ) -> Result<Self> {
        let mut words: SamplerWords = words.parse()?;
        let wanted = if is_nearest { Filter::Nearest } else { Filter::Linear };
        if is_nearest || options.smooths_labels {
            if words.names_filter && (words.is_area || words.sampler.state().filter != wanted) {
                return invalid(format!(
                    "these `labels` mean `{wanted}`, and `sampler` names another filter"
                ));
            }
            words.sampler = words.sampler.filter(wanted);
        }
        let style = Style::Own { words, options };
        Ok(Self {
            points: Points::of(points)?,
            style,
            prefilter: true,
            displacements: None,
            derivative: [0; 3],
        })
    }

    fn displaced(&self, displacements: Tensor, spacing: Vec<f64>) -> Self {
        Self { displacements: Some((displacements, reversed(&spacing))), ..self.clone() }
    }

    fn differentiated(&self, derivative: [u8; 3]) -> Self {
        Self { derivative, ..self.clone() }
    }

    /// Fills those of the gradients of the source, the map and the displacements that are given.
    fn run_adjoint(
        &self,
        py: Python<'_>,
        device: &Device,
        waits: bool,
        arrays: (Tensor, Tensor),
        results: [Option<Tensor>; 3],
        has_float_atomics: bool,
    ) -> Result<()> {
        device.run(py, waits, |device| {
            let (source, gradient) = arrays;
            let mut adjoint =
                self.on(device, false)?.adjoint(&source.array(device)?, &gradient.array(device)?);
            let asks = [ops::Adjoint::of_source, ops::Adjoint::of_map, ops::Adjoint::of_displacements];
            for (result, ask) in results.iter().zip(asks) {
                if let Some(result) = result {
                    adjoint = ask(adjoint, &result.array(device)?);
                }
            }
            Ok(if has_float_atomics { adjoint.float_atomics() } else { adjoint }.run()?)
        })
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
            &Points::Resize(axes) => Map::resize(axes),
            Points::Homogeneous(axes, numbers) => Map::from_rows(*axes, numbers)?,
            Points::Chain(axes, steps) => {
                let mut chain = Chain::new(Affine::scaling(&vec![1.0; *axes], &vec![0.0; *axes])?);
                for (rows, vectors) in steps {
                    let map = Affine::from_rows(*axes, rows)?;
                    chain = match vectors {
                        Some(vectors) => chain.displace(vectors.array(device)?, &map)?,
                        None => chain.then(&map),
                    };
                }
                chain.into()
            }
            points => points.matrix()?.expect("the other kinds are matrices"),
        };
        let map = match &self.displacements {
            Some((vectors, spacing)) if spacing.is_empty() => map.displaced(vectors.array(device)?)?,
            Some((points, spacing)) => map.displaced_by_spline(points.array(device)?, spacing)?,
            None => map,
        };
        let warp = ops::Warp::new(map.clone()).derivative(self.derivative);
        let warp = match self.style {
            Style::Own { words, options } => {
                let warp = options.antialiases.into_iter().fold(words.warp(map), ops::Warp::antialias);
                let warp = match (options.fill, words.names_address) {
                    (None, true) => warp.no_fill(),
                    (fill, _) => warp.fill(fill.unwrap_or_default()),
                };
                let warp = if options.has_alpha { warp.straight_alpha() } else { warp };
                return Ok(if options.smooths_labels { warp.smooth_labels() } else { warp });
            }
            Style::Scipy { order, mode, cval } => warp.like_scipy(order, mode, cval, self.prefilter),
            Style::Torch { sampler, units } => {
                let splines = [Filter::BSpline2, Filter::BSpline, Filter::BSpline4, Filter::BSpline5];
                let order = (2..).zip(splines).find(|&(_, spline)| spline == sampler.state().filter);
                order
                    .into_iter()
                    .fold(warp.sampler(sampler), |warp, (order, _)| warp.spline(order))
                    .like_torch(units, self.prefilter)
            }
        };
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
    between(py, device, waits, arrays, |from, to| ops::spline_filter(from, to, axes, order, address))
}

#[pyfunction]
pub fn spline_filter_adjoint(
    py: Python<'_>,
    device: &Device,
    waits: bool,
    arrays: (Tensor, Tensor),
    axes: usize,
    order: usize,
    mode: &str,
) -> Result<()> {
    let address = mode.parse::<ScipyMode>()?.filter_address();
    between(py, device, waits, arrays, |from, to| ops::spline_filter_adjoint(from, to, axes, order, address))
}

fn between(
    py: Python<'_>,
    device: &Device,
    waits: bool,
    (from, to): (Tensor, Tensor),
    start: impl FnOnce(&Array, &Array) -> trilerp::Result<ops::Started> + Send,
) -> Result<()> {
    device.run(py, waits, |device| Ok(start(&from.array(device)?, &to.array(device)?)?))
}

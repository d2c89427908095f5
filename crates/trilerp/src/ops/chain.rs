//! Affine maps and displacement fields, one after another, as a registration gives them. See chain.wgsl.

use std::array;
use std::ops::Range;

use trilerp_compiler::SampleFlags;

use super::array::product;
use super::elementwise::Operand;
use super::job::Job;
use super::map::Kind;
use super::{Affine, Array, DataType, Map, Started};
use crate::buffer::Bytes;
use crate::{Buffer, Error, Path, Result, Sampler, built_in};

/// The points that are found at a time. A CPU then reads them from its cache.
const CPU_SLAB: usize = 1 << 19;
const GPU_SLAB: usize = 1 << 24;
/// Grids whose indices agree to within this are one grid.
const GRID_TOLERANCE: f64 = 1e-7;

/// A [`Map`] of several steps, through which each index of the destination passes in turn, in `f64`.
/// The source is resampled once.
///
/// ```
/// use trilerp::ops::{Affine, Array, Chain, DataType::F32, Warp};
///
/// let device = trilerp::Device::best()?;
/// let array = |numbers: &[f32], shape: &[usize]| Array::new(&device.buffer(numbers)?, F32, shape);
/// let (to_world, result) = (Affine::scaling(&[2.0], &[0.0])?, device.zeros::<f32>(3)?);
/// let field = array(&[1.0, 0.5], &[1, 2])?;
/// let chain = Chain::new(to_world).displace(field, &to_world)?.then(&to_world.inverse()?);
/// Warp::new(chain).run(&array(&[0.0, 20.0, 40.0], &[3])?, &Array::new(&result, F32, &[3])?)?;
/// assert_eq!(result.read()?, [10.0, 25.0, 40.0]);
/// # Ok::<(), trilerp::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Chain {
    first: Affine,
    pub(super) fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub vectors: Array,
    to_index: Affine,
    /// All the affine steps up to the next field.
    after: Affine,
}

impl Chain {
    /// One that starts with this step, which also gives the number of its axes.
    pub fn new(first: Affine) -> Self {
        Self { first, fields: Vec::new() }
    }

    /// Adds an affine step.
    pub fn then(mut self, next: &Affine) -> Self {
        let last = self.fields.last_mut().map_or(&mut self.first, |field| &mut field.after);
        *last = last.then(next);
        self
    }

    /// Adds a step that moves each point by the vector of a field there, which is interpolated linearly. Outside the
    /// field's outer edges nothing moves, as in ITK.
    ///
    /// The first axis of `vectors` holds their components, x first. `placement` takes the indices along the others to points.
    pub fn displace(mut self, vectors: Array, placement: &Affine) -> Result<Self> {
        let axes = self.axes();
        if vectors.shape.len() != 1 + axes
            || vectors.shape[0] != axes
            || vectors.shape.contains(&0)
            || !vectors.ty.is_float()
        {
            return Err(Error::invalid(format!(
                "a field of {axes}D displacements has {axes} floats at each place of {axes} axes, but this is {vectors:?}"
            )));
        }
        let to_index = placement.inverse().map_err(|error| error.about("a field's placement"))?;
        self.fields.push(Field {
            vectors,
            to_index,
            after: Affine::scaling(&[1.0; 3][..axes], &[0.0; 3][..axes])?,
        });
        Ok(self)
    }

    pub(super) fn axes(&self) -> usize {
        self.first.axes()
    }

    /// Fills `destination`, whose mapped axes are `tile` of the whole, a slab at a time.
    pub(super) fn run(&self, job: &Job, tile: &[Range<usize>], destination: &Array) -> Result<Started> {
        let (last, mut slab) = (tile.len() - 1, tile.to_vec());
        let most = if destination.device().info().is_gpu { GPU_SLAB } else { CPU_SLAB };
        let thickness = (most / product(tile[..last].iter().map(Range::len))).max(1);
        let mut start = 0;
        loop {
            let end = tile[last].len().min(start + thickness);
            slab[last] = tile[last].start + start..tile[last].start + end;
            let points = Kind::Field(self.points(&slab)?);
            let started = job.clone().finish(&points, &slab, &destination.slice(last, start..end)?)?;
            if end == tile[last].len() {
                return Ok(started);
            }
            start = end;
        }
    }

    /// Whether the first field lies on the destination's own grid, as a registration's does on its fixed image's.
    fn shares_grid(&self) -> bool {
        let Field { vectors, to_index, .. } = &self.fields[0];
        let (axes, rows) = (self.axes(), self.first.then(to_index).rows());
        rows[..axes].iter().enumerate().all(|(axis, row)| {
            let drift = |column: usize| {
                (row[column] - f64::from(column == axis)).abs() * vectors.side(1 + column) as f64
            };
            (0..axes).map(drift).sum::<f64>() + row[3].abs() < GRID_TOLERANCE
        })
    }

    fn points(&self, slab: &[Range<usize>]) -> Result<Array> {
        let (axes, device) = (self.axes(), self.fields[0].vectors.device());
        let size: [usize; 3] = array::from_fn(|axis| slab.get(axis).map_or(1, Range::len));
        let count = u32::try_from(axes.saturating_mul(product(size)))
            .map_err(|_| Error::unsupported("a slice of the destination is too large for a chain"))?;
        let points = Buffer::<f64>::new(Bytes::scratch(device, 8 * u64::from(count))?)?;
        let kernel = built_in::CHAIN.kernel("main")?;
        for (number, Field { vectors, to_index, after }) in self.fields.iter().enumerate() {
            let shares_grid = number == 0 && self.shares_grid();
            let mut flags = SampleFlags::empty();
            let is_covered = slab.iter().enumerate().all(|(axis, range)| range.end <= vectors.side(1 + axis));
            flags.set(SampleFlags::STAYS_INSIDE, shares_grid && is_covered);
            device
                .launch(&kernel, size)
                .in_wide_blocks()
                .set("AXES", axes)
                .set("IS_FIRST", number == 0)
                .set("SHARES_GRID", shares_grid)
                .bind("vectors", &Operand::new(vectors, &[1, 2, 3][..axes], Some(0))?.only_item()?)
                .force_path("vectors", Path::Software)
                .sample_flags("vectors", flags)
                .bind("its_sampler", if shares_grid { Sampler::nearest() } else { Sampler::linear() })
                .bind("points", &points)
                .set(
                    "origin",
                    array::from_fn::<_, 3, _>(|axis| slab.get(axis).map_or(0, |range| range.start)),
                )
                .set("size", size)
                .set("field_size", [1, 2, 3].map(|axis| vectors.side(axis)))
                .set("before", self.first)
                .set("to_index", to_index)
                .set("after", after)
                .run()?;
        }
        let planes = Array::new(&points, DataType::F64, &[&size[..axes], &[axes]].concat())?;
        Ok(planes.with_axes(&Vec::from_iter([axes].into_iter().chain(0..axes))))
    }
}

impl From<Chain> for Map {
    fn from(chain: Chain) -> Self {
        if chain.fields.is_empty() { chain.first.into() } else { Self(Kind::Chain(chain)) }
    }
}

//! Warps in parts, each of which needs only some of the source. They give the bits of the whole.

use std::ops::Range;

use super::antialias::Stages;
use super::array::product;
use super::job::Job;
use super::line::{IndexRange, length};
use super::map::Kind;
use super::warp::{Domain, check_writable};
use super::warp_plan::{Bounds, IndexBox, WarpPlan};
use super::{Array, DataType, Started, Warp};
use crate::{Device, Error, ErrorKind, Explanation, Result};

/// A tile is halved only if each half then needs no more than this share of its memory.
const WORTH_HALVING: f64 = 0.8;
/// On the CPU, tiles take this share of the arrays' own bytes, and no less than the least.
const HOST_SHARE: usize = 8;
const LEAST_HOST_BYTES: usize = 16 << 20;
/// On a GPU, past this many a tile gains nothing, and the progress is seen too seldom.
const MOST_DEVICE_BYTES: usize = 4 << 30;

struct Tile {
    region: IndexBox,
    bounds: Bounds,
    source_ranges: Vec<IndexRange>,
}

impl Tile {
    /// How many of the destination's elements it has.
    fn count(&self) -> usize {
        product(self.region.iter().map(Range::len))
    }
}

impl WarpPlan {
    fn check_suits_tiles(&self) -> Result<()> {
        match self.map.displacements().is_some() || self.settings.grid.is_some() {
            true => {
                Err(Error::unsupported("a map with displacements is not cut into tiles: use `Warp::run`"))
            }
            false => Ok(()),
        }
    }

    /// The part of the map's array, if it has one, that `region` uses.
    fn map_part(&self, region: &IndexBox) -> Result<Option<Array>> {
        let is_field = matches!(self.map, Kind::Field(_));
        // The array's first axes hold one point or one matrix, and the others follow the destination's.
        let own = if is_field { 1 } else { 2 };
        let axes = if is_field { &region[..] } else { &region[self.mapped..] };
        let part = |array: &Array| {
            let range = |(axis, &side): (usize, &usize)| {
                if axis < own || side == 1 { 0..side } else { axes[axis - own].clone() }
            };
            array.part(&Vec::from_iter(array.shape.iter().enumerate().map(range)))
        };
        self.map.array().map(part).transpose()
    }

    /// With `scans`, it reads a field's points to find their bounds.
    fn tile(&self, region: IndexBox, scans: bool) -> Result<Tile> {
        let mut bounds = self.bounds(&region);
        if scans
            && matches!(self.map, Kind::Field(_))
            && let Some(points) = self.map_part(&region)?
        {
            bounds = self.scan(&points)?;
        }
        Ok(Tile { source_ranges: self.source_ranges(&region, &bounds), region, bounds })
    }

    /// The bounds of those coordinates of a field that may be sampled.
    fn scan(&self, points: &Array) -> Result<Bounds> {
        let extend = |bounds: &mut [f64; 2], axis: usize, coordinate: f64| {
            let is_filled = match self.settings.domain {
                Domain::Edges | Domain::Centres => {
                    !(-1.0..=self.lines[axis].side as f64).contains(&coordinate)
                }
                domain => coordinate.is_nan() && domain != Domain::Everything,
            };
            if !is_filled {
                let coordinate = if coordinate.is_nan() { 0.0 } else { coordinate };
                *bounds = [bounds[0].min(coordinate), bounds[1].max(coordinate)];
            }
        };
        let axes = self.resampled;
        let mut bounds = vec![[f64::INFINITY, f64::NEG_INFINITY]; axes];
        if points.memory_order()[0] == 0 {
            let mut order =
                (0..axes).map(|axis| if points.strides[0] < 0 { axes - 1 - axis } else { axis }).cycle();
            points.for_each_number(|number| {
                order.next().into_iter().for_each(|axis| extend(&mut bounds[axis], axis, number))
            })?;
        } else {
            for (axis, bounds) in bounds.iter_mut().enumerate() {
                points.slice(0, axis..axis + 1)?.for_each_number(|number| extend(bounds, axis, number))?;
            }
        }
        Ok(bounds
            .into_iter()
            .map(|[least, most]| if least <= most { [least, most] } else { [0.0; 2] })
            .collect())
    }

    /// `source` holds just the tile's ranges. Both arrays are in the plan's order.
    fn run_tile(&self, tile: &Tile, source: Array, destination: &Array) -> Result<Started> {
        let moved = |array: Array| {
            let lines = array.clamped_lines();
            array.gather(destination.device(), &lines, &Vec::from_iter(lines.iter().map(|line| line.whole())))
        };
        let map = match (&self.map, self.map_part(&tile.region)?.map(moved).transpose()?) {
            (Kind::Field(_), Some(points)) => Kind::Field(points),
            (&Kind::Matrices { are_projective, .. }, Some(matrices)) => {
                Kind::Matrices { matrices, are_projective, displacements: None }
            }
            (Kind::Chain(chain), _) => {
                let mut chain = chain.clone();
                for field in &mut chain.fields {
                    field.vectors = moved(field.vectors.clone())?;
                }
                Kind::Chain(chain)
            }
            (matrix, _) => matrix.clone(),
        };
        let job = Job::new(self, source, tile.source_ranges.iter().map(|range| range.start).collect());
        self.run(job, &tile.bounds, &tile.region, destination, &map)
    }
}

/// Runs warps a tile at a time, on a device that need not hold the arrays nor have room for them.
///
/// ```
/// use trilerp::Device;
/// use trilerp::ops::{Array, DataType, Map, Tiles, Warp};
///
/// let (host, row, mut resized) = (Device::open("cpu")?, [0f32, 100.0], [0f32; 4]);
/// host.scope(|scope| {
///     let from = Array::new(&scope.borrow(&row)?, DataType::F32, &[2])?;
///     let to = Array::new(&scope.borrow_mut(&mut resized)?, DataType::F32, &[4])?;
///     Tiles::new(&Device::best()?).memory(1 << 20).run(&Warp::new(Map::resize(1)), &from, &to, |_share_done| Ok(()))
/// })?;
/// assert_eq!(resized, [0.0, 25.0, 75.0, 100.0]);
/// # Ok::<(), trilerp::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tiles {
    device: Device,
    memory: Option<usize>,
}

impl Tiles {
    /// A tile takes up to half of a GPU's memory, and less if that is not free. On the CPU, it takes an eighth
    /// of what the arrays do.
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), memory: None }
    }

    /// Sets the bytes that a tile should take. It takes more where halving it would not help, as when a field's
    /// neighbouring points lie far apart.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Runs a warp to its end, and says how its source was reached. `progress` is told the share that is done,
    /// and stops it by giving an error.
    pub fn run(
        &self,
        warp: &Warp,
        source: &Array,
        destination: &Array,
        mut progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<Vec<Explanation>> {
        let _float_mode = crate::DefaultFloatMode::enter();
        let _operation = crate::cancellation::Operation::begin();
        let plan = WarpPlan::new(warp, &source.shape, source.ty, &destination.shape, destination.ty)?;
        plan.check_suits_tiles()?;
        if let Some(Stages { shrink, shrunk, sample }) = warp.stages(source, destination.ty)? {
            let progress = &mut progress as &mut dyn FnMut(f64) -> Result<()>;
            self.run_stage(&shrink, source, &shrunk, &mut |done| progress(done / 2.0))?;
            return self.run_stage(&sample, &shrunk, destination, &mut |done| progress(0.5 + done / 2.0));
        }
        self.run_stage(warp, source, destination, &mut progress)
    }

    fn run_stage(
        &self,
        warp: &Warp,
        source: &Array,
        destination: &Array,
        progress: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Vec<Explanation>> {
        let plan = WarpPlan::new(warp, &source.shape, source.ty, &destination.shape, destination.ty)?;
        let device = &self.device;
        let total = product(destination.shape.iter().copied());
        if total == 0 {
            return Ok(Vec::new());
        }
        check_writable(destination)?;
        if [source].into_iter().chain(plan.map.inputs()).any(|input| input.may_overlap(destination)) {
            return Err(Error::invalid("a warp in tiles cannot write over its own input"));
        }
        let tiler = Tiler {
            plan: &plan,
            device,
            source: source.with_axes(&plan.source_order),
            destination: destination.with_axes(&plan.destination_order),
        };
        let mut budget = self.memory.unwrap_or_else(|| tiler.default_budget());
        let mut pending = vec![tiler.tile(tiler.destination.shape.iter().map(|&side| 0..side).collect())?];
        let mut done = 0;
        let mut explanations = Vec::new();
        while let Some(tile) = pending.pop() {
            let is_large = tiler.cost(&tile) > budget as f64;
            if is_large && let Some(halves) = tiler.halves(&tile)? {
                pending.extend(halves);
                continue;
            }
            match tiler.run(&tile) {
                Err(error) if error.kind() == ErrorKind::OutOfMemory && !is_large => {
                    budget = (tiler.cost(&tile) / 2.0) as usize;
                    pending.push(tile);
                }
                outcome => {
                    explanations = outcome?;
                    done += tile.count();
                    progress(done as f64 / total as f64)?;
                }
            }
            if device.memory_usage().idle_bytes > budget as u64 {
                device.trim();
            }
        }
        Ok(explanations)
    }
}

/// One warp that is being split into tiles for a device. Its arrays are in the plan's order.
struct Tiler<'a> {
    plan: &'a WarpPlan,
    device: &'a Device,
    source: Array,
    destination: Array,
}

fn packed_bytes(array: &Array) -> usize {
    product(array.shape.iter().copied()).saturating_mul(array.ty.bytes())
}

impl Tiler<'_> {
    fn is_on_device(&self, array: &Array) -> bool {
        self.device.check_owns(array.device()).is_ok()
    }

    fn default_budget(&self) -> usize {
        let info = self.device.info();
        if info.is_gpu {
            return MOST_DEVICE_BYTES.min(info.memory_bytes as usize / 2);
        }
        let arrays = packed_bytes(&self.source).saturating_add(packed_bytes(&self.destination));
        LEAST_HOST_BYTES.max(arrays / HOST_SHARE)
    }

    /// The device's memory for each element of the source that a tile needs: its copy, and the passes' results.
    fn bytes_per_texel(&self) -> usize {
        let copy = if self.is_on_device(&self.source) { 0 } else { self.source.ty.bytes() };
        copy + self.plan.temporaries() * self.plan.real.bytes()
    }

    fn tile(&self, region: IndexBox) -> Result<Tile> {
        self.plan.tile(region, self.bytes_per_texel() > 0)
    }

    /// The bytes that a tile takes on the device.
    fn cost(&self, tile: &Tile) -> f64 {
        let map = self.plan.map_part(&tile.region).ok().flatten().filter(|map| !self.is_on_device(map));
        let texels = product(tile.source_ranges.iter().map(length)) as f64;
        let others = tile.count() * self.destination.ty.bytes() + map.as_ref().map_or(0, packed_bytes);
        texels * self.bytes_per_texel() as f64 + others as f64
    }

    /// The tile's two halves, the later first, if halving it along some axis saves enough.
    fn halves(&self, tile: &Tile) -> Result<Option<[Tile; 2]>> {
        let plan = self.plan;
        let side = |axis: usize| tile.region[axis].len();
        // Channels stay together. Items share nothing, so they are split first, unless they are few or interleaved.
        let may_split = |&axis: &usize| side(axis) > 1 && !(axis == plan.mapped && plan.joins_channels);
        let is_item = |axis: usize| axis > plan.mapped && plan.shrinks[axis - plan.mapped].is_none();
        let goes_first =
            |axis: usize| is_item(axis) && side(axis) > 4 && self.destination.strides[axis].abs() > 4;
        let mut axes = Vec::from_iter(self.destination.memory_order().into_iter().filter(may_split));
        axes.sort_by_key(|&axis| (goes_first(axis), side(axis)));
        for axis in axes.into_iter().rev() {
            let half = |range: Range<usize>| {
                let mut region = tile.region.clone();
                region[axis] = range;
                self.tile(region)
            };
            let Range { start, end } = tile.region[axis];
            let halves = [half(start.midpoint(end)..end)?, half(start..start.midpoint(end))?];
            if halves.iter().all(|half| self.cost(half) <= WORTH_HALVING * self.cost(tile)) {
                return Ok(Some(halves));
            }
        }
        Ok(None)
    }

    /// Runs a tile to its end.
    fn run(&self, tile: &Tile) -> Result<Vec<Explanation>> {
        let part = self.destination.part(&tile.region)?;
        let copy = match self.is_on_device(&part) {
            true => None,
            false => Some(part.scratch_like(self.device, part.shape.clone())?),
        };
        let source = self.source.gather(self.device, &self.plan.lines, &tile.source_ranges)?;
        let mut started = self.plan.run_tile(tile, source, copy.as_ref().unwrap_or(&part))?;
        started.event().wait()?;
        if let Some(copy) = copy {
            part.scatter(&copy)?;
        }
        started.explain()
    }
}

/// One box of a warp's destination, for a caller whose source is not in memory. [`Warp::part`] makes one.
///
/// ```
/// use trilerp::ops::{Affine, Array, DataType::F32, Warp};
///
/// let (device, shift) = (trilerp::Device::best()?, Warp::new(Affine::from_rows(1, &[1.0, 0.5])?));
/// let part = shift.part((&[1_000_000], F32), (&[1_000_000], F32), &[5000..5002])?;
/// let squares = Vec::from_iter(part.indices(0).into_iter().map(|index| (index as f32 - 5000.0).powi(2)));
/// let (from, to) = (device.buffer(&squares)?, device.zeros::<f32>(2)?);
/// part.run(&Array::new(&from, F32, &[squares.len()])?, &Array::new(&to, F32, &[2])?)?;
/// assert_eq!(to.read()?, [0.5, 2.5]);
/// # Ok::<(), trilerp::Error>(())
/// ```
pub struct Part {
    plan: WarpPlan,
    tile: Tile,
    types: [DataType; 2],
}

impl Warp {
    /// Plans `region` of a warp between arrays of these shapes and types. It reads a field's points.
    pub fn part(
        &self,
        source: (&[usize], DataType),
        destination: (&[usize], DataType),
        region: &[Range<usize>],
    ) -> Result<Part> {
        let _float_mode = crate::DefaultFloatMode::enter();
        let plan = WarpPlan::new(self, source.0, source.1, destination.0, destination.1)?;
        plan.check_suits_tiles()?;
        if self.antialiases_first() {
            return Err(Error::unsupported("of antialiased warps, only a resize can be made in parts"));
        }
        let shape = destination.0;
        let fits = region.len() == shape.len()
            && region.iter().zip(shape).all(|(range, &side)| !range.is_empty() && range.end <= side);
        let channels = plan.destination_order.get(plan.mapped).filter(|_| plan.joins_channels);
        if !fits || channels.is_some_and(|&axis| region[axis].len() < shape[axis]) {
            return Err(Error::invalid(format!(
                "{region:?} is not a box of whole texels in the shape {shape:?}"
            )));
        }
        let tile =
            plan.tile(plan.destination_order.iter().map(|&axis| region[axis].clone()).collect(), true)?;
        Ok(Part { plan, tile, types: [source.1, destination.1] })
    }
}

impl Part {
    /// The indices that it needs along an axis of the source, in the order in which [`run`](Self::run) takes them.
    pub fn indices(&self, axis: usize) -> Vec<usize> {
        let position = self.plan.source_order.iter().position(|&other| other == axis);
        let indices = |at: usize| {
            self.tile.source_ranges[at]
                .clone()
                .filter_map(|index| self.plan.lines[at].texel_at(index))
                .collect()
        };
        position.map_or(Vec::new(), indices)
    }

    /// Fills `destination`, which is the box, from just those indices of the source.
    pub fn run(&self, source: &Array, destination: &Array) -> Result<Started> {
        let _float_mode = crate::DefaultFloatMode::enter();
        let _operation = crate::cancellation::Operation::begin();
        let Self { plan, tile, types } = self;
        let from = source.permute(&plan.source_order)?;
        let to = destination.permute(&plan.destination_order)?;
        let suits = from.shape.iter().copied().eq(tile.source_ranges.iter().map(length))
            && to.shape.iter().copied().eq(tile.region.iter().map(Range::len));
        if !suits || [from.ty, to.ty] != *types {
            return Err(Error::invalid(format!(
                "{source:?} and {destination:?} are not what this part was planned for"
            )));
        }
        super::warp::write_apart([&from].into_iter().chain(plan.map.inputs()), &to, |to| {
            plan.run_tile(tile, from.clone(), to)
        })
    }
}

impl std::fmt::Debug for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Part").finish_non_exhaustive()
    }
}

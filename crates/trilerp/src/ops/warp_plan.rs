//! The plan of a warp between arrays of given shapes: which axes it resamples, and what each tile needs.

use std::ops::Range;

use super::job::Job;
use super::line::{IndexRange, Line, around, widened};
use super::map::{Kind, Matrix};
use super::tap_table::Shrink;
use super::warp::{Domain, Settings};
use super::{Array, DataType, Started, Warp, edge, shrink, spline};
use crate::{Error, Filter, Result};

const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// A range of indices along each axis of a destination.
pub(super) type IndexBox = Vec<Range<usize>>;

/// The least and the greatest coordinate, on each resampled axis.
pub(super) type Bounds = Vec<[f64; 2]>;

/// An axis of the source and one of the destination that the sampler leaves alone: they have the same indices, at
/// least once a pass has shrunk the source.
struct Pair {
    source: usize,
    destination: usize,
    shrink: Option<Shrink>,
}

/// The source has its resampled axes first, and the destination its mapped ones. The same paired axes follow in both.
/// All lists here are in that order.
pub(super) struct WarpPlan {
    pub settings: Settings,
    pub map: Kind,
    /// The arrays' own numbers for their axes.
    pub source_order: Vec<usize>,
    pub destination_order: Vec<usize>,
    /// How many axes of the source are resampled, and how many of the destination lead to them.
    pub resampled: usize,
    pub mapped: usize,
    /// The sides of the destination's mapped axes.
    pub whole_sides: Vec<usize>,
    /// For each of the source's axes.
    pub lines: Vec<Line>,
    /// For each paired axis.
    pub shrinks: Vec<Option<Shrink>>,
    /// Whether the first paired axis holds channels that one invocation must take together.
    pub joins_channels: bool,
    /// What values are blended in.
    pub real: DataType,
    /// Whether the result has every bit of an `f32` blend, so that rounding would show in a flat area.
    pub keeps_constants: bool,
}

impl WarpPlan {
    pub fn new(
        warp: &Warp,
        source: &[usize],
        from: DataType,
        destination: &[usize],
        to: DataType,
    ) -> Result<Self> {
        let mut settings = warp.settings;
        if settings.smooths_labels {
            (settings.sampler, settings.spline) = (settings.sampler.filter(Filter::Linear), None);
        }
        let mut map = warp.map.0.clone();
        let (rows, columns) = check(&settings, &map, source, destination)?;
        let antialiases =
            matches!(map, Kind::Resize(_)) && settings.blends() && settings.antialiases != Some(false);
        if let Kind::Resize(_) = map {
            map = Kind::Matrix(Matrix::resize(&source[..rows], &destination[..rows]));
        }
        let address = |axis: usize| settings.sampler.state().address[axis.min(2)];
        let lines =
            Vec::from_iter((0..source.len()).map(|axis| Line { side: source[axis], address: address(axis) }));

        let untouched = (rows..source.len()).zip(columns..);
        let mut pairs =
            Vec::from_iter(untouched.map(|(source, destination)| Pair { source, destination, shrink: None }));
        let channels = source.get(rows).copied();
        let mut resampled = Vec::from_iter(0..rows);
        let mut mapped = Vec::from_iter(0..columns);
        if let Kind::Matrix(matrix) = &mut map {
            for (row, column) in (0..rows).filter_map(|row| Some((row, matrix.own_column(row)?))) {
                let factor = matrix.rows[row].0[column];
                let offset = matrix.apply(&matrix.rows[row], |_| 0.0);
                let is_identity = factor == 1.0 && offset == 0.0 && source[row] == destination[column];
                let shrink = (antialiases && factor > 1.0).then(|| Shrink::new(factor, offset, &settings));
                if shrink.is_some() || is_identity && settings.interpolates()? {
                    pairs.push(Pair { source: row, destination: column, shrink });
                }
            }
            resampled.retain(|&row| pairs.iter().all(|pair| pair.source != row));
            mapped.retain(|&column| pairs.iter().all(|pair| pair.destination != column));
            *matrix = matrix.select(&resampled, &mapped);
            if resampled.is_empty() || matrix.is_whole() && settings.interpolates()? {
                settings.make_nearest();
            }
        }
        if resampled.len() > 3 {
            return Err(Error::unsupported(format!(
                "a warp resamples up to three axes, not {}",
                resampled.len()
            )));
        }

        if let Kind::Matrix(matrix) = &map
            && settings.ends_at_centres()
        {
            for (row, &axis) in resampled.iter().enumerate() {
                settings.edge_tolerance[row] =
                    edge::tolerance(matrix, row, source[axis], |column| destination[mapped[column]]);
            }
        }

        let blends = settings.blends() || pairs.iter().any(|pair| pair.shrink.is_some());
        settings.has_alpha &= blends && channels > Some(1);
        let differ = |values: [f64; 4]| values.iter().any(|value| value.to_bits() != values[0].to_bits());
        let joins_channels = channels > Some(1)
            && (settings.has_alpha || differ(settings.fill) || differ(settings.sampler.border()));
        if let Some(channels @ 5..) = channels.filter(|_| joins_channels) {
            return Err(Error::invalid(format!(
                "alpha, or a value for each channel, needs up to 4 channels, not {channels}"
            )));
        }
        if !joins_channels {
            // Any axis may come to be a texel's channels.
            settings.fill = [settings.fill[0]; 4];
            settings.sampler = settings.sampler.border_color([settings.sampler.border()[0]; 4]);
        }
        if settings.is_derivative() {
            settings.fill = [0.0; 4];
        }
        let has_wide_grid = settings.grid.is_some() && map.array().is_some_and(|grid| grid.ty.needs_f64());
        let source_order =
            Vec::from_iter(resampled.iter().copied().chain(pairs.iter().map(|pair| pair.source)));
        Ok(Self {
            settings,
            map,
            lines: source_order.iter().map(|&axis| lines[axis]).collect(),
            source_order,
            destination_order: mapped
                .iter()
                .copied()
                .chain(pairs.iter().map(|pair| pair.destination))
                .collect(),
            resampled: resampled.len(),
            mapped: mapped.len(),
            whole_sides: mapped.iter().map(|&axis| destination[axis]).collect(),
            shrinks: pairs.into_iter().map(|pair| pair.shrink).collect(),
            joins_channels,
            real: if from.needs_f64() || to.needs_f64() || has_wide_grid {
                DataType::F64
            } else {
                DataType::F32
            },
            keeps_constants: to == DataType::F32
                && !from.needs_f64()
                && settings.grid.is_none()
                && !settings.is_derivative(),
        })
    }

    /// How many arrays as large as its source it makes on the way.
    pub fn temporaries(&self) -> usize {
        match self.settings.prefilter_order() {
            Some(_) => 2,
            None => self.shrinks.iter().any(Option::is_some).into(),
        }
    }

    /// The bounds of a tile's points, as far as they are known without reading an array.
    pub fn bounds(&self, tile: &IndexBox) -> Bounds {
        let Kind::Matrix(matrix) = &self.map else { return vec![UNBOUNDED; self.resampled] };
        let end =
            |axis: usize, is_last: bool| (if is_last { tile[axis].end - 1 } else { tile[axis].start }) as f64;
        let span = |row: &(Vec<f64>, f64)| {
            [false, true].map(|is_most| matrix.apply(row, |axis| end(axis, is_most == (row.0[axis] > 0.0))))
        };
        let bounds = |row| match matrix.divisor.as_ref().map(|divisor| (divisor, span(divisor))) {
            None => Some(span(row)),
            Some((_, [least, most])) if least <= 0.0 && most >= 0.0 => None,
            Some((divisor, _)) => {
                let corners = (0..1 << self.mapped).map(|corner| {
                    let index = |axis: usize| end(axis, corner >> axis & 1 == 1);
                    matrix.apply(row, index) / matrix.apply(divisor, index)
                });
                corners.map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            }
        };
        matrix
            .rows
            .iter()
            .map(|row| bounds(row).filter(|[least, most]| least <= most).unwrap_or(UNBOUNDED))
            .collect()
    }

    /// The indices that the filter reads along a resampled axis.
    fn taps(&self, axis: usize, [least, most]: [f64; 2]) -> IndexRange {
        let last = self.lines[axis].side as f64 - 1.0;
        let sampled = match self.settings.domain {
            Domain::WrappedCentres if least < 0.0 || most > last => [0.0, last],
            _ if self.settings.is_bounded() => [least, most].map(|point| point.clamp(-0.5, last + 0.5)),
            _ => [least, most],
        };
        around(sampled, self.settings.width().div_ceil(2))
    }

    /// What a tile needs along each of the source's axes.
    pub fn source_ranges(&self, tile: &IndexBox, bounds: &Bounds) -> Vec<IndexRange> {
        let radius = self.settings.prefilter_order().map_or(0, |order| spline::radius(order, self.real));
        let resampled = bounds
            .iter()
            .enumerate()
            .map(|(axis, &bounds)| self.lines[axis].range_for(widened(&self.taps(axis, bounds), radius), 0));
        let paired = tile[self.mapped..].iter().zip(&self.shrinks).zip(&self.lines[self.resampled..]);
        let paired = paired.map(|((range, shrink), line)| match shrink {
            Some(shrink) => line.range_for(shrink.taps(range), 0),
            None => range.start as i64..range.end as i64,
        });
        resampled.chain(paired).collect()
    }

    /// The coefficients of a spline that a tile needs, along each resampled axis.
    pub fn coefficient_ranges(&self, order: usize, bounds: &Bounds) -> Vec<IndexRange> {
        let radius = spline::radius(order, self.real);
        let range = |(axis, &bounds)| match self.settings.is_bounded() {
            true => self.taps(axis, bounds),
            false => self.lines[axis].range_for(self.taps(axis, bounds), radius),
        };
        bounds.iter().enumerate().map(range).collect()
    }

    pub fn run_whole(&self, source: &Array, destination: &Array) -> Result<Started> {
        let mut source = source.with_axes(&self.source_order);
        let destination = destination.with_axes(&self.destination_order);
        let tile = Vec::from_iter(destination.shape.iter().map(|&side| 0..side));
        let bounds = self.bounds(&tile);
        let mut starts = vec![0; self.lines.len()];
        // The passes need not filter what is never sampled.
        if self.temporaries() > 0 {
            for (axis, range) in self.source_ranges(&tile, &bounds).iter().enumerate() {
                if let Some(texels) = self.lines[axis].within(range) {
                    source = source.slice(axis, texels)?;
                    starts[axis] = range.start;
                }
            }
        }
        self.run(Job::new(self, source, starts), &bounds, &tile, &destination, &self.map)
    }

    /// Fills `destination`, which is `tile` of the whole. An array in `map` is that tile's too.
    pub fn run(
        &self,
        mut job: Job,
        bounds: &Bounds,
        tile: &IndexBox,
        destination: &Array,
        map: &Kind,
    ) -> Result<Started> {
        let shrinks = self.shrinks.iter().zip(&tile[self.mapped..]).zip(self.resampled..);
        let passes = shrinks.filter_map(|((&shrink, elements), axis)| {
            Some(shrink::Pass { axis, shrink: shrink?, elements: elements.clone() })
        });
        shrink::apply(&mut job, &Vec::from_iter(passes))?;
        if let Some(order) = self.settings.prefilter_order() {
            spline::apply(&mut job, order, &self.coefficient_ranges(order, bounds), None)?;
            job.stays_inside = self.settings.is_bounded();
        }
        job.finish(map, &tile[..self.mapped], destination)
    }
}

/// Whether a map's untouched axes suit those of a warp's arrays.
pub(super) fn broadcasts(given: &[usize], untouched: &[usize]) -> bool {
    given.len() <= untouched.len()
        && given.iter().zip(untouched).all(|(&given, &side)| given == 1 || given == side)
}

/// How many axes of the source and of the destination the map takes.
fn check(settings: &Settings, map: &Kind, source: &[usize], destination: &[usize]) -> Result<(usize, usize)> {
    let sampler = settings.sampler;
    if sampler.state().compare.is_some() {
        return Err(Error::invalid(format!("cannot resample with `{sampler}`, which has a comparison")));
    }
    settings.spline.map_or(Ok(()), spline::check_order)?;
    let is_plain_field = matches!(map, Kind::Field(_)) && settings.filter() != Filter::Lanczos3;
    if (settings.is_derivative() || settings.grid.is_some()) && !is_plain_field {
        return Err(Error::unsupported(
            "derivatives and PyTorch's conventions need a field and a polynomial filter",
        ));
    }
    let (rows, columns) = match map {
        Kind::Matrix(matrix) => (matrix.rows.len(), matrix.before.len()),
        Kind::Resize(axes) => (*axes, *axes),
        Kind::Chain(chain) => (chain.axes(), chain.axes()),
        Kind::Field(points) => {
            (points.side(0), destination.len().saturating_add(points.side(0)).saturating_sub(source.len()))
        }
        Kind::Matrices { matrices, are_projective, .. } => {
            (matrices.side(1).saturating_sub((*are_projective).into()), matrices.side(0).saturating_sub(1))
        }
    };
    if source.get(rows..).is_none_or(|untouched| Some(untouched) != destination.get(columns..)) {
        return Err(Error::invalid(format!(
            "a map from {columns} axes to {rows} cannot warp the shape {source:?} to {destination:?}: \
             each needs as many axes, and then the same untouched ones"
        )));
    }
    if let Some(array) = map.array() {
        let own = if let Kind::Field(_) = map {
            [&[rows], &destination[..columns]].concat()
        } else {
            vec![columns + 1, rows + usize::from(matches!(map, Kind::Matrices { are_projective: true, .. }))]
        };
        let suits =
            array.shape.strip_prefix(&own[..]).is_some_and(|items| broadcasts(items, &source[rows..]));
        if rows == 0 || !suits {
            let (given, items) = (&array.shape, &source[rows..]);
            return Err(Error::invalid(format!(
                "the map has the shape {given:?}, not {own:?} and then {items:?}"
            )));
        }
    }
    if let Some(displacements) = map.displacements() {
        displacements.check(destination, columns)?;
    }
    if source.contains(&0) && !destination.contains(&0) {
        return Err(Error::invalid("the source is empty, so there is nothing to sample"));
    }
    Ok((rows, columns))
}

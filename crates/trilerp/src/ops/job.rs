//! A warp under way: its source, as the passes so far have left it.

use std::ops::Range;

use trilerp_compiler::SampleFlags;

use super::elementwise::{self, Elementwise, Grid, GridAxis, Operand};
use super::line::Line;
use super::map::{Kind, Matrix};
use super::warp::{Domain, Settings};
use super::warp_plan::WarpPlan;
use super::{Array, DataType, Map, Started, Warp};
use crate::{Address, Result, Sampler};

#[derive(Clone)]
pub(super) struct Job {
    pub source: Array,
    /// For each axis, the whole line, and the index on it at which `source` starts.
    pub lines: Vec<Line>,
    pub starts: Vec<i64>,
    /// How many of the source's first axes are resampled.
    pub resampled: usize,
    /// The sides of the whole destination's mapped axes.
    pub whole_sides: Vec<usize>,
    /// The axis whose channels one invocation must take together.
    pub channel_axis: Option<usize>,
    pub settings: Settings,
    /// What values are blended in.
    pub real: DataType,
    pub keeps_constants: bool,
    pub is_premultiplied: bool,
    /// Whether every tap lies in `source`.
    pub stays_inside: bool,
}

impl Job {
    pub fn new(plan: &WarpPlan, source: Array, starts: Vec<i64>) -> Self {
        Self {
            source,
            lines: plan.lines.clone(),
            starts,
            resampled: plan.resampled,
            whole_sides: plan.whole_sides.clone(),
            channel_axis: plan.joins_channels.then_some(plan.resampled),
            settings: plan.settings,
            real: plan.real,
            keeps_constants: plan.keeps_constants,
            is_premultiplied: false,
            stays_inside: false,
        }
    }

    /// One that only runs passes over all of `source`, with a border of zero.
    pub fn for_passes(source: Array, real: DataType) -> Self {
        Self {
            lines: source.clamped_lines(),
            starts: vec![0; source.shape.len()],
            source,
            resampled: 0,
            whole_sides: Vec::new(),
            channel_axis: None,
            settings: Warp::new(Map::identity()).settings,
            real,
            keeps_constants: false,
            is_premultiplied: false,
            stays_inside: false,
        }
    }

    /// The source's axes but the channels: `first`, and then those that suit neighbouring invocations best.
    pub fn grid_order(&self, first: &[usize]) -> Vec<usize> {
        let is_other = |axis: &usize| Some(*axis) != self.channel_axis && !first.contains(axis);
        [first, &elementwise::grid_order(&self.source, (0..self.lines.len()).filter(is_other))].concat()
    }

    /// The channel that holds alpha, or 0 for none.
    pub fn alpha_channel(&self) -> usize {
        self.channel_axis.filter(|_| self.settings.has_alpha).map_or(0, |axis| self.source.shape[axis] - 1)
    }

    /// The source as textures along `texel_axes`, whose colours are read premultiplied.
    pub fn source_operand(&self, texel_axes: &[usize], channel_axis: Option<usize>) -> Result<Operand> {
        let mut source = Operand::new(&self.source, texel_axes, channel_axis)?;
        source.flags.set(SampleFlags::PREMULTIPLIES, self.alpha_channel() > 0 && !self.is_premultiplied);
        Ok(source)
    }

    /// The border's colour, premultiplied as the source's are.
    pub fn border(&self) -> [f64; 4] {
        let mut border = self.settings.sampler.border();
        let alpha = self.alpha_channel();
        if alpha > 0 {
            border[alpha] += SampleFlags::LEAST_ALPHA;
            (0..alpha).for_each(|channel| border[channel] *= border[alpha]);
        }
        border
    }

    /// A colour in the blend's type. Past the range of `f32` it becomes infinite, as any other value would.
    pub fn in_real(&self, colour: [f64; 4]) -> [f64; 4] {
        colour.map(|value| if self.real == DataType::F64 { value } else { (value as f32).into() })
    }

    /// Room for a pass's result. Channels lie in planes, which suits the next pass, or after the last side by side.
    pub fn scratch(&self, shape: Vec<usize>, is_last: bool) -> Result<Array> {
        let mut order = self.grid_order(&[]);
        if let Some(channel_axis) = self.channel_axis {
            order.insert(if is_last { 0 } else { order.len() }, channel_axis);
        }
        Array::scratch(self.source.device(), self.real, shape, &order)
    }

    /// A pass that loads single texels of `source` and fills `destination`. Both are rows along `order[0]`.
    /// `counts` gives the invocations along each axis.
    pub fn pass(
        &self,
        source: Operand,
        address: Address,
        destination: Operand,
        order: &[usize],
        counts: impl Fn(usize) -> usize,
    ) -> Elementwise {
        let grid = Grid::new(order.iter().map(|&axis| GridAxis {
            count: counts(axis),
            source: source.item_stride(axis),
            destination: destination.item_stride(axis),
            ..GridAxis::default()
        }));
        let sampler = Sampler::nearest().address(address).border_color(self.border());
        Elementwise { sampler, ..Elementwise::plain(grid, source, destination) }
    }

    /// Samples the source. `tile` says which part of the whole the destination's mapped axes are.
    pub fn finish(self, map: &Kind, tile: &[Range<usize>], destination: &Array) -> Result<Started> {
        if let Kind::Chain(chain) = map {
            return chain.run(&self, tile, destination);
        }
        let keeps_bits = self.settings.is_nearest() && self.source.ty == destination.ty;
        if self.resampled == 0 {
            self.copy(tile, destination)
        } else if keeps_bits && matches!(destination.ty, DataType::U64 | DataType::I64) {
            self.resample_halves(map, tile, destination)
        } else {
            self.resample(map, tile, destination)
        }
    }

    /// Finishes a job with no axis to resample. The sampler needs one, so a paired axis is mapped onto itself.
    fn copy(mut self, tile: &[Range<usize>], destination: &Array) -> Result<Started> {
        let rank = self.lines.len();
        let lead = self.grid_order(&[]).first().copied().unwrap_or(rank);
        let order = Vec::from_iter([lead].into_iter().chain((0..rank).filter(|&axis| axis != lead)));
        self.source = self.source.with_axes(&order);
        self.lines = self.source.clamped_lines();
        self.starts = vec![0; order.len()];
        self.resampled = 1;
        self.channel_axis = self.channel_axis.map(|_| 1);
        self.settings.domain = Domain::Centres;
        self.stays_inside = true;

        let mapped = tile.len();
        let weights = (0..=mapped).map(|column| f64::from(column == mapped)).collect();
        let map = Matrix { rows: vec![(weights, 0.0)], divisor: None, before: vec![0.0; mapped + 1] };
        let mut tile = tile.to_vec();
        tile.push(0..self.source.shape[0]);
        self.whole_sides.push(self.source.shape[0]);
        let order = Vec::from_iter((0..mapped).chain(order.iter().map(|axis| mapped + axis)));
        self.finish(&Kind::Matrix(map), &tile, &destination.with_axes(&order))
    }
}

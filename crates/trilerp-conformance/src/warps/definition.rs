//! What a warp means, in float64. It shares no code with `trilerp::ops`.
//!
//! Every filter is separable, so each axis gives each of its texels one weight, and the border takes the rest.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use trilerp::{Address, Filter};

use super::stored::{Stored, indices};
use crate::reference::filter_kernel;

/// Past this distance, an interpolating spline of order 5 weighs less than 2^-60.
const SPLINE_REACH: usize = 52;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Interpolation {
    Filter(Filter),
    /// The B-spline of this order that passes through the data.
    Spline(usize),
}

#[derive(Clone, Debug)]
pub(super) enum Points {
    /// For each of the source's axes, a weight for each mapped axis and then an offset.
    Matrix(Vec<Vec<f64>>),
    /// The same, divided by one more row.
    Projection(Vec<Vec<f64>>),
    Resize,
    Field(Stored),
    Matrices(Stored),
    /// The same, divided by a row that comes first.
    Projections(Stored),
}

/// What is added to the destination's indices before matrices take them.
#[derive(Clone, Debug)]
pub(super) struct Displacements {
    pub vectors: Stored,
    /// For the control points of a cubic B-spline.
    pub spacing: Option<Vec<f64>>,
}

impl Displacements {
    /// The vectors that move an index along the mapped axes, with their weights.
    pub fn weights(&self, own: &[usize]) -> Vec<(Vec<usize>, f64)> {
        let Some(spacing) = &self.spacing else { return vec![(own.into(), 1.0)] };
        let along = |axis: usize| {
            let weight = |knot: usize| b_spline(3, own[axis] as f64 / spacing[axis] + 1.0 - knot as f64);
            (0..self.vectors.shape[1 + axis])
                .map(|knot| (knot, weight(knot)))
                .filter(|tap| tap.1 != 0.0)
                .collect()
        };
        products(&Vec::from_iter((0..own.len()).map(along)))
    }
}

/// Each choice of one index along each axis, with the product of their weights.
fn products(weights: &[Vec<(usize, f64)>]) -> Vec<(Vec<usize>, f64)> {
    let product = |choice: Vec<usize>| {
        let taps = choice.into_iter().zip(weights).map(|(tap, along)| along[tap]);
        (taps.clone().map(|(index, _)| index).collect(), taps.map(|(_, weight)| weight).product())
    };
    indices(&Vec::from_iter(weights.iter().map(Vec::len))).map(product).collect()
}

#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub source: Stored,
    pub destination: Stored,
    /// How many axes of the source are resampled, and how many of the destination lead to them.
    pub resampled: usize,
    pub mapped: usize,
    pub points: Points,
    pub displacements: Option<Displacements>,
    pub interpolation: Interpolation,
    pub address: [Address; 3],
    pub border: [f64; 4],
    pub fill: Option<[f64; 4]>,
    pub has_alpha: bool,
}

/// The centred B-spline, by the recurrence of Cox and de Boor.
fn b_spline(order: usize, x: f64) -> f64 {
    let half = (order + 1) as f64 / 2.0;
    match order {
        _ if !(-half..half).contains(&x) => 0.0,
        0 => 1.0,
        _ => {
            let rising = (half + x) * b_spline(order - 1, x + 0.5);
            (rising + (half - x) * b_spline(order - 1, x - 0.5)) / order as f64
        }
    }
}

/// The inverse of the sampled B-spline, from its centre outward: the Fourier series of its spectrum's reciprocal.
fn prefilter(order: usize) -> &'static [f64] {
    const FREQUENCIES: usize = 256;
    static BY_ORDER: LazyLock<[Vec<f64>; 6]> = LazyLock::new(|| {
        let wave = |steps: usize| (TAU * (steps % FREQUENCIES) as f64 / FREQUENCIES as f64).cos();
        std::array::from_fn(|order| {
            let [centre, near, far] = [0.0, 1.0, 2.0].map(|x| b_spline(order, x));
            let spectrum = |k: usize| centre + 2.0 * (near * wave(k) + far * wave(2 * k));
            let sum = |distance| (0..FREQUENCIES).map(|k| wave(k * distance) / spectrum(k)).sum::<f64>();
            (0..=SPLINE_REACH).map(|distance| sum(distance) / FREQUENCIES as f64).collect()
        })
    });
    &BY_ORDER[order]
}

/// The texel at an index on the extended axis, or `None` for the border.
fn texel_at(mut index: i64, side: usize, address: Address) -> Option<usize> {
    let last = side as i64 - 1;
    while !(0..=last).contains(&index) {
        index = match address {
            Address::Border => return None,
            Address::Repeat => index.rem_euclid(last + 1),
            Address::MirrorRepeat if index < 0 => -1 - index,
            Address::MirrorRepeat => 2 * last + 1 - index,
            Address::Mirror101 if last > 0 && index < 0 => -index,
            Address::Mirror101 if last > 0 => 2 * last - index,
            _ => index.clamp(0, last),
        };
    }
    Some(index as usize)
}

impl Definition {
    /// The most by which the prefilter multiplies a value, and with it a rounding error.
    pub fn gain(&self) -> f64 {
        let Interpolation::Spline(order) = self.interpolation else { return 1.0 };
        let response = prefilter(order);
        let gain = response[0] + 2.0 * response[1..].iter().map(|weight| weight.abs()).sum::<f64>();
        gain.powi(self.resampled as i32)
    }

    fn resize_factor(&self, axis: usize) -> f64 {
        self.source.shape[axis] as f64 / self.destination.shape[axis] as f64
    }

    /// What a matrix weighs for the destination's element `index`.
    pub fn position(&self, index: &[usize]) -> Vec<f64> {
        let (own, item) = index.split_at(self.mapped);
        let mut position = Vec::from_iter(own.iter().map(|&at| at as f64));
        if let Some(displacements) = &self.displacements {
            for (at, weight) in displacements.weights(own) {
                for (axis, coordinate) in position.iter_mut().enumerate() {
                    *coordinate += weight * displacements.vectors.get(&[&[axis], &at[..], item].concat());
                }
            }
        }
        position
    }

    /// The point of the destination's element `index`.
    pub fn point(&self, index: &[usize]) -> Vec<f64> {
        let (own, item) = index.split_at(self.mapped);
        let position = self.position(index);
        let affine = |row: &[f64]| {
            row[self.mapped] + row.iter().zip(&position).map(|(weight, at)| weight * at).sum::<f64>()
        };
        let stored_row = |matrices: &Stored, row: usize| {
            let entry = |column: usize| matrices.get(&[&[column, row], item].concat());
            affine(&Vec::from_iter((1..=self.mapped).chain([0]).map(entry)))
        };
        let coordinate = |axis: usize| match &self.points {
            Points::Matrix(rows) => affine(&rows[axis]),
            Points::Projection(rows) => affine(&rows[axis]) / affine(&rows[self.resampled]),
            Points::Resize => (own[axis] as f64 + 0.5) * self.resize_factor(axis) - 0.5,
            Points::Field(field) => field.get(&[&[axis], index].concat()),
            Points::Matrices(matrices) => stored_row(matrices, axis),
            Points::Projections(matrices) => stored_row(matrices, 1 + axis) / stored_row(matrices, 0),
        };
        (0..self.resampled).map(coordinate).collect()
    }

    /// The indices on the extended axis that a coordinate reads, with their weights.
    fn taps(&self, axis: usize, coordinate: f64) -> Vec<(i64, f64)> {
        let within = |reach: f64| (coordinate - reach).floor() as i64..=(coordinate + reach).ceil() as i64;
        let stretch = match self.points {
            Points::Resize if self.interpolation != Interpolation::Filter(Filter::Nearest) => {
                self.resize_factor(axis).max(1.0)
            }
            _ => 1.0,
        };
        let filter = match self.interpolation {
            Interpolation::Filter(Filter::Nearest) => return vec![((coordinate + 0.5).floor() as i64, 1.0)],
            Interpolation::Filter(filter) => filter,
            Interpolation::Spline(_) if stretch > 1.0 => Filter::CatmullRom,
            Interpolation::Spline(order) => {
                let reach = SPLINE_REACH as i64;
                let spread = |knot: i64| {
                    let weight = b_spline(order, coordinate - knot as f64);
                    (-reach..=reach).map(move |step| {
                        (knot + step, weight * prefilter(order)[step.unsigned_abs() as usize])
                    })
                };
                return within(3.0).flat_map(spread).collect();
            }
        };
        let (weight, width) = filter_kernel(filter);
        let reach = width as f64 / 2.0;
        let weighed = |tap: i64| {
            let distance = (coordinate - tap as f64).abs() / stretch;
            (tap, if distance < reach { weight(distance) } else { 0.0 })
        };
        let mut taps = Vec::from_iter(within(reach * stretch).map(weighed));
        if stretch > 1.0 && matches!(self.address[axis], Address::Clamp | Address::Border) {
            taps.retain(|&(tap, _)| (0..self.source.shape[axis] as i64).contains(&tap));
        }
        let sum: f64 = taps.iter().map(|(_, weight)| weight).sum();
        taps.into_iter().map(|(tap, weight)| (tap, weight / sum)).collect()
    }

    /// The texels of an axis that a coordinate reads, with their weights.
    fn weights(&self, axis: usize, coordinate: f64) -> Vec<(usize, f64)> {
        let side = self.source.shape[axis];
        let mut weights = vec![0.0; side];
        for (tap, weight) in self.taps(axis, coordinate) {
            if let Some(texel) = texel_at(tap, side, self.address[axis]) {
                weights[texel] += weight;
            }
        }
        weights.into_iter().enumerate().filter(|&(_, weight)| weight != 0.0).collect()
    }

    /// The texels that a point reads, with their weights.
    pub fn footprint(&self, point: &[f64]) -> Vec<(Vec<usize>, f64)> {
        products(&Vec::from_iter(point.iter().enumerate().map(|(axis, &x)| self.weights(axis, x))))
    }

    /// The fill, if the point gets it.
    pub fn fill_at(&self, point: &[f64]) -> Option<[f64; 4]> {
        let is_inside = |(x, &side): (&f64, &usize)| (-0.5..side as f64 - 0.5).contains(x);
        self.fill.filter(|_| !point.iter().zip(&self.source.shape).all(is_inside))
    }

    /// The sample of an item at a point, wherever that lies.
    pub fn blend(&self, point: &[f64], item: &[usize]) -> f64 {
        let channel = channel_of(item);
        let alpha_channel = self.has_alpha.then(|| self.source.shape[self.resampled] - 1);
        let alpha_channel = alpha_channel.filter(|&alpha| alpha != channel);
        let mut sum = 0.0;
        let mut coverage = 0.0;
        let mut border_weight = 1.0;
        for (texel, mut weight) in self.footprint(point) {
            border_weight -= weight;
            if let Some(alpha) = alpha_channel {
                weight *= self.source.get(&[&texel[..], &[alpha], &item[1..]].concat());
            }
            sum += weight * self.source.get(&[&texel[..], item].concat());
            coverage += weight;
        }
        border_weight *= alpha_channel.map_or(1.0, |alpha| self.border[alpha]);
        (sum + border_weight * self.border[channel]) / (coverage + border_weight)
    }

    /// The value of the destination's element `index`, before it is rounded to its type.
    pub fn value(&self, index: &[usize]) -> f64 {
        let (point, item) = (self.point(index), &index[self.mapped..]);
        self.fill_at(&point).map_or_else(|| self.blend(&point, item), |fill| fill[channel_of(item)])
    }
}

fn channel_of(item: &[usize]) -> usize {
    item.first().map_or(0, |&channel| channel.min(3))
}

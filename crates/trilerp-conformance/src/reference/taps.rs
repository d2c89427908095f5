//! Which texels a read touches in one mip level, and with what weights.

use std::f64::consts::PI;

use trilerp::{Address, Filter, SampleType};

use super::{Call, Image, Level, Place, cube, texel};

/// The largest `f32` that is also an `i32`.
const MAX_COORDINATE: f64 = 2_147_483_520.0;

#[derive(Clone, Copy)]
pub(super) struct Tap {
    pub weight: f64,
    pub value: [f64; 4],
    /// These differ from `value` only at a cube's corner, which is made of three texels.
    pub low: [f64; 4],
    pub high: [f64; 4],
    pub is_border: bool,
}

impl Tap {
    pub fn of(value: [f64; 4]) -> Self {
        Self { weight: 1.0, value, low: value, high: value, is_border: false }
    }
}

/// The centred B-spline, by the recursion of Cox and de Boor.
fn spline(order: u8, x: f64) -> f64 {
    if order == 1 {
        return (1.0 - x.abs()).max(0.0);
    }
    let half = f64::from(order + 1) / 2.0;
    ((half + x) * spline(order - 1, x + 0.5) + (half - x) * spline(order - 1, x - 0.5)) / f64::from(order)
}

fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) }
}

/// A filter as a function of the distance from a texel's centre, and its number of taps.
pub(crate) fn kernel(filter: Filter) -> (fn(f64) -> f64, i64) {
    fn keys(a: f64, t: f64) -> f64 {
        if t < 1.0 { ((a + 2.0) * t - (a + 3.0)) * t * t + 1.0 } else { a * (t - 1.0) * (t - 2.0).powi(2) }
    }
    match filter {
        Filter::Linear => (|t| 1.0 - t, 2),
        Filter::BSpline => (|t| ((2.0 - t).powi(3) - 4.0 * (1.0 - t).max(0.0).powi(3)) / 6.0, 4),
        Filter::CatmullRom => (|t| keys(-0.5, t), 4),
        Filter::Keys075 => (|t| keys(-0.75, t), 4),
        Filter::BSpline2 => (|t| spline(2, t), 3),
        Filter::BSpline4 => (|t| spline(4, t), 5),
        Filter::BSpline5 => (|t| spline(5, t), 6),
        Filter::Lanczos3 => (|t| sinc(t) * sinc(t / 3.0), 6),
        other => panic!("the reference lacks the filter {other}"),
    }
}

/// The indices and weights of the taps along one axis. The weights sum to 1.
fn axis_taps(filter: Filter, coordinate: f64) -> Vec<(i64, f64)> {
    if filter == Filter::Nearest {
        return vec![(coordinate.floor() as i64, 1.0)];
    }
    let (weight, width) = kernel(filter);
    let middle = if width % 2 == 1 { coordinate.floor() as i64 } else { texel_below(coordinate) };
    let tap = |index: i64| (index, weight((index as f64 + 0.5 - coordinate).abs()));
    let taps = Vec::from_iter((middle - (width - 1) / 2..=middle + width / 2).map(tap));
    let sum: f64 = taps.iter().map(|(_, weight)| weight).sum();
    taps.into_iter().map(|(index, weight)| (index, weight / sum)).collect()
}

/// The last texel whose centre is not past the coordinate.
fn texel_below(coordinate: f64) -> i64 {
    (coordinate - 0.5).floor() as i64
}

/// The texel that a tap reads, or `None` for the border.
fn address(mode: Address, index: i64, side: i64) -> Option<usize> {
    let folded = |period: i64, sum: i64| index.rem_euclid(period).min(sum - index.rem_euclid(period));
    let index = match mode {
        Address::Clamp => index.clamp(0, side - 1),
        Address::Repeat => index.rem_euclid(side),
        Address::MirrorRepeat => folded(2 * side, 2 * side - 1),
        Address::Mirror101 => folded((2 * side - 2).max(1), 2 * side - 2),
        Address::Border => index,
        other => panic!("the reference lacks the address mode {other}"),
    };
    (0..side).contains(&index).then_some(index as usize)
}

/// A point in one mip level.
pub(super) struct Footprint<'a> {
    call: &'a Call,
    image: &'a Image,
    level: &'a Level,
    coordinates: [f64; 3],
    /// The layer, or the first face of the cube.
    layer: usize,
    face: usize,
}

impl<'a> Footprint<'a> {
    pub fn new(call: &'a Call, image: &'a Image, level: usize, point: &Place) -> Self {
        let (level, full_size) = (&image.levels[level], image.levels[0].size);
        let scale = |axis: usize| match call.sampler.state().texels {
            true => point.round(point.round(level.size[axis] as f64) / point.round(full_size[axis] as f64)),
            false => point.round(level.size[axis] as f64),
        };
        let (face, coordinates) = match call.dimension.is_cube() {
            true => cube::locate(point, level.size[0]),
            false => (0, std::array::from_fn(|axis| point.round(point.at[axis] * scale(axis)))),
        };
        let defined = |x: f64| if x.is_nan() { 0.0 } else { x.clamp(-MAX_COORDINATE, MAX_COORDINATE) };
        let element = point.layer.clamp(0, image.array_len() as i32 - 1) as usize;
        let layer = element * if call.dimension.is_cube() { 6 } else { 1 };
        Self { call, image, level, coordinates: coordinates.map(defined), layer, face }
    }

    /// The taps of the sampler's filter.
    pub fn filtered(&self) -> Vec<Tap> {
        let filter = self.call.sampler.state().filter;
        let [xs, ys, zs] = [0, 1, 2].map(|axis| match axis < self.call.dimension.filtered_axes() {
            true if filter == Filter::Nearest && self.call.dimension.is_cube() => {
                axis_taps(filter, self.coordinates[axis].min((self.level.size[axis] - 1) as f64))
            }
            true => axis_taps(filter, self.coordinates[axis]),
            false => vec![(0, 1.0)],
        });
        let tap = |[x, y, z]: [usize; 3]| Tap {
            weight: xs[x].1 * ys[y].1 * zs[z].1,
            ..self.tap([xs[x].0, ys[y].0, zs[z].0])
        };
        super::positions([xs.len(), ys.len(), zs.len()]).map(tap).collect()
    }

    /// The taps of a linear filter, in the order of `textureGather`.
    pub fn gathered(&self) -> [Tap; 4] {
        let [x, y, _] = self.coordinates.map(texel_below);
        [[x, y + 1, 0], [x + 1, y + 1, 0], [x + 1, y, 0], [x, y, 0]].map(|index| self.tap(index))
    }

    fn tap(&self, index: [i64; 3]) -> Tap {
        if self.call.dimension.is_cube() {
            return self.cube_tap([index[0], index[1]]);
        }
        let (format, sampler) = (self.image.format, self.call.sampler);
        let mut position = [0, 0, self.layer];
        for axis in 0..self.call.dimension.filtered_axes() {
            let index = index[axis] + i64::from(self.call.offset[axis]);
            let Some(inside) = address(sampler.state().address[axis], index, self.level.size[axis] as i64)
            else {
                let seen = |value: f64| match format.sample_type() {
                    SampleType::Float => (value as f32).into(),
                    _ => value.trunc(),
                };
                return Tap {
                    is_border: true,
                    ..Tap::of(texel::completed(format, sampler.border().map(seen)))
                };
            };
            position[axis] = inside;
        }
        Tap::of(self.level.texel(format, position))
    }

    fn cube_tap(&self, [x, y]: [i64; 2]) -> Tap {
        let (format, side) = (self.image.format, self.level.size[0] as i64);
        let read = |tap| {
            let [x, y, face] = cube::texel_behind(self.face, tap, side);
            self.level.texel(format, [x, y, self.layer + face])
        };
        let (inner_x, inner_y) = (x.clamp(0, side - 1), y.clamp(0, side - 1));
        if inner_x == x || inner_y == y {
            return Tap::of(read([x, y]));
        }
        if format.sample_type() != SampleType::Float {
            return Tap::of(read([inner_x, inner_y]));
        }
        let corner =
            [[inner_x, inner_y], [x.clamp(-1, side), inner_y], [inner_x, y.clamp(-1, side)]].map(read);
        let each = |combine: fn(f64, f64) -> f64| {
            std::array::from_fn(|channel| {
                combine(combine(corner[0][channel], corner[1][channel]), corner[2][channel])
            })
        };
        Tap { low: each(f64::min), high: each(f64::max), ..Tap::of(each(|a, b| a + b).map(|sum| sum / 3.0)) }
    }
}

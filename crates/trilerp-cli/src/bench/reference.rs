//! Random texels, and clamped sampling of them in `f64`.

use anyhow::{Result, bail};
use trilerp::{Component, Filter, Format, Size};

/// Packed texels on the host, whose channels are `f32` or normalised bytes.
pub struct Texels {
    pub size: Size,
    pub format: Format,
    pub bytes: Vec<u8>,
}

impl Texels {
    /// Noise from 0 to 1, which no cache or compression can exploit.
    pub fn random(size: Size, format: Format) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut bytes = vec![0; size.count() * format.texel_bytes()];
        if format.component() == Component::F32 {
            bytes.as_chunks_mut().0.fill_with(|| random.f32().to_ne_bytes());
        } else {
            random.fill(&mut bytes);
        }
        Self { size, format, bytes }
    }

    pub fn get(&self, point: &[usize], channel: usize) -> f64 {
        let texel = self.size.iter().zip(point).rev().fold(0, |index, (side, at)| index * side + at);
        let index = texel * self.format.channels() + channel;
        match self.format.component() {
            Component::F32 => f32::from_ne_bytes(self.bytes.as_chunks().0[index]).into(),
            _ => f64::from(self.bytes[index]) / 255.0,
        }
    }

    /// One channel at a normalised coordinate. Its product with the side is rounded, as the specification says.
    pub fn sample(&self, filter: Filter, coordinate: [f32; 3], channel: usize) -> Result<f64> {
        let mut taps = [vec![(0, 1.0)], vec![(0, 1.0)], vec![(0, 1.0)]];
        for (axis, &side) in self.size.iter().enumerate() {
            taps[axis] = axis_taps(filter, f64::from(coordinate[axis] * side as f32) - 0.5, side)?;
        }
        let mut sum = 0.0;
        for &(z, weight_z) in &taps[2] {
            for &(y, weight_y) in &taps[1] {
                for &(x, weight_x) in &taps[0] {
                    sum += weight_x * weight_y * weight_z * self.get(&[x, y, z], channel);
                }
            }
        }
        Ok(sum)
    }
}

/// The texels that count at `position`, where texel `i` sits at `i`, and their weights.
fn axis_taps(filter: Filter, position: f64, side: usize) -> Result<Vec<(usize, f64)>> {
    let weight_at: fn(f64) -> f64 = match filter {
        Filter::Linear => |t| (1.0 - t).max(0.0),
        Filter::BSpline => |t| ((2.0 - t).powi(3) - 4.0 * (1.0 - t).max(0.0).powi(3)) / 6.0,
        Filter::CatmullRom => {
            |t| if t < 1.0 { (1.5 * t - 2.5) * t * t + 1.0 } else { 0.5 * (1.0 - t) * (2.0 - t).powi(2) }
        }
        _ => bail!("the benchmark has no reference for the filter `{filter}`"),
    };
    let tap = |offset: f64| {
        let index = position.floor() + offset;
        ((index as usize).min(side - 1), weight_at((position - index).abs()))
    };
    Ok([-1.0, 0.0, 1.0, 2.0].map(tap).into_iter().filter(|&(_, weight)| weight != 0.0).collect())
}

//! The rows that shrink an image to three tenths with antialiasing, as `trilerp warp --resize` does.

use anyhow::Result;
use trilerp::Device;
use trilerp::ops::{Array, DataType, Map, Warp};

use super::{Effort, Measure, Measurement};

const CHECKED_POINTS: usize = 200;

pub fn rows() -> impl Iterator<Item = (&'static str, Measure)> {
    [("shrink-u8", 1), ("shrink-rgb8", 3)].into_iter().map(|(name, channels)| {
        (name, Box::new(move |device: &Device, effort: &Effort| measure(device, effort, channels)) as Measure)
    })
}

/// The texels under a triangle that is stretched by `factor`, with weights that sum to 1.
fn taps(element: usize, factor: f64, side: usize) -> Vec<(usize, f64)> {
    let weight = |texel: usize| 1.0 - ((texel as f64 + 0.5) / factor - (element as f64 + 0.5)).abs();
    let taps =
        Vec::from_iter((0..side).map(|texel| (texel, weight(texel))).filter(|&(_, weight)| weight > 0.0));
    let sum: f64 = taps.iter().map(|&(_, weight)| weight).sum();
    taps.into_iter().map(|(texel, weight)| (texel, weight / sum)).collect()
}

fn measure(device: &Device, effort: &Effort, channels: usize) -> Result<Measurement> {
    let (side, mut random) = (effort.image_side, fastrand::Rng::with_seed(1));
    let (small_side, mut texels) = (side * 3 / 10, vec![0u8; side * side * channels]);
    random.fill(&mut texels);
    let result = device.zeros::<u8>(small_side * small_side * channels)?;
    let image = |buffer, side| Array::new(buffer, DataType::U8, &[channels, side, side])?.permute(&[1, 2, 0]);
    let uploaded = device.buffer(&texels)?;
    let (source, destination) = (image(&uploaded, side)?, image(&result, small_side)?);

    let is_right = || {
        let shrunk = result.read()?;
        Ok((0..CHECKED_POINTS).all(|_| {
            let [x, y, channel] = [small_side, small_side, channels].map(|count| random.usize(..count));
            let [columns, rows] = [x, y].map(|element| taps(element, side as f64 / small_side as f64, side));
            let texel = |column, row| f64::from(texels[(row * side + column) * channels + channel]);
            let sum_row =
                |row| columns.iter().map(|&(column, weight)| weight * texel(column, row)).sum::<f64>();
            let expected: f64 = rows.iter().map(|&(row, weight)| weight * sum_row(row)).sum();
            (f64::from(shrunk[(y * small_side + x) * channels + channel]) - expected).abs() < 0.501
        }))
    };
    let warp = Warp::new(Map::resize(2));
    effort.time_calls(|| Ok(warp.run(&source, &destination)?.event().clone()), is_right)
}

//! The rows of the parallel primitives.

use anyhow::Result;
use trilerp::Device;
use trilerp::primitives::{self, Reduction};

use super::{Effort, Measure, Measurement};

pub fn rows() -> impl Iterator<Item = (&'static str, Measure)> {
    let rows: [(_, Measure); 4] = [
        ("primitive-sum", Box::new(sum)),
        ("primitive-scan", Box::new(scan)),
        ("primitive-compact", Box::new(compact)),
        ("primitive-sort", Box::new(sort)),
    ];
    rows.into_iter()
}

fn random<T>(effort: &Effort, number: fn(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..effort.items).map(|_| number(&mut random)).collect()
}

fn sum(device: &Device, effort: &Effort) -> Result<Measurement> {
    let numbers = random(effort, fastrand::Rng::f32);
    let (input, output) = (device.buffer(&numbers)?, device.zeros(1)?);
    let expected: f64 = numbers.into_iter().map(f64::from).sum();
    let is_right = || Ok((f64::from(output.read()?[0]) / expected - 1.0).abs() < 1e-6);
    effort.time_calls(|| primitives::reduce(&input, Reduction::Sum, &output), is_right)
}

fn scan(device: &Device, effort: &Effort) -> Result<Measurement> {
    let numbers = random(effort, |random| random.i32(0..16));
    let (input, output) = (device.buffer(&numbers)?, device.zeros(numbers.len())?);
    let expected = numbers.into_iter().scan(0, |sum, number| {
        *sum += number;
        Some(*sum)
    });
    effort.time_calls(|| primitives::inclusive_scan(&input, &output), || Ok(expected.eq(output.read()?)))
}

fn compact(device: &Device, effort: &Effort) -> Result<Measurement> {
    let numbers = random(effort, |random| random.u32(..2));
    let (flags, indices, count) = (device.buffer(&numbers)?, device.zeros(numbers.len())?, device.zeros(1)?);
    let expected = (0..).zip(numbers).filter_map(|(index, flag)| (flag != 0).then_some(index));
    let is_right = || Ok(expected.eq(indices.slice(..count.read()?[0] as usize)?.read()?));
    effort.time_calls(|| primitives::compact(&flags, &indices, &count), is_right)
}

fn sort(device: &Device, effort: &Effort) -> Result<Measurement> {
    let numbers = random(effort, |random| random.i32(..));
    let (keys, sorted, indices) =
        (device.buffer(&numbers)?, device.zeros(numbers.len())?, device.zeros(numbers.len())?);
    effort.time_calls(
        || primitives::sort_with_indices(&keys, &sorted, &indices),
        || {
            let pairs = Vec::from_iter(sorted.read()?.into_iter().zip(indices.read()?));
            Ok(pairs.is_sorted_by(|a, b| a < b)
                && pairs.iter().all(|&(key, index)| numbers.get(index as usize) == Some(&key)))
        },
    )
}

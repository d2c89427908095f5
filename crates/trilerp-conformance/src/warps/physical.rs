//! Chains, smooth labels and antialiasing, against their definitions in float64.

use std::collections::BTreeMap;

use trilerp::ops::{Affine, Array, Chain, DataType, Map, Tiles, Warp};

use super::noise;
use crate::{Case, Checked, Context};

const SIZE: [usize; 3] = [13, 10, 7];
const COUNT: usize = SIZE[0] * SIZE[1] * SIZE[2];

pub(super) fn cases() -> Vec<Case> {
    named_cases!("warp": a_chain_resamples_once, the_likeliest_label_wins, an_area_is_a_mean, a_turned_grating_does_not_alias)
}

fn index_of(number: usize) -> [f64; 3] {
    [number % SIZE[0], number / SIZE[0] % SIZE[1], number / SIZE[0] / SIZE[1]].map(|index| index as f64)
}

/// The elements of an array of `SIZE` that a point blends, with their weights. None if it lies outside.
fn taps(point: [f64; 3]) -> Vec<(usize, f64)> {
    let tap = |corner: usize| {
        (0..3).rev().fold((0, 1.0), |(number, weight), axis| {
            let index = point[axis].floor() + (corner >> axis & 1) as f64;
            let clamped = (index as usize).min(SIZE[axis] - 1);
            (number * SIZE[axis] + clamped, weight * (1.0 - (index - point[axis]).abs()))
        })
    };
    let is_inside = (0..3).all(|axis| (-0.5..SIZE[axis] as f64 - 0.5).contains(&point[axis]));
    (0..8).filter(|_| is_inside).map(tap).collect()
}

fn tilt() -> trilerp::Result<Affine> {
    Affine::from_rows(
        3,
        &[0.913, 0.217, 0.031, -0.71, -0.191, 0.877, 0.113, 1.37, 0.053, -0.101, 1.071, 0.19],
    )
}

fn a_chain_resamples_once(context: &Context) -> Checked {
    let back = Affine::scaling(&[1.0, 0.9, 1.0], &[-1.2, -0.8, -1.1])?;
    // With the tilt, the first field lies on the destination's own grid.
    [back, tilt()?].into_iter().try_for_each(|first| check_chain(context, first, back))
}

fn check_chain(context: &Context, first: Affine, back: Affine) -> Checked {
    let (device, tilt) = (&context.device, tilt()?);
    let (values, vectors) = (noise(COUNT, 1.0), noise(3 * COUNT, 1.5));
    let blend = |point, value: &dyn Fn(usize) -> f32| {
        taps(point).iter().map(|&(at, weight)| weight * f64::from(value(at))).sum::<f64>()
    };
    let displaced = |point: [f64; 3]| {
        let index = tilt.inverse().map_or(point, |to_index| to_index.apply(point));
        [0, 1, 2].map(|axis| point[axis] + blend(index, &|at| vectors[3 * at + axis]))
    };
    let field = Array::new(&device.buffer(&vectors)?, DataType::F32, &[&[3], &SIZE[..]].concat())?;
    let warp = Warp::new(
        Chain::new(first).displace(field.clone(), &tilt)?.then(&back).displace(field, &tilt)?.then(&tilt),
    );
    let (source, result) =
        (Array::new(&device.buffer(&values)?, DataType::F32, &SIZE)?, device.zeros::<f32>(COUNT)?);
    let destination = Array::new(&result, DataType::F32, &SIZE)?;
    warp.run(&source, &destination)?;
    let whole = result.read()?;
    for (number, &found) in whole.iter().enumerate() {
        let point = tilt.apply(displaced(back.apply(displaced(first.apply(index_of(number))))));
        let expected = blend(point, &|at| values[at]);
        ensure!((f64::from(found) - expected).abs() < 1e-6, "element {number} is {found}, not {expected}");
    }
    result.clear()?;
    Tiles::new(device).memory(1000).run(&warp, &source, &destination, |_| Ok(()))?;
    ensure!(result.read()? == whole, "tiles change the result");
    Ok(())
}

fn the_likeliest_label_wins(context: &Context) -> Checked {
    let (device, tilt) = (&context.device, tilt()?);
    let labels = Vec::from_iter(noise(COUNT, 4.0).into_iter().map(|kind| 1 + 15_000 * kind as u16));
    let (source, result) =
        (Array::new(&device.buffer(&labels)?, DataType::U16, &SIZE)?, device.zeros::<u16>(COUNT)?);
    Warp::new(tilt).smooth_labels().run(&source, &Array::new(&result, DataType::U16, &SIZE)?)?;
    for (number, found) in result.read()?.into_iter().enumerate() {
        let mut indicators = BTreeMap::from([(0, 1e-3)]);
        taps(tilt.apply(index_of(number)))
            .into_iter()
            .for_each(|(at, weight)| *indicators.entry(labels[at]).or_default() += weight);
        let most = indicators.values().copied().fold(0.0, f64::max);
        let wins = indicators.get(&found).is_some_and(|own| most - own < 1e-6);
        ensure!(wins, "element {number} is {found}, where the indicators are {indicators:?}");
    }
    Ok(())
}

fn an_area_is_a_mean(context: &Context) -> Checked {
    let device = &context.device;
    let (source, result) = (device.buffer(&[0f32, 10.0, 40.0, 20.0, 80.0])?, device.zeros::<f32>(2)?);
    let (from, to) = (Array::new(&source, DataType::F32, &[5])?, Array::new(&result, DataType::F32, &[2])?);
    for (warp, expected) in [
        (Warp::new(Map::resize(1)).area(), [12.0, 48.0]),
        (Warp::new(Map::resize(1)).antialias(false), [7.5, 35.0]),
    ] {
        warp.run(&from, &to)?;
        let found = result.read()?;
        ensure!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-4),
            "{found:?} is not {expected:?}"
        );
    }
    Ok(())
}

/// Stripes of one texel, on a ramp. Only the ramp is left.
fn a_turned_grating_does_not_alias(context: &Context) -> Checked {
    let device = &context.device;
    let ramp = |x: f64, y: f64| x + 0.5 * y;
    let texel =
        |at: u32| (ramp((at % 96).into(), (at / 96).into()) + 100.0 * f64::from(at % 2) - 50.0) as f32;
    let (source, result) =
        (device.buffer(&Vec::from_iter((0..96 * 80).map(texel)))?, device.zeros::<f32>(100)?);
    let map = Affine::from_rows(2, &[3.84, 1.12, 20.3, -1.12, 3.84, 25.1])?;
    let (from, to) =
        (Array::new(&source, DataType::F32, &[96, 80])?, Array::new(&result, DataType::F32, &[10, 10])?);
    Warp::new(map).antialias(true).run(&from, &to)?;
    for (at, found) in (0..).zip(result.read()?) {
        let [x, y, _] = map.apply([f64::from(at % 10), f64::from(at / 10), 0.0]);
        ensure!(
            (f64::from(found) - ramp(x, y)).abs() < 1e-3,
            "at {x}, {y} it is {found}, not {}",
            ramp(x, y)
        );
    }
    Ok(())
}

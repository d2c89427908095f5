//! Where a map's points land. The source is a ramp, so a linear sample of it is the point itself.

use trilerp::ops::{Array, DataType, Map, ScipyMode, Warp};

use crate::{Case, Checked, Context};

const FILL: f64 = -1.0;

pub(super) fn cases() -> Vec<Case> {
    named_cases!("warp": a_zoom_keeps_its_edges, each_item_divides_by_its_own_row, long_sides_keep_their_accuracy)
}

fn sample_ramp(
    context: &Context,
    warp: &Warp,
    source: &[usize],
    result: &[usize],
) -> trilerp::Result<Vec<f64>> {
    let count: usize = source.iter().product();
    let ramp = context.device.buffer(&Vec::from_iter((0..count).map(|index| (index % source[0]) as f64)))?;
    let samples = context.device.zeros::<f64>(result.iter().product())?;
    warp.run(&Array::new(&ramp, DataType::F64, source)?, &Array::new(&samples, DataType::F64, result)?)?;
    samples.read()
}

/// At each of these sizes, a point that belongs on an edge rounds to just outside it.
fn a_zoom_keeps_its_edges(context: &Context) -> Checked {
    for mode in [ScipyMode::Constant, ScipyMode::Wrap] {
        let zoom = |map: Map, old: usize, new: usize| {
            sample_ramp(context, &Warp::new(map).like_scipy(1, mode, [FILL; 4], true), &[old], &[new])
        };
        for (old, new) in [(512, 224), (768, 96), (110, 51)] {
            let last = (old - 1) as f64;
            let found = zoom(Map::scaling(&[0.0], &[last / (new - 1) as f64], &[0.0])?, old, new)?[new - 1];
            ensure!((found - last).abs() < 1e-12, "{old} to {new} in {mode:?} ends at {found}");
        }
        let found = zoom(Map::resize(1), 3, 147)?[24];
        ensure!(found.abs() < 1e-12, "a resize in {mode:?} puts the first centre at {found}");
    }
    Ok(())
}

/// The texels are 0 and 1 in turn, so a sample's error is its point's. A point in `f32` would be off by 1/256.
fn long_sides_keep_their_accuracy(context: &Context) -> Checked {
    const SIDE: usize = 70_000;
    let device = &context.device;
    let texels = device.buffer(&Vec::from_iter((0..2 * SIDE).map(|index| (index % 2) as f32)))?;
    let samples = device.zeros::<f32>(2 * SIDE)?;
    let array = |buffer| Array::new(buffer, DataType::F32, &[SIDE, 2]);
    let (zoom, shear, projection) = ([0.0, 0.0], [0.3, 0.0], [0.3, 2.3e-6]);
    for [slant, perspective] in [projection, zoom, shear].into_iter().take(context.pick(1, 3, 3)) {
        let rows = [0.987_654_321, slant, 0.1, 0.0, 0.9, 0.05, perspective, 0.0, 1.0];
        Warp::new(Map::from_rows(2, &rows)?).run(&array(&texels)?, &array(&samples)?)?;
        for (index, found) in samples.read()?.into_iter().enumerate() {
            let (x, y) = ((index % SIDE) as f64, (index / SIDE) as f64);
            let point = (rows[0] * x + slant * y + rows[2]) / (perspective * x + 1.0);
            let expected = 1.0 - (point % 2.0 - 1.0).abs();
            ensure!(
                (f64::from(found) - expected).abs() < 5e-7,
                "{rows:?} gives {found} at {x}, not {expected}"
            );
        }
    }
    Ok(())
}

fn each_item_divides_by_its_own_row(context: &Context) -> Checked {
    const SIDE: usize = 9;
    // The divisor's offset and weight, and then those of x. The second divisor passes through zero.
    let items = [[1.0, 0.25, 0.5, 2.0], [4.0, -1.0, 3.0, 0.5]];
    let matrices = context.device.buffer::<f64>(items.as_flattened())?;
    let map = Map::projective_matrices(Array::new(&matrices, DataType::F64, &[2, 2, items.len()])?);
    let warp = Warp::new(map).like_scipy(1, ScipyMode::Constant, [FILL; 4], true);
    let shape = [SIDE, items.len()];
    for (index, found) in sample_ramp(context, &warp, &shape, &shape)?.into_iter().enumerate() {
        let [divisor_offset, divisor_weight, offset, weight] = items[index / SIDE];
        let x = (index % SIDE) as f64;
        let point = (offset + weight * x) / (divisor_offset + divisor_weight * x);
        let expected = if (0.0..=(SIDE - 1) as f64).contains(&point) { point } else { FILL };
        ensure!((found - expected).abs() < 1e-12, "element {index} is {found}, not {expected}");
    }
    Ok(())
}

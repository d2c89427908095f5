//! The sums that make a source's gradient: their error, their range, and what is not a number.

use fastrand::Rng;
use trilerp::ops::{Array, DataType, Map, Warp};
use trilerp::{Address, Device, Result, Sampler};

use crate::{Case, Checked, Context};

const SIDE: usize = 4;
const TEXELS: usize = SIDE * SIDE;

pub(super) fn cases() -> impl Iterator<Item = Case> {
    let everywhere = named_cases!("adjoint":
        many_points_on_few_texels_keep_the_bound,
        channels_and_items_do_not_see_each_other,
        wild_points_stay_in_bounds,
    );
    let with_ieee =
        named_cases!("adjoint": what_is_not_finite_reaches_just_its_texels, no_magnitude_wraps_around);
    everywhere.into_iter().chain(with_ieee.into_iter().map(Case::needing_ieee))
}

/// The gradients of planes of 4 × 4 that share their points, and are sampled linearly. `planes` counts their channels
/// and their items.
fn gradients(device: &Device, points: &[[f32; 2]], given: &[f32], planes: [usize; 2]) -> Result<Vec<f32>> {
    let array = |numbers: &[f32], shape: &[usize]| Array::new(&device.buffer(numbers)?, DataType::F32, shape);
    let found = device.zeros::<f32>(TEXELS * planes[0] * planes[1])?;
    let of_source = Array::new(&found, DataType::F32, &[SIDE, SIDE, planes[0], planes[1]])?;
    Warp::new(Map::field(array(points.as_flattened(), &[2, points.len()])?))
        .sampler(Sampler::linear().address(Address::Border))
        .no_fill()
        .adjoint(&of_source, &array(given, &[points.len(), planes[0], planes[1]])?)
        .of_source(&of_source)
        .run()?;
    found.read()
}

/// Points on sixteenths, whose weights are exact. A run of neighbours lets a GPU's lanes hand their terms on.
fn draw_points(rng: &mut Rng, count: usize) -> Vec<[f32; 2]> {
    let mut inside = |cell: usize| (16 * (cell % (SIDE - 1)) + rng.usize(..16)) as f32 / 16.0;
    (0..count).map(|number| [inside(number), inside(number / 7)]).collect()
}

/// Each gradient has 12 bits, so its terms are exact in `f32`. The large ones cancel, which would leave a sum of floats
/// with little but their rounding.
fn many_points_on_few_texels_keep_the_bound(context: &Context) -> Checked {
    const UNIT: f64 = 1.0 / (1u64 << 60) as f64;
    let (count, rng) = (context.pick(1 << 13, 1 << 20, 1 << 20), &mut Rng::with_seed(1));
    let points = draw_points(rng, count / 2).repeat(2);
    let mut given =
        Vec::from_iter((0..count).map(|_| rng.i32(-4095..4096) as f32 * 2f32.powi(rng.i32(-52..=-12))));
    for number in (0..count / 2).step_by(2) {
        given[number] = rng.i32(-4095..4096) as f32 / 4.0;
        given[count / 2 + number] = -given[number];
    }
    let (mut exact, mut terms) = ([0i128; TEXELS], [0.0; TEXELS]);
    for (point, &given) in points.iter().zip(&given) {
        for tap in [[0, 0], [0, 1], [1, 0], [1, 1]] {
            let texel = [0, 1].map(|axis| point[axis] as usize + tap[axis]);
            let weight: f32 = (0..2).map(|axis| 1.0 - (point[axis] - texel[axis] as f32).abs()).product();
            exact[texel[1] * SIDE + texel[0]] += (f64::from(weight * given) / UNIT) as i128;
            terms[texel[1] * SIDE + texel[0]] += 1.0;
        }
    }

    let found = gradients(&context.device, &points, &given, [1, 1])?;
    let largest = given.iter().fold(0.0, |most: f64, &value| most.max(value.abs().into()));
    for (texel, &found) in found.iter().enumerate() {
        let exact = exact[texel] as f64 * UNIT;
        let bound = exact.abs() * 2f64.powi(-24) + terms[texel] * count as f64 * largest * 2f64.powi(-59);
        ensure!((f64::from(found) - exact).abs() <= bound, "texel {texel} is {found}, not {exact} ± {bound}");
    }
    for _ in 0..if context.device.info().is_gpu { 100 } else { 1 } {
        ensure!(
            gradients(&context.device, &points, &given, [1, 1])? == found,
            "its bits change from run to run"
        );
    }
    let expected = gradients(&context.reference, &points, &given, [1, 1])?;
    ensure!(!context.is_ieee() || found == expected, "its bits are not the interpreter's");
    Ok(())
}

fn channels_and_items_do_not_see_each_other(context: &Context) -> Checked {
    const POINTS: usize = 200;
    let rng = &mut Rng::with_seed(2);
    let points = draw_points(rng, POINTS);
    for planes in [[4, 2], [3, 2]] {
        let scales = (0..planes[0] * planes[1]).map(|plane| [1e30, 1e-20, 1.0][plane % 3]);
        let given = Vec::from_iter(scales.flat_map(|scale| [(); POINTS].map(|()| scale * (rng.f32() - 0.5))));
        let together = gradients(&context.device, &points, &given, planes)?;
        for (plane, (given, found)) in given.chunks(POINTS).zip(together.chunks(TEXELS)).enumerate() {
            let alone = gradients(&context.device, &points, given, [1, 1])?;
            ensure!(found == alone, "plane {plane} of {planes:?} is {found:?}, and alone {alone:?}");
        }
    }
    Ok(())
}

fn wild_points_stay_in_bounds(context: &Context) -> Checked {
    let wild = [f32::NAN, f32::INFINITY, -f32::INFINITY, 3e38, -3e38, 2_147_483_648.0, -4_294_967_296.0];
    let wild = &wild[if context.is_ieee() { 0 } else { 3 }..];
    let points = Vec::from_iter(wild.iter().flat_map(|&x| [[x, 1.0], [1.0, x], [x, x]]).chain([[2.0, 1.0]]));
    let found = gradients(&context.device, &points, &vec![1.0; 2 * points.len()], [1, 2])?;
    // A coordinate that is NaN counts as 0.
    let is_read = |texel: usize| texel == SIDE + 2 || context.is_ieee() && [0, 1, SIDE].contains(&texel);
    let expected = Vec::from_iter((0..2 * TEXELS).map(|texel| f32::from(is_read(texel % TEXELS))));
    ensure!(found == expected, "the gradient is {found:?}");
    Ok(())
}

fn what_is_not_finite_reaches_just_its_texels(context: &Context) -> Checked {
    const INF: f32 = f32::INFINITY;
    const NAN: f32 = f32::NAN;
    let points = [[0.5, 0.0], [0.5, 1.0], [1.5, 1.0], [2.5, 2.5], [0.25, 2.0], [3.0, 0.0], [1.0, 0.0]];
    let found = gradients(&context.device, &points, &[INF, INF, -INF, NAN, 8.0, 1e-3, 5.0], [1, 1])?;
    let expected = [[INF, INF, 0.0, 1e-3], [INF, NAN, -INF, 0.0], [6.0, 2.0, NAN, NAN], [0.0, 0.0, NAN, NAN]];
    ensure!(format!("{found:?}") == format!("{:?}", expected.as_flattened()), "the gradient is {found:?}");
    Ok(())
}

fn no_magnitude_wraps_around(context: &Context) -> Checked {
    const POINTS: usize = 1024;
    for given in [f32::MAX, -f32::MAX, f32::MAX / 1024.0, 1.999_999_9, f32::from_bits(3), 0.0] {
        let found = gradients(&context.device, &[[0.0; 2]; POINTS], &[given; POINTS], [1, 1])?[0];
        ensure!(found == given * POINTS as f32, "{POINTS} times {given} is {found}");
    }
    Ok(())
}

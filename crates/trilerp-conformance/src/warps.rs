//! The ready-made warp, against its definition in float64, and in tiles against itself.

mod adjoints;
mod definition;
mod paths;
mod physical;
mod points;
mod property;
mod shapes;
mod stored;
mod sums;

use fastrand::Rng;
use trilerp::Device;
use trilerp::ops::{Affine, Array, DataType, Map, Tiles, Warp};

use crate::{Case, Checked, Context};

/// Channels side by side, x, y, and items.
const SHAPE: [usize; 4] = [4, 75, 58, 2];

pub(crate) fn cases() -> Vec<Case> {
    let mut cases = named_cases!("warp": splines_keep_polynomials, wide_integers_keep_their_bits);
    for (name, words) in [
        ("rotation", "catmull-rom,repeat"),
        ("spline", "mirror101"),
        ("resize", "linear"),
        ("field", "border=0.5"),
        ("projection", "linear"),
    ] {
        cases.push(Case::new(format!("warp/tiles-of-a-{name}"), move |context| {
            in_tiles(context, name, words)
        }));
    }
    cases.extend(property::cases());
    cases.extend(paths::cases());
    cases.extend(points::cases());
    cases.extend(physical::cases());
    cases.extend(adjoints::cases());
    cases.extend(sums::cases());
    cases
}

fn noise(count: usize, scale: f32) -> Vec<f32> {
    let mut random = Rng::with_seed(5);
    (0..count).map(|_| random.f32() * scale).collect()
}

/// Far from the edges, a spline of order `n` through a polynomial of degree `n` is that polynomial.
fn splines_keep_polynomials(context: &Context) -> Checked {
    let device = &context.device;
    for order in (2..=5).filter(|&order| order == 3 || context.pick(false, true, true)) {
        let height = |x: f64, y: f64| ((x - 60.0) / 7.0).powi(order) - ((y - 55.0) / 9.0).powi(order);
        let source = device
            .buffer(&Vec::from_iter((0..120 * 110).map(|i| height((i % 120).into(), (i / 120).into()))))?;
        let result = device.zeros::<f64>(9 * 8)?;
        let map = Affine::from_rows(2, &[0.9, 0.3, 55.2, -0.2, 1.1, 51.7])?;
        let from = Array::new(&source, DataType::F64, &[120, 110])?;
        let to = Array::new(&result, DataType::F64, &[9, 8])?;
        Warp::new(map).spline(order as usize).run(&from, &to)?;
        for (i, found) in (0..).zip(result.read()?) {
            let [x, y, _] = map.apply([f64::from(i % 9), f64::from(i / 9), 0.0]);
            ensure!(
                (found - height(x, y)).abs() < 1e-9,
                "order {order} gives {found} at {x}, {y}, not {}",
                height(x, y)
            );
        }
    }
    Ok(())
}

fn wide_integers_keep_their_bits(context: &Context) -> Checked {
    let device = &context.device;
    let (source, result) = (device.buffer(&[i64::MAX - 1, i64::MIN + 1, -10, -20])?, device.zeros::<i64>(4)?);
    let (from, to) = (Array::new(&source, DataType::I64, &[4])?, Array::new(&result, DataType::I64, &[4])?);
    Warp::new(Affine::from_rows(1, &[-1.0, 2.0])?).fill([-7.0; 4]).run(&from, &to)?;
    ensure!(result.read()? == [-10, i64::MIN + 1, i64::MAX - 1, -7], "a flip gives {:?}", result.read()?);
    Warp::new(Affine::from_rows(1, &[0.25, 2.0])?).run(&from, &to)?;
    ensure!(result.read()? == [-10, -12, -15, -18], "a blend gives {:?}", result.read()?);
    Ok(())
}

/// The interpreter's whole warp, and the device's tiles of arrays that lie on the interpreter and on itself.
fn in_tiles(context: &Context, name: &str, words: &str) -> Checked {
    let size = if name == "resize" { [90, 23] } else { [70, 61] };
    let run = |holder: &Device, worker: Option<&Device>| {
        let source = holder.buffer(&noise(SHAPE.iter().product(), 1.0))?;
        let result = holder.zeros::<f32>(4 * size[0] * size[1] * 2)?;
        let from = Array::new(&source, DataType::F32, &SHAPE)?.permute(&[1, 2, 0, 3])?.flip(0)?;
        let to = Array::new(&result, DataType::F32, &[4, size[0], size[1], 2])?.permute(&[1, 2, 0, 3])?;
        let place =
            |(i, jitter): (usize, f32)| [i / 2 % size[0], i / 2 / size[0]][i % 2] as f32 * 1.1 - 5.0 + jitter;
        let points = holder
            .buffer(&Vec::from_iter(noise(2 * size[0] * size[1], 3.0).into_iter().enumerate().map(place)))?;
        let map = match name {
            "resize" => Map::resize(2),
            "field" => Map::field(Array::new(&points, DataType::F32, &[2, size[0], size[1]])?),
            "projection" => Map::from_rows(2, &[1.0, 0.2, -4.0, 0.1, 0.9, 2.0, 0.002, -0.003, 1.0])?,
            _ => Affine::rotation(size, 25.0)?.into(),
        };
        let warp = Warp::new(map).sampler(words.parse()?);
        let warp = match name {
            "spline" => warp.spline(3).no_fill(),
            "resize" => warp.straight_alpha(),
            "projection" => warp.fill([1.0, 2.0, 3.0, 4.0]),
            _ => warp.no_fill(),
        };
        let mut tiles = 0;
        match worker {
            Some(worker) => drop(Tiles::new(worker).memory(8 << 10).run(&warp, &from, &to, |_| {
                tiles += 1;
                Ok(())
            })?),
            None => drop(warp.run(&from, &to)?),
        }
        Ok::<_, trilerp::Error>((result.read()?, tiles))
    };
    let (expected, _) = run(&context.reference, None)?;
    let holders = [&context.reference, &context.device];
    for holder in &holders[..context.pick(1, 2, 2)] {
        let (found, tiles) = run(holder, Some(&context.device))?;
        ensure!(tiles >= 4, "it took only {tiles} tiles");
        let most = if context.is_ieee() { 0.0 } else { 1e-5 };
        let wrong = found
            .iter()
            .zip(&expected)
            .position(|(found, expected)| (found - expected).abs() > most || found.is_nan());
        ensure!(wrong.is_none(), "number {wrong:?} is {:?}", wrong.map(|at| (found[at], expected[at])));
    }
    Ok(())
}

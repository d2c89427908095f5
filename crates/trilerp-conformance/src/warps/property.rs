//! Random warps of arrays in random layouts, against their definition, and against the interpreter's bits.

use fastrand::Rng;
use trilerp::ops::{DataType, Map, Tiles, Warp};
use trilerp::{Address, Device, ErrorKind, Filter, Result, Sampler};

use super::definition::{Definition, Displacements, Interpolation, Points};
use super::shapes::{Shapes, Theme, choose};
use super::stored::{Freedom, indices};
use crate::{Case, Checked, Context, Failure};

pub(super) fn cases() -> impl Iterator<Item = Case> {
    let themes = [
        ("matrix", Theme::Matrix),
        ("field", Theme::Field),
        ("matrices", Theme::Matrices),
        ("resize", Theme::Resize),
        ("spline", Theme::Spline),
        ("packed-pixels", Theme::Pixels),
        ("sliced-map", Theme::SlicedMap),
        ("many-axes", Theme::ManyAxes),
        ("displacements", Theme::Displaced),
    ];
    themes.into_iter().map(|(name, theme)| {
        Case::new(format!("warp/property/{name}"), move |context| {
            (0..context.pick(1, 12, 200)).try_for_each(|seed| {
                let trial = Trial::draw(&mut Rng::with_seed(1000 * theme as u64 + seed), theme);
                trial.check(context).map_err(|failure| failure.about(format_args!("seed {seed}, {trial:?}")))
            })
        })
    })
}

#[derive(Debug)]
struct Trial {
    definition: Definition,
    /// No value of the source is larger.
    magnitude: f64,
    tiling: Option<Tiling>,
}

#[derive(Clone, Copy, Debug)]
struct Tiling {
    bytes: usize,
    /// Whether the arrays lie on another device, so that each tile is a copy.
    is_remote: bool,
}

/// The least and the greatest value of a type.
fn range_of(ty: DataType) -> [f64; 2] {
    let values = 2f64.powi(8 * ty.bytes() as i32);
    match ty {
        _ if ty.is_float() => [f64::NEG_INFINITY, f64::INFINITY],
        _ if ty.is_signed_integer() => [-values / 2.0, values / 2.0 - 1.0],
        _ => [0.0, values - 1.0],
    }
}

/// The warp, with its map's array on `holder`.
pub(super) fn warp_of(definition: &Definition, holder: &Device) -> Result<Warp> {
    let map = match &definition.points {
        Points::Matrix(rows) => Map::rectangular(definition.mapped, &rows.concat())?,
        Points::Projection(rows) => Map::from_rows(definition.mapped, &rows.concat())?,
        Points::Resize => Map::resize(definition.mapped),
        Points::Field(field) => Map::field(field.upload(holder)?.1),
        Points::Matrices(matrices) => Map::matrices(matrices.upload(holder)?.1),
        Points::Projections(matrices) => Map::projective_matrices(matrices.upload(holder)?.1),
    };
    let map = match &definition.displacements {
        Some(Displacements { vectors, spacing: None }) => map.displaced(vectors.upload(holder)?.1)?,
        Some(Displacements { vectors, spacing: Some(spacing) }) => {
            map.displaced_by_spline(vectors.upload(holder)?.1, spacing)?
        }
        None => map,
    };
    let sampler = Sampler::linear().address_axes(definition.address).border_color(definition.border);
    let warp = match definition.interpolation {
        Interpolation::Filter(filter) => Warp::new(map).sampler(sampler.filter(filter)),
        Interpolation::Spline(order) => Warp::new(map).sampler(sampler).spline(order),
    };
    let warp = match definition.fill {
        Some(fill) => warp.fill(fill),
        None => warp.no_fill(),
    };
    Ok(if definition.has_alpha { warp.straight_alpha() } else { warp })
}

/// The most by which storing moves a value.
pub(super) fn store_error(ty: DataType, value: f64) -> f64 {
    match ty {
        DataType::F16 => value.abs() * 2f64.powi(-11),
        DataType::BF16 => value.abs() * (2f64.powi(-8) + 2f64.powi(-24)),
        DataType::F32 => value.abs() * 2f64.powi(-24),
        DataType::F64 => 0.0,
        _ => 0.5,
    }
}

/// Skips the case if the device refuses for want of `f64`.
pub(super) fn unless_lacking_f64<T>(outcome: Result<T>) -> Result<T, Failure> {
    outcome.map_err(|error| {
        match error.kind() == ErrorKind::Unsupported && error.to_string().contains("f64") {
            true => Failure::skip("this device has no f64"),
            false => error.into(),
        }
    })
}

impl Trial {
    fn draw(rng: &mut Rng, theme: Theme) -> Self {
        let kind = match theme {
            Theme::Matrix | Theme::Field | Theme::Matrices | Theme::Resize => theme,
            Theme::Displaced => Theme::Matrices,
            Theme::SlicedMap => choose(rng, &[Theme::Field, Theme::Matrices]),
            _ => choose(rng, &[Theme::Matrix, Theme::Field, Theme::Matrices, Theme::Resize]),
        };
        let is_projective = matches!(kind, Theme::Matrix | Theme::Matrices) && rng.u8(..4) == 0;
        let shapes =
            Shapes::draw(rng, theme, kind == Theme::Resize || kind == Theme::Matrix && is_projective);
        let interpolation = match theme {
            Theme::Pixels => Interpolation::Filter(choose(rng, &Filter::ALL[1..])),
            _ if theme == Theme::Spline || rng.u8(..10) == 0 => Interpolation::Spline(rng.usize(2..=5)),
            _ => Interpolation::Filter(choose(rng, Filter::ALL)),
        };

        let narrow = [DataType::U8, DataType::U8, DataType::U16, DataType::F16];
        let from = choose(rng, if theme == Theme::Pixels { &narrow } else { DataType::ALL });
        let to = if rng.bool() { from } else { choose(rng, DataType::ALL) };
        let largest = |ty: DataType| if ty.is_float() { 100.0 } else { range_of(ty)[1].min(2f64.powi(40)) };
        let magnitude = largest(from).min(largest(to));
        let least = range_of(from)[0].max(-magnitude);
        let number = |rng: &mut Rng| least + rng.f64() * (magnitude - least);
        // Far from zero, so that dividing by a blend of them is well conditioned.
        let alpha = |rng: &mut Rng| f64::from(rng.u8(90..=100));

        let channels = shapes.untouched.first().copied().unwrap_or(1);
        let joins_channels = (2..=4).contains(&channels) && rng.u8(..3) == 0;
        let has_alpha = joins_channels && rng.bool();
        let colour = |rng: &mut Rng| match joins_channels {
            true => [(); 4].map(|()| number(rng).round()),
            false => [number(rng).round(); 4],
        };
        let fill = rng.bool().then(|| colour(rng));
        let mut border = colour(rng);
        if has_alpha {
            border[channels - 1] = alpha(rng);
        }

        let is_packed = theme == Theme::Pixels || theme != Theme::ManyAxes && rng.u8(..3) == 0;
        let freedom = if is_packed { Freedom::Packed } else { Freedom::Aliased };
        let mut source = shapes.array(rng, from, &shapes.resampled, freedom);
        let resampled = shapes.resampled.len();
        source.fill(
            |index| if has_alpha && index[resampled] == channels - 1 { alpha(rng) } else { number(rng) },
        );
        let freedom = choose(rng, &[Freedom::Packed, Freedom::Strided]);
        let destination = shapes.array(rng, to, &shapes.mapped, freedom);

        let points = match kind {
            Theme::Field => Points::Field(shapes.field(rng, theme, joins_channels)),
            Theme::Matrices if is_projective => {
                Points::Projections(shapes.matrices(rng, theme, joins_channels, true))
            }
            Theme::Matrices => Points::Matrices(shapes.matrices(rng, theme, joins_channels, false)),
            Theme::Resize => Points::Resize,
            _ if is_projective => {
                let mut rows = shapes.matrix(rng);
                rows.push((0..=resampled).map(|column| shapes.divisor_entry(rng, column)).collect());
                Points::Projection(rows)
            }
            _ => Points::Matrix(shapes.matrix(rng)),
        };
        let tile_bytes = (source.bytes.len() + destination.bytes.len()) / rng.usize(2..6);
        let displacements = (theme == Theme::Displaced).then(|| shapes.displacements(rng, joins_channels));
        let tiling = (displacements.is_none() && rng.u8(..3) == 0)
            .then(|| Tiling { bytes: tile_bytes, is_remote: rng.bool() });
        let definition = Definition {
            source,
            destination,
            resampled,
            mapped: shapes.mapped.len(),
            points,
            displacements,
            interpolation,
            address: [(); 3].map(|()| choose(rng, Address::ALL)),
            border,
            fill,
            has_alpha,
        };
        Self { definition, magnitude, tiling }
    }

    /// The bytes of the destination's allocation, after a warp between arrays on `holder`.
    fn run(&self, holder: &Device, tiles: Option<Tiles>) -> Result<Vec<u8>> {
        let warp = warp_of(&self.definition, holder)?;
        let (_, source) = self.definition.source.upload(holder)?;
        let (allocation, destination) = self.definition.destination.upload(holder)?;
        match tiles {
            Some(tiles) => drop(tiles.run(&warp, &source, &destination, |_| Ok(()))?),
            None => warp.run(&source, &destination)?.event().wait()?,
        }
        allocation.read()
    }

    /// How far an element may lie from `expected`: some roundings of the blend, and one to the destination's type.
    fn tolerance(&self, expected: f64) -> f64 {
        let Definition { source, destination, .. } = &self.definition;
        let blends_in_f64 = source.ty.needs_f64() || destination.ty.needs_f64();
        // The definition rounds too, as much as a blend in `f64`, and a coordinate of 40 loses five bits.
        let blend = if blends_in_f64 { 256.0 * f64::EPSILON } else { 16.0 * f64::from(f32::EPSILON) };
        blend * self.magnitude * self.definition.gain() + store_error(destination.ty, expected)
    }

    fn check(&self, context: &Context) -> Checked {
        let is_remote = self.tiling.is_some_and(|tiling| tiling.is_remote);
        let holder = if is_remote { &context.reference } else { &context.device };
        let tiles = self.tiling.map(|tiling| Tiles::new(&context.device).memory(tiling.bytes));
        let bytes = unless_lacking_f64(self.run(holder, tiles))?;

        let before = &self.definition.destination;
        let [least, most] = range_of(before.ty);
        let mut outside_elements = bytes.clone();
        for index in indices(&before.shape) {
            let place = before.place(&index);
            let found = before.ty.decode(&bytes[place.clone()]);
            let expected = self.definition.value(&index).clamp(least, most);
            ensure!(
                (found - expected).abs() <= self.tolerance(expected),
                "element {index:?} is {found}, not {expected}"
            );
            outside_elements[place.clone()].copy_from_slice(&before.bytes[place]);
        }
        ensure!(outside_elements == before.bytes, "it wrote outside the destination");
        if context.is_ieee() {
            ensure!(bytes == self.run(&context.reference, None)?, "its bits are not the interpreter's");
        }
        Ok(())
    }
}

//! The warp of one input: its output's type and metadata, and what must be said of them.

use std::path::Path;

use anyhow::{Result, ensure};
use trilerp::Size;
use trilerp::ops::{Map, Warp};

use super::Args;
use super::motion::Reference;
use super::world::Route;
use crate::console;
use crate::files::{Alpha, Array, DataType, Grid, Layout, Metadata, Numbers, Output, Scaling, Stored};
use crate::resample::{Runner, SamplerWords, warp_order};

pub struct Job<'a> {
    pub args: &'a Args,
    pub words: SamplerWords,
    pub reference: &'a Reference,
    pub path: &'a Path,
    pub grid: Grid,
    pub output: &'a Output,
}

impl Job<'_> {
    fn note(&self, text: impl std::fmt::Display) {
        console::note(self.path, text);
    }

    /// The input's layout with another size.
    fn layout(&self, input: &Layout, size: Size) -> Layout {
        let Grid { series, size: old, .. } = self.grid;
        let space = Vec::from_iter(size.iter().rev().copied());
        let shape = [&input.shape[..series], &space, &input.shape[series + old.len()..]].concat();
        // Axes that --dims left out are still in space.
        let own = input
            .axes
            .map_or(size.len(), |axes| (axes + size.len()).saturating_sub(old.len()).clamp(size.len(), 3));
        Layout { ty: input.ty, shape, axes: Some(own), series: series + size.len() - own }
    }

    pub fn run(&self, source: &Stored, runner: &mut Runner) -> Result<Stored> {
        let (mut metadata, mut words) = (source.metadata.clone(), self.words);
        let (size, route) = self.args.motion.plan(self.reference, self.grid.size, &mut metadata)?;
        let (mut layout, mut fill) =
            (self.layout(&source.array.layout, size), self.args.fill(&self.grid, metadata.numbers)?);
        if let Some(scaling) = metadata.scaling {
            fill = fill.map(|value| scaling.to_stored(value));
            words.sampler =
                words.sampler.border_color(words.sampler.border().map(|value| scaling.to_stored(value)));
        }
        // Scaling commutes with blending, so the stored numbers are what is warped.
        let unscaling =
            metadata.scaling.filter(|_| self.args.dtype.is_some() || !self.output.states_scaling(&metadata));
        let warped_type = match unscaling {
            Some(_) if self.args.dtype == Some(DataType::F64) => DataType::F64,
            Some(_) => Scaling::type_for(layout.ty),
            None => self.args.dtype.unwrap_or(layout.ty),
        };
        layout.ty = self.args.dtype.unwrap_or(warped_type);
        metadata.has_new_type = self.args.dtype.is_some();
        self.check_numbers(&mut metadata, layout.ty != source.array.layout.ty, fill)?;
        self.output.check_holds(&layout, &metadata)?;
        let fills = !words.names_address || self.args.fill.is_some();
        if fills && self.args.motion.may_fill() {
            self.check_fill(fill[0], warped_type, metadata.scaling);
        }
        if unscaling.is_some() {
            (metadata.scaling, metadata.has_applied_scaling) = (None, true);
        }
        self.output.fit(&mut metadata);
        metadata.notes.iter().for_each(|note| self.note(note));
        metadata.lost.iter().for_each(|lost| self.note(format_args!("the output will lack {lost}")));

        let has_alpha = metadata.alpha == Some(Alpha::Straight);
        let mut result = Stored::new(Array::zeros(Layout { ty: warped_type, ..layout.clone() })?, metadata);
        let field_order = Vec::from_iter((0..=size.len()).rev());
        let field = self.reference.field.as_ref().map(|field| (field, &field_order[..]));
        let (from, to) = (warp_order(&self.grid), warp_order(&Grid { size, ..self.grid }));
        runner.run((source, &from), field, (&mut result, &to), &route, |map| {
            let warp = self.args.with_filtering(words.warp(map));
            let warp = if fills { warp.fill(fill) } else { warp.no_fill() };
            if has_alpha { warp.straight_alpha() } else { warp }
        })?;
        if let Some(scaling) = unscaling {
            let numbers = result.array.bytes.chunks_exact_mut(warped_type.bytes());
            numbers.for_each(|place| scaling.write(warped_type.decode(place), place));
        }
        if warped_type == layout.ty {
            return Ok(result);
        }
        let mut converted = Stored::new(Array::zeros(layout)?, result.metadata.clone());
        runner.run(
            (&result, &to),
            None,
            (&mut converted, &to),
            &Route::Direct(Map::identity()),
            Warp::new,
        )?;
        Ok(converted)
    }

    /// Booleans and indices become plain numbers in another type.
    fn check_numbers(&self, metadata: &mut Metadata, changes_type: bool, fill: [f64; 4]) -> Result<()> {
        match metadata.numbers {
            Numbers::Complex => ensure!(
                self.args.dtype.is_none_or(|ty| matches!(ty, DataType::F32 | DataType::F64)),
                "its values are complex, so --dtype is float32 or float64, for each part"
            ),
            Numbers::Booleans if changes_type => metadata.numbers = Numbers::Plain,
            Numbers::Booleans => ensure!(
                fill.iter().all(|value| (0.0..=1.0).contains(value)),
                "its values are booleans, so --fill is 0 or 1"
            ),
            Numbers::Indices if changes_type => metadata.drop_palette(),
            _ => {}
        }
        Ok(())
    }

    /// Says so if the output's type cannot come near the fill.
    fn check_fill(&self, stored: f64, ty: DataType, scaling: Option<Scaling>) {
        let count = 2f64.powi(8 * ty.bytes() as i32);
        let least = if ty.is_signed_integer() { -count / 2.0 } else { 0.0 };
        let held = if stored.is_nan() { 0.0 } else { stored.clamp(least, least + count - 1.0) };
        if !ty.is_float() && (stored.is_nan() || (held - stored).abs() > 0.5) {
            let [asked, held] = [stored, held]
                .map(|number| scaling.map_or(number, |scaling| scaling.to_units(number)) as f32);
            let asked = self.args.fill.as_ref().map_or(0.0, |_| asked);
            self.note(format_args!(
                "as it is stored, in {ty}, it cannot hold the fill {asked}, so what lies outside is {held}"
            ));
        }
    }
}

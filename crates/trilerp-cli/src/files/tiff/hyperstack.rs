//! What a TIFF's pages mean, by the description that ImageJ, OME or tifffile leaves on the first.

use super::{imagej, ome, shaped};
use crate::files::DataType;
use crate::files::metadata::Spacing;

#[derive(Clone)]
pub(super) struct Hyperstack {
    /// The slowest first.
    pub series: Vec<usize>,
    pub slices: usize,
    /// Channels that have a page each.
    pub channels: usize,
    /// How pages go through `C`, `Z` and the series `T`, the fastest first.
    pub order: String,
    /// The voxel's sides, where they are stated.
    pub sides: [Option<f64>; 3],
    pub unit: Option<f64>,
    /// How many of that unit make the one of the resolution along y.
    pub y_unit_ratio: f64,
    pub style: Style,
    /// Whether tifffile stated its shape.
    pub is_shaped: bool,
}

/// Whose description a file has.
#[derive(Clone)]
pub(super) enum Style {
    /// tifffile's shape, or none.
    Plain,
    /// The same, with a letter for each axis before a page's own.
    Lettered(String),
    ImageJ(imagej::Kept),
    Ome(ome::Kept),
}

pub(super) fn is_order(letters: &str) -> bool {
    letters.len() == 3 && "CZT".chars().all(|axis| letters.contains(axis))
}

impl Hyperstack {
    /// For data that comes from another format.
    pub fn of_other_file(spacing: Option<Spacing>) -> Self {
        Self { sides: [None, None, spacing.map(|spacing| spacing.sides[2])], ..Self::of_slices(1) }
    }

    pub fn of_slices(slices: usize) -> Self {
        Self {
            series: Vec::new(),
            slices,
            channels: 1,
            order: "CZT".into(),
            sides: [None; 3],
            unit: None,
            y_unit_ratio: 1.0,
            style: Style::Plain,
            is_shaped: false,
        }
    }

    pub fn frames(&self) -> usize {
        self.series.iter().fold(1, |count: usize, &side| count.saturating_mul(side))
    }

    pub fn pages(&self) -> usize {
        self.frames().saturating_mul(self.slices).saturating_mul(self.channels)
    }

    pub fn side(&self, axis: char) -> usize {
        match axis {
            'C' => self.channels,
            'Z' => self.slices,
            _ => self.frames(),
        }
    }

    /// The pages from one index along an axis to the next.
    pub fn step(&self, axis: char) -> usize {
        self.order.chars().take_while(|&other| other != axis).map(|other| self.side(other)).product()
    }

    pub fn index(&self, axis: char, page: usize) -> usize {
        page / self.step(axis) % self.side(axis)
    }

    /// Which of all frames' slices a page holds, and which channel of it.
    pub fn place_of(&self, page: usize) -> (usize, usize) {
        (self.index('T', page) * self.slices + self.index('Z', page), self.index('C', page))
    }

    /// In the input's own style, or else in ImageJ's where a distance needs it.
    pub fn describe(
        &self,
        ty: DataType,
        [width, height]: [usize; 2],
        samples: usize,
        is_planar: bool,
        spacing: Option<Spacing>,
    ) -> Option<String> {
        let own = match (samples, is_planar) {
            (1, _) => ("YX", vec![height, width]),
            (_, true) => ("SYX", vec![samples, height, width]),
            (_, false) => ("YXS", vec![height, width, samples]),
        };
        let is_small = spacing.and_then(|spacing| spacing.unit).is_some_and(|unit| unit < 0.01);
        let needs_imagej =
            self.sides[2].is_some() && self.series.len() <= 1 && (self.pages() > 1 || is_small);
        match &self.style {
            Style::Ome(kept) => Some(ome::describe(self, kept, ty, [width, height], samples, spacing)),
            Style::ImageJ(kept) => Some(imagej::describe(self, kept, spacing)),
            Style::Plain if needs_imagej => Some(imagej::describe(self, &imagej::Kept::default(), spacing)),
            _ => shaped::describe(self, own),
        }
    }
}

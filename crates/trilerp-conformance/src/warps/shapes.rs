//! The random shapes of a warp, and arrays and maps that suit them.

use fastrand::Rng;
use trilerp::ops::DataType;

use super::definition::Displacements;
use super::stored::{Freedom, Stored};

/// What a case dwells on. All else is random.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Theme {
    Matrix,
    Field,
    Matrices,
    Resize,
    Spline,
    /// Batches of packed images with narrow channels, whose rows a GPU reads in words.
    Pixels,
    /// One item of a batch of maps, for all of the source's items.
    SlicedMap,
    /// More axes than a launch has.
    ManyAxes,
    /// Matrices that take displaced indices.
    Displaced,
    /// Long rows that move little, so that neighbouring points share their texels.
    Neighbours,
    /// Many points, with many channels, on few texels.
    Crowded,
}

pub(super) fn choose<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A multiple of 1/16. Sums and products of a few are exact, so no point is near a tie or an edge by rounding.
fn sixteenths(rng: &mut Rng, least: f64, most: f64) -> f64 {
    f64::from(rng.i32((16.0 * least) as i32..=(16.0 * most) as i32)) / 16.0
}

/// The sides of a warp's arrays.
pub(super) struct Shapes {
    pub resampled: Vec<usize>,
    pub mapped: Vec<usize>,
    /// Channels first.
    pub untouched: Vec<usize>,
}

impl Shapes {
    pub fn draw(rng: &mut Rng, theme: Theme, has_square_map: bool) -> Self {
        let sides = |rng: &mut Rng, axes: usize, least: usize, most: usize| {
            Vec::from_iter((0..axes).map(|_| rng.usize(least..=most)))
        };
        if theme == Theme::ManyAxes {
            let mapped = if has_square_map || rng.bool() { 1 } else { rng.usize(5..=9) };
            let resampled = sides(rng, 1, 2, 5);
            return Self { resampled, mapped: sides(rng, mapped, 2, 2), untouched: vec![2; 10 - mapped] };
        }
        if theme == Theme::Pixels {
            let untouched = vec![choose(rng, &[3, 3, 3, 4]), rng.usize(2..=3)];
            // Words are read only from rows that hold the widest filter.
            return Self { resampled: sides(rng, 2, 8, 15), mapped: sides(rng, 2, 4, 13), untouched };
        }
        let resampled = choose(rng, &[1, 2, 2, 3]);
        if theme == Theme::Neighbours {
            let mapped = [rng.usize(33..=70), rng.usize(2..=7), 2][..resampled].to_vec();
            let untouched = vec![choose(rng, &[1, 3, 8]), rng.usize(1..=2)];
            return Self { resampled: mapped.clone(), mapped, untouched };
        }
        if theme == Theme::Crowded {
            let untouched = vec![choose(rng, &[4, 12, 32]), rng.usize(1..=2)];
            return Self { resampled: sides(rng, resampled, 1, 2), mapped: sides(rng, 2, 8, 11), untouched };
        }
        let mapped = if has_square_map || rng.u8(..4) > 0 { resampled } else { rng.usize(0..=3) };
        let mapped = mapped.max(usize::from(theme == Theme::Displaced));
        let longest = [0, 41, 19, 7][resampled.max(mapped)];
        let mut untouched = vec![rng.usize(1..=5), choose(rng, &[1, 2, 3, 9]), rng.usize(1..=2)];
        untouched.truncate(rng.usize(0..=3));
        if theme == Theme::SlicedMap {
            untouched.truncate(1);
            untouched.push(rng.usize(2..=4));
        }
        let resampled = sides(rng, resampled, 1, longest);
        Self { resampled, mapped: sides(rng, mapped, 1, longest), untouched }
    }

    /// An array with these axes first, whose channels usually lie side by side.
    pub fn array(&self, rng: &mut Rng, ty: DataType, own: &[usize], freedom: Freedom) -> Stored {
        let shape = [own, &self.untouched].concat();
        let mut order = Vec::from_iter(0..shape.len());
        if !self.untouched.is_empty() && (freedom == Freedom::Packed || rng.bool()) {
            order[..=own.len()].rotate_right(1);
        }
        Stored::draw(rng, ty, &shape, &order, freedom)
    }

    /// An entry of an affine map that keeps most points near the source. The last column holds the offsets.
    fn matrix_entry(&self, rng: &mut Rng, row: usize, column: usize) -> f64 {
        let side = self.resampled[row] as f64;
        match self.mapped.get(column) {
            None => sixteenths(rng, -1.0, side / 2.0),
            Some(&count) if column == row => sixteenths(rng, 0.0, 1.25 * side / count as f64),
            Some(_) => sixteenths(rng, -0.25, 0.25),
        }
    }

    pub fn matrix(&self, rng: &mut Rng) -> Vec<Vec<f64>> {
        let row = |row| (0..=self.mapped.len()).map(|column| self.matrix_entry(rng, row, column)).collect();
        (0..self.resampled.len()).map(row).collect()
    }

    /// One whose points leave their row or skip a texel only now and then.
    pub fn near_identity(&self, rng: &mut Rng) -> Vec<Vec<f64>> {
        let axes = self.mapped.len();
        let mut entry = |row: usize, column: usize| match column < axes {
            true => f64::from(row == column) + sixteenths(rng, -0.125, 0.125),
            false => sixteenths(rng, -1.0, 1.0),
        };
        (0..axes).map(|row| (0..=axes).map(|column| entry(row, column)).collect()).collect()
    }

    /// The array of a field or of matrices. Items share it in each of the ways that a map allows.
    fn map_array(
        &self,
        rng: &mut Rng,
        theme: Theme,
        own: &[usize],
        joins_channels: bool,
        may_alias: bool,
    ) -> Stored {
        let kept =
            if theme == Theme::SlicedMap { usize::MAX } else { rng.usize(..=self.untouched.len() + 1) };
        let shape = Vec::from_iter(own.iter().chain(self.untouched.iter().take(kept)).copied());
        let ty = choose(rng, &[DataType::F32, DataType::F32, DataType::F64, DataType::F16, DataType::I16]);
        let freedom =
            choose(rng, &[Freedom::Packed, if may_alias { Freedom::Aliased } else { Freedom::Strided }]);
        let mut array = Stored::draw(rng, ty, &shape, &Vec::from_iter(0..shape.len()), freedom);
        for axis in own.len()..shape.len() {
            if theme == Theme::SlicedMap || joins_channels && axis == own.len() || rng.u8(..4) == 0 {
                array.keep_last(axis);
            }
        }
        array
    }

    pub fn field(&self, rng: &mut Rng, theme: Theme, joins_channels: bool) -> Stored {
        let own = [&[self.resampled.len()], &self.mapped[..]].concat();
        let mut field = self.map_array(rng, theme, &own, joins_channels, true);
        field.fill(|index| sixteenths(rng, -1.5, self.resampled[index[0]] as f64 + 0.5));
        field
    }

    /// They are small enough to keep a projective map's divisor near 1.
    pub fn displacements(&self, rng: &mut Rng, joins_channels: bool) -> Displacements {
        let spacing =
            rng.bool().then(|| Vec::from_iter(self.mapped.iter().map(|_| sixteenths(rng, 1.0, 6.0))));
        let mut own = [&[self.mapped.len()], &self.mapped[..]].concat();
        for (side, spacing) in own[1..].iter_mut().zip(spacing.iter().flatten()) {
            *side = ((*side - 1) as f64 / spacing).ceil().max(1.0) as usize + rng.usize(3..=4);
        }
        let mut vectors = self.map_array(rng, Theme::Displaced, &own, joins_channels, false);
        vectors.fill(|_| sixteenths(rng, -2.0, 2.0));
        Displacements { vectors, spacing }
    }

    /// An entry of the row by which a projective map divides. Its result is at least 1.
    pub fn divisor_entry(&self, rng: &mut Rng, column: usize) -> f64 {
        if column < self.mapped.len() { sixteenths(rng, 0.0, 0.5) / 16.0 } else { 1.0 }
    }

    pub fn matrices(
        &self,
        rng: &mut Rng,
        theme: Theme,
        joins_channels: bool,
        are_projective: bool,
    ) -> Stored {
        let columns = self.mapped.len();
        let divisors = usize::from(are_projective);
        let own = [columns + 1, divisors + self.resampled.len()];
        let mut matrices = self.map_array(rng, theme, &own, joins_channels, !are_projective);
        matrices.fill(|index| {
            let column = index[0].checked_sub(1).unwrap_or(columns);
            match index[1].checked_sub(divisors) {
                Some(row) => self.matrix_entry(rng, row, column),
                None => self.divisor_entry(rng, column),
            }
        });
        matrices
    }
}

//! A grid's place in the world, as NIfTI states it: in RAS, by two matrices, the qform and the sform.

use anyhow::{Context, Result};
use nifti::NiftiHeader;
use trilerp::Size;
use trilerp::ops::Affine;

use super::metadata::Spacing;

/// A qform holds no shear. Axes that are this far from square are stated by the sform alone.
const MAX_SHEAR: f64 = 1e-4;
const UNITS: [(u8, f64); 3] = [(1, 1.0), (2, 1e-3), (3, 1e-6)];
const SPACE_UNIT_BITS: u8 = 7;
const MILLIMETRES: u8 = 2;
const SCANNER: i16 = 1;
/// The signs that take ITK's left, posterior and superior to right, anterior and superior, and back.
pub const LPS: [f64; 3] = [-1.0, -1.0, 1.0];

#[derive(Clone)]
pub struct Space {
    pub size: Size,
    /// Each from indices to the world, with the code that says which world.
    qform: Option<(i16, Affine)>,
    sform: Option<(i16, Affine)>,
    sides: [f64; 3],
    unit: u8,
}

fn from_columns(columns: [[f64; 3]; 4]) -> Result<Affine> {
    Ok(Affine::from_rows(3, [0, 1, 2].map(|row| columns.map(|column| column[row])).as_flattened())?)
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn cross(x: [f64; 3], y: [f64; 3]) -> [f64; 3] {
    [x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]]
}

impl Space {
    pub(super) fn of(header: &NiftiHeader, size: Size) -> Result<Self> {
        let sides = [1, 2, 3]
            .map(|axis| f64::from(header.pixdim[axis].abs()))
            .map(|side| if side.is_normal() { side } else { 1.0 });
        let qform = || {
            let [b, c, d] = [header.quatern_b, header.quatern_c, header.quatern_d].map(f64::from);
            let squares = dot([b, c, d], [b, c, d]);
            // Near a half turn, the first component is only the rounding of the others.
            let a = if 1.0 - squares < 3.0 * f64::from(f32::EPSILON) { 0.0 } else { (1.0 - squares).sqrt() };
            let handedness = if header.pixdim[0] < 0.0 { -1.0 } else { 1.0 };
            let scaled = |column: [f64; 3], side: f64| column.map(|entry| entry * side / (a * a + squares));
            from_columns([
                scaled(
                    [a * a + b * b - c * c - d * d, 2.0 * (b * c + a * d), 2.0 * (b * d - a * c)],
                    sides[0],
                ),
                scaled(
                    [2.0 * (b * c - a * d), a * a + c * c - b * b - d * d, 2.0 * (c * d + a * b)],
                    sides[1],
                ),
                scaled(
                    [2.0 * (b * d + a * c), 2.0 * (c * d - a * b), a * a + d * d - b * b - c * c],
                    sides[2] * handedness,
                ),
                [header.quatern_x, header.quatern_y, header.quatern_z].map(f64::from),
            ])
        };
        let sform = || {
            Ok(Affine::from_rows(
                3,
                [header.srow_x, header.srow_y, header.srow_z].map(|row| row.map(f64::from)).as_flattened(),
            )?)
        };
        let stated = |code: i16, matrix: Result<Affine>| {
            (code > 0).then(|| matrix.map(|matrix| (code, matrix))).transpose()
        };
        Ok(Self {
            size,
            qform: stated(header.qform_code, qform()).context("its qform")?,
            sform: stated(header.sform_code, sform()).context("its sform")?,
            sides,
            unit: header.xyzt_units & SPACE_UNIT_BITS,
        })
    }

    /// From the step along each of a grid's axes and its origin, in a unit of so many metres.
    pub(super) fn of_axes(
        size: Size,
        steps: &[Vec<f64>],
        origin: &[f64],
        to_ras: [f64; 3],
        metres: f64,
    ) -> Result<Self> {
        let (unit, ratio) = UNITS
            .iter()
            .find(|known| known.1 == metres)
            .map_or((MILLIMETRES, metres / 1e-3), |known| (known.0, 1.0));
        let in_ras = |vector: &[f64]| {
            [0, 1, 2].map(|axis| vector.get(axis).map_or(0.0, |part| part * ratio * to_ras[axis]))
        };
        let x = in_ras(&steps[0]);
        let y = steps.get(1).map_or([0.0, to_ras[1], 0.0], |step| in_ras(step));
        let normal = cross(x, y);
        let z =
            steps.get(2).map_or(normal.map(|part| part / dot(normal, normal).sqrt()), |step| in_ras(step));
        let matrix = from_columns([x, y, z, in_ras(origin)]).context("its geometry")?;
        let form = Some((SCANNER, matrix));
        Ok(Self { size, qform: form, sform: form, sides: matrix.step_lengths(), unit })
    }

    pub fn is_placed(&self) -> bool {
        self.sform.or(self.qform).is_some()
    }

    /// Whether its qform and its sform put a voxel a hundredth of a step apart, or more.
    pub fn has_two_worlds(&self) -> bool {
        let Some(((_, qform), (_, sform))) = self.qform.zip(self.sform) else { return false };
        let corners = (0..8).map(|bits| {
            [0, 1, 2].map(|axis| self.size.get(axis).map_or(0, |side| side * (bits >> axis & 1)) as f64)
        });
        let least = self.sides.into_iter().fold(f64::INFINITY, f64::min) / 100.0;
        corners.into_iter().any(|corner| {
            qform
                .apply(corner)
                .iter()
                .zip(sform.apply(corner))
                .any(|(one, other)| (one - other).abs() > least)
        })
    }

    /// The voxel's sides as it was scanned, where an sform stretches it to a template. A turn by these leaves the qform rigid.
    pub fn scanner_sides(&self) -> Option<[f64; 3]> {
        self.has_two_worlds().then_some(self.sides)
    }

    /// Whether its qform has come to shear, so that a NIfTI file can state only an sform.
    pub(super) fn shears(&self) -> bool {
        self.qform.is_some_and(|(_, matrix)| quaternion(&matrix).is_none())
    }

    /// Whether it lies in the world's first so many axes.
    pub(super) fn is_flat(&self, axes: usize) -> bool {
        self.to_world().rows()[axes..]
            .iter()
            .all(|row| row[..axes].iter().chain(&row[3..]).all(|&entry| entry == 0.0))
    }

    fn scaled(&self, signs: [f64; 3]) -> Affine {
        let factors = signs.map(|sign| sign * self.metres().map_or(1.0, |metres| metres / 1e-3));
        self.to_world().then(&Affine::scaling(&factors, &[0.0; 3]).expect("the factors are finite"))
    }

    pub(super) fn to_lps_millimetres(&self) -> Affine {
        self.scaled(LPS)
    }

    /// To the first so many axes of RAS, in millimetres. That is how ITK reads a picture.
    pub fn in_axes(&self, axes: usize) -> Result<Affine> {
        let rows = self.scaled([1.0; 3]).rows();
        Ok(Affine::from_rows(
            axes,
            &Vec::from_iter(rows[..axes].iter().flat_map(|row| [&row[..axes], &row[3..]].concat())),
        )?)
    }

    /// A grid that has no place.
    pub(super) fn unplaced(size: Size, spacing: Option<Spacing>) -> Self {
        let (sides, unit) = match spacing {
            Some(Spacing { sides, unit: Some(metres) }) => {
                (sides.map(|side| side * metres * 1e3), MILLIMETRES)
            }
            _ => (spacing.map_or([1.0; 3], |spacing| spacing.sides), 0),
        };
        Self { size, qform: None, sform: None, sides, unit }
    }

    /// The sform, or else the qform. With neither, x runs backwards and the centre is the origin, as in nibabel.
    pub fn to_world(&self) -> Affine {
        self.sform.or(self.qform).map(|(_, matrix)| matrix).unwrap_or_else(|| {
            let steps = [-self.sides[0], self.sides[1], self.sides[2]];
            let origin = [0, 1, 2]
                .map(|axis| -steps[axis] * self.size.get(axis).map_or(0.0, |&side| side as f64 - 1.0) / 2.0);
            Affine::scaling(&steps, &origin).expect("the sides are finite")
        })
    }

    fn metres(&self) -> Option<f64> {
        UNITS.iter().find(|(code, _)| *code == self.unit).map(|(_, metres)| *metres)
    }

    pub fn spacing(&self) -> Option<Spacing> {
        Spacing::new(self.to_world().step_lengths(), self.metres())
    }

    /// From the indices of `other` to this one's, through the world.
    pub fn map_from(&self, other: &Self) -> Result<Affine> {
        let ratio = other.metres().zip(self.metres()).map_or(1.0, |(theirs, ours)| theirs / ours);
        let to_index = self.to_world().inverse().context("its world matrix")?;
        let map = other.to_world().then(&Affine::scaling(&[ratio; 3], &[0.0; 3])?).then(&to_index);
        // The matrices are stored in f32, so grids that were meant to share their voxels or edges miss by its rounding.
        let snapped = |number: f64, most: f64| {
            let quarters = (4.0 * number).round() / 4.0;
            if (number - quarters).abs() < most { quarters } else { number }
        };
        let rows = map.rows().map(|[x, y, z, offset]| {
            [snapped(x, 1e-6), snapped(y, 1e-6), snapped(z, 1e-6), snapped(offset, 1e-4)]
        });
        Ok(Affine::from_rows(3, rows.as_flattened())?)
    }

    pub fn regridded(&self, map: &Affine, size: Size) -> Self {
        let moved = |form: Option<(i16, Affine)>| form.map(|(code, matrix)| (code, map.then(&matrix)));
        let mut space = Self { size, qform: moved(self.qform), sform: moved(self.sform), ..*self };
        space.sides = map.then(&self.qform.map_or(self.to_world(), |(_, matrix)| matrix)).step_lengths();
        space
    }

    pub(super) fn write(&self, header: &mut NiftiHeader) {
        header.xyzt_units = header.xyzt_units & !SPACE_UNIT_BITS | self.unit;
        header.pixdim[1..4].copy_from_slice(&self.sides.map(|side| side as f32));
        (header.qform_code, header.sform_code, header.pixdim[0]) = (0, 0, 1.0);
        let mut sform = self.sform;
        if let Some((code, matrix)) = self.qform {
            match quaternion(&matrix) {
                Some((handedness, vector)) => {
                    (header.qform_code, header.pixdim[0]) = (code, handedness as f32);
                    [header.quatern_b, header.quatern_c, header.quatern_d] = vector.map(|entry| entry as f32);
                    [header.quatern_x, header.quatern_y, header.quatern_z] =
                        matrix.rows().map(|row| row[3] as f32);
                }
                None => sform = sform.or(self.qform),
            }
        }
        if let Some((code, matrix)) = sform {
            header.sform_code = code;
            [header.srow_x, header.srow_y, header.srow_z] =
                matrix.rows().map(|row| row.map(|entry| entry as f32));
        }
    }
}

/// The sign of z, and the vector part of the rotation that is left, unless the matrix shears.
fn quaternion(matrix: &Affine) -> Option<(f64, [f64; 3])> {
    let (rows, lengths) = (matrix.rows(), matrix.step_lengths());
    let [x, y, z] = [0, 1, 2].map(|axis| rows.map(|row| row[axis] / lengths[axis]));
    if ![dot(x, y), dot(y, z), dot(z, x)].iter().all(|cosine| cosine.abs() < MAX_SHEAR) {
        return None;
    }
    let handedness = dot(cross(x, y), z).signum();
    let z = z.map(|entry| entry * handedness);
    // Each row is the quaternion times one of its components. The longest has lost the least to rounding.
    let candidates = [
        [1.0 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]],
        [y[2] - z[1], 1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]],
        [z[0] - x[2], x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1]],
        [x[1] - y[0], z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2]],
    ];
    let length = |row: &[f64; 4]| row.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    let best @ [a, b, c, d] =
        candidates.into_iter().max_by(|one, other| length(one).total_cmp(&length(other)))?;
    Some((handedness, [b, c, d].map(|entry| entry / length(&best).copysign(a))))
}

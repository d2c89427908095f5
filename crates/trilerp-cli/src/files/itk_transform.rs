//! ITK's and ANTs' files of transforms: text, and MATLAB's version 4. Points are in LPS, in millimetres.

use anyhow::{Context, Result, bail, ensure};
use trilerp::ops::Affine;

use super::payload::numbers_in;

type Matrix = [[f64; 3]; 3];

#[derive(Default)]
struct Listed {
    /// As in `AffineTransform_double_3_3`.
    name: String,
    parameters: Vec<f64>,
    fixed: Vec<f64>,
}

/// From the fixed image's points to the moving one's.
pub fn parse(bytes: &[u8]) -> Result<Affine> {
    ensure!(
        !bytes.starts_with(b"\x89HDF"),
        "it is HDF5, which trilerp does not read: split it with ANTs' `CompositeTransformUtil --disassemble`"
    );
    ensure!(
        !bytes.starts_with(b"MATLAB"),
        "it is a file of MATLAB's own, not ITK's: save the matrix with ITK or ANTs"
    );
    let listed = match str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
        Some(text) => of_text(text.trim_start_matches('\u{feff}'))?,
        None => of_matlab(bytes).context(
            "it is cut short, or is no transform file of ITK's: those are UTF-8 text, or MATLAB's version 4",
        )?,
    };
    let parts = match &listed[..] {
        [first, parts @ ..] if first.name.starts_with("CompositeTransform_") => parts,
        [_] => &listed[..],
        _ => bail!("it lists {} transforms, with no CompositeTransform to join them", listed.len()),
    };
    // The last of a composite comes first.
    let maps = parts.iter().rev().map(Listed::affine).collect::<Result<Vec<_>>>()?;
    ensure!(maps.iter().all(|map| map.axes() == maps[0].axes()), "its transforms differ in their dimensions");
    maps.into_iter().reduce(|first, next| first.then(&next)).context("its CompositeTransform is empty")
}

fn of_text(text: &str) -> Result<Vec<Listed>> {
    ensure!(
        numbers_in::<f64>(text).is_none_or(|numbers| numbers.is_empty()),
        "it is a bare matrix, as FSL and NiftyReg write, which does not say in which space it works: \
         convert it to ITK's form, as with c3d_affine_tool"
    );
    let mut all = Vec::<Listed>::new();
    for (key, value) in text.lines().filter_map(|line| line.split_once(':')) {
        let numbers = || numbers_in(value).with_context(|| format!("its {} are not numbers", key.trim()));
        match (key.trim(), all.last_mut()) {
            ("Transform", _) => all.push(Listed { name: value.trim().into(), ..Listed::default() }),
            // One that is not affine is refused by its name, and may have been read only in part.
            (_, Some(last)) if last.name.starts_with("BSpline") || last.name.starts_with("Displacement") => {}
            ("Parameters", Some(last)) => last.parameters = numbers()?,
            ("FixedParameters", Some(last)) => last.fixed = numbers()?,
            _ => {}
        }
    }
    ensure!(!all.is_empty(), "it is no transform file of ITK's: it has no line `Transform:`");
    Ok(all)
}

/// Each transform is a column with its name, and then one called `fixed`.
fn of_matlab(mut bytes: &[u8]) -> Option<Vec<Listed>> {
    let mut all = Vec::<Listed>::new();
    while !bytes.is_empty() {
        let words = bytes.split_off(..20)?.as_chunks::<4>().0;
        let is_big_endian = u32::from_le_bytes(words[0]) > 10;
        let word = |at: usize| if is_big_endian { u32::from_be_bytes(words[at]) } else { u32::from_le_bytes(words[at]) } as usize;
        let size = *[8, 4].get(word(0) % 1000 / 10).filter(|_| word(0) < 2000 && word(3) == 0)?;
        let name = str::from_utf8(bytes.split_off(..word(4))?).ok()?.trim_end_matches('\0');
        let number = |bytes: &[u8]| {
            let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
            let bits =
                if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) };
            if size == 8 { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() }
        };
        let numbers = bytes
            .split_off(..word(1).checked_mul(word(2))?.checked_mul(size)?)?
            .chunks(size)
            .map(number)
            .collect();
        match name {
            "fixed" => all.last_mut()?.fixed = numbers,
            _ => all.push(Listed { name: name.into(), parameters: numbers, fixed: Vec::new() }),
        }
    }
    Some(all)
}

fn turn(axis: usize, radians: f64) -> Matrix {
    let ((sin, cos), first, second) = (libm::sincos(radians), (axis + 1) % 3, (axis + 2) % 3);
    let mut matrix = diagonal(&[]);
    (matrix[first][first], matrix[first][second], matrix[second][first], matrix[second][second]) =
        (cos, -sin, sin, cos);
    matrix
}

fn diagonal(factors: &[f64]) -> Matrix {
    [0, 1, 2].map(|row| [0, 1, 2].map(|column| f64::from(row == column) * factors.get(row).unwrap_or(&1.0)))
}

fn product(left: Matrix, right: Matrix) -> Matrix {
    left.map(|row| [0, 1, 2].map(|column| (0..3).map(|inner| row[inner] * right[inner][column]).sum()))
}

/// The rotation of a unit quaternion's vector part.
fn versor(x: f64, y: f64, z: f64) -> Matrix {
    let w = (1.0 - x * x - y * y - z * z).max(0.0).sqrt();
    [
        [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y - z * w), 2.0 * (x * z + y * w)],
        [2.0 * (x * y + z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z - x * w)],
        [2.0 * (x * z - y * w), 2.0 * (y * z + x * w), 1.0 - 2.0 * (x * x + y * y)],
    ]
}

impl Listed {
    fn affine(&self) -> Result<Affine> {
        let mut words = self.name.split('_');
        let (kind, axes) =
            (words.next().unwrap_or_default(), words.nth(1).and_then(|axes| axes.parse::<usize>().ok()));
        let axes = axes
            .filter(|axes| (2..=3).contains(axes))
            .with_context(|| format!("`{}` is no transform in 2D or 3D", self.name))?;
        let (matrix, shift) = self.matrix_and_shift(kind, axes)?;
        let is_centred = !matches!(kind, "IdentityTransform" | "TranslationTransform");
        ensure!(!is_centred || self.fixed.len() >= axes, "it is cut short: its {kind} has no centre");
        let part = |numbers: &[f64], axis: usize| numbers.get(axis).copied().unwrap_or(0.0);
        let row = |axis: usize| {
            let turned: f64 = (0..axes).map(|column| matrix[axis][column] * part(&self.fixed, column)).sum();
            [&matrix[axis][..axes], &[part(shift, axis) + part(&self.fixed, axis) - turned]].concat()
        };
        Ok(Affine::from_rows(axes, &Vec::from_iter((0..axes).flat_map(row)))?)
    }

    fn matrix_and_shift(&self, kind: &str, axes: usize) -> Result<(Matrix, &[f64])> {
        let all = &self.parameters[..];
        Ok(match (kind, axes, all) {
            ("IdentityTransform", ..) => (diagonal(&[]), &[]),
            ("TranslationTransform", ..) if all.len() == axes => (diagonal(&[]), all),
            ("ScaleTransform", ..) if all.len() == axes => (diagonal(all), &[]),
            ("AffineTransform" | "MatrixOffsetTransformBase" | "Rigid3DTransform", ..)
                if all.len() == axes * (axes + 1) =>
            {
                let entry = |row: usize, column: usize| {
                    if row.max(column) < axes { all[row * axes + column] } else { 0.0 }
                };
                ([0, 1, 2].map(|row| [0, 1, 2].map(|column| entry(row, column))), &all[axes * axes..])
            }
            ("Euler2DTransform" | "Rigid2DTransform", 2, &[angle, _, _]) => (turn(2, angle), &all[1..]),
            ("Similarity2DTransform", 2, &[scale, angle, _, _]) => {
                (product(turn(2, angle), diagonal(&[scale; 2])), &all[2..])
            }
            ("Euler3DTransform", 3, &[x, y, z, _, _, _]) => {
                let is_zyx = self.fixed.get(3).is_some_and(|&flag| flag != 0.0);
                let inner =
                    if is_zyx { product(turn(1, y), turn(0, x)) } else { product(turn(0, x), turn(1, y)) };
                (product(turn(2, z), inner), &all[3..])
            }
            ("VersorTransform", 3, &[x, y, z]) | ("VersorRigid3DTransform", 3, &[x, y, z, _, _, _]) => {
                (versor(x, y, z), &all[3..])
            }
            ("Similarity3DTransform", 3, &[x, y, z, _, _, _, scale]) => {
                (product(versor(x, y, z), diagonal(&[scale; 3])), &all[3..6])
            }
            _ => bail!(
                "its {kind} is cut short, or of a kind that trilerp does not read: save it as an AffineTransform, or as \
                 an image of displacements, as with SimpleITK's TransformToDisplacementField"
            ),
        })
    }
}

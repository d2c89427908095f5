//! NRRD files, with their header attached or apart.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use trilerp::Size;

use super::metadata::{Spacing, metres, unit_name};
use super::payload::{Coding, Fields, Payload, listed, numbers_in};
use super::world::{LPS, Space};
use super::{Alpha, DataType, Grid, Layout, Metadata, Numbers, Stored};

/// The first name of each is the one that is written.
const TYPES: [(DataType, &str); 10] = [
    (DataType::I8, "int8,signed char,int8_t"),
    (DataType::U8, "uint8,uchar,unsigned char,uint8_t"),
    (DataType::I16, "int16,short,short int,signed short,signed short int,int16_t"),
    (DataType::U16, "uint16,ushort,unsigned short,unsigned short int,uint16_t"),
    (DataType::I32, "int32,int,signed int,int32_t"),
    (DataType::U32, "uint32,uint,unsigned int,uint32_t"),
    (DataType::I64, "int64,longlong,long long,long long int,signed long long,signed long long int,int64_t"),
    (DataType::U64, "uint64,ulonglong,unsigned long long,unsigned long long int,uint64_t"),
    (DataType::F32, "float"),
    (DataType::F64, "double"),
];

/// Each is a vector in brackets, or `none`.
fn vectors_in(text: &str) -> Option<Vec<Option<Vec<f64>>>> {
    let spelt = text.replace("none", "()");
    let vectors = spelt
        .split_inclusive(')')
        .map(|vector| numbers_in(vector).map(|numbers| Some(numbers).filter(|numbers| !numbers.is_empty())));
    vectors.collect()
}

pub fn read(mut file: BufReader<File>, path: &Path) -> Result<Stored> {
    let start = file.fill_buf()?;
    ensure!(
        start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).starts_with(b"NRRD000"),
        "it does not start as a NRRD file does"
    );
    let fields = Fields::read(&mut file, ':', str::is_empty)?;
    let (sizes, name) = (fields.sizes(["dimension", "sizes"])?, fields.required("type")?);
    let ty = TYPES.iter().find(|(_, names)| names.split(',').any(|known| known.eq_ignore_ascii_case(name)));
    let &(ty, _) = ty.with_context(|| format!("its type is `{name}`, and trilerp reads numbers"))?;
    let kinds =
        Vec::from_iter(fields.get(&["kinds"]).unwrap_or_default().split_whitespace().map(str::to_lowercase));
    let directions = fields.get(&["space directions"]).map(|text| {
        vectors_in(text)
            .filter(|all| all.len() == sizes.len())
            .context("its `space directions` are not one for each axis")
    });
    let directions = directions.transpose()?;
    let is_space = |&axis: &usize| match &directions {
        Some(directions) => directions[axis].is_some(),
        None => kinds.get(axis).is_none_or(|kind| ["domain", "space", "???", "none"].contains(&&**kind)),
    };
    let space = Vec::from_iter((0..sizes.len()).filter(is_space).take(3));
    let (&first, &last) = space.first().zip(space.last()).context("none of its axes is in space")?;
    ensure!(
        first <= 1 && last - first < space.len(),
        "its axes in space, {space:?}, have others among them, or several before them: permute its axes"
    );
    let (size, channels) = (Size::from_slice(&sizes[first..=last])?, if first == 1 { sizes[0] } else { 1 });
    ensure!(channels > 0, "it is empty");
    let layout =
        Layout::grid(ty, size, channels).in_series(&Vec::from_iter(sizes[last + 1..].iter().rev().copied()));

    let kind = kinds.first().filter(|_| first == 1).map_or("", String::as_str);
    let mut metadata = Metadata {
        numbers: if (kind, channels) == ("complex", 2) && ty.is_float() {
            Numbers::Complex
        } else {
            Numbers::Plain
        },
        alpha: ((kind, channels) == ("rgba-color", 4)).then_some(Alpha::Straight),
        ..Metadata::default()
    };
    match directions {
        Some(directions) => place(
            &fields,
            size,
            &Vec::from_iter(directions[first..=last].iter().flatten().cloned()),
            &mut metadata,
        )?,
        None => {
            let sides = fields.numbers::<f64>(&["spacings"], sizes.len())?;
            if fields.get(&["axis mins"]).is_some() || sides.iter().flatten().any(|&side| side < 0.0) {
                metadata.notes.push(
                    "its `axis mins` and the signs of its `spacings` are left out: only `space directions` place it".into(),
                );
            }
            let sides = sides.filter(|sides| !sides.iter().all(|side| side.is_nan()));
            let side = |sides: &[f64], axis: usize| {
                sides[first..=last].get(axis).filter(|side| !side.is_nan()).map_or(1.0, |side| side.abs())
            };
            metadata.spacing = sides.and_then(|sides| {
                Spacing::new([0, 1, 2].map(|axis| side(&sides, axis)), unit_of(&fields, "units", first))
            });
        }
    }
    metadata.vectors_to_ras.take_if(|_| channels == 1);
    metadata
        .lost
        .extend(fields.values().any(|value| value.starts_with('=')).then_some("its keys and values"));
    Ok(Stored::new(payload(&fields, ty)?.read(layout, file, path)?, metadata))
}

fn unit_of(fields: &Fields, name: &str, axis: usize) -> Option<f64> {
    fields.get(&[name])?.split('"').nth(2 * axis + 1).and_then(metres)
}

fn place(fields: &Fields, size: Size, directions: &[Vec<f64>], metadata: &mut Metadata) -> Result<()> {
    let name = fields.get(&["space"]).unwrap_or_default().to_lowercase().replace(' ', "-");
    let to_ras = match name.trim_end_matches("-time") {
        "ras" | "rast" | "right-anterior-superior" => [1.0; 3],
        "las" | "last" | "left-anterior-superior" => [-1.0, 1.0, 1.0],
        "lps" | "lpst" | "left-posterior-superior" => LPS,
        // As in ITK, a space that is not the patient's is taken for LPS.
        "" | "scanner-xyz" | "3d-right-handed" | "3d-left-handed" | "right-up" | "right-down" => LPS,
        _ => bail!("its `space` is `{name}`, which NRRD does not have"),
    };
    let origin = fields
        .get(&["space origin"])
        .map(numbers_in::<f64>)
        .unwrap_or(Some(Vec::new()))
        .context("its `space origin` is not numbers")?;
    let length = directions[0].len();
    ensure!(
        length <= 4
            && directions.iter().all(|each| each.len() == length)
            && [0, length].contains(&origin.len()),
        "its `space directions` and `space origin` are not vectors of one length, of up to 4: a decimal mark is a point"
    );
    let unit = unit_of(fields, "space units", 0);
    let is_unknown = unit.is_none()
        && fields.get(&["space units"]).is_some_and(|units| units.contains(char::is_alphabetic));
    metadata.notes.extend(
        is_unknown.then(|| "trilerp does not know its `space units`, and takes them for millimetres".into()),
    );
    metadata.set_space(Space::of_axes(size, directions, &origin, to_ras, unit.unwrap_or(1e-3))?);
    let frame = fields.get(&["measurement frame"]).and_then(numbers_in::<f64>);
    // With no frame, ITK takes vectors for LPS, whatever the space.
    let is_ambiguous = frame.is_none() && to_ras != LPS;
    let is_plain = frame.is_none_or(|frame| {
        frame.iter().enumerate().all(|(at, &entry)| entry == f64::from(at % (size.len() + 1) == 0))
    });
    metadata.vectors_to_ras = (is_plain && !is_ambiguous).then_some(to_ras);
    metadata.lost.extend((!is_plain).then_some("its measurement frame"));
    Ok(())
}

fn payload(fields: &Fields, ty: DataType) -> Result<Payload<'_>> {
    let coding = match &*fields.required("encoding")?.to_lowercase() {
        "raw" => Coding::Raw,
        "gzip" | "gz" => Coding::Gzip,
        "ascii" | "text" | "txt" => Coding::Text,
        other => bail!("its encoding is `{other}`, which trilerp does not read: save it as raw or gzip"),
    };
    Ok(Payload {
        detached: fields.get(&["data file"]),
        coding,
        is_big_endian: ty.bytes() > 1
            && coding != Coding::Text
            && fields.required("endian")?.eq_ignore_ascii_case("big"),
        skipped_lines: fields.numbers(&["line skip"], 1)?.map_or(0, |count| count[0]),
        skipped_bytes: fields.numbers(&["byte skip"], 1)?.map_or(0, |count| count[0]),
    })
}

/// `detached` names the file of its numbers, unless they follow it.
pub fn header(
    layout: &Layout,
    metadata: &Metadata,
    is_gzipped: bool,
    detached: Option<&str>,
) -> Result<String> {
    let Grid { series, size, channels } = layout.series_of_grids(None)?;
    let ty = TYPES.iter().find(|known| known.0 == layout.ty).and_then(|(_, names)| names.split(',').next());
    let ty = ty.with_context(|| format!("a NRRD file cannot hold {}: write .tif or .npy", layout.ty))?;
    let (leading, axes) = (usize::from(channels > 1), size.len());
    let for_each_axis = |of_channels: &str, in_space: Vec<String>, of_series: &str| {
        listed(
            [vec![of_channels.to_owned(); leading], in_space, vec![of_series.to_owned(); series]].concat(),
            " ",
        )
    };
    let sizes =
        [&[channels][..leading], &size, &Vec::from_iter(layout.shape[..series].iter().rev().copied())]
            .concat();
    let kind = match (metadata.numbers, metadata.alpha, channels) {
        (Numbers::Complex, ..) => "complex",
        (_, Some(Alpha::Straight), 4) => "RGBA-color",
        _ => "vector",
    };
    let mut text =
        format!("NRRD0004\ntype: {ty}\ndimension: {}\nsizes: {}\n", sizes.len(), listed(&sizes, " "));
    text += &format!("kinds: {}\n", for_each_axis(kind, vec!["domain".into(); axes], "list"));
    if let Some(space) = metadata.space().filter(|space| space.is_placed()) {
        let rows = space.to_lps_millimetres().rows();
        let dimension = if space.is_flat(axes) { axes } else { 3 };
        let column = |column: usize| {
            format!("({})", listed(rows[..dimension].iter().map(|row| row[column] + 0.0), ","))
        };
        text += &if dimension == 3 {
            "space: left-posterior-superior\n".into()
        } else {
            format!("space dimension: {dimension}\n")
        };
        text += &format!(
            "space directions: {}\nspace origin: {}\n",
            for_each_axis("none", (0..axes).map(column).collect(), "none"),
            column(3)
        );
        text += &format!("space units: {}\n", listed(vec!["\"mm\""; dimension], " "));
    } else if let Some(spacing) = metadata.spacing {
        let Spacing { sides, unit } = spacing.in_unit(1e-3);
        text += &format!(
            "spacings: {}\n",
            for_each_axis("nan", sides[..axes].iter().map(f64::to_string).collect(), "nan")
        );
        text.extend(unit.and_then(unit_name).map(|unit| {
            format!("units: {}\n", for_each_axis("\"\"", vec![format!("\"{unit}\""); axes], "\"\""))
        }));
    }
    let (endian, encoding) =
        (if cfg!(target_endian = "big") { "big" } else { "little" }, if is_gzipped { "gzip" } else { "raw" });
    text += &format!("endian: {endian}\nencoding: {encoding}\n");
    Ok(text + &detached.map_or("\n".into(), |name| format!("data file: {name}\n")))
}

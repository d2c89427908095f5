//! ITK's MetaImage files, with their header attached or apart.

use std::fs::File;
use std::io::{BufReader, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use trilerp::Size;

use super::payload::{Coding, Fields, Payload, listed};
use super::world::{LPS, Space};
use super::{DataType, Grid, Layout, Metadata, Stored};

const TYPES: [(DataType, &str); 12] = [
    (DataType::I8, "MET_CHAR"),
    (DataType::U8, "MET_UCHAR"),
    (DataType::I16, "MET_SHORT"),
    (DataType::U16, "MET_USHORT"),
    (DataType::I32, "MET_INT"),
    (DataType::U32, "MET_UINT"),
    (DataType::I32, "MET_LONG"),
    (DataType::U32, "MET_ULONG"),
    (DataType::I64, "MET_LONG_LONG"),
    (DataType::U64, "MET_ULONG_LONG"),
    (DataType::F32, "MET_FLOAT"),
    (DataType::F64, "MET_DOUBLE"),
];
const DATA_FILE: &str = "ElementDataFile";

pub fn read(mut file: BufReader<File>, path: &Path) -> Result<Stored> {
    let fields = Fields::read(&mut file, '=', |line| line.starts_with(DATA_FILE))?;
    let object = fields.get(&["ObjectType"]).unwrap_or("Image");
    ensure!(object == "Image", "it holds a {object}, not an image");
    let (sizes, name) = (fields.sizes(["NDims", "DimSize"])?, fields.required("ElementType")?);
    let ty = TYPES.iter().find(|known| known.1 == name.trim_end_matches("_ARRAY"));
    let &(ty, _) = ty.with_context(|| format!("its type is `{name}`, and trilerp reads numbers"))?;
    let channels = fields.numbers(&["ElementNumberOfChannels"], 1)?.map_or(1, |count| count[0]);
    ensure!(channels > 0, "it is empty");
    let (rank, size) = (sizes.len(), Size::from_slice(&sizes[..sizes.len().min(3)])?);
    let layout = Layout::grid(ty, size, channels)
        .in_series(&Vec::from_iter(sizes[size.len()..].iter().rev().copied()));

    let sides = fields.numbers::<f64>(&["ElementSpacing", "ElementSize"], rank)?.unwrap_or(vec![1.0; rank]);
    let origin = fields.numbers(&["Offset", "Position", "Origin"], rank)?.unwrap_or_default();
    let cosines = fields.numbers::<f64>(&["TransformMatrix", "Rotation", "Orientation"], rank * rank)?;
    let cosine = |axis: usize, along: usize| {
        cosines.as_ref().map_or(f64::from(axis == along), |all| all[axis * rank + along])
    };
    let steps = Vec::from_iter(
        (0..size.len()).map(|axis| Vec::from_iter((0..rank).map(|along| sides[axis] * cosine(axis, along)))),
    );
    let mut metadata = Metadata { vectors_to_ras: Some(LPS), ..Metadata::default() };
    metadata.set_space(Space::of_axes(size, &steps, &origin, LPS, 1e-3)?);
    let is_scaled =
        fields.get(&["ElementToIntensityFunctionSlope", "ElementToIntensityFunctionOffset"]).is_some();
    metadata.notes.extend(
        is_scaled.then(|| "its function from elements to intensities is not applied, as in ITK".into()),
    );

    if let Some(unit) = fields.get(&["DistanceUnits"]).filter(|&unit| !["mm", "?"].contains(&unit)) {
        metadata.notes.push(format!("its lengths in `{unit}` are taken for millimetres, as in ITK"));
    }

    let detached = Some(fields.required(DATA_FILE)?).filter(|name| !name.eq_ignore_ascii_case("LOCAL"));
    // It counts from the start of the file that has the numbers.
    let skipped_bytes = match fields.numbers::<i64>(&["HeaderSize"], 1)?.map_or(0, |count| count[0]) {
        size @ 1.. if detached.is_none() => (size - file.stream_position()? as i64).max(0),
        size => size,
    };
    let flag = |names| fields.get(names).map(|value| value.starts_with(['T', 't', '1']));
    let payload = Payload {
        detached,
        coding: match (flag(&["BinaryData"]), flag(&["CompressedData"])) {
            (Some(false), _) => Coding::Text,
            (_, Some(true)) => Coding::Zlib,
            _ => Coding::Raw,
        },
        is_big_endian: flag(&["BinaryDataByteOrderMSB", "ElementByteOrderMSB"]) == Some(true),
        skipped_lines: 0,
        skipped_bytes,
    };
    Ok(Stored::new(payload.read(layout, file, path)?, metadata))
}

/// `detached` names the file of its numbers, unless they follow it.
pub fn header(
    layout: &Layout,
    metadata: &Metadata,
    compressed_bytes: Option<usize>,
    detached: Option<&str>,
) -> Result<String> {
    let Grid { series, size, channels } = layout.series_of_grids(None)?;
    let ty = TYPES.iter().find(|known| known.0 == layout.ty);
    let (_, ty) = ty.with_context(|| format!("a MetaImage cannot hold {}: write .tif or .npy", layout.ty))?;
    let space = metadata.space().filter(|space| space.is_placed());
    // A series, or a slice that is tilted, needs all three axes in space.
    let mut sizes = size.to_vec();
    if series > 0 || space.is_some_and(|space| !space.is_flat(size.len())) {
        sizes.resize(3, 1);
    }
    sizes.extend(layout.shape[..series].iter().rev());
    let rank = sizes.len();
    let sides = metadata.spacing.map_or([1.0; 3], |spacing| spacing.in_unit(1e-3).sides);
    let matrix = space.map(Space::to_lps_millimetres);
    let side =
        |axis: usize| matrix.map_or(sides, |matrix| matrix.step_lengths()).get(axis).copied().unwrap_or(1.0);
    let cosine = |at: usize| match (matrix, at / rank, at % rank) {
        (Some(matrix), axis @ ..3, along @ ..3) => matrix.rows()[along][axis] / side(axis) + 0.0,
        (_, axis, along) => f64::from(axis == along),
    };
    let origin =
        |along: usize| matrix.filter(|_| along < 3).map_or(0.0, |matrix| matrix.rows()[along][3] + 0.0);
    let spelt = |flag: bool| if flag { "True" } else { "False" };
    let mut lines = vec![
        format!("ObjectType = Image\nNDims = {rank}\nBinaryData = True"),
        format!("BinaryDataByteOrderMSB = {}", spelt(cfg!(target_endian = "big"))),
        format!("CompressedData = {}", spelt(compressed_bytes.is_some())),
    ];
    lines.extend(compressed_bytes.map(|bytes| format!("CompressedDataSize = {bytes}")));
    lines.extend([
        format!("TransformMatrix = {}", listed((0..rank * rank).map(cosine), " ")),
        format!("Offset = {}", listed((0..rank).map(origin), " ")),
        format!("ElementSpacing = {}", listed((0..rank).map(side), " ")),
        format!("DimSize = {}", listed(sizes, " ")),
        format!("ElementNumberOfChannels = {channels}\nElementType = {ty}"),
        format!("{DATA_FILE} = {}\n", detached.unwrap_or("LOCAL")),
    ]);
    Ok(lines.join("\n"))
}

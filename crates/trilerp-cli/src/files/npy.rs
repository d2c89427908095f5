//! NumPy's `.npy` files.

use std::io::{Read, Write};

use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

use super::{Array, DataType, Layout, Metadata, Numbers, Stored};

/// NumPy itself refuses a header of more than 10,000 bytes.
const MAX_HEADER_BYTES: u64 = 10_012;

pub fn read(mut file: impl Read, file_bytes: u64) -> Result<Stored> {
    let mut start = Vec::new();
    file.by_ref().take(MAX_HEADER_BYTES).read_to_end(&mut start)?;
    ensure!(start.starts_with(b"\x93NUMPY"), "it does not start as a .npy file does");
    check_header_text(&start)?;
    let mut rest = &start[..];
    let header = NpyHeader::from_reader(&mut rest).context("its header is damaged")?;

    let DType::Plain(stored) = header.dtype() else { bail!(STRUCTURED) };
    let stored_code = format!("{}{}", stored.type_char().to_str(), stored.size_field());
    let mut known = [Numbers::Plain, Numbers::Booleans, Numbers::Complex]
        .into_iter()
        .flat_map(|numbers| DataType::ALL.iter().map(move |&ty| (ty, numbers)))
        .filter(|&(ty, _)| ty != DataType::BF16);
    let (ty, numbers) = known.find(|&(ty, numbers)| code(ty, numbers) == stored_code).with_context(|| {
        format!("its type is `{stored}`, and trilerp reads numbers of up to 64 bits: convert it, as with `.astype('float32')`")
    })?;
    let mut layout =
        Layout::plain(ty, header.shape().iter().map(|&side| side.try_into()).collect::<Result<_, _>>()?);
    let rank = layout.shape.len();
    if numbers == Numbers::Complex {
        layout.shape.push(2);
        (layout.axes, layout.series) = (Some(rank.min(3)), rank.saturating_sub(3));
    }
    let (parts, swapped) = (rank..layout.shape.len(), stored.endianness() != Endianness::of_machine());
    let array = Stored::new(
        Array::read(layout, rest.chain(file), file_bytes, swapped)?,
        Metadata { numbers, ..Metadata::default() },
    );
    Ok(if header.order() == Order::Fortran { array.in_order(parts.chain(0..rank)) } else { array })
}

/// NumPy's, with no byte order: `u1`, `f4`.
fn code(ty: DataType, numbers: Numbers) -> String {
    match (numbers, ty) {
        (Numbers::Booleans, DataType::U8) => "b1".into(),
        (Numbers::Complex, DataType::F32 | DataType::F64) => format!("c{}", 2 * ty.bytes()),
        _ => format!("{}{}", &ty.to_string()[..1], ty.bytes()),
    }
}

const STRUCTURED: &str = "its type is structured, and trilerp reads plain numbers: \
                          save one field, or the bytes with `.view('uint8')`";

/// Refuses what npyz cannot survive: it recurses into brackets, and multiplies the sides with no check.
fn check_header_text(start: &[u8]) -> Result<()> {
    let text_offset = if start.get(6) == Some(&1) { 10 } else { 12 };
    let length = start.get(8..text_offset).context("its header is cut short")?;
    let length = length.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    let text = start[text_offset..].get(..length).context("its header is cut short, or too long")?;
    let text = String::from_utf8_lossy(text);
    ensure!(text.matches(['{', '[', '(']).count() <= 2, STRUCTURED);
    let sides = text.split(['(', ',', ')']).filter_map(|side| side.trim().parse::<f64>().ok());
    let count: f64 = sides.map(|side| side.max(1.0)).product();
    ensure!(count < i64::MAX as f64, "its header claims {count:e} numbers, more than any file holds");
    Ok(())
}

pub fn write(file: &mut impl Write, array: &Array, numbers: Numbers) -> Result<()> {
    let Layout { ty, shape, .. } = &array.layout;
    let shape = &shape[..shape.len() - usize::from(numbers == Numbers::Complex)];
    let order = if ty.bytes() == 1 { Endianness::Irrelevant } else { Endianness::of_machine() };
    WriteOptions::new_header_only()
        .dtype(DType::Plain(format!("{}{}", order.to_str(), code(*ty, numbers)).parse()?))
        .shape(&Vec::from_iter(shape.iter().map(|&side| side as u64)))
        .writer(file)
        .write_header_only()?
        .write_all(&array.bytes)?;
    Ok(())
}

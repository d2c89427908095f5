//! NumPy's `.npy` files.

use std::io::{Read, Write};

use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

use super::{Array, DataType, Layout};

/// NumPy itself refuses a header of more than 10,000 bytes.
const MAX_HEADER_BYTES: u64 = 10_012;

pub fn read(mut file: impl Read, file_bytes: u64) -> Result<Array> {
    let mut start = Vec::new();
    file.by_ref().take(MAX_HEADER_BYTES).read_to_end(&mut start)?;
    ensure!(start.starts_with(b"\x93NUMPY"), "it does not start as a .npy file does");
    check_header_text(&start)?;
    let mut rest = &start[..];
    let header = NpyHeader::from_reader(&mut rest).context("its header is damaged")?;

    let DType::Plain(stored) = header.dtype() else { bail!(STRUCTURED) };
    let code = format!("{}{}", stored.type_char().to_str(), stored.size_field());
    let ty = DataType::ALL.into_iter().find(|ty| ty.code() == code).with_context(|| {
        format!(
            "its type is `{stored}`, and trilerp reads integers of 8 to 64 bits and floats of 16 to 64: \
             convert it, as with `.astype('float32')`"
        )
    })?;
    let shape = header.shape().iter().map(|&side| side.try_into()).collect::<Result<_, _>>()?;
    let swapped = stored.endianness() != Endianness::of_machine();
    let array = Array::read(Layout { ty, shape, axes: None }, rest.chain(file), file_bytes, swapped)?;
    if header.order() == Order::Fortran { from_fortran_order(&array) } else { Ok(array) }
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

fn from_fortran_order(stored: &Array) -> Result<Array> {
    let (shape, item) = (&stored.layout.shape, stored.layout.ty.bytes());
    let mut array = Array::zeros(stored.layout.clone())?;
    let strides: Vec<usize> = (0..shape.len()).map(|axis| shape[..axis].iter().product()).collect();
    let (mut index, mut from) = (vec![0; shape.len()], 0);
    for number in array.bytes.chunks_exact_mut(item) {
        number.copy_from_slice(&stored.bytes[from * item..][..item]);
        for axis in (0..shape.len()).rev() {
            index[axis] += 1;
            from += strides[axis];
            if index[axis] < shape[axis] {
                break;
            }
            index[axis] = 0;
            from -= strides[axis] * shape[axis];
        }
    }
    Ok(array)
}

pub fn write(file: &mut impl Write, array: &Array) -> Result<()> {
    let Layout { ty, shape, .. } = &array.layout;
    let order = if ty.bytes() == 1 { Endianness::Irrelevant } else { Endianness::of_machine() };
    WriteOptions::new_header_only()
        .dtype(DType::Plain(format!("{}{}", order.to_str(), ty.code()).parse()?))
        .shape(&Vec::from_iter(shape.iter().map(|&side| side as u64)))
        .writer(file)
        .write_header_only()?
        .write_all(&array.bytes)?;
    Ok(())
}

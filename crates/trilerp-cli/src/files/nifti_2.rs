//! NIfTI-2's header, which has the fields of NIfTI-1 in another order and with more bits.

use anyhow::{Context, Result, ensure};
use nifti::{Endianness, NiftiHeader};

pub(super) const HEADER_BYTES: usize = 540;

/// It as NIfTI-1's, with the sides and the data's offset, which that cannot hold.
pub(super) fn parse(bytes: &[u8; HEADER_BYTES]) -> Result<(NiftiHeader, Vec<usize>, u64)> {
    ensure!(matches!(&bytes[4..8], b"n+2\0" | b"ni2\0"), "it has no NIfTI-2 header");
    let is_big_endian = bytes[0] == 0;
    let integer = |at: usize, size: usize| {
        let (field, append) =
            (bytes[at..][..size].iter(), |number: u64, &byte: &u8| number << 8 | u64::from(byte));
        if is_big_endian { field.fold(0, append) } else { field.rev().fold(0, append) }
    };
    let real = |at: usize| f64::from_bits(integer(at, 8)) as f32;
    let row = |at: usize| [0, 8, 16, 24].map(|step| real(at + step));
    let rank = Some(integer(16, 8) as usize)
        .filter(|rank| (1..=7).contains(rank))
        .context("its header does not have 1 to 7 axes")?;
    let sides = Vec::from_iter((1..=rank).map(|axis| integer(16 + 8 * axis, 8) as usize));
    let header = NiftiHeader {
        datatype: integer(12, 2) as i16,
        dim: std::array::from_fn(|axis| integer(16 + 8 * axis, 8) as u16),
        intent_p1: real(80),
        intent_p2: real(88),
        intent_p3: real(96),
        pixdim: std::array::from_fn(|axis| real(104 + 8 * axis)),
        scl_slope: real(176),
        scl_inter: real(184),
        cal_max: real(192),
        cal_min: real(200),
        slice_duration: real(208),
        toffset: real(216),
        slice_start: integer(224, 8) as i16,
        slice_end: integer(232, 8) as i16,
        descrip: bytes[240..320].into(),
        aux_file: bytes[320..344].try_into()?,
        qform_code: integer(344, 4) as i16,
        sform_code: integer(348, 4) as i16,
        quatern_b: real(352),
        quatern_c: real(360),
        quatern_d: real(368),
        quatern_x: real(376),
        quatern_y: real(384),
        quatern_z: real(392),
        srow_x: row(400),
        srow_y: row(432),
        srow_z: row(464),
        slice_code: integer(496, 4) as u8,
        xyzt_units: integer(500, 4) as u8,
        intent_code: integer(504, 4) as i16,
        intent_name: bytes[508..524].try_into()?,
        dim_info: bytes[524],
        magic: bytes[4..8].try_into()?,
        endianness: if is_big_endian { Endianness::Big } else { Endianness::Little },
        ..NiftiHeader::default()
    };
    Ok((header, sides, integer(168, 8)))
}

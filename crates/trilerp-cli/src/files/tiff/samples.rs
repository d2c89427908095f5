//! From the bytes of a row, as a codec gives them, to numbers in the host's byte order.

use crate::files::DataType;

pub(super) fn get(number: &[u8]) -> u64 {
    let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
    if cfg!(target_endian = "big") {
        number.iter().fold(0, append)
    } else {
        number.iter().rev().fold(0, append)
    }
}

/// Stores the low bytes of `value`.
pub(super) fn set(number: &mut [u8], value: u64) {
    let bytes = value.to_ne_bytes();
    let start = if cfg!(target_endian = "big") { 8 - number.len() } else { 0 };
    number.copy_from_slice(&bytes[start..][..number.len()]);
}

/// Spreads samples of so many bits, of which the highest comes first, to numbers of a wider type.
pub(super) fn unpack(row: &[u8], bits: usize, ty: DataType, numbers: &mut [u8]) {
    // A scanned page has many such samples.
    if (bits, ty) == (1, DataType::U8) {
        for (eight, byte) in numbers.chunks_mut(8).zip(row) {
            eight.iter_mut().enumerate().for_each(|(place, number)| *number = byte >> (7 - place) & 1);
        }
        return;
    }
    for (index, number) in numbers.chunks_exact_mut(ty.bytes()).enumerate() {
        let (start, end) = (index * bits, (index + 1) * bits);
        let joined = row[start / 8..end.div_ceil(8)]
            .iter()
            .fold(0, |value: u128, &byte| value << 8 | u128::from(byte));
        let at_top = ((joined >> (end.next_multiple_of(8) - end)) as u64) << (64 - bits);
        set(
            number,
            if ty.is_signed_integer() {
                (at_top as i64 >> (64 - bits)) as u64
            } else {
                at_top >> (64 - bits)
            },
        );
    }
}

/// Undoes the predictor that stores each number as its difference from the one `stride` before.
pub(super) fn accumulate(row: &mut [u8], item: usize, stride: usize) {
    fn of_width<const ITEM: usize>(row: &mut [u8], stride: usize) {
        let numbers = row.as_chunks_mut::<ITEM>().0;
        for at in stride..numbers.len() {
            let sum = get(&numbers[at]).wrapping_add(get(&numbers[at - stride]));
            set(&mut numbers[at], sum);
        }
    }
    [of_width::<1>, of_width::<2>, of_width::<4>, of_width::<8>][item.ilog2() as usize](row, stride);
}

/// Applies that predictor.
pub(super) fn differentiate(row: &mut [u8], item: usize, stride: usize) {
    for at in (stride..row.len() / item).rev() {
        let difference =
            get(&row[at * item..][..item]).wrapping_sub(get(&row[(at - stride) * item..][..item]));
        set(&mut row[at * item..][..item], difference);
    }
}

/// Undoes the predictor for floats, which stores the differences of all the high bytes first.
pub(super) fn gather_floats(row: &mut [u8], item: usize, stride: usize) {
    accumulate(row, 1, stride);
    let (planes, count) = (row.to_vec(), row.len() / item);
    for (index, number) in row.chunks_exact_mut(item).enumerate() {
        set(number, (0..item).fold(0, |bits, plane| bits << 8 | u64::from(planes[plane * count + index])));
    }
}

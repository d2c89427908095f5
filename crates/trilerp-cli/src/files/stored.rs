//! A file's numbers in the order in which it keeps them, which a warp reads in place.

use anyhow::Result;

use super::{Array, Layout, Metadata};

pub struct Stored {
    /// Its bytes are not in the order of its shape, unless the strides say so.
    pub array: Array,
    /// In numbers, for each axis of the shape.
    pub strides: Vec<isize>,
    pub offset: usize,
    pub metadata: Metadata,
}

/// The strides of packed numbers whose axes lie in `order`, the fastest first.
fn strides_in(shape: &[usize], order: impl IntoIterator<Item = usize>) -> Vec<isize> {
    let (mut strides, mut stride) = (vec![0; shape.len()], 1isize);
    for axis in order {
        (strides[axis], stride) = (stride, stride.saturating_mul(shape[axis] as isize));
    }
    strides
}

impl Stored {
    pub fn new(array: Array, metadata: Metadata) -> Self {
        let strides = strides_in(&array.layout.shape, (0..array.layout.shape.len()).rev());
        Self { array, strides, offset: 0, metadata }
    }

    /// Says in which order its axes lie, the fastest first.
    pub fn in_order(self, order: impl IntoIterator<Item = usize>) -> Self {
        Self { strides: strides_in(&self.array.layout.shape, order), ..self }
    }

    /// Turns a picture upright by its EXIF or TIFF orientation.
    pub fn upright(mut self, orientation: u16) -> Self {
        let Layout { shape, axes, series, .. } = &mut self.array.layout;
        let x = *series + axes.unwrap_or(2) - 1;
        if (5..=8).contains(&orientation) {
            shape.swap(x - 1, x);
            self.strides.swap(x - 1, x);
            self.metadata.spacing.iter_mut().for_each(|spacing| spacing.sides.swap(0, 1));
        }
        for (axis, _) in [(x, [2, 3, 6, 7]), (x - 1, [3, 4, 7, 8])]
            .into_iter()
            .filter(|(_, flips)| flips.contains(&orientation))
        {
            self.offset += (shape[axis] - 1) * self.strides[axis] as usize;
            self.strides[axis] *= -1;
        }
        self
    }

    /// Packed, and in the file's units.
    pub fn into_plain(self) -> Result<Array> {
        let scaling = self.metadata.scaling;
        let packed = self.into_packed()?;
        let Some(scaling) = scaling else { return Ok(packed) };
        let mut scaled =
            Array::zeros(Layout { ty: super::Scaling::type_for(packed.layout.ty), ..packed.layout.clone() })?;
        let ty = scaled.layout.ty;
        scaled
            .bytes
            .chunks_exact_mut(ty.bytes())
            .zip(packed.numbers())
            .for_each(|(place, number)| scaling.write(number, place));
        Ok(scaled)
    }

    fn into_packed(self) -> Result<Array> {
        let (shape, item) = (&self.array.layout.shape, self.array.layout.ty.bytes());
        if self.strides == strides_in(shape, (0..shape.len()).rev()) {
            return Ok(self.array);
        }
        let mut array = Array::zeros(self.array.layout.clone())?;
        let (mut index, mut from) = (vec![0; shape.len()], self.offset as isize);
        for number in array.bytes.chunks_exact_mut(item) {
            number.copy_from_slice(&self.array.bytes[from as usize * item..][..item]);
            for axis in (0..shape.len()).rev() {
                index[axis] += 1;
                from += self.strides[axis];
                if index[axis] < shape[axis] {
                    break;
                }
                index[axis] = 0;
                from -= self.strides[axis] * shape[axis] as isize;
            }
        }
        Ok(array)
    }
}

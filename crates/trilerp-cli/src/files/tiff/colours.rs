//! What a TIFF's samples mean, and their conversion to grey or RGB where they are neither.

use anyhow::{Result, bail, ensure};

use super::page::Page;
use super::samples::{get, set};
use crate::files::{DataType, zeros};

pub(super) enum Colours {
    /// They stay as they are: grey, RGB, or any channels.
    Stored,
    /// One bit becomes 0 or 255.
    Bilevel {
        is_inverted: bool,
    },
    WhiteIsZero,
    /// All reds, then all greens, then all blues.
    Palette(Vec<u16>),
    Cmyk,
    YCbCr,
}

impl Colours {
    pub fn check(&self, page: &Page) -> Result<()> {
        let is_unsigned = !page.ty.is_float() && !page.ty.is_signed_integer();
        match self {
            Self::WhiteIsZero => {
                ensure!(is_unsigned, "it holds {} with white as 0: save it with black as 0", page.ty)
            }
            Self::Palette(table) if page.bits > 16 || table.len() != 3 << page.bits => {
                bail!("its palette is damaged")
            }
            Self::Cmyk => ensure!(is_unsigned, "its CMYK inks are {}: convert them to RGB", page.ty),
            Self::YCbCr => ensure!(
                (page.ty, page.samples) == (DataType::U8, 3),
                "its YCbCr is not three bytes: convert it to RGB"
            ),
            _ => {}
        }
        Ok(())
    }

    /// The type and the channels that a page has afterwards.
    pub fn result(&self, page: &Page) -> (DataType, usize) {
        match self {
            Self::Palette(_) if page.samples == 1 => (DataType::U8, 3),
            Self::Palette(_) => (DataType::U8, page.samples + 2),
            Self::Cmyk => (page.ty, page.samples - 1),
            _ => (page.ty, page.samples),
        }
    }

    /// Fills `place` with a page, whose stored numbers `decode` gives.
    pub fn convert(
        &self,
        page: &Page,
        place: &mut [u8],
        decode: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let (item, most) = (page.ty.bytes(), u64::MAX >> (64 - page.bits));
        if let Self::Palette(_) | Self::Cmyk = self {
            let (mut stored, (ty, channels)) = (zeros(page.count() * item)?, self.result(page));
            decode(&mut stored)?;
            for (texel, pixel) in
                place.chunks_mut(channels * ty.bytes()).zip(stored.chunks(page.samples * item))
            {
                let sample = |index: usize| get(&pixel[index * item..][..item]) & most;
                for (channel, number) in texel.chunks_mut(ty.bytes()).enumerate() {
                    set(number, self.channel(channel, most, sample));
                }
            }
            return Ok(());
        }
        decode(place)?;
        match *self {
            Self::Bilevel { is_inverted } => {
                place.iter_mut().for_each(|bit| *bit = if (*bit != 0) != is_inverted { 255 } else { 0 })
            }
            Self::WhiteIsZero => place
                .chunks_mut(page.samples * item)
                .map(|pixel| &mut pixel[..item])
                .for_each(|grey| set(grey, most - get(grey))),
            Self::YCbCr => place.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = rgb_of(*pixel)),
            _ => {}
        }
        Ok(())
    }

    /// Of a pixel with a palette or with inks, as Pillow converts it. Any further samples follow the colours.
    fn channel(&self, channel: usize, most: u64, sample: impl Fn(usize) -> u64) -> u64 {
        match self {
            Self::Palette(table) if channel < 3 => {
                u64::from(table[channel * table.len() / 3 + sample(0) as usize] >> 8)
            }
            Self::Palette(_) => sample(channel - 2) * 255 / most,
            _ if channel < 3 => {
                let [ink, black] = [sample(channel), sample(3)].map(|share| u128::from(most - share));
                ((ink * black + u128::from(most / 2)) / u128::from(most)) as u64
            }
            _ => sample(channel + 1),
        }
    }
}

/// JPEG's conversion.
fn rgb_of([luma, blue, red]: [u8; 3]) -> [u8; 3] {
    let (blue, red) = (f32::from(blue) - 128.0, f32::from(red) - 128.0);
    [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue]
        .map(|chroma| (f32::from(luma) + chroma).round() as u8)
}

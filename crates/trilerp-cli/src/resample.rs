//! What `warp` and `sample` share: the sampler's words, and the source texture.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result};
use trilerp::{Address, Device, Format, Precision, Sampler, Size, Texture, TextureOptions};

use crate::files;

/// A sampler, and whether its words chose the address mode or left it at the default.
#[derive(Clone, Copy)]
pub struct SamplerWords {
    pub sampler: Sampler,
    pub names_address: bool,
}

impl FromStr for SamplerWords {
    type Err = trilerp::Error;

    fn from_str(text: &str) -> trilerp::Result<Self> {
        let is_mode =
            |word: &str| Address::ALL.iter().any(|mode| word.eq_ignore_ascii_case(&mode.to_string()));
        Ok(Self {
            sampler: text.parse()?,
            names_address: text.split([',', ':', '=']).map(str::trim).any(is_mode),
        })
    }
}

/// A file's texels, in its own units.
pub struct Source {
    pub size: Size,
    pub format: Format,
    texels: Vec<u8>,
}

impl Source {
    /// Reads the file as a grid of so many axes, or of as many as it seems to have.
    pub fn read(path: &Path, axes: Option<usize>) -> Result<Self> {
        let array = files::read(path)?;
        let subject = || match axes {
            Some(axes) => format!("cannot sample {} with {axes}D coordinates", path.display()),
            None => format!("cannot sample {}", path.display()),
        };
        let (size, format) = array.layout.texels(axes).with_context(subject)?;
        Ok(Self { size, format, texels: array.bytes })
    }

    /// A texture that is sampled once gains nothing from a copy into tiles, unless it is a volume that the
    /// texture unit may filter: only in tiles does that blend between slices.
    pub fn upload(self, device: &Device, sampler: Sampler) -> Result<Texture> {
        let options = TextureOptions::new(self.size, self.format);
        let wants_tiles = self.size.len() == 3 && sampler.state().precision == Precision::Fast;
        let texture = device.new_texture(if wants_tiles { options } else { options.linear() })?;
        texture.write(&self.texels)?;
        Ok(texture)
    }
}

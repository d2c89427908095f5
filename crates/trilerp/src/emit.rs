//! Printing what a kernel compiles to, with no device.

use std::str::FromStr;

use trilerp_compiler::plan::{self, Storage, Strided};
use trilerp_compiler::{
    BindingKind, Bound, Grid, Specialization, Target, TexelLayout, TextureState, TextureType, print,
};

use crate::launch::planning::{self, Subject};
use crate::launch::{Supplied, fits_inline, sampler_mismatch, values};
use crate::{Access, Compare, Component, Error, Format, Kernel, Reading, Result, SampleType, Sampler, Value};

/// What [`Kernel::emit`] prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// CUDA C++ that needs no header, as `cuda` compiles it.
    Cuda,
    /// trilerp's IR, as `interp` runs it.
    Ir,
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "cuda" => Ok(Self::Cuda),
            "ir" => Ok(Self::Ir),
            _ => Err(Error::invalid(format!("there is no target `{text}`: the targets are cuda and ir"))),
        }
    }
}

/// The choices that decide a kernel's printed source. A mistake is kept, and [`finish`](Self::finish) returns it.
///
/// Textures are taken to own their storage and to have one mip level. One with no format given has the format
/// that it declares, or else four 32-bit channels. A sampler with no setting is the default one.
#[must_use = "nothing is printed until `finish` is called"]
pub struct Emit {
    kernel: Kernel,
    language: Language,
    supplied: Vec<Supplied>,
    formats: Vec<Option<Format>>,
    mistake: Option<Error>,
}

impl Kernel {
    /// Starts to print this kernel in another language.
    pub fn emit(&self, language: Language) -> Emit {
        let default = |binding: &trilerp_compiler::Binding| match binding.kind {
            BindingKind::Sampler { table: true, .. } => Supplied::Nothing,
            BindingKind::Sampler { comparison: true, .. } => {
                Supplied::Sampler(Sampler::linear().compare(Compare::Less))
            }
            BindingKind::Sampler { .. } => Supplied::Sampler(Sampler::default()),
            _ => Supplied::Nothing,
        };
        let supplied: Vec<_> = self.0.bindings().iter().map(default).collect();
        Emit { kernel: self.clone(), language, formats: vec![None; supplied.len()], supplied, mistake: None }
    }
}

impl Emit {
    fn change(mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        if self.mistake.is_none() {
            self.mistake = change(&mut self).err();
        }
        self
    }

    /// Gives the sampler `name` its settings.
    pub fn sampler(self, name: &str, sampler: Sampler) -> Self {
        self.change(|emit| {
            let index = emit.kernel.position(name)?;
            let problem = match emit.kernel.0.bindings()[index].kind {
                BindingKind::Sampler { comparison, table: false } => sampler_mismatch(comparison, &sampler),
                _ => Some("was given a sampler".into()),
            };
            emit.supplied[index] = Supplied::Sampler(sampler);
            problem.map_or(Ok(()), |problem| Err(emit.kernel.misbound(index, problem)))
        })
    }

    /// Gives the texture `name` its format.
    pub fn format(self, name: &str, format: Format) -> Self {
        self.change(|emit| {
            let index = emit.kernel.position(name)?;
            emit.formats[index] = Some(format);
            match emit.kernel.0.bindings()[index].kind {
                BindingKind::Texture(ty) if !ty.table && ty.sample_type == format.sample_type() => Ok(()),
                _ => Err(emit.kernel.misbound(index, format_args!("cannot have the format {format}"))),
            }
        })
    }

    /// Sets an override. A uniform is checked too, though its value is no part of the source.
    pub fn set(self, path: &str, value: impl Value) -> Self {
        self.change(|emit| values::set(&emit.kernel, &mut emit.supplied, path, &value).map(drop))
    }

    /// Compiles the kernel and prints it.
    pub fn finish(self) -> Result<String> {
        if let Some(mistake) = self.mistake {
            return Err(mistake);
        }
        let target = match self.language {
            Language::Cuda => Target::CUDA,
            Language::Ir => Target::INTERPRETER,
        };
        let mut inline_bytes = 0;
        let bound = |(index, binding): (usize, &trilerp_compiler::Binding)| {
            Ok(match (&binding.kind, &self.supplied[index]) {
                (_, Supplied::Override(bits)) => Bound::Override(*bits),
                _ if !binding.required => Bound::Nothing,
                (BindingKind::Override { .. }, _) => {
                    return Err(self.kernel.misbound(index, "was given nothing"));
                }
                (_, Supplied::Sampler(sampler)) => Bound::Sampler(sampler.state()),
                (BindingKind::Texture(ty), _) if !ty.table => {
                    Bound::Texture(self.texture(index, *ty, &target)?)
                }
                (BindingKind::Texture(_) | BindingKind::Sampler { .. }, _) => Bound::Table,
                (BindingKind::Uniform(ty), _) if fits_inline(ty, &mut inline_bytes) => Bound::Inline,
                _ => Bound::Buffer,
            })
        };
        let bindings = self.kernel.0.bindings().iter().enumerate().map(bound).collect::<Result<_>>()?;
        let specialization = Specialization { bindings, grid: Grid::Direct, optimize: true };
        let program = self.kernel.0.compile(&specialization, &target)?;
        Ok(match self.language {
            Language::Cuda => print::source(&program, &print::CUDA),
            Language::Ir => program.function.to_string(),
        })
    }

    fn texture(&self, binding: usize, ty: TextureType, target: &Target) -> Result<TextureState> {
        let widest = match ty.sample_type {
            SampleType::Signed => Format::new(Component::I32, 4, Reading::Integer)?,
            SampleType::Unsigned => Format::new(Component::U32, 4, Reading::Integer)?,
            _ => Format::RGBA32_FLOAT,
        };
        let format = self.formats[binding].or(ty.declared_format).unwrap_or(widest);
        let (unit, axes, texel) = (target.texture_unit.as_ref(), ty.dimension.axes(), format.texel_bytes());
        let tiled = ty.access != Access::ReadWrite
            && unit.is_some_and(|unit| plan::prefers_tiles(unit, format, axes, [1; 3]));
        let channel_stride = format.component().bytes() as i64;
        let aligned = Strided { address: 0, size: [1; 3], strides: [texel as i64, 512, 0], channel_stride };
        let offer = plan::offer(
            unit,
            format,
            axes,
            if tiled { Storage::Tiled([1; 3]) } else { Storage::Linear(aligned) },
        );
        let subject = Subject { binding, ty, format, offer, forced: None };
        Ok(TextureState {
            format,
            ways: planning::plan_texture(&self.kernel, &self.supplied, &subject, &mut Vec::new())?,
            layout: if texel.is_power_of_two() && texel <= 16 {
                TexelLayout::Whole
            } else {
                TexelLayout::Channels
            },
            packed_rows: true,
            wide: false,
            stacked: axes == 3 && !tiled,
            mipmapped: false,
        })
    }
}

impl std::fmt::Debug for Emit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Emit")
            .field("kernel", &self.kernel)
            .field("language", &self.language)
            .finish_non_exhaustive()
    }
}

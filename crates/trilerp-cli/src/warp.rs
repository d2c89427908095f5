//! `trilerp warp`

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use trilerp::ops::{self, Affine, WarpOptions};
use trilerp::{Size, TextureOptions};

use crate::files::{Array, Layout, Output};
use crate::flags::{DeviceFlag, ExplainFlag, WrongUsage};
use crate::resample::{SamplerWords, Source};
use crate::values::{self, List};

#[derive(clap::Args)]
pub struct Args {
    /// A .png, .jpg, .npy, .nii or .nii.gz file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A .png, .jpg or .npy file, which gets the input's type and channels
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    motion: Motion,
    /// How to interpolate, as in catmull-rom,repeat
    #[arg(long, value_name = "WORDS", default_value = "linear")]
    sampler: SamplerWords,
    /// The value outside the input, in the file's units: one number, or one for each channel [default: 0]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    fill: Option<List<f64>>,
    /// How many axes of the input are not channels
    #[arg(long, value_name = "N", value_parser = values::axes())]
    dims: Option<usize>,
    #[command(flatten)]
    explain: ExplainFlag,
    #[command(flatten)]
    device: DeviceFlag,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Motion {
    /// Turn anticlockwise about the centre; a volume turns about z
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    rotate: Option<f64>,
    /// Stretch to this size, x first
    #[arg(long, value_name = "WxHxD", value_parser = values::size)]
    resize: Option<Size>,
    /// An affine matrix from output to input index coordinates, row by row: 6 numbers in 2D, 12 in 3D
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    matrix: Option<List<f64>>,
}

impl Motion {
    /// The size of the output, and where its texels come from.
    fn plan(&self, input: Size) -> Result<(Size, Affine)> {
        Ok(match (self.rotate, self.resize, &self.matrix) {
            (Some(degrees), ..) => (input, Affine::rotation(input, degrees)?),
            (_, Some(output), _) => (output, Affine::resize(input, output)?),
            (.., Some(matrix)) => (input, Affine::from_rows(input.len(), &matrix.0)?),
            _ => bail!(WrongUsage("give --rotate, --resize or --matrix".into())),
        })
    }
}

impl Args {
    fn options(&self, channels: usize) -> Result<WarpOptions> {
        let options = WarpOptions::new().sampler(self.sampler.sampler);
        Ok(match self.fill.as_ref().map(|fill| &fill.0[..]) {
            None if self.sampler.names_address => options.no_fill(),
            None => options,
            Some(&[all]) => options.fill([all; 4]),
            Some(each) => {
                ensure!(
                    each.len() == channels,
                    "--fill has {} numbers, not 1 or one for each channel",
                    each.len()
                );
                options.fill(std::array::from_fn(|channel| each.get(channel).copied().unwrap_or_default()))
            }
        })
    }
}

pub fn run(args: &Args) -> Result<()> {
    if args.fill.is_some() && args.sampler.names_address {
        let problem =
            "--fill and the address mode in --sampler both say what lies outside the input: drop one";
        bail!(WrongUsage(problem.into()));
    }
    let output = Output::new(&args.output)?;
    let source = Source::read(&args.input, args.dims)?;
    let (input_size, format) = (source.size, source.format);
    let subject = || {
        let channels = if format.channels() == 1 {
            "1 channel".into()
        } else {
            format!("{} channels", format.channels())
        };
        format!("cannot warp {} ({input_size}, {channels})", args.input.display())
    };
    let (size, map) = args.motion.plan(input_size).with_context(subject)?;
    let options = args.options(format.channels()).with_context(subject)?;
    output.check_holds(&Layout::of_texels(size, format)?)?;

    let device = args.device.open()?;
    let warp = || {
        let destination = device.new_texture(TextureOptions::new(size, format).linear())?;
        let started =
            ops::warp(&source.upload(&device, args.sampler.sampler)?, &destination, &map, &options)?;
        args.explain.report(&device, &started.explanations);
        Array::of_texture(&destination)
    };
    output.write(&warp().with_context(subject)?)
}

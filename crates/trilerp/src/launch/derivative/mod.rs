//! The derivatives of a launch.

mod forward;
mod reverse;
mod slots;
mod sums;
mod tape;

use std::fmt;

pub use slots::DerivativeLayout;
use slots::Part;
use trilerp_compiler::derivative::{self, Extra, Findings, Mode};

use super::{Launch, LaunchBuilder, Supplied, fill};
use crate::buffer::Bytes;
use crate::{Buffer, Error, Event, Kernel, Pod, Precision, Result, TextureOptions};

/// The gradients or the tangents of a [`Launch`]. It runs the kernel again, and changes nothing that is bound.
///
/// Each derivative is a buffer of `f32`, or of `f64` for a binding that holds any. A storage buffer's has that buffer's
/// own layout. A uniform's has its scalars in order, and a texture's its texels, with the mip levels last.
///
/// ```
/// # use trilerp::{Device, Kernel};
/// # fn main() -> trilerp::Result<()> {
/// let kernel = Kernel::from_wgsl(
///     "var<uniform> scale: f32;
///      var<storage> x: array<f32>;
///      var<storage, read_write> y: array<f32>;
///      @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
///          y[id.x] = scale * x[id.x] * x[id.x];
///      }",
/// )?;
/// let device = Device::best()?;
/// let (x, y) = (device.buffer(&[1.0f32, 3.0])?, device.zeros::<f32>(2)?);
/// let (d_x, d_scale) = (device.zeros::<f32>(2)?, device.zeros::<f32>(1)?);
/// let launch = device.launch(&kernel, 2).bind("x", &x).bind("y", &y).set("scale", 0.5);
/// launch.gradients().given("y", &device.buffer(&[1.0f32; 2])?).find("x", &d_x).find("scale", &d_scale).run()?;
/// assert_eq!((d_x.read()?, d_scale.read()?), (vec![1.0, 3.0], vec![10.0]));
/// # Ok(())
/// # }
/// ```
#[must_use = "nothing is found until `run` is called"]
pub struct Derivative(Result<Request>);

struct Request {
    launch: Launch,
    mode: Mode,
    given: Vec<Part>,
    wanted: Vec<Part>,
    tape_budget: Option<u64>,
    has_float_atomics: bool,
}

impl LaunchBuilder {
    /// Reverse mode: from the gradients of what the kernel writes to those of what it reads.
    pub fn gradients(self) -> Derivative {
        Derivative(self.0.map(|launch| Request::new(launch, Mode::Reverse)))
    }

    /// Forward mode: from tangents of what the kernel reads to those of what it writes.
    pub fn tangents(self) -> Derivative {
        Derivative(self.0.map(|launch| Request::new(launch, Mode::Forward)))
    }
}

impl Launch {
    /// See [`LaunchBuilder::gradients`].
    pub fn gradients(&self) -> Derivative {
        LaunchBuilder(Ok(self.duplicate())).gradients()
    }

    /// See [`LaunchBuilder::tangents`].
    pub fn tangents(&self) -> Derivative {
        LaunchBuilder(Ok(self.duplicate())).tangents()
    }

    fn supply(&mut self, extra: Extra, supplied: Supplied) {
        self.supplied[extra.position(self.kernel.0.bindings())] = supplied;
        self.resolved = None;
    }

    fn supply_bytes(&mut self, extra: Extra, bytes: &Bytes) {
        self.supply(extra, Supplied::Buffer(bytes.clone(), None));
    }

    fn findings(&mut self) -> Result<Findings> {
        Ok(self.resolved()?.program().findings.clone().unwrap_or_default())
    }
}

impl Derivative {
    fn change(self, change: impl FnOnce(&mut Request) -> Result<()>) -> Self {
        Self(self.0.and_then(|mut request| change(&mut request).map(|()| request)))
    }

    /// The derivative of a binding, or of a part of a uniform such as `camera.eye`. Any other counts as zero.
    pub fn given<T: Pod>(self, path: &str, derivative: &Buffer<T>) -> Self {
        self.change(|request| {
            let part = Part::new(&request.launch, path, derivative)?;
            if request.given.iter().any(|other| other.overlaps(&part)) {
                return Err(Error::invalid(format!(
                    "the derivative of `{path}`, or of a part of it, is given twice"
                )));
            }
            request.given.push(part);
            Ok(())
        })
    }

    /// Asks for such a derivative, which replaces all that `derivative` holds.
    pub fn find<T: Pod>(self, path: &str, derivative: &Buffer<T>) -> Self {
        self.change(|request| {
            Part::new(&request.launch, path, derivative).map(|part| request.wanted.push(part))
        })
    }

    /// The most memory for the tape of the kernel's loops. The default is 1 GiB, or a quarter of the device's if that is less.
    pub fn tape_budget(self, bytes: u64) -> Self {
        Self(self.0.map(|request| Request { tape_budget: Some(bytes), ..request }))
    }

    /// Adds gradients of `f32` with float atomics. That takes one pass and less memory, but the last bits change from run to run.
    pub fn float_atomics(self) -> Self {
        Self(self.0.map(|request| Request { has_float_atomics: true, ..request }))
    }

    /// A line for each loop that gradients pass through, which says how it is treated and what that costs.
    pub fn explain(&self) -> Result<Vec<String>> {
        let request = self.0.as_ref().map_err(Error::clone)?;
        match request.mode {
            Mode::Forward => request.differentiated()?.findings().map(|_| Vec::new()),
            Mode::Reverse => reverse::explain(request),
        }
    }

    /// Queues the work. It waits for the device only if a loop needs a tape, to learn its size.
    pub fn run(self) -> Result<Event> {
        let request = self.0?;
        match request.mode {
            Mode::Forward => forward::run(&request),
            Mode::Reverse => reverse::run(&request),
        }
    }
}

impl fmt::Debug for Derivative {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Derivative").field(&self.0.as_ref().map(|request| &request.launch)).finish()
    }
}

/// The kernel of a derivative, between bindings by position.
pub(crate) fn differentiate(
    kernel: &Kernel,
    mode: Mode,
    given: Vec<usize>,
    wanted: Vec<usize>,
) -> Result<Kernel> {
    if given.is_empty() || wanted.is_empty() {
        return Err(Error::invalid("a derivative needs at least one binding that is given, and one to find"));
    }
    let mut lists = if mode == Mode::Forward { [given, wanted] } else { [wanted, given] };
    for list in &mut lists {
        list.sort_unstable();
        list.dedup();
    }
    let [inputs, outputs] = lists;
    kernel.0.differentiated(derivative::Derivative { mode, inputs, outputs }).map(Kernel)
}

/// The derivative of a sample is that of the exact one, since a texture unit's is a staircase.
pub(crate) fn make_samplers_exact(supplied: &mut [Supplied]) {
    for each in supplied {
        if let Supplied::Sampler(sampler) = each {
            *sampler = sampler.precision(Precision::Exact);
        }
    }
}

impl Request {
    fn new(launch: Launch, mode: Mode) -> Self {
        Self {
            launch,
            mode,
            given: Vec::new(),
            wanted: Vec::new(),
            tape_budget: None,
            has_float_atomics: false,
        }
    }

    /// A launch of the derivative's kernel, with an empty buffer for each of its arrays.
    fn differentiated(&self) -> Result<Launch> {
        let bindings = |parts: &[Part]| parts.iter().map(|part| part.binding).collect();
        let kernel =
            differentiate(&self.launch.kernel, self.mode, bindings(&self.given), bindings(&self.wanted))?;
        let (mut launch, count) = (self.launch.duplicate(), kernel.0.bindings().len());
        make_samplers_exact(&mut launch.supplied);
        launch.supplied.resize(count, Supplied::Buffer(self.wanted[0].bytes.part(0..0), None));
        launch.hints = vec![Default::default(); count];
        launch.tuning.skips_staging = true;
        launch.kernel = kernel;
        Ok(launch)
    }

    /// Gives the launch its own copy of each binding that the kernel reads and then overwrites.
    fn copy_rewritten(&self, launch: &mut Launch, findings: &Findings) -> Result<()> {
        for &binding in &findings.rewritten {
            launch.supplied[binding] = match &self.launch.supplied[binding] {
                Supplied::Buffer(bytes, scalar) => {
                    let copy = Bytes::scratch(&launch.device, bytes.len)?;
                    fill::copy(bytes, &copy)?;
                    Supplied::Buffer(copy, *scalar)
                }
                Supplied::Texture(texture) => {
                    let copy = launch
                        .device
                        .new_texture(TextureOptions::new(texture.size(), texture.format()).linear())?;
                    copy.copy_from(texture)?;
                    Supplied::Texture(copy)
                }
                other => other.clone(),
            };
        }
        launch.resolved = None;
        Ok(())
    }
}

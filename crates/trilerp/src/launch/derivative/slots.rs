//! The arrays of derivatives, and the parts of them that a caller gives or asks for.

use std::ops::Range;

use trilerp_compiler::BindingKind;
use trilerp_compiler::derivative::Floats;

use crate::buffer::Bytes;
use crate::launch::fill;
use crate::launch::{Launch, Supplied, values};
use crate::ops::DataType;
use crate::{Buffer, Error, Kernel, Pod, Result, Scalar};

/// A slot's sums take up to four words, whose index has 32 bits.
const MOST_SLOTS: u64 = (1 << 30) - 1;

/// The numbers in one binding's derivative.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub count: u64,
    pub real: Scalar,
}

/// A caller's buffer, which stands for some slots of a binding.
pub(super) struct Part {
    pub binding: usize,
    slots: Slots,
    range: Range<u64>,
    pub bytes: Bytes,
}

/// What a kernel's source says of a derivative.
#[derive(Clone, Debug)]
pub struct DerivativeLayout {
    binding: usize,
    /// The type of its numbers.
    pub real: DataType,
    /// The bytes of a storage buffer for each of them.
    pub slot_bytes: usize,
    /// Which of a uniform's scalars it stands for.
    pub scalars: Option<Range<u64>>,
}

impl Kernel {
    /// Refuses a binding, or a part of a uniform, that has no derivative.
    #[doc(hidden)]
    pub fn derivative_layout(&self, path: &str) -> Result<DerivativeLayout> {
        let (binding, rest) = values::split(self, path)?;
        let Floats { real, least_bytes } = self.0.floats_in(binding)?;
        let scalars = match &self.0.bindings()[binding].kind {
            BindingKind::Uniform(ty) if rest.is_empty() => Some(0..ty.scalars),
            BindingKind::Uniform(_) => {
                let (whole, part, offset) = values::locate(self, binding, path, rest)?;
                if Floats::in_type(part).is_none() {
                    return Err(Error::invalid(format!(
                        "`{path}` is {part}, which holds no floats and so has no derivative"
                    )));
                }
                let mut first = 0;
                whole.for_each_scalar(0, &mut |_, at| first += u64::from(at < offset));
                Some(first..first + part.scalars)
            }
            _ if rest.is_empty() => None,
            _ => {
                return Err(self.misbound(
                    binding,
                    format_args!("has one derivative for all that it holds, and none for `{path}` alone"),
                ));
            }
        };
        Ok(DerivativeLayout {
            binding,
            real: DataType::of_scalar(real),
            slot_bytes: least_bytes as usize,
            scalars,
        })
    }
}

impl Slots {
    pub fn of(launch: &Launch, binding: usize) -> Result<Self> {
        let (kernel, kind) = (&launch.kernel, &launch.kernel.0.bindings()[binding].kind);
        let floats = kernel.0.floats_in(binding)?;
        let count = match (kind, &launch.supplied[binding]) {
            (BindingKind::Uniform(ty), _) => ty.scalars,
            (_, Supplied::Buffer(bytes, _)) => bytes.len / u64::from(floats.least_bytes),
            (_, Supplied::Texture(texture)) if texture.placement().sparse.is_some() => {
                let problem =
                    "is a sparse volume, which has gradients only for its coordinates: bind a dense texture";
                return Err(kernel.misbound(binding, problem));
            }
            (_, Supplied::Texture(texture)) => {
                let levels = if kind.is_written() { 1 } else { texture.levels() };
                let texels = (1..levels)
                    .map(|level| Ok(texture.level(level)?.size().count()))
                    .sum::<Result<usize>>()?;
                ((texture.size().count() + texels) * texture.format().channels()) as u64
            }
            _ => return Err(kernel.misbound(binding, "was given nothing")),
        };
        if count > MOST_SLOTS {
            let name = &kernel.0.bindings()[binding].name;
            return Err(Error::unsupported(format!(
                "a derivative has under 2^30 numbers, but that of `{name}` would have {count}"
            )));
        }
        Ok(Self { count, real: floats.real })
    }

    /// The binding that a path starts with, and the slots that it names there.
    pub fn locate(launch: &Launch, path: &str) -> Result<(usize, Self, Range<u64>)> {
        let DerivativeLayout { binding, scalars, .. } = launch.kernel.derivative_layout(path)?;
        let slots = Self::of(launch, binding)?;
        Ok((binding, slots, scalars.unwrap_or(0..slots.count)))
    }

    pub fn bytes(self) -> u64 {
        self.count * u64::from(self.real.bytes())
    }
}

impl Part {
    pub fn new<T: Pod>(launch: &Launch, path: &str, buffer: &Buffer<T>) -> Result<Self> {
        let (binding, slots, range) = Slots::locate(launch, path)?;
        let about = |error: Error| error.about(format_args!("the derivative of `{path}`"));
        launch.device.check_owns(buffer.device()).map_err(about)?;
        let (real, count, bytes) = (slots.real, range.end - range.start, buffer.bytes.clone());
        let size = u64::from(real.bytes());
        let problem = match Buffer::<T>::scalar() {
            Some(scalar) if scalar != real => format!("it holds {real}, but was given a buffer of {scalar}"),
            _ if bytes.len != count * size => {
                format!("it has {count} numbers of {real}, but the buffer has {}", bytes.len / size)
            }
            _ if !bytes.address.is_multiple_of(size) => {
                format!("it needs a slice that starts at a multiple of {size} bytes")
            }
            _ => return Ok(Self { binding, slots, range, bytes }),
        };
        Err(about(Error::invalid(problem)))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.binding == other.binding
            && self.range.start < other.range.end
            && other.range.start < self.range.end
    }

    fn within(&self, whole: &Bytes) -> Bytes {
        let size = u64::from(self.slots.real.bytes());
        whole.part(self.range.start * size..self.range.end * size)
    }
}

/// The caller's own buffer, if one is all of the binding's derivative.
pub(super) fn whole_among(parts: &[Part], binding: usize) -> Option<Bytes> {
    match Vec::from_iter(parts.iter().filter(|part| part.binding == binding))[..] {
        [part] if part.bytes.len == part.slots.bytes() => Some(part.bytes.clone()),
        _ => None,
    }
}

/// Fills a binding's derivative with those parts that belong to it, and zeros.
pub(super) fn gather(parts: &[Part], binding: usize, whole: &Bytes) -> Result<()> {
    if whole_among(parts, binding).is_none() {
        fill::clear(whole)?;
    }
    parts
        .iter()
        .filter(|part| part.binding == binding)
        .try_for_each(|part| fill::copy(&part.bytes, &part.within(whole)))
}

/// The reverse, unless the caller's buffer is the whole.
pub(super) fn scatter(parts: &[Part], binding: usize, whole: &Bytes) -> Result<()> {
    let mut copies =
        parts.iter().filter(|part| part.binding == binding && part.bytes.address != whole.address);
    copies.try_for_each(|part| fill::copy(&part.within(whole), &part.bytes))
}

/// Where a binding's derivative is worked out: in the caller's buffer if that is all of it.
pub(super) fn room_for(launch: &Launch, wanted: &[Part], binding: usize) -> Result<Bytes> {
    whole_among(wanted, binding)
        .map_or_else(|| Bytes::scratch(&launch.device, Slots::of(launch, binding)?.bytes()), Ok)
}

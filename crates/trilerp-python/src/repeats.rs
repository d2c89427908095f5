//! The short way of a call whose signature has been seen: its launches are replayed, with no check and no plan.
//!
//! The long way, in Python, runs first. It raises every error, and what it launches is recorded.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyString, PyTuple};
use trilerp::ops::{Pattern, WarpCall};
use trilerp::recording::{self, Notes, Recording};
use trilerp::{Access, BindingKind, Number};

use crate::device::Device;
use crate::dlpack;
use crate::error::Result;
use crate::kernel::{Kernel, Setting};
use crate::signature::{Lent, Role, Signature};
use crate::warp::Points;

/// Past these numbers of signatures, and of patterns for each, all are forgotten. A recording keeps its kernels
/// loaded, so there are no more signatures than a device keeps variants.
const MAX_SIGNATURES: usize = 128;
const MAX_PATTERNS: usize = 16;
/// Asking a GPU what it has finished costs a fifth of a launch, so it is done once for so many bytes or calls.
const HELD_BYTES: u64 = 1 << 20;
const HELD_CALLS: u64 = 32;

/// What the long way did for one signature.
struct Known {
    /// For a call whose matrix is no part of its signature.
    warp: Option<WarpCall>,
    replays: Mutex<Vec<(Option<Pattern>, Recorded)>>,
}

/// `None` says that the work could not be recorded.
type Recorded = Option<Arc<Replay>>;

struct Replay {
    recording: Recording,
    /// The package's `Device`, and its native one.
    owner: Py<PyAny>,
    device: Py<Device>,
    /// If the call makes an array: its shape, its type, and its part of a signature.
    result: Option<(Py<PyAny>, Py<PyAny>, Vec<u8>)>,
}

#[pyclass(frozen, module = "trilerp._native")]
pub struct Repeats {
    describer: Py<PyAny>,
    /// Gives the package's `Device` of a name.
    opener: Py<PyAny>,
    known: Mutex<HashMap<Vec<u8>, Arc<Known>>>,
}

#[pymethods]
impl Repeats {
    #[new]
    fn new(describer: Py<PyAny>, opener: Py<PyAny>) -> Self {
        Self { describer, opener, known: Mutex::default() }
    }

    /// Gives `function(*inputs, output, *settings)`, with `matrix` last if there is one.
    /// The result is `output`, or else a new array like the first input.
    #[pyo3(signature = (function, inputs, output, settings, matrix = None, /))]
    fn call<'py>(
        &self,
        function: &Bound<'py, PyAny>,
        inputs: &Bound<'py, PyTuple>,
        output: &Bound<'py, PyAny>,
        settings: &Bound<'py, PyTuple>,
        matrix: Option<&Bound<'py, PyTuple>>,
    ) -> Result<Bound<'py, PyAny>> {
        let py = function.py();
        let long_way = || {
            let arguments = inputs.iter().chain([output.clone()]).chain(settings);
            function.call1(PyTuple::new(
                py,
                Vec::from_iter(arguments.chain(matrix.map(|matrix| matrix.as_any().clone()))),
            )?)
        };
        let mut signature = Signature::new(self.describer.bind(py));
        function.as_ptr().hash(&mut signature);
        let described = signature
            .add(inputs, Role::Read)
            .filter(|()| signature.arrays.len() == inputs.iter().filter(|input| !input.is_none()).count())
            .and_then(|()| signature.add(output, Role::Written))
            .and_then(|()| signature.add(settings, Role::Setting));
        if described.is_none() {
            return Ok(long_way()?);
        }
        let result = self.repeat(signature, matrix, &[], long_way)?;
        Ok(result.unwrap_or_else(|| output.clone()))
    }

    /// Calls `function(bindings)`. `flatten` gives the paths and the numbers of a value that is more than a number.
    /// A launch that is differentiated writes only the second of its `derivatives`.
    #[pyo3(signature = (function, kernel, flatten, settings, bindings, derivatives = None, /))]
    fn launch<'py>(
        &self,
        function: &Bound<'py, PyAny>,
        kernel: &Kernel,
        flatten: &Bound<'py, PyAny>,
        settings: &Bound<'py, PyTuple>,
        bindings: &Bound<'py, PyDict>,
        derivatives: Option<[Bound<'py, PyTuple>; 2]>,
    ) -> Result<()> {
        // A launch makes no array, whatever the function returns.
        let long_way = || function.call1((bindings,)).map(|_| function.py().None().into_bound(function.py()));
        let mut signature = Signature::new(self.describer.bind(function.py()));
        let mut uniforms = Vec::new();
        let described = bindings.iter().try_for_each(|(name, value)| {
            let name = name.cast_into_exact::<PyString>().ok()?;
            signature.add(&name, Role::Setting)?;
            let role =
                |is_written| if is_written && derivatives.is_none() { Role::Written } else { Role::Read };
            match kernel.kind_of(name.to_str().ok()?)? {
                BindingKind::Storage { written, .. } => signature.add(&value, role(*written)),
                BindingKind::Texture(ty) => signature.add(&value, role(ty.access != Access::Read)),
                BindingKind::Uniform => {
                    uniforms.push((kernel.0.uniform_bytes(&parts(&name, &value, flatten)?)?, name));
                    Some(())
                }
                _ => signature.add(&value, Role::Setting),
            }
        });
        let described = described.and_then(|()| {
            let mut parts = derivatives.iter().flatten().zip([Role::Read, Role::Written]);
            parts.try_for_each(|(arrays, role)| signature.add(arrays, role))
        });
        if described.and_then(|()| signature.add(settings, Role::Setting)).is_none()
            || signature.arrays.is_empty()
        {
            return Ok(long_way().map(drop)?);
        }
        let uniforms = uniforms.iter().map(|(bytes, name)| Ok((name.to_str()?, &bytes[..])));
        self.repeat(signature, None, &uniforms.collect::<PyResult<Vec<_>>>()?, long_way).map(drop)
    }
}

fn parts(
    name: &Bound<PyString>,
    value: &Bound<PyAny>,
    flatten: &Bound<PyAny>,
) -> Option<Vec<(String, Vec<Number>)>> {
    let parts: Vec<(String, Vec<Setting>)> = if let Ok(number) = value.cast_exact::<PyFloat>() {
        vec![(name.extract().ok()?, vec![Setting::Float(number.value())])]
    } else if value.is_exact_instance_of::<PyInt>() {
        vec![(name.extract().ok()?, vec![value.extract().ok()?])]
    } else {
        flatten.call1((name, value)).ok()?.extract().ok()?
    };
    Some(
        parts
            .into_iter()
            .map(|(path, numbers)| (path, numbers.iter().map(Setting::number).collect()))
            .collect(),
    )
}

impl Repeats {
    /// Gives the long way's result, or the array that a replay made.
    fn repeat<'py>(
        &self,
        mut signature: Signature<'_, 'py>,
        matrix: Option<&Bound<'py, PyTuple>>,
        uniforms: &[(&str, &[u8])],
        long_way: impl FnOnce() -> PyResult<Bound<'py, PyAny>>,
    ) -> Result<Option<Bound<'py, PyAny>>> {
        if trilerp::Program::is_being_recorded() {
            return Ok(Some(long_way()?));
        }
        let plan = |warp: &Option<WarpCall>| match matrix {
            Some(matrix) => warp
                .as_ref()?
                .with_map(Points::of(matrix).ok()?.matrix().ok()??)
                .map(|(pattern, numbers)| (Some(pattern), numbers)),
            None => Some((None, None)),
        };
        let known = self.known.lock().get(&signature.bytes).cloned();
        if let Some(known) = &known {
            let Some((pattern, numbers)) = plan(&known.warp) else { return Ok(Some(long_way()?)) };
            let found = known
                .replays
                .lock()
                .iter()
                .find(|(own, _)| *own == pattern)
                .map(|(_, replay)| replay.clone());
            if let Some(replay) = found {
                let Some(replay) = replay else { return Ok(Some(long_way()?)) };
                let Some(result) = replay.add_result(&mut signature)? else { return Ok(Some(long_way()?)) };
                let numbers = numbers.as_ref().map(|numbers| numbers.bytes());
                replay.run(signature.arrays, numbers.as_ref().map_or(uniforms, |numbers| numbers))?;
                return Ok(result);
            }
        }

        let (result, mut notes) = recording::observe(long_way);
        let result = result?;
        let key = signature.bytes.clone();
        let known =
            known.unwrap_or_else(|| Arc::new(Known { warp: notes.take_warp(), replays: Mutex::default() }));
        if let Some((pattern, _)) = plan(&known.warp) {
            let replay = self.replay_of(notes, signature, &result).map(Arc::new);
            let _forgotten = make_room(&known.replays, |replays| replays.len() >= MAX_PATTERNS);
            known.replays.lock().push((pattern, replay));
        }
        let _forgotten = make_room(&self.known, |known| known.len() >= MAX_SIGNATURES);
        let _replaced = self.known.lock().insert(key, known);
        Ok(Some(result))
    }

    fn replay_of<'py>(
        &self,
        notes: Notes,
        mut signature: Signature<'_, 'py>,
        result: &Bound<'py, PyAny>,
    ) -> Option<Replay> {
        let py = result.py();
        let is_new = !result.is_none() && !signature.arrays.iter().any(|lent| lent.array.is(result));
        let result = if is_new {
            let (shape, dtype) = (result.getattr("shape").ok()?, result.getattr("dtype").ok()?);
            Some((shape.unbind(), dtype.unbind(), add_new(&mut signature, result)?.to_vec()))
        } else {
            None
        };
        let recording =
            notes.into_recording(&Vec::from_iter(signature.arrays.iter().map(|lent| lent.span.clone())))?;
        let owner = self.opener.bind(py).call1((&recording.device().info().name,)).ok()?;
        let device = owner.getattr("_native").ok()?.extract().ok()?;
        Some(Replay { recording, owner: owner.unbind(), device, result })
    }
}

/// Empties a full collection. What it held is dropped by the caller, since that may run Python's code.
fn make_room<T: Default>(collection: &Mutex<T>, is_full: impl Fn(&T) -> bool) -> Option<T> {
    let mut collection = collection.lock();
    is_full(&collection).then(|| std::mem::take(&mut *collection))
}

/// Adds an array of the first one's library, and gives its part of the signature.
fn add_new<'a, 'py>(signature: &'a mut Signature<'_, 'py>, array: &Bound<'py, PyAny>) -> Option<&'a [u8]> {
    let (start, first) = (signature.bytes.len(), &signature.arrays[0]);
    array.get_type().is(first.array.get_type()).then_some(())?;
    // Nothing has seen it, so its library need not hear that it is written.
    signature.add_array(array, first.library.clone(), false)?;
    Some(&signature.bytes[start..])
}

impl Replay {
    /// Makes the call's new array, if it has one. `None` if that does not lie as the recorded one did.
    fn add_result<'py>(
        &self,
        signature: &mut Signature<'_, 'py>,
    ) -> Result<Option<Option<Bound<'py, PyAny>>>> {
        let Some((shape, dtype, layout)) = &self.result else { return Ok(Some(None)) };
        let Lent { array: like, library, .. } = &signature.arrays[0];
        let array = library.get().empty.bind(like.py()).call1((like, shape, dtype))?;
        Ok((add_new(signature, &array) == Some(layout)).then_some(Some(array)))
    }

    fn run(&self, arrays: Vec<Lent>, uniforms: &[(&str, &[u8])]) -> Result<()> {
        static WEIGHT: AtomicU64 = AtomicU64::new(0);
        let (py, device) = (arrays[0].array.py(), self.device.get());
        for Lent { array, library, .. } in arrays.iter().filter(|lent| lent.is_written) {
            library.get().note_write.as_ref().map(|note| note.call1(py, (array,))).transpose()?;
        }
        let starts = Vec::from_iter(arrays.iter().map(|lent| lent.span.start));
        let replay = || dlpack::replay(&self.recording, &starts, uniforms);
        let Some((index, current_stream)) =
            arrays[0].memory.cuda_index.zip(arrays[0].library.get().current_stream.as_ref())
        else {
            return device.run(py, true, |_| replay());
        };

        let library = arrays[0].library.get();
        let allocate = library.allocate.as_ref().map(|allocate| allocate.clone_ref(py));
        let device = device.on_stream(current_stream.call1(py, (index,))?.extract(py)?, allocate);
        if !library.holds {
            return device.run(py, false, |_| replay());
        }
        // A new array is freed in order with the stream on which it was made, so only the caller's are held.
        let given = &arrays[..arrays.len() - usize::from(self.result.is_some())];
        let held = Vec::from_iter(given.iter().map(|lent| lent.memory.clone()));
        let weight =
            given.iter().fold(HELD_BYTES / HELD_CALLS, |sum, lent| sum + (lent.span.end - lent.span.start));
        device.run(py, false, |device| {
            replay()?;
            device.hold(held);
            if WEIGHT.fetch_add(weight, Ordering::Relaxed) + weight >= HELD_BYTES {
                WEIGHT.store(0, Ordering::Relaxed);
                device.release_adopted();
            }
            Ok(())
        })?;
        Ok(self.owner.call_method0(py, intern!(py, "_release_later")).map(drop)?)
    }
}

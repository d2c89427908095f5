//! Recorded programs.

use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::device::Device;
use crate::error::{Result, invalid};
use crate::kernel::Setting;

#[pyclass(frozen, module = "trilerp._native")]
pub struct Program(Mutex<trilerp::Program>);

#[pymethods]
impl Program {
    #[staticmethod]
    fn begin(device: &Device) -> Result<()> {
        Ok(device.get()?.begin_recording()?)
    }

    #[staticmethod]
    fn end() -> Result<Self> {
        let program = trilerp::Program::end_recording();
        program.map_or_else(
            || invalid("a recording must end on the thread that began it"),
            |kept| Ok(Self(kept.into())),
        )
    }

    fn passes(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.0.lock().passes().into_iter().map(String::from).collect())
    }

    /// In one pass, or in all that use it.
    fn set(&self, py: Python<'_>, pass: Option<usize>, path: &str, numbers: Vec<Setting>) -> Result<()> {
        let numbers = Vec::from_iter(numbers.iter().map(Setting::number));
        Ok(py.detach(|| match pass {
            Some(pass) => self.0.lock().set_in(pass, path, numbers).map(drop),
            None => self.0.lock().set(path, numbers).map(drop),
        })?)
    }

    fn run(&self, py: Python<'_>, device: &Device, waits: bool, times: usize) -> Result<()> {
        device.run(py, waits, |_| Ok(self.0.lock().run(times)?))
    }

    fn time(&self, py: Python<'_>, device: &Device) -> Result<Vec<f64>> {
        let mut times = Vec::new();
        device.run(py, true, |_| Ok(self.0.lock().time().map(|taken| times = taken)?))?;
        Ok(times.iter().map(std::time::Duration::as_secs_f64).collect())
    }
}

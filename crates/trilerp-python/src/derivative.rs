//! The derivatives of a launch.

use pyo3::prelude::*;
use trilerp::{Device, LaunchBuilder};

use crate::error::Result;
use crate::tensor::{Dense, Tensor};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    is_forward: bool,
    given: Vec<(String, Tensor)>,
    wanted: Vec<(String, Tensor)>,
    tape_budget: Option<u64>,
    float_atomics: bool,
    explains: bool,
}

impl Request {
    pub fn carry_out(&self, launch: LaunchBuilder, device: &Device) -> Result<Vec<String>> {
        let mut derivative = if self.is_forward { launch.tangents() } else { launch.gradients() };
        if let Some(bytes) = self.tape_budget {
            derivative = derivative.tape_budget(bytes);
        }
        if self.float_atomics {
            derivative = derivative.float_atomics();
        }
        let packed = |tensor: &Tensor| tensor.dense(device, tensor.ty.bytes() as u64);
        for (path, tensor) in &self.given {
            derivative = derivative.given(path, &packed(tensor)?.buffer);
        }
        let found = self.wanted.iter().map(|(_, tensor)| packed(tensor)).collect::<Result<Vec<_>>>()?;
        for ((path, _), dense) in self.wanted.iter().zip(&found) {
            derivative = derivative.find(path, &dense.buffer);
        }
        if self.explains {
            return Ok(derivative.explain()?);
        }
        derivative.run()?;
        found.iter().try_for_each(Dense::finish).map(|()| Vec::new())
    }
}

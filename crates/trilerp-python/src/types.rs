//! WGSL's types, from which the package makes NumPy's.

use std::sync::Arc;

use pyo3::prelude::*;
use trilerp::TypeKind;

#[pyclass(frozen, module = "trilerp._native")]
pub struct Type(pub Arc<trilerp::Type>);

#[pymethods]
impl Type {
    /// In bytes, without a runtime-sized array.
    fn size(&self) -> u64 {
        self.0.size
    }

    /// WGSL's name of a scalar, or of what an atomic holds.
    fn scalar(&self) -> Option<String> {
        match self.0.kind {
            TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) => Some(scalar.to_string()),
            _ => None,
        }
    }

    /// A struct's, each with its offset.
    fn members(&self) -> Vec<(String, u32, Self)> {
        let TypeKind::Struct { members, .. } = &self.0.kind else { return Vec::new() };
        members.iter().map(|member| (member.name.clone(), member.offset, Self(member.ty.clone()))).collect()
    }

    /// The type, the count and the stride of the parts of a vector, a matrix or an array.
    fn elements(&self) -> Option<(Self, Option<u32>, u32)> {
        self.0.elements().map(|(element, count, stride)| (Self(element.clone()), count, stride))
    }

    fn is_array(&self) -> bool {
        matches!(self.0.kind, TypeKind::Array { .. })
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

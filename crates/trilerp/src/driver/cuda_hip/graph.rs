//! A chain of launches as a CUDA graph.

use std::any::Any;
use std::ffi::c_uint;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use super::api::{Handle, call};
use super::module::Module;
use super::queue::Queue;
use crate::driver::{Dispatch, Graph};
use crate::{Error, Result};

/// `CUDA_KERNEL_NODE_PARAMS_v1`
#[repr(C)]
pub(super) struct KernelNode {
    function: Handle,
    blocks: [c_uint; 3],
    block: [c_uint; 3],
    shared_bytes: c_uint,
    parameters: *const *const u8,
    extra: *const *const u8,
}

pub(super) struct Chain {
    queue: Arc<Queue>,
    /// Its nodes live as long as it does, and name those of `executable`.
    graph: Handle,
    executable: Handle,
    /// Each with the arguments that it has now.
    nodes: Vec<(Handle, Vec<u8>)>,
}

// SAFETY: as for `Context`. Only `update` changes the graph, and a queue's turn orders the launches.
unsafe impl Send for Chain {}
// SAFETY: as above.
unsafe impl Sync for Chain {}

/// Those that have any blocks.
fn working<'a>(dispatches: &'a [Dispatch]) -> impl Iterator<Item = &'a Dispatch<'a>> {
    dispatches.iter().filter(|dispatch| !dispatch.geometry.blocks.contains(&0))
}

/// The node lives only during `work`, since it points to a local.
fn with_node(dispatch: &Dispatch, work: impl FnOnce(&KernelNode) -> Result<()>) -> Result<()> {
    let module = (dispatch.executable as &dyn Any).downcast_ref::<Module>();
    let module =
        module.ok_or_else(|| Error::internal("a fault in trilerp: a graph has another device's kernel"))?;
    let parameter = dispatch.arguments.as_ptr();
    work(&KernelNode {
        function: module.function,
        blocks: dispatch.geometry.blocks,
        block: dispatch.geometry.block,
        shared_bytes: 0,
        parameters: &parameter,
        extra: null(),
    })
}

impl Chain {
    /// `None` if there is nothing to launch.
    pub fn new(queue: &Arc<Queue>, dispatches: &[Dispatch]) -> Result<Option<Self>> {
        if working(dispatches).next().is_none() {
            return Ok(None);
        }
        let (current, mut graph) = (queue.context.enter()?, null_mut());
        // SAFETY: the context is current, and the output points to a live variable.
        unsafe { call!(current.api, create_graph(&mut graph, 0)) }?;
        let mut chain = Self { queue: queue.clone(), graph, executable: null_mut(), nodes: Vec::new() };
        for dispatch in working(dispatches) {
            let (mut node, before) = (null_mut(), chain.nodes.last().map(|&(node, _)| node));
            let (count, before) = (before.iter().len(), before.as_ref().map_or(null(), std::ptr::from_ref));
            // SAFETY: the driver copies the node and its parameter before it returns.
            with_node(dispatch, |given| unsafe {
                call!(current.api, add_kernel_node(&mut node, graph, before, count, given))
            })?;
            chain.nodes.push((node, dispatch.arguments.to_vec()));
        }
        // SAFETY: as for creating it. The node at fault and the log may be null.
        unsafe {
            call!(current.api, instantiate_graph(&mut chain.executable, graph, null_mut(), null_mut(), 0))
        }?;
        Ok(Some(chain))
    }
}

impl Graph for Chain {
    fn update(&mut self, dispatches: &[Dispatch]) -> Result<()> {
        let current = self.queue.context.enter()?;
        for ((node, arguments), dispatch) in self.nodes.iter_mut().zip(working(dispatches)) {
            if arguments != dispatch.arguments {
                // SAFETY: as for adding it. Launches that have started keep their own parameters.
                with_node(dispatch, |given| unsafe {
                    call!(current.api, set_kernel_node(self.executable, *node, given))
                })?;
                dispatch.arguments.clone_into(arguments);
            }
        }
        Ok(())
    }

    fn launch(&self) -> Result<()> {
        let current = self.queue.context.enter()?;
        let turn = self.queue.turn(&current)?;
        // SAFETY: as for each of its launches, whose owner keeps their kernels and their memory.
        unsafe { call!(current.api, launch_graph(self.executable, turn.stream())) }
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        if let Ok(current) = self.queue.context.enter() {
            // SAFETY: the driver frees a graph that is running once it ends.
            unsafe {
                if !self.executable.is_null() {
                    _ = (current.api.destroy_executable_graph)(self.executable);
                }
                _ = (current.api.destroy_graph)(self.graph);
            }
        }
    }
}

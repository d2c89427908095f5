//! A plain function, dressed as an entry point so that reflection can tell what it uses.

use naga::{AddressSpace, Expression, Function, GlobalVariable, Handle, Span, Statement, TypeInner};

use super::{Interface, Parsed};
use crate::{BindingKind, Error, ErrorKind, Parameter, Result, Signature};

/// A function of the module, and for each parameter that is a texture, a sampler or a buffer, the global that stands for it.
pub(crate) struct Export {
    pub function: Handle<Function>,
    pub globals: Vec<Option<Handle<GlobalVariable>>>,
}

impl Export {
    pub(super) fn signature(&self, parsed: &Parsed, interface: &Interface) -> Signature {
        let function = &parsed.module.functions[self.function];
        let own =
            function.arguments.iter().zip(&self.globals).filter_map(|(argument, global)| match global {
                Some(global) => interface.of_global[global.index()].map(Parameter::Binding),
                None => Some(match parsed.module.types[argument.ty].inner {
                    TypeInner::Pointer { base, .. } => {
                        Parameter::Reference(argument.name.clone()?, parsed.types[base.index()].clone()?)
                    }
                    _ => Parameter::Value(argument.name.clone()?, parsed.types[argument.ty.index()].clone()?),
                }),
            });
        let own: Vec<_> = own.collect();
        let used =
            interface.bindings.iter().enumerate().filter(|(_, binding)| {
                binding.required && !matches!(binding.kind, BindingKind::Override { .. })
            });
        let others: Vec<_> = used
            .map(|(index, _)| Parameter::Binding(index))
            .filter(|binding| !own.contains(binding))
            .collect();
        let result = function.result.as_ref().and_then(|result| parsed.types[result.ty.index()].clone());
        Signature {
            name: function.name.clone().unwrap_or_default(),
            parameters: [own, others].concat(),
            result,
        }
    }
}

/// A copy of the module whose only entry point calls the function `name`.
pub(super) fn wrap(parsed: &Parsed, name: &str) -> Result<(Parsed, Export)> {
    let (mut module, functions) = (parsed.module.clone(), &parsed.module.functions);
    let Some((handle, function)) =
        functions.iter().find(|(_, function)| function.name.as_deref() == Some(name))
    else {
        let names: Vec<_> = functions
            .iter()
            .filter_map(|(_, function)| Some(format!("`{}`", function.name.as_ref()?)))
            .collect();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        return Err(Error::invalid(format!(
            "the source has no function `{name}`; beside its entry points it has {names}"
        )));
    };
    let span = functions.get_span(handle);
    let refuse = |problem: String| parsed.sources.error_at(ErrorKind::Unsupported, &problem, span);
    let mut caller = Function::default();
    let (mut arguments, mut globals) = (Vec::new(), Vec::new());
    for naga::FunctionArgument { name, ty, .. } in &function.arguments {
        // Settings go by name, so a global makes way for the parameter that hides it.
        for (_, hidden) in module.global_variables.iter_mut().filter(|(_, global)| global.name == *name) {
            hidden.name = name.as_ref().map(|name| format!("global_{name}"));
        }
        let mut add_global = |space, ty| {
            let (name, memory_decorations) = (name.clone(), Default::default());
            let variable = GlobalVariable { name, space, binding: None, ty, init: None, memory_decorations };
            module.global_variables.append(variable, span)
        };
        let (argument, global) = match parsed.module.types[*ty].inner {
            TypeInner::Image { .. } | TypeInner::Sampler { .. } => {
                let global = add_global(AddressSpace::Handle, *ty);
                (Expression::GlobalVariable(global), Some(global))
            }
            TypeInner::Pointer { base, space: AddressSpace::Function } => {
                let local = naga::LocalVariable { name: None, ty: base, init: None };
                (Expression::LocalVariable(caller.local_variables.append(local, span)), None)
            }
            TypeInner::Pointer { base, space } => {
                let global = add_global(space, base);
                (Expression::GlobalVariable(global), (space != AddressSpace::Private).then_some(global))
            }
            _ if parsed.types[ty.index()].is_some() => (Expression::ZeroValue(*ty), None),
            _ => {
                return Err(refuse(
                    "an exported function takes values, pointers, textures and samplers".into(),
                ));
            }
        };
        arguments.push(caller.expressions.append(argument, span));
        globals.push(global);
    }
    let result =
        function.result.as_ref().map(|_| caller.expressions.append(Expression::CallResult(handle), span));
    caller.body.push(Statement::Call { function: handle, arguments, result }, Span::UNDEFINED);
    module.entry_points = vec![naga::EntryPoint {
        name: name.to_owned(),
        stage: naga::ShaderStage::Compute,
        workgroup_size: [1; 3],
        function: caller,
        early_depth_test: None,
        workgroup_size_overrides: None,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    }];
    Ok((
        Parsed::validated(module, parsed.sources.clone(), parsed.builtins)?,
        Export { function: handle, globals },
    ))
}

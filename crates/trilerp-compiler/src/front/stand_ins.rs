//! Parameters that naga's validator refuses and inlining makes harmless: pointers to storage, uniform and workgroup
//! memory, and storage textures.
//!
//! The validator gets a copy of the module, in which each function uses a new global in place of such a parameter.
//! The parser has already checked the type of each argument.

use std::borrow::Cow;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    AddressSpace, Expression, Function, GlobalVariable, Handle, ImageClass, Literal, Module, Span, Statement,
    Type, TypeInner,
};

use super::{inner_blocks, inner_blocks_mut};

/// A module, and the copy that the validator gets. Every handle of the one means the same in the other.
pub(super) struct StandIns<'a> {
    original: &'a Module,
    copy: Cow<'a, Module>,
    /// For each function, the global that stands in for each parameter.
    globals: Vec<Vec<Option<Handle<GlobalVariable>>>>,
}

/// A call, as the source has it.
pub(super) struct Call<'a> {
    pub callee: Handle<Function>,
    arguments: &'a [Handle<Expression>],
}

/// A function or an entry point.
pub(super) struct Caller<'a> {
    /// As the validator saw it.
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
    pub calls: Vec<Call<'a>>,
}

impl<'a> StandIns<'a> {
    pub fn new(original: &'a Module) -> Self {
        let mut copy = Cow::Borrowed(original);
        let mut globals = Vec::new();
        for (handle, function) in original.functions.iter() {
            let stand_in = |(position, parameter): (usize, &naga::FunctionArgument)| {
                let (space, ty) = variable_behind(original, parameter.ty)?;
                Some(add_stand_in(copy.to_mut(), handle, position, space, ty))
            };
            globals.push(function.arguments.iter().enumerate().map(stand_in).collect());
        }
        let mut stand_ins = Self { original, copy, globals };
        stand_ins.hide_arguments();
        stand_ins
    }

    /// The copy.
    pub fn module(&self) -> &Module {
        &self.copy
    }

    /// Turns each parameter that has a stand-in into a `bool`, so that the others keep their positions.
    fn hide_arguments(&mut self) {
        let Cow::Owned(copy) = &mut self.copy else { return };
        let flag = Type { name: None, inner: TypeInner::Scalar(naga::Scalar::BOOL) };
        let flag = copy.types.insert(flag, Span::UNDEFINED);
        for ((_, function), globals) in copy.functions.iter_mut().zip(&self.globals) {
            for (parameter, _) in function.arguments.iter_mut().zip(globals).filter(|(_, g)| g.is_some()) {
                parameter.ty = flag;
            }
        }
        let functions = copy.functions.iter_mut().map(|(_, function)| function);
        for function in functions.chain(copy.entry_points.iter_mut().map(|entry| &mut entry.function)) {
            let nothing =
                function.expressions.append(Expression::Literal(Literal::Bool(false)), Span::UNDEFINED);
            let mut statements: Vec<_> = function.body.iter_mut().collect();
            while let Some(statement) = statements.pop() {
                if let Statement::Call { function: callee, arguments, .. } = statement {
                    let passed = arguments.iter_mut().zip(&self.globals[callee.index()]);
                    passed
                        .filter(|(_, global)| global.is_some())
                        .for_each(|(argument, _)| *argument = nothing);
                } else {
                    statements
                        .extend(inner_blocks_mut(statement).into_iter().flat_map(|block| block.iter_mut()));
                }
            }
        }
    }

    /// The functions, each after those that it calls, and then the entry points.
    pub fn callers<'b>(&'b self, info: &'b ModuleInfo) -> impl Iterator<Item = Caller<'b>> {
        let functions =
            self.original.functions.iter().map(|(f, original)| (original, &self.copy.functions[f], &info[f]));
        let entries = self.original.entry_points.iter().zip(&self.copy.entry_points).enumerate();
        let entries = entries.map(|(index, (original, copy))| {
            (&original.function, &copy.function, info.get_entry_point(index))
        });
        functions.chain(entries).map(|(original, function, info)| Caller {
            function,
            info,
            calls: calls(original),
        })
    }

    /// The argument and the stand-in of each parameter that has one.
    pub fn passed(&self, call: &Call) -> impl Iterator<Item = (Handle<Expression>, Handle<GlobalVariable>)> {
        let parameters = call.arguments.iter().zip(&self.globals[call.callee.index()]);
        parameters.filter_map(|(&argument, &global)| Some((argument, global?)))
    }
}

/// The space and the type of the stand-in for a parameter of this type, if it needs one.
fn variable_behind(module: &Module, parameter: Handle<Type>) -> Option<(AddressSpace, Handle<Type>)> {
    match module.types[parameter].inner {
        TypeInner::Pointer {
            base,
            space:
                space @ (AddressSpace::Storage { .. }
                | AddressSpace::Uniform
                | AddressSpace::WorkGroup
                | AddressSpace::Immediate),
        } => Some((if space == AddressSpace::Immediate { AddressSpace::Uniform } else { space }, base)),
        TypeInner::Image { class: ImageClass::Storage { .. }, .. } => Some((AddressSpace::Handle, parameter)),
        _ => None,
    }
}

fn add_stand_in(
    module: &mut Module,
    function: Handle<Function>,
    position: usize,
    space: AddressSpace,
    ty: Handle<Type>,
) -> Handle<GlobalVariable> {
    let mut span = module.functions.get_span(function);
    let function = &mut module.functions[function];
    let parameter = Expression::FunctionArgument(position as u32);
    let expression = function
        .expressions
        .iter()
        .find(|(_, expression)| **expression == parameter)
        .map(|(handle, _)| handle);
    if let Some(expression) = expression {
        span = function.expressions.get_span(expression);
    }
    let name = function.arguments[position].name.clone();
    let variable =
        GlobalVariable { name, space, binding: None, ty, init: None, memory_decorations: Default::default() };
    let global = module.global_variables.append(variable, span);
    if let Some(expression) = expression {
        function.expressions[expression] = Expression::GlobalVariable(global);
    }
    global
}

fn calls(function: &Function) -> Vec<Call<'_>> {
    let (mut calls, mut blocks) = (Vec::new(), vec![&function.body]);
    while let Some(block) = blocks.pop() {
        for statement in block {
            if let Statement::Call { function, arguments, .. } = statement {
                calls.push(Call { callee: *function, arguments });
            }
            blocks.extend(inner_blocks(statement));
        }
    }
    calls
}

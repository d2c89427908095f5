//! Whether a function can reach its end, by WGSL's analysis of behaviours.

use naga::{Block, Expression, Span, Statement};

use super::{Resolver, TypeResolution};
use crate::front::diagnostic::{Result, refuse};
use crate::front::inner_blocks_mut;

bitflags::bitflags! {
    /// How control can leave a statement, other than by a `return`.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const NEXT = 1;
        const BREAK = 2;
        const CONTINUE = 4;
    }
}

fn exits(block: &Block) -> Exits {
    block.iter().fold(Exits::NEXT, |so_far, statement| match so_far.contains(Exits::NEXT) {
        true => so_far.difference(Exits::NEXT) | exits_of(statement),
        false => so_far,
    })
}

fn exits_of(statement: &Statement) -> Exits {
    let next_if = |is_left: bool| if is_left { Exits::NEXT } else { Exits::empty() };
    match statement {
        Statement::Return { .. } | Statement::Kill => Exits::empty(),
        Statement::Break => Exits::BREAK,
        Statement::Continue => Exits::CONTINUE,
        Statement::Block(block) => exits(block),
        Statement::If { accept, reject, .. } => exits(accept) | exits(reject),
        Statement::Switch { cases, .. } => {
            let all: Exits =
                cases.iter().filter(|case| !case.fall_through).map(|case| exits(&case.body)).collect();
            all.difference(Exits::BREAK) | next_if(all.contains(Exits::BREAK))
        }
        Statement::Loop { body, break_if, .. } => {
            let body = exits(body);
            next_if(body.contains(Exits::BREAK) || break_if.is_some() && !body.is_empty())
        }
        _ => Exits::NEXT,
    }
}

impl Resolver<'_> {
    /// naga wants a `return` at the end of every path, even of one that nothing reaches.
    pub(super) fn end_with_returns(&mut self, body: &mut Block, name: Span) -> Result<()> {
        let reaches_end = exits(body).contains(Exits::NEXT);
        naga::proc::ensure_block_returns(body);
        let Some(ty) = self.body.function.result.as_ref().map(|result| result.ty) else { return Ok(()) };
        let mut statements = Vec::from_iter(body.iter_mut());
        while let Some(statement) = statements.pop() {
            match statement {
                Statement::Return { value: None } if reaches_end => {
                    let ty = self.spell(&TypeResolution::Handle(ty));
                    return refuse(name, format!("this function can reach its end with no `return` of {ty}"));
                }
                Statement::Return { value: value @ None } => {
                    *value = Some(self.append_unemitted(Expression::ZeroValue(ty), name)?);
                }
                _ => statements
                    .extend(inner_blocks_mut(statement).into_iter().flat_map(|block| block.iter_mut())),
            }
        }
        Ok(())
    }
}

//! Gives values registers, and reuses each once its value is dead, so that a block's state stays in cache.

use crate::code::{Action, Code};

/// Renames the code's `count` virtual registers. No step writes a register that it reads.
pub fn assign(code: &mut Code, count: usize) {
    let mut loop_ends = vec![Vec::new(); code.body.len()];
    for (position, step) in code.body.iter().enumerate().rev() {
        if let Action::Repeat { head, .. } = step.action {
            loop_ends[head].push(position);
        }
    }
    // A value that a loop reads but does not define lives to that loop's end.
    let (mut defined, mut last_use) = (vec![None; count], vec![0; count]);
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (position, step) in code.body.iter().enumerate() {
        loops.extend(loop_ends[position].iter().map(|&end| (position, end)));
        for &register in &step.reads {
            let around = loops.iter().find(|&&(head, _)| defined[register] < Some(head));
            last_use[register] = last_use[register].max(around.map_or(position, |&(_, end)| end));
        }
        for &register in &step.writes {
            (defined[register], last_use[register]) = (Some(position), position);
        }
        loops.pop_if(|(_, end)| *end == position);
    }

    let (mut assigned, mut free) = (vec![0; count], Vec::new());
    let mut expiring = vec![Vec::new(); code.body.len()];
    let permanent = code.prologue.iter_mut().map(|step| (None, step));
    for (position, step) in
        permanent.chain(code.body.iter_mut().enumerate().map(|(at, step)| (Some(at), step)))
    {
        step.reads.iter_mut().for_each(|register| *register = assigned[*register]);
        for register in &mut step.writes {
            let physical = free.pop().unwrap_or_else(|| {
                code.registers += 1;
                code.registers - 1
            });
            if position.is_some() {
                expiring[last_use[*register]].push(physical);
            }
            (assigned[*register], *register) = (physical, physical);
        }
        if let Some(position) = position {
            free.append(&mut expiring[position]);
        }
    }
}

//! The sweep back through a loop.

use super::Reverse;
use super::outline::Record;
use super::roles::Role;
use super::turns::most_in_workgroup;
use crate::Result;
use crate::ir::{Builder, Construct, Control, Pure, Unroll, Value, Values, Variable};
use crate::transform::rewrite::Renaming;

impl Reverse<'_> {
    pub(super) fn sweep_loop(
        &mut self,
        names: &mut Renaming,
        b: &mut Builder,
        construct: &Construct,
        initial: &[Value],
    ) -> Result<()> {
        let last = self.records[&Record::Count(construct.label)].get(b);
        // The gradients of the parameters of the next iteration, and in the end of the first.
        let carried = self.gradients_for(b, &construct.values);
        self.arriving[construct.label.index()].clone_from(&carried);
        match self.outline.plan(construct.label).is_rerun {
            true => self.rerun(names, b, construct, initial, last, &carried)?,
            false => self.unwind(names, b, construct, last, &carried)?,
        }
        self.pass_back(b, &carried, construct.operands());
        Ok(())
    }

    fn sweep_iteration(
        &mut self,
        names: &mut Renaming,
        b: &mut Builder,
        construct: &Construct,
    ) -> Result<Values> {
        let body = &construct.regions[0];
        self.declare_adjoints(b, &construct.values);
        self.sweep(names, b, &body.statements, body.jump.as_ref())?;
        Ok(construct.values.iter().map(|&parameter| self.adjoint(b, parameter)).collect())
    }

    /// From the last iteration to the first, with the tape.
    fn unwind(
        &mut self,
        names: &mut Renaming,
        b: &mut Builder,
        construct: &Construct,
        last: Value,
        carried: &[Option<Variable>],
    ) -> Result<()> {
        // Invocations that ran an iteration together must go back through it together.
        let cooperates = self.outline.contents[construct.label.index()].cooperates;
        let start = if cooperates { most_in_workgroup(b, last) } else { last };
        let end = b.open_block();
        let (again, number) = b.open(Control::Loop(Values::from_slice(&[start]), Unroll::Freely));
        let number = number[0];
        let takes_part = if cooperates { b.pure(Pure::Le, &[number, last]) } else { b.bool(true) };
        let iteration = b.open_if(takes_part);
        names.bind(&construct.values, &self.parameters_at(names, b, construct, number));
        for (variable, gradient) in carried.iter().zip(self.sweep_iteration(names, b, construct)?) {
            variable.inspect(|variable| variable.set(b, gradient));
        }
        b.close_if(iteration);

        let is_first = b.with(Pure::Eq, number, 0.0);
        b.jump_if(is_first, end, &[]);
        let popping = b.open_if(takes_part);
        self.pop(b, construct.label);
        b.close_if(popping);
        let earlier = b.with(Pure::Sub, number, 1.0);
        b.jump(again, &[earlier]);
        b.close();
        b.close();
        Ok(())
    }

    /// First the last iteration, whose exit gives the accumulators their gradients, and then the others in their own order.
    fn rerun(
        &mut self,
        names: &mut Renaming,
        b: &mut Builder,
        construct: &Construct,
        initial: &[Value],
        last: Value,
        carried: &[Option<Variable>],
    ) -> Result<()> {
        let roles = &self.outline.plan(construct.label).roles;
        for (arriving, role) in self.arriving[construct.label.index()].iter_mut().zip(roles) {
            arriving.take_if(|_| matches!(role, Role::Stepped(_)));
        }
        // The gradient of each step: the parameter of iteration `n` holds it `n` times.
        let of_steps = self.gradients_for(b, &construct.values);
        let mut start = Values::from_slice(&[b.u32(0), last]);
        start.extend(self.parameters_at(names, b, construct, last));
        let end = b.open_block();
        let (again, state) = b.open(Control::Loop(start, Unroll::Freely));
        let (done, number) = (state[0], state[1]);
        names.bind(&construct.values, &state[2..]);
        let next = self.run_iteration(names, b, construct);
        for (position, gradient) in self.sweep_iteration(names, b, construct)?.into_iter().enumerate() {
            let Some((carried, of_step)) = carried[position].zip(of_steps[position]) else { continue };
            if let Role::Stepped(_) = roles[position] {
                carried.update(b, Pure::Add, gradient);
                let operands = [b.pure(Pure::Convert(b.ty(gradient)), &[number]), gradient, of_step.get(b)];
                let (sum, is_first) = (b.pure(Pure::Fma, &operands), b.with(Pure::Eq, number, 0.0));
                let sum = b.select(is_first, operands[2], sum);
                of_step.set(b, sum);
            } else {
                carried.set(b, gradient);
            }
        }
        let is_over = b.pure(Pure::Eq, &[done, last]);
        b.jump_if(is_over, end, &[]);
        let restarts = b.with(Pure::Eq, done, 0.0);
        let mut state = Values::from_slice(&[b.with(Pure::Add, done, 1.0), done]);
        state.extend(initial.iter().zip(next).map(|(&first, next)| b.select(restarts, first, next)));
        b.jump(again, &state);
        b.close();
        b.close();

        names.bind(&construct.values, initial);
        self.adjoints_of_steps(names, b, construct, &of_steps);
        Ok(())
    }

    fn adjoints_of_steps(
        &self,
        names: &Renaming,
        b: &mut Builder,
        construct: &Construct,
        gradients: &[Option<Variable>],
    ) {
        let roles = &self.outline.plan(construct.label).roles;
        for ((role, gradient), &parameter) in roles.iter().zip(gradients).zip(&construct.values) {
            let (Role::Stepped(step), Some(gradient)) = (role, gradient) else { continue };
            let (operands, gradient) = (names.all(b, &step.operands), gradient.get(b));
            let result = b.constant(b.ty(gradient), 0);
            for partial in self.subject.partials(b, step, &operands, &[result]) {
                if partial.operand != parameter {
                    self.add(b, partial.operand, partial.factor, gradient);
                }
            }
        }
    }
}

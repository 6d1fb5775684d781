//! `autoinc()`, as a function of its occurrence and of the instance of its rule.

use whycert_certs::datalog::{Function, Literal, Rule, Term, Variable};

use super::{COUNTER, rules};
use crate::datalog::assemble::Assembly;
use crate::datalog::fault::{Fault, fault};
use crate::datalog::lower::order;
use crate::datalog::strata::Strata;

impl Assembly<'_> {
    /// Gives each `autoinc()` its arguments, and returns how many those are.
    pub(super) fn number_counters(
        &mut self,
        strata: &Strata,
        has_any: bool,
    ) -> Result<usize, Fault> {
        if !has_any {
            return Ok(0);
        }
        let mut all = std::mem::take(&mut self.program.rules);
        let is_counter = |literal: &Literal| {
            matches!(literal, Literal::Compute { function: Function::Chosen, arguments, .. }
                if self.names_table(arguments[0], COUNTER))
        };
        let mut calls = Vec::new();
        for rule in all.iter_mut().filter(|rule| rule.body.iter().any(is_counter)) {
            if strata.is_recursive(rule) {
                let at = self.start_of(self.statements[rule.clause]);
                return fault(at, "`autoinc` cannot be used in a recursive rule");
            }
            let instance = instance(rule, &is_counter);
            for literal in rule.body.iter_mut().filter(|it| is_counter(it)) {
                let Literal::Compute { arguments, .. } = literal else { continue };
                arguments[1] = rules::number(calls.len() as i64);
                arguments.extend(instance.iter().copied().map(Term::Variable));
                calls.push(arguments);
            }
        }
        let longest = calls.iter().map(|it| it.len()).max().unwrap_or(1);
        calls.into_iter().for_each(|it| it.resize(longest, rules::number(0)));
        self.program.rules = all;
        Ok(longest - 1)
    }
}

/// The variables that tell the rule's instances apart. What needs a counter moves to the body's end.
///
/// Soufflé loops over an atom if it binds something that the head needs, and otherwise only tests
/// that it has a row. So `a(autoinc(), x) :- b(x, _), c(x, _)` draws a number for each row of `b`.
fn instance(rule: &mut Rule, is_counter: &dyn Fn(&Literal) -> bool) -> Vec<Variable> {
    let width = (rule.variables + rule.locals) as usize;
    let (mut is_bound, mut is_late, mut is_needed) =
        (vec![false; width], vec![false; width], vec![false; width]);
    let (mut early, mut late, mut bindings) = (Vec::new(), Vec::new(), Vec::new());
    for mut literal in rule.body.drain(..) {
        let mut used = Vec::new();
        order::each_variable(std::slice::from_mut(&mut literal), &mut |it| used.push(*it as usize));
        let mut bound: Vec<_> = order::outputs(&literal).map(|it| it as usize).collect();
        bound.retain(|&it| !std::mem::replace(&mut is_bound[it], true));
        if is_counter(&literal) || used.iter().any(|&it| is_late[it]) {
            bound.iter().for_each(|&it| is_late[it] = true);
            late.push(literal);
        } else {
            early.push(literal);
        }
        bindings.push((bound, used));
    }
    rule.body = [early, late].concat();

    order::each_in_terms(&mut rule.head.terms, &mut |it| is_needed[*it as usize] = true);
    for (bound, used) in bindings.iter().rev() {
        if bound.iter().any(|&it| is_needed[it]) {
            used.iter().for_each(|&it| is_needed[it] = true);
        }
    }
    let bound = bindings.into_iter().flat_map(|it| it.0);
    bound.filter(|&it| is_needed[it] && !is_late[it]).map(|it| it as Variable).collect()
}

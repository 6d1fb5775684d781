//! Why not, where the facts are too many to derive: a transitive relation is then searched one
//! link at a time, and the account is put back in the user's rules.

use whycert_certs::datalog::{Program, Questions, RelationId, Rewritten, Role};
use whycert_certs::{AxiomId, GoalId};

use super::widening::{atoms, in_rounds};
use super::{End, Lookalike, Node, Subject, WhyNot};
use crate::datalog::matcher::Pattern;
use crate::datalog::rewriting;
use crate::{Budget, Error};

/// Why each of these goals has no instance that is true or undefined, which must be so.
pub fn afresh(
    program: &Program,
    questions: &Questions,
    goals: &[GoalId],
    budget: &Budget,
) -> Result<Vec<Option<WhyNot>>, Error> {
    if goals.is_empty() {
        return Ok(Vec::new());
    }
    let Some(new) = rewriting::linear(program, questions, &atoms(questions, goals)) else {
        return in_rounds(program, questions, goals, &[], budget);
    };
    let closures = Vec::from_iter(new.copies.iter().map(|it| it.1));
    let mut accounts = in_rounds(&new.program, questions, goals, &closures, budget)?;
    accounts.iter_mut().flatten().for_each(|it| restore(&new, it));
    Ok(accounts)
}

/// Links become facts of their relation, and the steps from the one to the other go.
fn restore(new: &Rewritten, account: &mut WhyNot) {
    let own = |relation| new.copies.iter().find(|it| it.0 == relation).map_or(relation, |it| it.1);
    let rename = |it: &mut Pattern| it.relation = own(it.relation);
    let first_axioms = new.program.first_axioms();
    let renumber = |axiom: &mut AxiomId| {
        let relation = RelationId::from_index(first_axioms.partition_point(|it| it <= axiom) - 1);
        *axiom = first_axioms[own(relation)].plus(axiom.since(first_axioms[relation]));
    };
    let (mut nodes, mut positions) = (Vec::<Node>::new(), Vec::<usize>::new());
    for mut node in std::mem::take(&mut account.nodes) {
        if let Subject::Lacks(it) | Subject::Holds(it) = &mut node.subject {
            rename(it);
        }
        if let Some(End::Given(axiom) | End::NotGiven(Some(Lookalike { axiom, .. }))) =
            &mut node.end
        {
            renumber(axiom);
        }
        if let Some(via) = &mut node.via {
            let (parent, (rule, role)) = (positions[via.parent], new.origins[via.rule]);
            (via.parent, via.rule) = (parent, rule);
            if role == Role::Copy {
                nodes[parent].end = node.end.or(nodes[parent].end.take());
                positions.push(parent);
                continue;
            }
        }
        positions.push(nodes.len());
        nodes.push(node);
    }
    for cause in std::mem::take(&mut account.causes).into_iter().map(|it| positions[it]) {
        let subject = &nodes[cause].subject;
        let is_named = account.causes.iter().any(|&it| nodes[it].subject == *subject);
        account.causes.extend((!is_named || *subject == Subject::Condition).then_some(cause));
    }
    account.cut_off.iter_mut().for_each(rename);
    account.nodes = nodes;
}

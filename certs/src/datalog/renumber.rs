//! Parts of a program, and the ids in a rule.

use super::{Literal, Program, Relation, RelationId, Rows, Rule, Term, Value, Variable};
use crate::AxiomId;

impl Program {
    /// The program with only these of its axioms, which ascend. Axiom `i` of the result is
    /// `axioms[i]`. Relations and constants keep their ids.
    pub fn excerpt(&self, axioms: &[AxiomId]) -> Program {
        let below = |end: AxiomId| axioms.partition_point(|&axiom| axiom < end);
        let rules = self.rules.iter().filter_map(|rule| {
            Some(Rule {
                clause: AxiomId::from_index(axioms.binary_search(&rule.clause).ok()?),
                ..rule.clone()
            })
        });
        let relations = self.relations.iter().zip(self.first_axioms()).map(|(relation, first)| {
            let Relation { name, arity, given } = relation;
            let own = &axioms[below(first)..below(first.plus(given.count))];
            let cells = own.iter().flat_map(|axiom| given.row(axiom.since(first), *arity as usize));
            let given = Rows { count: own.len() as u32, cells: cells.copied().collect() };
            Relation { name: name.clone(), arity: *arity, given }
        });
        Program {
            arithmetic: self.arithmetic,
            constants: self.constants.clone(),
            relations: relations.collect(),
            clauses: below(AxiomId(self.clauses)) as u32,
            rules: rules.collect(),
            choices: self.choices.clone(),
        }
    }
}

impl Literal {
    /// The terms that it shares with the rest of its body.
    pub fn outer_terms(&self) -> impl Iterator<Item = Term> {
        let (terms, inputs, others): (&[Term], &[Variable], _) = match *self {
            Literal::Holds(ref atom) | Literal::Lacks(ref atom) => (&atom.terms, &[], [None; 2]),
            Literal::Equal(a, b) | Literal::Test(_, a, b) => (&[], &[], [Some(a), Some(b)]),
            Literal::Compute { ref arguments, result, .. } => {
                (arguments, &[], [Some(result), None])
            }
            Literal::Aggregate(ref it) => (&[], &it.inputs, [Some(it.result), None]),
        };
        let inputs = inputs.iter().map(|&it| Term::Variable(it));
        terms.iter().copied().chain(inputs).chain(others.into_iter().flatten())
    }
}

impl Rule {
    /// Visits each relation and each value that the rule names, to read it or to renumber it.
    pub fn each_id(
        &mut self,
        relation: &mut dyn FnMut(&mut RelationId),
        value: &mut dyn FnMut(&mut Value),
    ) {
        let (mut terms, mut literals) =
            (Vec::from_iter(&mut self.head.terms), Vec::from_iter(&mut self.body));
        relation(&mut self.head.relation);
        while let Some(literal) = literals.pop() {
            match literal {
                Literal::Holds(atom) | Literal::Lacks(atom) => {
                    relation(&mut atom.relation);
                    terms.extend(&mut atom.terms);
                }
                Literal::Equal(left, right) | Literal::Test(_, left, right) => {
                    terms.extend([left, right])
                }
                Literal::Compute { arguments, result, .. } => {
                    terms.extend(arguments.iter_mut().chain([result]))
                }
                Literal::Aggregate(it) => {
                    terms.extend([&mut it.value, &mut it.result]);
                    literals.extend(&mut it.body);
                }
            }
        }
        for term in terms {
            if let Term::Value(it) = term {
                value(it);
            }
        }
    }
}

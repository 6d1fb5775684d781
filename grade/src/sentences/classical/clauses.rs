//! Statements as ground clauses, and what the kernel finds to follow from such clauses.

use std::collections::BTreeSet;

use whycert_engine::view::Derivation;
use whycert_kernel::Statement::{Entailed, NotEntailed};
use whycert_syntax::Document;

use crate::english::{Literal, NameId, Statement};
use crate::sentences::rules::{self, Row};
use crate::ungraded::Result;
use crate::{Outcome, Settings};

/// One of these facts is true. Ascending.
pub type Clause = Vec<Row>;

pub fn clause(rows: impl IntoIterator<Item = Row>) -> Clause {
    BTreeSet::from_iter(rows).into_iter().collect()
}

/// Turns statements into clauses, up to a limit on them all.
pub struct Grounder {
    entities: Vec<NameId>,
    literals_left: usize,
}

impl Grounder {
    pub fn new(named: &[NameId]) -> Grounder {
        // A rule is also about those whom the task does not name.
        Grounder { entities: [named, &[NameId::MAX]].concat(), literals_left: 20_000 }
    }

    /// The clauses that together say what the statement does. None past the limit.
    pub fn clauses(&mut self, statement: &Statement) -> Option<Vec<Clause>> {
        fn groups(literals: &[Literal], is_each_apart: bool) -> Vec<&[Literal]> {
            if is_each_apart { literals.chunks(1).collect() } else { vec![literals] }
        }
        let (base, variables) = (self.entities.len(), rules::variables(statement.literals()));
        let (bodies, heads) = (
            groups(&statement.body, statement.is_any_body),
            groups(&statement.head, !statement.is_any_head),
        );
        let mut clauses = Vec::new();
        for instance in 0..base.checked_pow(variables.into())? {
            let digits = (0..variables).map(|place| instance / base.pow(place.into()) % base);
            let binding = Vec::from_iter(digits.map(|it| self.entities[it]));
            for (body, head) in bodies.iter().flat_map(|&it| heads.iter().map(move |&h| (it, h))) {
                self.literals_left = self.literals_left.checked_sub(body.len() + head.len())?;
                let literals = body.iter().map(|it| it.opposite()).chain(head.iter().copied());
                clauses.push(clause(literals.map(|it| rules::row(it, &binding))));
            }
        }
        Some(clauses)
    }
}

/// That a clause follows from some others.
pub struct Sequent {
    pub premises: Vec<Clause>,
    pub conclusion: Clause,
}

impl From<&Clause> for Sequent {
    fn from(conclusion: &Clause) -> Sequent {
        Sequent { premises: Vec::new(), conclusion: conclusion.clone() }
    }
}

/// For each sequent that holds, given the axioms: how many of those our proof uses.
///
/// Each fact becomes a class, so that OWL 2 DL's prover and evidence serve for propositional logic.
pub fn entailed(
    axioms: &[Clause],
    sequents: &[Sequent],
    settings: &Settings,
) -> Result<Vec<Option<u32>>> {
    if sequents.is_empty() {
        return Ok(Vec::new());
    }
    let asked = sequents.iter().flat_map(|it| it.premises.iter().chain([&it.conclusion]));
    let classes = BTreeSet::from_iter(asked.flatten().map(|&it| class(it)));
    let declarations = classes.iter().map(|it| format!("Declaration(Class({it}))\n"));
    let axioms = axioms.iter().map(|it| format!("SubClassOf(owl:Thing {})\n", union(it)));
    let text: String = declarations.chain(axioms).collect();
    let text = format!("Prefix(:=<urn:whycert:>) Ontology(\n{text})");
    let document = Document::parse(&text, "sentences.ofn".as_ref())?;
    let goals = Vec::from_iter(sequents.iter().map(|Sequent { premises, conclusion }| {
        let premises = join("ObjectIntersectionOf", "owl:Thing", premises.iter().map(union));
        format!("SubClassOf({premises} {})", union(conclusion))
    }));
    let goals = Vec::from_iter(goals.iter().map(|it| &**it));
    let checked = settings.reasoner(&document).prove(&goals)?;
    let (mut found, derivation) = (vec![None; goals.len()], Derivation::of(&checked));
    for (position, outcome) in checked.verified.outcomes().iter().enumerate() {
        match outcome.as_ref().map(|it| &it.statement) {
            _ if !checked.verdict(position).is_verified() => {}
            Ok(&Entailed(goal)) => {
                found[goal as usize] = Some(Some(derivation.proof(goal).axioms.len() as u32));
            }
            Ok(&NotEntailed(goal)) => found[goal as usize] = Some(None),
            _ => {}
        }
    }
    let unsettled = || Outcome::OverBudget.because("the cases are too many to go through");
    found.into_iter().collect::<Option<_>>().ok_or_else(unsettled)
}

fn class([predicate, subject, object]: Row) -> String {
    format!(":p{}_{subject}_{object}", predicate / 2)
}

fn union(clause: &Clause) -> String {
    let literal = |&row: &Row| match rules::is_negated(row) {
        true => format!("ObjectComplementOf({})", class(row)),
        false => class(row),
    };
    join("ObjectUnionOf", "owl:Nothing", clause.iter().map(literal))
}

fn join(operator: &str, of_none: &str, operands: impl Iterator<Item = String>) -> String {
    match &Vec::from_iter(operands)[..] {
        [] => of_none.into(),
        [only] => only.clone(),
        several => format!("{operator}({})", several.join(" ")),
    }
}

//! Small ontologies in DL form, and their meaning in finite interpretations.

use whycert_certs::dl::{
    Atom, Axioms, Concept, ConceptId, Edge, Evidence, Expression, Goal, Instance, LITERAL, Law,
    Literal, Model, Node, Ontology, Part, Role, Sort, THING, Term,
};
use whycert_certs::el::PartId;
use whycert_certs::{AxiomId, Certificate, Claim, Questions, Theory, el};
use whycert_kernel::{Cause, Checker, Failure, Options, Verified};

pub const ANY: Expression = Expression::of(THING);
pub const NONE: Expression = Expression::of(ConceptId(1));
pub const A: Expression = Expression::of(ConceptId(3));
pub const B: Expression = Expression::of(ConceptId(4));
/// A named individual, and one that is not.
pub const ANN: Expression = Expression::of(ConceptId(5));
pub const BLANK: Expression = Expression::of(ConceptId(6));
/// A set of one value.
pub const ONE: Expression = Expression::of(ConceptId(7));
pub const CUSTOM: Expression = Expression::of(ConceptId(8));
pub const R: Role = Role(0);
pub const S: Role = Role(2);
pub const DATA: Role = Role(4);
pub const X: Term = Term::Variable(0);
pub const Y: Term = Term::Variable(1);

/// Each part is an axiom of its own.
pub struct Case(pub Ontology);

impl Case {
    pub fn new() -> Case {
        use Concept::*;
        let concepts = vec![
            Thing,
            Nothing,
            Literal,
            Class,
            Class,
            Individual,
            Anonymous,
            Values(Some(1)),
            StandIn,
        ];
        let properties = vec![Sort::Object, Sort::Object, Sort::Data];
        let goals = vec![Goal { inclusions: vec![(ANY, ANY)], exact: true }];
        Case(Ontology { concepts, properties, goals, ..Ontology::default() })
    }

    pub fn concept(&mut self, concept: Concept) -> Expression {
        self.0.concepts.push(concept);
        Expression::of(ConceptId::from_index(self.0.concepts.len() - 1))
    }

    pub fn part(&mut self, part: Part) -> PartId {
        let id = PartId::from_index(self.0.parts.len());
        self.0.parts.push((part, Some(AxiomId(id.0))));
        id
    }

    /// Makes this the goal.
    pub fn ask(&mut self, sub: Expression, sup: Expression) {
        self.0.goals[0].inclusions = vec![(sub, sup)];
    }

    pub fn check(&self, claim: Claim, evidence: Evidence) -> Result<Verified, Cause> {
        use el::Concept::{Anonymous, Class, Individual, Literal, Nothing, Thing};
        let core = el::Core {
            concepts: vec![Thing, Nothing, Literal, Class, Class, Individual, Anonymous],
            ..Default::default()
        };
        let axioms = vec![el::Axiom::Partial; self.0.parts.len()];
        let theory = Theory::El(el::Ontology { axioms, core, ..Default::default() });
        let inclusions = vec![(el::THING, el::NOTHING)];
        let goals = vec![el::Goal { text: "goal".into(), inclusions, exact: false }];
        let questions = Questions::El(el::Questions { goals, ..Default::default() });
        let (claims, evidence) = (vec![claim], whycert_certs::Evidence::Dl(evidence));
        let certificate = Certificate {
            theory: theory.digest(),
            goals: questions.texts(),
            claims,
            evidence,
            citations: None,
        };
        let checker = Checker::new(&theory, Options::default()).unwrap();
        checker.pose(&questions).unwrap().check_with(Some(&self.0), certificate).map_err(
            |failure| match failure {
                Failure::Rejected(rejection) => rejection.cause,
                Failure::Undecided(limit) => panic!("{limit:?}"),
            },
        )
    }

    /// Checks the evidence under a claim that needs none of it.
    pub fn accepts(&self, evidence: Evidence) -> Result<(), Cause> {
        self.check(Claim::Classification { witnesses: vec![el::Witness::Open; 4] }, evidence)
            .map(drop)
    }

    pub fn accepts_model(&self, model: Model) -> Result<(), Cause> {
        self.accepts(Evidence { models: vec![model], ..Evidence::default() })
    }
}

pub fn at(law: Law, terms: &[Term]) -> Instance {
    Instance { law, terms: terms.to_vec() }
}

/// Node 0 gets both individuals, and a node is an object unless it is in `ONE`.
pub fn graph(
    fixed: Node,
    names: &[&[Expression]],
    edges: &[(Node, Option<Node>, &[Role])],
) -> Model {
    let listed = |(node, own): (usize, &&[Expression])| {
        let individuals = [ANN, BLANK].into_iter().filter(|_| node == 0);
        let mut all =
            Vec::from_iter(own.iter().copied().chain(individuals).map(Expression::concept));
        all.push(if own.contains(&ONE) { LITERAL } else { THING });
        all.sort_unstable();
        all
    };
    let edges =
        edges.iter().map(|&(from, to, roles)| Edge { from, to, roles: roles.to_vec() }).collect();
    let names = names.iter().enumerate().map(listed).collect();
    Model { axioms: Axioms::ALL, refutes: Vec::new(), fixed, names, edges, automata: Vec::new() }
}

/// A finite interpretation, read by the definitions alone.
#[derive(Debug, Default)]
pub struct World {
    /// The names of each element.
    pub names: Vec<Vec<ConceptId>>,
    /// With no inverse role.
    pub pairs: Vec<(Role, usize, usize)>,
}

impl World {
    pub fn join(&mut self, role: Role, from: usize, to: usize) {
        if !self.joins(role, from, to) {
            self.pairs.push(if role.is_inverse() {
                (role.inverse(), to, from)
            } else {
                (role, from, to)
            });
        }
    }

    pub fn joins(&self, role: Role, from: usize, to: usize) -> bool {
        self.pairs.contains(&(role, from, to)) || self.pairs.contains(&(role.inverse(), to, from))
    }

    /// Adds what the chains call for.
    pub fn close(&mut self, ontology: &Ontology) {
        loop {
            let before = self.pairs.len();
            for (part, _) in &ontology.parts {
                let Part::Chain(links, role) = part else { continue };
                for from in 0..self.names.len() {
                    let step = |ends: Vec<usize>, &link: &Role| {
                        (0..self.names.len())
                            .filter(|&to| ends.iter().any(|&it| self.joins(link, it, to)))
                            .collect()
                    };
                    links
                        .iter()
                        .fold(vec![from], step)
                        .into_iter()
                        .for_each(|to| self.join(*role, from, to));
                }
            }
            if self.pairs.len() == before {
                return;
            }
        }
    }

    pub fn successors(
        &self,
        ontology: &Ontology,
        element: usize,
        role: Role,
        filler: Expression,
    ) -> Vec<usize> {
        (0..self.names.len())
            .filter(|&it| self.joins(role, element, it) && self.has(ontology, filler, it))
            .collect()
    }

    pub fn has(&self, ontology: &Ontology, expression: Expression, element: usize) -> bool {
        let is_in = match &ontology.concepts[expression.concept()] {
            Concept::And(members) => members.iter().all(|&it| self.has(ontology, it, element)),
            &Concept::AtLeast(count, role, filler) => {
                self.successors(ontology, element, role, filler).len() >= count as usize
            }
            Concept::HasSelf(role) => self.joins(*role, element, element),
            _ => self.names[element].contains(&expression.concept()),
        };
        is_in != expression.is_complement()
    }

    pub fn element(&self, nominal: ConceptId) -> usize {
        self.names.iter().position(|it| it.contains(&nominal)).unwrap()
    }

    pub fn is_true(
        &self,
        ontology: &Ontology,
        literal: Literal,
        value: impl Fn(Term) -> usize,
    ) -> bool {
        let [one, other] = literal.terms().map(value);
        literal.holds
            == match literal.atom {
                Atom::In(concept, _) => self.has(ontology, Expression::of(concept), one),
                Atom::Edge(role, ..) => self.joins(role, one, other),
                Atom::Same(..) => one == other,
            }
    }

    /// The chains have been closed.
    pub fn satisfies(&self, ontology: &Ontology) -> bool {
        let all = || 0..self.names.len();
        let count = |members: &[Expression], element| {
            members.iter().filter(|&&it| self.has(ontology, it, element)).count()
        };
        ontology.parts.iter().all(|(part, _)| match part {
            Part::Cover(members) => all().all(|it| count(members, it) > 0),
            Part::Disjoint(members) => all().all(|it| count(members, it) < 2),
            Part::Chain(..) => true,
            Part::DisjointRoles(members) => all().all(|from| {
                all().all(|to| members.iter().filter(|&&it| self.joins(it, from, to)).count() < 2)
            }),
            // There is one named individual.
            Part::Rule(_, clause) => {
                let value = |term| {
                    self.element(if let Term::Nominal(it) = term { it } else { ANN.concept() })
                };
                clause.iter().any(|&it| self.is_true(ontology, it, value))
            }
        })
    }
}

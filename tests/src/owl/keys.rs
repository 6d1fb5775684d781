//! Ontologies in which a key makes two individuals the same, and its premises must be inferred.
//!
//! Each premise is asserted, or follows from others that are made in the same way. So equalities
//! enable each other, in every order, which axioms that are drawn one by one hardly ever do.

use fastrand::Rng;

use super::{Axiom, Case, Expr, Ontology, Role, Term};

const CLASSES: u8 = 4;
const INDIVIDUALS: u8 = 6;
/// `xsd:integer`, and the first literal, which is one.
const INTEGER: Expr = Expr::Datatype(4);
const ONE: Term = Term::Literal(0);

struct Premises {
    rng: Rng,
    axioms: Vec<Axiom>,
}

/// A case whose goal is entailed, if it comes out with 8 to 10 axioms.
pub(super) fn attempt(seed: u64) -> Option<Case> {
    let mut premises = Premises { rng: Rng::with_seed(seed), axioms: Vec::new() };
    let pair = [Term::Named(0), Term::Named(1)];
    premises.by_key(pair, 2);
    let Premises { mut rng, mut axioms } = premises;
    rng.shuffle(&mut axioms);
    (8..=10).contains(&axioms.len()).then(|| Case {
        ontology: Ontology { classes: CLASSES, individuals: INDIVIDUALS, axioms },
        goals: vec![Axiom::Same(pair.into())],
        outside_el: false,
    })
}

impl Premises {
    fn by_key(&mut self, pair: [Term; 2], depth: u8) {
        let (class, (role, shared)) = (self.class(), self.successor());
        self.state(Axiom::Key(class.clone(), vec![role]));
        for individual in pair {
            self.member(individual, class.clone(), depth);
            self.edge(individual, role, shared, depth);
        }
    }

    fn member(&mut self, individual: Term, class: Expr, depth: u8) {
        let (other, between, role) = (self.named(), self.class(), self.role());
        match self.way(depth, 5) {
            0 => self.state(Axiom::Member(class, individual)),
            1 | 2 => {
                self.member(other, class, depth - 1);
                self.same(other, individual, depth - 1);
            }
            3 | 4 => {
                self.edge(individual, role, other, depth - 1);
                self.member(other, between.clone(), depth - 1);
                self.state(Axiom::Sub(Expr::Exists(role, between.into()), class));
            }
            _ => {
                // Two successors, which the functional property merges.
                let value = Expr::Exists(Role::Data(0), INTEGER.into());
                self.member(individual, value, depth - 1);
                self.edge(individual, Role::Data(0), ONE, depth - 1);
                self.state(Axiom::Functional(Role::Data(0)));
                self.state(Axiom::Sub(Expr::HasValue(Role::Data(0), ONE), class));
            }
        }
    }

    fn edge(&mut self, from: Term, role: Role, to: Term, depth: u8) {
        let other = self.named();
        match self.way(depth, 3) {
            0 => self.state(Axiom::Edge(role, from, to)),
            1 => self.member(from, Expr::HasValue(role, to), depth),
            2 if !role.is_data() => {
                self.edge(from, role, other, depth - 1);
                self.same(other, to, depth - 1);
            }
            _ => {
                self.edge(other, role, to, depth - 1);
                self.same(other, from, depth - 1);
            }
        }
    }

    /// Stated in one direction, so that the other takes reasoning.
    fn same(&mut self, one: Term, other: Term, depth: u8) {
        let (nominal, between) = (Expr::OneOf(vec![other]), self.class());
        match self.way(depth, 2) {
            0 => self.state(Axiom::Member(nominal, one)),
            1 => {
                self.member(one, between.clone(), depth - 1);
                self.state(Axiom::Sub(between, nominal));
            }
            _ => self.by_key([one, other], depth - 1),
        }
    }

    /// 0 for an assertion, half the time and always at depth 0; else one of the inferences.
    fn way(&mut self, depth: u8, inferences: u8) -> u8 {
        if depth == 0 || self.rng.bool() { 0 } else { self.rng.u8(1..=inferences) }
    }

    fn state(&mut self, axiom: Axiom) {
        if !self.axioms.contains(&axiom) {
            self.axioms.push(axiom);
        }
    }

    fn successor(&mut self) -> (Role, Term) {
        if self.rng.u8(..4) == 0 { (Role::Data(0), ONE) } else { (self.role(), self.named()) }
    }

    fn class(&mut self) -> Expr {
        Expr::Class(self.rng.u8(..CLASSES))
    }

    /// Seldom one of the goal's, which would make the key needless.
    fn named(&mut self) -> Term {
        let least = if self.rng.u8(..8) == 0 { 0 } else { 2 };
        Term::Named(self.rng.u8(least..INDIVIDUALS))
    }

    fn role(&mut self) -> Role {
        Role::Object(self.rng.u8(..2))
    }
}

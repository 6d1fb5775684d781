//! A program with the goals that are asked of it.

use fastrand::Rng;

use super::{Atom, Clause, Dialect, Fact, Generator, Literal, Model, Negation, Program, Shape};
use super::{Term, evaluate};

/// A program and goals about it.
#[derive(Clone, Debug)]
pub struct Case {
    /// The theory.
    pub program: Program,
    /// What is asked.
    pub goals: Vec<Atom>,
}

const DIALECTS: [Dialect; 3] = [Dialect::Classic, Dialect::Souffle, Dialect::Nemo];

impl Case {
    /// Any program of any dialect.
    pub fn random(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let negation = [Negation::None, Negation::Stratified, Negation::Any, Negation::Any];
        let (dialect, negation) = (DIALECTS[rng.usize(..3)], negation[rng.usize(..4)]);
        Case::of_shape(&mut rng, Shape { dialect, negation, large_numbers: true })
    }

    /// A classic program that may recurse through negation.
    pub fn unstratified(seed: u64) -> Case {
        let shape =
            Shape { dialect: Dialect::Classic, negation: Negation::Any, large_numbers: false };
        Case::of_shape(&mut Rng::with_seed(seed), shape)
    }

    /// A program with negation that clingo can read too.
    pub fn for_clingo(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let dialect = DIALECTS[rng.usize(..2)];
        Case::of_shape(&mut rng, Shape { dialect, negation: Negation::Any, large_numbers: false })
    }

    /// Few enough clauses to try every subset, and the two deepest facts as goals.
    pub fn to_explain(seed: u64, negation: Negation) -> Case {
        let mut rng = Rng::with_seed(seed);
        let dialect = DIALECTS[rng.usize(..3)];
        let shape = Shape { dialect, negation, large_numbers: false };
        let program =
            Generator::new(rng.u64(..), shape).program(rng.usize(4..=5), rng.usize(3..=5));
        let mut facts: Vec<(Fact, u32)> = program.model().depths.into_iter().collect();
        rng.shuffle(&mut facts);
        facts.sort_by_key(|(_, depth)| *depth);
        let goals = facts.into_iter().rev().take(2).map(|(fact, _)| Atom::from(fact)).collect();
        Case { program, goals }
    }

    /// The goals are some derived and some undefined facts, and two atoms of each relation.
    fn of_shape(rng: &mut Rng, shape: Shape) -> Case {
        let mut generator = Generator::new(rng.u64(..), shape);
        let program = generator.program(rng.usize(4..=12), rng.usize(2..=8));
        let Model { depths, undefined } = program.model();
        let derived = depths.into_iter().filter(|(_, depth)| *depth > 0).map(|(fact, _)| fact);
        let facts = [rng.choose_multiple(derived, 3), rng.choose_multiple(undefined, 1)].concat();
        let atoms = (0..program.relations.len()).flat_map(|it| [(it, false), (it, true)]);
        let atoms = atoms.map(|(relation, open)| generator.goal(relation, open));
        let goals = facts.into_iter().map(Atom::from).chain(atoms).collect();
        Case { program, goals }.without_unknown_goals()
    }

    /// Drops the goals about relations that the text does not mention.
    pub fn without_unknown_goals(mut self) -> Case {
        let text = self.program.dialect.program(&self.program);
        self.goals.retain(|goal| text.contains(&format!("r{}", goal.relation)));
        self
    }

    /// Gives the program a goal as a fact, or flips or drops a negation or an inequality.
    pub fn alter(&mut self, rng: &mut Rng) {
        let ground = self.goals.iter().filter(|goal| goal.fact().is_some());
        let clauses = &mut self.program.clauses;
        let bodies = clauses.iter_mut().flat_map(|clause| &mut clause.bodies);
        let is_filter = |it: &Literal| matches!(it, Literal::Lacks(_) | Literal::Compare("!=", ..));
        let filters = bodies.flatten().filter(|literal| is_filter(literal));
        match rng.choose_multiple(filters, 1).pop().filter(|_| rng.u8(..3) != 0) {
            Some(literal) => {
                let one = Term::Value(super::Value::Number(1));
                *literal = match literal.clone() {
                    Literal::Lacks(atom) if rng.bool() => Literal::Holds(atom),
                    _ => Literal::Compare("=", one.clone(), one),
                };
            }
            None => {
                let heads: Vec<Atom> = rng.choose_multiple(ground.cloned(), 1);
                clauses.extend(
                    heads.into_iter().map(|it| Clause { heads: vec![it], bodies: vec![vec![]] }),
                );
            }
        }
    }
}

impl Program {
    /// The well-founded model of all its clauses.
    pub fn model(&self) -> Model {
        evaluate(&self.clauses.iter().collect::<Vec<_>>(), self.dialect)
    }

    /// Whether whycert promises least depths. It does not with recursion through negation, where it
    /// prefers the truest derivation, nor for an aggregate in a head.
    pub fn has_depths(&self) -> bool {
        self.is_stratified() && !self.folds_in_heads()
    }

    fn is_stratified(&self) -> bool {
        let mut strata = vec![0; self.relations.len()];
        // Strata that have not settled after this many rounds never will.
        (0..=strata.len().pow(2)).any(|_| {
            let before = strata.clone();
            for Clause { heads, bodies } in &self.clauses {
                let least = bodies.iter().flatten().map(|literal| match literal {
                    Literal::Holds(atom) => before[atom.relation],
                    Literal::Lacks(atom) => before[atom.relation] + 1,
                    _ => 0,
                });
                let least = least.max().unwrap_or(0);
                heads.iter().for_each(|it| strata[it.relation] = strata[it.relation].max(least));
            }
            strata == before
        })
    }

    /// Whether some head has an aggregate.
    pub fn folds_in_heads(&self) -> bool {
        let heads = self.clauses.iter().flat_map(|clause| &clause.heads);
        heads.flat_map(|head| &head.terms).any(|term| matches!(term, Term::Fold(..)))
    }
}

impl Atom {
    /// The fact that it is, if it has constants alone.
    pub fn fact(&self) -> Option<Fact> {
        let value = |term: &Term| if let Term::Value(value) = term { Some(*value) } else { None };
        Some((self.relation, self.terms.iter().map(value).collect::<Option<_>>()?))
    }
}

impl From<Fact> for Atom {
    fn from((relation, row): Fact) -> Atom {
        Atom { relation, terms: row.into_iter().map(Term::Value).collect() }
    }
}

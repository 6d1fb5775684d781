//! A program with the goals that are asked of it.

use std::sync::LazyLock;

use fastrand::Rng;

use super::{Atom, Clause, Dialect, Fact, Generator, Literal, Model, Negation, Program, Shape};
use super::{Choice, Kind, Term, Value, Word, evaluate, function_rules, parse_goal};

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
        Case::of_shape(&mut rng, Shape { dialect, negation, large_numbers: true, values: None })
    }

    /// A classic program that may recurse through negation.
    pub fn unstratified(seed: u64) -> Case {
        let shape = Shape {
            dialect: Dialect::Classic,
            negation: Negation::Any,
            large_numbers: false,
            values: None,
        };
        Case::of_shape(&mut Rng::with_seed(seed), shape)
    }

    /// A program with negation that clingo can read too.
    pub fn for_clingo(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let dialect = DIALECTS[rng.usize(..2)];
        Case::of_shape(
            &mut rng,
            Shape { dialect, negation: Negation::Any, large_numbers: false, values: None },
        )
    }

    /// Few enough clauses to try every subset, and the two deepest facts as goals.
    pub fn to_explain(seed: u64, negation: Negation) -> Case {
        let mut rng = Rng::with_seed(seed);
        let dialect = DIALECTS[rng.usize(..3)];
        Case::small(&mut rng, Shape { dialect, negation, large_numbers: false, values: None })
    }

    /// A program of Soufflé's or Nemo's with any of their values.
    pub fn with_values(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let shape = shape_of_values(&mut rng, Negation::Stratified);
        Case::of_shape(&mut rng, shape)
    }

    /// The same, as small as [`Case::to_explain`].
    pub fn values_to_explain(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let shape = shape_of_values(&mut rng, Negation::None);
        Case::small(&mut rng, shape)
    }

    /// One function or fold at many arguments, and a fact of the result. The seeds take them in turn.
    pub fn of_function(seed: u64) -> Case {
        static RULES: LazyLock<Vec<Program>> = LazyLock::new(function_rules);
        let (mut rng, rule) = (Rng::with_seed(seed), RULES[seed as usize % RULES.len()].clone());
        let (program, _) = rule.with_arguments(&mut rng);
        let results = program.model().depths.into_keys().filter(|it| it.0 == 1);
        Case { goals: rng.choose_multiple(results.map(Atom::from), 1), program }
    }

    /// A program of Soufflé's in which a `choice-domain` or a subsumption leaves something out.
    pub fn with_choice(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let values = rng.bool().then(|| Word::ALL[rng.usize(..4)]);
        let (dialect, negation) = (Dialect::Souffle, Negation::Stratified);
        let shape = Shape { dialect, negation, large_numbers: false, values };
        let (subsumes, recurses) = (rng.bool(), rng.bool());
        loop {
            let mut case = Case::of_shape(&mut rng, shape);
            let (program, all) = (case.program.clone(), case.program.model().depths);
            for (relation, kinds) in program.relations.iter().enumerate() {
                let count = all.keys().filter(|it| it.0 == relation).count();
                if !(2..=5).contains(&count) || (recurses && !program.reads(relation, relation)) {
                    continue;
                }
                let is_number =
                    |at: &usize| [Kind::Number, Kind::Unsigned, Kind::Float].contains(&kinds[*at]);
                let least = (0..kinds.len()).rfind(is_number).filter(|_| subsumes);
                let key = |_| {
                    Vec::from_iter((0..kinds.len()).filter(|it| least != Some(*it) && rng.bool()))
                };
                let mut keys = Vec::from_iter((0..2 - usize::from(subsumes)).map(key));
                keys.retain(|it| subsumes || !it.is_empty());
                if keys.is_empty()
                    || (subsumes && (least.is_none() || program.shares_recursion(relation)))
                {
                    continue;
                }
                case.program.choice = Some(Choice { relation, keys, least });
                if case
                    .program
                    .outcomes()
                    .is_some_and(|it| it.iter().any(|it| !it.depths.keys().eq(all.keys())))
                {
                    return case;
                }
            }
        }
    }

    fn small(rng: &mut Rng, shape: Shape) -> Case {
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
        let Model { depths, undefined, .. } = program.model();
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
                let one = Term::Value(Value::Number(1));
                *literal = match literal.clone() {
                    Literal::Lacks(atom) if rng.bool() => Literal::Holds(atom),
                    _ => Literal::Compare("=", one.clone(), one),
                };
            }
            None => {
                let heads: Vec<Atom> = rng.choose_multiple(ground.cloned(), 1);
                clauses.extend(heads.into_iter().map(Clause::from));
            }
        }
    }
}

fn shape_of_values(rng: &mut Rng, negation: Negation) -> Shape {
    let (dialect, word) = match rng.u8(..4) {
        0 => (Dialect::Nemo, Dialect::Nemo.word()),
        _ => (Dialect::Souffle, Word::ALL[rng.usize(..4)]),
    };
    Shape { dialect, negation, large_numbers: true, values: Some(word) }
}

impl Program {
    /// The well-founded model of all its clauses, without its choice.
    pub fn model(&self) -> Model {
        self.evaluate(&self.clauses.iter().collect::<Vec<_>>())
    }

    /// That of these clauses instead.
    pub fn evaluate(&self, clauses: &[&Clause]) -> Model {
        evaluate(clauses, self.dialect, self.values)
    }

    /// How its integers behave.
    pub fn word(&self) -> Word {
        self.values.unwrap_or(self.dialect.word())
    }

    /// Reads a goal about it, if the tree can hold that.
    pub fn goal(&self, text: &str) -> Option<Atom> {
        let mut atom = parse_goal(text, self.dialect, self.word())?;
        for (term, kind) in atom.terms.iter_mut().zip(self.relations.get(atom.relation)?) {
            if let Term::Value(value) = term {
                *value = value.clone().within(*kind);
            }
        }
        Some(atom)
    }

    /// Whether whycert promises least depths. It does not with recursion through negation, where it
    /// prefers the truest derivation, nor for an aggregate in a head or with a choice.
    pub fn has_depths(&self) -> bool {
        self.is_stratified() && !self.folds_in_heads() && self.choice.is_none()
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
        let value =
            |term: &Term| if let Term::Value(value) = term { Some(value.clone()) } else { None };
        Some((self.relation, self.terms.iter().map(value).collect::<Option<_>>()?))
    }
}

impl From<Fact> for Atom {
    fn from((relation, row): Fact) -> Atom {
        Atom { relation, terms: row.into_iter().map(Term::Value).collect() }
    }
}

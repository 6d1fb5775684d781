//! A made-up theory of routes that look alike.
//!
//! A route is a chain of rules from a fact about one subject to an end. The subject in question has
//! several routes, and the goal is the end of several, so that only following a whole route tells
//! which of them matters. For a label there are two or three sides, whose routes end in the goal,
//! its opposite or something else. Twins deal the sides to the subjects in turn.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::{Notation, Recipe};
use crate::Kind;

/// The least length of a route in a ranking, so that the goal's place in it gives nothing away.
const RANKED_LENGTH: u32 = 5;
/// In Datalog a ranking's candidates are subjects, so each route has this many.
const RANKED_SUBJECTS: usize = 3;

/// Something that a subject may be, or do to an object.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Property {
    pub word: String,
    pub object: Option<String>,
    pub is_negated: bool,
}

#[derive(Clone)]
pub(super) enum Sentence {
    /// Of the subject that is dealt this side or, past the sides, of the one at this position.
    Fact { side: usize, property: Property },
    /// Of the body, all but `link` holds of every side. `style` picks among the ways to word it.
    Rule { link: Property, body: Vec<Property>, head: Property, style: u8 },
}

pub(super) struct Puzzle {
    /// The first is the one asked about.
    pub subjects: Vec<String>,
    /// In random order.
    pub sentences: Vec<Sentence>,
    pub goal: Property,
    /// By side: a proof of its end, with a fact for each conclusion.
    pub proofs: Vec<Vec<Sentence>>,
}

struct Builder<'a> {
    recipe: &'a Recipe,
    rng: &'a mut Rng,
    used: FxHashSet<String>,
    object: String,
    subjects: usize,
    sentences: Vec<Sentence>,
    /// Every property on a route.
    reached: Vec<Property>,
    /// For each rule on a route, its premises but the first.
    further: Vec<Vec<Property>>,
}

impl Builder<'_> {
    /// Two syllables that no other word of the puzzle starts with.
    fn stem(&mut self) -> String {
        const ONSETS: [&str; 19] = [
            "b", "bl", "d", "dr", "f", "fl", "g", "gl", "k", "kr", "m", "p", "pl", "sk", "sn",
            "tr", "v", "z", "br",
        ];
        const VOWELS: [&str; 5] = ["a", "e", "i", "o", "u"];
        const MIDDLES: [&str; 8] = ["lb", "lv", "mb", "nd", "rb", "rg", "sk", "zz"];
        const CODAS: [&str; 9] = ["b", "d", "g", "k", "l", "m", "n", "p", "t"];
        loop {
            let parts = [&ONSETS[..], &VOWELS, &MIDDLES, &VOWELS, &CODAS];
            let stem: String = parts.iter().map(|it| it[self.rng.usize(..it.len())]).collect();
            if self.used.insert(stem.clone()) {
                return stem;
            }
        }
    }

    fn attribute(&mut self) -> Property {
        let word = self.stem() + ["ish", "ful", "ous", "ic"][self.rng.usize(..4)];
        Property { word, object: None, is_negated: false }
    }

    fn property(&mut self) -> Property {
        match self.rng.u8(..4) {
            0 => Property {
                word: self.stem() + "s",
                object: Some(self.object.clone()),
                is_negated: false,
            },
            _ => self.attribute(),
        }
    }

    fn subject(&mut self) -> usize {
        self.subjects += 1;
        self.subjects - 1
    }

    fn rule(&mut self, link: Property, others: &[Property], head: Property) -> Sentence {
        let mut body = [std::slice::from_ref(&link), others].concat();
        self.rng.shuffle(&mut body);
        Sentence::Rule { link, body, head, style: self.rng.u8(..) }
    }

    /// Adds a route of so many rules for some subjects, and returns the first one's proof of its end.
    fn route(&mut self, owners: &[usize], length: u32, end: Property) -> Vec<Sentence> {
        let mut route: Vec<_> = (0..length).map(|_| self.property()).collect();
        route.push(end);
        self.give(owners.iter().copied(), &route[0]);
        self.reached.push(route[0].clone());
        let first = Sentence::Fact { side: owners[0], property: route[0].clone() };
        [vec![first], self.chain(owners, route)].concat()
    }

    fn chain(&mut self, owners: &[usize], route: Vec<Property>) -> Vec<Sentence> {
        let (sides, mut proof) = (self.recipe.twins(), Vec::new());
        let fact =
            |property: &Property| Sentence::Fact { side: owners[0], property: property.clone() };
        for link in route.windows(2) {
            let others: Vec<_> = (1..self.recipe.width).map(|_| self.property()).collect();
            // A rule's further premises hold of every side, so they give no route away.
            let holders = (0..sides).chain(owners.iter().copied().filter(|&it| it >= sides));
            others.iter().for_each(|it| self.give(holders.clone(), it));
            let rule = self.rule(link[0].clone(), &others, link[1].clone());
            self.sentences.push(rule.clone());
            proof.extend(others.iter().map(fact).chain([rule, fact(&link[1])]));
            self.further.push(others);
        }
        self.reached.extend(route.into_iter().skip(1));
        proof
    }

    fn give(&mut self, sides: impl Iterator<Item = usize>, property: &Property) {
        self.sentences
            .extend(sides.map(|side| Sentence::Fact { side, property: property.clone() }));
    }

    /// A route to an end that is not asked about.
    fn stray(&mut self, owners: &[usize], length: u32) {
        let end = self.attribute();
        self.route(owners, length, end);
    }

    fn decoys(&mut self, depth: u32, ends: &[Property]) {
        let (recipe, decoys) = (self.recipe, 0..self.recipe.decoys());
        match recipe.kind {
            Kind::Closure => decoys.for_each(|_| {
                let owner = self.subject();
                self.stray(&[owner], depth);
            }),
            Kind::Rank => {
                let length = RANKED_LENGTH.max(*recipe.depth.end());
                let tail: Vec<_> = (depth..length).map(|_| self.property()).collect();
                self.chain(&[0], [&ends[..1], &tail].concat());
                let count = if recipe.notation == Notation::Datalog { RANKED_SUBJECTS } else { 1 };
                for _ in decoys {
                    let owners: Vec<_> = (0..count).map(|_| self.subject()).collect();
                    self.stray(&owners, length);
                }
            }
            _ => {
                (0..recipe.twins())
                    .for_each(|side| decoys.clone().for_each(|_| self.stray(&[side], depth)));
                for end in ends.iter().filter(|it| it.word == ends[0].word) {
                    let outsider = self.subject();
                    decoys.clone().for_each(|_| _ = self.route(&[outsider], depth, end.clone()));
                }
            }
        }
    }

    /// Dead ends, and ways in that nothing leads to.
    fn distractors(&mut self) {
        for number in 0..self.recipe.distractors {
            let (known, stray) =
                (self.reached[self.rng.usize(..self.reached.len())].clone(), self.property());
            let others = self.rng.choice(&self.further).cloned().unwrap_or_default();
            let (first, head) = if number % 2 == 0 { (known, stray) } else { (stray, known) };
            let rule = self.rule(first, &others, head);
            self.sentences.push(rule);
        }
    }
}

impl Puzzle {
    pub fn new(recipe: &Recipe, depth: u32, rng: &mut Rng) -> Puzzle {
        let (used, object, sentences, reached, further) = Default::default();
        let sides = recipe.twins();
        let mut it =
            Builder { recipe, rng, used, object, subjects: sides, sentences, reached, further };
        it.object = it.stem();
        let mut ends: Vec<_> = (0..sides).map(|_| it.attribute()).collect();
        let is_english = recipe.notation == Notation::English;
        if sides > 1 && (recipe.unknown || is_english) {
            ends[1] = Property { is_negated: true, ..ends[0].clone() };
        }
        let mut proofs = Vec::new();
        for _ in 0..recipe.routes() {
            proofs.extend((0..sides).map(|side| it.route(&[side], depth, ends[side].clone())));
        }
        it.decoys(depth, &ends);
        it.distractors();
        it.rng.shuffle(&mut it.sentences);
        let is_negated = is_english && sides > 1 && it.rng.bool();
        let subjects = (0..it.subjects).map(|_| it.stem() + "a").collect();
        Puzzle {
            subjects,
            sentences: it.sentences,
            goal: Property { is_negated, ..ends.swap_remove(0) },
            proofs,
        }
    }

    /// These properties, and each that a rule needs on the way to one of them.
    pub fn leading_to(&self, mut found: Vec<Property>) -> Vec<Property> {
        let mut next = 0;
        while let Some(wanted) = found.get(next).cloned() {
            for sentence in &self.sentences {
                if let Sentence::Rule { link, head, .. } = sentence
                    && *head == wanted
                    && !found.contains(link)
                {
                    found.push(link.clone());
                }
            }
            next += 1;
        }
        found
    }
}

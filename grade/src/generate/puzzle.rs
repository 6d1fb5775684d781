//! A made-up theory with two or three sides that look alike.
//!
//! Each side has routes of rules from its own root facts to its own end: the goal, the goal's
//! opposite, or something else. Each subject is given the roots of one side. Twins deal the sides
//! to the subjects in turn, so only following a whole route tells them apart.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::{Notation, Recipe};

/// Something that a subject may be, or do to an object.
#[derive(Clone)]
pub(super) struct Property {
    pub word: String,
    pub object: Option<String>,
    pub is_negated: bool,
}

#[derive(Clone)]
pub(super) enum Sentence {
    /// Of the subject that is dealt this side.
    Fact { side: usize, property: Property },
    /// `style` picks among the ways to word it.
    Rule { body: Vec<Property>, head: Property, style: u8 },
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

struct Words<'a> {
    rng: &'a mut Rng,
    used: FxHashSet<String>,
}

impl Words<'_> {
    /// Two syllables that no other word of the puzzle starts with.
    fn stem(&mut self) -> String {
        let (onsets, vowels) = ("b bl d dr f fl g gl k kr m p pl sk sn tr v z", "a e i o u");
        loop {
            let parts = [onsets, vowels, "lb lv mb nd rb rg sk zz", vowels, "b d g k l m n p t"];
            let pick =
                |it: &'static str| it.split(' ').nth(self.rng.usize(..it.split(' ').count()));
            let stem: String = parts.into_iter().filter_map(pick).collect();
            if self.used.insert(stem.clone()) {
                return stem;
            }
        }
    }

    fn attribute(&mut self) -> Property {
        let word = self.stem() + ["ish", "ful", "ous", "ic"][self.rng.usize(..4)];
        Property { word, object: None, is_negated: false }
    }

    fn property(&mut self, object: &str) -> Property {
        match self.rng.u8(..4) {
            0 => {
                Property { word: self.stem() + "s", object: Some(object.into()), is_negated: false }
            }
            _ => self.attribute(),
        }
    }

    fn rule(&mut self, first: Property, others: &[Property], head: Property) -> Sentence {
        let mut body = [&[first], others].concat();
        self.rng.shuffle(&mut body);
        Sentence::Rule { body, head, style: self.rng.u8(..) }
    }
}

impl Puzzle {
    pub fn new(recipe: &Recipe, depth: u32, rng: &mut Rng) -> Puzzle {
        let mut words = Words { rng, used: FxHashSet::default() };
        let sides = 2 + usize::from(recipe.unknown);
        let (goal, object) = (words.attribute(), words.stem());
        let mut ends = [goal.clone(), words.attribute(), words.attribute()];
        if recipe.unknown || recipe.notation == Notation::English {
            ends[1] = Property { is_negated: true, ..goal.clone() };
        }
        let (mut sentences, mut proofs) = (Vec::new(), Vec::new());
        let (mut reached, mut shared) = (Vec::new(), Vec::new());
        for _ in 0..recipe.routes() {
            // A rule's further premises hold of every subject, so they give no side away.
            let mut further =
                || (1..recipe.width).map(|_| words.property(&object)).collect::<Vec<_>>();
            shared = (0..depth).map(|_| further()).collect();
            for (side, end) in ends[..sides].iter().enumerate() {
                let fact =
                    |property: &Property| Sentence::Fact { side, property: property.clone() };
                let mut route: Vec<_> = (0..depth).map(|_| words.property(&object)).collect();
                route.push(end.clone());
                let mut proof = vec![fact(&route[0])];
                sentences.push(fact(&route[0]));
                for (link, others) in route.windows(2).zip(&shared) {
                    let rule = words.rule(link[0].clone(), others, link[1].clone());
                    let given = others.iter().map(fact).chain([rule]);
                    sentences.extend(given.clone());
                    proof.extend(given.chain([fact(&link[1])]));
                }
                proofs.push(proof);
                reached.extend(route);
            }
        }
        for number in 0..recipe.distractors {
            let (known, stray) =
                (reached[words.rng.usize(..reached.len())].clone(), words.property(&object));
            let others = words.rng.choice(&shared).map_or(&[][..], Vec::as_slice);
            // A dead end, or a way in that nothing leads to.
            let (first, head) = if number % 2 == 0 { (known, stray) } else { (stray, known) };
            sentences.push(words.rule(first, others, head));
        }
        words.rng.shuffle(&mut sentences);
        let is_negated =
            recipe.notation == Notation::English && recipe.twins() > 1 && words.rng.bool();
        let subjects = (0..sides).map(|_| words.stem() + "a").collect();
        Puzzle { subjects, sentences, goal: Property { is_negated, ..goal }, proofs }
    }
}

//! What the words between the statements of a line say.

use std::ops::Range;

use super::arithmetic::{after_thousands, is_comparing};
use super::text::Line;

/// A conclusion follows these.
const FORWARD: &str = "therefore so thus hence then consequently gives yields implies conclude \
    derive infer obtain get have → ⇒ ⊢ ⊨ ∴ ⟹";
/// Premises follow these.
const BACKWARD: &str = "from by because since as using via with applying apply combining due ← ⊣";
const GIVEN: &str = "given fact facts asserted premise axiom assumption assume assumed hypothesis \
    input told edb stated";
const GOAL: &str = "goal prove show claim query question";
const DENIAL: &str = "not false cannot never unprovable underivable ⋢";
const FILLER: &str = "and we the it is to of on in also step steps line lines rule rules axioms \
    clause transitivity follows holds conclusion finally know note see recall";
/// A number after one of these cites something.
const BEFORE_NUMBER: &str = "and to of on , ( [ # & + ; : premises axioms fact facts premise step \
    steps line lines given";
/// The longest range of steps, as in `1-4`.
const LONGEST_RANGE: usize = 1000;

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

/// Whether a word in lower case belongs to the prose around statements.
pub(super) fn is_connective(word: &str) -> bool {
    [FORWARD, BACKWARD, GIVEN, GOAL, FILLER].iter().any(|list| has(list, word))
}

/// Something that a line cites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Reference {
    /// `3`, `step 3`
    Step(usize),
    /// `axiom 3`, `clause 3`, `fact 3`, with that word.
    Axiom(String, usize),
    /// `rule 3`, `R3`, with that word.
    Rule(String, usize),
    /// Any other word that ends in a number, which may be the label of a line.
    Label(String),
}

/// The words and signs of a stretch of a line, in lower case.
#[derive(Default)]
pub(super) struct Prose(Vec<String>);

impl Prose {
    pub fn append(&mut self, line: &Line, range: Range<usize>) {
        // Beside a comparison, `1,000` is one number and not two steps.
        let (compares, mut end) = (line.mask[range.clone()].contains(is_comparing), 0);
        for token in line.tokens(range) {
            if token.start < end {
                continue;
            }
            if compares && line.mask[token.clone()].parse::<usize>().is_ok() {
                end = line.mask.len() - after_thousands(&line.mask[token.end..]).len();
            }
            let is_neck = line.mask[token.start..].starts_with(":-");
            let word = line.mask[token].trim_start_matches(':').to_lowercase();
            self.0.push(if is_neck { "←".into() } else { word });
        }
    }

    fn position(&self, list: &str) -> Option<usize> {
        self.0.iter().position(|word| has(list, word))
    }

    /// Whether what comes next is a conclusion.
    pub fn leads_forward(&self) -> bool {
        let follows = |pair: &[String]| pair[0] == "follows" && pair[1] == "that";
        let last = |list| self.0.iter().rposition(|word| has(list, word));
        last(FORWARD).max(self.0.windows(2).rposition(follows)) > last(BACKWARD)
    }

    /// Whether it brings in premises.
    pub fn leads_back(&self) -> bool {
        self.position(BACKWARD).is_some()
    }

    /// Whether it opens a bracket around what comes next, or says `given`.
    pub fn introduces(&self) -> bool {
        let count = |signs| self.0.iter().filter(|word| has(signs, word)).count();
        count("( [") > count(") ]") || self.0.last().is_some_and(|it| it == "given" || it == "if")
    }

    pub fn says_given(&self) -> bool {
        self.position(GIVEN).is_some()
    }

    /// Whether it speaks of an inference.
    pub fn says_derived(&self) -> bool {
        self.leads_back() || self.position(FORWARD).or(self.position("rule derived")).is_some()
    }

    pub fn says_goal(&self) -> bool {
        self.position(GOAL).is_some() && !self.says_derived()
    }

    /// Whether it denies something before it gives any reason.
    pub fn denies(&self) -> bool {
        let reason = self.position(BACKWARD).unwrap_or(usize::MAX);
        let contracted = self.0.windows(2).position(|pair| has("' ’", &pair[0]) && pair[1] == "t");
        self.position(DENIAL).or(contracted).is_some_and(|at| at < reason)
    }

    pub fn says_step(&self) -> bool {
        self.position("step steps line lines").is_some()
    }

    pub fn references(&self) -> Vec<Reference> {
        let word = |at: usize| self.0.get(at).map_or("", String::as_str);
        let (mut found, mut noun) = (Vec::new(), "");
        for (at, text) in self.0.iter().enumerate() {
            let letters = text.trim_end_matches(|it: char| it.is_ascii_digit());
            let digits = Some(&text[letters.len()..]).filter(|_| !letters.ends_with('.'));
            let Some(number) = digits.and_then(|it| it.parse::<usize>().ok()) else {
                if !has("and , ( [ # - – &", text) && !text.is_empty() {
                    noun = text.strip_suffix('s').unwrap_or(text);
                }
                continue;
            };
            let before = word(at.wrapping_sub(1));
            // The signs at the two ends of the sum that the number is in, as in `30 - 18 > 0`.
            let end = |step: isize| {
                let outwards = (1..).map(|it: isize| word(at.wrapping_add_signed(it * step)));
                outwards.step_by(2).find(|it| !has("+ - * /", it)).unwrap_or_default()
            };
            let is_value = has("* /", word(at + 1))
                || has("* /", before)
                || has("= < > ! ≠ ≤ ≥", end(1))
                || has("= < > ≠ ≤ ≥", end(-1));
            let cites = at == 0
                || before.is_empty()
                || has(BEFORE_NUMBER, before)
                || is_connective(before)
                || before.parse::<usize>().is_ok()
                || has("- – ) ]", before);
            let first =
                word(at.wrapping_sub(2)).parse::<usize>().ok().filter(|_| has("- –", before));
            let first = first
                .filter(|&it| it < number && number - it <= LONGEST_RANGE)
                .map_or(number, |it| it + 1);
            let kind = if letters.is_empty() { noun } else { letters };
            if letters.is_empty() && (is_value || !cites) {
                continue;
            }
            found.extend((first..=number).map(|number| match kind {
                "rule" | "r" => Reference::Rule(kind.into(), number),
                "axiom" | "ax" | "clause" | "fact" => Reference::Axiom(kind.into(), number),
                "step" | "line" => Reference::Step(number),
                _ if letters.is_empty() => Reference::Step(number),
                _ => Reference::Label(text.clone()),
            }));
            // In `by rule 3, 1, 2` and `by rule 3 (1, 2)` the further numbers are steps.
            if kind == "rule" && before == "rule" || !letters.is_empty() {
                noun = "";
            }
        }
        found
    }
}

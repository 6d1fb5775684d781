//! What the words between the statements of a line say, and which of them are not read.

use std::ops::Range;

use whycert_syntax::Document;

use super::text::{Line, is_word};
use super::vocabulary::{
    BACKWARD, FORWARD, GIVEN, GOAL, JOINING, OF_CONCLUSIONS, SOURCES, has, is_neutral, is_sign,
};

/// The longest range of steps, as in `1-4`.
const LONGEST_RANGE: usize = 1000;

/// Something that a line cites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Reference {
    /// `3`, `step 3`
    Step(usize),
    /// `axiom 3`, `clause 3`, `fact 3`, with that word.
    Axiom(String, usize),
    /// `rule 3`, `R3`, with that word.
    Rule(String, usize),
    /// `the previous step`
    Previous,
    /// Any other word that ends in a number, which must be the label of a line.
    Label(String),
}

/// The words and signs of a stretch of a line.
#[derive(Default)]
pub(super) struct Prose {
    /// In lower case. One that is not read is empty.
    pub words: Vec<String>,
    /// The places of those.
    pub unread: Vec<Range<usize>>,
}

/// The letters and the number of a word such as `12` or `r2`.
fn numbered(word: &str) -> Option<(&str, usize)> {
    let digits = word.trim_start_matches(|it: char| it.is_ascii_alphabetic());
    Some((&word[..word.len() - digits.len()], digits.parse().ok()?))
}

impl Prose {
    pub fn of(document: &Document, line: &Line, range: Range<usize>) -> Prose {
        let mut prose = Prose::default();
        prose.append(document, line, range);
        prose
    }

    pub fn append(&mut self, document: &Document, line: &Line, range: Range<usize>) {
        for token in line.tokens(range.clone()) {
            let (before, after) = (&line.mask[..token.start], &line.mask[token.end..]);
            let word = match &line.mask[token.clone()] {
                ":" if after.starts_with('-') => "←".into(),
                word => word.to_lowercase(),
            };
            // In some places a sign negates: `-p`, `!p`, `:- p` and `p →`. `r-` is an inverse.
            let is_read = match &*word {
                "-" | "–" if before.ends_with(is_word) => {
                    after.starts_with(|it: char| it.is_numeric() || it == '-')
                }
                "-" | "–" | "—" => {
                    before.ends_with([':', '-', ')'])
                        || !after.starts_with(|it| is_word(it) || it == '(')
                        || after.starts_with(char::is_numeric)
                }
                "!" => before.ends_with(|it| is_word(it) || it == ')') && !after.contains(is_word),
                // Anywhere but before the next mention it may take back the last.
                "but" => {
                    let rest = line.mask[token.end..range.end].trim();
                    range.end < line.mask.len() && has(" we it there since", rest)
                }
                "←" => before.contains(')') || before.trim_end().ends_with(is_word),
                "→" | "⇒" | "⊢" | "⊨" | "⟹" => after.contains(char::is_alphabetic),
                _ => is_neutral(&word) || numbered(&word).is_some(),
            };
            let is_name = matches!(document, Document::Owl(it)
                if word != "a" && word.contains(is_word) && it.kind_of(&line.text[token.clone()]).is_some());
            self.unread.extend((!is_read || is_name).then_some(token));
            self.words.push(if is_read && !is_name { word } else { String::new() });
        }
    }

    fn position(&self, list: &str) -> Option<usize> {
        self.words.iter().position(|word| has(list, word))
    }

    /// Whether what comes next is a conclusion.
    pub fn leads_forward(&self) -> bool {
        let follows = |pair: &[String]| pair[0] == "follows" && pair[1] == "that";
        let last = |list| self.words.iter().rposition(|word| has(list, word));
        last(FORWARD).max(self.words.windows(2).rposition(follows)) > last(BACKWARD)
    }

    /// Whether it brings in premises.
    pub fn leads_back(&self) -> bool {
        self.position(BACKWARD).is_some()
    }

    /// Whether what comes right after it is the reason for something else.
    pub fn ends_in_reason(&self) -> bool {
        let last = self.words.iter().rfind(|it| !is_sign(it) && !has("the fact that on to of", it));
        last.is_some_and(|it| has("because since from by via due based reason justification", it))
    }

    /// Whether it opens a bracket around what comes next, or says `given`.
    pub fn introduces(&self) -> bool {
        let count = |signs| self.words.iter().filter(|word| has(signs, word)).count();
        count("( [") > count(") ]") || self.words.last().is_some_and(|it| has("given if when", it))
    }

    /// Whether it ends as "given that", "according to" or "premise:" does.
    pub fn offers_premise(&self) -> bool {
        let mut words = self.words.iter().rev().filter(|it| !has("that the fact to :", it));
        words.next().is_some_and(|it| has("given if when knowing according premise premises", it))
            && words.next().is_none_or(|it| !has("is are", it))
    }

    /// Whether its last clause leads to a conclusion, and gives that no other part.
    pub fn opens_item(&self) -> bool {
        let is_break = |it: &String| has(FORWARD, it) || has(", . ;", it) || numbered(it).is_some();
        let mut clause = self.words.iter().rev().take_while(|it| !is_break(it));
        // With no number after it, such a noun is said of what comes next.
        if clause.clone().any(|it| has("rule rules axioms clause", it)) {
            return false;
        }
        clause.all(|it| {
            is_sign(it) || [JOINING, GOAL, OF_CONCLUSIONS].iter().any(|list| has(list, it))
        })
    }

    /// Whether it stands between two conclusions as "and" does, and not as a colon or a dash.
    pub fn parts_items(&self) -> bool {
        self.words.is_empty()
            || self.position("and but , . ; &").is_some() && self.opens_item() && self.closes_list()
    }

    /// Whether it says nothing of a conclusion but that it holds, and by which citation.
    pub fn closes_list(&self) -> bool {
        let lists = [JOINING, OF_CONCLUSIONS, FORWARD, BACKWARD, SOURCES, "given stated axiom"];
        let is_plain = |it: &String| is_sign(it) || lists.iter().any(|list| has(list, it));
        let points_back =
            |pair: &[String]| has(BACKWARD, &pair[0]) && has("it this that", &pair[1]);
        self.words.iter().all(|it| is_plain(it) || numbered(it).is_some())
            && !self.words.windows(2).any(points_back)
    }

    pub fn says_given(&self) -> bool {
        self.position(GIVEN).is_some()
    }

    /// Whether it says that the theory itself has the statement before it, and the one after it.
    pub fn calls_given(&self, has_before: bool, has_after: bool) -> [bool; 2] {
        let word = |at: usize| self.words.get(at).map_or("", String::as_str);
        let calls = |&at: &usize| {
            let lead = self.words[..at].iter().rfind(|it| !has("the a an this our given on", it));
            let mut rest = self.words[at + 1..].iter().filter(|it| !has("[ ( # :", it));
            // "From the program" and "the ontology entails" say only where it comes from.
            let names_next = has_after && word(at + 1) == "fact" && has(" that", word(at + 2));
            let is_source = !has("assumption hypothesis", word(at))
                && !names_next
                && (lead.is_some_and(|it| has(BACKWARD, it) && !has("as because since", it))
                    || has(FORWARD, word(at + 1)));
            let is_since = word(at) == "given"
                && has_after
                && has(" that", word(at + 1))
                && word(at.wrapping_sub(1)) != "are";
            // A derived statement is called a fact or a premise too.
            (has(GIVEN, word(at)) && !has("fact facts premise", word(at)) || has(SOURCES, word(at)))
                && !is_source
                && !is_since
                && !has("goal claim query question", word(at + 1))
                && rest.next().is_none_or(|it| numbered(it).is_none())
        };
        let ends =
            |it: &String| it != "as" && has(BACKWARD, it) || has(FORWARD, it) || has("and . ;", it);
        let end = match (has_before, has_after) {
            (false, _) => 0,
            (true, true) => self.words.iter().position(ends).unwrap_or(self.words.len()),
            (true, false) => self.words.len(),
        };
        let start =
            self.words.iter().rposition(|it| has(FORWARD, it)).map_or(end, |it| it.max(end));
        [0..end, start..self.words.len()].map(|mut part| part.find(calls).is_some())
    }

    /// The same without the words that only set the scene, as "in this program" and "given the
    /// rules" do.
    pub fn without_setting(&self) -> Prose {
        let word = |(at, it): (usize, &String)| {
            let next = self.words.get(at + 1).map_or("", String::as_str);
            let is_setting = has("program ontology theory", it)
                || it == "given" && has("the these this our program ontology theory rules", next);
            if is_setting { String::new() } else { it.clone() }
        };
        Prose { words: self.words.iter().enumerate().map(word).collect(), unread: Vec::new() }
    }

    /// Whether it only lists the statements on its two sides, and says nothing of how they relate.
    pub fn only_joins(&self) -> bool {
        let is_joint = |it: &String| {
            is_sign(it)
                || numbered(it).is_some()
                || [JOINING, GIVEN, SOURCES].iter().any(|list| has(list, it))
        };
        self.words.iter().all(is_joint)
            && (self.position("and but , . ; | &").is_some() || self.is_wordless())
    }

    pub fn is_wordless(&self) -> bool {
        self.words.iter().all(|it| is_sign(it) || it == "and")
    }

    /// Whether it is a title such as "Given facts:".
    pub fn heads_givens(&self) -> bool {
        let is_beside = |it: &String| has("the our here are known relevant rules and", it);
        self.position("given facts axioms premises").is_some()
            && self.words.iter().all(|it| {
                is_sign(it) || is_beside(it) || has("given facts axioms premises base initial", it)
            })
    }

    /// Whether it speaks of an inference.
    pub fn says_derived(&self) -> bool {
        self.leads_back() || self.position(FORWARD).or(self.position("rule derived")).is_some()
    }

    pub fn says_goal(&self) -> bool {
        self.position(GOAL).is_some() && !self.says_derived()
    }

    /// Whether it names a goal, and does not say that the goal is reached.
    pub fn sets_goal(&self) -> bool {
        self.position("goal claim query question to").is_some()
    }

    pub fn says_step(&self) -> bool {
        self.position("step steps line lines").is_some()
    }

    /// Every number cites something, unless it follows a word that was not read.
    pub fn references(&self) -> Vec<Reference> {
        let word = |at: usize| self.words.get(at).map_or(",", String::as_str);
        let (mut found, mut noun) = (Vec::new(), "");
        for (at, text) in self.words.iter().enumerate() {
            let before = word(at.wrapping_sub(1));
            let ordinal = ["first", "second", "third"].iter().position(|it| *it == before);
            found.extend(match (ordinal.map(|it| it + 1), &**text) {
                (Some(number), "rule") => Some(Reference::Rule(text.clone(), number)),
                (Some(number), "axiom" | "clause") => Some(Reference::Axiom(text.clone(), number)),
                (Some(number), "step" | "line") => Some(Reference::Step(number)),
                (None, "step" | "line") if has("previous last", before) => {
                    Some(Reference::Previous)
                }
                _ => None,
            });
            let Some((letters, number)) = numbered(text).filter(|_| !before.is_empty()) else {
                if !has("and , : ( [ # - – & used applied", text) {
                    noun = text.strip_suffix('s').unwrap_or(text);
                }
                continue;
            };
            let first = word(at.wrapping_sub(2)).parse::<usize>().ok();
            let first = first
                .filter(|&it| has("- –", before) && it < number && number - it <= LONGEST_RANGE)
                .map_or(number, |it| it + 1);
            let kind = if letters.is_empty() { noun } else { letters };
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

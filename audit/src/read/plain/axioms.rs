//! Finds OWL axioms in a line: in functional syntax, in Manchester style, or with logical signs.

use std::ops::Range;

use whycert_syntax::Document;
use whycert_syntax::owl::{Kind, Op};

use super::atoms::application;
use super::lexemes::{keyword, lexemes};
use super::text::{Line, is_word};
use super::vocabulary::{has, is_connective};
use super::{Mention, Said};
use crate::derivation::written::Statement;

const VERBS: &str = "⊑ ⋢ ≡ SubClassOf subClassOf rdfs:subClassOf EquivalentTo DisjointWith \
    SubPropertyOf Type SameAs DifferentFrom Domain Range";
/// What stands between two operands.
const INFIXES: [&str; 10] = ["and", "⊓", "or", "⊔", "some", "only", "value", "that", "o", "∘"];
const CARDINALITIES: [&str; 3] = ["min", "max", "exactly"];
const QUANTIFIERS: [&str; 4] = ["some", "only", "value", "Self"];

struct Scan<'a> {
    document: &'a Document,
    line: &'a Line,
    tokens: Vec<Range<usize>>,
    /// By token: its text with quotations hidden, or the keyword that it spells.
    words: Vec<&'a str>,
}

pub(super) fn mentions(document: &Document, line: &Line) -> Vec<Mention> {
    let scan = Scan::new(document, line);
    let (mut found, mut floor, mut at) = (Vec::new(), 0, 0);
    while at < scan.tokens.len() {
        if let Some((span, said)) = scan.functional(at).or_else(|| scan.infix(floor, at)) {
            floor = scan.token_at(span.end);
            found.push(Mention { span, said });
        }
        floor = floor.max(if has(VERBS, scan.word(at)) { at + 1 } else { 0 });
        at = floor.max(at + 1);
    }
    if found.is_empty() {
        found.extend(scan.bare());
    }
    found
}

impl<'a> Scan<'a> {
    fn new(document: &'a Document, line: &'a Line) -> Self {
        let tokens = lexemes(line);
        let words = tokens.iter().map(|it| &line.mask[it.clone()]).collect();
        let mut scan = Scan { document, line, tokens, words };
        for at in 0..scan.words.len() {
            if let Some(keyword) = keyword(scan.words[at]).filter(|_| !scan.is_class(at)) {
                scan.words[at] = keyword;
            }
        }
        scan
    }

    fn word(&self, at: usize) -> &str {
        self.words.get(at).copied().unwrap_or_default()
    }

    fn token_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.start < offset)
    }

    fn kind(&self, at: usize) -> Option<Op> {
        let Document::Owl(ontology) = self.document else { return None };
        ontology.kind_of(&self.line.text[self.tokens.get(at)?.clone()])
    }

    fn text(&self, at: usize) -> &str {
        &self.line.text[self.tokens[at].clone()]
    }

    fn read(&self, text: &str) -> Said {
        Statement::ground(self.document, text).map_or_else(Said::Unreadable, Said::Statement)
    }

    /// `SubClassOf(A B)`, or an assertion written as an atom: `Dean(alice)`, `advises(a, b)`.
    fn functional(&self, at: usize) -> Option<(Range<usize>, Said)> {
        let mut span = application(self.line, &self.tokens, at)?;
        let (name, text) = (self.text(at), &self.line.text[span.clone()]);
        let sign = if self.word(at.wrapping_sub(1)) == "¬" { "not " } else { "" };
        let mut assertion = |text: String| {
            span.start = self.tokens[at - usize::from(!sign.is_empty())].start;
            self.read(&text)
        };
        let is_infix = at > 0 && self.is_name(at - 1) && has(VERBS, name);
        let said =
            match (Op::from_keyword(name).map(Op::kind), self.word(at + 3), self.word(at + 5)) {
                (Some(Kind::Axiom), ..) => Some(self.read(text))
                    .filter(|it| !is_infix || matches!(it, Said::Statement(_)))?,
                _ if keyword(name).is_some() && !self.is_class(at)
                    || !self.is_name(at)
                    || !self.is_name(at + 2) =>
                {
                    return None;
                }
                (_, ")", _) => assertion(format!("{} Type {sign}{name}", self.text(at + 2))),
                (_, ",", ")") => {
                    let (from, to) = (self.text(at + 2), self.text(at + 4));
                    let edge = format!("{from} {} {to}", self.manchester(at..at + 1));
                    assertion(if sign.is_empty() { edge } else { format!("not ({edge})") })
                }
                _ => return None,
            };
        Some((span, said))
    }

    /// The axiom around a verb. Its extent goes by the form of the words alone, so that a name
    /// which the ontology lacks is not mistaken for prose.
    fn infix(&self, floor: usize, verb: usize) -> Option<(Range<usize>, Said)> {
        has(VERBS, self.word(verb)).then_some(())?;
        let start = self.subject(floor, verb);
        let after = verb + 1 + usize::from(self.word(verb + 1) == ":");
        let ends = self.operands(after);
        // In `A ⊑ B and B ⊑ C` the `and` is English. Of several, none can be told to be.
        let end = match ends.last() {
            Some(&last) if has(VERBS, self.word(last)) => {
                let mut joints = ends.iter().filter(|&&it| self.word(it) == "and");
                joints.next().filter(|_| joints.next().is_none())
            }
            last => last,
        };
        let is_sign = !self.word(verb).starts_with(is_word);
        let (Some(start), Some(&end)) = (start, end) else {
            let cause =
                format!("expected one class expression on each side of {}", self.word(verb));
            let is_meant = is_sign || self.word(verb).ends_with("ClassOf");
            // With no operand the word is only spoken of, as in "transitivity of ⊑".
            if start.is_none() && ends.is_empty() {
                return Some((self.tokens[verb].clone(), Said::Aside)).filter(|_| is_meant);
            }
            return is_meant.then(|| (self.tokens[verb].clone(), Said::Unreadable(cause)));
        };
        let (left, right) = (self.manchester(start..verb), self.manchester(after..end));
        let with = |verb| self.read(&format!("{left} {verb} {right}"));
        let said = match self.word(verb) {
            "⊑" => match (with("SubClassOf"), with("SubPropertyOf")) {
                (Said::Unreadable(_), said @ Said::Statement(_)) | (said, _) => said,
            },
            "⋢" => match with("SubClassOf") {
                Said::Statement(it) => Said::Denial(it),
                unreadable => unreadable,
            },
            "≡" => with("EquivalentTo"),
            "subClassOf" | "rdfs:subClassOf" => with("SubClassOf"),
            other => with(other),
        };
        Some((self.tokens[start].start..self.tokens[end - 1].end, said))
    }

    /// Where the longest expression starts that ends at the verb.
    fn subject(&self, mut start: usize, verb: usize) -> Option<usize> {
        while start < verb {
            match self.operands(start).last() {
                Some(&end) if end == verb => return Some(start),
                Some(&end) if end < verb => start = end,
                _ => start += 1,
            }
        }
        None
    }

    /// The token after each operand of the expression that starts at a token.
    fn operands(&self, mut at: usize) -> Vec<usize> {
        let mut ends = Vec::new();
        while let Some(mut end) = self.operand(at) {
            ends.push(end);
            if CARDINALITIES.contains(&self.word(end)) {
                end += 2;
                if self.is_filler(end) {
                    at = end;
                    continue;
                }
                ends.extend((end <= self.words.len()).then_some(end));
            } else if self.word(end) == "Self" {
                end += 1;
                ends.push(end);
            }
            at = match self.word(end) {
                "that" if !self.is_restriction(end + 1) => break,
                word if INFIXES.contains(&word) => end + 1,
                _ => break,
            };
        }
        ends
    }

    /// Whether an operand starts at the token, and not a remark such as `(given)`.
    fn is_filler(&self, at: usize) -> bool {
        match self.word(at) {
            "(" => self.is_filler(at + 1),
            word => ["not", "¬", "{", "∃", "∀"].contains(&word) || self.is_name(at),
        }
    }

    /// This tells Manchester's `that` from the English word.
    fn is_restriction(&self, at: usize) -> bool {
        let is_mark = |it: &&str| ["not", "inverse", "(", ")"].contains(it);
        let rest = self.words.iter().skip(at).copied().filter(|it| !is_mark(it)).nth(1);
        rest.is_some_and(|it| QUANTIFIERS.contains(&it) || CARDINALITIES.contains(&it))
    }

    fn operand(&self, mut at: usize) -> Option<usize> {
        loop {
            match self.word(at) {
                "∃" | "∀" if self.word(at + 2) == "." => at += 3,
                "not" | "¬" | "inverse" => at += 1,
                "(" | "{" => {
                    let end = self.line.closing(self.tokens[at].start)?;
                    return Some(self.token_at(end));
                }
                _ if at > 0 && self.word(at - 1) == "value" => {
                    return self.tokens.get(at).map(|_| at + 1);
                }
                _ => return self.is_name(at).then_some(at + 1),
            }
        }
    }

    fn is_name(&self, at: usize) -> bool {
        let word = self.word(at);
        word.starts_with(|it: char| it.is_alphabetic() || "_:<'⊤⊥".contains(it))
            && !(has(VERBS, word) || INFIXES.contains(&word))
            && (!is_connective(&word.to_lowercase()) || self.is_class(at))
    }

    fn is_class(&self, at: usize) -> bool {
        self.word(at).starts_with(char::is_uppercase) && self.kind(at) == Some(Op::Class)
    }

    fn manchester(&self, range: Range<usize>) -> String {
        let word = |at: usize| match self.word(at) {
            "∃" | "∀" => "",
            "." if self.word(at.wrapping_sub(2)) == "∀" => "only",
            "." if self.word(at + 1) == "Self" => "",
            "." => "some",
            "⊓" => "and",
            "⊔" => "or",
            "¬" => "not",
            "∘" => "o",
            "⊤" => "owl:Thing",
            "⊥" => "owl:Nothing",
            _ => self.text(at),
        };
        let inverted = |word: &str| match word.strip_suffix("⁻¹").or(word.strip_suffix('⁻')) {
            Some(property) => format!("inverse {property}"),
            None => word.to_owned(),
        };
        range.map(word).map(inverted).collect::<Vec<_>>().join(" ")
    }

    /// An axiom with no verb, such as `alice advises bob`, at the start of the line.
    fn bare(&self) -> Option<Mention> {
        let is_prose = |at: usize| is_connective(&self.word(at).to_lowercase());
        let start = (0..self.tokens.len())
            .find(|&at| !is_prose(at) && ![",", ":"].contains(&self.word(at)))?;
        let is_end = |&at: &usize| is_prose(at) || ["(", "[", ".", "#"].contains(&self.word(at));
        let end = (start + 1..self.tokens.len()).find(is_end).unwrap_or(self.tokens.len());
        let text = self.line.text[self.tokens[start].start..self.tokens[end - 1].end]
            .trim_end_matches(',');
        let span = self.tokens[start].start..self.tokens[start].start + text.len();
        Some(Mention { span, said: Said::Statement(Statement::read(self.document, text).ok()?) })
    }
}

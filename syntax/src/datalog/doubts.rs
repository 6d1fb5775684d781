//! What becomes of input that has a meaning, but looks like an accident.

use std::collections::BTreeSet;

use hashbrown::HashSet;
use whycert_certs::AxiomId;
use whycert_certs::datalog::{Program, Reading, RelationId, each_atom};

use super::Document;
use crate::escape_invisible;
use crate::{Error, Place};

/// How likely an accident is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weight {
    /// The program is not read.
    Refusal,
    /// Sound programs do this too. It is a warning, but no required claim may rest on it.
    Doubt,
    /// A doubt that bears on every relation.
    Overall,
    /// A warning and no more.
    Warning,
}

/// The word with which a program's comment vouches for a relation: `% whycert: empty banned`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Word {
    /// It has no source on purpose.
    Empty,
    /// Its files and the types in its rules are as they should be.
    Lenient,
}

impl Word {
    fn text(self) -> &'static str {
        match self {
            Word::Empty => "empty",
            Word::Lenient => "lenient",
        }
    }
}

#[derive(Debug)]
pub(super) struct Doubts {
    /// Whether everything is a warning at most.
    lenient: bool,
    /// Whether there was a doubt, or a refusal that leniency let pass.
    has_any: bool,
    comment: &'static str,
    vouched: HashSet<(Word, String)>,
    pub warnings: Vec<Error>,
    /// Each with the name of its relation, which is empty if it bears on all.
    open: Vec<(String, Word, Error)>,
    /// Each `inline` relation that is written out, with one that uses it and so shares its doubts.
    pub written_into: BTreeSet<(String, String)>,
    /// The relations with a rule that equates floats.
    pub equating_floats: BTreeSet<String>,
}

impl Doubts {
    /// `comment` starts a comment in the program's dialect.
    pub fn new(comment: &'static str, lenient: bool) -> Doubts {
        Doubts {
            lenient,
            has_any: false,
            comment,
            vouched: HashSet::new(),
            warnings: Vec::new(),
            open: Vec::new(),
            written_into: BTreeSet::new(),
            equating_floats: BTreeSet::new(),
        }
    }

    /// Notes what the comments of a file vouch for. They never change what a program means.
    pub fn read_comments(&mut self, text: &str) {
        const MARK: &str = "whycert:";
        for at in memchr::memmem::find_iter(text.as_bytes(), MARK) {
            let before = text[..at].rsplit('\n').next().unwrap_or_default();
            let marks = |mark: &str| {
                before.matches(mark).count() - before.matches(&format!("\\{mark}")).count()
            };
            let is_quoted = marks("\"") % 2 == 1 || marks("'") % 2 == 1;
            if is_quoted || !before.trim_end_matches(' ').ends_with(self.comment) {
                continue;
            }
            let line = text[at + MARK.len()..].lines().next().unwrap_or_default();
            let Some((first, names)) = line.trim().split_once([' ', '\t']) else { continue };
            if let Some(word) =
                [Word::Empty, Word::Lenient].into_iter().find(|it| first == it.text())
            {
                // The list ends at the first name that no comma follows.
                for item in names.split(',') {
                    let mut words = item.split_whitespace();
                    self.vouched.extend(words.next().map(|name| (word, name.into())));
                    if words.next().is_some() {
                        break;
                    }
                }
            }
        }
    }

    pub fn vouch(&mut self, word: Word, relation: &str) {
        self.vouched.insert((word, relation.into()));
    }

    pub fn is_vouched(&self, word: Word, relation: &str) -> bool {
        self.vouched.contains(&(word, relation.to_string()))
    }

    pub fn is_lenient_about(&self, relation: &str) -> bool {
        self.lenient || self.is_vouched(Word::Lenient, relation)
    }

    /// The relation that is written out and has this name, but for letter case.
    pub fn written_out(&self, name: &str) -> Option<String> {
        self.written_into.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.0.clone())
    }

    pub fn raise(
        &mut self,
        weight: Weight,
        (word, relation): (Word, &str),
        place: Place,
        cause: &str,
    ) -> Result<(), Error> {
        if self.is_vouched(word, relation) {
            return Ok(());
        }
        let remedy = format!("{} whycert: {} {relation}", self.comment, word.text());
        let error = place.error(escape_invisible(&format!(
            "{cause}. If it is meant, add the comment `{remedy}` to the program"
        )));
        self.has_any |= weight != Weight::Warning;
        match weight {
            _ if self.lenient => {}
            Weight::Refusal => return Err(error),
            Weight::Doubt => self.open.push((relation.into(), word, error.clone())),
            Weight::Overall => self.open.push((String::new(), word, error.clone())),
            Weight::Warning => {}
        }
        self.warnings.push(error);
        Ok(())
    }
}

impl Document {
    /// Whether something in the input looks like an accident, and no comment vouches for it.
    pub fn has_doubts(&self) -> bool {
        self.source.doubts.has_any
    }

    /// Whether it was read with [`crate::Reading::lenient`].
    pub fn is_lenient(&self) -> bool {
        self.source.doubts.lenient
    }

    /// The comment that the program needs if these axioms are cut from its text, because they are
    /// the last source of a relation that a rule uses.
    pub fn comment_for_cut(&self, axioms: &[AxiomId]) -> Option<String> {
        let rest = self.without(axioms);
        let (rest, mut emptied) = (rest.program(), BTreeSet::new());
        for rule in &rest.rules {
            each_atom(&rule.body, &mut |atom, _| _ = emptied.insert(atom.relation));
        }
        let is_filled = |program: &Program, relation: RelationId| {
            program.relations[relation].given.count > 0
                || program.rules.iter().any(|rule| rule.head.relation == relation)
        };
        emptied.retain(|&it| is_filled(self.program(), it) && !is_filled(rest, it));
        let names: Vec<_> = emptied.iter().map(|&it| &*rest.relations[it].name).collect();
        let comment = self.dialect().comment();
        (!names.is_empty()).then(|| format!("{comment} whycert: empty {}", names.join(", ")))
    }

    /// A warning about the relation or one that it depends on, which could make a claim true by
    /// accident. If the claim is that a fact is `entailed`, a lack of facts can do so only through
    /// a negation or an aggregate.
    pub fn doubt_about(&self, relation: RelationId, entailed: bool) -> Option<&Error> {
        let open = &self.source.doubts.open;
        if open.is_empty() {
            return None;
        }
        let reached = self.reached_from(&[relation], entailed);
        let matters = |(name, word, _): &&(String, Word, Error)| {
            name.is_empty()
                || reached.contains(&(&**name, true))
                || (*word != Word::Empty && reached.contains(&(&**name, false)))
        };
        open.iter().find(matters).map(|doubt| &doubt.2)
    }

    /// Whether these relations depend on a rule of Soufflé's that equates floats, and that no comment
    /// vouches for.
    pub fn equates_floats(&self, relations: &[RelationId]) -> bool {
        let doubts = &self.source.doubts;
        !doubts.equating_floats.is_empty()
            && self.reached_from(relations, false).iter().any(|&(name, _)| {
                doubts.equating_floats.contains(name) && !doubts.is_lenient_about(name)
            })
    }

    /// The name of each relation that these depend on, and whether its lack of a fact could matter.
    fn reached_from(&self, relations: &[RelationId], entailed: bool) -> HashSet<(&str, bool)> {
        let program = self.program();
        let mut needs = vec![Vec::new(); program.relations.len()];
        for rule in &program.rules {
            each_atom(&rule.body, &mut |atom, reading| {
                needs[rule.head.relation].push((atom.relation, reading != Reading::Positive));
            });
        }
        let mut waiting = Vec::from_iter(relations.iter().map(|&it| (it, !entailed)));
        let mut reached = HashSet::new();
        while let Some((relation, lack_matters)) = waiting.pop() {
            if reached.insert((&*program.relations[relation].name, lack_matters)) {
                let next = needs[relation].iter();
                waiting.extend(next.map(|&(needed, negated)| (needed, lack_matters || negated)));
            }
        }
        let mut count = 0;
        while std::mem::replace(&mut count, reached.len()) < reached.len() {
            for (inline, user) in &self.source.doubts.written_into {
                if [true, false].iter().any(|&it| reached.contains(&(&**user, it))) {
                    reached.insert((inline, true));
                }
            }
        }
        reached
    }
}

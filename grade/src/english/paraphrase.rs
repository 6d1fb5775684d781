//! Rewrites the ways in which models word a statement into those that the grammar reads.
//!
//! Each rewrite looks at one position of a sentence whose words have been looked up in the task.

use whycert_audit::has;

use super::grammar::MAX_TOKENS;
use super::tokens::{Class, Token};

/// Words that add nothing to a statement. So does any other that ends in "ly".
const ADVERBS: &str = "also indeed already now still both further too always even just itself \
    himself herself likewise";
const MODALS: &str = "must should would will shall ought";

/// The sentence so far. A rewrite returns `Some` if it changed the words at its position.
pub(super) struct Words<'w, 'a>(pub &'w mut Vec<Token<'a>>);

impl<'a> Words<'_, 'a> {
    /// Returns whether each name and property of the task is still there.
    pub fn simplify(mut self) -> bool {
        let is_named = |it: &&Token| it.is_entity() || it.is_attribute();
        let named = Vec::from_iter(self.0.iter().filter(is_named).map(|it| it.word));
        let rewrites: [fn(&mut Self, usize) -> Option<()>; 11] = [
            Self::atom,
            Self::aside,
            Self::adverb,
            Self::synonym,
            Self::modal,
            Self::passive,
            Self::apposition,
            Self::further_object,
            Self::further_subject,
            Self::relative_rule,
            Self::arrow,
        ];
        for rewrite in rewrites {
            let mut at = 0;
            while at < self.0.len().min(2 * MAX_TOKENS) {
                let length = self.0.len();
                rewrite(&mut self, at);
                at += usize::from(self.0.len() >= length);
            }
        }
        let mut kept = Vec::from_iter(self.0.iter().map(|it| it.word));
        named.iter().all(|word| {
            kept.iter().position(|it| it == word).map(|at| kept.swap_remove(at)).is_some()
        })
    }

    /// Past either end of the sentence there is a bar.
    fn get(&self, at: usize) -> Token<'a> {
        self.0.get(at).copied().unwrap_or(Token::sign(Class::Bar))
    }

    fn before(&self, at: usize) -> Token<'a> {
        self.get(at.wrapping_sub(1))
    }

    fn says(&self, at: usize, phrase: &str) -> bool {
        phrase.split(' ').zip(at..).all(|(word, at)| self.get(at).word == word)
    }

    fn put(&mut self, range: std::ops::Range<usize>, phrase: &'static str) -> Option<()> {
        self.0.splice(range, phrase.split_whitespace().map(Token::word));
        Some(())
    }

    /// The end of the name or pronoun that starts here.
    fn name_end(&self, at: usize) -> Option<usize> {
        if self.get(at).class == Class::It {
            return Some(at + 1);
        }
        let first = at + usize::from(self.get(at).class == Class::The);
        (first..).find(|&it| !self.get(it).is_entity()).filter(|&it| it > first)
    }

    /// The start of the name or pronoun that ends here.
    fn name_start(&self, end: usize) -> Option<usize> {
        if self.before(end).class == Class::It {
            return Some(end - 1);
        }
        let start = (0..=end).rfind(|&it| !self.before(it).is_entity()).filter(|&it| it < end)?;
        Some(start - usize::from(self.before(start).class == Class::The))
    }

    /// Whether the name that starts here follows a verb of the task.
    fn is_object(&self, start: usize) -> bool {
        let verb = start - usize::from(self.before(start).class == Class::Preposition);
        self.before(verb).is_verb() && !has("we i can", self.get(verb.wrapping_sub(2)).word)
    }

    fn starts_complement(&self, at: usize) -> bool {
        let at = at + usize::from(self.get(at).class == Class::Not);
        self.get(at + usize::from(self.get(at).class == Class::Article)).is_attribute()
    }

    fn starts_predicate(&self, at: usize) -> bool {
        self.get(at).is_finite() || self.get(at).is_verb()
    }

    /// `wet(pip)`, `¬sees(x, owl)`
    fn atom(&mut self, at: usize) -> Option<()> {
        let name = self.get(at);
        (self.get(at + 1).class == Class::Open && (name.is_attribute() || name.is_verb()))
            .then_some(())?;
        let term = |at: usize| {
            let it = self.get(at);
            if it.class == Class::Content && it.word.len() == 1 && !it.is_entity() {
                return Some((vec![Token { is_capital: true, ..it }], at + 1));
            }
            self.name_end(at).map(|end| (self.0[at..end].to_vec(), end))
        };
        let (mut words, mut end) = term(at + 2)?;
        let is_negated = self.before(at).class == Class::Not;
        let is_relation = self.get(end).class == Class::Comma;
        words.push(Token::word(if is_relation { "does" } else { "is" }));
        words.extend(is_negated.then(|| Token::word("not")).into_iter().chain([name]));
        if is_relation {
            let (object, after) = term(end + 1)?;
            words.extend((object.len() > 1).then(|| Token::word("the")));
            words.extend(object);
            end = after;
        }
        let start = at - usize::from(is_negated);
        (self.get(end).class == Class::Close && !self.before(start).is_finite()).then_some(())?;
        self.0.splice(start..=end, words);
        Some(())
    }

    /// "(given)", "(by rule 3)"
    fn aside(&mut self, at: usize) -> Option<()> {
        (self.get(at).class == Class::Open).then_some(())?;
        let matters = |it: Token| {
            it.is_known() || has("not no false unknown", it.word) || it.class == Class::Bar
        };
        let end = (at..).find(|&it| self.get(it).class == Class::Close || matters(self.get(it)))?;
        (self.get(end).class == Class::Close).then(|| self.put(at..end + 1, ""))?
    }

    fn adverb(&mut self, at: usize) -> Option<()> {
        let (it, before) = (self.get(at), self.before(at));
        if it.is_known() {
            return None;
        }
        if before.class == Class::Not && it.word.ends_with("ly") && !has("really only", it.word) {
            // "Not necessarily wet" says nothing about being wet.
            return self.put(at..at + 1, "stated");
        }
        let phrases = ["in turn", "in fact", "as well", "for sure", "of course", "at all"];
        if phrases.iter().any(|it| self.says(at, it)) {
            let end = at + 2 + usize::from(self.says(at, "as well as"));
            let is_set_off = before.class == Class::Comma && self.get(end).class == Class::Comma;
            let joint = if end - at == 3 { "and" } else { "" };
            return self.put(at - usize::from(is_set_off)..end + usize::from(is_set_off), joint);
        }
        let is_inside = before.is_finite()
            || before.is_entity() && self.name_start(at).is_some_and(|it| !self.is_object(it))
            || has(MODALS, before.word)
            || before.class == Class::And
                && self.starts_complement(at + 1)
                && !(at..at + 5).any(|it| self.get(it).class == Class::Are);
        let is_connective = matches!(it.class, Class::So | Class::Then) || it.word == "however";
        if is_connective && before.class == Class::Comma && self.get(at + 1).class == Class::Comma {
            let is_inside = self.starts_predicate(at + 2) || self.before(at - 1).is_finite();
            return is_inside.then(|| self.put(at - 1..at + 2, ""))?;
        }
        let is_adverb = it.class == Class::Content
            && (has(ADVERBS, it.word) || it.word.ends_with("ly") && !has("apply imply", it.word))
            && !(self.starts_complement(at)
                || before.is_finite() && self.get(at + 1).class == Class::Bar);
        (is_adverb || it.class == Class::So && is_inside).then(|| self.put(at..at + 1, ""))?
    }

    fn synonym(&mut self, at: usize) -> Option<()> {
        let (it, before, next) = (self.get(at), self.before(at), self.get(at + 1));
        if it.word == "never" && matches!(before.class, Class::Is | Class::Are) {
            return self.put(at..at + 1, "not");
        }
        let asking =
            "know determine check see sure verify tell say decide unclear out test asks confirm";
        match it.word {
            _ if it.is_known() => None,
            "him" | "her" | "them" if before.class != Class::Preposition && !next.is_unknown() => {
                self.put(at..at + 1, "it")
            }
            "was" | "were" | "becomes" | "remains" => self.put(at..at + 1, self.copula(at)),
            "counts" | "qualifies" if next.word == "as" => self.put(at..at + 2, "is"),
            "s" if before.is_entity()
                && self.starts_complement(at + 1)
                && !self.get(at + 2).is_unknown() =>
            {
                self.put(at..at + 1, "is")
            }
            "anything" | "everything" | "anyone" | "everyone"
                if next.is_attribute() && self.get(at + 2).is_finite() =>
            {
                self.put(at + 2..at + 2, "thing");
                self.put(at..at + 1, "every")
            }
            "s" if before.class == Class::It => self.put(at..at + 1, "is"),
            "when" | "whenever" if matches!(next.class, Class::Someone | Class::Something) => {
                self.put(at..at + 1, "if")
            }
            "if" if has(asking, before.word) => self.put(at..at + 1, "whether"),
            "only" if next.class == Class::If => self.put(at..at + 2, "unless"),
            "false" if next.class == Class::That => self.put(at..at + 1, "not true"),
            "the" if self.says(at, "the case that") => self.put(at..at + 2, "true"),
            "neither" if self.starts_complement(at + 1) => self.put(at..at + 1, "not"),
            "nor" if self.starts_complement(at + 1) => self.put(at..at + 1, "and not"),
            "person" | "individual" | "individuals" | "entity" | "entities" | "creature"
            | "creatures" | "ones" | "thing" => match before.class {
                Class::Article => self.put(at - 1..at + 1, "something"),
                Class::The | Class::That if next.is_finite() => self.put(at - 1..at + 1, "it"),
                _ => self.put(at..at + 1, "thing"),
            },
            "anybody" | "everybody" => self.put(at..at + 1, "everything"),
            "whoever" | "whatever" => self.put(at..at + 1, "everything that"),
            "" if it.class == Class::Colon && self.starts_complement(at + 1) => {
                let is_sentence = (at..at + 6).any(|it| self.get(it).is_finite());
                let verb = if before.is_finite() { "" } else { "is" };
                ((before.is_entity() || before.is_finite()) && !is_sentence)
                    .then(|| self.put(at..at + 1, verb))?
            }
            _ => None,
        }
    }

    fn copula(&self, at: usize) -> &'static str {
        let it = self.before(at);
        if it.is_attribute() || matches!(it.class, Class::Thing | Class::They) {
            "are"
        } else {
            "is"
        }
    }

    /// "Pip must be wet", "Pip is known to be wet", "for Pip to be wet"
    fn modal(&mut self, at: usize) -> Option<()> {
        let (it, before) = (self.get(at), self.before(at));
        let is_subject = |it: Token| {
            it.is_entity()
                || it.is_attribute()
                || matches!(
                    it.class,
                    Class::It
                        | Class::They
                        | Class::Thing
                        | Class::Comma
                        | Class::That
                        | Class::And
                )
        };
        is_subject(before).then_some(())?;
        let not = usize::from(self.get(at + 1).class == Class::Not);
        let is_modal = has(MODALS, it.word) || it.class == Class::Can && not == 1;
        if is_modal && self.get(at + 1 + not).is_verb() && self.name_end(at + 2 + not).is_some() {
            return self.put(at..at + 1, "does");
        }
        if is_modal && self.says(at + 1 + not, "be") && self.starts_complement(at + 2 + not) {
            self.0.remove(at + 1 + not);
            return self.put(at..at + 1, self.copula(at));
        }
        let is_link = |at| {
            self.get(at).is_unknown()
                || self.get(at).is_finite()
                || self.get(at).word.starts_with("need")
        };
        let link = (at..at + 4).find(|&it| !is_link(it))?;
        let end = match () {
            _ if self.says(link, "to be") => link + 2,
            _ if self.says(link, "as") && it.is_finite() => link + 1,
            _ if self.says(link, "to") && self.get(link + 1).is_verb() => link + 1,
            _ => return None,
        };
        let is_relation = self.get(end).is_verb() && self.name_end(end + 1).is_some();
        (is_relation || self.starts_complement(end)).then_some(())?;
        let start = self.name_start(at);
        (start.is_some() || before.class != Class::Comma && link > at).then_some(())?;
        let has_any = |words| self.0[at..link].iter().any(|it| has(words, it.word));
        let is_wanted =
            link == at || has_any("need needs needed would required may might could can");
        let verb = match (is_relation, has_any("fails")) {
            (true, false) => "does",
            (true, true) => "does not",
            (false, false) => self.copula(at),
            (false, true) => "is not",
        };
        self.put(at..end, verb);
        start.filter(|_| is_wanted).and_then(|it| self.put(it..it, "whether"))
    }

    /// "Pip is seen by Bo"
    fn passive(&mut self, at: usize) -> Option<()> {
        let verb = at + 1 + usize::from(self.get(at + 1).class == Class::Not);
        (self.get(at).class == Class::Is && self.get(verb).is_verb() && self.says(verb + 1, "by"))
            .then_some(())?;
        let (start, end) = (self.name_start(at)?, self.name_end(verb + 2)?);
        let parts = [
            &self.0[verb + 2..end],
            &[Token::word("does")],
            &self.0[at + 1..=verb],
            &self.0[start..at],
        ];
        let active = parts.concat();
        self.0.splice(start..end, active);
        Some(())
    }

    /// "Pip, being an otter, is wet", "Bo sees Pip, who is wet", "as an otter, Pip is wet",
    /// "this makes Pip wet"
    fn apposition(&mut self, at: usize) -> Option<()> {
        let (it, next) = (self.get(at), self.get(at + 1));
        if it.class == Class::Comma && has("including like unlike", next.word) && !next.is_verb() {
            let end = self.name_end(at + 2).filter(|&it| self.get(it).class == Class::Comma)?;
            // "Otters, including Pip, are wet" says that Pip is one.
            if next.word == "including" && self.before(at).is_attribute() {
                let (name, kind) = (self.0[at + 2..end].to_vec(), self.before(at));
                self.0.push(Token::sign(Class::Bar));
                self.0.extend(name.into_iter().chain([Token::word("is"), kind]));
            }
            return self.put(at..end + 1, "");
        }
        if has("make makes making", it.word) {
            let end = self.name_end(at + 1).filter(|&it| self.starts_complement(it))?;
            return self.put(end..end, "is");
        }
        if has("being as", it.word)
            && self.starts_complement(at + 1)
            && !self.before(at).is_entity()
        {
            let comma = (at + 1..).find(|&it| {
                let word = self.get(it);
                !(word.is_attribute()
                    || matches!(word.class, Class::Article | Class::And | Class::Not))
            })?;
            let end = self.name_end(comma + 1).filter(|_| self.get(comma).class == Class::Comma)?;
            let name = self.0[comma + 1..end].to_vec();
            let opening = [Token::word("since")].into_iter().chain(name).chain([Token::word("is")]);
            self.0.splice(at..at + 1, opening);
            return Some(());
        }
        let start = self.name_start(at)?;
        let is_set_off = matches!(it.class, Class::Comma | Class::Open);
        let (skip, verb) = match next.class {
            _ if it.class == Class::That && it.word != "that" && self.starts_predicate(at + 1) => {
                (1, "")
            }
            _ if !is_set_off => return None,
            Class::That if self.starts_predicate(at + 2) => (2, ""),
            Class::Article if self.starts_complement(at + 1) && !self.is_object(start) => (1, "is"),
            _ if has("being as", next.word) && self.starts_complement(at + 2) => (2, "is"),
            _ => return None,
        };
        // "According to Pip, an otter is wet" and "which is true" say nothing of the name.
        let after = at + skip + usize::from(verb.is_empty() && self.get(at + skip).is_finite());
        (self.starts_complement(after)
            || self.get(after).is_verb()
            || self.get(after + 1).is_verb())
        .then_some(())?;
        if let Some(close) = (at..self.0.len())
            .find(|&it| self.get(it).class == Class::Close)
            .filter(|_| it.class == Class::Open)
        {
            self.0[close].class = Class::Comma;
        }
        self.put(at..at + skip, verb);
        if self.is_object(start) {
            let name = self.0[start..at].to_vec();
            self.0.splice(at..at, [Token::word("and")].into_iter().chain(name));
        }
        Some(())
    }

    /// "Pip sees the owl, the fox and Bo"
    fn further_object(&mut self, at: usize) -> Option<()> {
        let is_joint = |at| matches!(self.get(at).class, Class::Comma | Class::And);
        let start = self.name_start(at).filter(|&it| is_joint(at) && self.is_object(it))?;
        let next = at + 1 + usize::from(is_joint(at + 1));
        let end = self.name_end(next).filter(|_| self.get(next).class != Class::It)?;
        let after = self.get(end);
        let is_subject =
            self.starts_predicate(end) || after.is_unknown() || self.says(end + 1, "being");
        (!is_subject).then_some(())?;
        let verb = (0..start).rfind(|&it| self.get(it).is_verb())?;
        let denial = if self.before(verb).class == Class::Not { "does not" } else { "" };
        let words: Vec<_> = denial
            .split_whitespace()
            .map(Token::word)
            .chain(self.0[verb..start].to_vec())
            .collect();
        self.0.splice(next..next, words);
        Some(())
    }

    /// "Pip and Bo are wet"
    fn further_subject(&mut self, at: usize) -> Option<()> {
        self.name_start(at).filter(|&it| self.get(at).word == "and" && !self.is_object(it))?;
        let verb = self
            .name_end(at + 1)
            .filter(|&it| self.starts_predicate(it) && self.get(it).class != Class::Is)?;
        if self.get(verb).class == Class::Are {
            self.put(verb..verb + 1, "is");
        }
        let goes_on = |at: usize| {
            let it = self.get(at);
            it.is_known()
                || matches!(it.class, Class::The | Class::Not | Class::Article)
                || it.class == Class::And && self.starts_complement(at + 1)
        };
        let end = (verb + 1..).find(|&it| !goes_on(it))?;
        let predicate = self.0[verb..end].to_vec();
        self.0.splice(at..at, predicate);
        Some(())
    }

    /// "Anyone who sees the owl is wet", "all things that are wet are slow"
    fn relative_rule(&mut self, at: usize) -> Option<()> {
        let (it, before) = (self.get(at), self.before(at));
        let is_general = matches!(it.class, Class::Everything | Class::Someone | Class::Something)
            || it.word == "those"
            || it.class == Class::Thing && !before.is_attribute();
        (is_general && self.get(at + 1).class == Class::That && before.class != Class::If)
            .then_some(())?;
        let joins = |it: Token| matches!(it.class, Class::And | Class::Or | Class::Not | Class::Do);
        let mut clause = (at + 3..self.0.len()).take_while(|&it| self.get(it).may_be_read());
        let head = clause.find(|&it| self.starts_predicate(it) && !joins(self.before(it)))?;
        self.0[at..head].iter().any(Token::is_known).then_some(())?;
        self.put(head..head, "then it");
        self.put(at - usize::from(before.class == Class::Every)..at + 2, "if something");
        let own =
            (at..self.0.len()).take_while(|&it| self.get(it).may_be_read()).collect::<Vec<_>>();
        let plural = own
            .into_iter()
            .filter(|&it| matches!(self.before(it).class, Class::It | Class::Something));
        for at in plural.filter(|&it| self.get(it).class == Class::Are).collect::<Vec<_>>() {
            self.0[at].class = Class::Is;
        }
        Some(())
    }

    /// "Otter → wet" is a rule, and "Pip is an otter → Pip is wet" an inference.
    fn arrow(&mut self, at: usize) -> Option<()> {
        let it = self.get(at);
        if has("implies means", it.word)
            && self.before(at).is_attribute()
            && self.says(at + 1, "being")
        {
            self.0.remove(at + 1);
        } else if it.class != Class::Arrow {
            return None;
        }
        let is_left = |it: Token| {
            it.may_be_read() && it.class != Class::Then && (!it.is_unknown() || it.word.len() == 1)
        };
        let start = (0..=at).rfind(|&it| !is_left(self.before(it)))?;
        let left = self.0[start..at].to_vec();
        let has_any = |test: fn(Token) -> bool| left.iter().copied().any(test);
        if has_any(|it| it.class == Class::If) {
            return self.put(at..at + 1, "then");
        }
        let has_variable =
            has_any(|it| it.is_unknown() || matches!(it.class, Class::Someone | Class::Something));
        if !has_any(|it| it.is_known())
            || !has_variable && has_any(|it| it.is_entity() || it.is_finite())
        {
            return self.put(at..at + 1, "so");
        }
        self.put(at..at + 1, "then");
        if self.before(start).class == Class::Then {
            self.0.splice(
                at..at,
                [Token::sign(Class::Colon), Token::word("if")].into_iter().chain(left),
            );
            return Some(());
        }
        self.put(start..start, "if")
    }
}

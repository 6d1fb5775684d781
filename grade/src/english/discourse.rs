//! The statements in a chain of thought, found among its numbering, connectives and chatter.
//!
//! A sentence that is just a statement is read at once. Any other is simplified by `paraphrase`
//! and cut by `spans`, and `stance` tells which of its statements are asserted. The task's words
//! that are left over are read loosely, so that no wording hides a false claim.

use std::ops::Range;

use whycert_audit::has;

use super::grammar::MAX_TOKENS;
use super::names::Vocabulary;
use super::paraphrase::Words;
use super::spans::{Cutter, Found, name_ending};
use super::stance::{self, Comment, Frame, Retraction, Stance};
use super::tokens::{Class, Token};
use super::{End, Grammar, Literal, NameId, Names, Sentences, Sort, Statement, Term};

/// The most sentences of the theory that one step may cite by number.
const MOST_CITED: usize = 4;

/// How a statement stands in its sentence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Role {
    /// The whole sentence.
    pub span: Range<usize>,
    /// It follows "so" or comes with a reason.
    pub is_conclusion: bool,
    /// It is given as a reason, so it may repeat what was said.
    pub is_reason: bool,
    /// It is a given fact that is only said to be needed, so it may be stated again.
    pub is_wanted: bool,
    /// The numbers in "by rule 3 and fact 5", and then zeros.
    pub cited: [u16; MOST_CITED],
}

/// How a statement stands to the theory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Given,
    Derived,
    Untrue,
}

/// What a chain of thought does, besides stating things.
pub(crate) enum Remark {
    /// It asks about a fact, needs it, or says that it is not known.
    Mention(Literal),
    Suppose(Literal),
    EndSupposition,
    Retract(Retraction),
    /// Words that could not be read seem to claim something that is not true.
    Suspect,
}

/// Whoever follows the reasoning, and knows the theory.
pub(crate) trait Listener {
    fn goal(&self) -> &Statement;
    fn standing(&self, statement: &Statement) -> Standing;
    /// Whether some rule has both predicates.
    fn relates(&self, predicates: [NameId; 2]) -> bool;
    fn state(&mut self, statement: &Statement, role: Role, names: &Names);
    fn remark(&mut self, remark: Remark, span: Range<usize>, names: &Names);
}

/// Tells the listener each statement, reasons before what they are for. Returns the places of the
/// sentences that hold no statement, and the number that may make a false claim about the task.
pub(crate) fn read(
    text: &str,
    names: &mut Names,
    listener: &mut impl Listener,
) -> (Vec<Range<usize>>, u32) {
    let lower = text.to_ascii_lowercase();
    let mut sentences = Sentences::new(text, &lower);
    let mut reader = Reader {
        known: names.count(),
        grammar: Grammar::new(names),
        listener,
        vocabulary: None,
        lead: Lead::default(),
        asserted: Vec::new(),
        heads: Vec::new(),
        has_truth: false,
        is_heard: false,
        is_on_topic: false,
        is_doubtful: false,
        last: None,
    };
    let (mut unread, mut unchecked) = (Vec::new(), 0);
    while let Some(end) = sentences.advance() {
        let role =
            Role { span: sentences.span.clone(), cited: reader.lead.cited, ..Role::default() };
        let tokens = &mut sentences.tokens;
        let has_words = || tokens.iter().any(|it| !it.word.is_empty() && it.class != Class::Number);
        if reader.plain(tokens, end, role.clone()).is_some() || !has_words() {
            continue;
        }
        (reader.is_heard, reader.is_on_topic, reader.is_doubtful) = (false, false, false);
        for part in tokens.chunks(MAX_TOKENS) {
            reader.sentence(part.to_vec(), end, role.clone());
        }
        unread.extend((!reader.is_heard).then_some(role.span));
        let is_unchecked = reader.is_doubtful || !reader.is_heard && reader.is_on_topic;
        unchecked += u32::from(is_unchecked && end != End::Question);
    }
    (unread, unchecked)
}

/// What one sentence leaves for the next.
#[derive(Default)]
struct Lead {
    /// It ends in "the statement is:", or asks whether what follows is true.
    names_next: bool,
    /// It ends in "we need:".
    wants_next: bool,
    /// It asks about this one fact.
    asked: Option<Literal>,
    cited: [u16; MOST_CITED],
}

struct Reader<'n, 'l, L> {
    grammar: Grammar<'n>,
    listener: &'l mut L,
    /// The names below this are the task's.
    known: NameId,
    /// Made for the first sentence that is not plain.
    vocabulary: Option<Vocabulary>,
    lead: Lead,
    /// The statements of this sentence that have not been passed on yet.
    asserted: Vec<(Statement, Role)>,
    /// The first fact or head of each statement of this sentence.
    heads: Vec<Literal>,
    /// It has a rule, or a fact that is true.
    has_truth: bool,
    /// This sentence has said something about the task.
    is_heard: bool,
    /// It has a word of the task.
    is_on_topic: bool,
    /// It may deny what is true, or has a name or a property outside its statements.
    is_doubtful: bool,
    /// The last fact or head of a rule that was asserted, which "so is Bo" says of someone else.
    last: Option<Literal>,
}

impl<L: Listener> Reader<'_, '_, L> {
    /// A statement in the task's words, perhaps after "so".
    fn plain(&mut self, tokens: &[Token], end: End, mut role: Role) -> Option<()> {
        (end != End::Question && !self.lead.names_next && !self.lead.wants_next).then_some(())?;
        role.is_conclusion = tokens[0].class == Class::So;
        let rest = &tokens[usize::from(role.is_conclusion)..];
        let rest = &rest[usize::from(rest.first()?.class == Class::Comma)..];
        self.grammar.read(rest).filter(|it| it.has_only(self.known))?;
        let statement = &self.grammar.statement;
        // A list with commas may be cut in several ways.
        let is_clear = statement.literals().count() <= 2
            || self.listener.standing(statement) != Standing::Untrue;
        is_clear.then_some(())?;
        self.listener.state(statement, role, self.grammar.names);
        if let (Term::Entity(topic), false) = (statement.head[0].subject, statement.is_rule()) {
            (self.grammar.topic, self.last) = (Some(topic), statement.head.last().copied());
        }
        self.lead = Lead::default();
        Some(())
    }

    fn sentence(&mut self, mut tokens: Vec<Token>, end: End, mut role: Role) {
        let vocabulary =
            self.vocabulary.get_or_insert_with(|| self.grammar.names.vocabulary(self.known));
        vocabulary.look_up(&mut tokens);
        // "Non-wet", "otter-like"
        let compounds = tokens.iter().filter(|it| it.is_unknown() && it.word.contains('-'));
        let mut parts =
            Vec::from_iter(compounds.flat_map(|it| it.word.split('-')).map(Token::word));
        vocabulary.look_up(&mut parts);
        self.is_doubtful |= parts.iter().any(Token::is_known);
        let lead = std::mem::take(&mut self.lead);
        let own = cited(&tokens);
        role.cited = if own[0] > 0 { own } else { lead.cited };
        if let (Some(asked), "yes") = (lead.asked, tokens[0].word) {
            self.assert(Statement::fact(asked), role.clone(), false);
        }
        let mut found = Vec::new();
        let topic = self.grammar.topic;
        if tokens.iter().any(Token::is_known) {
            self.is_on_topic = true;
            self.is_doubtful |= !Words(&mut tokens).simplify();
            let (grammar, is_cut) = (&mut self.grammar, end == End::Cut);
            found = Cutter { grammar, known: self.known, is_cut }.cut(&tokens, self.listener);
        }
        self.heads = found.iter().map(|it| it.statement.head[0]).collect();
        self.has_truth = found.iter().any(|Found { statement, .. }| {
            statement.is_rule() || self.listener.standing(statement) != Standing::Untrue
        });
        let mut frame = Frame::default();
        frame.is_named = lead.names_next;
        let is_question = end == End::Question || lead.wants_next;
        let (mut at, mut subject, has_statement) = (0, None, !found.is_empty());
        let mut found = found.into_iter().peekable();
        loop {
            let gap = at..found.peek().map_or(tokens.len(), |it| it.span.start);
            self.gap(&tokens, gap, (&mut frame, is_question), (subject, topic), &role);
            let Some(Found { span, statement }) = found.next() else { break };
            at = span.end;
            let after = &tokens[at..found.peek().map_or(tokens.len(), |it| it.span.start)];
            subject = Some(statement.head[0].subject).filter(|_| {
                !statement.is_rule() && after.first().is_some_and(|it| it.class != Class::Quote)
            });
            let stance = if is_question { Stance::Wanted } else { frame.stance };
            if !statement.is_rule()
                || !is_limited(&tokens[..span.start], after, found.peek().is_none())
            {
                self.statement(statement, (frame, stance), stance::comment(after), role.clone());
            } else if !is_question && !self.is_rightly_denied(&statement, stance) {
                self.remark(Remark::Suspect, &role);
            }
            frame.pass_statement();
        }
        if !has_statement && !is_question && frame.stance == Stance::Asserted {
            self.verdict(&tokens, role.clone());
        }
        self.flush();
        self.lead.asked = self.lead.asked.filter(|_| end == End::Question);
        if !has_statement {
            let is_heading = tokens.last().is_some_and(|it| it.class == Class::Colon);
            let last =
                tokens.iter().rfind(|it| it.class == Class::Content).map_or("", |it| it.word);
            let has_any = |words| tokens.iter().any(|it| has(words, it.word));
            self.lead.names_next = (is_heading || end == End::Question)
                && has_any("statement question claim query hypothesis goal false");
            self.lead.wants_next =
                is_heading && has("need needs requires prove show goal check", last);
            self.lead.cited = own;
        }
    }

    fn statement(
        &mut self,
        statement: Statement,
        (frame, stance): (Frame, Stance),
        comment: Option<(Comment, bool)>,
        mut role: Role,
    ) {
        (role.is_conclusion, role.is_reason) = (frame.is_conclusion, frame.is_reason);
        role.is_wanted = stance == Stance::Wanted;
        let standing = self.listener.standing(&statement);
        if statement.is_rule() {
            let is_disowned =
                comment.is_some_and(|it| !it.1 && !matches!(it.0, Comment::Holds | Comment::Given));
            if standing != Standing::Untrue || stance == Stance::Asserted && !is_disowned {
                self.assert(statement, role, frame.is_trailing);
            }
            return;
        }
        let goal = &self.listener.goal().head;
        let is_goal = statement.head == *goal
            || matches!(goal[..], [only] if statement.head == [only.opposite()]);
        let is_asserted = match (stance, comment) {
            (Stance::Asserted, Some((Comment::Fails, false))) => return self.deny(statement, role),
            (Stance::Asserted, Some((Comment::Contradicts, false))) if statement.head == *goal => {
                return self.deny(statement, role);
            }
            (Stance::Asserted, Some((Comment::Given, _))) => {
                !is_goal || standing != Standing::Untrue
            }
            (Stance::Asserted, Some((Comment::Holds, _))) => true,
            (Stance::Wanted, Some((Comment::Holds | Comment::Given, true))) => true,
            (_, Some((Comment::Open, false))) => false,
            (Stance::Asserted, _) if frame.is_named && is_goal => {
                frame.is_told && standing == Standing::Given
            }
            (Stance::Asserted, _) => !frame.is_conditional || standing != Standing::Untrue,
            (Stance::Wanted, _) => standing == Standing::Given && !is_goal,
            (Stance::NotKnown | Stance::Supposed, _) => false,
        };
        if is_asserted {
            return self.assert(statement, role, frame.is_trailing);
        }
        if stance == Stance::NotKnown && standing == Standing::Given && !is_goal {
            return self.remark(Remark::Suspect, &role);
        }
        // It may mean only that the fact has not been shown yet.
        let is_open = stance == Stance::NotKnown || matches!(comment, Some((Comment::Open, _)));
        self.is_doubtful |= is_open && standing != Standing::Untrue;
        let remark = if stance == Stance::Supposed { Remark::Suppose } else { Remark::Mention };
        statement.head.iter().for_each(|&it| self.remark(remark(it), &role));
    }

    /// "Not all seals are wet" may be said of a rule that does not hold.
    fn is_rightly_denied(&self, rule: &Statement, stance: Stance) -> bool {
        stance == Stance::NotKnown && self.listener.standing(rule) == Standing::Untrue
    }

    /// "Pip is dry" is false: its opposite holds or, said of a condition, it does not follow.
    fn deny(&mut self, statement: Statement, role: Role) {
        let &[only] = &statement.head[..] else {
            let is_wrong = self.listener.standing(&statement) != Standing::Untrue;
            return if is_wrong {
                self.remark(Remark::Suspect, &role)
            };
        };
        let opposite = Statement::fact(only.opposite());
        if [&statement, &opposite].iter().all(|it| self.listener.standing(it) == Standing::Untrue) {
            return self.remark(Remark::Mention(only), &role);
        }
        self.assert(opposite, role, false);
    }

    /// "Therefore the statement is true" concludes the goal.
    fn verdict(&mut self, tokens: &[Token], mut role: Role) {
        let words: Vec<_> = tokens.iter().map(|it| it.word).collect();
        let said =
            words.windows(3).find(|it| has("statement claim hypothesis", it[0]) && it[1] == "is");
        let goal = self.listener.goal().clone();
        role.is_conclusion = true;
        match said
            .filter(|_| tokens[0].class == Class::So && !words.contains(&"or"))
            .map(|it| it[2])
        {
            Some("true") if !goal.head.is_empty() => self.assert(goal, role, false),
            Some("false") => self.deny(goal, role),
            _ => {}
        }
    }

    fn assert(&mut self, statement: Statement, mut role: Role, is_trailing: bool) {
        self.last =
            statement.head.last().copied().filter(|it| !matches!(it.object, Term::Variable(_)));
        let mut at = self.asserted.len();
        if let Some(last) = self.asserted.last_mut().filter(|_| is_trailing) {
            (last.1.is_conclusion, role.is_reason) = (true, true);
            at -= 1;
        }
        self.asserted.insert(at, (statement, role));
        self.is_heard = true;
    }

    fn flush(&mut self) {
        for (statement, role) in self.asserted.drain(..) {
            self.listener.state(&statement, role, self.grammar.names);
        }
    }

    fn remark(&mut self, remark: Remark, role: &Role) {
        if let Remark::Mention(literal) = remark {
            self.lead.asked = Some(literal).filter(|_| !self.is_heard);
        } else {
            self.flush();
        }
        self.is_heard |= !matches!(remark, Remark::EndSupposition | Remark::Retract(_));
        self.listener.remark(remark, role.span.clone(), self.grammar.names);
    }

    /// Takes in what follows "so", if that is a verb and its subject alone: "so is Bo".
    fn ellipsis(&mut self, tokens: &[Token], role: &Role) {
        let Some((_, rest)) = tokens.split_first().filter(|it| it.0.is_finite()) else { return };
        let own = rest.iter().take_while(|it| it.is_known() || it.class == Class::The).count();
        let Some(last) = own.checked_sub(1).filter(|&it| rest[it].is_known()) else { return };
        match (name_ending(rest, last, self.grammar.names, self.known), self.last) {
            (Some((_, name)), Some(said)) => {
                let fact = Statement::fact(Literal { subject: Term::Entity(name), ..said });
                self.assert(fact, role.clone(), false);
            }
            _ => self.remark(Remark::Suspect, role),
        }
    }

    /// Whether a name outside any statement only says whom the task is about, as in "For Pip, ...".
    /// In "Bo is a seal, like Pip" it says more. `lead` has the words since the last statement.
    fn is_topic(&self, name: Term, lead: &[Token], is_first: bool) -> bool {
        let is_limited = lead.iter().any(|it| matches!(it.class, Class::Limit | Class::Not));
        let mut lead = lead.iter().rev().filter(|it| it.class != Class::The).map(|it| it.word);
        let is_announced = lead.next().is_some_and(|it| has("to for about of on regarding", it))
            && (is_first || lead.any(|it| has("apply applies applied applying", it)));
        self.listener.goal().literals().any(|it| it.subject == name)
            && (is_announced && !is_limited || self.heads.iter().all(|it| it.subject == name))
    }

    /// Takes in the words between statements. Each of the task's predicates among them is taken to
    /// be said of the name before it.
    fn gap(
        &mut self,
        tokens: &[Token],
        gap: Range<usize>,
        (frame, is_question): (&mut Frame, bool),
        (mut subject, topic): (Option<Term>, Option<NameId>),
        role: &Role,
    ) {
        let (mut is_negated, mut last_predicate) = (false, None);
        let names: Vec<_> = gap
            .clone()
            .filter_map(|at| Some((at, name_ending(tokens, at, self.grammar.names, self.known)?)))
            .collect();
        for at in gap.clone() {
            let it = tokens[at];
            frame.pass(tokens, at, at + 1 == gap.end && gap.end < tokens.len());
            let words = tokens[at..gap.end].iter().map(|it| it.word).filter(|it| !it.is_empty());
            if let Some(retraction) = stance::retraction_at(words).filter(|_| !it.word.is_empty()) {
                self.remark(Remark::Retract(retraction), role);
            } else if it.word.starts_with("contradict") || has("but however", it.word) {
                self.remark(Remark::EndSupposition, role);
            }
            let is_free = subject.is_none() && !is_question;
            if is_free && it.class == Class::Limit && at > 0 && limits_predicate(&tokens[at - 1..])
            {
                self.remark(Remark::Suspect, role);
            } else if it.class == Class::So && !is_question {
                self.ellipsis(&tokens[at + 1..], role);
            }
            let next_name = names.iter().find(|it| it.0 > at).map(|it| it.1);
            let predicate = |this: &mut Self, sort, end: usize| {
                let id = this.grammar.names.id(sort, tokens[at..end].iter().map(|it| it.word));
                Some(id).filter(|&it| it < this.known)
            };
            let (predicate, object) = if let Some(own) = names.iter().find(|it| it.0 == at) {
                let name = Term::Entity(own.1.1);
                self.is_doubtful |= !self.is_topic(
                    name,
                    &tokens[gap.start..own.1.0.max(gap.start)],
                    gap.start == 0,
                );
                (subject, is_negated) = (Some(name), false);
                continue;
            } else if has("he she his her its", it.word)
                || it.word == "it" && subject.is_none() && frame.is_conclusion
            {
                subject = subject.or(topic.map(Term::Entity));
                continue;
            } else if has(
                "about for rule rules condition conditions someone something things people",
                it.word,
            ) {
                subject = None;
                continue;
            } else if it.is_attribute() {
                (predicate(self, Sort::Attribute, at + 1), Term::Absent)
            } else if let Some((_, object)) =
                next_name.filter(|name| it.is_verb() && name.0 <= at + 2 && subject.is_some())
            {
                let is_ours = !has("we i can us", tokens[at.saturating_sub(1)].word);
                (predicate(self, Sort::Verb, at + 1).filter(|_| is_ours), Term::Entity(object))
            } else {
                // "Otters are wet (they see nothing)", and not "we see".
                let before = tokens[at.saturating_sub(1)].word;
                self.is_doubtful |= it.is_verb() && !has("we i can us s to not also", before);
                is_negated |= it.class == Class::Not;
                continue;
            };
            let Some(predicate) = predicate else {
                self.is_doubtful |= it.is_attribute();
                continue;
            };
            let is_asserted =
                frame.stance == Stance::Asserted && !is_question && !frame.is_conditional;
            let literal = |subject| Literal { predicate, is_negated, subject, object };
            let is_true = |this: &Self, subject| {
                this.listener.standing(&Statement::fact(literal(subject))) != Standing::Untrue
            };
            let is_of_topic = topic.is_some_and(|it| is_true(self, Term::Entity(it)));
            let is_inverted = tokens[at + 1..gap.end]
                .iter()
                .take(3)
                .any(|it| it.is_finite() || it.class == Class::That);
            match subject.or(next_name.filter(|_| is_inverted).map(|it| Term::Entity(it.1))) {
                Some(subject)
                    if frame.stance == Stance::NotKnown
                        && !is_question
                        && tokens[at - usize::from(at > 0)].class == Class::No
                        && is_true(self, subject) != is_negated =>
                {
                    self.remark(Remark::Suspect, role)
                }
                Some(subject)
                    if !is_asserted
                        || frame.is_named && literal(subject).is_about(self.listener.goal()) =>
                {
                    self.remark(Remark::Mention(literal(subject)), role)
                }
                Some(subject) if !is_true(self, subject) => self.remark(Remark::Suspect, role),
                // The words around it may deny it, as "rather than" does.
                Some(_) => self.is_doubtful = true,
                None => {
                    // "To be slow, Bo would have to be wet" names what a missing fact is for.
                    let serves = |it: &Literal| self.listener.relates([it.predicate, predicate]);
                    self.is_doubtful |= self.has_truth || !self.heads.iter().any(serves);
                    let other = last_predicate.replace(predicate).filter(|&it| it != predicate);
                    if is_asserted
                        && !is_of_topic
                        && other.is_some_and(|it| !self.listener.relates([it, predicate]))
                    {
                        self.remark(Remark::Suspect, role);
                    }
                }
            }
            is_negated = false;
        }
    }
}

/// Whether the words around a rule make it less than one: "not all", "most of the", "only sometimes".
fn is_limited(before: &[Token], after: &[Token], is_last: bool) -> bool {
    let is_inside = |it: &&Token| matches!(it.class, Class::The | Class::Every) || it.word == "of";
    let mut leading = before.iter().rev().skip_while(is_inside);
    let trailing = after.iter().take(if is_last { 4 } else { 1 });
    leading.next().is_some_and(|it| matches!(it.class, Class::Limit | Class::Not))
        || trailing
            .take_while(|it| it.may_be_read() || it.class == Class::Limit)
            .any(|it| it.class == Class::Limit && it.word != "nothing")
}

/// Whether the second word stands between a subject and a predicate, as in "otters are rarely wet".
fn limits_predicate(tokens: &[Token]) -> bool {
    matches!(tokens, [before, _, next, ..]
        if (before.class == Class::Are || before.is_attribute()) && (next.is_attribute() || next.is_verb()))
}

/// The first numbers after "rule", "fact" or the like, or alone in brackets.
fn cited(tokens: &[Token]) -> [u16; MOST_CITED] {
    let nouns = "rule rules fact facts statement statements sentence sentences premise premises axiom axioms";
    let mut is_citing = false;
    let numbers = tokens.iter().filter_map(|it| {
        is_citing = has(nouns, it.word)
            || it.class == Class::Open
            || has("by from using", it.word)
            || is_citing && matches!(it.class, Class::Number | Class::Comma | Class::And);
        it.word.parse().ok().filter(|_| is_citing)
    });
    let mut cited = [0; MOST_CITED];
    cited.iter_mut().zip(numbers).for_each(|(own, number)| *own = number);
    cited
}

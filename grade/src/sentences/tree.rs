//! Proofs that name the theory's sentences and leave their conclusions out.
//!
//! RuleTaker writes `[(((triple1 NAF) -> rule2) OR ...)]`, ProofWriter
//! `((triple1) -> (rule2 % int1))`, and its models `# sent2@int1 & sent1 sent3`.

use std::ops::Range;

use whycert_audit::Fault;

use super::ground::{AtomId, Ground, InstanceId};
use super::rules::{self, Row};
use super::steps::Steps;
use crate::english::discourse::Role;

/// The deepest that brackets nest.
const MAX_NESTING: usize = 200;
/// The most names and signs of one text.
const MAX_TOKENS: usize = 100_000;

/// A sentence, applied to the conclusions of the premises if it is a rule.
pub(super) struct Node {
    name: Range<usize>,
    premises: Vec<Node>,
    /// The instances of the sentence that fit the premises.
    fits: Vec<InstanceId>,
}

/// The alternative proofs in a text, if it is in this notation.
pub(super) fn read(text: &str) -> Option<Vec<Node>> {
    const MARK: &str = "$proof$ =";
    let start = if text.starts_with('$') { text.find(MARK)? + MARK.len() } else { 0 };
    let first = text[start..].trim_start_matches(['[', '(', '#', ' ', '\n']);
    if !["triple", "rule", "sent", "NAF"].iter().any(|it| first.starts_with(it)) {
        return None;
    }
    let end = text[start..].find(';').map_or(text.len(), |at| start + at);
    let mut parser = Parser { text: &text[..end], at: start, tokens: 0 };
    let nodes = parser.sequence(0)?;
    parser.next().is_none().then_some(nodes)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    tokens: usize,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.text[self.at..].trim_start();
        let word = rest.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(rest.len());
        let sign = if rest.starts_with("->") { 2 } else { rest.chars().next()?.len_utf8() };
        let length = word.max(sign);
        (self.at, self.tokens) = (self.text.len() - rest.len() + length, self.tokens + 1);
        Some(&rest[..length])
    }

    fn peek(&self) -> Option<&'a str> {
        Parser { ..*self }.next()
    }

    /// Nodes up to a closing bracket. An arrow makes them the premises of the rule after it.
    fn sequence(&mut self, nesting: usize) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        while let Some(token) = self.peek().filter(|it| !matches!(*it, ")" | "]")) {
            if token == "->" {
                self.next();
                let rule = self.rule(nesting)?;
                // One arrow a bracket, so that the nesting bounds the tree's depth.
                let is_last = matches!(self.peek(), None | Some(")" | "]"));
                return is_last.then(|| vec![Node { premises: nodes, ..rule }]);
            }
            nodes.extend(self.item(nesting + 1)?);
        }
        Some(nodes)
    }

    fn rule(&mut self, nesting: usize) -> Option<Node> {
        let [rule] = <[Node; 1]>::try_from(self.item(nesting + 1)?).ok()?;
        rule.premises.is_empty().then_some(rule)
    }

    fn item(&mut self, nesting: usize) -> Option<Vec<Node>> {
        let token = self.next().filter(|_| nesting <= MAX_NESTING && self.tokens <= MAX_TOKENS)?;
        match token {
            "(" | "[" => self.sequence(nesting).filter(|_| self.next().is_some()),
            "#" => {
                let rule = self.rule(nesting)?;
                Some(vec![Node { premises: self.item(nesting + 1)?, ..rule }])
            }
            "&" => {
                let both = [self.item(nesting + 1)?, self.item(nesting + 1)?];
                Some(both.into_iter().flatten().collect())
            }
            _ if matches!(token, "OR" | "NAF") || token.starts_with("naf") => Some(Vec::new()),
            _ => {
                let name = self.at - token.len()..self.at;
                if matches!(self.peek(), Some("%" | "@")) {
                    self.next().and(self.next())?;
                }
                let is_name = token.ends_with(|it: char| it.is_ascii_digit());
                is_name.then(|| vec![Node { name, premises: Vec::new(), fits: Vec::new() }])
            }
        }
    }
}

/// Works out what each node of a proof concludes, and states that as steps. `wanted` settles what
/// the whole concludes, where its rules leave a choice.
pub(super) fn steps<'a>(
    text: &str,
    mut root: Node,
    wanted: Option<Row>,
    ground: &'a Ground,
) -> Steps<'a> {
    let mut elaborator = Elaborator { text, ground, steps: Steps::new(ground), done: Vec::new() };
    elaborator.fit(&mut root);
    elaborator.state(&root, &|atom| Some(ground.row(atom)) == wanted);
    elaborator.steps
}

struct Elaborator<'t, 'a> {
    text: &'t str,
    ground: &'a Ground<'a>,
    steps: Steps<'a>,
    done: Vec<InstanceId>,
}

impl Elaborator<'_, '_> {
    /// The clauses of the sentence that a node names.
    fn sentence(&self, node: &Node) -> Option<Range<usize>> {
        let name = &self.text[node.name.clone()];
        let (sort, number) = name.split_at(name.find(|it: char| it.is_ascii_digit())?);
        let mut sentences = self.ground.rules.sentences.iter().filter(|it| match sort {
            "triple" => !it.is_rule,
            "rule" => it.is_rule,
            _ => sort == "sent",
        });
        Some(sentences.nth(number.parse::<usize>().ok()?.checked_sub(1)?)?.clauses.clone())
    }

    fn fit(&self, node: &mut Node) {
        node.premises.iter_mut().for_each(|it| self.fit(it));
        let (ground, Some(clauses)) = (self.ground, self.sentence(node)) else { return };
        let heads = |it: &Node| it.fits.iter().map(|&it| ground.head(it)).collect::<Vec<_>>();
        let offered: Vec<_> = node.premises.iter().map(heads).collect();
        let fits = |&id: &InstanceId| {
            ground.premises(id).iter().all(|premise| offered.iter().any(|it| it.contains(premise)))
                && offered.iter().all(|heads| heads.iter().any(|&it| serves(ground, it, id)))
        };
        node.fits = ground.instances_of(clauses).filter(fits).collect();
    }

    fn state(&mut self, node: &Node, is_wanted: &dyn Fn(AtomId) -> bool) {
        let ground = self.ground;
        let rank = |&id: &InstanceId| (is_wanted(ground.head(id)), !ground.is_blocked(id));
        let Some(instance) = node.fits.iter().copied().max_by_key(rank) else {
            node.premises.iter().for_each(|it| self.state(it, &|_| true));
            if self.sentence(node).is_none() {
                self.steps.refuse(Fault::InventedPremise, node.name.clone());
            } else if node.premises.iter().all(|it| !it.fits.is_empty()) {
                self.steps.refuse(Fault::RuleMisapplied, node.name.clone());
            }
            return;
        };
        node.premises.iter().for_each(|it| self.state(it, &|atom| serves(ground, atom, instance)));
        // A tree must repeat what a list of steps can share.
        if !self.steps.is_too_long() && !self.done.contains(&instance) {
            self.done.push(instance);
            if ground.is_rule(instance) {
                self.steps.name_rule(instance, node.name.clone());
            }
            if ground.is_blocked(instance) {
                return self.steps.refuse(Fault::RuleMisapplied, node.name.clone());
            }
            let role = Role { span: node.name.clone(), is_conclusion: true, ..Role::default() };
            self.steps.state_fact(ground.row(ground.head(instance)), &role);
        }
    }
}

/// Whether an atom is a premise of the instance, or says that one of its failures is one.
fn serves(ground: &Ground, atom: AtomId, instance: InstanceId) -> bool {
    let opposite = ground.find(rules::opposite(ground.row(atom)));
    ground.premises(instance).contains(&atom)
        || opposite.is_some_and(|it| ground.failures(instance).contains(&it))
}

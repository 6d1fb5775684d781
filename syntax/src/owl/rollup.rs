//! In goals an anonymous individual means "something", so a tree of them is an existential.

use hashbrown::{HashMap, HashSet};

use super::vocabulary::{THING, TOP_OBJECT_PROPERTY};
use super::{MAX_NESTING, Op, TermId, Terms};

/// The axioms, with the assertions of each tree of anonymous individuals made into one.
pub fn roll_up(terms: &mut Terms, axioms: &[TermId]) -> Vec<TermId> {
    let mut forest = Forest::new(terms, axioms);
    let mut goals = Vec::new();
    let mut rolled = HashSet::new();
    for &axiom in axioms {
        if let Some(goal) = forest.tree(axiom) {
            rolled.extend(forest.used.drain(..));
            goals.push(goal);
        } else {
            goals.push(axiom);
        }
    }
    goals.retain(|goal| !rolled.contains(goal));
    goals
}

#[derive(Default)]
struct Node {
    /// The assertions about it.
    assertions: Vec<TermId>,
    parents: usize,
    /// Whether it is mentioned in some other way, or has been visited.
    closed: bool,
}

struct Forest<'a> {
    terms: &'a mut Terms,
    nodes: HashMap<TermId, Node>,
    /// The assertions in the latest tree.
    used: Vec<TermId>,
}

impl<'a> Forest<'a> {
    fn new(terms: &'a mut Terms, axioms: &[TermId]) -> Forest<'a> {
        let mut nodes: HashMap<TermId, Node> = HashMap::new();
        for &axiom in axioms {
            let (subject, object) = ends(terms, axiom);
            let anonymous = terms.anonymous_in(axiom);
            let at_ends =
                [subject, object].into_iter().flatten().filter(|it| anonymous.contains(it));
            let plain = at_ends.count() == anonymous.len();
            for individual in anonymous {
                let node = nodes.entry(individual).or_default();
                node.closed |= !plain;
                if subject != Some(individual) {
                    node.parents += 1;
                } else if node.assertions.last() != Some(&axiom) {
                    node.assertions.push(axiom);
                }
            }
        }
        Forest { terms, nodes, used: Vec::new() }
    }

    /// The goal for the tree at whose root this assertion is, if there is one.
    fn tree(&mut self, axiom: TermId) -> Option<TermId> {
        self.used.clear();
        let (subject, object) = ends(self.terms, axiom);
        let subject = subject?;
        match self.nodes.get(&subject) {
            Some(Node { parents: 0, .. }) => {
                let class = self.class(subject, 0)?;
                let top = self.terms.leaf(Op::ObjectProperty, TOP_OBJECT_PROPERTY);
                let exists = self.terms.make(Op::ObjectSomeValuesFrom, &[top, class]).ok()?;
                let thing = self.terms.leaf(Op::Class, THING);
                self.terms.make(Op::SubClassOf, &[thing, exists]).ok()
            }
            None if self.nodes.contains_key(&object?) => {
                let class = self.conjunct(axiom, 0)?;
                self.terms.make(Op::ClassAssertion, &[class, subject]).ok()
            }
            _ => None,
        }
    }

    /// All that is asserted of an individual and of those below it.
    fn class(&mut self, individual: TermId, depth: usize) -> Option<TermId> {
        let node = self.nodes.get_mut(&individual)?;
        if std::mem::replace(&mut node.closed, true) || node.parents > 1 || depth > MAX_NESTING {
            return None;
        }
        let assertions = std::mem::take(&mut node.assertions);
        let conjuncts = assertions.iter().map(|&it| self.conjunct(it, depth));
        match conjuncts.collect::<Option<Vec<_>>>()?[..] {
            [] => Some(self.terms.leaf(Op::Class, THING)),
            ref all => self.terms.make(Op::ObjectIntersectionOf, all).ok(),
        }
    }

    /// The class in which an assertion puts its subject.
    fn conjunct(&mut self, assertion: TermId, depth: usize) -> Option<TermId> {
        self.used.push(assertion);
        let (op, args) = match (self.terms.op(assertion), self.terms.args(assertion)) {
            (Op::DataPropertyAssertion, &[role, _, value]) => (Op::DataHasValue, vec![role, value]),
            (_, &[role, from, to]) if from == to => (Op::ObjectHasSelf, vec![role]),
            (_, &[role, _, to]) if self.nodes.contains_key(&to) => {
                (Op::ObjectSomeValuesFrom, vec![role, self.class(to, depth + 1)?])
            }
            (_, &[role, _, to]) => (Op::ObjectHasValue, vec![role, to]),
            (_, args) => return Some(args[0]),
        };
        self.terms.make(op, &args).ok()
    }
}

/// The subject and the object of a positive assertion.
fn ends(terms: &Terms, axiom: TermId) -> (Option<TermId>, Option<TermId>) {
    match (terms.op(axiom), terms.args(axiom)) {
        (Op::ClassAssertion, &[_, subject]) => (Some(subject), None),
        (Op::ObjectPropertyAssertion | Op::DataPropertyAssertion, &[_, subject, object]) => {
            (Some(subject), Some(object))
        }
        _ => (None, None),
    }
}

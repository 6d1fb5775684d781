//! Keeps a long proof, or a long way to a cause, short enough to read.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use whycert_verdict::counted;

use crate::document::{Block, Body, Draft, Graph, Layout, Role, unlabelled};

/// A rule is shown this often before its further uses are folded, and no fewer steps are.
const SHOWN_USES: u32 = 2;
const LEAST_FOLDED: usize = 3;

/// How much of a proof, or of the reason for a false goal, to show.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Unfolding {
    /// Show a proof, or the reason for a false goal, no more than N levels deep
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// Show every step of a long proof's recursion
    #[arg(long)]
    pub unfold: bool,
}

/// Numbered nodes, of which some apply a rule.
pub(super) trait Steps {
    /// The node as it is drawn. It may cite its rule by number alone, if that `is_repeated`.
    fn draft(&self, node: u32, is_repeated: bool) -> Draft<u32>;
    /// The number of its rule.
    fn rule(&self, node: u32) -> Option<u32>;
    /// The child along which a fold that hides the node goes on, if it may be hidden.
    fn next(&self, node: u32) -> Option<u32>;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Node(u32),
    /// The steps from this node down to another.
    Fold(u32),
}

struct Folder<'a, S> {
    steps: &'a S,
    depth: u32,
    shortens: bool,
    folds: bool,
    /// Whether a fold keeps its steps, for a reader who can open it.
    keeps: bool,
    /// By rule, how many of the nodes drawn so far apply it.
    uses: FxHashMap<u32, u32>,
    /// How each node that has been met is drawn, and how deep it lies.
    met: FxHashMap<u32, (Key, u32)>,
    /// By its first node: a fold's label, and the node below it.
    folded: FxHashMap<u32, (String, u32)>,
}

impl Unfolding {
    /// Draws the steps from the roots. If they are `long`, recursion is folded. Each rule is then
    /// spelled out once, unless the reader can open the folds and so start anywhere.
    pub(super) fn draw(
        self,
        body: &mut Body,
        title: &str,
        steps: &impl Steps,
        roots: &[u32],
        is_long: bool,
    ) {
        let mut folder = Folder {
            steps,
            depth: self.depth.unwrap_or(u32::MAX),
            shortens: is_long && !body.can_open(),
            folds: is_long && !self.unfold,
            keeps: body.can_open(),
            uses: FxHashMap::default(),
            met: roots.iter().map(|&root| (root, (Key::Node(root), 0))).collect(),
            folded: FxHashMap::default(),
        };
        let (roots, most) = (roots.iter().map(|&root| Key::Node(root)), body.bounds.steps);
        let mut keys = Vec::new();
        let mut graph = Graph::explore(title, Layout::Outline, roots, most, |key| {
            keys.push(key);
            folder.draft(key)
        });
        let starts_run = |key| matches!(key, Key::Node(it) if folder.folded.contains_key(&it));
        graph.runs.extend((0..keys.len()).filter(|&id| starts_run(keys[id])));
        body.push(Block::Graph(graph));
    }
}

impl<S: Steps> Folder<'_, S> {
    fn draft(&mut self, key: Key) -> Draft<Key> {
        let node = match key {
            Key::Node(node) => node,
            Key::Fold(first) => {
                let (label, below) = self.folded[&first].clone();
                let edges = match self.met[&below].0 {
                    below if self.keeps => {
                        vec![(Key::Node(first), "from".into()), (below, "down to".into())]
                    }
                    below => unlabelled([below]),
                };
                return Draft { label, role: Role::Inner, notes: Vec::new(), edges };
            }
        };
        let uses = self.steps.rule(node).map(|rule| self.uses.entry(rule).or_default());
        let earlier = uses.map_or(0, |uses| std::mem::replace(uses, *uses + 1));
        let Draft { label, role, mut notes, mut edges } =
            self.steps.draft(node, self.shortens && earlier > 0);
        let level = self.met[&node].1;
        if level >= self.depth && !edges.is_empty() {
            notes.push(format!(
                "... {} below; --depth N shows N levels",
                counted(edges.len(), "step")
            ));
            edges.clear();
        }
        let edges = edges.into_iter().map(|(child, label)| (self.meet(child, level + 1), label));
        Draft { label, role, notes, edges: edges.collect() }
    }

    fn meet(&mut self, node: u32, level: u32) -> Key {
        if let Some(&(key, _)) = self.met.get(&node) {
            return key;
        }
        let key = if self.fold(node, level) { Key::Fold(node) } else { Key::Node(node) };
        self.met.insert(node, (key, level));
        key
    }

    /// Folds the steps from this one on, as long as they only repeat rules that have been shown.
    fn fold(&mut self, first: u32, level: u32) -> bool {
        let uses = |node| self.steps.rule(node).and_then(|rule| self.uses.get(&rule).copied());
        if !self.folds || uses(first).is_none_or(|it| it < SHOWN_USES) {
            return false;
        }
        let (mut rules, mut hidden, mut below) = (BTreeSet::new(), Vec::new(), first);
        while let Some(next) = self.steps.next(below).filter(|&it| uses(it).is_some())
            && level + (hidden.len() as u32) < self.depth
            && !(self.keeps && self.met.contains_key(&below))
        {
            rules.extend(self.steps.rule(below));
            hidden.push(std::mem::replace(&mut below, next));
        }
        let count = hidden.len();
        if count < LEAST_FOLDED || count == rules.len() {
            return false;
        }
        let rules = Vec::from_iter(rules.iter().map(|rule| format!("[{rule}]"))).join(", ");
        let mut label = format!("... {count} more levels of {rules}");
        if self.keeps {
            self.met
                .extend(hidden.into_iter().zip(level..).map(|it| (it.0, (Key::Node(it.0), it.1))));
        } else {
            label += "; --unfold shows them";
        }
        self.folded.insert(first, (label, below));
        self.met.entry(below).or_insert((Key::Node(below), level + count as u32));
        true
    }
}

//! Plans how a look-up with many candidates can leave some out.

use std::sync::{Arc, OnceLock};

use whycert_certs::datalog::{Atom, Filter, Kinds, Literal, RangeTrees, Term, Wanted};

use super::compile::{Action, Compiler, Operand, Step};
use super::forest::Forest;
use super::lookup::RowWaves;
use super::{Extent, Query, Waves};
use crate::datalog::body;
use crate::datalog::storage::{Sorted, Table};

/// Rivals, and the end of the search for a witness, are looked for within so many steps.
const NEAR: usize = 24;

#[derive(Default)]
pub(super) struct Shortcuts {
    /// The later atoms that limit the first column after the key. Going through the smallest of them
    /// makes the join worst-case optimal, as in Generic Join.
    pub rivals: Vec<Rival>,
    pub ranges: Option<Ranges>,
    pub witness: Option<Witness>,
    /// The earliest wave of the rows.
    pub least_wave: u32,
}

pub(super) struct Rival {
    table: Arc<Table>,
    /// Its bound columns, and then that of the shared variable.
    columns: Vec<u32>,
    pub key: Vec<Operand>,
    index: OnceLock<Arc<Sorted>>,
}

pub(super) struct Ranges {
    pub filter: Filter,
    pub inputs: Vec<Operand>,
    pub trees: Trees,
}

pub(super) enum Trees {
    Complete(Arc<RangeTrees>),
    Growing(Forest),
}

/// The look-up and some steps after it bind nothing that is used later, so one solution will do.
pub(super) struct Witness {
    /// No solution of those steps counts as earlier than this wave.
    pub least_wave: u32,
    /// The column of waves in the look-up's own batch.
    pub waves_before: Option<u32>,
    /// The literals among those steps that can lack a value.
    pub partial: Vec<u32>,
}

impl Shortcuts {
    pub fn is_empty(&self) -> bool {
        self.rivals.is_empty()
            && self.witness.is_none()
            && !self.ranges.as_ref().is_some_and(|it| it.filter.is_useful())
    }
}

impl Rival {
    /// Built when a long span first needs it. That may use rayon, and so holds no lock.
    pub fn index(&self) -> &Sorted {
        self.index.get().unwrap_or_else(|| {
            let index = self.table.arranged(&self.columns);
            self.index.get_or_init(|| index)
        })
    }
}

impl Compiler<'_> {
    /// The shortcuts of a look-up by these `key` columns, and the layout that they need.
    pub fn shortcuts(
        &self,
        atom: &Atom,
        key: &[u32],
        table: &Table,
        waves: RowWaves,
    ) -> (Shortcuts, Vec<u32>) {
        let mut layout = Table::layout(atom.terms.len(), key);
        let mut shortcuts = Shortcuts { least_wave: table.least_wave, ..Shortcuts::default() };
        if !self.query.missing.is_empty() {
            return (shortcuts, layout);
        }
        for place in key.len()..layout.len() {
            shortcuts.rivals = self.rivals(atom.terms[layout[place] as usize]);
            if !shortcuts.rivals.is_empty() {
                layout[key.len()..=place].rotate_right(1);
                break;
            }
        }
        let filter = self.filter(atom, &layout);
        let has_waves = waves != RowWaves::Ignore && table.least_wave < table.last_wave;
        if filter.is_useful() || has_waves {
            let trees = table.trees((layout.clone(), key.len(), filter.clone()));
            shortcuts.ranges = Some(self.ranges(filter, Trees::Complete(trees)));
        }
        (shortcuts, layout)
    }

    /// The shortcuts of a look-up in a growing relation, whose rows have this layout.
    pub fn growing_shortcuts(&self, atom: &Atom, layout: &[u32]) -> Shortcuts {
        let filter = self.is_repeated.then(|| self.filter(atom, layout)).filter(Filter::is_useful);
        let ranges = filter.map(|it| self.ranges(it, Trees::Growing(Forest::default())));
        Shortcuts { ranges, ..Shortcuts::default() }
    }

    fn filter(&self, atom: &Atom, layout: &[u32]) -> Filter {
        let (is_bound, store) = (|term| self.bound.has(term), self.scope.store);
        let terms = layout.iter().map(|&it| atom.terms[it as usize]).enumerate();
        let later = self.later.iter().map(|&it| &self.query.body[it as usize]);
        let wanted = self.query.aggregate.map_or(Wanted::Rows, Wanted::Fold);
        let free = terms.filter(|it| !is_bound(it.1));
        Filter::new(
            free,
            later,
            &is_bound,
            wanted,
            (store.program.arithmetic, &|id, column| store.of_column(id, column)),
        )
    }

    fn ranges(&self, filter: Filter, trees: Trees) -> Ranges {
        Ranges { inputs: filter.inputs.iter().map(|&it| self.operand(it)).collect(), filter, trees }
    }

    fn rivals(&self, shared: Term) -> Vec<Rival> {
        let rival = |&position: &u32| {
            let Literal::Holds(atom) = &self.query.body[position as usize] else { return None };
            let column = atom.terms.iter().position(|&it| it == shared)? as u32;
            body::variables(&atom.terms).find(|&it| self.bound.has(Term::Variable(it)))?;
            let Extent::Complete(table) = self.scope.extent(self.query, position, atom) else {
                return None;
            };
            let key = self.bound.columns(atom).map(|it| self.operand(atom.terms[it as usize]));
            let columns = self.bound.columns(atom).chain([column]).collect();
            Some(Rival { table, columns, key: key.collect(), index: OnceLock::new() })
        };
        self.later.iter().take(NEAR).filter_map(rival).collect()
    }
}

/// Marks the look-ups that only need a witness. The columns after step `i` are all bound by the
/// first `newest[i]` steps.
pub(super) fn find_witnesses(query: &Query, order: &[u32], newest: &[usize], steps: &mut [Step]) {
    let merged_wave = |step: &Step| match &step.action {
        Action::Holds(it) if matches!(it.waves, RowWaves::Merge(_)) => it.shortcuts.least_wave,
        _ => 0,
    };
    let ignored = if let Waves::Report(after) = query.waves { after } else { 0 };
    for first in (0..steps.len()).filter(|_| query.missing.is_empty()) {
        let mut near = (first..steps.len()).take(NEAR);
        let Some(last) = near.find(|&it| newest[it] <= first).filter(|&it| it > first) else {
            continue;
        };
        let least_wave = steps[first..=last].iter().map(merged_wave).fold(ignored, u32::max);
        let waves_before = first.checked_sub(1).and_then(|it| steps[it].waves);
        let partial =
            order[first..=last].iter().filter(|&&it| query.body[it as usize].is_partial());
        if let Action::Holds(lookup) = &mut steps[first].action {
            let partial = partial.copied().collect();
            lookup.shortcuts.witness = Some(Witness { least_wave, waves_before, partial });
            steps[last].settles.push(first);
        }
    }
}

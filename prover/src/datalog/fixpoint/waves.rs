//! Semi-naive evaluation of a component's recursive rules, one wave at a time.
//!
//! A wave costs time only for the relations that the one before has changed.

use std::sync::atomic::{AtomicUsize, Ordering};

use whycert_certs::Lists;
use whycert_certs::datalog::{Rule, Value};

use super::agenda::Agenda;
use super::runaway::Growth;
use super::variant::Variant;
use super::{Component, Suspects};
use crate::Error;
use crate::datalog::join::{Call, Parts, Runner, Scope};
use crate::datalog::storage::{Collector, Growing, Outbox, RowList, Slice, Store, View};
use crate::datalog::{body, parallel};

/// A rule with more recursive atoms than this is run whole in each wave, since a plan for each atom
/// would cost more than it saves.
const MOST_VARIANTS: usize = 64;
/// A large delta is searched for the constants of no more variants than this.
const MOST_SCANS: usize = 32;
/// Partial solutions that are worth a task of their own, and a wave that is worth threads.
const PART_WORK: usize = 1 << 13;
const LEAST_PARALLEL_WORK: usize = 4 * PART_WORK;

pub(super) struct Recursion<'a> {
    store: &'a Store<'a>,
    /// How many recursions, this one included, want a thread.
    concurrent: &'a AtomicUsize,
    wave: u32,
    /// By slot: the relation, and what the current wave has found for later ones.
    growing: Vec<Growing>,
    later: Vec<Collector>,
    agenda: Agenda,
    variants: Vec<Variant<'a>>,
    /// By slot, the variants that its delta triggers.
    triggers: Lists<usize>,
    /// The slots whose delta is not empty.
    changed: Vec<usize>,
}

/// The buffers of one task.
#[derive(Default)]
struct Buffers {
    outbox: Outbox,
    now: RowList,
    later: RowList,
}

/// A variant that runs in this wave, and the work to expect of it.
type Firing = (usize, usize);

impl<'a> Recursion<'a> {
    /// `lists` has, for each member, its given facts and those of the other rules.
    pub fn new(
        component: Component<'a>,
        rules: &[(usize, &'a Rule)],
        lists: Vec<RowList>,
        concurrent: &'a AtomicUsize,
    ) -> Self {
        let (mut variants, mut triggers) = (Vec::new(), Vec::new());
        for &(number, rule) in rules {
            let own = body::positive(&rule.body)
                .filter_map(|(at, atom)| Some((at, component.slot(atom.relation)?)));
            let is_whole = own.clone().count() > MOST_VARIANTS;
            for (index, (position, slot)) in own.enumerate() {
                if index == 0 || !is_whole {
                    let delta = (!is_whole).then_some(position);
                    variants.push(Variant::new(rule, number, component.head_slot(rule), delta));
                }
                triggers.push((slot as u32, variants.len() - 1));
            }
        }
        let (mut agenda, mut growing) = (Agenda::default(), Vec::new());
        let later = lists.iter().map(|list| Collector::new(list.arity)).collect();
        for ((slot, &member), list) in component.members.iter().enumerate().zip(lists) {
            let (mut given, mut derived) = (RowList::new(list.arity), RowList::new(list.arity));
            for (row, wave) in list.iter() {
                (if wave == 0 { &mut given } else { &mut derived }).push(row.iter().copied(), wave);
            }
            agenda.add(slot, &derived);
            growing.push(Growing::new(member, given));
        }
        let changed =
            (0..growing.len()).filter(|&it| growing[it].rows(View::New).count > 0).collect();
        let triggers = Lists::grouped(triggers.iter().copied());
        Recursion {
            store: component.store,
            concurrent,
            wave: 0,
            growing,
            later,
            agenda,
            variants,
            triggers,
            changed,
        }
    }

    /// Returns the sorted facts of each member.
    pub fn run(
        mut self,
        growth: Option<&Growth>,
        runner: &mut Runner,
        suspects: &mut Suspects,
    ) -> Result<Vec<RowList>, Error> {
        let (mut buffers, mut firings) = (Buffers::default(), Vec::new());
        let (mut watch, mut facts) = (growth.map(|it| (it, it.first_checkpoint())), 0);
        loop {
            self.wave = match self.agenda.next_wave() {
                _ if !self.changed.is_empty() => self.wave + 1,
                Some(wave) => wave,
                None => break,
            };
            let is_large = self.prepare(&mut firings);
            if is_large {
                self.fire_in_parallel(&firings, suspects)?;
            } else {
                for &(variant, _) in &firings {
                    let work = self.fire(variant, None, runner, &mut buffers)?;
                    self.record(variant, work, runner.suspects.drain(..), suspects);
                }
            }
            self.commit(&firings, &mut buffers.outbox)?;
            if let Some((growth, checkpoint)) = watch.as_mut().filter(|_| !self.changed.is_empty())
            {
                facts += self
                    .changed
                    .iter()
                    .map(|&it| self.growing[it].rows(View::New).count)
                    .sum::<usize>();
                growth.check(checkpoint, (self.wave, facts), &self.growing)?;
            }
        }
        drop(self.variants);
        let facts: usize = self.growing.iter().map(|it| it.rows(View::All).count).sum();
        Ok(parallel::map(facts > LEAST_PARALLEL_WORK, self.growing, Growing::finish))
    }

    fn scope(&self) -> Scope<'_> {
        Scope { store: self.store, growing: &self.growing }
    }

    /// Lists the variants that the deltas trigger, and readies their plans and indexes. Returns
    /// whether the wave is worth threads.
    fn prepare(&mut self, firings: &mut Vec<Firing>) -> bool {
        firings.clear();
        for &slot in &self.changed {
            let (delta, variants) =
                (self.growing[slot].rows(View::New), self.triggers.of(slot as u32));
            let is_scanned = variants.len().min(delta.count) <= MOST_SCANS;
            for &variant in variants {
                if !is_scanned || self.variants[variant].is_triggered_by(delta) {
                    firings.push((variant, delta.count));
                }
            }
        }
        firings.sort_unstable();
        firings.dedup_by_key(|(variant, _)| *variant);
        let scope = Scope { store: self.store, growing: &self.growing };
        firings.retain_mut(|(variant, rows)| {
            let variant = &mut self.variants[*variant];
            let can_match = variant.can_match(scope);
            if can_match {
                let _lap = scope.store.meter.time(variant.rule);
                *rows = variant.prepare(scope, self.wave, *rows);
            }
            can_match
        });
        let is_large = firings.iter().map(|(_, work)| work).sum::<usize>() >= LEAST_PARALLEL_WORK
            && rayon::current_num_threads() > self.concurrent.load(Ordering::Relaxed);
        for &(variant, work) in firings.iter() {
            let variant = &self.variants[variant];
            variant.plan().request_indexes(&mut self.growing, is_large);
            if is_large && work >= 2 * PART_WORK {
                self.growing[variant.head].spread();
            }
        }
        if is_large {
            parallel::map(true, self.growing.iter_mut().collect(), |it| it.catch_up(true));
        }
        is_large
    }

    fn fire_in_parallel(
        &mut self,
        firings: &[Firing],
        suspects: &mut Suspects,
    ) -> Result<(), Error> {
        let parts = firings.iter().map(|&(variant, work)| {
            (variant, Parts::new(self.scope(), self.variants[variant].plan(), work / PART_WORK))
        });
        let tasks: Vec<_> = parts.collect();
        let results = parallel::together(|| {
            let (mut runner, mut buffers) = (Runner::default(), Buffers::default());
            let results = tasks.iter().map(|(variant, parts)| {
                let work = self.fire(*variant, Some(parts), &mut runner, &mut buffers)?;
                Ok((work, std::mem::take(&mut runner.suspects)))
            });
            results.collect::<Result<Vec<_>, Error>>()
        });
        let results = results.into_iter().collect::<Result<Vec<_>, Error>>()?;
        for (task, &(variant, _)) in firings.iter().enumerate() {
            let work = results.iter().map(|thread| thread[task].0).sum();
            let noted = results.iter().flat_map(|thread| &thread[task].1).copied();
            self.record(variant, work, noted, suspects);
        }
        Ok(())
    }

    fn record(
        &mut self,
        variant: usize,
        work: usize,
        noted: impl Iterator<Item = u32>,
        suspects: &mut Suspects,
    ) {
        let variant = &mut self.variants[variant];
        variant.record(work);
        suspects.extend(noted.map(|position| (variant.number, position)));
    }

    /// Runs a variant, or some of its parts. Returns the work that it took.
    fn fire(
        &self,
        variant: usize,
        parts: Option<&Parts>,
        runner: &mut Runner,
        buffers: &mut Buffers,
    ) -> Result<usize, Error> {
        let variant = &self.variants[variant];
        let (head, meter) = (&self.growing[variant.head], &self.store.meter);
        let _lap = meter.time(variant.rule);
        runner.work = 0;
        runner.run(
            self.scope(),
            variant.plan(),
            Call { parts, ..Call::WHOLE },
            |rows, waves| {
                if waves.iter().all(|latest| latest.0 < self.wave) {
                    head.offer(rows, &mut buffers.outbox, meter)?;
                    variant.note_solution();
                } else {
                    buffers.split(rows, waves, self.wave);
                    head.offer(buffers.now.slice(), &mut buffers.outbox, meter)?;
                    let waves = buffers.later.waves.iter().copied();
                    self.later[variant.head].add(buffers.later.slice(), waves, meter)?;
                }
                Ok(true)
            },
        )?;
        head.flush(&mut buffers.outbox, meter)?;
        Ok(runner.work)
    }

    /// Adds the facts that were waiting for this wave, and makes its facts the deltas.
    fn commit(&mut self, firings: &[Firing], outbox: &mut Outbox) -> Result<(), Error> {
        let meter = &self.store.meter;
        for &(variant, _) in firings {
            let head = self.variants[variant].head;
            self.changed.push(head);
            if !self.later[head].is_empty() {
                self.agenda.add(head, &self.later[head].take());
                self.agenda.compact(meter)?;
            }
        }
        while let Some((slot, list)) = self.agenda.take(self.wave) {
            self.changed.push(slot);
            self.growing[slot].offer(list.slice(), outbox, meter)?;
            self.growing[slot].flush(outbox, meter)?;
        }
        self.changed.sort_unstable();
        self.changed.dedup();
        self.changed.retain(|&slot| self.growing[slot].commit(self.wave));
        Ok(())
    }
}

impl Buffers {
    /// Separates the solutions of this wave from those with a fact that is not earlier.
    fn split(&mut self, rows: Slice, latest: &[Value], wave: u32) {
        for list in [&mut self.now, &mut self.later] {
            list.clear();
            list.arity = rows.arity;
        }
        for (row, latest) in rows.rows().zip(latest) {
            let list = if latest.0 < wave { &mut self.now } else { &mut self.later };
            list.push(row.iter().copied(), latest.0 + 1);
        }
    }
}

//! Looks the citations of a certificate up in an edited program, and renumbers what still stands.

use hashbrown::HashMap;
use whycert_certs::citations::{CitedClause, CitedRelation, OfProgram};
use whycert_certs::datalog::{
    Constant, Demand, Evidence, Facts, Model, RelationId, Rows, RuleId, Step, Value, each_atom,
};
use whycert_certs::{AxiomId, Lists, StepId, strong_components};
use whycert_syntax::Asked;
use whycert_syntax::datalog::Document;

use super::content::Outline;
use super::rows::{renamed_demand, renamed_facts};
use crate::lists::{Gaps, Prefixes, ascending, premise};
use crate::survivors::{Change, Loss, Relocation};

/// All keys are ids of the certificate.
pub struct Relocated<'a> {
    document: &'a Document,
    outline: Outline<'a>,
    cited: &'a OfProgram,
    old: &'a Evidence,
    /// By position: the constant, and its value if the program still has it.
    constants: HashMap<usize, (Constant, Option<Value>)>,
    axioms: HashMap<AxiomId, Result<AxiomId, Lost<'a>>>,
    rules: HashMap<RuleId, Result<RuleId, Loss>>,
    premises: Lists<StepId>,
    bindings: Lists<Value>,
}

/// An axiom that the program no longer has.
#[derive(Clone, Copy)]
enum Lost<'a> {
    Clause(&'a CitedClause),
    Row(&'a CitedRelation, &'a [Value]),
}

impl<'a> Relocated<'a> {
    pub fn new(document: &'a Document, cited: &'a OfProgram, old: &'a Evidence) -> Option<Self> {
        let (constants, axioms, rules, premises, bindings) = Default::default();
        let outline = Outline::new(document.program());
        let mut it = Relocated {
            document,
            outline,
            cited,
            old,
            constants,
            axioms,
            rules,
            premises,
            bindings,
        };
        it.find_constants()?;
        cited.relations.iter().try_for_each(|relation| it.find_rows(relation))?;
        it.find_clauses();
        it.split_steps()?;
        Some(it)
    }

    fn find_constants(&mut self) -> Option<()> {
        let (mut gaps, mut prefixes) = (Gaps::default(), Prefixes::default());
        let mut all = Vec::new();
        for (gap, shared, constant) in &self.cited.constants {
            let mut constant = constant.clone();
            if let Constant::String(text) | Constant::Name(text) = &mut constant {
                *text = prefixes.restore(*shared, text)?.into();
            }
            all.push((gaps.id::<u32>(*gap) as usize, constant));
        }
        all.extend((self.cited.computed_from as usize..).zip(self.old.constants.iter().cloned()));
        let table = &self.outline.program.constants;
        let first_record = self.outline.first_record();
        let records: HashMap<_, _> = table[first_record..].iter().zip(first_record..).collect();
        for (position, constant) in all {
            // So no record is within itself.
            let is_earlier =
                |it: &Value| it.position().is_none_or(|it| self.constants.contains_key(&it));
            if self.constants.contains_key(&position) || !constant.fields().iter().all(is_earlier) {
                return None;
            }
            let found = match constant {
                Constant::Record(_) => constant
                    .renamed(|it| self.in_program(it))
                    .and_then(|it| records.get(&it).copied()),
                _ => table[..first_record].binary_search(&constant).ok(),
            };
            self.constants.insert(position, (constant, found.and_then(Value::constant)));
        }
        Some(())
    }

    fn in_program(&self, old: Value) -> Option<Value> {
        old.position().map_or(Some(old), |it| self.constants.get(&it)?.1)
    }

    fn find_rows(&mut self, cited: &'a CitedRelation) -> Option<()> {
        let arity = cited.cells.len().checked_div(cited.axioms.len()).unwrap_or(0);
        let (relation, mut gaps) = (self.document.relation(&cited.name), Gaps::default());
        for (position, &gap) in cited.axioms.iter().enumerate() {
            let old = cited.cells.get(position * arity..)?.get(..arity)?;
            let row: Option<Vec<Value>> = old.iter().map(|&it| self.in_program(it)).collect();
            let axiom = relation.zip(row).and_then(|(id, row)| self.document.given_axiom(id, &row));
            self.axioms.insert(gaps.id(gap), axiom.ok_or(Lost::Row(cited, old)));
        }
        Some(())
    }

    /// A rule stands if its clause is there, and nothing that it negates or aggregates has changed.
    fn find_clauses(&mut self) {
        let outline = &self.outline;
        let clauses = outline.program.clause_ids().map(|it| (outline.clause_digest(it), it));
        let clauses: HashMap<_, _> = clauses.collect();
        let mut is_unchanged = vec![None; outline.program.relations.len()];
        for cited in &self.cited.relations {
            if let (Some(content), Some(id)) = (cited.content, self.document.relation(&cited.name))
            {
                is_unchanged[id].get_or_insert_with(|| outline.relation_digest(id) == content);
            }
        }
        // A relation that was not cited is in the cone only through one that has changed.
        let mut changes = HashMap::new();
        let is_rewritten = self.old.model.as_ref().is_some_and(|it| !it.rewrites.is_empty());
        let mut change = |rule| {
            *changes.entry(rule).or_insert_with(|| {
                let cone = outline.cone([rule]);
                if is_rewritten && cone.iter().any(|&it| !outline.of_relation.of(it).is_empty()) {
                    return Some(Loss::Uncited);
                }
                let changed = cone.into_iter().map(|it| (is_unchanged[it], it));
                changed.filter(|it| it.0 != Some(true)).max().map(|it| Loss::Relation(it.1))
            })
        };
        for cited in &self.cited.clauses {
            let clause = clauses.get(&cited.content).copied();
            self.axioms.insert(cited.axiom, clause.ok_or(Lost::Clause(cited)));
            let mut rules = clause.iter().flat_map(|&clause| outline.of_clause.of(clause));
            for &(old, ..) in &cited.rules {
                let new = rules.next().ok_or(Loss::Axiom(cited.axiom));
                self.rules.insert(old, new.and_then(|&new| change(new).map_or(Ok(new), Err)));
            }
        }
    }

    fn split_steps(&mut self) -> Option<()> {
        let shapes = self.cited.clauses.iter().flat_map(|clause| &clause.rules);
        let shapes: HashMap<_, _> =
            shapes.map(|it| (it.0, (it.1 as usize, it.2 as usize))).collect();
        let (mut backs, mut bindings) = (&self.old.premises[..], &self.old.bindings[..]);
        let mut premises = Vec::new();
        for (id, step) in StepId::all().zip(&self.old.steps) {
            let shape = if let Step::Rule(rule) = step { *shapes.get(rule)? } else { (0, 0) };
            for &back in backs.split_off(..shape.0)? {
                premises.push(premise(id, back)?);
            }
            self.premises.push(premises.drain(..));
            self.bindings.push(bindings.split_off(..shape.1)?.iter().copied());
        }
        Some(())
    }

    /// Gives the model of `onto` the old facts and demands of the relations that `is_used` accepts.
    fn carry_model(
        &self,
        is_used: impl Fn(RelationId) -> bool,
        table: &mut Table,
        onto: &mut Model,
    ) -> Option<()> {
        // A rewritten program's model rests on relations that neither document has.
        let old = self
            .old
            .model
            .as_ref()
            .filter(|it| it.rewrites.is_empty() && onto.rewrites.is_empty())?;
        let found = self
            .cited
            .relations
            .iter()
            .filter_map(|it| Some((it.relation, self.document.relation(&it.name)?)));
        let relations: HashMap<_, _> = found.filter(|it| is_used(it.1)).collect();
        for (&old_id, &id) in &relations {
            let arity = self.outline.program.relations[id].arity as usize;
            let facts =
                renamed_facts(old.relations.get(old_id.index())?, arity, |it| table.value(it))?;
            let own = onto.relations.get_mut(id.index())?;
            *own = Facts { stratum: own.stratum, ..facts };
        }
        onto.demands.retain(|demand| !is_used(demand.relation));
        for demand in &old.demands {
            if let Some(&relation) = relations.get(&demand.relation) {
                onto.demands
                    .push(Demand { relation, ..renamed_demand(demand, |it| table.value(it))? });
            }
        }
        Some(())
    }

    /// A model that covers nothing. It must still list the given rows of what rules conclude.
    fn empty_model(&self) -> Model {
        let program = self.outline.program;
        let mut reads = Lists::default();
        for id in RelationId::below(program.relations.len()) {
            let mut read = Vec::new();
            for &rule in self.outline.of_relation.of(id) {
                each_atom(&self.outline.rule(rule).body, &mut |atom, _| read.push(atom.relation));
            }
            reads.push(read);
        }
        let strata = strong_components(program.relations.len(), &reads);
        let relations = RelationId::all().zip(&program.relations);
        let facts = relations.zip(strata).map(|((id, relation), stratum)| {
            let is_derived = !self.outline.of_relation.of(id).is_empty();
            let rows = if is_derived { relation.given.clone() } else { Rows::default() };
            Facts { stratum, waves: vec![0; rows.count as usize], rows, truths: Vec::new() }
        });
        Model { relations: facts.collect(), demands: Vec::new(), rewrites: Vec::new() }
    }
}

impl Relocation for Relocated<'_> {
    fn premises(&self) -> &Lists<StepId> {
        &self.premises
    }

    fn step_loss(&self, step: StepId) -> Option<Loss> {
        match self.old.steps[step] {
            Step::Given(axiom) => self.axiom(axiom).err(),
            Step::Rule(rule) => self.rules[&rule].err(),
        }
    }

    fn axiom(&self, old: AxiomId) -> Result<AxiomId, Loss> {
        self.axioms.get(&old).ok_or(Loss::Uncited)?.map_err(|_| Loss::Axiom(old))
    }

    fn shared_loss(&self) -> Option<Loss> {
        self.old.excerpt.iter().flatten().find_map(|&axiom| self.axiom(axiom).err())
    }

    fn change(&self, loss: Loss) -> Change {
        let lost = match loss {
            Loss::Axiom(axiom) => self.axioms.get(&axiom).and_then(|it| it.err()),
            Loss::Relation(id) => {
                return Change::Relation(self.outline.program.relations[id].name.to_string());
            }
            Loss::Uncited => None,
        };
        match lost {
            Some(Lost::Clause(clause)) => Change::Axiom(clause.text.to_string()),
            Some(Lost::Row(relation, row)) => {
                let mut constants = Vec::new();
                let mut table = Table::new(self, &[], &mut constants);
                let row: Vec<_> = row.iter().filter_map(|&it| table.value(it)).collect();
                Change::Axiom(self.document.foreign_fact(&relation.name, &row, &constants))
            }
            None => Change::Theory,
        }
    }

    fn append(
        &self,
        steps: &[StepId],
        asked: &Asked,
        onto: &mut whycert_certs::Evidence,
    ) -> Option<Vec<StepId>> {
        let (Asked::Datalog(_, asked), whycert_certs::Evidence::Datalog(onto)) = (asked, onto)
        else {
            return None;
        };
        let mut table = Table::new(self, &asked.datalog().constants, &mut onto.constants);
        let (first, mut rules) = (StepId::from_index(onto.steps.len()), Vec::new());
        for (position, &step) in steps.iter().enumerate() {
            onto.steps.push(match self.old.steps[step] {
                Step::Given(axiom) => Step::Given(self.axiom(axiom).ok()?),
                Step::Rule(rule) => {
                    rules.push(self.rules[&rule].ok()?);
                    Step::Rule(*rules.last()?)
                }
            });
            let back =
                |premise| (position - steps[..position].partition_point(|it| it < premise)) as u32;
            onto.premises.extend(self.premises.of(step).iter().map(back));
            for &value in self.bindings.of(step) {
                onto.bindings.push(table.value(value)?);
            }
        }
        let cone = self.outline.cone(ascending(rules));
        if let Some(excerpt) = &self.old.excerpt {
            onto.excerpt = Some(ascending(excerpt.iter().flat_map(|&it| self.axiom(it)).collect()));
            let relations = vec![Facts::default(); self.outline.program.relations.len()];
            let model =
                onto.model.insert(Model { relations, demands: Vec::new(), rewrites: Vec::new() });
            self.carry_model(|_| true, &mut table, model)?;
        } else if self.old.model.is_some()
            && cone.iter().any(|&it| !self.outline.of_relation.of(it).is_empty())
        {
            let model = onto.model.get_or_insert_with(|| self.empty_model());
            self.carry_model(|it| cone.binary_search(&it).is_ok(), &mut table, model)?;
        }
        Some(first.onward().take(steps.len()).collect())
    }
}

/// The new table of constants, which takes in those that neither the program nor the goals have.
struct Table<'a> {
    relocated: &'a Relocated<'a>,
    later: HashMap<Constant, usize>,
    /// The new value of each old one so far that the program lacks.
    moved: HashMap<Value, Value>,
    next: usize,
    computed: &'a mut Vec<Constant>,
}

impl<'a> Table<'a> {
    fn new(
        relocated: &'a Relocated,
        of_goals: &[Constant],
        computed: &'a mut Vec<Constant>,
    ) -> Self {
        let start = relocated.outline.program.constants.len();
        let later = of_goals.iter().chain(&*computed).cloned().zip(start..).collect();
        Table {
            relocated,
            later,
            moved: HashMap::new(),
            next: start + of_goals.len() + computed.len(),
            computed,
        }
    }

    fn known(&self, old: Value) -> Option<Value> {
        self.relocated.in_program(old).or_else(|| self.moved.get(&old).copied())
    }

    /// Takes in the fields of a record before the record.
    fn value(&mut self, old: Value) -> Option<Value> {
        let mut waiting = Vec::from_iter(self.known(old).is_none().then_some(old));
        while let Some(&next) = waiting.last() {
            let (constant, _) = self.relocated.constants.get(&next.position()?)?;
            let Some(constant) = constant.renamed(|it| self.known(it)) else {
                waiting.extend(constant.fields().iter().filter(|&&it| self.known(it).is_none()));
                continue;
            };
            let position = *self.later.entry(constant).or_insert_with_key(|constant| {
                self.computed.push(constant.clone());
                self.next += 1;
                self.next - 1
            });
            self.moved.insert(next, Value::constant(position)?);
            waiting.pop();
        }
        self.known(old)
    }
}

//! The steps, rules and axioms that a line's citations stand for.

use rustc_hash::FxHashSet;
use whycert_certs::{AxiomId, Theory};
use whycert_syntax::Document;

use super::prose::Reference;
use super::text::is_word;
use super::{Reader, Sort, Target, numbered};
use crate::{Grounds, Origin, Premise, Unread};

impl Reader<'_> {
    /// What the nearest earlier line with the label holds, or else the first such line.
    fn labelled(&self, label: &str, line: usize) -> Option<Vec<Target>> {
        let lines = self.labels.get(label)?;
        Some(lines[lines.partition_point(|it| it.0 < line).saturating_sub(1)].1.clone())
    }

    /// What a line cites, whose conclusion has that text.
    pub(super) fn targets(
        &self,
        reference: &Reference,
        line: usize,
        text: &str,
    ) -> Result<Vec<Target>, String> {
        let document = self.written.document;
        let order = || &self.source_order.get_or_init(|| document.source_order())[..];
        let labelled = |noun: &str, number| self.labelled(&format!("{noun}{number}"), line);
        match *reference {
            Reference::Label(ref label) => Ok(self.labelled(label, line).unwrap_or_default()),
            Reference::Previous => {
                let origins = &self.written.origins;
                let end = origins.partition_point(|it| it.line < line);
                let last = origins[..end].last().ok_or("there is no step before it")?;
                let start = origins.partition_point(|it| it.line < last.line);
                Ok((start..end).map(Target::Step).collect())
            }
            Reference::Step(number) => {
                let by_position = || self.entries.get(number.checked_sub(1)?).cloned();
                let found = labelled("", number)
                    .or_else(|| by_position().filter(|_| self.labels.is_empty()));
                found.filter(|it| !it.is_empty()).ok_or(format!("there is no step {number}"))
            }
            Reference::Axiom(ref noun, number) => {
                let axiom = numbered(document, order(), number);
                let is_own = || document.find_axiom(text).is_ok_and(|it| axiom == Ok(it));
                let step = || labelled("", number).filter(|_| noun == "fact");
                let found =
                    labelled(noun, number).or_else(step).filter(|it| !it.is_empty() && !is_own());
                let found = found.map_or_else(|| axiom.map(|it| vec![Target::Rule(it)]), Ok)?;
                let is_rule = |it: &Target| matches!(*it, Target::Rule(it) if Sort::of(document, it) == Some(Sort::Rule));
                match noun == "fact" && found.iter().all(is_rule) {
                    true => Err(format!("fact {number} is a rule")),
                    false => Ok(found),
                }
            }
            Reference::Rule(ref noun, number) => labelled(noun, number)
                .filter(|it| !it.is_empty())
                .map_or_else(|| self.rules_numbered(order(), number, line, text), Ok),
        }
    }

    /// Whether a line with no step may cite this, as "By rule 2, p(a) needs q(a)" does: it exists,
    /// and a rule or axiom has two of the line's names, or the only one.
    pub(super) fn is_about(&self, reference: &Reference, line: usize, text: &str) -> bool {
        let document = self.written.document;
        let is_name = |word: &&str| match document {
            Document::Datalog(it) => it.relation(word).is_some(),
            Document::Owl(it) => it.kind_of(word).is_some(),
        };
        let own = FxHashSet::from_iter(text.split(|it| !is_word(it)).filter(is_name));
        let fits = |target: &Target| {
            let Target::Rule(axiom) = *target else { return true };
            let text = document.axiom_text(axiom);
            let shared =
                own.iter().filter(|&&name| text.split(|it| !is_word(it)).any(|it| it == name));
            shared.take(2).count() >= own.len().min(2)
        };
        // `rule 2` may count the rules for one of the relations. A rule of a calculus has no target.
        let mut meanings =
            own.iter().chain([&""]).filter_map(|it| self.targets(reference, line, it).ok());
        meanings.any(|it| it.is_empty() || it.iter().any(fits))
    }

    /// Returns the rules or axioms that the reference may mean.
    pub(super) fn cite(&mut self, step: usize, reference: &Reference) -> Vec<AxiomId> {
        let Origin { line, ref text, .. } = self.written.origins[step];
        let targets = self.targets(reference, line, text);
        // `CR4` is a rule of the calculus for OWL EL.
        if let (Reference::Label(label), Ok([])) = (reference, targets.as_deref())
            && !label.starts_with("cr")
        {
            self.written.unread.push(Unread { line, words: vec![label.clone()], is_formal: true });
        }
        let (step, origin) = (&mut self.written.steps[step], &mut self.written.origins[step]);
        let targets = targets.map_err(|cause| origin.remark = Some(cause));
        step.premises.extend(targets.is_err().then_some(Premise::Unknown));
        let known = step.axioms.len();
        for target in targets.into_iter().flatten() {
            match target {
                Target::Step(cited) => step.premises.push(Premise::Step(cited)),
                Target::Rule(axiom) => step.axioms.push(axiom),
            }
        }
        step.axioms[known..].to_vec()
    }

    /// Each rule that `rule N` may mean: the Nth clause, the Nth rule, the Nth rule for the step's
    /// relation, or the one on the line numbered N. For an ontology it names a rule of a calculus.
    fn rules_numbered(
        &self,
        order: &[AxiomId],
        number: usize,
        line: usize,
        text: &str,
    ) -> Result<Vec<Target>, String> {
        let document = self.written.document;
        let Theory::Datalog(program) = document.theory() else { return Ok(Vec::new()) };
        let name = text.split('(').next().unwrap_or_default().trim();
        let nth = |is_counted: &dyn Fn(&str) -> bool| {
            let rules = program
                .rules
                .iter()
                .filter(|it| is_counted(&program.relations[it.head.relation].name));
            let mut clauses: Vec<_> = rules.map(|rule| rule.clause).collect();
            clauses.sort_by_key(|&it| document.axiom_number(it));
            clauses.dedup();
            clauses.get(number.checked_sub(1)?).copied()
        };
        let clause = numbered(document, order, number).ok().filter(|&it| program.is_clause(it));
        let lines = self.labelled(&number.to_string(), line).unwrap_or_default();
        let quoted = lines.into_iter().filter(|it| matches!(it, Target::Rule(_)));
        let counted = [clause, nth(&|_| true), nth(&|it| it == name)].into_iter().flatten();
        let found: Vec<_> = counted.map(Target::Rule).chain(quoted).collect();
        if found.is_empty() { Err(format!("the program has no rule {number}")) } else { Ok(found) }
    }

    /// A cited fact of a program is a premise, and a step that names a premise names them all.
    /// A step of a program applies one rule, which each of its `citations` of a rule must mean.
    pub(super) fn settle(&mut self, position: usize, citations: &[Vec<AxiomId>]) {
        let (document, mut step) =
            (self.written.document, std::mem::take(&mut self.written.steps[position]));
        if let Theory::Datalog(program) = document.theory() {
            for fact in step.axioms.extract_if(.., |it| !program.is_clause(*it)) {
                let goal = self.written.state(&document.axiom_text(fact));
                match goal.ok() {
                    own if own == step.conclusion && !step.is_denial => {
                        step.grounds = Grounds::Given
                    }
                    goal => step.premises.push(goal.map_or(Premise::Unknown, Premise::Statement)),
                }
            }
        }
        let is_positive = |premise: &Premise| match *premise {
            Premise::Step(cited) => !self.written.steps[cited].is_denial,
            other => !matches!(other, Premise::Absent(_)),
        };
        if step.premises.iter().any(is_positive) {
            step.grounds = Grounds::Stated;
        } else if !step.axioms.is_empty() {
            step.grounds = Grounds::Unstated;
        }
        if let Theory::Datalog(program) = document.theory() {
            let rules = citations.iter().filter(|it| it.iter().any(|&it| program.is_clause(it)));
            let is_meant = |rule: &AxiomId| rules.clone().all(|it| it.contains(rule));
            if step.axioms.iter().any(is_meant) {
                step.axioms.retain(is_meant);
            } else if !step.axioms.is_empty() {
                step.grounds = Grounds::Partial;
                self.written.origins[position]
                    .remark
                    .get_or_insert("it cites several rules".into());
            }
        }
        self.written.steps[position] = step;
    }
}

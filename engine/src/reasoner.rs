//! The prover, then the kernel.

use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use whycert_certs::datalog::{Choice, Constant, Purpose, RelationId, Rows, RuleId};
use whycert_certs::{AxiomId, GoalId, Questions, Theory};
use whycert_kernel::{Checker, Failure, Session};
use whycert_prover::{self as prover, Budget, Proof};
use whycert_syntax::{Asked, Document};
use whycert_verdict::{Checked, Citation, Error, Result, Seconds, Stored};

use crate::certify::{UNBOUNDED, assemble, own_fault, settled, unsettled};
use crate::logic::Provers;
use crate::view::WhyNot;
use crate::{Host, Settings, Uncertified};

/// With fewer axioms than this, a second thread costs more than it saves.
const AXIOMS_FOR_THREAD: usize = 2_000;

/// Goals as a user types them, or goals that have been read.
pub trait Goals<'a> {
    /// Reads them against the document.
    fn ask(self, document: &'a Document) -> Result<Asked<'a>>;
}

impl<'a> Goals<'a> for Asked<'a> {
    fn ask(self, _: &'a Document) -> Result<Asked<'a>> {
        Ok(self)
    }
}

impl<'a, List: AsRef<[&'a str]> + ?Sized> Goals<'a> for &List {
    fn ask(self, document: &'a Document) -> Result<Asked<'a>> {
        Ok(document.ask(self.as_ref())?)
    }
}

/// Answers questions about one theory. No answer leaves it unchecked.
pub struct Reasoner<'a> {
    document: &'a Document,
    settings: Settings,
    pub(crate) host: &'static dyn Host,
    checker: OnceLock<Result<Checker<'a>, Failure>>,
}

impl<'a> Reasoner<'a> {
    /// Costs nothing until the first question.
    pub fn new(document: &'a Document, mut settings: Settings) -> Reasoner<'a> {
        if let Document::Datalog(it) = document {
            let guide = Arc::make_mut(&mut settings.budget.guide);
            guide.on_demand = it.on_demand();
            if !it.program().choices.is_empty() {
                guide.order.clone_from(&it.written().constants);
                guide.numbers = AxiomId::below(it.program().axiom_count())
                    .map(|axiom| it.axiom_number(axiom))
                    .collect();
            }
        }
        Reasoner { document, settings, host: &(), checker: OnceLock::new() }
    }

    /// This reasoner with a clock, and somewhere to show its progress.
    pub fn hosted(self, host: &'static dyn Host) -> Reasoner<'a> {
        Reasoner { host, ..self }
    }

    /// A reasoner about another theory, with the same limits.
    pub fn about<'b>(&self, document: &'b Document) -> Reasoner<'b> {
        // What it finds may be shown beside this one's answers, so it must be about no less.
        let settings = Settings { may_fall_back: false, ..self.settings.clone() };
        Reasoner::new(document, settings).hosted(self.host)
    }

    /// This reasoner, which makes the choices that these rows show, as far as those are allowed.
    /// The `constants` are those of the rows that the program lacks.
    pub fn following(
        mut self,
        shown: Vec<(RelationId, Rows)>,
        constants: Vec<Constant>,
    ) -> Reasoner<'a> {
        let guide = Arc::make_mut(&mut self.settings.budget.guide);
        (guide.shown, guide.constants) = (shown, constants);
        self
    }

    /// Why the relation cannot be computed, if it needs a functor that cannot be called.
    pub fn obstacle(&self, relation: RelationId) -> Option<String> {
        let Document::Datalog(document) = self.document else { return None };
        document.choices_under(relation).find_map(|choice| self.obstacle_to(choice))
    }

    fn obstacle_to(&self, choice: &Choice) -> Option<String> {
        let Purpose::Functor(functor) = &choice.purpose else { return None };
        self.settings.budget.guide.obstacle(functor)
    }

    /// The same, which may fall back on the EL part wherever this one may.
    pub(crate) fn alike<'b>(&self, document: &'b Document) -> Reasoner<'b> {
        Reasoner::new(document, self.settings.clone()).hosted(self.host)
    }

    /// This reasoner for side work, which also stops after so many facts or, by the clock of its
    /// [`Host`], so much time.
    pub fn within(&self, time: Duration, facts: usize) -> Reasoner<'a> {
        let mut reasoner = self.about(self.document);
        let Settings { budget, kernel, .. } = &mut reasoner.settings;
        budget.max_facts = budget.max_facts.min(facts);
        (budget.stop, budget.progress) = (self.host.alarm(time, &budget.stop), None);
        kernel.stop = Arc::clone(&budget.stop);
        reasoner
    }

    /// Whether a timeout or Ctrl-C has stopped the prover.
    pub fn is_stopped(&self) -> bool {
        self.settings.budget.allows(0).is_err()
    }

    /// The theory.
    pub fn document(&self) -> &'a Document {
        self.document
    }

    /// The limits.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The whole model of a program. Read it with [`Checked::model`].
    ///
    /// ```
    /// use whycert_engine::{Reasoner, Settings};
    /// use whycert_syntax::Document;
    ///
    /// let document = Document::parse("bird(tweety). flies(X) :- bird(X).", "birds.dl".as_ref())?;
    /// let checked = Reasoner::new(&document, Settings::default()).model()?;
    /// assert_eq!(checked.model().unwrap().facts(), 2);
    /// # Ok::<(), whycert_verdict::Error>(())
    /// ```
    pub fn model(&self) -> Result<Checked<'a>> {
        let Theory::Datalog(program) = self.document.theory() else {
            return Err(Error::Usage(
                "`model` is for programs; use `classify` on an ontology".into(),
            ));
        };
        self.certify(self.document.ask(&[])?, false, |_, budget| {
            prover::datalog::model(program, budget)
        })
    }

    /// These relations of a program's model, which ascend. Read them with [`Checked::tables`].
    pub fn model_of(&self, relations: &[RelationId]) -> Result<Checked<'a>> {
        match self.document.theory() {
            Theory::Datalog(program) if relations.len() < program.relations.len() => {
                self.certify(self.document.ask(&[])?, false, |_, budget| {
                    prover::datalog::partial_model(program, relations, budget)
                })
            }
            _ => self.model(),
        }
    }

    /// As [`Reasoner::model_of`], for the sake of the `results` among the relations. If the model is
    /// large, its waves may not be least, and it may leave out an equivalence that is no result.
    pub fn model_for(
        &self,
        relations: &[RelationId],
        results: &[RelationId],
    ) -> Result<Checked<'a>> {
        let Theory::Datalog(program) = self.document.theory() else { return self.model() };
        self.certify(self.document.ask(&[])?, false, |_, budget| {
            prover::datalog::model_for(program, relations, results, budget)
        })
    }

    /// All subsumptions of an ontology. Read them with [`crate::view::Taxonomy`].
    ///
    /// ```
    /// use whycert_engine::{Reasoner, Settings, view::Taxonomy};
    /// use whycert_syntax::Document;
    ///
    /// let text = "Prefix(:=<urn:x:>) Ontology(SubClassOf(:A :B) SubClassOf(:B :C))";
    /// let document = Document::parse(text, "chain.ofn".as_ref())?;
    /// let checked = Reasoner::new(&document, Settings::default()).classify()?;
    /// let taxonomy = Taxonomy::of(&checked).unwrap();
    /// let iris = |(sub, sup)| (taxonomy.iri(sub), taxonomy.iri(sup));
    /// assert!(taxonomy.pairs().map(iris).any(|pair| pair == ("urn:x:A", "urn:x:C")));
    /// # Ok::<(), whycert_verdict::Error>(())
    /// ```
    pub fn classify(&self) -> Result<Checked<'a>> {
        let Theory::El(ontology) = self.document.theory() else {
            return Err(Error::Usage(
                "`classify` is for ontologies; use `model` on a program".into(),
            ));
        };
        self.certify(self.document.ask(&[])?, false, |asked, budget| {
            self.provers(asked, budget).classify(ontology)
        })
    }

    /// For each goal that the prover settles: a proof, a counter-model, or the answers.
    pub fn prove(&self, goals: impl Goals<'a>) -> Result<Checked<'a>> {
        self.certify(goals.ask(self.document)?, false, |asked, budget| {
            self.provers(asked, budget).prove()
        })
    }

    /// As [`Reasoner::prove`], with the prover's own account of each Datalog goal that is false or has no answer.
    pub fn prove_with_reasons(
        &self,
        goals: impl Goals<'a>,
    ) -> Result<(Checked<'a>, Vec<Option<WhyNot>>)> {
        let mut reasons = Vec::new();
        let checked = self.certify(goals.ask(self.document)?, false, |asked, budget| {
            let (Document::Datalog(document), Questions::Datalog(goals)) =
                (self.document, asked.questions())
            else {
                return self.provers(asked, budget).prove();
            };
            let proof;
            (proof, reasons) =
                prover::datalog::prove_with_reasons(document.program(), goals, budget)?;
            Ok(proof)
        })?;
        let worded =
            |goal: GoalId| WhyNot::of(&checked.asked, reasons.get(goal as usize)?.as_ref()?);
        let reasons = checked.asked.goals().map(worded).collect();
        Ok((checked, reasons))
    }

    /// Checks a certificate from elsewhere.
    pub fn check(&self, certificate: impl Into<Stored>) -> Result<Checked<'a>> {
        let mut options = self.settings.kernel.clone();
        if options.effort == UNBOUNDED {
            options.effort = 1;
        }
        let checker = Checker::new(self.document.theory(), options)?;
        whycert_verdict::check(self.document, &checker, certificate)
    }

    /// Runs any prover, and the kernel on what it returns. Meanwhile the kernel digests the theory
    /// and, if `with_oracle`, prepares for justifications or repairs.
    pub fn certify(
        &self,
        asked: Asked<'a>,
        with_oracle: bool,
        prove: impl FnOnce(&Asked<'a>, &Budget) -> Result<Proof, prover::Error>,
    ) -> Result<Checked<'a>> {
        let start = self.enter(if with_oracle { "Searching for sets" } else { "Proving" });
        let elapsed = || self.since(start);
        let prepared = OnceLock::new();
        let session = || -> &Result<Session> {
            prepared.get_or_init(|| Ok(self.checker()?.pose(asked.questions())?))
        };
        let is_large = self.document.theory().axiom_count() >= AXIOMS_FOR_THREAD;
        let (proof, prove) = thread::scope(|scope| {
            if is_large && self.settings.kernel.threads > 1 {
                // If no thread is to be had, this one does the same work afterwards.
                _ = thread::Builder::new().spawn_scoped(scope, || match session() {
                    Ok(session) if with_oracle => session.prepare_oracle(),
                    _ => {}
                });
            }
            (prove(&asked, &self.settings.budget), elapsed())
        });
        let proof = settled(proof, &self.settings.budget).map_err(|why| self.word(why))?;
        self.host.enter("Checking");
        let verified = session().as_ref().map_err(Error::clone).and_then(|session| {
            Checked::verify(&asked, session, assemble(proof, self.checker()?, asked.questions()))
        });
        let verified = verified.map_err(own_fault)?;
        drop(prepared);
        self.host.enter("Preparing the answer");
        let seconds = Seconds { read: 0.0, prove, check: elapsed() - prove };
        Ok(Checked { asked, verified, seconds })
    }

    /// Shows that a stage has begun, and returns the time.
    pub(crate) fn enter(&self, stage: &'static str) -> Duration {
        self.host.enter(stage);
        self.host.now()
    }

    /// The seconds that have passed, by the clock of the host.
    pub(crate) fn since(&self, start: Duration) -> f64 {
        (self.host.now() - start).as_secs_f64()
    }

    /// Why a goal has no claim.
    pub fn why_unsettled(&self) -> String {
        match (unsettled(&self.settings.budget), self.document.theory()) {
            (Uncertified::Unsettled, Theory::Datalog(program)) if !program.choices.is_empty() => {
                Vec::from_iter(program.choices.iter().filter_map(|it| self.obstacle_to(it)))
                    .join(". Also, ")
            }
            (why, _) => Error::from(why).to_string(),
        }
    }

    pub(crate) fn provers<'p>(&self, asked: &'p Asked<'a>, budget: &'p Budget) -> Provers<'p, 'a> {
        Provers { asked, budget, may_fall_back: self.settings.may_fall_back }
    }

    fn checker(&self) -> Result<&Checker<'a>> {
        let new = || Checker::new(self.document.theory(), self.settings.kernel.clone());
        self.checker.get_or_init(new).as_ref().map_err(|failure| failure.clone().into())
    }

    pub(crate) fn word(&self, why: Uncertified) -> Error {
        let Uncertified::Prover(error) = why else { return why.into() };
        let clause = |rule: RuleId| match self.document.theory() {
            Theory::Datalog(program) => program.rules[rule].clause,
            Theory::El(_) => unreachable!("only a program has rules"),
        };
        match error {
            prover::Error::Stopped | prover::Error::Unsupported(_) => {
                Error::Undecided(error.to_string())
            }
            prover::Error::TooManyFacts(_) => {
                let deriving = self.settings.budget.deriving.as_ref().and_then(|it| it.phrase());
                let deriving = deriving.map(|it| format!(" while {it}")).unwrap_or_default();
                Error::Undecided(format!("{error}{deriving}; --max-facts raises it"))
            }
            prover::Error::Runaway { clause, limit } => {
                let way_out = match limit {
                    Some(limit) => format!("the limit of {limit} facts was reached; --max-facts raises it"),
                    None => "it was stopped early; add a bound, or pass --no-runaway-check if it does end".into(),
                };
                let rule = Citation::of(self.document, clause);
                Error::Undecided(format!("{error}, so {way_out}: {rule}"))
            }
            prover::Error::Evaluation { rule, cause } => {
                let message = format!("{cause}, in {}", self.document.axiom_text(clause(rule)));
                self.document.axiom_place(clause(rule)).error(message).into()
            }
            prover::Error::NotMonotone(rule) => {
                let rule = Citation::of(self.document, clause(rule));
                Error::Undecided(format!(
                    "{error}, and it has no justifications or repairs: {rule}"
                ))
            }
        }
    }
}

/// For side work, whose limits leave the main answer standing.
pub(crate) fn unless_undecided<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Undecided(_)) => Ok(None),
        other => other.map(Some),
    }
}

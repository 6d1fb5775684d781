//! The files made from a verified classification.

use std::io::{self, Write};

use rayon::prelude::*;
use whycert_certs::el::{ConceptId, NOTHING, THING};

use whycert_verdict::Taxonomy;

/// One job writes about so many subsumptions, and the text of so many jobs is held at once.
const JOB_SIZE: usize = 1 << 13;
const JOBS_AT_ONCE: usize = 16;

/// Writes a taxonomy as a file.
pub struct TaxonomyFiles<'a>(pub &'a Taxonomy<'a>);

impl TaxonomyFiles<'_> {
    /// Writes [`Taxonomy::pairs`] as IRIs with a tab between them.
    pub fn write_pairs(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_each(out, self.0.classes(), |text, class| {
            let sub = self.0.iri(class);
            self.0
                .paired_with(class)
                .for_each(|sup| text.extend([sub, "\t", self.0.iri(sup), "\n"]));
        })
    }

    /// Writes the direct taxonomy in functional syntax.
    pub fn write_ontology(&self, out: &mut impl Write) -> io::Result<()> {
        let mut text = String::new();
        if self.0.verdict.qualifications().any() || !self.0.open().is_empty() {
            text += "# Every axiom here is entailed, but more may be.\n";
        }
        text += "Ontology(\n";
        let classes = self.0.classes().map(|it| ("Class", it));
        for (kind, name) in classes.chain(self.0.individuals().map(|it| ("NamedIndividual", it))) {
            text.extend(["Declaration(", kind, "(<", self.0.iri(name), ">))\n"]);
            out.write_all(text.drain(..).as_str().as_bytes())?;
        }
        if self.0.is_inconsistent() {
            self.axiom(&mut text, "SubClassOf", THING, &[NOTHING]);
            return writeln!(out, "{text})");
        }
        self.axiom(
            &mut text,
            "EquivalentClasses",
            NOTHING,
            &Vec::from_iter(self.0.unsatisfiable()),
        );
        self.axiom(
            &mut text,
            "EquivalentClasses",
            THING,
            &Vec::from_iter(self.0.superclasses(THING)),
        );
        out.write_all(text.as_bytes())?;
        let classes = self.0.classes().filter(|&it| !self.0.is_below(THING, it));
        self.write_each(out, classes, |text, class| self.place_class(text, class))?;
        self.write_each(out, self.0.individuals(), |text, it| self.place_individual(text, it))?;
        writeln!(out, ")")
    }

    fn place_class(&self, text: &mut String, class: ConceptId) {
        let mut equivalents = self.0.equivalents(class).peekable();
        if equivalents.peek().is_none_or(|&least| class < least) {
            self.axiom(text, "EquivalentClasses", class, &Vec::from_iter(equivalents));
            for sup in self.0.direct_superclasses(class) {
                self.axiom(text, "SubClassOf", class, &[sup]);
            }
        }
    }

    fn place_individual(&self, text: &mut String, individual: ConceptId) {
        let mut same = self.0.same_individuals(individual).peekable();
        if same.peek().is_none_or(|&least| individual < least) {
            self.axiom(text, "SameIndividual", individual, &Vec::from_iter(same));
        }
        for class in self.0.direct_superclasses(individual) {
            self.axiom(text, "ClassAssertion", class, &[individual]);
        }
    }

    /// Adds nothing if there are no `others`.
    fn axiom(&self, text: &mut String, keyword: &str, first: ConceptId, others: &[ConceptId]) {
        if !others.is_empty() {
            text.extend([keyword, "(<", self.0.iri(first)]);
            others.iter().for_each(|&it| text.extend(["> <", self.0.iri(it)]));
            *text += ">)\n";
        }
    }

    /// Writes in order what `describe` says of each subject, which it works out in parallel.
    fn write_each(
        &self,
        out: &mut impl Write,
        subjects: impl Iterator<Item = ConceptId>,
        describe: impl Fn(&mut String, ConceptId) + Sync,
    ) -> io::Result<()> {
        let (subjects, mut size) = (Vec::from_iter(subjects), 0);
        let ends_job = |&subject: &ConceptId| {
            size = size % JOB_SIZE + (1 + self.0.count_above(subject)).min(JOB_SIZE);
            size >= JOB_SIZE
        };
        let jobs = Vec::from_iter(subjects.split_inclusive(ends_job));
        let run = |job: &&[ConceptId]| {
            let mut text = String::new();
            job.iter().for_each(|&subject| describe(&mut text, subject));
            text
        };
        jobs.chunks(JOBS_AT_ONCE).try_for_each(|jobs| {
            let texts = match jobs {
                [only] => vec![run(only)],
                _ => jobs.par_iter().map(run).collect(),
            };
            texts.iter().try_for_each(|text| out.write_all(text.as_bytes()))
        })
    }
}

//! Every subsumption and every edge, as IRIs with tabs between them.

use std::io::{self, Write};

use rayon::prelude::*;
use whycert_certs::el::ConceptId;

use super::Release;

/// One job writes about so many subsumptions, and the text of so many jobs is held at once.
const JOB_SIZE: usize = 1 << 13;
const JOBS_AT_ONCE: usize = 16;

pub(super) fn write(release: &Release, out: &mut impl Write) -> io::Result<()> {
    let (taxonomy, mut size) = (release.taxonomy, 0);
    let ends_job = |&class: &ConceptId| {
        size = size % JOB_SIZE + (1 + taxonomy.count_above(class)).min(JOB_SIZE);
        size >= JOB_SIZE
    };
    let classes = Vec::from_iter(taxonomy.classes());
    let jobs = Vec::from_iter(classes.split_inclusive(ends_job));
    let run = |job: &&[ConceptId]| {
        let mut text = String::new();
        for &class in *job {
            let sub = taxonomy.iri(class);
            taxonomy
                .paired_with(class)
                .for_each(|sup| text.extend([sub, "\t", taxonomy.iri(sup), "\n"]));
            release
                .edges_of(class)
                .for_each(|it| text.extend([sub, "\t", it.property, "\t", it.filler, "\n"]));
        }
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

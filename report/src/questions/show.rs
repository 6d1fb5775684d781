//! `show`

use std::path::Path;

use whycert_check::command::check_file;
use whycert_syntax::Document;
use whycert_verdict::Result;

use crate::evidence::{Details, Unfolding};
use crate::{Run, progress};

/// Checks a certificate, and shows its proofs, models and lists.
pub fn show(
    run: &mut Run,
    document: &Document,
    certificate: &Path,
    unfolding: Unfolding,
) -> Result<()> {
    run.refuse_cert()?;
    run.files.protect(certificate);
    run.open_page(document)?;
    progress::stage("Checking");
    let checked = check_file(&mut run.report, document, certificate)?;
    let mut details = Details::new(&checked);
    details.unfolding = unfolding;
    for (position, outcome) in checked.verified.outcomes().iter().enumerate() {
        let claim = checked.outcome_text(position);
        run.answer(checked.validity(position), [&claim, &claim], (), |body| {
            outcome.iter().for_each(|finding| details.write(body, finding));
        });
    }
    Ok(())
}

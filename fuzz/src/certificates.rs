//! The decoder, and the kernel on whatever it decodes.

use std::sync::LazyLock;

use whycert_certs::{Certificate, Digest};
use whycert_kernel::{Checker, Options, Statement};
use whycert_syntax::Document;
use whycert_verdict::{Checked, Proves, Requirement, Stored, check, read_certificate};

use crate::{in_repository, load};

/// What decodes comes back the same from either encoding.
pub fn decoder(bytes: &[u8]) {
    let Ok(certificate) = Certificate::decode(bytes) else { return };
    let (mut binary, mut json) = (Vec::new(), Vec::new());
    certificate.write_binary(&mut binary).unwrap();
    certificate.write_json(&mut json).unwrap();
    assert_eq!(Certificate::decode(&binary).as_ref(), Ok(&certificate));
    assert_eq!(Certificate::decode(&json), Ok(certificate));
}

/// What is accepted can be worded, and contradicts no golden certificate.
pub fn kernel(bytes: &[u8]) {
    let Ok(certificate) = Certificate::decode(bytes) else { return };
    let golden = || GOLDEN.iter().filter(|it| digest(it) == certificate.theory);
    let Some(document) = golden().map(Checked::document).next() else { return };
    let Some(checked) = verify(document, certificate.clone()) else { return };
    (0..certificate.claims.len()).for_each(|claim| _ = checked.outcome_text(claim));
    for honest in golden() {
        assert_agree(honest, &checked);
        assert_agree(&checked, honest);
    }
}

static GOLDEN: LazyLock<Vec<Checked<'static>>> = LazyLock::new(|| {
    let paths = glob::glob(in_repository("certs/golden/v2/*.cert").to_str().unwrap()).unwrap();
    let read = |path: std::path::PathBuf| {
        let document = Box::leak(load(&path.with_extension("").with_extension("")).into());
        verify(document, read_certificate(&path).unwrap()).unwrap()
    };
    paths.map(Result::unwrap).map(read).collect()
});

fn verify(document: &Document, certificate: impl Into<Stored>) -> Option<Checked<'_>> {
    check(document, &Checker::new(document.theory(), Options::default()).unwrap(), certificate).ok()
}

fn digest(checked: &Checked) -> Digest {
    checked.verified.certificate().theory
}

fn assert_agree(one: &Checked, other: &Checked) {
    for goal in one.asked.goals() {
        let [Ok(yes), Ok(no)] = [true, false].map(|it| Requirement::of(&one.asked, goal, it))
        else {
            continue;
        };
        assert!(one.proves(&yes) == Proves::No || other.proves(&no) == Proves::No, "{}", yes.claim);
    }
    if let (Some(one), Some(other)) = (one.model(), other.model()) {
        assert_eq!((one.facts(), one.undefined()), (other.facts(), other.undefined()));
    }
    for (one, other) in one.findings().zip(other.findings()) {
        if let (Statement::Classification(one), Statement::Classification(other)) =
            (&one.statement, &other.statement)
            && one.open.is_empty()
            && other.open.is_empty()
        {
            assert_eq!(one, other);
        }
    }
}

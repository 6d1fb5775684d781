//! A program and its files have the meaning that their dialect gives them, or are refused.

use crate::{Folder, assert_has};

#[test]
fn wrap() {
    let program = ".decl pay(n:symbol, a:number) pay(\"a\", 2000000000). pay(\"b\", 2000000000).
        .decl total(t:number) .output total
        total(t) :- t = sum a : pay(_, a).";
    let folder = Folder::with("p.dl", program);
    let failed = folder.run("model p.dl");
    assert_ne!(failed.status, 0);
    assert_has(&(failed.out + &failed.err), "p.dl:3");
    assert_has(&folder.expect(0, "model p.dl --overflow wrap --cert c").out, "total(-294967296)");
    folder.expect(0, "check p.dl c --overflow wrap");
    assert_ne!(folder.run("check p.dl c").status, 0);
    assert_has(&folder.expect(2, "model academic.dl --overflow wrap").err, "only a Soufflé");

    let manifest = "[[theory]]\nfile = 'p.dl'\nentails = ['total(-294967296)']\n";
    folder.write("whycert.toml", manifest);
    assert_ne!(folder.run("gate").status, 0);
    folder.write("whycert.toml", &format!("{manifest}overflow = 'wrap'"));
    folder.expect(0, "gate");
}

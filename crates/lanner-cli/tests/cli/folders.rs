//! `sign rel/*` and `verify rel/*`, with the signatures among the arguments.

use super::*;

const ALL: &str = "rel/a rel/a.sig rel/b.tar.gz rel/b.tar.gz.sig";

fn release() -> Sandbox {
    let s = Sandbox::with_key("");
    fs::create_dir(s.path("rel")).unwrap();
    s.write("rel/a", "a");
    s.write("rel/b.tar.gz", "b");
    s.ok("sign -k a.key rel/a rel/b.tar.gz");
    s
}

#[test]
fn a_folder_is_signed_and_verified_a_second_time() {
    let s = release();
    s.write("rel/a", "changed");
    s.run(&format!("verify -p a.pub {ALL}")).exits(1, "rel/b.tar.gz: OK");
    assert_eq!(s.ok(&format!("sign --json -k a.key {ALL}")).json().len(), 2);
    assert_eq!(s.ok(&format!("verify -p a.pub {ALL}")).text(), "rel/a: OK\nrel/b.tar.gz: OK\n");
    assert_eq!(s.ok("verify -p a.pub ./rel/a.sig rel/a").text(), "rel/a: OK\n");
    assert_eq!(fs::read_dir(s.path("rel")).unwrap().count(), 4);
}

#[test]
fn a_signature_whose_file_is_missing_is_an_error() {
    let s = release();
    fs::remove_file(s.path("rel/a")).unwrap();
    for command in ["sign -k a.key", "sign --force -k a.key", "verify -p a.pub"] {
        let outcome = s.run(&format!("{command} rel/a.sig rel/b.tar.gz rel/b.tar.gz.sig"));
        outcome.exits(2, "its file rel/a is missing").exits(2, "rel/b.tar.gz: ");
    }
}

#[test]
fn a_file_that_only_has_the_name_of_a_signature_is_a_file() {
    let s = release();
    s.write("rel/mail.sig", "Regards, Alice");
    s.ok("sign -k a.key rel/mail.sig");
    s.run("verify -p a.pub rel/mail.sig rel/mail.sig.sig").exits(0, "rel/mail.sig: OK");

    s.ok("sign -k a.key rel/a.sig");
    let all = "rel/a rel/a.sig rel/a.sig.sig";
    assert_eq!(s.ok(&format!("verify -p a.pub {all}")).text(), "rel/a: OK\nrel/a.sig: OK\n");
    s.run(&format!("sign -k a.key {all}")).exits(2, "rel/a.sig: not signed");
}

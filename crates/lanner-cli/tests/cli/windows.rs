//! What only Windows has: wildcards that reach the program, devices by name, and backslashes.

#![cfg(windows)]

use super::*;

fn with_release() -> Sandbox {
    let s = Sandbox::with_key("");
    fs::create_dir_all(s.path("rel[1]/sub")).unwrap();
    for name in ["b.zip", "A.ZIP", "notes.txt", "sub/c.zip"] {
        s.write(&format!("rel[1]/{name}"), name);
    }
    s
}

fn files(outcome: Outcome) -> Vec<String> {
    outcome.json().iter().map(|line| line["file"].as_str().unwrap().into()).collect()
}

#[test]
fn wildcards_name_files_whatever_their_case() {
    let s = with_release();
    let zips = [r"rel[1]\A.ZIP", r"rel[1]\b.zip"];
    assert_eq!(files(s.ok(r"sign --json -j1 -k a.key rel[1]\*.zip")), zips);
    assert_eq!(files(s.ok("verify --json -j1 -p a.pub rel[1]/?.zip*")), zips);
    assert_eq!(files(s.ok(r"sign --json -k a.key r*\s*\*")), [r"rel[1]\sub\c.zip"]);
    assert_eq!(s.ok("inspect --json a.*").json().len(), 2);
    s.write("rel[1]/b.zip", "changed");
    s.run(r"verify -p a.pub rel[1]\*.zip").exits(1, "b.zip");
}

#[test]
fn a_wildcard_that_matches_nothing_or_too_much_is_an_error() {
    let s = with_release();
    s.run("verify -p a.pub *.iso").exits(2, "*.iso: no file matches");
    s.run("verify -p a.pub a**b").exits(2, "a**b: ");
    s.run(r"sign -k a.key rel[1]\*.zip -o out").exits(2, "takes one FILE");
}

#[test]
fn the_question_mark_of_a_verbatim_path_is_no_wildcard() {
    let s = Sandbox::with_key("");
    let folder = s.0.path().canonicalize().unwrap().display().to_string();
    assert!(folder.starts_with(r"\\?\"));
    for (arguments, name) in [("sign -k a.key", "m"), ("verify -p a.pub", "m*")] {
        let mut command = s.command(&[], arguments);
        command.arg(format!(r"{folder}\{name}"));
        Outcome::of(command, b"").exits(0, "");
    }
}

#[test]
fn nul_swallows_an_output_and_leaves_no_file() {
    let s = Sandbox::with_key("");
    let before = s.names();
    for nul in ["NUL", "nul", r"\\.\NUL"] {
        s.run(&format!("sign -k a.key m -o {nul}")).exits(0, "signed");
        s.ok(&format!("pubkey a.key -o {nul}"));
        s.ok(&format!("convert a.pub --encoding der -o {nul}"));
    }
    assert_eq!(s.names(), before);
}

#[test]
fn a_file_in_the_namespace_of_devices_is_still_guarded() {
    let s = Sandbox::with_key("");
    let mut command = s.command(&[], "sign -k a.key m --force -o");
    command.arg(format!(r"\\.\{}", s.path("a.key").display()));
    Outcome::of(command, b"").exits(2, "holds a private key");
}

#[test]
fn a_release_is_listed_with_slashes_as_other_systems_read_it() {
    let s = with_release();
    s.ok("sign -k a.key --sums rel[1]");
    assert!(s.read("rel[1]/SHA256SUMS").ends_with(b"  sub/c.zip\n"));
    s.ok("verify -p a.pub --sums rel[1]");
    s.write("rel[1]/sub/c.zip", "changed");
    s.run("verify -p a.pub --sums rel[1]").exits(1, "c.zip");
}

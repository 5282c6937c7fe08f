//! `presign` and `sign --pool`.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use lanner::{Scheme, keyfile};
use rusqlite::Connection;

use super::*;

fn with_pool(scheme: &str, uses: u8, tokens: usize) -> Sandbox {
    let sandbox = Sandbox::with_key(&format!("--scheme {scheme} --uses {uses}"));
    sandbox.ok(&format!("presign -k a.key -n {tokens} -o pool"));
    sandbox
}

fn sql(sandbox: &Sandbox, statement: &str) {
    Connection::open(sandbox.path("pool")).unwrap().execute_batch(statement).unwrap();
}

fn stored_tokens(sandbox: &Sandbox) -> Vec<Vec<u8>> {
    let connection = Connection::open(sandbox.path("pool")).unwrap();
    let mut query = connection.prepare("SELECT sealed FROM tokens ORDER BY id").unwrap();
    query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// The few-time public key of a signature of degree 512, which names its token.
fn token_of(signature: &[u8]) -> Vec<u8> {
    signature[2..899].to_vec()
}

#[test]
fn a_pool_signs_without_the_key_until_it_is_used_up() {
    for scheme in ["online-falcon-512", "online-falcon-1024", "online-falcon-512-roundoff"] {
        let s = with_pool(scheme, 2, 1);
        #[cfg(unix)]
        assert_eq!(s.mode("pool"), 0o600);
        s.run("presign -k a.key -n 1 -o pool").exits(0, "1 tokens added, 4 uses left");
        fs::remove_file(s.path("a.key")).unwrap();
        s.run("sign --pool pool missing pool").exits(2, "the pool in use");
        s.run("sign --pool pool m -o nowhere/m.sig").exits(2, "directory");
        let mut tokens = Vec::new();
        for left in (1..=4).rev() {
            assert_eq!(s.inspect("pool")["uses_left"], left);
            s.ok("sign --pool pool m");
            s.ok("verify -p a.pub m");
            tokens.push(token_of(&s.read("m.sig")));
        }
        assert!(tokens[0] == tokens[1] && tokens[1] != tokens[2] && tokens[2] == tokens[3]);
        s.run("sign --pool pool m").exits(2, "used up");
        assert_eq!(s.inspect("pool")["fingerprint"], s.inspect("a.pub")["fingerprint"]);
    }
}

#[test]
fn a_pool_is_encrypted_whenever_its_key_is() {
    let s = with_pool("online-falcon-512", 1, 1);
    s.ok("LANNER_NEW_PASSWORD=key convert -i a.key --change-password");
    s.run("LANNER_PASSWORD=key presign -k a.key -n 1 -o pool").exits(2, "not encrypted");
    s.ok("LANNER_PASSWORD=key presign -k a.key -n 1 -o same");
    s.run("sign --pool same m").exits(2, "it is encrypted");
    s.ok("LANNER_PASSWORD=key sign --pool same m");

    s.ok("LANNER_PASSWORD=key LANNER_NEW_PASSWORD=own presign -k a.key -n 1 -o own");
    s.run("LANNER_PASSWORD=key sign --pool own m").exits(2, "wrong password");
    let facts = s.inspect("own");
    assert_eq!((&facts["encrypted"], &facts["uses_left"]), (&true.into(), &1.into()));
    s.ok("LANNER_PASSWORD=own sign --pool own m");
    s.ok("verify -p a.pub m");
}

#[test]
fn a_spent_token_is_gone_from_the_file_and_its_journal() {
    for scheme in ["online-falcon-512", "online-falcon-1024"] {
        let s = with_pool(scheme, 1, 24);
        for round in 0..40 {
            if round == 12 {
                s.ok("presign -k a.key -n 16 -o pool");
            }
            let token = stored_tokens(&s).remove(0);
            let traces = || {
                let files = s.names().into_iter().filter(|name| name.starts_with("pool"));
                let bytes: Vec<u8> = files.flat_map(|name| s.read(&name)).collect();
                let found = |piece: &&[u8]| memchr::memmem::find(&bytes, piece).is_some();
                token.chunks_exact(16).filter(found).count()
            };
            assert!(traces() > 100);
            s.ok("sign --pool pool m");
            assert_eq!(traces(), 0, "{scheme}, token {round}");
        }
    }
}

#[test]
fn empty_foreign_and_damaged_pools_get_clear_errors() {
    let s = with_pool("online-falcon-512", 1, 8);
    let sound = s.read("pool");
    s.ok("keygen --no-password --scheme online-falcon-512 -o other");
    s.ok("keygen --no-password -o plain");
    s.write("empty", "");
    Connection::open(s.path("foreign")).unwrap().execute_batch("CREATE TABLE t (x)").unwrap();
    for (arguments, cause) in [
        ("sign --pool missing m", "missing: "),
        ("sign --pool empty m", "not a token pool"),
        ("sign --pool foreign m", "not a token pool"),
        ("sign --pool a.key m", "not a token pool"),
        ("sign -k pool m", "--pool"),
        ("sign -k a.key m -o pool --force", "token pool"),
        ("presign -k a.key -n 1 -o a.key", "not a token pool"),
        ("presign -k other.key -n 1 -o pool", "another key"),
        ("presign -k plain.key -n 1 -o new", "online-falcon-512"),
    ] {
        s.run(arguments).exits(2, cause);
    }
    assert_eq!(s.read("pool"), sound);

    for (damage, cause) in [
        ("PRAGMA user_version = 2", "format 2"),
        ("DROP TABLE tokens", "damaged"),
        ("DELETE FROM pool", "damaged"),
        ("UPDATE pool SET public_key = x'00'", "damaged"),
        ("UPDATE pool SET first_token_uses = -1", "damaged"),
        ("UPDATE tokens SET sealed = zeroblob(2000) WHERE id = 1", "discarded"),
    ] {
        s.write("pool", &sound);
        sql(&s, damage);
        s.run("sign --pool pool m").exits(2, cause);
    }
    s.ok("sign --pool pool m");
    s.write("pool", &sound[..sound.len() / 2]);
    s.run("sign --pool pool m").exits(2, "damaged");
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_no_token_and_releases_no_unrecorded_signature() {
    let s = with_pool("online-falcon-512", 1, 4);
    let before = stored_tokens(&s);
    s.limited("-f 100", "presign -k a.key -n 60 -o pool").exits(2, "disk full?");
    assert!(s.limited("-f 0", "sign --pool pool m -o -").exits(2, "disk full?").stdout.is_empty());
    assert_eq!(stored_tokens(&s), before);
    s.ok("sign --pool pool m");
}

#[cfg(target_os = "linux")]
#[test]
fn a_token_is_taken_only_for_a_signature_that_has_somewhere_to_go() {
    let s = with_pool("online-falcon-512", 8, 13);
    let files = s.write_many(100);
    // Even root makes no file in /proc.
    for name in files.split(' ').filter(|&name| name != "f70") {
        let (nowhere, link) = (format!("/proc/{name}.sig"), s.path(&format!("{name}.sig")));
        std::os::unix::fs::symlink(nowhere, link).unwrap();
    }
    s.run(&format!("sign --pool pool {files}")).exits(2, "f70: signed");
    s.write("notes", "precious");
    for output in ["notes", "new/", "/dev/fd/9", &"n".repeat(300)] {
        s.run(&format!("sign --pool pool m -o {output}")).exits(2, output);
    }
    s.limited("-f 1", "sign --pool pool m").exits(2, "m.sig: ");
    assert_eq!(s.inspect("pool")["uses_left"], 8 * 13 - 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_unforeseen_spares_the_rest_of_the_pool() {
    let s = with_pool("online-falcon-512", 8, 2);
    let files = s.write_many(10);
    std::os::unix::fs::symlink("/dev/full", s.path("f0.sig")).unwrap();
    s.run(&format!("sign -j1 --pool pool {files}")).exits(2, "f9: not signed, to spare the pool");
    assert_eq!(s.inspect("pool")["uses_left"], 15);
}

#[cfg(unix)]
#[test]
fn the_pool_and_its_journal_are_guarded_under_every_name() {
    let s = with_pool("online-falcon-512", 1, 2);
    fs::hard_link(s.path("pool"), s.path("hard")).unwrap();
    std::os::unix::fs::symlink("pool-journal", s.path("soft")).unwrap();
    let before = s.read("pool");
    for (arguments, cause) in [
        ("sign --pool pool hard", "the pool in use"),
        ("sign --pool pool pool-journal", "the pool in use"),
        ("sign --pool pool m -o hard --force", "token pool"),
        ("sign --pool pool m -o pool-journal --force", "journal"),
        ("sign -k a.key m -o soft", "journal"),
    ] {
        s.run(arguments).exits(2, cause);
    }
    s.shell("lanner sign --pool pool - <pool").exits(2, "the pool in use");
    s.shell("lanner sign --pool pool m -o /dev/fd/3 3<hard").exits(2, "token pool");
    assert!(s.read("pool") == before && s.read("pool-journal").is_empty());
}

/// On Windows, another process that has the journal open can keep it from being deleted.
#[test]
fn a_use_is_committed_by_emptying_the_journal_not_by_deleting_it() {
    let s = with_pool("online-falcon-512", 1, 2);
    let held = fs::File::open(s.path("pool-journal")).unwrap();
    s.ok("sign --pool pool m");
    assert!(s.path("pool-journal").exists() && held.metadata().unwrap().len() == 0);
    drop(held);
    fs::remove_file(s.path("pool")).unwrap();
    s.ok("presign -k a.key -n 1 -o pool");
}

#[test]
fn groups_spend_each_use_once_and_no_more_than_there_are_files() {
    let s = with_pool("online-falcon-512", 3, 60);
    let files = s.write_many(200);
    let (first, rest) = files.split_at(files.find(" f70 ").unwrap());
    s.ok(&format!("sign --pool pool {first}"));
    assert_eq!(s.inspect("pool")["uses_left"], 110);
    s.run(&format!("sign -j3 --pool pool {rest}")).exits(2, "f180: pool: the pool is empty");
    s.ok(&format!("verify -p a.pub {}", &files[..files.find(" f180").unwrap()]));
    let tokens = Vec::from_iter((0..180).map(|index| token_of(&s.read(&format!("f{index}.sig")))));
    assert!(tokens.chunk_by(PartialEq::eq).all(|uses| uses.len() == 3));
    assert_eq!(tokens.iter().collect::<HashSet<_>>().len(), 60);
}

#[cfg(unix)]
#[test]
fn groups_shrink_to_the_limit_on_open_files_and_share_tokens() {
    let s = with_pool("online-falcon-512", 3, 40);
    let files = s.write_many(120);
    s.limited("-n 100", &format!("sign -j1 --pool pool {files}")).exits(0, "f119: signed");
    let tokens = Vec::from_iter((0..120).map(|index| token_of(&s.read(&format!("f{index}.sig")))));
    assert!(tokens.chunk_by(PartialEq::eq).all(|uses| uses.len() == 3));
    assert_eq!(s.inspect("pool")["uses_left"], 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_use_is_on_record_before_its_file_is_read_and_a_crash_wastes_one_group() {
    let s = with_pool("online-falcon-512", 8, 50);
    let files = s.write_many(300);
    fs::File::create(s.path("f0")).unwrap().set_len(1 << 40).unwrap();
    let mut child = s.command(&[], &format!("sign -j1 --pool pool {files}")).spawn().unwrap();
    while s.inspect("pool")["uses_left"] == 400 {}
    child.kill().and_then(|()| child.wait()).unwrap();
    let signed = s.names().iter().filter(|name| name.ends_with(".sig")).count() as u64;
    let spent = 400 - s.inspect("pool")["uses_left"].as_u64().unwrap();
    assert!((1..=200 + 8).contains(&(spent - signed)), "{spent} uses for {signed} signatures");
    assert!(!s.names().iter().any(|name| name.starts_with('.')));
}

#[test]
fn no_token_is_overused_while_eight_signers_are_killed_at_random() {
    const USES: u8 = 3;
    const TOKENS: usize = 700;
    const KILLS: usize = 200;
    let s = with_pool("online-falcon-512", USES, TOKENS);
    let (runs, kills) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let sign_and_be_killed = |signer: usize| {
        let mut signatures = Vec::new();
        while kills.load(Relaxed) < KILLS && runs.load(Relaxed) < TOKENS * usize::from(USES) {
            let run = runs.fetch_add(1, Relaxed);
            let mut child = match s.command(&[], "sign --pool pool m -o -").spawn() {
                // Wine fails to start about one process in 2000. Enough kills are asserted below.
                Err(_) if cfg!(windows) => continue,
                child => child.unwrap(),
            };
            // Half of the signers aim at a transaction, whose journal is not empty, and the rest at
            // any moment. One run in four is left alone.
            let deadline = Instant::now() + Duration::from_micros(run as u64 * 7919 % 12_000);
            let struck = || match signer % 2 {
                0 => fs::metadata(s.path("pool-journal")).is_ok_and(|it| it.len() > 0),
                _ => Instant::now() > deadline,
            };
            while !run.is_multiple_of(4) && child.try_wait().unwrap().is_none() {
                if struck() {
                    child.kill().unwrap();
                }
                std::thread::sleep(Duration::from_micros(100));
            }
            let output = child.wait_with_output().unwrap();
            let complaint = String::from_utf8_lossy(&output.stderr);
            // Under Wine, SQLite now and then fails a signer amid the kills. It must sign nothing.
            if cfg!(windows) && complaint.contains("disk I/O error") {
                assert!(output.stdout.is_empty());
                continue;
            }
            assert_eq!(complaint, "");
            let was_killed = !output.status.success();
            kills.fetch_add(usize::from(was_killed), Relaxed);
            // A kill may come before a signature's first byte, or between two writes of it.
            if !was_killed || output.stdout.len() == Scheme::OnlineFalcon512.signature_len() {
                signatures.push(output.stdout);
            }
        }
        signatures
    };
    let signatures: Vec<Vec<u8>> = std::thread::scope(|scope| {
        let signers: Vec<_> =
            (0..8).map(|id| scope.spawn(move || sign_and_be_killed(id))).collect();
        signers.into_iter().flat_map(|signer| signer.join().unwrap()).collect()
    });
    assert!(kills.into_inner() >= KILLS && signatures.len() >= KILLS / 4);

    let key = keyfile::load_verifying_key(s.path("a.pub"), None).unwrap();
    let mut uses = HashMap::new();
    for signature in &signatures {
        key.verify(&s.read("m"), signature).unwrap();
        *uses.entry(token_of(signature)).or_insert(0) += 1;
    }
    assert_eq!(uses.into_values().max(), Some(USES));
    let left = s.inspect("pool")["uses_left"].as_u64().unwrap() as usize;
    assert!(left + signatures.len() <= TOKENS * usize::from(USES));
    let connection = Connection::open(s.path("pool")).unwrap();
    let health: String =
        connection.query_one("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(health, "ok");
    s.ok("sign --pool pool m");
}

/// Pools that Lanner once wrote, which every later release must read. Never remake one.
#[test]
fn stored_pools_of_format_1_sign() {
    let s = Sandbox::new();
    s.write("m", "");
    s.write("a.pub", include_bytes!("fixtures/format-1.pub"));
    for pool in [
        &include_bytes!("fixtures/format-1.pool")[..],
        include_bytes!("fixtures/format-1-encrypted.pool"),
    ] {
        s.write("pool", pool);
        assert_eq!(s.inspect("pool")["uses_left"], 3);
        s.ok("LANNER_PASSWORD=fixture sign --pool pool m");
        s.ok("verify -p a.pub m");
    }
}

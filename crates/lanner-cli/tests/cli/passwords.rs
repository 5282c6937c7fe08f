//! No secret is written in the clear against the user's wish.

use super::*;

fn with_online_key() -> Sandbox {
    let s = Sandbox::with_key("--scheme online-falcon-512 --uses 2");
    s.write("pw", "sesame");
    s
}

#[test]
fn a_password_that_would_go_unused_is_an_error_that_names_the_right_option() {
    let s = with_online_key();
    s.ok("presign -k a.key -n 1 -o pool");
    let before = (s.names(), s.read("a.key"), s.read("pool"));
    let writers = [
        "convert a.key -o out",
        "convert -i a.key",
        "presign -k a.key -n 1 -o out",
        "presign -k a.key -n 1 -o pool",
    ];
    let readers = ["sign -k a.key m", "sign --pool pool m", "pubkey a.key", "inspect a.key pool"];
    for command in writers.iter().chain(&readers) {
        s.run(&format!("{command} --password-file pw")).exits(2, "--new-password-file");
    }
    for command in writers {
        for variable in ["LANNER_PASSWORD", "LANNER_NEW_PASSWORD"] {
            // This is how `presign` is told the password of a pool.
            if !(command.starts_with("presign") && variable == "LANNER_NEW_PASSWORD") {
                s.run(&format!("{variable}=x {command}")).exits(2, "--no-password");
            }
        }
    }
    s.run("convert a.pub --password-file pw").exits(2, "password");
    assert_eq!((s.names(), s.read("a.key"), s.read("pool")), before);

    s.ok("LANNER_PASSWORD=x sign -k a.key m");
    s.ok("keygen -o b --password-file pw");
    s.pipe("inspect a.key b.key b.key --password-file -", b"sesame").exits(0, "");
}

#[test]
fn each_result_says_whether_the_secret_is_encrypted() {
    let s = with_online_key();
    for (arguments, is_encrypted) in [
        ("keygen -o b --force --no-password", false),
        ("keygen -o b --force --password-file pw", true),
        ("convert a.key -o c --force", false),
        ("LANNER_PASSWORD=x convert a.key -o c --force --no-password", false),
        ("convert a.key -o c --force --new-password-file pw", true),
        ("LANNER_PASSWORD=x presign -k a.key -n 1 -o clear --no-password", false),
        ("presign -k a.key -n 1 -o locked --new-password-file pw", true),
    ] {
        s.run(arguments).exits(0, if is_encrypted { ", encrypted" } else { ", not encrypted" });
        assert_eq!(s.ok(&format!("{arguments} --json")).json()[0]["encrypted"], is_encrypted);
    }
    assert!(s.ok("convert a.key -o -").stderr.contains("not encrypted"));
}

#[test]
fn a_pools_password_is_set_changed_and_removed() {
    let s = with_online_key();
    s.ok("presign -k a.key -n 3 -o pool");
    s.ok("sign --pool pool m");
    let connection = rusqlite::Connection::open(s.path("pool")).unwrap();
    let query = "SELECT data_key FROM pool UNION ALL SELECT substr(sealed, 100, 32) FROM tokens";
    let mut query = connection.prepare(query).unwrap();
    let clear: Vec<Vec<u8>> =
        query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();

    s.run("convert pool --new-password-file pw -o copy").exits(2, "--in-place");
    s.run("convert -i pool --password-file pw --no-password").exits(2, "unused");
    s.run("convert -i pool --new-password-file pw").exits(0, "token pool, encrypted");
    let files = [s.read("pool"), s.read("pool-journal")].concat();
    assert!(clear.len() == 4 && !files.windows(32).any(|it| clear.iter().any(|old| old == it)));
    s.run("sign --pool pool m").exits(2, "it is encrypted");

    let change = "LANNER_NEW_PASSWORD=barley convert -i pool --change-password";
    s.run(&format!("LANNER_PASSWORD=oats {change}")).exits(2, "wrong password");
    #[cfg(unix)]
    s.limited("-f 8", &format!("LANNER_PASSWORD=sesame {change}")).exits(2, "disk full?");
    s.ok(&format!("LANNER_PASSWORD=sesame {change}"));
    s.run("sign --pool pool m --password-file pw").exits(2, "wrong password");
    s.run("LANNER_PASSWORD=barley convert -i pool --no-password").exits(0, "not encrypted");
    assert_eq!(s.inspect("pool")["uses_left"], 5);
    let files = s.write_many(5);
    s.ok(&format!("sign --pool pool {files}"));
    s.ok(&format!("verify -p a.pub {files}"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signer_that_outlives_a_pools_password_discards_no_token() {
    let s = with_online_key();
    s.ok("presign -k a.key -n 2 -o pool");
    rustix::fs::mkfifoat(rustix::fs::CWD, s.path("slow"), rustix::fs::Mode::RWXU).unwrap();
    let signing = s.command(&[], "sign -j1 --pool pool slow m").spawn().unwrap();
    let slow = fs::File::create(s.path("slow")).unwrap();
    while s.inspect("pool")["uses_left"] == 4 {}
    s.ok("convert -i pool --new-password-file pw");
    drop(slow);
    let said = signing.wait_with_output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&said).contains("password was changed"));
    assert_eq!(s.inspect("pool")["uses_left"], 3);
}

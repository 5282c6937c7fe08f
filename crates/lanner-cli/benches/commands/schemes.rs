//! Every scheme and operation, beside the same work in the library.

use std::fs;
use std::hint::black_box;

use lanner::{Scheme, SigningKey, keyfile};

use crate::ledgers;
use crate::measure::{MIB, by_turns, folder, run, seconds};

pub fn beside_the_library() {
    println!("Milliseconds on one core: the command, beyond --version / the library, from memory");
    // A scheme's keys are replaced by the next one's, and so are its signatures.
    let inputs = [(1, 1024), (1, 32 * MIB), (500, 1024), (8, 4 * MIB)]
        .map(|(count, len)| (count, len, folder(&format!("w{count}-{len}"), vec![len; count])));
    for scheme in Scheme::ALL {
        println!("{scheme}");
        let keygen = format!("keygen --no-password --force --scheme {scheme} -o w");
        race("keygen", &keygen, &|| seconds(|| drop(SigningKey::generate(scheme).unwrap())));
        let file = fs::read("w.key").unwrap();
        let load = || keyfile::decode_signing_key(&file, None, None).unwrap();
        race("pubkey", "pubkey w.key", &|| seconds(|| drop(load())));

        let key = load();
        for (count, len, files) in &inputs {
            let (message, title) = (vec![7; *len], format!("{count} of {} KiB", len / 1024));
            let messages = vec![&message; *count];
            race(&format!("sign {title}"), &format!("sign -j1 -k w.key {files}"), &|| {
                let threads = lanner::batch::Threads::ONE;
                seconds(|| drop(black_box(lanner::batch::sign(&key, &messages, threads).unwrap())))
            });
            let records = vec![ledgers::record(&key, &message); *count];
            let in_library = || ledgers::in_library(scheme, &records);
            race(&format!("verify {title}"), &format!("verify -j1 -p w.pub {files}"), &in_library);
            if *count > 1 {
                fs::write("ledger", ledgers::text(&records, "CSV", "hex")).unwrap();
                let command = format!("verify-batch -j1 -e hex --scheme {scheme} ledger");
                race(&format!("verify-batch {title}"), &command, &in_library);
            }
        }
    }
}

fn race(title: &str, arguments: &str, library: &dyn Fn() -> f64) {
    let (command, start) = (|| seconds(|| run(arguments)), || seconds(|| run("--version")));
    let [command, start, library] = by_turns(7, [&command, &start, library]).map(|time| 1e3 * time);
    println!("  {title:27} {:8.2} / {library:8.3}", command - start);
}

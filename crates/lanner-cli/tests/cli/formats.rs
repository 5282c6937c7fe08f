//! Keys, seeds and signatures as other people have them.

use lanner::keyfile::pkcs8::der::{Encode, Tag, asn1::AnyRef};
use lanner::text::Digits;
use lanner::{Scheme, forms};

use super::*;

fn utf16(text: &[u8]) -> Vec<u8> {
    [0xff, 0xfe].into_iter().chain(text.iter().flat_map(|&byte| [byte, 0])).collect()
}

fn der(tag: Tag, parts: &[&[u8]]) -> Vec<u8> {
    AnyRef::new(tag, &parts.concat()).unwrap().to_der().unwrap()
}

#[test]
fn keys_and_signatures_may_be_hex_or_base64_from_powershell() {
    let s = Sandbox::with_key("");
    let private = s.ok("convert a.key --encoding raw -o -").stdout;
    let public = s.ok("pubkey a.pub --encoding raw").stdout;
    for digits in [Digits::Hex, Digits::Base64] {
        for save in [<[u8]>::to_vec, utf16] {
            s.write("sk", save(&digits.encode(&private)));
            s.write("pk", save(&digits.encode(&public[1..])));
            s.write(
                "sig",
                save(&digits.encode(&s.ok("sign -k sk --scheme falcon-512 m -o -").stdout)),
            );
            s.ok("verify -p pk --scheme falcon-512 -s sig m");
            s.run("verify -p pk -s sig m").exits(2, "--scheme");
            s.run("verify -p a.pub -s sig a.pub").exits(1, "does not match");
            s.run("sign -k a.key m -o sk --force").exits(2, "holds a private key");
            assert_eq!(s.inspect("sig")["text"], digits.to_string());

            let padded = s.ok("convert sig --form padded").stdout;
            s.ok("convert sig --form padded --in-place");
            assert_eq!(s.read("sig"), *digits.encode(&padded));
        }
    }
    s.write("pk", utf16(&s.read("a.pub")));
    s.ok("verify -p pk -s sig m");
}

#[test]
fn a_seed_file_is_bytes_or_digits_but_no_passphrase() {
    let s = Sandbox::new();
    let keygen = "keygen --no-password --force --seed-file - -o a";
    let key_of = |seed: &[u8]| {
        s.pipe(keygen, seed).exits(0, "");
        lanner::keyfile::load_verifying_key(s.path("a.pub"), None).unwrap()
    };
    let expected = |seed: &[u8]| {
        lanner::SigningKey::from_seed(Scheme::Falcon512, seed).unwrap().verifying_key().clone()
    };
    let seed: Vec<u8> = (200..232).collect();
    for file in
        [seed.clone(), Digits::Base64.encode(&seed).to_vec(), utf16(&Digits::Hex.encode(&seed))]
    {
        assert_eq!(key_of(&file), expected(&seed));
    }
    s.pipe(keygen, &Digits::Hex.encode(&[1; 64])).exits(2, "not 64");

    let passphrase = b"correct horse battery staple 123";
    let advice = "head -c 32 FILE | od -An -v -tx1";
    s.pipe(keygen, passphrase).exits(2, "passphrase").exits(2, advice);
    #[cfg(unix)]
    {
        s.write("FILE", passphrase);
        let advised = Command::new("sh").args(["-c", advice]).current_dir(&s.0).output().unwrap();
        assert_eq!(key_of(&advised.stdout), expected(passphrase));
    }
}

#[test]
fn verify_names_other_shapes_and_convert_repairs_them() {
    let s = Sandbox::with_key("");
    let (message, padded) = (s.read("m"), s.ok("sign -k a.key --form padded m -o -").stdout);
    let signed = |message| forms::to_nist(Scheme::Falcon512, &padded, message).unwrap();
    for (bytes, name, holds_message) in [
        (signed(&message), "NIST signed message", true),
        (signed(b""), "NIST signed message", false),
        ([&padded[..], &message].concat(), "padded NIST signed message", true),
        ([&padded[..], &[0; 22]].concat(), "to 688 bytes", false),
        ([&[0x59], &padded[1..]].concat(), "falcon-rust", false),
    ] {
        s.write("m.sig", &bytes);
        s.run("verify -p a.pub m").exits(2, name).exits(2, "lanner convert");
        s.run("inspect m.sig").exits(0, name).exits(0, "falcon-512\n");
        s.run("sign -k a.key m").exits(2, "--force");
        s.run("convert m.sig -o new.sig").exits(0, name);
        s.ok("verify -p a.pub -s new.sig m");
        assert_eq!(s.ok("convert m.sig --form padded").stdout, padded);
        if holds_message {
            s.run("convert -i m.sig").exits(2, "--message-output");
            for taken in [
                "-i --message-output m.sig --force",
                "--message-output -",
                "-o x --message-output x",
            ] {
                s.run(&format!("convert m.sig {taken}")).exits(2, "of its own");
            }
            assert_eq!(s.read("m.sig"), bytes);
            assert_eq!(s.ok("convert -i m.sig --message-output -").stdout, message);
        } else {
            s.ok("convert -i m.sig");
        }
        s.ok("verify -p a.pub m");
    }
    s.write("m.sig", [&padded[..], &[0]].concat());
    s.run("verify -p a.pub m").exits(1, "to 667 bytes");
    s.run("convert new.sig --message-output x").exits(2, "no message");
}

#[test]
fn a_key_keeps_its_identifier_and_a_padded_one_signs_padded() {
    let s = Sandbox::with_key("");
    let current = s.ok("convert a.key --encoding der -o -").stdout;
    const LAST_ARC: usize = 15;
    assert_eq!(current[LAST_ARC], 11);
    for (arc, form) in [(1, None), (16, Some("padded"))] {
        let mut original = current.clone();
        original[LAST_ARC] = arc;
        s.write("b.key", &original);
        s.ok("LANNER_NEW_PASSWORD=x convert -i b.key --change-password");
        s.ok("LANNER_PASSWORD=x convert -i b.key --no-password");
        assert_eq!(s.read("b.key"), original);

        s.write("b.pub", s.ok("pubkey b.key").stdout);
        s.write("b.der", s.ok("convert b.pub --encoding der").stdout);
        for file in ["b.key", "b.pub", "b.der"] {
            assert_eq!(s.inspect(file)["identifier"], format!("1.3.9999.3.{arc}"));
        }
        if let Some(form) = form {
            s.ok("sign -k b.key m");
            s.ok(&format!("verify -p b.pub --form {form} m"));
        }
        assert_eq!(s.ok("convert b.key --current-identifier -o -").stdout, s.read("a.key"));
        assert_eq!(s.ok("convert b.pub --current-identifier").stdout, s.read("a.pub"));
    }
}

#[test]
fn inspect_tells_a_request_from_a_certificate_and_shows_names_and_dates() {
    let s = Sandbox::with_key("");
    let sequence = |parts: &[&[u8]]| der(Tag::Sequence, parts);
    let name = |text: &str| {
        let common_name = sequence(&[&[6, 3, 85, 4, 3], &der(Tag::Utf8String, &[text.as_bytes()])]);
        sequence(&[&der(Tag::Set, &[&common_name])])
    };
    let signed = |fields: &[&[u8]]| sequence(&[&sequence(fields), &sequence(&[]), &[3, 1, 0]]);
    let key = s.ok("pubkey a.pub --encoding der").stdout;
    let certificate = |subject: &[u8], from: &[u8]| {
        let until = der(Tag::GeneralizedTime, &[b"20510203040506Z"]);
        let validity = sequence(&[&der(Tag::UtcTime, &[from]), &until]);
        signed(&[&[2, 1, 1], &sequence(&[]), &name("Root"), &validity, subject, &key])
    };

    s.write("cert", certificate(&name("Zoë\x1b[2J\u{202e}"), b"270101000000Z"));
    let facts = s.inspect("cert");
    assert_eq!([&facts["kind"], &facts["issuer"]], ["certificate", "CN=Root"]);
    assert_eq!(
        [&facts["valid_from"], &facts["valid_until"]],
        ["2027-01-01T00:00:00Z", "2051-02-03T04:05:06Z"]
    );
    assert!(!s.run("inspect cert").exits(0, "CN=Zoë").text().contains(['\x1b', '\u{202e}']));

    s.write("odd", certificate(&sequence(&[&[5, 0]]), b"never"));
    let odd = s.inspect("odd");
    assert_eq!([&odd["subject"], &odd["valid_from"]], ["unreadable"; 2]);
    assert_eq!(odd["fingerprint"], facts["fingerprint"]);

    s.write("request", signed(&[&[2, 1, 0], &name("Bob"), &key]));
    let facts = s.inspect("request");
    assert_eq!([&facts["kind"], &facts["subject"]], ["certificate request", "CN=Bob"]);
    assert!(facts.get("valid_from").is_none());
    assert_eq!(s.ok("pubkey request").stdout, s.read("a.pub"));
    s.run("convert -i request").exits(2, "holds more");
}

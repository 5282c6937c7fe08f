//! The bytes of an SSH signature. A model of the format is held to `ssh-keygen`'s Ed25519
//! signatures and to Lanner's alike.

use lanner::{Form, keyfile, ssh};
use sha2::{Digest, Sha256, Sha512};

use super::*;

const BEGIN: &str = "-----BEGIN SSH SIGNATURE-----\n";
const END: &str = "-----END SSH SIGNATURE-----\n";

fn strings(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| [&(part.len() as u32).to_be_bytes(), *part].concat()).collect()
}

fn split(mut bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut parts = Vec::new();
    while let Some((len, rest)) = bytes.split_first_chunk() {
        let (part, rest) = rest.split_at(u32::from_be_bytes(*len) as usize);
        parts.push(part.to_vec());
        bytes = rest;
    }
    parts
}

fn data_block(namespace: &str, hash: &str, message: &[u8]) -> Vec<u8> {
    let digest = match hash {
        "sha256" => Sha256::digest(message).to_vec(),
        _ => Sha512::digest(message).to_vec(),
    };
    [b"SSHSIG", &strings(&[namespace.as_bytes(), b"", hash.as_bytes(), &digest])[..]].concat()
}

#[derive(Clone)]
struct Model {
    start: Vec<u8>,
    /// The type and the raw key.
    key: Vec<Vec<u8>>,
    namespace: Vec<u8>,
    reserved: Vec<u8>,
    hash: Vec<u8>,
    /// The type and the raw signature.
    signature: Vec<Vec<u8>>,
    end: Vec<u8>,
}

impl Model {
    fn of(file: &[u8]) -> Self {
        let base64 = str::from_utf8(file).unwrap().replace(BEGIN, "").replace(END, "");
        let bytes = base64_simd::STANDARD.decode_to_vec(base64.replace('\n', "")).unwrap();
        let [key, namespace, reserved, hash, signature] = split(&bytes[10..]).try_into().unwrap();
        let (start, key, signature) = (b"SSHSIG\0\0\0\x01".into(), split(&key), split(&signature));
        Self { start, key, namespace, reserved, hash, signature, end: vec![] }
    }

    fn text(&self) -> String {
        let [key, signature] = [&self.key, &self.signature]
            .map(|parts| strings(&Vec::from_iter(parts.iter().map(Vec::as_slice))));
        let fields = strings(&[&key, &self.namespace, &self.reserved, &self.hash, &signature]);
        let bytes = [&self.start[..], &fields, &self.end].concat();
        let base64 = base64_simd::STANDARD.encode_to_string(bytes);
        let lines = base64.as_bytes().chunks(70).map(|line| str::from_utf8(line).unwrap());
        format!("{BEGIN}{}\n{END}", Vec::from_iter(lines).join("\n"))
    }

    /// Checks all that does not depend on the algorithm. Returns the raw key and signature.
    fn agree(file: &[u8], line: &str, namespace: &str, hash: &str) -> [Vec<u8>; 2] {
        let model = Self::of(file);
        assert_eq!(model.text().as_bytes(), file);
        assert_eq!([&model.namespace, &model.hash], [namespace.as_bytes(), hash.as_bytes()]);
        assert_eq!((model.key.len(), model.signature.len(), model.reserved.len()), (2, 2, 0));
        let (key_type, base64) = line.split_once(' ').unwrap();
        assert_eq!([&model.key[0], &model.signature[0]], [key_type.as_bytes(); 2]);
        assert_eq!(split(&base64_simd::STANDARD.decode_to_vec(base64).unwrap()), model.key);
        [model.key[1].clone(), model.signature[1].clone()]
    }
}

fn fingerprint(line: &str) -> String {
    let blob = base64_simd::STANDARD.decode_to_vec(line.split_once(' ').unwrap().1).unwrap();
    format!("SHA256:{}", base64_simd::STANDARD_NO_PAD.encode_to_string(Sha256::digest(blob)))
}

#[test]
fn the_model_is_ssh_keygens() {
    let s = Sandbox::with_key("");
    let line = s.ed25519_key();
    for hash in ["sha256", "sha512"] {
        s.ed25519_sign(&format!("-n a@b -Ohashalg={hash}"));
        let [key, signature] = Model::agree(&s.read("ed.sig"), &line, "a@b", hash);
        // The SubjectPublicKeyInfo of RFC 8410.
        s.write("key", [&b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00"[..], &key].concat());
        s.write("signature", signature);
        s.write("block", data_block("a@b", hash, &s.read("m")));
        let check = "pkeyutl -verify -rawin -pubin -inkey key -sigfile signature -in block";
        s.tool("openssl", check, b"").exits(0, "Verified");
    }
    s.tool("ssh-keygen", "-lf ed.pub", b"").exits(0, &fingerprint(&line));
}

#[test]
fn lanner_follows_the_model_and_reads_both_hashes() {
    for (degree, default, other) in [(512, "sha256", "sha512"), (1024, "sha512", "sha256")] {
        let s = Sandbox::with_key(&format!("--scheme falcon-{degree}"));
        let (line, key) = (s.ssh_key("a"), keyfile::load_verifying_key(s.path("a.pub"), None));
        assert!(line.starts_with(&format!("ssh-falcon{degree} ")));
        let key = key.unwrap();
        let with_other = format!("-Y sign -f a.key -n a@b -Ohashalg={other} m");
        for (sign, hash) in [("sign -k a.key -n a@b m", default), (&with_other, other)] {
            s.ok(sign);
            let [raw, signature] = Model::agree(&s.read("m.sig"), &line, "a@b", hash);
            assert_eq!(raw, key.as_bytes());
            let block = data_block("a@b", hash, &s.read("m"));
            key.verify_as(Form::Compressed, &block, &signature).unwrap();
            let verdict = s.ok("verify --json -p a.pub -n a@b m").json().remove(0);
            assert_eq!(verdict["ssh_fingerprint"], fingerprint(&line));
        }
        // The docs say so.
        let stock = s.tool("ssh-keygen", "-Y check-novalidate -n a@b -s m.sig", &s.read("m"));
        assert_ne!(stock.status, Some(0));
    }
}

#[test]
fn edited_framing_gets_ssh_keygens_verdict() {
    type Edit = (&'static str, bool, fn(&mut Model));
    let edits: [Edit; 16] = [
        ("none", true, |_| {}),
        ("a reserved field", true, |it| it.reserved = b"later".into()),
        ("the magic", false, |it| it.start[5] = b'H'),
        ("a later version", false, |it| it.start[9] = 2),
        ("a byte after the end", false, |it| it.end = vec![0]),
        ("a string after the key", false, |it| it.key.push(vec![])),
        ("a string after the signature", false, |it| it.signature.push(vec![])),
        ("a longer key", false, |it| it.key[1].push(0)),
        ("a longer signature", false, |it| it.signature[1].push(0)),
        ("a padded signature", false, |it| it.signature[1].resize(666, 0)),
        ("no signature", false, |it| it.signature[1].clear()),
        ("the signature's type", false, |it| it.signature[0] = b"ssh-falcon1024".into()),
        ("the namespace", false, |it| it.namespace = b"git".into()),
        ("the other hash", false, |it| it.hash = b"sha512".into()),
        ("a weak hash", false, |it| it.hash = b"sha1".into()),
        ("the hash's letter case", false, |it| it.hash = b"SHA256".into()),
    ];
    let s = Sandbox::with_key("");
    s.ed25519_key();
    s.ed25519_sign("-n file -Ohashalg=sha256");
    // One that happens to fill the padded length has no padded twin.
    let mut signatures = std::iter::repeat_with(|| s.ok("sign -k a.key -n file m -o -").stdout);
    let ours = signatures.find(|it| Model::of(it).signature[1].len() < 666).unwrap();
    for (name, is_valid, edit) in edits {
        for (program, original) in [("ssh-keygen", &s.read("ed.sig")), (LANNER, &ours)] {
            let mut model = Model::of(original);
            edit(&mut model);
            s.write("x.sig", model.text());
            let outcome = s.tool(program, "-Y check-novalidate -n file -s x.sig", &s.read("m"));
            assert_eq!(outcome.status == Some(0), is_valid, "{name}, {program}");
        }
        s.run("verify -p a.pub -n file -s x.sig m").exits(i32::from(!is_valid), "");
    }
}

#[test]
fn a_signature_is_read_as_people_save_it() {
    let s = Sandbox::with_key("");
    let text = s.ok("sign -k a.key -n file m -o -").text();
    for saved in [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        format!("Here it is:\n\n{text}\n\n"),
        text.trim_end().into(),
    ] {
        s.write("m.sig", saved);
        s.ok("verify -p a.pub -n file m");
    }
    s.write("m.sig", text.repeat(2));
    s.run("verify -p a.pub -n file m").exits(1, "more than one");
    s.write("m.sig", &text[..500]);
    s.run("verify -p a.pub -n file m").exits(1, "END line");
}

#[test]
fn plain_signing_refuses_a_data_block_and_nothing_else() {
    let s = Sandbox::with_key("");
    s.write("other", "");
    // The second is longer than any buffer.
    for (namespace, hash) in [("git", "sha512"), (&"n".repeat(3 << 20), "sha256")] {
        let block = data_block(namespace, hash, b"tree 4b825dc6");
        s.write("gift", &block);
        s.run("sign -k a.key gift").exits(2, "data block of an SSH signature");
        s.run("sign -k a.key m gift other").exits(2, "data block of an SSH signature");
        assert!(s.pipe("sign -k a.key -", &block).exits(2, "data block").stdout.is_empty());
        assert!(!s.path("gift.sig").exists());
        s.ok("verify -p a.pub m other");
        // Hashed and framed once more, it is harmless.
        s.ok("sign -k a.key -n file gift -o -");

        for harmless in [&block[..block.len() - 1], &[&block, &b"\n"[..]].concat(), b"SSHSIG is"] {
            s.pipe("sign -k a.key - -o x.sig", harmless).exits(0, "");
        }
    }
}

#[test]
fn a_data_block_is_noticed_however_it_is_cut() {
    let block = [data_block("git", "sha256", b""), vec![0]].concat();
    for len in 0..=block.len() {
        for piece_len in 1..=block.len() {
            let mut detector = ssh::DataBlockDetector::default();
            block[..len].chunks(piece_len).for_each(|piece| detector.update(piece));
            assert_eq!(detector.is_data_block(), len == block.len() - 1);
        }
    }
}

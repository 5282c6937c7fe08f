//! SSH signatures, lists of signers and of revoked keys, and the detector of data blocks: no panic,
//! and no edit makes a message or a key pass that should not.

#![no_main]

use std::sync::LazyLock;

use base64ct::{Base64, Encoding as _};
use lanner::keyfile::{self, Encoding};
use lanner::ssh::{self, AllowedSigners, DataBlockDetector, Demand, Fingerprint, Signature};
use lanner::{SigningKey, VerifyingKey};
use lanner_fuzz::{MESSAGE, SPECIMENS, Script};

/// Each allows the signer, whose key `%` stands for.
const LISTS: [&str; 4] = [
    "a@x %",
    "\u{feff}# comment\r\n\"b c,*@x,!d@?\" namespaces=\"git,f*,\\\"\" % comment\r\n",
    "a@x valid-after=\"20200101\",VALID-BEFORE=\"99991231235959Z\" %\n",
    "b cert-authority %\nc ssh-ed25519 AAAA\na@x valid-before=\"202001011200UTC\" %\na@x %",
];

const DATA_BLOCK: &[u8] = b"SSHSIG\0\0\0\x03git\0\0\0\0\0\0\0\x06sha256\0\0\0\x02ab";

struct Signed {
    key: &'static VerifyingKey,
    line: String,
    text: String,
}

static SIGNED: LazyLock<[Signed; 2]> = LazyLock::new(|| [0, 1].map(|i| sign(&SPECIMENS[i].key)));

fn sign(private: &'static SigningKey) -> Signed {
    let key = private.verifying_key();
    let line =
        String::from_utf8(keyfile::encode_verifying_key(key, Encoding::Ssh).unwrap()).unwrap();
    Signed { key, line: line.trim().into(), text: ssh::sign(private, "file", MESSAGE).unwrap() }
}

fn signature(script: &mut Script, signed: &Signed) {
    let base64: String = signed.text.lines().filter(|line| !line.starts_with('-')).collect();
    let base64 = Base64::encode_string(&script.edit(&Base64::decode_vec(&base64).unwrap()));
    let text = format!("-----BEGIN SSH SIGNATURE-----\n{base64}\n-----END SSH SIGNATURE-----\n");
    let Ok(signature) = Signature::decode(&script.edit(text.as_bytes())) else {
        return;
    };
    let mut signers = AllowedSigners::default();
    signers.allow("a", signed.key.clone());
    assert!(signers.verify(&signature, &Demand::new("git"), MESSAGE).is_err());
    assert!(signers.verify(&signature, &Demand::new("file"), b"other").is_err());
    if signers.verify(&signature, &Demand::new("file"), MESSAGE).is_ok() {
        assert_eq!((signature.claimed_key(), signature.namespace()), (signed.key, "file"));
    }
}

fn signers(script: &mut Script, signed: &Signed) {
    let template = script.pick(&LISTS).as_bytes();
    let edited = script.edit(template);
    let pieces = Vec::from_iter(edited.splitn(64, |&byte| byte == b'%'));
    let expanded = pieces.join(signed.line.as_bytes());
    let list = script.edit(&expanded);
    let allows = |list: &[u8], key, principal| {
        let signers = AllowedSigners::decode(list).unwrap();
        let verdict = signers.authorize(key, &Demand { principal, ..Demand::new("file") });
        verdict.map(|identity| identity.principals).map_err(|error| error.to_string()).ok()
    };
    let principals = allows(&list, signed.key, None);
    assert!(principals.is_some() || edited != template || list != expanded);
    for principal in principals.iter().flatten().take(8) {
        assert!(allows(&list, signed.key, Some(principal)).is_some());
    }
    assert!(allows(&list, SPECIMENS[2].key.verifying_key(), None).is_none());
    let rest = ssh::without_falcon(&list);
    assert_eq!(
        rest.split(|&byte| byte == b'\n').count(),
        list.split(|&byte| byte == b'\n').count()
    );
}

fn revoked(script: &mut Script, signed: &Signed) {
    let header = [&b"SSHKRL\n\0\0\0\0\x01"[..], &[0; 32]].concat();
    let section =
        [&b"\x05\0\0\0\x24\0\0\0\x20"[..], &Fingerprint::of(signed.key).unwrap().0].concat();
    let lists = [[header, section].concat(), format!("ssh-rsa AAAA\n{}\n", signed.line).into()];
    let valid = script.pick(&lists);
    let list = script.edit(valid);
    let verdict = ssh::check_not_revoked(&list, signed.key);
    assert!(list != *valid || matches!(verdict, Err(ssh::Error::RevokedKey(_))));
}

fn data_block(script: &mut Script, _: &Signed) {
    let (piece_len, message) = (1 + usize::from(script.byte()), script.edit(DATA_BLOCK));
    let after_strings = message.strip_prefix(b"SSHSIG").and_then(|rest| {
        (0..4).try_fold(rest, |rest, _| {
            let (len, rest) = rest.split_first_chunk()?;
            rest.get(u32::from_be_bytes(*len) as usize..)
        })
    });
    let mut detector = DataBlockDetector::default();
    message.chunks(piece_len).for_each(|piece| detector.update(piece));
    assert_eq!(detector.is_data_block(), after_strings.is_some_and(<[u8]>::is_empty));
}

fn key_line(script: &mut Script, signed: &Signed) {
    let file = script.edit(signed.line.as_bytes());
    let decoded = keyfile::decode_verifying_key(&file, None);
    assert!(file != signed.line.as_bytes() || decoded.unwrap() == *signed.key);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    let part = *script.pick(&[signature, signers, revoked, data_block, key_line]);
    let signed = script.pick(&*SIGNED);
    part(&mut script, signed);
});

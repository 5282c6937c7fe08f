//! Files from other libraries and their users' reports, from the cases beside the repository.

use lanner::forms;
use lanner::keyfile::{
    Kind, decode_signature_for, decode_signing_key, decode_verifying_key, identify,
    repair_signature,
};

use super::*;

fn case(name: &str) -> Vec<u8> {
    model::vectors::file(&format!("../cases/{name}"))
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn other_libraries_signatures_verify_or_are_named() {
    let scheme = Scheme::Falcon512;
    let key = |name| {
        decode_verifying_key(&case(&format!("signatures/{name}/key.pub")), Some(scheme)).unwrap()
    };
    for (name, refusal) in [
        ("headerless-key", None),
        ("hex-text", None),
        ("nist-signed-message", Some("NIST signed message")),
        ("padded-to-688", Some("688 bytes")),
        ("header-59", Some("falcon-rust")),
    ] {
        let [file, message] =
            ["message.sig", "message"].map(|it| case(&format!("signatures/{name}/{it}")));
        let read = decode_signature_for(&file, &key(name));
        let signature = match refusal {
            None => read.unwrap(),
            Some(cause) => {
                assert_refused(read, cause);
                repair_signature(&file, None).unwrap().1.signature
            }
        };
        key(name).verify(&message, &signature).expect(name);
    }

    let signed = case("signatures/padded-signed-message/signed.sm");
    let (signature, message) = forms::from_nist(scheme, &signed).unwrap();
    key("padded-signed-message").verify(message, &signature).unwrap();

    let fn_dsa = decode_verifying_key(&case("signatures/fn-dsa/key.pub"), Some(Scheme::Falcon1024));
    assert_refused(fn_dsa, "likely FN-DSA");
    assert_refused(identify(&case("signatures/fn-dsa/message.sig")), "likely FN-DSA");
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn other_libraries_keys_load_or_are_named() {
    let joined = case("keys/bare-private-then-public.der");
    let (key, layout) = keyfile::decode_signing_key_and_layout(&joined, None, None).unwrap();
    assert_eq!(layout, Some(Layout::BareWithPublic));
    assert_eq!(private_file(&key, Layout::BareWithPublic, Encoding::Der), joined);

    let request = case("keys/request-without-attributes.pem");
    assert_eq!(identify(&request).unwrap().kind, Kind::Request);
    assert_eq!(decode_verifying_key(&request, None).unwrap().scheme(), Scheme::Falcon1024);

    let salted = decode_signing_key(&case("keys/salt-of-48-bytes.der"), None, Some(b"pw"));
    assert_eq!(salted.unwrap().scheme(), Scheme::Falcon512);
    assert_refused(decode_signing_key(&case("keys/qsc-private.pem"), None, None), "QSC");
}

//! Keys and certificates that other vendors wrote, from the vectors beside the repository.

use std::collections::HashMap;

use lanner::keyfile::Fingerprint;
use pkcs8::der::asn1::BitStringRef;
use pkcs8::der::{Decode, pem};

use super::{model::vectors, *};

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn other_vendors_files_load_and_their_signatures_verify() {
    let read = |name: &str| vectors::file(&format!("pkix/{name}"));
    let manifest = read("manifest.json");
    let manifest: Vec<HashMap<String, String>> = serde_json::from_slice(&manifest).unwrap();
    let (mut loaded, mut verified) = (0, 0);
    for entry in &manifest {
        let name = &entry["file"];
        let file = read(name);
        let fingerprint = match &entry["kind"][..] {
            "pkcs8" => keyfile::decode_signing_key(&file, None, None)
                .map(|key| Fingerprint::of(key.verifying_key())),
            "spki" | "certificate" | "csr" => {
                keyfile::decode_verifying_key(&file, None).map(|key| Fingerprint::of(&key))
            }
            _ => {
                assert!(keyfile::decode_verifying_key(&file, None).is_err(), "{name}");
                continue;
            }
        };
        assert_eq!(fingerprint.expect(name).to_string(), entry["public_key_sha256"], "{name}");
        loaded += 1;

        if let Some(signer) = entry.get("signed_by") {
            let der = pem::decode_vec(&file).map_or(file.clone(), |(_, der)| der);
            let fields = Vec::<AnyRef<'_>>::from_der(&der).unwrap();
            let (signed, signature) = (fields[0], fields[2]);
            let signature = signature.decode_as::<BitStringRef<'_>>().unwrap();
            let key = keyfile::decode_verifying_key(&read(signer), None).unwrap();
            key.verify(&signed.to_der().unwrap(), signature.raw_bytes()).expect(name);
            verified += 1;
        }
    }
    assert_eq!((loaded, verified), (55, 33));
}

//! A small certificate authority, from the builders of `x509-cert` and Lanner's typed keys.
//!
//! `cargo run -p lanner --features pem --example certificates` writes `root.pem`, `request.pem`
//! and `chain.pem` in the current folder. The private keys are thrown away.

#![forbid(unsafe_code)]

use std::{error::Error, fs, time::Duration};

use getrandom::{SysRng, rand_core::UnwrapErr};
use lanner::{
    falcon512, falcon1024,
    signature::{Keypair, Verifier},
    typed::{Falcon512, Parameters, Signature, SigningKey, VerifyingKey},
};
use x509_cert::{
    Certificate, SubjectPublicKeyInfo,
    builder::{
        Builder, CertificateBuilder,
        profile::{
            BuilderProfile,
            cabf::{
                Root,
                tls::{CertificateType, Subordinate, Subscriber},
            },
        },
    },
    der::{Encode, EncodePem, asn1::BitString, pem::LineEnding, referenced::OwnedToRef},
    name::Name,
    request::{CertReq, RequestBuilder},
    serial_number::SerialNumber,
    time::Validity,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const VALIDITY: Duration = Duration::from_secs(90 * 24 * 3600);

fn main() -> Result<()> {
    let request = request(&falcon512::SigningKey::generate()?)?;
    let [device, issuer, root] = chain(&request)?.map(|it| it.to_pem(LineEnding::LF));
    fs::write("request.pem", request.to_pem(LineEnding::LF)?)?;
    fs::write("chain.pem", device? + &issuer?)?;
    fs::write("root.pem", root?)?;
    Ok(())
}

/// A device asks for a certificate, and signs to show that it has the key.
fn request(key: &falcon512::SigningKey) -> Result<CertReq> {
    Ok(RequestBuilder::new("CN=device.example.org".parse()?)?.build(key)?)
}

/// The device's certificate, its issuer's and the root's.
fn chain(request: &CertReq) -> Result<[Certificate; 3]> {
    let root_key = falcon1024::SigningKey::generate()?;
    let root_name: Name = "CN=Root,O=Example,C=US".parse()?;
    let public = SubjectPublicKeyInfo::from_key(&root_key.verifying_key())?;
    let root = certify(Root::new(false, root_name.clone())?, public, &root_key)?;

    let issuer_key = falcon512::SigningKey::generate()?;
    let issuer_name: Name = "CN=Issuer,O=Example,C=US".parse()?;
    let profile = Subordinate {
        issuer: root_name,
        subject: issuer_name.clone(),
        path_len_constraint: Some(0),
        emits_ocsp_response: false,
        client_auth: true,
    };
    let public = SubjectPublicKeyInfo::from_key(&issuer_key.verifying_key())?;
    let issuer = certify(profile, public, &root_key)?;

    // A real authority also checks that the name is the requester's.
    let asked = &request.info;
    verify::<Falcon512>(&asked.public_key, asked, &request.signature)?;
    let certificate_type = CertificateType::domain_validated(asked.subject.clone(), Vec::new())?;
    let profile = Subscriber { certificate_type, issuer: issuer_name, client_auth: true };
    Ok([certify(profile, asked.public_key.clone(), &issuer_key)?, issuer, root])
}

fn certify<P: Parameters>(
    profile: impl BuilderProfile,
    subject: SubjectPublicKeyInfo,
    issuer: &SigningKey<P>,
) -> Result<Certificate> {
    let (serial, validity) =
        (SerialNumber::generate(&mut UnwrapErr(SysRng)), Validity::from_now(VALIDITY)?);
    Ok(CertificateBuilder::new(profile, serial, validity, subject)?.build(issuer)?)
}

fn verify<P: Parameters>(
    signer: &SubjectPublicKeyInfo,
    signed: &impl Encode,
    signature: &BitString,
) -> Result<()> {
    let key = VerifyingKey::<P>::try_from(signer.owned_to_ref())?;
    let signature = Signature::try_from(signature.as_bytes().ok_or("not whole bytes")?)?;
    Ok(key.verify(&signed.to_der()?, &signature)?)
}

#[cfg(test)]
mod tests {
    use lanner::typed::Falcon1024;

    use super::*;

    fn is_signed<P: Parameters>(certificate: &Certificate, by: &Certificate) -> bool {
        let key = by.tbs_certificate().subject_public_key_info();
        certificate.signature_algorithm() == &key.algorithm
            && verify::<P>(key, certificate.tbs_certificate(), certificate.signature()).is_ok()
    }

    #[test]
    fn each_certificate_is_signed_by_the_next() -> Result<()> {
        let key = falcon512::SigningKey::generate()?;
        let [device, issuer, root] = chain(&request(&key)?)?;
        assert!(is_signed::<Falcon512>(&device, &issuer));
        assert!(is_signed::<Falcon1024>(&issuer, &root) && is_signed::<Falcon1024>(&root, &root));
        assert!(!is_signed::<Falcon512>(&device, &device));
        let certified = lanner::keyfile::decode_verifying_key(&device.to_der()?, None)?;
        assert_eq!(&certified, key.verifying_key().as_ref());
        Ok(())
    }

    #[test]
    fn a_changed_request_gets_no_certificate() -> Result<()> {
        let mut request = request(&falcon512::SigningKey::generate()?)?;
        request.info.subject = "CN=another.example.org".parse()?;
        assert!(chain(&request).is_err());
        Ok(())
    }
}

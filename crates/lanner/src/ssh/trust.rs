//! Who may sign, for what, and when.

use alloc::{string::String, vec, vec::Vec};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::lines::{self, Limits};
use super::patterns::list_matches;
use super::signature::check_namespace;
use super::{Error, LineFault, Result, Signature, Verifier};
use crate::{VerifyingKey, keyfile};

/// What a verifier asks of a signer.
#[derive(Clone, Copy, Debug)]
pub struct Demand<'a> {
    /// The purpose that the signature must be for.
    pub namespace: &'a str,
    /// Who must have signed. With `None`, anyone in the list may have.
    pub principal: Option<&'a str>,
    /// When the key must be valid. An SSH signature does not say when it was made.
    pub time: SystemTime,
}

impl<'a> Demand<'a> {
    /// Anyone who may sign for `namespace` now.
    pub fn new(namespace: &'a str) -> Self {
        Self { namespace, principal: None, time: SystemTime::now() }
    }
}

/// Who signed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity<'a> {
    /// The principal that was asked for, or else all on the line that allows the key, which may be
    /// patterns. There is at least one.
    pub principals: Vec<String>,
    /// The key, from the list.
    pub key: &'a VerifyingKey,
}

/// The keys to trust: an allowed-signers file as `ssh-keygen(1)` defines it, or keys given one by
/// one.
///
/// The options `namespaces`, `valid-after` and `valid-before` are implemented. A line with any
/// other, a damaged line and a line for another algorithm allow nothing.
#[derive(Clone, Debug, Default)]
pub struct AllowedSigners {
    entries: Vec<Entry>,
    /// Lines that name a Falcon key and allow nothing. They are kept to explain a refusal.
    passed_over: Vec<PassedOver>,
}

#[derive(Clone, Debug)]
struct Entry {
    key: VerifyingKey,
    principals: Principals,
    limits: Limits,
}

#[derive(Clone, Debug)]
enum Principals {
    /// One name, in which no character is special.
    Name(String),
    Patterns(String),
}

#[derive(Clone, Debug)]
struct PassedOver {
    number: usize,
    fault: LineFault,
    /// `None` if the key itself is damaged, so that it might be anyone's.
    key: Option<keyfile::Fingerprint>,
}

impl AllowedSigners {
    /// Reads the contents of an allowed-signers file.
    ///
    /// # Errors
    /// If it is longer than [`MAX_LIST_LEN`](super::MAX_LIST_LEN).
    pub fn decode(file: &[u8]) -> Result<Self> {
        let mut signers = Self::default();
        for (number, line) in lines::numbered(&lines::text_of(file)?) {
            match lines::parse(line) {
                Ok((patterns, limits, key)) => {
                    let principals = Principals::Patterns(patterns);
                    signers.entries.push(Entry { key, principals, limits });
                }
                Err(fault) => {
                    signers.passed_over.extend(lines::key_among_words(line).map(|key| PassedOver {
                        number,
                        fault,
                        key: key.as_ref().ok().map(keyfile::Fingerprint::of),
                    }))
                }
            }
        }
        Ok(signers)
    }

    /// Reads the allowed-signers file at `path`.
    ///
    /// # Errors
    /// As [`Self::decode`], or if the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::decode(&lines::read_list(path)?)
    }

    /// Trusts `key` as `name`, for any purpose and at any time.
    pub fn allow(&mut self, name: impl Into<String>, key: VerifyingKey) {
        let principals = Principals::Name(name.into());
        self.entries.push(Entry { key, principals, limits: Limits::default() });
    }

    /// The keys in the list, whatever limits they have.
    pub fn keys(&self) -> impl Iterator<Item = &VerifyingKey> {
        self.entries.iter().map(|entry| &entry.key)
    }

    /// Verifies a signature of `message`, and says who made it.
    ///
    /// # Errors
    /// As [`Self::verifier`] and [`Verifier::finish`].
    pub fn verify(
        &self,
        signature: &Signature,
        demand: &Demand<'_>,
        message: &[u8],
    ) -> Result<Identity<'_>> {
        let (mut verifier, identity) = self.verifier(signature, demand)?;
        verifier.update(message);
        verifier.finish().map(|()| identity)
    }

    /// Starts verifying a message that arrives in pieces. The identity is the signer's only once
    /// [`Verifier::finish`] has succeeded.
    ///
    /// # Errors
    /// As [`Self::authorize`] and [`Verifier::new`].
    pub fn verifier<'s>(
        &self,
        signature: &'s Signature,
        demand: &Demand<'_>,
    ) -> Result<(Verifier<'s>, Identity<'_>)> {
        let identity = self.authorize(signature.claimed_key(), demand)?;
        Ok((Verifier::new(identity.key, signature, demand.namespace)?, identity))
    }

    /// Finds the first line that lets `key` sign as `demand` asks. No signature is checked.
    ///
    /// # Errors
    /// [`Error::UnknownKey`], or why the key's lines do not apply: [`Error::OtherPrincipal`],
    /// [`Error::PurposeNotAllowed`], [`Error::NotYetValid`] or [`Error::ExpiredKey`].
    pub fn authorize(&self, key: &VerifyingKey, demand: &Demand<'_>) -> Result<Identity<'_>> {
        check_namespace(demand.namespace)?;
        self.search(key, demand.principal, Some(demand.namespace), demand.time)
    }

    /// Whose key this is at `time`, for any purpose, as `ssh-keygen -Y find-principals` tells it.
    ///
    /// # Errors
    /// As [`Self::authorize`].
    pub fn find_principals(&self, key: &VerifyingKey, time: SystemTime) -> Result<Vec<String>> {
        Ok(self.search(key, None, None, time)?.principals)
    }

    fn search(
        &self,
        key: &VerifyingKey,
        principal: Option<&str>,
        namespace: Option<&str>,
        time: SystemTime,
    ) -> Result<Identity<'_>> {
        let mut refusals = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.key == *key) {
            let principals = entry.principals.select(principal);
            let verdict = match (principals.is_empty(), principal) {
                (true, None) => continue,
                (true, Some(principal)) => Err(Error::OtherPrincipal(principal.into())),
                (false, _) => entry.limits.admit(&principals, namespace, time),
            };
            match verdict {
                Ok(()) => return Ok(Identity { principals, key: &entry.key }),
                Err(refusal) => refusals.push(refusal),
            }
        }
        // The line that came nearest to applying is the one that the user had in mind.
        let nearest = refusals.into_iter().max_by_key(|refusal| match refusal {
            Error::OtherPrincipal(_) => 0,
            Error::PurposeNotAllowed { .. } => 1,
            _ => 2,
        });
        Err(nearest.unwrap_or_else(|| Error::unknown_key(key, self.meant_for(key))))
    }

    /// A line that was passed over, and holds `key` or a key too damaged to tell.
    fn meant_for(&self, key: &VerifyingKey) -> Option<(usize, LineFault)> {
        let with_key = |key| self.passed_over.iter().find(|line| line.key == key);
        let line = with_key(Some(keyfile::Fingerprint::of(key))).or_else(|| with_key(None))?;
        Some((line.number, line.fault.clone()))
    }
}

impl Principals {
    /// `wanted`, if it is among these. With none wanted, each that is not struck out by a negated
    /// pattern, which is the test that git has `ssh-keygen` make.
    fn select(&self, wanted: Option<&str>) -> Vec<String> {
        let includes = |name: &&str| match self {
            Self::Name(own) => own == name,
            Self::Patterns(list) => list_matches(list, name),
        };
        let candidates = match (&wanted, self) {
            (Some(wanted), _) => vec![*wanted],
            (None, Self::Name(name)) => vec![name.as_str()],
            (None, Self::Patterns(list)) => {
                list.split(',').filter(|name| !name.is_empty() && !name.starts_with('!')).collect()
            }
        };
        candidates.into_iter().filter(includes).map(String::from).collect()
    }
}

impl Limits {
    fn admit(
        &self,
        principals: &[String],
        namespace: Option<&str>,
        time: SystemTime,
    ) -> Result<()> {
        let signer = || principals.join(",");
        if let (Some(allowed), Some(namespace)) = (&self.namespaces, namespace)
            && !list_matches(allowed, namespace)
        {
            let (namespace, allowed) = (namespace.into(), allowed.clone());
            return Err(Error::PurposeNotAllowed { signer: signer(), namespace, allowed });
        }
        if let Some(after) = &self.valid_after
            && time < after.time
        {
            return Err(Error::NotYetValid { signer: signer(), from: after.as_written.clone() });
        }
        // The key is valid throughout the second that the line names.
        if let Some(before) = &self.valid_before
            && time.duration_since(before.time).is_ok_and(|late| late >= Duration::from_secs(1))
        {
            return Err(Error::ExpiredKey { signer: signer(), until: before.as_written.clone() });
        }
        Ok(())
    }
}

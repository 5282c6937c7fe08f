//! The table of schemes. Front ends take every name and size from here.

use core::{fmt, str::FromStr};

use crate::Error;

/// A signature scheme with its parameters.
///
/// Raw keys and signatures do not tell schemes apart, so a key always carries its scheme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Scheme {
    /// Round-3 Falcon at NIST category 1.
    #[default]
    Falcon512,
    /// Round-3 Falcon at NIST category 5.
    Falcon1024,
    /// SOLMAE at degree 512.
    Solmae512,
    /// SOLMAE at degree 1024.
    Solmae1024,
    /// Few-time tokens whose online signature is a padded Falcon-512 signature.
    OnlineFalcon512,
    /// Few-time tokens whose online signature is a padded Falcon-1024 signature.
    OnlineFalcon1024,
    /// Few-time tokens with the round-off preimage, as published.
    OnlineFalcon512Roundoff,
}

/// The construction that a [`Scheme`] instantiates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Round-3 Falcon, specification v1.2.
    Falcon,
    /// SOLMAE, which is no standard.
    Solmae,
    /// Online/offline Falcon with few-time tokens, whose security is heuristic.
    Online,
}

/// Online keys and signatures start with a profile byte and the number of uses of a token.
pub(crate) const ONLINE_PREFIX_LEN: usize = 2;

/// The most uses of a token.
pub(crate) const MAX_USES: u8 = 8;

/// An encoding of a signature. Anyone can convert between forms: see [`forms`](crate::forms).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// As short as possible. Falcon only.
    Compressed,
    /// The compressed form, with zeros up to [`Scheme::signature_len`].
    Padded,
    /// Twelve bits for each coefficient. Falcon only; convert it before verifying.
    ConstantTime,
}

impl Form {
    /// Every form.
    pub const ALL: [Self; 3] = [Self::Compressed, Self::Padded, Self::ConstantTime];

    /// The name that every interface uses.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Compressed => "compressed",
            Self::Padded => "padded",
            Self::ConstantTime => "constant-time",
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Form {
    type Err = Error;

    /// Parses [`Form::name`] in any letter case.
    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .into_iter()
            .find(|form| form.name().eq_ignore_ascii_case(name))
            .ok_or(Error::UnknownForm)
    }
}

impl Scheme {
    /// Every scheme, the default first.
    pub const ALL: [Self; 7] = [
        Self::Falcon512,
        Self::Falcon1024,
        Self::Solmae512,
        Self::Solmae1024,
        Self::OnlineFalcon512,
        Self::OnlineFalcon1024,
        Self::OnlineFalcon512Roundoff,
    ];

    /// The name that every interface uses, such as `falcon-512`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Falcon512 => "falcon-512",
            Self::Falcon1024 => "falcon-1024",
            Self::Solmae512 => "solmae-512",
            Self::Solmae1024 => "solmae-1024",
            Self::OnlineFalcon512 => "online-falcon-512",
            Self::OnlineFalcon1024 => "online-falcon-1024",
            Self::OnlineFalcon512Roundoff => "online-falcon-512-roundoff",
        }
    }

    /// The construction behind this scheme.
    pub const fn family(self) -> Family {
        match self {
            Self::Falcon512 | Self::Falcon1024 => Family::Falcon,
            Self::Solmae512 | Self::Solmae1024 => Family::Solmae,
            _ => Family::Online,
        }
    }

    /// The degree n of the ring: 512 or 1024.
    pub const fn degree(self) -> usize {
        match self {
            Self::Falcon1024 | Self::Solmae1024 | Self::OnlineFalcon1024 => 1024,
            _ => 512,
        }
    }

    /// Bytes in a raw public key.
    pub const fn public_key_len(self) -> usize {
        self.key_prefix_len() + if self.degree() == 512 { 897 } else { 1793 }
    }

    /// Bytes in a raw private key.
    pub const fn private_key_len(self) -> usize {
        self.key_prefix_len() + if self.degree() == 512 { 1281 } else { 2305 }
    }

    /// Bytes in a padded signature. No signature that Lanner makes is longer.
    pub const fn signature_len(self) -> usize {
        match self {
            Self::Falcon512 | Self::Solmae512 => 666,
            Self::Falcon1024 => 1280,
            Self::Solmae1024 => 1375,
            Self::OnlineFalcon512 => 2231,
            Self::OnlineFalcon1024 => 4355,
            Self::OnlineFalcon512Roundoff => 2295,
        }
    }

    /// Bytes in the longest signature that can verify. Other libraries' compressed Falcon
    /// signatures may be longer than the padded form.
    pub const fn max_signature_len(self) -> usize {
        match self {
            Self::Falcon512 => 752,
            Self::Falcon1024 => 1462,
            _ => self.signature_len(),
        }
    }

    /// This scheme with tokens of `uses` uses each. Security falls with every use.
    ///
    /// # Errors
    /// Unless `uses` is 1, or at most 8 for an online scheme.
    pub fn with_uses(self, uses: impl TryInto<u8>) -> Result<KeySpec, Error> {
        let most = if self.family() == Family::Online { MAX_USES } else { 1 };
        match uses.try_into() {
            Ok(uses) if (1..=most).contains(&uses) => Ok(KeySpec { scheme: self, uses }),
            _ => Err(Error::InvalidUses(self)),
        }
    }

    /// The form in which signatures are written unless another is asked for.
    pub const fn default_form(self) -> Form {
        match self.family() {
            Family::Falcon => Form::Compressed,
            Family::Solmae | Family::Online => Form::Padded,
        }
    }

    /// Whether the scheme can sign in this form.
    pub const fn has_form(self, form: Form) -> bool {
        matches!((self.family(), form), (Family::Falcon, _) | (_, Form::Padded))
    }

    /// The byte that names an online scheme in its keys and signatures.
    pub(crate) const fn profile(self) -> u8 {
        match self {
            Self::OnlineFalcon512 => 1,
            Self::OnlineFalcon1024 => 2,
            Self::OnlineFalcon512Roundoff => 3,
            _ => 0,
        }
    }

    /// Bytes of a raw key that come before the Falcon layout.
    pub(crate) const fn key_prefix_len(self) -> usize {
        match self.family() {
            Family::Online => ONLINE_PREFIX_LEN,
            Family::Falcon | Family::Solmae => 0,
        }
    }
}

/// What to make a key for: a scheme and, for an online scheme, the uses of each token.
///
/// A [`Scheme`] converts into one with a single use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeySpec {
    pub(crate) scheme: Scheme,
    pub(crate) uses: u8,
}

impl From<Scheme> for KeySpec {
    fn from(scheme: Scheme) -> Self {
        Self { scheme, uses: 1 }
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Scheme {
    type Err = Error;

    /// Parses [`Scheme::name`] in any letter case.
    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .into_iter()
            .find(|scheme| scheme.name().eq_ignore_ascii_case(name))
            .ok_or(Error::UnknownScheme)
    }
}

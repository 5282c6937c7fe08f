//! The table of schemes. Front ends take every name and size from here.

use core::{fmt, str::FromStr};

#[cfg(feature = "algorand")]
use crate::deterministic;
use crate::{
    Error,
    encoding::keys,
    falcon,
    few_time::{self, MAX_USES, ONLINE_PREFIX_LEN},
    rules::Rules,
    solmae,
};

/// Declares [`Scheme`], with one row for each: its id, its name, its object identifier and its
/// parameters.
macro_rules! schemes {
    ($(
        #[doc = $doc:literal] $(#[cfg($condition:meta)])?
        $variant:ident = $id:literal, $name:literal, $authority:ident($arc:literal), $construction:ident($parameters:path);
    )*) => {
        /// A signature scheme with its parameters.
        ///
        /// Raw keys and signatures do not tell schemes apart, so a key always carries its scheme.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Scheme {
            $(#[doc = $doc] $(#[cfg($condition)])? $variant,)*
        }

        impl Scheme {
            /// Every scheme, the default first.
            pub const ALL: [Self; [$($(#[cfg($condition)])? $id),*].len()] =
                [$($(#[cfg($condition)])? Self::$variant),*];

            #[inline]
            pub(crate) const fn row(self) -> &'static Row {
                match self {$(
                    $(#[cfg($condition)])?
                    Self::$variant => &const {
                        let construction = Construction::$construction(&$parameters);
                        Row::new(Self::$variant, $id, $name, construction)
                    },
                )*}
            }
        }

        impl Row {
            /// Not a field, so that a program that only verifies links no sampler's tables.
            #[inline]
            pub const fn construction(&self) -> Construction {
                match self.scheme {$(
                    $(#[cfg($condition)])?
                    Scheme::$variant => Construction::$construction(&$parameters),
                )*}
            }

            #[cfg(feature = "pem")]
            pub const fn identifier(&self) -> Identifier {
                match self.scheme {$(
                    $(#[cfg($condition)])?
                    Scheme::$variant => Identifier::$authority($arc),
                )*}
            }
        }
    };
}

schemes! {
    /// Round-3 Falcon at NIST category 1.
    Falcon512 = 1, "falcon-512", Oqs(11), Falcon(falcon::FALCON_512);
    /// Round-3 Falcon at NIST category 5.
    Falcon1024 = 2, "falcon-1024", Oqs(14), Falcon(falcon::FALCON_1024);
    /// SOLMAE at degree 512.
    Solmae512 = 3, "solmae-512", Lanner(1), Solmae(solmae::SOLMAE_512);
    /// SOLMAE at degree 1024.
    Solmae1024 = 4, "solmae-1024", Lanner(2), Solmae(solmae::SOLMAE_1024);
    /// Few-time tokens whose online signature is a padded Falcon-512 signature.
    OnlineFalcon512 = 5, "online-falcon-512", Lanner(3), Online(few_time::NEAREST_PLANE_512);
    /// Few-time tokens whose online signature is a padded Falcon-1024 signature.
    OnlineFalcon1024 = 6, "online-falcon-1024", Lanner(4), Online(few_time::NEAREST_PLANE_1024);
    /// Few-time tokens with the round-off preimage, as published.
    OnlineFalcon512Roundoff = 7, "online-falcon-512-roundoff", Lanner(5),
        Online(few_time::ROUND_OFF_512);
    /// Algorand's deterministic Falcon-1024: see [`algorand`](crate::algorand).
    #[cfg(feature = "algorand")]
    AlgorandFalcon1024 = 8, "algorand-falcon-1024", Lanner(6),
        Deterministic(deterministic::ALGORAND_1024);
}

/// The object identifier of a scheme's key files, as its last arc under an authority's.
#[cfg(feature = "pem")]
pub(crate) enum Identifier {
    Oqs(u32),
    Lanner(u32),
}

/// A [`Family`], with the parameters that its module keeps.
#[derive(Clone, Copy)]
pub(crate) enum Construction {
    Falcon(&'static falcon::Parameters),
    Solmae(&'static solmae::Parameters),
    Online(&'static few_time::Profile),
    #[cfg(feature = "algorand")]
    Deterministic(&'static deterministic::Parameters),
}

impl Construction {
    #[inline]
    const fn profile(self) -> Option<&'static few_time::Profile> {
        match self {
            Self::Online(profile) => Some(profile),
            Self::Falcon(_) | Self::Solmae(_) => None,
            #[cfg(feature = "algorand")]
            Self::Deterministic(_) => None,
        }
    }
}

/// A scheme's row of the table, with what follows from it.
pub(crate) struct Row {
    pub scheme: Scheme,
    id: u8,
    name: &'static str,
    /// The byte that names an online scheme in its keys and signatures.
    pub profile_byte: Option<u8>,
    family: Family,
    /// The rules for what the scheme's own key signs, and for the part that covers the message.
    key_rules: &'static Rules,
    message_rules: &'static Rules,
    /// Bytes of a raw key before Falcon's layout, and of a signature before that part.
    key_prefix_len: usize,
    head_len: usize,
}

impl Row {
    const fn new(scheme: Scheme, id: u8, name: &'static str, construction: Construction) -> Self {
        let (family, key_rules, message_rules, key_prefix_len, head_len) = match construction {
            Construction::Falcon(falcon) => (Family::Falcon, falcon.rules, falcon.rules, 0, 0),
            Construction::Solmae(solmae) => (Family::Solmae, solmae.rules, solmae.rules, 0, 0),
            Construction::Online(profile) => {
                let (certificate, head_len) = (profile.falcon.rules, profile.head_len());
                (Family::Online, certificate, profile.rules, ONLINE_PREFIX_LEN, head_len)
            }
            #[cfg(feature = "algorand")]
            Construction::Deterministic(it) => (Family::Deterministic, it.rules, it.rules, 0, 0),
        };
        let profile_byte = match construction.profile() {
            Some(profile) => Some(profile.byte),
            None => None,
        };
        Self {
            scheme,
            id,
            name,
            profile_byte,
            family,
            key_rules,
            message_rules,
            key_prefix_len,
            head_len,
        }
    }
}

#[allow(clippy::derivable_impls, reason = "a row of the table takes no attribute")]
impl Default for Scheme {
    fn default() -> Self {
        Self::Falcon512
    }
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
    /// Falcon with a fixed salt and the reference's sampler, as Algorand uses it. Only the feature
    /// `algorand` has such a scheme.
    Deterministic,
}

/// An encoding of a signature. Anyone can convert between forms: see [`forms`](crate::forms).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// As short as possible. Falcon and Algorand's Falcon only.
    Compressed,
    /// The compressed form, with zeros up to [`Scheme::signature_len`]. Algorand has none.
    Padded,
    /// Twelve bits for each coefficient, where there is a compressed form. Convert it before verifying.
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
    /// The scheme's number, as in the C interface. It never changes, and is never zero.
    pub const fn id(self) -> u8 {
        self.row().id
    }

    /// The scheme with this [`id`](Self::id).
    ///
    /// # Errors
    /// [`Error::UnknownScheme`].
    #[inline]
    pub fn from_id(id: impl TryInto<u8>) -> Result<Self, Error> {
        let id = id.try_into().ok();
        Self::ALL.into_iter().find(|scheme| Some(scheme.id()) == id).ok_or(Error::UnknownScheme)
    }

    /// The name that every interface uses, such as `falcon-512`.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    /// The construction behind this scheme.
    pub const fn family(self) -> Family {
        self.row().family
    }

    /// The degree n of the ring: 512 or 1024.
    pub const fn degree(self) -> usize {
        self.key_rules().n()
    }

    /// Bytes in a raw public key.
    pub const fn public_key_len(self) -> usize {
        self.key_prefix_len() + keys::public_key_len(self.key_rules().degree)
    }

    /// Bytes in a raw private key.
    pub const fn private_key_len(self) -> usize {
        self.key_prefix_len() + keys::private_key_len(self.key_rules().degree)
    }

    /// Bytes in a padded signature, or in the longest compressed one if the scheme has no padded
    /// form. Lanner makes none longer in either form.
    pub const fn signature_len(self) -> usize {
        self.row().head_len + self.message_rules().padded_len
    }

    /// Bytes in the longest signature that can verify. Other libraries' compressed Falcon
    /// signatures may be longer than the padded form.
    pub const fn max_signature_len(self) -> usize {
        match self.message_rules().compressed_len {
            Some(len) => len,
            None => self.signature_len(),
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
        if self.has_form(Form::Compressed) { Form::Compressed } else { Form::Padded }
    }

    /// Whether the scheme can sign in this form.
    pub const fn has_form(self, form: Form) -> bool {
        match form {
            Form::Compressed | Form::ConstantTime => self.message_rules().compressed_len.is_some(),
            Form::Padded => self.message_rules().has_padded_form(),
        }
    }

    /// Fails unless the scheme can sign in this form.
    pub(crate) fn check_form(self, form: Form) -> Result<(), Error> {
        if self.has_form(form) { Ok(()) } else { Err(Error::UnsupportedForm(self)) }
    }

    /// The rules for what the scheme's own key signs: for an online scheme, certificates.
    #[inline]
    pub(crate) const fn key_rules(self) -> &'static Rules {
        self.row().key_rules
    }

    /// The rules for the part of a signature that covers the message.
    #[inline]
    pub(crate) const fn message_rules(self) -> &'static Rules {
        self.row().message_rules
    }

    /// The parameters of an online scheme.
    #[inline]
    pub(crate) const fn profile(self) -> Option<&'static few_time::Profile> {
        self.row().construction().profile()
    }

    /// Bytes of a raw key that come before the Falcon layout.
    #[inline]
    pub(crate) const fn key_prefix_len(self) -> usize {
        self.row().key_prefix_len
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

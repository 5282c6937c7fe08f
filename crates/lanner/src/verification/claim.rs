//! Splitting a signature into claims, and checking one.

use bytemuck::Zeroable;

use crate::{
    Error, Family, Form, KeyFault, Result, Scheme, SignatureFault,
    arch::{Aligned, Simd},
    encoding::{
        compressed::Scan,
        keys::{check_header, decode_public},
    },
    few_time::{CERTIFICATE_CONTEXT, MAX_USES, ONLINE_PREFIX_LEN},
    random::{
        point::{SLACK, hash_to_point_beside},
        shake::{Shake256, Squeezer},
    },
    ring::{Degree, Residues},
    rules::Rules,
};

/// A public key in Falcon's layout, of the right length, and its NTT if that is known.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub encoded: &'a [u8],
    pub transformed: Option<&'a [Residues]>,
}

/// That `signature`, whose frame has been checked, is `key`'s signature of `message`.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub rules: &'static Rules,
    pub key: Key<'a>,
    pub signature: &'a [u8],
    pub message: &'a [u8],
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The caller's key on the caller's message.
    Direct,
    /// The caller's key on a few-time key.
    Certificate,
    /// A few-time key, which came with the signature, on the caller's message.
    FewTime,
}

/// All that a signature claims, in the order of checking.
pub(crate) struct Claims<'a> {
    pub certificate: Option<Claim<'a>>,
    pub message: Claim<'a>,
}

/// Three polynomials to work in. What they hold is public, and need not be cleared between claims.
pub(crate) type Room<'a> = [&'a mut [i16]; 3];

/// Runs `work` with a room for this degree and another for a scan, on no more stack than they need.
#[inline]
pub(crate) fn with_room<T>(degree: Degree, work: impl FnOnce(&mut Room, &mut [u8]) -> T) -> T {
    #[inline(never)]
    fn sized<const LEN: usize, T>(work: impl FnOnce(&mut Room, &mut [u8]) -> T) -> T {
        // A literal would be built apart and copied, when optimising for size.
        let Aligned([a, b, c, d]) = &mut Aligned::<[[i16; LEN]; 4]>::zeroed();
        work(&mut [a, b, c], bytemuck::cast_slice_mut(d))
    }
    match degree {
        Degree::N512 => sized::<{ 512 + SLACK }, _>(work),
        Degree::N1024 => sized::<{ 1024 + SLACK }, _>(work),
    }
}

/// Checks a raw key's length and online prefix, and splits it into that and Falcon's layout.
#[cfg_attr(not(microcontroller), inline)]
#[cfg_attr(microcontroller, inline(always))]
pub(crate) fn check_prefix(
    scheme: Scheme,
    key: &[u8],
    expected: usize,
) -> Result<(&[u8], &[u8]), KeyFault> {
    if key.len() != expected {
        return Err(KeyFault::Length { expected, found: key.len() });
    }
    let (prefix, rest) = key.split_at(scheme.key_prefix_len());
    if let (Some(expected), &[profile, uses]) = (scheme.row().profile_byte, prefix) {
        check_header(profile, expected)?;
        if !(1..=MAX_USES).contains(&uses) {
            return Err(KeyFault::Uses(uses));
        }
    }
    Ok((prefix, rest))
}

impl<'a> Claims<'a> {
    /// Checks every length and header. Inlining lets a firmware link only the scheme that it names.
    #[cfg_attr(not(microcontroller), inline)]
    #[cfg_attr(microcontroller, inline(always))]
    pub fn of(
        scheme: Scheme,
        public_key: &'a [u8],
        transformed: Option<&'a [Residues]>,
        message: &'a [u8],
        signature: &'a [u8],
    ) -> Result<Self> {
        let (prefix, encoded) = check_prefix(scheme, public_key, scheme.public_key_len())
            .map_err(Error::InvalidPublicKey)?;
        let key = Key { encoded, transformed };
        let direct =
            Claim { rules: scheme.key_rules(), key, signature, message, role: Role::Direct };
        if scheme.family() != Family::Online {
            return Ok(Self { certificate: None, message: direct.framed()? });
        }

        if let Some((&expected, &found)) = prefix.iter().zip(signature).find(|(a, b)| a != b) {
            return Err(SignatureFault::Header { expected, found }.into());
        }
        if signature.len() != scheme.signature_len() {
            return Err(SignatureFault::Length(signature.len()).into());
        }
        let (certified, signatures) = signature.split_at(scheme.public_key_len());
        let (certificate, few_time) = signatures.split_at(direct.rules.padded_len);
        let certificate =
            Claim { signature: certificate, message: certified, role: Role::Certificate, ..direct };
        let key = Key { encoded: &certified[ONLINE_PREFIX_LEN..], transformed: None };
        Ok(Self {
            certificate: Some(certificate.framed()?),
            message: Claim::few_time(scheme, key, message, few_time)?,
        })
    }
}

impl<'a> Claim<'a> {
    /// The claim of a few-time signature, which is always padded.
    #[cfg_attr(not(microcontroller), inline)]
    #[cfg_attr(microcontroller, inline(always))]
    pub fn few_time(
        scheme: Scheme,
        key: Key<'a>,
        message: &'a [u8],
        signature: &'a [u8],
    ) -> Result<Self> {
        let rules = scheme.message_rules();
        if signature.len() != rules.padded_len {
            return Err(SignatureFault::Length(signature.len()).into());
        }
        Self { rules, key, signature, message, role: Role::FewTime }.framed()
    }

    #[inline]
    fn framed(self) -> Result<Self> {
        self.rules.check_frame(self.signature).map_err(|fault| self.refusal(fault))?;
        Ok(self)
    }

    fn refusal(&self, fault: SignatureFault) -> Error {
        (if self.role == Role::Certificate { SignatureFault::Certificate } else { fault }).into()
    }

    /// What is hashed to the point.
    #[inline]
    pub fn input(&self) -> [&'a [u8]; 3] {
        let between = match self.role {
            Role::Certificate => CERTIFICATE_CONTEXT,
            Role::Direct | Role::FewTime => self.rules.implied_salt(),
        };
        [&self.signature[1..self.rules.body_start()], between, self.message]
    }

    /// Starts reading the signature's coefficients.
    #[inline]
    pub fn scan<'b>(&'b self, room: &'b mut [u8]) -> Scan<'b> {
        Scan::new(&self.signature[self.rules.body_start()..], room)
    }

    /// Checks the claim, and that the signature has `form` if one is given.
    #[inline]
    pub fn check<S: Simd>(&self, simd: S, form: Option<Form>) -> Result<()> {
        self.check_absorbed(simd, &Shake256::of(simd, &self.input()), form)
    }

    /// [`Self::check`], given a sponge that has absorbed [`Self::input`].
    #[inline]
    pub fn check_absorbed<S: Simd>(
        &self,
        simd: S,
        hash: &Shake256,
        form: Option<Form>,
    ) -> Result<()> {
        #[cfg(microcontroller)]
        return self.check_in_place(simd, hash, form);
        #[cfg(not(microcontroller))]
        with_room(self.rules.degree, |room, states| {
            self.check_in(simd, &mut hash.finish(), &mut self.scan(states), form, room)
        })
    }

    /// [`Self::check`], given its hash, its [`Self::scan`] and a room of at least its degree.
    pub fn check_in<S: Simd>(
        &self,
        simd: S,
        hash: &mut Squeezer,
        scan: &mut Scan,
        form: Option<Form>,
        room: &mut Room,
    ) -> Result<()> {
        let (rules, n) = (self.rules, self.rules.n());
        let [c, s2, h] = room;
        let (c, s2) = (&mut c[..n + SLACK], &mut s2[..n + SLACK]);
        let h = self.transformed_key(simd, &mut h[..n])?;
        hash_to_point_beside(simd, hash, c, scan);
        self.check_form(rules.decode_scanned(simd, self.signature, scan, s2), form)?;
        self.check_norm(rules.squared_norm(simd, h, c, &mut s2[..n]))
    }

    /// The NTT of h, which is made in `room` unless the key came with it.
    #[inline(always)]
    pub(super) fn transformed_key<'b, S: Simd>(
        &'b self,
        simd: S,
        room: &'b mut [i16],
    ) -> Result<&'b [Residues]> {
        if let Some(h) = self.key.transformed {
            return Ok(h);
        }
        decode_public(simd, self.key.encoded, room).map_err(|fault| match self.role {
            Role::FewTime => SignatureFault::Encoding.into(),
            Role::Direct | Role::Certificate => Error::InvalidPublicKey(fault),
        })?;
        Ok(self.rules.ring.forward(simd, room))
    }

    /// Takes the outcome of decoding the signature: its length without padding.
    #[inline(always)]
    pub(super) fn check_form(
        &self,
        unpadded: Result<usize, SignatureFault>,
        form: Option<Form>,
    ) -> Result<()> {
        let unpadded = unpadded.map_err(|fault| self.refusal(fault))?;
        let required = match form {
            Some(Form::Padded) => self.rules.padded_len,
            Some(_) => unpadded,
            None => self.signature.len(),
        };
        if self.signature.len() != required {
            return Err(SignatureFault::Form.into());
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn check_norm(&self, squared_norm: u64) -> Result<()> {
        if squared_norm > self.rules.beta_squared {
            return Err(self.refusal(SignatureFault::Mismatch));
        }
        Ok(())
    }
}

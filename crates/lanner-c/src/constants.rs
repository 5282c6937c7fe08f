//! What C needs at compile time. The C suite checks each value against the library.

use crate::scheme::SchemeId;

/// For reading a key file: whichever scheme the file names.
pub const LANNER_ANY_SCHEME: SchemeId = 0;
/// The schemes are numbered from 1 to this.
pub const LANNER_SCHEME_COUNT: SchemeId = 8;

/// Round-3 Falcon at NIST category 1.
pub const LANNER_FALCON_512: SchemeId = 1;
pub const LANNER_FALCON_512_PUBLIC_KEY_SIZE: usize = 897;
pub const LANNER_FALCON_512_PRIVATE_KEY_SIZE: usize = 1281;
pub const LANNER_FALCON_512_SIGNATURE_SIZE: usize = 666;
pub const LANNER_FALCON_512_MAX_SIGNATURE_SIZE: usize = 752;

/// Round-3 Falcon at NIST category 5.
pub const LANNER_FALCON_1024: SchemeId = 2;
pub const LANNER_FALCON_1024_PUBLIC_KEY_SIZE: usize = 1793;
pub const LANNER_FALCON_1024_PRIVATE_KEY_SIZE: usize = 2305;
pub const LANNER_FALCON_1024_SIGNATURE_SIZE: usize = 1280;
pub const LANNER_FALCON_1024_MAX_SIGNATURE_SIZE: usize = 1462;

/// SOLMAE at degree 512, which is no standard.
pub const LANNER_SOLMAE_512: SchemeId = 3;
pub const LANNER_SOLMAE_512_PUBLIC_KEY_SIZE: usize = 897;
pub const LANNER_SOLMAE_512_PRIVATE_KEY_SIZE: usize = 1281;
pub const LANNER_SOLMAE_512_SIGNATURE_SIZE: usize = 666;

/// SOLMAE at degree 1024, which is no standard.
pub const LANNER_SOLMAE_1024: SchemeId = 4;
pub const LANNER_SOLMAE_1024_PUBLIC_KEY_SIZE: usize = 1793;
pub const LANNER_SOLMAE_1024_PRIVATE_KEY_SIZE: usize = 2305;
pub const LANNER_SOLMAE_1024_SIGNATURE_SIZE: usize = 1375;

/// Few-time tokens over Falcon-512, whose security is heuristic.
pub const LANNER_ONLINE_FALCON_512: SchemeId = 5;
pub const LANNER_ONLINE_FALCON_512_PUBLIC_KEY_SIZE: usize = 899;
pub const LANNER_ONLINE_FALCON_512_PRIVATE_KEY_SIZE: usize = 1283;
pub const LANNER_ONLINE_FALCON_512_SIGNATURE_SIZE: usize = 2231;

/// Few-time tokens over Falcon-1024, whose security is heuristic.
pub const LANNER_ONLINE_FALCON_1024: SchemeId = 6;
pub const LANNER_ONLINE_FALCON_1024_PUBLIC_KEY_SIZE: usize = 1795;
pub const LANNER_ONLINE_FALCON_1024_PRIVATE_KEY_SIZE: usize = 2307;
pub const LANNER_ONLINE_FALCON_1024_SIGNATURE_SIZE: usize = 4355;

/// Few-time tokens with the round-off preimage, whose security is heuristic.
pub const LANNER_ONLINE_FALCON_512_ROUNDOFF: SchemeId = 7;
pub const LANNER_ONLINE_FALCON_512_ROUNDOFF_PUBLIC_KEY_SIZE: usize = 899;
pub const LANNER_ONLINE_FALCON_512_ROUNDOFF_PRIVATE_KEY_SIZE: usize = 1283;
pub const LANNER_ONLINE_FALCON_512_ROUNDOFF_SIGNATURE_SIZE: usize = 2295;

/// Algorand's deterministic Falcon-1024. It has no padded form, so a signature's length varies up to
/// the size here. A seed may have any length, and a `lanner_random` changes no signature.
pub const LANNER_ALGORAND_FALCON_1024: SchemeId = 8;
pub const LANNER_ALGORAND_FALCON_1024_PUBLIC_KEY_SIZE: usize = 1793;
pub const LANNER_ALGORAND_FALCON_1024_PRIVATE_KEY_SIZE: usize = 2305;
pub const LANNER_ALGORAND_FALCON_1024_SIGNATURE_SIZE: usize = 1423;
/// Bytes in an Algorand address as text, with its terminator.
pub const LANNER_ALGORAND_ADDRESS_SIZE: usize = 59;

/// Room for any scheme's public key.
pub const LANNER_MAX_PUBLIC_KEY_SIZE: usize = 1795;
/// Room for any scheme's private key.
pub const LANNER_MAX_PRIVATE_KEY_SIZE: usize = 2307;
/// Room for any scheme's signature, in any form.
pub const LANNER_MAX_SIGNATURE_SIZE: usize = 4355;
/// Room for any key file that Lanner writes.
pub const LANNER_MAX_KEY_FILE_SIZE: usize = 8192;
/// Bytes in a seed.
pub const LANNER_SEED_SIZE: usize = 32;

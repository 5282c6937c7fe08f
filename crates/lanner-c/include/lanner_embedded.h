// Lanner on a microcontroller: no heap, no operating system and no static data.
//
// These functions are in the library that is built for a target such as thumbv7em-none-eabihf, and
// those of lanner.h are not. Link with --gc-sections, and a firmware holds only the schemes and the
// operations that it calls. The contract of every function:
//
// Status    Zero, LANNER_OK, is success, and for a verification the only acceptance.
// Buffers   The caller owns them. A pointer is aligned, and valid for its type or for the length
//           beside it. It may be NULL only if that length is zero. No output, scratch or state
//           overlaps another argument.
// Scratch   A call needs no initial value in it, keeps nothing in it, and wipes it.
// State     A verification, prepared key or token starts as all zeros, as a static does.
// Stack     A call needs up to 8 KiB, and a verification at degree 512 under 3 KiB.
// Faults    A bug inside the library executes an undefined instruction.

#ifndef LANNER_EMBEDDED_H
#define LANNER_EMBEDDED_H

#include "lanner.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LANNER_OPAQUE(name, bytes)    \
    typedef struct name {             \
        uint64_t opaque[(bytes) / 8]; \
    } name;

// A verification in progress.
LANNER_OPAQUE(lanner_verification, 400)

// Takes the next piece of the message.
LANNER_MUST_USE lanner_status lanner_verification_update(lanner_verification *verification,
                                                         const uint8_t *piece, size_t piece_len);

// Gives the verdict, and ends the verification. If an earlier step failed, so does this.
LANNER_MUST_USE lanner_status lanner_verification_finish(lanner_verification *verification);

// lanner_SCHEME_verify_start() starts a verification of a compressed or padded signature. The raw
// key and the signature are not copied: they may lie in flash, and must not change until it ends.
#define LANNER_VERIFIER(scheme, public_key_size, signature_size)                             \
    enum {                                                                                   \
        lanner_##scheme##_public_key_size = (public_key_size),                               \
        lanner_##scheme##_signature_size = (signature_size)                                  \
    };                                                                                       \
    LANNER_MUST_USE lanner_status lanner_##scheme##_verify_start(                            \
        lanner_verification *verification, const uint8_t *public_key, size_t public_key_len, \
        const uint8_t *signature, size_t signature_len);

LANNER_VERIFIER(falcon512, 897, 666)
LANNER_VERIFIER(falcon1024, 1793, 1280)
LANNER_VERIFIER(solmae512, 897, 666)
LANNER_VERIFIER(solmae1024, 1793, 1375)
LANNER_VERIFIER(online_falcon512, 899, 2231)
LANNER_VERIFIER(online_falcon1024, 1795, 4355)
LANNER_VERIFIER(online_falcon512_roundoff, 899, 2295)

// lanner_SCHEME_keygen_from_seed() writes the key pair that lanner_keygen_from_seed() would. For a
// new key, take the seed from a cryptographic random source.
#define LANNER_KEYGEN(scheme, private_key_size, scratch_size)         \
    enum { lanner_##scheme##_private_key_size = (private_key_size) }; \
    LANNER_OPAQUE(lanner_##scheme##_keygen_scratch, scratch_size)     \
    LANNER_MUST_USE lanner_status lanner_##scheme##_keygen_from_seed( \
        const uint8_t seed[LANNER_SEED_SIZE],                         \
        uint8_t public_key[lanner_##scheme##_public_key_size],        \
        uint8_t private_key[private_key_size], lanner_##scheme##_keygen_scratch *scratch);

LANNER_KEYGEN(falcon512, 1281, 28544)
LANNER_KEYGEN(falcon1024, 2305, 58624)
LANNER_KEYGEN(online_falcon512, 1283, 28544)
LANNER_KEYGEN(online_falcon1024, 2307, 58624)
LANNER_KEYGEN(online_falcon512_roundoff, 1283, 28544)

// lanner_SCHEME_sign() signs straight from a raw private key, which it checks in full. It fills
// `signature` with the padded form, whose first `*compressed_len` bytes are the compressed form.
//
// lanner_SCHEME_prepare() checks a key once, and lanner_SCHEME_sign_prepared() then gives the same
// signatures in less time. lanner_SCHEME_clear() wipes the prepared key.
#define LANNER_SIGNER(scheme, scratch_size, key_size, prepared_scratch_size)                     \
    LANNER_OPAQUE(lanner_##scheme##_sign_scratch, scratch_size)                                  \
    LANNER_OPAQUE(lanner_##scheme##_prepared_key, key_size)                                      \
    LANNER_OPAQUE(lanner_##scheme##_prepared_scratch, prepared_scratch_size)                     \
    LANNER_MUST_USE lanner_status lanner_##scheme##_sign(                                        \
        const lanner_random *random, const uint8_t *private_key, size_t private_key_len,         \
        const uint8_t *message, size_t message_len,                                              \
        uint8_t signature[lanner_##scheme##_signature_size], size_t *compressed_len,             \
        lanner_##scheme##_sign_scratch *scratch);                                                \
    LANNER_MUST_USE lanner_status lanner_##scheme##_prepare(                                     \
        lanner_##scheme##_prepared_key *key, const uint8_t *private_key, size_t private_key_len, \
        lanner_##scheme##_prepared_scratch *scratch);                                            \
    LANNER_MUST_USE lanner_status lanner_##scheme##_sign_prepared(                               \
        const lanner_random *random, const lanner_##scheme##_prepared_key *key,                  \
        const uint8_t *message, size_t message_len,                                              \
        uint8_t signature[lanner_##scheme##_signature_size], size_t *compressed_len,             \
        lanner_##scheme##_prepared_scratch *scratch);                                            \
    void lanner_##scheme##_clear(lanner_##scheme##_prepared_key *key);

LANNER_SIGNER(falcon512, 26752, 39336, 16512)
LANNER_SIGNER(falcon1024, 51328, 86440, 30848)

// lanner_SCHEME_presign_no_snapshots() makes a token for one signature, from a raw long-term key.
// Calling it states that the token is never copied or restored, and that `random` never repeats,
// even after a reset: a copy that signs too leaks the few-time key. Its security is heuristic.
//
// lanner_SCHEME_token_sign() signs and wipes the token. lanner_SCHEME_clear() only wipes it.
#define LANNER_TOKEN(scheme, presign_scratch_size, token_size, scratch_size)                     \
    LANNER_OPAQUE(lanner_##scheme##_presign_scratch, presign_scratch_size)                       \
    LANNER_OPAQUE(lanner_##scheme##_token, token_size)                                           \
    LANNER_OPAQUE(lanner_##scheme##_token_scratch, scratch_size)                                 \
    LANNER_MUST_USE lanner_status lanner_##scheme##_presign_no_snapshots(                        \
        const lanner_random *random, lanner_##scheme##_token *token, const uint8_t *private_key, \
        size_t private_key_len, lanner_##scheme##_presign_scratch *scratch);                     \
    LANNER_MUST_USE lanner_status lanner_##scheme##_token_sign(                                  \
        lanner_##scheme##_token *token, const uint8_t *message, size_t message_len,              \
        uint8_t signature[lanner_##scheme##_signature_size],                                     \
        lanner_##scheme##_token_scratch *scratch);                                               \
    void lanner_##scheme##_clear(lanner_##scheme##_token *token);

LANNER_TOKEN(online_falcon512, 26752, 18416, 10368)
LANNER_TOKEN(online_falcon1024, 54528, 36336, 20608)
LANNER_TOKEN(online_falcon512_roundoff, 26752, 18416, 10368)

#undef LANNER_OPAQUE
#undef LANNER_VERIFIER
#undef LANNER_KEYGEN
#undef LANNER_SIGNER
#undef LANNER_TOKEN

#ifdef __cplusplus
}
#endif

#endif // LANNER_EMBEDDED_H

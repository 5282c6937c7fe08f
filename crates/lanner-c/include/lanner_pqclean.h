// PQClean's Falcon interface on Lanner. Include this instead of "api.h", and link with Lanner.
//
// It has the five functions and four constants of falcon-512, falcon-1024, falcon-padded-512 and
// falcon-padded-1024, under each of the prefixes CLEAN, AVX2 and AARCH64. All three run the best
// code for the processor. The functions return 0 or -1, and lanner_last_error() tells why.
// Randomness comes from the operating system, never from the program's randombytes().
//
// For the bare names (crypto_sign, CRYPTO_BYTES and so on), first define LANNER_PQCLEAN_NAMESPACE
// as a prefix, such as PQCLEAN_FALCON512_CLEAN.

#ifndef LANNER_PQCLEAN_H
#define LANNER_PQCLEAN_H

#include "lanner.h"

#define PQCLEAN_FALCON512_CLEAN_CRYPTO_ALGNAME "Falcon-512"
#define PQCLEAN_FALCON512_CLEAN_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_512_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCON512_CLEAN_CRYPTO_SECRETKEYBYTES LANNER_FALCON_512_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCON512_CLEAN_CRYPTO_BYTES LANNER_FALCON_512_MAX_SIGNATURE_SIZE
#define PQCLEAN_FALCON512_AVX2_CRYPTO_ALGNAME "Falcon-512"
#define PQCLEAN_FALCON512_AVX2_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_512_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCON512_AVX2_CRYPTO_SECRETKEYBYTES LANNER_FALCON_512_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCON512_AVX2_CRYPTO_BYTES LANNER_FALCON_512_MAX_SIGNATURE_SIZE
#define PQCLEAN_FALCON512_AARCH64_CRYPTO_ALGNAME "Falcon-512"
#define PQCLEAN_FALCON512_AARCH64_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_512_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCON512_AARCH64_CRYPTO_SECRETKEYBYTES LANNER_FALCON_512_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCON512_AARCH64_CRYPTO_BYTES LANNER_FALCON_512_MAX_SIGNATURE_SIZE

#define PQCLEAN_FALCON1024_CLEAN_CRYPTO_ALGNAME "Falcon-1024"
#define PQCLEAN_FALCON1024_CLEAN_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_1024_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCON1024_CLEAN_CRYPTO_SECRETKEYBYTES LANNER_FALCON_1024_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCON1024_CLEAN_CRYPTO_BYTES LANNER_FALCON_1024_MAX_SIGNATURE_SIZE
#define PQCLEAN_FALCON1024_AVX2_CRYPTO_ALGNAME "Falcon-1024"
#define PQCLEAN_FALCON1024_AVX2_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_1024_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCON1024_AVX2_CRYPTO_SECRETKEYBYTES LANNER_FALCON_1024_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCON1024_AVX2_CRYPTO_BYTES LANNER_FALCON_1024_MAX_SIGNATURE_SIZE
#define PQCLEAN_FALCON1024_AARCH64_CRYPTO_ALGNAME "Falcon-1024"
#define PQCLEAN_FALCON1024_AARCH64_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_1024_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCON1024_AARCH64_CRYPTO_SECRETKEYBYTES LANNER_FALCON_1024_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCON1024_AARCH64_CRYPTO_BYTES LANNER_FALCON_1024_MAX_SIGNATURE_SIZE

#define PQCLEAN_FALCONPADDED512_CLEAN_CRYPTO_ALGNAME "Falcon-padded-512"
#define PQCLEAN_FALCONPADDED512_CLEAN_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_512_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCONPADDED512_CLEAN_CRYPTO_SECRETKEYBYTES LANNER_FALCON_512_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCONPADDED512_CLEAN_CRYPTO_BYTES LANNER_FALCON_512_SIGNATURE_SIZE
#define PQCLEAN_FALCONPADDED512_AVX2_CRYPTO_ALGNAME "Falcon-padded-512"
#define PQCLEAN_FALCONPADDED512_AVX2_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_512_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCONPADDED512_AVX2_CRYPTO_SECRETKEYBYTES LANNER_FALCON_512_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCONPADDED512_AVX2_CRYPTO_BYTES LANNER_FALCON_512_SIGNATURE_SIZE
#define PQCLEAN_FALCONPADDED512_AARCH64_CRYPTO_ALGNAME "Falcon-padded-512"
#define PQCLEAN_FALCONPADDED512_AARCH64_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_512_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCONPADDED512_AARCH64_CRYPTO_SECRETKEYBYTES LANNER_FALCON_512_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCONPADDED512_AARCH64_CRYPTO_BYTES LANNER_FALCON_512_SIGNATURE_SIZE

#define PQCLEAN_FALCONPADDED1024_CLEAN_CRYPTO_ALGNAME "Falcon-padded-1024"
#define PQCLEAN_FALCONPADDED1024_CLEAN_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_1024_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCONPADDED1024_CLEAN_CRYPTO_SECRETKEYBYTES LANNER_FALCON_1024_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCONPADDED1024_CLEAN_CRYPTO_BYTES LANNER_FALCON_1024_SIGNATURE_SIZE
#define PQCLEAN_FALCONPADDED1024_AVX2_CRYPTO_ALGNAME "Falcon-padded-1024"
#define PQCLEAN_FALCONPADDED1024_AVX2_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_1024_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCONPADDED1024_AVX2_CRYPTO_SECRETKEYBYTES LANNER_FALCON_1024_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCONPADDED1024_AVX2_CRYPTO_BYTES LANNER_FALCON_1024_SIGNATURE_SIZE
#define PQCLEAN_FALCONPADDED1024_AARCH64_CRYPTO_ALGNAME "Falcon-padded-1024"
#define PQCLEAN_FALCONPADDED1024_AARCH64_CRYPTO_PUBLICKEYBYTES LANNER_FALCON_1024_PUBLIC_KEY_SIZE
#define PQCLEAN_FALCONPADDED1024_AARCH64_CRYPTO_SECRETKEYBYTES LANNER_FALCON_1024_PRIVATE_KEY_SIZE
#define PQCLEAN_FALCONPADDED1024_AARCH64_CRYPTO_BYTES LANNER_FALCON_1024_SIGNATURE_SIZE

// PQClean passes no capacities, so these are the ones that its callers must provide. Like it, both
// variants verify a detached signature in either form.
#define LANNER_PQCLEAN_FUNCTIONS(prefix, scheme, form)                                             \
    static inline int prefix##_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {                     \
        return lanner_pqclean_result(lanner_keygen(scheme, pk, prefix##_CRYPTO_PUBLICKEYBYTES, sk, \
                                                   prefix##_CRYPTO_SECRETKEYBYTES));               \
    }                                                                                              \
    static inline int prefix##_crypto_sign_signature(                                              \
        uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk) {          \
        return lanner_pqclean_result(lanner_sign(scheme, form, sk, prefix##_CRYPTO_SECRETKEYBYTES, \
                                                 m, mlen, sig, prefix##_CRYPTO_BYTES, siglen));    \
    }                                                                                              \
    static inline int prefix##_crypto_sign_verify(                                                 \
        const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *pk) {     \
        return lanner_pqclean_result(lanner_verify(scheme, LANNER_FORM_DEFAULT, pk,                \
                                                   prefix##_CRYPTO_PUBLICKEYBYTES, m, mlen, sig,   \
                                                   siglen));                                       \
    }                                                                                              \
    static inline int prefix##_crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m,           \
                                           size_t mlen, const uint8_t *sk) {                       \
        return lanner_pqclean_result(                                                              \
            lanner_sign_attached(scheme, form, sk, prefix##_CRYPTO_SECRETKEYBYTES, m, mlen, sm,    \
                                 mlen + prefix##_CRYPTO_BYTES, smlen));                            \
    }                                                                                              \
    static inline int prefix##_crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm,       \
                                                size_t smlen, const uint8_t *pk) {                 \
        return lanner_pqclean_result(lanner_open_attached(                                         \
            scheme, form, pk, prefix##_CRYPTO_PUBLICKEYBYTES, sm, smlen, m, smlen, mlen));         \
    }

#define LANNER_PQCLEAN_VARIANT(variant, scheme, form)       \
    LANNER_PQCLEAN_FUNCTIONS(variant##_CLEAN, scheme, form) \
    LANNER_PQCLEAN_FUNCTIONS(variant##_AVX2, scheme, form)  \
    LANNER_PQCLEAN_FUNCTIONS(variant##_AARCH64, scheme, form)

static inline int lanner_pqclean_result(lanner_status status) {
    return status == LANNER_OK ? 0 : -1;
}

LANNER_PQCLEAN_VARIANT(PQCLEAN_FALCON512, LANNER_FALCON_512, LANNER_FORM_COMPRESSED)
LANNER_PQCLEAN_VARIANT(PQCLEAN_FALCON1024, LANNER_FALCON_1024, LANNER_FORM_COMPRESSED)
LANNER_PQCLEAN_VARIANT(PQCLEAN_FALCONPADDED512, LANNER_FALCON_512, LANNER_FORM_PADDED)
LANNER_PQCLEAN_VARIANT(PQCLEAN_FALCONPADDED1024, LANNER_FALCON_1024, LANNER_FORM_PADDED)

#undef LANNER_PQCLEAN_VARIANT
#undef LANNER_PQCLEAN_FUNCTIONS

#ifdef LANNER_PQCLEAN_NAMESPACE
// The middle step expands the namespace before it is pasted.
#define LANNER_PQCLEAN_PASTE(prefix, name) prefix##name
#define LANNER_PQCLEAN_JOIN(prefix, name) LANNER_PQCLEAN_PASTE(prefix, name)
#define LANNER_PQCLEAN_NAME(name) LANNER_PQCLEAN_JOIN(LANNER_PQCLEAN_NAMESPACE, name)

#define CRYPTO_ALGNAME LANNER_PQCLEAN_NAME(_CRYPTO_ALGNAME)
#define CRYPTO_PUBLICKEYBYTES LANNER_PQCLEAN_NAME(_CRYPTO_PUBLICKEYBYTES)
#define CRYPTO_SECRETKEYBYTES LANNER_PQCLEAN_NAME(_CRYPTO_SECRETKEYBYTES)
#define CRYPTO_BYTES LANNER_PQCLEAN_NAME(_CRYPTO_BYTES)
#define crypto_sign_keypair LANNER_PQCLEAN_NAME(_crypto_sign_keypair)
#define crypto_sign_signature LANNER_PQCLEAN_NAME(_crypto_sign_signature)
#define crypto_sign_verify LANNER_PQCLEAN_NAME(_crypto_sign_verify)
#define crypto_sign LANNER_PQCLEAN_NAME(_crypto_sign)
#define crypto_sign_open LANNER_PQCLEAN_NAME(_crypto_sign_open)
#endif

#endif

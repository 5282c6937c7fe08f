// What the C tests share.

#ifndef CHECK_H
#define CHECK_H

#include <lanner.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == LANNER_OK)

static inline void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nlatest error: %s\n", file, line, condition,
                lanner_last_error());
        abort();
    }
}

/// Exactly `len` bytes, so that the sanitizer sees a copy that goes past them.
static inline uint8_t *allocate(size_t len) {
    uint8_t *bytes = calloc(len > 0 ? len : 1, 1);
    CHECK(bytes != NULL);
    return bytes;
}

static const uint8_t SEED[LANNER_SEED_SIZE] = {7};
static const uint8_t MESSAGE[] = "a message of some length";

/// The keys of `SEED` in every shape, and a signature of `MESSAGE` in the default form.
typedef struct {
    lanner_scheme scheme;
    uint8_t *pk, *sk, *signature;
    size_t pk_len, sk_len, signature_len, capacity;
    lanner_signer *signer;
    lanner_verifier *verifier;
} fixture;

static inline void for_each_scheme(void (*test)(const fixture *)) {
    for (lanner_scheme scheme = 1; scheme <= LANNER_SCHEME_COUNT; ++scheme) {
        fixture it = {.scheme = scheme,
                      .pk_len = lanner_public_key_size(scheme),
                      .sk_len = lanner_private_key_size(scheme),
                      .capacity = lanner_signature_size(scheme)};
        it.pk = allocate(it.pk_len);
        it.sk = allocate(it.sk_len);
        it.signature = allocate(it.capacity);
        OK(lanner_keygen_from_seed(scheme, SEED, sizeof SEED, it.pk, it.pk_len, it.sk, it.sk_len));
        OK(lanner_signer_from_bytes(scheme, it.sk, it.sk_len, &it.signer));
        OK(lanner_verifier_from_bytes(scheme, it.pk, it.pk_len, &it.verifier));
        OK(lanner_sign(scheme, LANNER_FORM_DEFAULT, it.sk, it.sk_len, MESSAGE, sizeof MESSAGE,
                       it.signature, it.capacity, &it.signature_len));
        fprintf(stderr, "%s\n", lanner_scheme_name(scheme));
        test(&it);
        lanner_verifier_free(it.verifier);
        lanner_signer_free(it.signer);
        free(it.signature);
        free(it.sk);
        free(it.pk);
    }
}

/// The verdict on a signature of `MESSAGE`.
static inline lanner_status verdict(const fixture *it, const uint8_t *signature, size_t len) {
    return lanner_verifier_verify(it->verifier, LANNER_FORM_DEFAULT, MESSAGE, sizeof MESSAGE,
                                  signature, len);
}

#endif

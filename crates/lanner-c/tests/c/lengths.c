// Every parser refuses every wrong length, from zero to one past the longest.

#include "check.h"

/// The first `len` bytes of `source`, followed by zeros if it is shorter.
static uint8_t *resized(const uint8_t *source, size_t source_len, size_t len) {
    return memcpy(allocate(len), source, len < source_len ? len : source_len);
}

static void public_key(const fixture *it, size_t len) {
    uint8_t *key = resized(it->pk, it->pk_len, len);
    const lanner_status expected = len == it->pk_len ? LANNER_OK : LANNER_ERR_INVALID_PUBLIC_KEY;
    lanner_verifier *verifier = NULL;
    CHECK(lanner_verifier_from_bytes(it->scheme, key, len, &verifier) == expected);
    CHECK(lanner_verify(it->scheme, LANNER_FORM_DEFAULT, key, len, MESSAGE, sizeof MESSAGE,
                        it->signature, it->signature_len) == expected);
    lanner_verifier_free(verifier);
    free(key);
}

static void private_key(const fixture *it, size_t len) {
    uint8_t *key = resized(it->sk, it->sk_len, len);
    const lanner_status expected = len == it->sk_len ? LANNER_OK : LANNER_ERR_INVALID_PRIVATE_KEY;
    lanner_signer *signer = NULL;
    uint8_t out[LANNER_MAX_SIGNATURE_SIZE];
    size_t out_len = 0;
    CHECK(lanner_signer_from_bytes(it->scheme, key, len, &signer) == expected);
    CHECK(lanner_sign(it->scheme, LANNER_FORM_DEFAULT, key, len, NULL, 0, out, sizeof out,
                      &out_len) == expected);
    lanner_signer_free(signer);
    free(key);
}

static void signature(const fixture *it, size_t len) {
    uint8_t *bytes = resized(it->signature, it->signature_len, len);
    const bool is_algorand = it->scheme == LANNER_ALGORAND_FALCON_1024;
    const bool is_a_form = len == it->signature_len || (len == it->capacity && !is_algorand);
    const lanner_status expected = is_a_form ? LANNER_OK : LANNER_ERR_INVALID_SIGNATURE;
    uint8_t out[LANNER_MAX_SIGNATURE_SIZE];
    int16_t coefficients[1024];
    size_t out_len = 0;
    CHECK(verdict(it, bytes, len) == expected);
    CHECK(lanner_signature_convert(it->scheme,
                                   is_algorand ? LANNER_FORM_CONSTANT_TIME : LANNER_FORM_PADDED,
                                   bytes, len, out, sizeof out, &out_len) == expected);
    CHECK(lanner_signature_coefficients(it->scheme, bytes, len, coefficients, 1024) == expected);
    // It is no signed message at any length: where the padded layout fits, the message is wrong.
    CHECK(lanner_open_attached(it->scheme, LANNER_FORM_DEFAULT, it->pk, it->pk_len, bytes, len, out,
                               sizeof out, &out_len) ==
          (is_algorand ? LANNER_ERR_FORM : LANNER_ERR_INVALID_SIGNATURE));
    free(bytes);
}

static void every_length(const fixture *it) {
    for (size_t len = 0; len <= it->pk_len + 1; ++len) {
        public_key(it, len);
    }
    for (size_t len = 0; len <= it->sk_len + 1; ++len) {
        private_key(it, len);
    }
    for (size_t len = 0; len <= lanner_max_signature_size(it->scheme) + 1; ++len) {
        signature(it, len);
    }
}

int main(void) {
    for_each_scheme(every_length);
    return 0;
}

// Every way of signing verifies in every way, for every scheme.

#include "check.h"

static bool is_falcon(const fixture *it) {
    return it->scheme == LANNER_FALCON_512 || it->scheme == LANNER_FALCON_1024;
}

static lanner_status verdict_in_pieces(const fixture *it, lanner_form form,
                                       const uint8_t *signature, size_t len, size_t message_len) {
    lanner_verify_stream *stream = NULL;
    OK(lanner_verify_stream_new(it->verifier, signature, len, &stream));
    for (size_t i = 0; i < message_len; ++i) {
        OK(lanner_verify_stream_update(stream, MESSAGE + i, 1));
    }
    const lanner_status status = lanner_verify_stream_finish(stream, form);
    CHECK(lanner_verify_stream_finish(stream, form) == LANNER_ERR_EXHAUSTED);
    CHECK(lanner_verify_stream_update(stream, MESSAGE, 1) == LANNER_ERR_EXHAUSTED);
    lanner_verify_stream_free(stream);
    return status;
}

/// All three verifiers give `expected` on the first `message_len` bytes of `MESSAGE`.
static void expect(const fixture *it, lanner_form form, const uint8_t *signature, size_t len,
                   size_t message_len, lanner_status expected) {
    CHECK(lanner_verify(it->scheme, form, it->pk, it->pk_len, MESSAGE, message_len, signature,
                        len) == expected);
    CHECK(lanner_verifier_verify(it->verifier, form, MESSAGE, message_len, signature, len) ==
          expected);
    CHECK(verdict_in_pieces(it, form, signature, len, message_len) == expected);
}

static void expect_genuine(const fixture *it, const uint8_t *signature, size_t len) {
    expect(it, LANNER_FORM_DEFAULT, signature, len, sizeof MESSAGE, LANNER_OK);
    expect(it, LANNER_FORM_DEFAULT, signature, len, sizeof MESSAGE - 1,
           LANNER_ERR_INVALID_SIGNATURE);
}

static void keys(const fixture *it) {
    uint8_t key[LANNER_MAX_PRIVATE_KEY_SIZE];
    size_t len = 0;
    lanner_signer *signer = NULL;
    lanner_verifier *verifier = NULL;
    OK(lanner_signer_from_seed(it->scheme, 1, SEED, sizeof SEED, &signer));
    OK(lanner_signer_to_bytes(signer, key, sizeof key, &len));
    CHECK(len == it->sk_len && memcmp(key, it->sk, len) == 0);
    OK(lanner_verifier_from_signer(signer, &verifier));
    CHECK(lanner_signer_scheme(signer) == it->scheme);
    lanner_signer_free(signer);
    OK(lanner_verifier_to_bytes(verifier, key, sizeof key, &len));
    CHECK(len == it->pk_len && memcmp(key, it->pk, len) == 0);
    CHECK(lanner_verifier_scheme(verifier) == it->scheme && lanner_verifier_uses(verifier) == 1);
    lanner_verifier_free(verifier);

    OK(lanner_wipe(key, it->pk_len - 1));
    CHECK(key[0] == 0 && memcmp(key, key + 1, it->pk_len - 2) == 0);
    CHECK(key[it->pk_len - 1] == it->pk[it->pk_len - 1]);
}

static int count_up(void *context, uint8_t *out, size_t len) {
    for (size_t i = 0; i < len; ++i) {
        out[i] = (*(uint8_t *)context)++;
    }
    return 0;
}

/// With the same random bytes, a message in pieces gets the signature of the whole, except in an
/// online scheme, where each has a new few-time key.
static void streams(const fixture *it) {
    uint8_t whole[LANNER_MAX_SIGNATURE_SIZE];
    uint8_t pieces[LANNER_MAX_SIGNATURE_SIZE];
    size_t whole_len = 0;
    size_t len = 0;
    uint8_t next = 0;
    const lanner_random random = {count_up, &next};
    OK(lanner_signer_sign(it->signer, LANNER_FORM_DEFAULT, &random, MESSAGE, sizeof MESSAGE, whole,
                          sizeof whole, &whole_len));
    expect_genuine(it, whole, whole_len);

    next = 0;
    lanner_sign_stream *stream = NULL;
    OK(lanner_sign_stream_new(it->signer, &random, &stream));
    OK(lanner_sign_stream_update(stream, MESSAGE, 5));
    OK(lanner_sign_stream_update(stream, NULL, 0));
    OK(lanner_sign_stream_update(stream, MESSAGE + 5, sizeof MESSAGE - 5));
    OK(lanner_sign_stream_finish(stream, LANNER_FORM_DEFAULT, pieces, sizeof pieces, &len));
    expect_genuine(it, pieces, len);
    CHECK(it->scheme >= LANNER_ONLINE_FALCON_512 ||
          (len == whole_len && memcmp(pieces, whole, len) == 0));
    CHECK(lanner_sign_stream_finish(stream, LANNER_FORM_DEFAULT, pieces, sizeof pieces, &len) ==
          LANNER_ERR_EXHAUSTED);
    lanner_sign_stream_free(stream);

    // A stream that lost a piece signs nothing.
    OK(lanner_sign_stream_new(it->signer, NULL, &stream));
    CHECK(lanner_sign_stream_update(stream, NULL, 1) == LANNER_ERR_NULL_POINTER);
    CHECK(lanner_sign_stream_finish(stream, LANNER_FORM_DEFAULT, pieces, sizeof pieces, &len) ==
          LANNER_ERR_EXHAUSTED);
    lanner_sign_stream_free(stream);
}

static void forms(const fixture *it) {
    uint8_t other[LANNER_MAX_SIGNATURE_SIZE];
    size_t len = 0;
    OK(lanner_signature_convert(it->scheme, LANNER_FORM_PADDED, it->signature, it->signature_len,
                                other, sizeof other, &len));
    CHECK(len == it->capacity);
    expect(it, LANNER_FORM_PADDED, other, len, sizeof MESSAGE, LANNER_OK);
    if (!is_falcon(it)) {
        CHECK(lanner_signer_sign(it->signer, LANNER_FORM_COMPRESSED, NULL, NULL, 0, other,
                                 sizeof other, &len) == LANNER_ERR_FORM);
        return;
    }
    // One that just fills the padded length is in both forms.
    const lanner_status crossed =
        it->signature_len == len ? LANNER_OK : LANNER_ERR_INVALID_SIGNATURE;
    expect(it, LANNER_FORM_COMPRESSED, other, len, sizeof MESSAGE, crossed);
    expect(it, LANNER_FORM_PADDED, it->signature, it->signature_len, sizeof MESSAGE, crossed);
    OK(lanner_signature_convert(it->scheme, LANNER_FORM_CONSTANT_TIME, other, len, other,
                                sizeof other, &len));
    CHECK(len == 41 + (lanner_degree(it->scheme) * 12 / 8));
    OK(lanner_signature_convert(it->scheme, LANNER_FORM_DEFAULT, other, len, other, sizeof other,
                                &len));
    CHECK(len == it->signature_len && memcmp(other, it->signature, len) == 0);

    const size_t needed = lanner_form_size(it->scheme, LANNER_FORM_CONSTANT_TIME);
    CHECK(lanner_signer_sign(it->signer, LANNER_FORM_CONSTANT_TIME, NULL, MESSAGE, sizeof MESSAGE,
                             other, needed - 1, &len) == LANNER_ERR_BUFFER_TOO_SMALL);
    OK(lanner_signer_sign(it->signer, LANNER_FORM_CONSTANT_TIME, NULL, MESSAGE, sizeof MESSAGE,
                          other, needed, &len));
    CHECK(len == needed && len == 41 + (lanner_degree(it->scheme) * 12 / 8));
    OK(lanner_signature_convert(it->scheme, LANNER_FORM_PADDED, other, len, other, sizeof other,
                                &len));
    expect(it, LANNER_FORM_PADDED, other, len, sizeof MESSAGE, LANNER_OK);
}

static void attached_in_place(const fixture *it) {
    uint8_t buffer[LANNER_MAX_SIGNATURE_SIZE + sizeof MESSAGE];
    size_t signed_len = 0;
    size_t len = 0;
    memcpy(buffer, MESSAGE, sizeof MESSAGE);
    OK(lanner_sign_attached(it->scheme, LANNER_FORM_DEFAULT, it->sk, it->sk_len, buffer,
                            sizeof MESSAGE, buffer, sizeof buffer, &signed_len));
    OK(lanner_open_attached(it->scheme, LANNER_FORM_DEFAULT, it->pk, it->pk_len, buffer, signed_len,
                            buffer, sizeof buffer, &len));
    CHECK(len == sizeof MESSAGE && memcmp(buffer, MESSAGE, len) == 0);
}

static void ahead(const fixture *it, int no_snapshots) {
    uint8_t signature[LANNER_MAX_SIGNATURE_SIZE];
    size_t len = 0;
    lanner_presignature *presignature = NULL;
    OK((no_snapshots ? lanner_presignature_new_no_snapshots
                     : lanner_presignature_new)(it->signer, NULL, &presignature));
    OK(lanner_presignature_sign(presignature, LANNER_FORM_DEFAULT, MESSAGE, sizeof MESSAGE,
                                signature, sizeof signature, &len));
    expect_genuine(it, signature, len);
    CHECK(lanner_presignature_sign(presignature, LANNER_FORM_DEFAULT, MESSAGE, 1, signature,
                                   sizeof signature, &len) == LANNER_ERR_EXHAUSTED);
    lanner_presignature_free(presignature);

    lanner_pool *pool = NULL;
    OK((no_snapshots ? lanner_pool_new_no_snapshots : lanner_pool_new)(it->signer, 2, &pool));
    OK(lanner_pool_sign(pool, LANNER_FORM_DEFAULT, MESSAGE, sizeof MESSAGE, signature,
                        sizeof signature, &len));
    expect_genuine(it, signature, len);
    lanner_pool_free(pool);
}

enum { COUNT = 9 };

static void batches(const fixture *it) {
    lanner_bytes messages[COUNT];
    lanner_batch_item items[COUNT];
    size_t lens[COUNT];
    lanner_status verdicts[COUNT];
    uint8_t *signatures = allocate(COUNT * it->capacity);
    for (size_t i = 0; i < COUNT; ++i) {
        messages[i] = (lanner_bytes){MESSAGE, i};
    }
    OK(lanner_sign_batch(it->signer, LANNER_FORM_DEFAULT, NULL, messages, COUNT, 0, signatures,
                         COUNT * it->capacity, lens, COUNT));
    for (size_t i = 0; i < COUNT; ++i) {
        items[i] = (lanner_batch_item){i < 2 ? it->verifier : NULL,
                                       it->scheme,
                                       {it->pk, it->pk_len},
                                       messages[i],
                                       {signatures + (i * it->capacity), lens[i]}};
    }
    OK(lanner_verify_batch(items, COUNT, 0, verdicts, COUNT));
    OK(lanner_verify_batch(NULL, 0, 0, NULL, 0));

    // Each bad item fails alone, and for its own reason.
    items[1].message.len = 0;
    items[2].scheme = LANNER_ANY_SCHEME;
    items[3].public_key.len -= 2;
    items[4].public_key.data = NULL;
    items[5].message.data = NULL;
    items[6].signature.data = NULL;
    items[7].message.len = SIZE_MAX;
    const lanner_status expected[COUNT] = {LANNER_OK,
                                           LANNER_ERR_INVALID_SIGNATURE,
                                           LANNER_ERR_UNKNOWN_SCHEME,
                                           LANNER_ERR_INVALID_PUBLIC_KEY,
                                           LANNER_ERR_NULL_POINTER,
                                           LANNER_ERR_NULL_POINTER,
                                           LANNER_ERR_NULL_POINTER,
                                           LANNER_ERR_INVALID_ARGUMENT,
                                           LANNER_OK};
    CHECK(lanner_verify_batch(items, COUNT, 1, verdicts, COUNT) == LANNER_ERR_INVALID_SIGNATURE);
    CHECK(memcmp(verdicts, expected, sizeof expected) == 0);

    messages[3].data = NULL;
    CHECK(lanner_sign_batch(it->signer, LANNER_FORM_DEFAULT, NULL, messages, COUNT, 0, signatures,
                            COUNT * it->capacity, lens, COUNT) == LANNER_ERR_NULL_POINTER);
    free(signatures);
}

static void batch_of_keys(const fixture *it) {
    uint8_t *pk = allocate(2 * it->pk_len);
    uint8_t *sk = allocate(2 * it->sk_len);
    uint8_t signature[LANNER_MAX_SIGNATURE_SIZE];
    size_t len = 0;
    OK(lanner_keygen_batch(it->scheme, 2, 0, pk, 2 * it->pk_len, sk, 2 * it->sk_len));
    OK(lanner_sign(it->scheme, LANNER_FORM_DEFAULT, sk + it->sk_len, it->sk_len, NULL, 0, signature,
                   sizeof signature, &len));
    OK(lanner_verify(it->scheme, LANNER_FORM_DEFAULT, pk + it->pk_len, it->pk_len, NULL, 0,
                     signature, len));
    CHECK(lanner_verify(it->scheme, LANNER_FORM_DEFAULT, pk, it->pk_len, NULL, 0, signature, len) ==
          LANNER_ERR_INVALID_SIGNATURE);
    free(sk);
    free(pk);
}

static void everything(const fixture *it) {
    expect_genuine(it, it->signature, it->signature_len);
    keys(it);
    streams(it);
    if (it->scheme != LANNER_ALGORAND_FALCON_1024) {
        forms(it);
        attached_in_place(it);
    }
    ahead(it, 0);
    ahead(it, 1);
    batches(it);
    batch_of_keys(it);
}

int main(void) {
    for_each_scheme(everything);
    return 0;
}

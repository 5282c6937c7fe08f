// PQClean's functions keep PQClean's promises, in buffers of exactly its sizes.

#define LANNER_PQCLEAN_NAMESPACE PQCLEAN_FALCONPADDED1024_AVX2
#include <lanner_pqclean.h>

#include "check.h"

typedef struct {
    const char *name;
    size_t pk_len, sk_len, bytes;
    int (*keypair)(uint8_t *, uint8_t *);
    int (*signature)(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
    int (*verify)(const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *);
    int (*sign)(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
    int (*open)(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
} variant;

#define VARIANT(p)                                                                              \
    (variant) {                                                                                 \
        p##CRYPTO_ALGNAME, p##CRYPTO_PUBLICKEYBYTES, p##CRYPTO_SECRETKEYBYTES, p##CRYPTO_BYTES, \
            p##crypto_sign_keypair, p##crypto_sign_signature, p##crypto_sign_verify,            \
            p##crypto_sign, p##crypto_sign_open                                                 \
    }

static void detached(variant api, const uint8_t *pk, const uint8_t *sk, bool padded) {
    uint8_t *sig = allocate(api.bytes);
    size_t len = 0;
    memcpy(sig, MESSAGE, sizeof MESSAGE);
    CHECK(api.signature(sig, &len, sig, sizeof MESSAGE, sk) == 0);
    CHECK(padded ? len == api.bytes : len < api.bytes && sig[len - 1] != 0);
    CHECK(api.verify(sig, len, MESSAGE, sizeof MESSAGE, pk) == 0);
    CHECK(api.verify(sig, len, MESSAGE, sizeof MESSAGE - 1, pk) == -1);
    CHECK(api.verify(sig, len, MESSAGE, sizeof MESSAGE, NULL) == -1);
    CHECK(api.signature(sig, &len, MESSAGE, SIZE_MAX, sk) == -1);
    free(sig);
}

static void attached(variant api, const uint8_t *pk, const uint8_t *sk, bool padded) {
    uint8_t *sm = allocate(sizeof MESSAGE + api.bytes);
    uint8_t *m = allocate(sizeof MESSAGE);
    size_t smlen = 0;
    size_t mlen = 0;
    CHECK(api.sign(sm, &smlen, MESSAGE, SIZE_MAX, sk) == -1);
    CHECK(api.sign(sm, &smlen, MESSAGE, sizeof MESSAGE, sk) == 0);
    uint8_t *inside = sm + (padded ? api.bytes : 42);
    CHECK(memcmp(inside, MESSAGE, sizeof MESSAGE) == 0);
    CHECK(!padded || api.verify(sm, api.bytes, MESSAGE, sizeof MESSAGE, pk) == 0);

    *inside ^= 1;
    CHECK(api.open(m, &mlen, sm, smlen, pk) == -1 && mlen == 0 && m[0] == 0);
    *inside ^= 1;
    for (size_t len = 0; len < smlen; ++len) {
        CHECK(api.open(m, &mlen, sm, len, pk) == -1);
    }
    CHECK(api.open(m, &mlen, sm, smlen, pk) == 0);
    CHECK(mlen == sizeof MESSAGE && memcmp(m, MESSAGE, mlen) == 0);
    free(m);
    free(sm);
}

static void test(variant api, const char *name, size_t bytes) {
    const bool small = strstr(name, "512") != NULL;
    const bool padded = strstr(name, "padded") != NULL;
    CHECK(strcmp(api.name, name) == 0 && api.bytes == bytes);
    CHECK(api.pk_len == (small ? 897 : 1793) && api.sk_len == (small ? 1281 : 2305));
    uint8_t *pk = allocate(api.pk_len);
    uint8_t *sk = allocate(api.sk_len);
    CHECK(api.keypair(pk, NULL) == -1 && api.keypair(pk, sk) == 0);
    detached(api, pk, sk, padded);
    attached(api, pk, sk, padded);
    free(sk);
    free(pk);
}

#define TEST(p, name, bytes)                \
    test(VARIANT(p##_CLEAN_), name, bytes); \
    test(VARIANT(p##_AVX2_), name, bytes);  \
    test(VARIANT(p##_AARCH64_), name, bytes)

int main(void) {
    TEST(PQCLEAN_FALCON512, "Falcon-512", 752);
    TEST(PQCLEAN_FALCON1024, "Falcon-1024", 1462);
    TEST(PQCLEAN_FALCONPADDED512, "Falcon-padded-512", 666);
    TEST(PQCLEAN_FALCONPADDED1024, "Falcon-padded-1024", 1280);
    test(VARIANT(), "Falcon-padded-1024", 1280);
    return 0;
}

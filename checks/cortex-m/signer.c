// Every kind of function in lanner_embedded.h, at degree 512 and within 64 KiB of RAM.

#include <lanner_embedded.h>
#include <string.h>

#include "board.h"

#define TEXT(line) #line
#define FAIL(line) (board_print("signer.c: line " TEXT(line) " failed\n"), 1)
#define EXPECT(status, call)   \
    if ((call) != (status)) {  \
        return FAIL(__LINE__); \
    }

// One operation at a time has the memory.
static union {
    lanner_falcon512_keygen_scratch keygen;
    lanner_falcon512_sign_scratch sign;
    struct {
        lanner_falcon512_prepared_key key;
        lanner_falcon512_prepared_scratch scratch;
    } prepared;
    lanner_online_falcon512_keygen_scratch online_keygen;
    struct {
        lanner_online_falcon512_token token;
        union {
            lanner_online_falcon512_presign_scratch presign;
            lanner_online_falcon512_token_scratch sign;
        };
        uint8_t signature[lanner_online_falcon512_signature_size];
    } online;
} memory;

static uint8_t public_key[lanner_online_falcon512_public_key_size];
static uint8_t private_key[lanner_online_falcon512_private_key_size];
static const uint8_t seed[LANNER_SEED_SIZE] = {1};
static const uint8_t message[] = "reading: 21.5";

static int stuck(void *context, uint8_t *out, size_t len) {
    memset(out, 7, len);
    return context != NULL;
}

static const lanner_random repeating = {stuck, NULL};
static const lanner_random failing = {stuck, &memory};

static lanner_status verdict(lanner_verification *verification, size_t message_len) {
    lanner_status status = lanner_verification_update(verification, message, message_len);
    return status == LANNER_OK ? lanner_verification_finish(verification) : status;
}

static int falcon(void) {
    enum { public_len = lanner_falcon512_public_key_size, len = lanner_falcon512_private_key_size };
    static uint8_t first[lanner_falcon512_signature_size], second[sizeof first];
    size_t compressed = 0;
    lanner_verification check = {0};
    EXPECT(LANNER_OK,
           lanner_falcon512_keygen_from_seed(seed, public_key, private_key, &memory.keygen));
#define SIGN(random, key_len)                                                           \
    lanner_falcon512_sign(random, private_key, key_len, message, sizeof message, first, \
                          &compressed, &memory.sign)
    EXPECT(LANNER_ERR_RANDOMNESS, SIGN(&failing, len));
    EXPECT(LANNER_ERR_NULL_POINTER, SIGN(NULL, len));
    EXPECT(LANNER_ERR_INVALID_PRIVATE_KEY, SIGN(&repeating, len - 1));
    EXPECT(LANNER_OK, SIGN(&repeating, len));

    EXPECT(LANNER_ERR_EXHAUSTED, lanner_verification_finish(&check));
    EXPECT(LANNER_OK,
           lanner_falcon512_verify_start(&check, public_key, public_len, first, compressed));
    EXPECT(LANNER_OK, verdict(&check, sizeof message));
    EXPECT(LANNER_ERR_EXHAUSTED, lanner_verification_finish(&check));
    EXPECT(LANNER_OK,
           lanner_falcon512_verify_start(&check, public_key, public_len, first, sizeof first));
    EXPECT(LANNER_ERR_INVALID_SIGNATURE, verdict(&check, sizeof message - 1));
    EXPECT(LANNER_ERR_INVALID_PUBLIC_KEY,
           lanner_falcon512_verify_start(&check, public_key, 1, first, sizeof first));
    EXPECT(LANNER_ERR_EXHAUSTED, verdict(&check, sizeof message));

    lanner_falcon512_prepared_key *key = &memory.prepared.key;
#define SIGN_PREPARED                                                                             \
    lanner_falcon512_sign_prepared(&repeating, key, message, sizeof message, second, &compressed, \
                                   &memory.prepared.scratch)
    EXPECT(LANNER_OK, lanner_falcon512_prepare(key, private_key, len, &memory.prepared.scratch));
    EXPECT(LANNER_OK, SIGN_PREPARED);
    EXPECT(0, memcmp(first, second, sizeof first));
    lanner_falcon512_clear(key);
    EXPECT(LANNER_ERR_INVALID_PRIVATE_KEY, SIGN_PREPARED);
    return 0;
}

static int online(void) {
    lanner_online_falcon512_token *token = &memory.online.token;
    uint8_t *signature = memory.online.signature;
    EXPECT(LANNER_OK, lanner_online_falcon512_keygen_from_seed(seed, public_key, private_key,
                                                               &memory.online_keygen));
    EXPECT(LANNER_OK, lanner_online_falcon512_presign_no_snapshots(&repeating, token, private_key,
                                                                   sizeof private_key,
                                                                   &memory.online.presign));
#define SPEND                                                                     \
    lanner_online_falcon512_token_sign(token, message, sizeof message, signature, \
                                       &memory.online.sign)
    EXPECT(LANNER_OK, SPEND);
    static lanner_verification check;
    EXPECT(LANNER_OK,
           lanner_online_falcon512_verify_start(&check, public_key, sizeof public_key, signature,
                                                sizeof memory.online.signature));
    EXPECT(LANNER_OK, verdict(&check, sizeof message));
    EXPECT(LANNER_ERR_EXHAUSTED, SPEND);
    return 0;
}

int main(void) { return falcon() || online(); }

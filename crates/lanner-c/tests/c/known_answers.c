// NIST's 100 round-3 records of each degree: each signed message opens, each private key gives its
// public key, and what that private key signs now opens too.

#include <lanner_pqclean.h>

#include "check.h"

enum { ROOM = 8192, SKIPPED = 77 };

typedef struct {
    uint8_t data[ROOM];
    size_t len;
} field;

/// Reads on to the next line `name = HEX`.
static bool read_field(FILE *file, const char *name, field *out) {
    static char line[2 * ROOM];
    const size_t name_len = strlen(name);
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, name, name_len) == 0 && line[name_len] == ' ') {
            const char *hex = line + name_len + strlen(" = ");
            out->len = strspn(hex, "0123456789ABCDEF") / 2;
            for (size_t i = 0; i < out->len; ++i) {
                const char pair[] = {hex[2 * i], hex[(2 * i) + 1], '\0'};
                out->data[i] = (uint8_t)strtoul(pair, NULL, 16);
            }
            return true;
        }
    }
    return false;
}

static bool equal(const field *a, const field *b) {
    return a->len == b->len && memcmp(a->data, b->data, a->len) == 0;
}

typedef int transform(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);

static void check_file(const char *path, lanner_scheme scheme, transform *sign, transform *open) {
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        const char *ci = getenv("CI");
        fprintf(stderr, "there is no %s\n", path);
        exit(ci != NULL && strcmp(ci, "true") == 0 ? EXIT_FAILURE : SKIPPED);
    }
    static field message;
    static field pk;
    static field sk;
    static field sm;
    static field out;
    int count = 0;
    for (; read_field(file, "msg", &message); ++count) {
        CHECK(read_field(file, "pk", &pk) && read_field(file, "sk", &sk) &&
              read_field(file, "sm", &sm));
        CHECK(open(out.data, &out.len, sm.data, sm.len, pk.data) == 0 && equal(&out, &message));
        sm.data[sm.len / 2] ^= 1;
        CHECK(open(out.data, &out.len, sm.data, sm.len, pk.data) == -1);

        lanner_signer *signer = NULL;
        lanner_verifier *verifier = NULL;
        OK(lanner_signer_from_bytes(scheme, sk.data, sk.len, &signer));
        OK(lanner_verifier_from_signer(signer, &verifier));
        OK(lanner_verifier_to_bytes(verifier, out.data, sizeof out.data, &out.len));
        CHECK(equal(&out, &pk));
        lanner_verifier_free(verifier);
        lanner_signer_free(signer);

        CHECK(sign(sm.data, &sm.len, message.data, message.len, sk.data) == 0);
        CHECK(open(out.data, &out.len, sm.data, sm.len, pk.data) == 0 && equal(&out, &message));
    }
    CHECK(fclose(file) == 0 && count == 100);
}

int main(void) {
    check_file(VECTORS "/falcon/falcon512-KAT.rsp", LANNER_FALCON_512,
               PQCLEAN_FALCON512_CLEAN_crypto_sign, PQCLEAN_FALCON512_CLEAN_crypto_sign_open);
    check_file(VECTORS "/falcon/falcon1024-KAT.rsp", LANNER_FALCON_1024,
               PQCLEAN_FALCON1024_CLEAN_crypto_sign, PQCLEAN_FALCON1024_CLEAN_crypto_sign_open);
    return 0;
}

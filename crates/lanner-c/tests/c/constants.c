// The header's constants are the library's, and errors have their words.

#include "check.h"

static void check_scheme(lanner_scheme scheme, const char *name, size_t public_key,
                         size_t private_key, size_t signature) {
    lanner_scheme found = LANNER_ANY_SCHEME;
    OK(lanner_scheme_from_name(name, strlen(name), &found));
    CHECK(found == scheme && strcmp(lanner_scheme_name(scheme), name) == 0);
    CHECK(lanner_degree(scheme) == (strstr(name, "512") ? 512 : 1024));
    CHECK(lanner_public_key_size(scheme) == public_key && public_key <= LANNER_MAX_PUBLIC_KEY_SIZE);
    CHECK(lanner_private_key_size(scheme) == private_key);
    CHECK(private_key <= LANNER_MAX_PRIVATE_KEY_SIZE);
    CHECK(lanner_signature_size(scheme) == signature);
    CHECK(lanner_max_signature_size(scheme) <= LANNER_MAX_SIGNATURE_SIZE);
}

#define SCHEME(id, name) \
    check_scheme(id, name, id##_PUBLIC_KEY_SIZE, id##_PRIVATE_KEY_SIZE, id##_SIGNATURE_SIZE)

static void schemes(void) {
    SCHEME(LANNER_FALCON_512, "falcon-512");
    SCHEME(LANNER_FALCON_1024, "falcon-1024");
    SCHEME(LANNER_SOLMAE_512, "solmae-512");
    SCHEME(LANNER_SOLMAE_1024, "solmae-1024");
    SCHEME(LANNER_ONLINE_FALCON_512, "online-falcon-512");
    SCHEME(LANNER_ONLINE_FALCON_1024, "online-falcon-1024");
    SCHEME(LANNER_ONLINE_FALCON_512_ROUNDOFF, "online-falcon-512-roundoff");
    SCHEME(LANNER_ALGORAND_FALCON_1024, "algorand-falcon-1024");
    CHECK(lanner_max_signature_size(LANNER_FALCON_512) == LANNER_FALCON_512_MAX_SIGNATURE_SIZE);
    CHECK(lanner_max_signature_size(LANNER_FALCON_1024) == LANNER_FALCON_1024_MAX_SIGNATURE_SIZE);
    CHECK(lanner_scheme_name(LANNER_SCHEME_COUNT) != NULL);
}

static void what_is_no_scheme(void) {
    const lanner_scheme unknown[] = {INT32_MIN, -1, LANNER_ANY_SCHEME, LANNER_SCHEME_COUNT + 1};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; ++i) {
        CHECK(lanner_scheme_name(unknown[i]) == NULL && lanner_degree(unknown[i]) == 0);
        CHECK(lanner_public_key_size(unknown[i]) == 0 && lanner_private_key_size(unknown[i]) == 0);
        CHECK(lanner_signature_size(unknown[i]) == 0 && lanner_max_signature_size(unknown[i]) == 0);
    }
    lanner_scheme found = LANNER_FALCON_512;
    CHECK(lanner_scheme_from_name("\xff", 1, &found) == LANNER_ERR_UNKNOWN_SCHEME);
    CHECK(found == LANNER_ANY_SCHEME && strstr(lanner_last_error(), "solmae-1024") != NULL);
    OK(lanner_scheme_from_name("FALCON-1024 and more", 11, &found));
    CHECK(found == LANNER_FALCON_1024);
}

static void null_handles(void) {
    CHECK(lanner_signer_scheme(NULL) == 0 && lanner_verifier_scheme(NULL) == 0);
    CHECK(lanner_verifier_uses(NULL) == 0 && lanner_pool_ready(NULL) == 0);
    lanner_signer_free(NULL);
    lanner_verifier_free(NULL);
    lanner_sign_stream_free(NULL);
    lanner_verify_stream_free(NULL);
    lanner_presignature_free(NULL);
    lanner_pool_free(NULL);
}

static void each_status_has_its_own_string(void) {
    for (lanner_status status = LANNER_ERR_INTERNAL; status <= LANNER_OK; ++status) {
        for (lanner_status other = LANNER_ERR_INTERNAL - 1; other < status; ++other) {
            CHECK(strcmp(lanner_status_string(status), lanner_status_string(other)) != 0);
        }
    }
    CHECK(strcmp(lanner_status_string(INT32_MAX), "unknown status") == 0);
}

int main(int argc, char **argv) {
    CHECK(strcmp(lanner_last_error(), "") == 0);
    if (argc == 2 && strcmp(argv[1], "unusable-backend") == 0) {
        lanner_signer *signer = NULL;
        CHECK(lanner_backend() == NULL && strstr(lanner_last_error(), "LANNER_BACKEND") != NULL);
        CHECK(lanner_signer_generate(LANNER_FALCON_512, 1, NULL, &signer) == LANNER_ERR_BACKEND);
        return 0;
    }
    CHECK(lanner_backend() != NULL && strcmp(lanner_version(), VERSION) == 0);
    schemes();
    what_is_no_scheme();
    null_handles();
    each_status_has_its_own_string();
    return 0;
}

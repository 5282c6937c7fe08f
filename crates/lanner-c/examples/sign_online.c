// Does the work of signing before the message arrives.

#include <lanner.h>

#include <stdio.h>
#include <stdlib.h>

static int sign_online(lanner_scheme scheme) {
    lanner_signer *signer = NULL;
    lanner_verifier *verifier = NULL;
    lanner_presignature *ahead = NULL;
    int failed = lanner_signer_generate(scheme, 1, NULL, &signer) ||
                 lanner_verifier_from_signer(signer, &verifier) ||
                 lanner_presignature_new(signer, NULL, &ahead);

    // Later, when the message is known:
    const uint8_t message[] = "order 17";
    uint8_t sig[LANNER_MAX_SIGNATURE_SIZE];
    size_t sig_len = 0;
    failed = failed ||
             lanner_presignature_sign(ahead, LANNER_FORM_DEFAULT, message, sizeof message, sig,
                                      sizeof sig, &sig_len) ||
             lanner_verifier_verify(verifier, LANNER_FORM_DEFAULT, message, sizeof message, sig,
                                    sig_len);

    printf("%s: %s\n", lanner_scheme_name(scheme), failed ? lanner_last_error() : "verified");
    lanner_presignature_free(ahead);
    lanner_verifier_free(verifier);
    lanner_signer_free(signer);
    return failed;
}

int main(void) {
    // A presignature gives an ordinary Falcon signature. A token signs without the long-term key,
    // and its signature is longer. Both are safe to copy. docs/online.md has a faster kind that is
    // not.
    return sign_online(LANNER_FALCON_512) || sign_online(LANNER_ONLINE_FALCON_512) ? EXIT_FAILURE
                                                                                   : EXIT_SUCCESS;
}

// Prepares a key once, and signs and verifies many messages with it.

#include <lanner.h>

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    lanner_signer *signer = NULL;
    lanner_verifier *verifier = NULL;
    // A stored key would come from lanner_signer_load() or lanner_signer_from_bytes().
    int failed = lanner_signer_generate(LANNER_FALCON_512, 1, NULL, &signer) ||
                 lanner_verifier_from_signer(signer, &verifier);

    for (uint8_t message = 0; message < 100 && !failed; ++message) {
        uint8_t sig[LANNER_FALCON_512_SIGNATURE_SIZE];
        size_t sig_len = 0;
        failed = lanner_signer_sign(signer, LANNER_FORM_DEFAULT, NULL, &message, 1, sig, sizeof sig,
                                    &sig_len) ||
                 lanner_verifier_verify(verifier, LANNER_FORM_DEFAULT, &message, 1, sig, sig_len);
    }

    puts(failed ? lanner_last_error() : "verified 100 signatures");
    lanner_verifier_free(verifier);
    lanner_signer_free(signer);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

// Makes a key pair, signs one message and verifies it.

#include <lanner.h>

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const uint8_t message[] = "release 1.4";
    uint8_t pk[LANNER_FALCON_512_PUBLIC_KEY_SIZE];
    uint8_t sk[LANNER_FALCON_512_PRIVATE_KEY_SIZE];
    uint8_t sig[LANNER_FALCON_512_SIGNATURE_SIZE];
    size_t sig_len = 0;

    // Zero is success, so the chain stops at the first failure.
    const int failed = lanner_keygen(LANNER_FALCON_512, pk, sizeof pk, sk, sizeof sk) ||
                       lanner_sign(LANNER_FALCON_512, LANNER_FORM_DEFAULT, sk, sizeof sk, message,
                                   sizeof message, sig, sizeof sig, &sig_len) ||
                       lanner_verify(LANNER_FALCON_512, LANNER_FORM_DEFAULT, pk, sizeof pk, message,
                                     sizeof message, sig, sig_len);
    lanner_wipe(sk, sizeof sk);
    if (failed) {
        fprintf(stderr, "%s\n", lanner_last_error());
        return EXIT_FAILURE;
    }
    printf("verified a signature of %zu bytes\n", sig_len);
    return EXIT_SUCCESS;
}

// Signs and verifies messages in batches, and finds the one that was altered.

#include <lanner.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 3, ALL_CORES = 0 };

int main(void) {
    const lanner_bytes messages[COUNT] = {{(const uint8_t *)"pay 10", 6},
                                          {(const uint8_t *)"pay 20", 6},
                                          {(const uint8_t *)"pay 30", 6}};
    uint8_t sigs[COUNT][LANNER_FALCON_512_SIGNATURE_SIZE];
    size_t sig_lens[COUNT];
    lanner_signer *signer = NULL;
    lanner_verifier *verifier = NULL;
    const int failed = lanner_signer_generate(LANNER_FALCON_512, 1, NULL, &signer) ||
                       lanner_verifier_from_signer(signer, &verifier) ||
                       lanner_sign_batch(signer, LANNER_FORM_DEFAULT, NULL, messages, COUNT,
                                         ALL_CORES, (uint8_t *)sigs, sizeof sigs, sig_lens, COUNT);
    lanner_signer_free(signer);
    if (failed) {
        fprintf(stderr, "%s\n", lanner_last_error());
        lanner_verifier_free(verifier);
        return EXIT_FAILURE;
    }

    lanner_batch_item items[COUNT];
    for (size_t i = 0; i < COUNT; ++i) {
        items[i] = (lanner_batch_item){
            .verifier = verifier, .message = messages[i], .signature = {sigs[i], sig_lens[i]}};
    }
    items[1].message.data = (const uint8_t *)"pay 99";

    lanner_status verdicts[COUNT];
    const lanner_status status = lanner_verify_batch(items, COUNT, ALL_CORES, verdicts, COUNT);
    lanner_verifier_free(verifier);
    printf("the batch: %s\n", lanner_status_string(status));
    if (status != LANNER_ERR_INVALID_SIGNATURE) {
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < COUNT; ++i) {
        printf("item %zu: %s\n", i, lanner_status_string(verdicts[i]));
    }
    return EXIT_SUCCESS;
}

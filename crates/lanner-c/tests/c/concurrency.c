// What the header promises of threads, forks and rounding modes.

#define _POSIX_C_SOURCE 200809L // NOLINT: POSIX reserves the name for this use

#include "check.h"

#include <fenv.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4 };

typedef struct {
    const fixture *it;
    const lanner_pool *pool;
    lanner_presignature *presignature;
    bool spent_it;
} worker;

static void *work(void *argument) {
    worker *self = argument;
    uint8_t signature[LANNER_MAX_SIGNATURE_SIZE];
    size_t len = 0;
    CHECK(strcmp(lanner_last_error(), "") == 0);

    const lanner_status status =
        lanner_presignature_sign(self->presignature, LANNER_FORM_DEFAULT, MESSAGE, sizeof MESSAGE,
                                 signature, sizeof signature, &len);
    self->spent_it = status == LANNER_OK;
    CHECK(self->spent_it || status == LANNER_ERR_BUSY || status == LANNER_ERR_EXHAUSTED);

    OK(lanner_signer_sign(self->it->signer, LANNER_FORM_DEFAULT, NULL, MESSAGE, sizeof MESSAGE,
                          signature, sizeof signature, &len));
    OK(verdict(self->it, signature, len));
    OK(lanner_pool_sign(self->pool, LANNER_FORM_DEFAULT, MESSAGE, sizeof MESSAGE, signature,
                        sizeof signature, &len));
    OK(verdict(self->it, signature, len));
    return NULL;
}

static void threads_share_keys_and_one_spends_a_presignature(const fixture *it) {
    lanner_pool *pool = NULL;
    lanner_presignature *presignature = NULL;
    CHECK(lanner_pool_new(it->signer, SIZE_MAX, &pool) == LANNER_ERR_INVALID_ARGUMENT);
    OK(lanner_pool_new(it->signer, 2, &pool));
    OK(lanner_presignature_new(it->signer, NULL, &presignature));
    // This failure is the main thread's alone.
    CHECK(verdict(it, NULL, 0) == LANNER_ERR_INVALID_SIGNATURE);

    pthread_t threads[THREADS];
    worker workers[THREADS];
    for (int i = 0; i < THREADS; ++i) {
        workers[i] = (worker){it, pool, presignature, false};
        CHECK(pthread_create(&threads[i], NULL, work, &workers[i]) == 0);
    }
    int spent = 0;
    for (int i = 0; i < THREADS; ++i) {
        CHECK(pthread_join(threads[i], NULL) == 0);
        spent += workers[i].spent_it;
    }
    CHECK(spent == 1 && strstr(lanner_last_error(), "invalid signature") != NULL);
    lanner_presignature_free(presignature);
    lanner_pool_free(pool);
}

static void a_presignature_stays_with_the_parent(const fixture *it) {
    uint8_t signature[LANNER_MAX_SIGNATURE_SIZE];
    size_t len = 0;
    lanner_presignature *presignature = NULL;
    OK(lanner_presignature_new(it->signer, NULL, &presignature));

    const pid_t child = fork();
    CHECK(child >= 0);
    const lanner_status status =
        lanner_presignature_sign(presignature, LANNER_FORM_DEFAULT, MESSAGE, sizeof MESSAGE,
                                 signature, sizeof signature, &len);
    if (child == 0) {
        _exit(status == LANNER_ERR_FORKED ? 0 : 1);
    }
    int outcome = 1;
    CHECK(waitpid(child, &outcome, 0) == child && outcome == 0);
    OK(status);
    OK(verdict(it, signature, len));
    lanner_presignature_free(presignature);
}

static void another_rounding_mode_is_refused(const fixture *it) {
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; ++i) {
        uint8_t signature[LANNER_MAX_SIGNATURE_SIZE];
        size_t len = 0;
        lanner_signer *signer = NULL;
        lanner_presignature *presignature = NULL;
        CHECK(fesetround(modes[i]) == 0);
        CHECK(lanner_signer_from_bytes(it->scheme, it->sk, it->sk_len, &signer) ==
              LANNER_ERR_BACKEND);
        CHECK(lanner_presignature_new(it->signer, NULL, &presignature) == LANNER_ERR_BACKEND);
        CHECK(lanner_signer_sign(it->signer, LANNER_FORM_DEFAULT, NULL, MESSAGE, sizeof MESSAGE,
                                 signature, sizeof signature, &len) == LANNER_ERR_BACKEND);
        CHECK(strstr(lanner_last_error(), "rounding mode") != NULL);
        OK(verdict(it, it->signature, it->signature_len));
        CHECK(fesetround(FE_TONEAREST) == 0);
    }
}

/// The first batch starts the library's threads, which inherit the rounding mode of that moment.
static void batches_recover_from_another_rounding_mode(const fixture *it) {
    enum { COUNT = 256 };
    lanner_bytes messages[COUNT];
    lanner_batch_item items[COUNT];
    lanner_status verdicts[COUNT];
    size_t lens[COUNT];
    for (size_t i = 0; i < COUNT; ++i) {
        messages[i] = (lanner_bytes){MESSAGE, sizeof MESSAGE};
        items[i] = (lanner_batch_item){.verifier = it->verifier,
                                       .message = messages[i],
                                       .signature = {it->signature, it->signature_len}};
    }
    CHECK(fesetround(FE_UPWARD) == 0);
    OK(lanner_verify_batch(items, COUNT, 0, verdicts, COUNT));
    CHECK(fesetround(FE_TONEAREST) == 0);

    uint8_t *signatures = allocate(COUNT * it->capacity);
    OK(lanner_sign_batch(it->signer, LANNER_FORM_DEFAULT, NULL, messages, COUNT, 0, signatures,
                         COUNT * it->capacity, lens, COUNT));
    free(signatures);
}

int main(void) {
    for_each_scheme(batches_recover_from_another_rounding_mode);
    const char *backend = getenv("LANNER_BACKEND"); // NOLINT: no other thread runs yet
    if (backend == NULL || strcmp(backend, "emulated") != 0) {
        for_each_scheme(another_rounding_mode_is_refused);
    }
    for_each_scheme(a_presignature_stays_with_the_parent);
    for_each_scheme(threads_share_keys_and_one_spends_a_presignature);
    return 0;
}

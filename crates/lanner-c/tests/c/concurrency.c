// What the header promises of threads and forks.

#define _POSIX_C_SOURCE 200809L // NOLINT: POSIX reserves the name for this use

#include "check.h"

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

int main(void) {
    for_each_scheme(a_presignature_stays_with_the_parent);
    for_each_scheme(threads_share_keys_and_one_spends_a_presignature);
    return 0;
}

// Lanner: Falcon, SOLMAE and online/offline Falcon signatures.
//
// The contract of every function:
//
// Status    Zero, LANNER_OK, is success, and for a verification the only acceptance. After any
//           other status lanner_last_error() names the cause.
// Buffers   The caller owns them, and the library keeps no pointer to one. A pointer is aligned and
//           valid for the length or capacity beside it, counted in elements, and nothing else
//           changes it during the call. It may be NULL only if that length is zero. An output
//           buffer may overlap the input buffers.
// Lengths   An output's `_len` receives the length written. With LANNER_ERR_BUFFER_TOO_SMALL it
//           receives the capacity needed, and with any other failure zero.
// Handles   A function that makes one stores it through its last parameter, or NULL if it fails.
//           Free each once, when no call is using it. Handles may be freed in any order, and
//           freeing NULL does nothing. Freeing wipes keys and presignatures.
// Threads   Any thread may call any function. Threads may share a lanner_signer, lanner_verifier or
//           lanner_pool without a lock. A stream or lanner_presignature may move between threads
//           but serves one call at a time: a second gets LANNER_ERR_BUSY. A call needs up to 64 KiB
//           of stack, and one that uses a private key needs the default rounding mode.
// Faults    A panic inside the library becomes LANNER_ERR_INTERNAL. Running out of memory gives
//           that too, or aborts the process.

#ifndef LANNER_H
#define LANNER_H

// Written by cbindgen from the lanner-c crate. Change that, not this.

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define LANNER_MUST_USE __attribute__((warn_unused_result))
#else
#define LANNER_MUST_USE
#endif

#define LANNER_FALCON_512_PUBLIC_KEY_SIZE 897

#define LANNER_FALCON_512_PRIVATE_KEY_SIZE 1281

#define LANNER_FALCON_512_SIGNATURE_SIZE 666

#define LANNER_FALCON_512_MAX_SIGNATURE_SIZE 752

#define LANNER_FALCON_1024_PUBLIC_KEY_SIZE 1793

#define LANNER_FALCON_1024_PRIVATE_KEY_SIZE 2305

#define LANNER_FALCON_1024_SIGNATURE_SIZE 1280

#define LANNER_FALCON_1024_MAX_SIGNATURE_SIZE 1462

#define LANNER_SOLMAE_512_PUBLIC_KEY_SIZE 897

#define LANNER_SOLMAE_512_PRIVATE_KEY_SIZE 1281

#define LANNER_SOLMAE_512_SIGNATURE_SIZE 666

#define LANNER_SOLMAE_1024_PUBLIC_KEY_SIZE 1793

#define LANNER_SOLMAE_1024_PRIVATE_KEY_SIZE 2305

#define LANNER_SOLMAE_1024_SIGNATURE_SIZE 1375

#define LANNER_ONLINE_FALCON_512_PUBLIC_KEY_SIZE 899

#define LANNER_ONLINE_FALCON_512_PRIVATE_KEY_SIZE 1283

#define LANNER_ONLINE_FALCON_512_SIGNATURE_SIZE 2231

#define LANNER_ONLINE_FALCON_1024_PUBLIC_KEY_SIZE 1795

#define LANNER_ONLINE_FALCON_1024_PRIVATE_KEY_SIZE 2307

#define LANNER_ONLINE_FALCON_1024_SIGNATURE_SIZE 4355

#define LANNER_ONLINE_FALCON_512_ROUNDOFF_PUBLIC_KEY_SIZE 899

#define LANNER_ONLINE_FALCON_512_ROUNDOFF_PRIVATE_KEY_SIZE 1283

#define LANNER_ONLINE_FALCON_512_ROUNDOFF_SIGNATURE_SIZE 2295

#define LANNER_ALGORAND_FALCON_1024_PUBLIC_KEY_SIZE 1793

#define LANNER_ALGORAND_FALCON_1024_PRIVATE_KEY_SIZE 2305

#define LANNER_ALGORAND_FALCON_1024_SIGNATURE_SIZE 1423

// Bytes in an Algorand address as text, with its terminator.
#define LANNER_ALGORAND_ADDRESS_SIZE 59

// Room for any scheme's public key.
#define LANNER_MAX_PUBLIC_KEY_SIZE 1795

// Room for any scheme's private key.
#define LANNER_MAX_PRIVATE_KEY_SIZE 2307

// Room for any scheme's signature, in any form.
#define LANNER_MAX_SIGNATURE_SIZE 4355

// Room for any key file that Lanner writes.
#define LANNER_MAX_KEY_FILE_SIZE 8192

// Bytes in a seed.
#define LANNER_SEED_SIZE 32

// A flag for writing keys: DER instead of PEM.
#define LANNER_FILE_DER 1

// A flag for writing private keys: no password. Without it an empty password is an error.
#define LANNER_FILE_UNENCRYPTED 2

// A flag for writing Falcon private keys: Bouncy Castle's layout instead of oqs-provider's.
#define LANNER_FILE_BOUNCY_CASTLE 4

// A flag for saving keys: replace a file that exists. A public key never replaces a private one.
#define LANNER_FILE_REPLACE 8

// A flag for writing keys: the raw bytes instead of PEM. They cannot be encrypted.
#define LANNER_FILE_RAW 16

// A flag for writing private keys: oqs-provider's layout without the public key.
#define LANNER_FILE_OQS_PRIVATE_ONLY 32

// A flag for writing private keys: the layout of the raw private key alone.
#define LANNER_FILE_BARE 64

// A flag for writing private keys: Entrust's layout, the raw private and public keys.
#define LANNER_FILE_BARE_WITH_PUBLIC 128

// A flag for writing private keys: CryptoNext's layout.
#define LANNER_FILE_CRYPTONEXT 256

// Presignatures or tokens that a background thread keeps in stock. Threads may share it. When it
// is empty, and in a forked child, signing does the work on the spot.
typedef struct lanner_pool lanner_pool;

// Work done ahead of a message. For Falcon and SOLMAE it is a presignature, good for one ordinary
// signature; for an online scheme a token, good for as many as its key's uses. It serves one call
// at a time.
//
// It refuses to work in a forked child. One from `lanner_presignature_new()` is harmless even so if
// a snapshot of the machine copies it.
typedef struct lanner_presignature lanner_presignature;

// A signature in progress, in constant memory. It serves one call at a time.
typedef struct lanner_sign_stream lanner_sign_stream;

// A private key, checked and prepared for signing many messages. Threads may share it.
typedef struct lanner_signer lanner_signer;

// A public key, checked and prepared for verifying many signatures. Threads may share it.
typedef struct lanner_verifier lanner_verifier;

// A verification in progress, in constant memory. It serves one call at a time.
typedef struct lanner_verify_stream lanner_verify_stream;

// `LANNER_OK`, or a negative `LANNER_ERR_` code. Later releases may add codes.
typedef int32_t lanner_status;

// A scheme, such as `LANNER_FALCON_512`. Raw keys and signatures do not tell theirs.
typedef int32_t lanner_scheme;

// An encoding of a signature, such as `LANNER_FORM_DEFAULT`.
typedef int32_t lanner_form;

// A cryptographic random source. Wherever one is taken, NULL means the operating system's.
typedef struct lanner_random {
  // Writes `len` random bytes to `out` and returns zero, or returns anything else for failure.
  // It runs on the calling thread, and must return: no exception, no `longjmp`.
  int (*fill)(void *context, uint8_t *out, size_t len);
  // Passed to `fill`.
  void *context;
} lanner_random;

// Bytes that the caller owns. `data` may be NULL if `len` is zero.
typedef struct lanner_bytes {
  const uint8_t *data;
  size_t len;
} lanner_bytes;

// One signature to verify, with a prepared key or a raw one.
typedef struct lanner_batch_item {
  // The prepared key, or NULL to use `scheme` and `public_key`.
  const struct lanner_verifier *verifier;
  lanner_scheme scheme;
  // A raw key, with or without its header byte, or the content of a public key's file.
  struct lanner_bytes public_key;
  struct lanner_bytes message;
  struct lanner_bytes signature;
} lanner_batch_item;

// How a field of a batch's items is written: one of the `LANNER_ENCODING_` values. Hex and base64
// may be wrapped over lines.
typedef int32_t lanner_encoding;

// Success.
#define LANNER_OK 0

// The signature is malformed, or is not this key's signature of this message.
#define LANNER_ERR_INVALID_SIGNATURE -1

// The bytes are not a public key of the scheme.
#define LANNER_ERR_INVALID_PUBLIC_KEY -2

// The bytes are not a private key of the scheme.
#define LANNER_ERR_INVALID_PRIVATE_KEY -3

// A pointer that is needed is NULL.
#define LANNER_ERR_NULL_POINTER -4

// An output's capacity is too small. Nothing was written to it, and nothing was spent.
#define LANNER_ERR_BUFFER_TOO_SMALL -5

// A length, a capacity, a number of uses or a flag is out of range.
#define LANNER_ERR_INVALID_ARGUMENT -6

// There is no such scheme.
#define LANNER_ERR_UNKNOWN_SCHEME -7

// There is no such form for this scheme and operation, or the signature does not fit it.
#define LANNER_ERR_FORM -8

// The presignature or token is used up, or the stream is finished.
#define LANNER_ERR_EXHAUSTED -9

// The presignature or token was made before this process forked.
#define LANNER_ERR_FORKED -10

// Another thread is using the stream or presignature.
#define LANNER_ERR_BUSY -11

// The random source failed.
#define LANNER_ERR_RANDOMNESS -12

// `LANNER_BACKEND` names no back end that this processor can run, or the thread's floating-point
// rounding mode is not `FE_TONEAREST`.
#define LANNER_ERR_BACKEND -13

// The file is damaged, or does not hold what was asked for.
#define LANNER_ERR_KEY_FILE -14

// The password is missing or wrong.
#define LANNER_ERR_PASSWORD -15

// The operating system refused a file, a thread or the memory to stretch a password.
#define LANNER_ERR_SYSTEM -16

// A bug in Lanner, or faulty hardware.
#define LANNER_ERR_INTERNAL -17

// For reading a key file: whichever scheme the file names.
#define LANNER_ANY_SCHEME 0

// The schemes are numbered from 1 to this.
#define LANNER_SCHEME_COUNT 8

// Round-3 Falcon at NIST category 1.
#define LANNER_FALCON_512 1

// Round-3 Falcon at NIST category 5.
#define LANNER_FALCON_1024 2

// SOLMAE at degree 512, which is no standard.
#define LANNER_SOLMAE_512 3

// SOLMAE at degree 1024, which is no standard.
#define LANNER_SOLMAE_1024 4

// Few-time tokens over Falcon-512, whose security is heuristic.
#define LANNER_ONLINE_FALCON_512 5

// Few-time tokens over Falcon-1024, whose security is heuristic.
#define LANNER_ONLINE_FALCON_1024 6

// Few-time tokens with the round-off preimage, whose security is heuristic.
#define LANNER_ONLINE_FALCON_512_ROUNDOFF 7

// Algorand's deterministic Falcon-1024. It has no padded form, so a signature's length varies up to
// the size here. A seed may have any length, and a `lanner_random` changes no signature.
#define LANNER_ALGORAND_FALCON_1024 8

// For writing: compressed for Falcon, unless the key's file calls it padded, and padded otherwise.
// For verifying: either of those, whereas naming a form accepts that one alone.
#define LANNER_FORM_DEFAULT 0

// As short as possible. Falcon only.
#define LANNER_FORM_COMPRESSED 1

// Always `lanner_signature_size()` bytes.
#define LANNER_FORM_PADDED 2

// Twelve bits for each coefficient. Falcon only. Convert it before verifying.
#define LANNER_FORM_CONSTANT_TIME 3

// The bytes themselves.
#define LANNER_ENCODING_BYTES 0

// In either letter case, with or without a prefix such as `0x`.
#define LANNER_ENCODING_HEX 1

// With `+` and `/`, padded or not.
#define LANNER_ENCODING_BASE64 2

// With `-` and `_`, padded or not.
#define LANNER_ENCODING_BASE64URL 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// What a status means, as a string that is never freed.
const char *lanner_status_string(lanner_status status);

// The cause of this thread's latest failure, in UTF-8, or "" if it had none. The string holds no
// secret, and lasts until the thread exits or has another failure.
const char *lanner_last_error(void);

// Sets memory to zero in a way that the compiler cannot remove: for seeds, passwords and keys.
lanner_status lanner_wipe(void *secret, size_t len);

// The library's version, as "MAJOR.MINOR.PATCH".
const char *lanner_version(void);

// The name of the back end in use, such as "avx2", or NULL if `LANNER_BACKEND` is unusable.
const char *lanner_backend(void);

// The scheme's name, such as "falcon-512", or NULL if there is no such scheme.
const char *lanner_scheme_name(lanner_scheme scheme);

// Finds a scheme by its name, in any letter case. The length counts no terminator.
lanner_status lanner_scheme_from_name(const char *name, size_t name_len, lanner_scheme *scheme);

// The scheme's degree, 512 or 1024. This and the sizes below are zero if there is no such scheme.
size_t lanner_degree(lanner_scheme scheme);

// Bytes in a raw public key.
size_t lanner_public_key_size(lanner_scheme scheme);

// Bytes in a raw private key.
size_t lanner_private_key_size(lanner_scheme scheme);

// Bytes in a padded signature, and the capacity that signing needs in any form but constant-time.
size_t lanner_signature_size(lanner_scheme scheme);

// The capacity that signing in a form needs, or zero if the scheme has no such form.
size_t lanner_form_size(lanner_scheme scheme, lanner_form form);

// Bytes in the longest signature that can verify. Other libraries' compressed Falcon signatures
// may be longer than the padded form.
size_t lanner_max_signature_size(lanner_scheme scheme);

// Makes a key pair of `lanner_public_key_size()` and `lanner_private_key_size()` bytes, from the
// operating system's randomness. An online scheme's tokens get one use.
LANNER_MUST_USE
lanner_status lanner_keygen(lanner_scheme scheme,
                            uint8_t *public_key,
                            size_t public_key_capacity,
                            uint8_t *private_key,
                            size_t private_key_capacity);

// `lanner_keygen()` from a secret seed of `LANNER_SEED_SIZE` bytes. A seed gives the same key on
// every platform and in every release, and unrelated keys for different schemes.
LANNER_MUST_USE
lanner_status lanner_keygen_from_seed(lanner_scheme scheme,
                                      const uint8_t *seed,
                                      size_t seed_len,
                                      uint8_t *public_key,
                                      size_t public_key_capacity,
                                      uint8_t *private_key,
                                      size_t private_key_capacity);

// Signs one message. To sign several, a `lanner_signer` is faster.
LANNER_MUST_USE
lanner_status lanner_sign(lanner_scheme scheme,
                          lanner_form form,
                          const uint8_t *private_key,
                          size_t private_key_len,
                          const uint8_t *message,
                          size_t message_len,
                          uint8_t *signature,
                          size_t signature_capacity,
                          size_t *signature_len);

// Verifies one signature. Only `LANNER_OK` accepts it.
LANNER_MUST_USE
lanner_status lanner_verify(lanner_scheme scheme,
                            lanner_form form,
                            const uint8_t *public_key,
                            size_t public_key_len,
                            const uint8_t *message,
                            size_t message_len,
                            const uint8_t *signature,
                            size_t signature_len);

// Signs a message and joins the two, as PQClean's `crypto_sign` does: in the NIST submission's
// layout for the compressed form, and with the signature in front for the padded one. It needs a
// capacity of `message_len + lanner_signature_size()`, and 2 more for the compressed form.
LANNER_MUST_USE
lanner_status lanner_sign_attached(lanner_scheme scheme,
                                   lanner_form form,
                                   const uint8_t *private_key,
                                   size_t private_key_len,
                                   const uint8_t *message,
                                   size_t message_len,
                                   uint8_t *signed_message,
                                   size_t signed_message_capacity,
                                   size_t *signed_message_len);

// Verifies what `lanner_sign_attached()` wrote in the same form, and only then writes the
// message. A capacity of `signed_message_len` is always enough.
LANNER_MUST_USE
lanner_status lanner_open_attached(lanner_scheme scheme,
                                   lanner_form form,
                                   const uint8_t *public_key,
                                   size_t public_key_len,
                                   const uint8_t *signed_message,
                                   size_t signed_message_len,
                                   uint8_t *message,
                                   size_t message_capacity,
                                   size_t *message_len);

// Makes a key. `uses` is 1, or for an online scheme the uses of each token, up to 8; security
// falls with every use.
LANNER_MUST_USE
lanner_status lanner_signer_generate(lanner_scheme scheme,
                                     uint32_t uses,
                                     const struct lanner_random *random,
                                     struct lanner_signer **signer);

// `lanner_signer_generate()` from a seed. With one use it gives `lanner_keygen_from_seed()`'s key.
LANNER_MUST_USE
lanner_status lanner_signer_from_seed(lanner_scheme scheme,
                                      uint32_t uses,
                                      const uint8_t *seed,
                                      size_t seed_len,
                                      struct lanner_signer **signer);

// Reads a raw private key.
LANNER_MUST_USE
lanner_status lanner_signer_from_bytes(lanner_scheme scheme,
                                       const uint8_t *private_key,
                                       size_t private_key_len,
                                       struct lanner_signer **signer);

// Writes the raw private key. For the public key, see `lanner_verifier_from_signer()`.
LANNER_MUST_USE
lanner_status lanner_signer_to_bytes(const struct lanner_signer *signer,
                                     uint8_t *private_key,
                                     size_t private_key_capacity,
                                     size_t *private_key_len);

// The key's scheme, or zero for NULL.
lanner_scheme lanner_signer_scheme(const struct lanner_signer *signer);

// Signs a message. A random source that repeats does not endanger the key.
LANNER_MUST_USE
lanner_status lanner_signer_sign(const struct lanner_signer *signer,
                                 lanner_form form,
                                 const struct lanner_random *random,
                                 const uint8_t *message,
                                 size_t message_len,
                                 uint8_t *signature,
                                 size_t signature_capacity,
                                 size_t *signature_len);

// Frees a signer. Its key is wiped once the streams, presignatures and pools made from it are
// freed too.
void lanner_signer_free(struct lanner_signer *signer);

// Reads a raw public key.
LANNER_MUST_USE
lanner_status lanner_verifier_from_bytes(lanner_scheme scheme,
                                         const uint8_t *public_key,
                                         size_t public_key_len,
                                         struct lanner_verifier **verifier);

// The public key of a private key.
LANNER_MUST_USE
lanner_status lanner_verifier_from_signer(const struct lanner_signer *signer,
                                          struct lanner_verifier **verifier);

// Writes the raw public key.
LANNER_MUST_USE
lanner_status lanner_verifier_to_bytes(const struct lanner_verifier *verifier,
                                       uint8_t *public_key,
                                       size_t public_key_capacity,
                                       size_t *public_key_len);

// The key's scheme, or zero for NULL.
lanner_scheme lanner_verifier_scheme(const struct lanner_verifier *verifier);

// The uses of each token for an online scheme, 1 for the others, or zero for NULL.
uint32_t lanner_verifier_uses(const struct lanner_verifier *verifier);

// Verifies a signature. Only `LANNER_OK` accepts it.
LANNER_MUST_USE
lanner_status lanner_verifier_verify(const struct lanner_verifier *verifier,
                                     lanner_form form,
                                     const uint8_t *message,
                                     size_t message_len,
                                     const uint8_t *signature,
                                     size_t signature_len);

// Frees a verifier.
void lanner_verifier_free(struct lanner_verifier *verifier);

// Starts a signature.
LANNER_MUST_USE
lanner_status lanner_sign_stream_new(const struct lanner_signer *signer,
                                     const struct lanner_random *random,
                                     struct lanner_sign_stream **stream);

// Takes the next piece of the message. A bad pointer or length ends the stream.
LANNER_MUST_USE
lanner_status lanner_sign_stream_update(struct lanner_sign_stream *stream,
                                        const uint8_t *piece,
                                        size_t piece_len);

// Writes the signature and ends the stream, which must still be freed. After a bad argument or a
// short buffer, it may be called again.
LANNER_MUST_USE
lanner_status lanner_sign_stream_finish(struct lanner_sign_stream *stream,
                                        lanner_form form,
                                        uint8_t *signature,
                                        size_t signature_capacity,
                                        size_t *signature_len);

// Frees a stream, finished or not.
void lanner_sign_stream_free(struct lanner_sign_stream *stream);

// Starts a verification, with its own copy of the signature. One that is wrong whatever the
// message may be refused here, with `LANNER_ERR_INVALID_SIGNATURE`.
LANNER_MUST_USE
lanner_status lanner_verify_stream_new(const struct lanner_verifier *verifier,
                                       const uint8_t *signature,
                                       size_t signature_len,
                                       struct lanner_verify_stream **stream);

// Takes the next piece of the message. A bad pointer or length ends the stream.
LANNER_MUST_USE
lanner_status lanner_verify_stream_update(struct lanner_verify_stream *stream,
                                          const uint8_t *piece,
                                          size_t piece_len);

// Gives the verdict and ends the stream, which must still be freed. Only `LANNER_OK` accepts the
// signature. After a bad form, it may be called again.
LANNER_MUST_USE
lanner_status lanner_verify_stream_finish(struct lanner_verify_stream *stream,
                                          lanner_form form);

// Frees a stream, finished or not.
void lanner_verify_stream_free(struct lanner_verify_stream *stream);

// Makes `count` key pairs, and writes the public keys end to end, and the private keys likewise.
//
// In each batch function, `threads` is the most to use, the caller's included; zero means one for
// each core. The others are started on first use and live as long as the process.
LANNER_MUST_USE
lanner_status lanner_keygen_batch(lanner_scheme scheme,
                                  size_t count,
                                  size_t threads,
                                  uint8_t *public_keys,
                                  size_t public_keys_capacity,
                                  uint8_t *private_keys,
                                  size_t private_keys_capacity);

// Signs `count` messages. Signature i starts at `i * lanner_form_size()` in `signatures`,
// and has the length `signature_lens[i]`.
LANNER_MUST_USE
lanner_status lanner_sign_batch(const struct lanner_signer *signer,
                                lanner_form form,
                                const struct lanner_random *random,
                                const struct lanner_bytes *messages,
                                size_t count,
                                size_t threads,
                                uint8_t *signatures,
                                size_t signatures_capacity,
                                size_t *signature_lens,
                                size_t signature_lens_capacity);

// Verifies `count` items, of any schemes, keys and lengths. It returns `LANNER_OK` if every item
// is valid, and `LANNER_ERR_INVALID_SIGNATURE` if any is not. In those two cases alone,
// `verdicts[i]` is the status that verifying item i by itself would give.
LANNER_MUST_USE
lanner_status lanner_verify_batch(const struct lanner_batch_item *items,
                                  size_t count,
                                  size_t threads,
                                  lanner_status *verdicts,
                                  size_t verdicts_capacity);

// `lanner_verify_batch()` for a ledger's items. It takes signatures of `form` alone, unless that
// is `LANNER_FORM_DEFAULT`. Keys and signatures are written in `encoding`, and messages in
// `message_encoding`; an item with a field that is not gets `LANNER_ERR_INVALID_ARGUMENT`.
LANNER_MUST_USE
lanner_status lanner_verify_batch_as(lanner_form form,
                                     lanner_encoding encoding,
                                     lanner_encoding message_encoding,
                                     const struct lanner_batch_item *items,
                                     size_t count,
                                     size_t threads,
                                     lanner_status *verdicts,
                                     size_t verdicts_capacity);

// Writes a signature of any form in the given one. It checks the encoding, not the signature.
LANNER_MUST_USE
lanner_status lanner_signature_convert(lanner_scheme scheme,
                                       lanner_form form,
                                       const uint8_t *signature,
                                       size_t signature_len,
                                       uint8_t *converted,
                                       size_t converted_capacity,
                                       size_t *converted_len);

// Writes the detached signature in what another library made of one: a NIST signed message, plain
// or padded, a signature padded to a wrong length, or one with falcon-rust's header byte. A
// well-formed signature is written as it is. It checks the encoding, not the signature.
LANNER_MUST_USE
lanner_status lanner_signature_repair(lanner_scheme scheme,
                                      const uint8_t *bytes,
                                      size_t bytes_len,
                                      uint8_t *signature,
                                      size_t signature_capacity,
                                      size_t *signature_len);

// Writes the `lanner_degree()` coefficients that a signature sends, constant term first: s2 in
// Falcon, s1 in SOLMAE, and those of the few-time signature in an online scheme.
LANNER_MUST_USE
lanner_status lanner_signature_coefficients(lanner_scheme scheme,
                                            const uint8_t *signature,
                                            size_t signature_len,
                                            int16_t *coefficients,
                                            size_t coefficients_capacity);

// Writes the `lanner_degree()` coefficients of the public key h, from 0 to 12288.
LANNER_MUST_USE
lanner_status lanner_verifier_coefficients(const struct lanner_verifier *verifier,
                                           int16_t *coefficients,
                                           size_t coefficients_capacity);

// Writes f, g, F and G end to end: `4 * lanner_degree()` coefficients, as secret as the key.
LANNER_MUST_USE
lanner_status lanner_signer_coefficients(const struct lanner_signer *signer,
                                         int16_t *coefficients,
                                         size_t coefficients_capacity);

// Reads a private key from a file's content: PKCS#8 in PEM or DER, encrypted or not, or raw bytes.
// DER and raw bytes may be written in hex or base64.
// `scheme` is the one to insist on, or `LANNER_ANY_SCHEME`; a raw key needs it named. An empty
// password is none.
LANNER_MUST_USE
lanner_status lanner_signer_decode(lanner_scheme scheme,
                                   const uint8_t *file,
                                   size_t file_len,
                                   const char *password,
                                   size_t password_len,
                                   struct lanner_signer **signer);

// `lanner_signer_decode()` for the file at a path, whose length counts no terminator.
LANNER_MUST_USE
lanner_status lanner_signer_load(lanner_scheme scheme,
                                 const char *path,
                                 size_t path_len,
                                 const char *password,
                                 size_t password_len,
                                 struct lanner_signer **signer);

// Writes a private key as PKCS#8, with no terminator. With no flags it is encrypted, in PEM.
LANNER_MUST_USE
lanner_status lanner_signer_encode(const struct lanner_signer *signer,
                                   uint32_t flags,
                                   const char *password,
                                   size_t password_len,
                                   uint8_t *file,
                                   size_t file_capacity,
                                   size_t *file_len);

// `lanner_signer_encode()` to a path: in full or not at all, and readable by its owner alone.
LANNER_MUST_USE
lanner_status lanner_signer_save(const struct lanner_signer *signer,
                                 uint32_t flags,
                                 const char *path,
                                 size_t path_len,
                                 const char *password,
                                 size_t password_len);

// Reads a public key from a file's content: a SubjectPublicKeyInfo or a certificate (which is not
// checked) in PEM or DER, or raw bytes. `scheme` is as in `lanner_signer_decode()`.
LANNER_MUST_USE
lanner_status lanner_verifier_decode(lanner_scheme scheme,
                                     const uint8_t *file,
                                     size_t file_len,
                                     struct lanner_verifier **verifier);

// `lanner_verifier_decode()` for the file at a path.
LANNER_MUST_USE
lanner_status lanner_verifier_load(lanner_scheme scheme,
                                   const char *path,
                                   size_t path_len,
                                   struct lanner_verifier **verifier);

// Writes a public key as a SubjectPublicKeyInfo, with no terminator. With no flags it is in PEM.
LANNER_MUST_USE
lanner_status lanner_verifier_encode(const struct lanner_verifier *verifier,
                                     uint32_t flags,
                                     uint8_t *file,
                                     size_t file_capacity,
                                     size_t *file_len);

// `lanner_verifier_encode()` to a path, in full or not at all.
LANNER_MUST_USE
lanner_status lanner_verifier_save(const struct lanner_verifier *verifier,
                                   uint32_t flags,
                                   const char *path,
                                   size_t path_len);

// Writes the signature in the content of a signature file: binary, hex, base64 or armored.
// Verify it next.
LANNER_MUST_USE
lanner_status lanner_signature_decode(const uint8_t *file,
                                      size_t file_len,
                                      uint8_t *signature,
                                      size_t signature_capacity,
                                      size_t *signature_len);

// Writes the seed in the content of a seed file: binary, hex or base64. It refuses 32 printable
// characters, which are a passphrase or half of a seed in hex. The caller wipes the seed.
LANNER_MUST_USE
lanner_status lanner_seed_decode(const uint8_t *file,
                                 size_t file_len,
                                 uint8_t *seed,
                                 size_t seed_capacity,
                                 size_t *seed_len);

// Does the work that needs no message and is safe to copy. For an online scheme that is a few-time
// key with its certificate and tree; for Falcon and SOLMAE, only the salt.
LANNER_MUST_USE
lanner_status lanner_presignature_new(const struct lanner_signer *signer,
                                      const struct lanner_random *random,
                                      struct lanner_presignature **presignature);

// Does all the work that needs no message, for the least latency: it draws the sampler's random
// values, or a token's masks. The operating system's randomness is mixed into any source.
//
// Calling this is a promise that this memory is never resumed twice, as a snapshot or clone of a
// virtual machine or container would do. Draws that serve two messages leak the key.
LANNER_MUST_USE
lanner_status lanner_presignature_new_no_snapshots(const struct lanner_signer *signer,
                                                   const struct lanner_random *random,
                                                   struct lanner_presignature **presignature);

// Tells how many more signatures it can make.
LANNER_MUST_USE
lanner_status lanner_presignature_uses_left(const struct lanner_presignature *presignature,
                                            size_t *uses_left);

// Spends one use on a message. A bad argument or a short buffer spends nothing.
LANNER_MUST_USE
lanner_status lanner_presignature_sign(struct lanner_presignature *presignature,
                                       lanner_form form,
                                       const uint8_t *message,
                                       size_t message_len,
                                       uint8_t *signature,
                                       size_t signature_capacity,
                                       size_t *signature_len);

// Spends one use on a message that arrives in pieces.
LANNER_MUST_USE
lanner_status lanner_presignature_stream(struct lanner_presignature *presignature,
                                         struct lanner_sign_stream **stream);

// Wipes and frees a presignature or token, spent or not.
void lanner_presignature_free(struct lanner_presignature *presignature);

// Starts preparing `capacity` signatures, from 1 to 65536, rounded up to whole tokens, as
// `lanner_presignature_new()` does.
LANNER_MUST_USE
lanner_status lanner_pool_new(const struct lanner_signer *signer,
                              size_t capacity,
                              struct lanner_pool **pool);

// The same, as `lanner_presignature_new_no_snapshots()` does, and with the same promise: one clone
// of a machine with a large pool leaks the key.
LANNER_MUST_USE
lanner_status lanner_pool_new_no_snapshots(const struct lanner_signer *signer,
                                           size_t capacity,
                                           struct lanner_pool **pool);

// How many signatures are prepared now, or zero for NULL.
size_t lanner_pool_ready(const struct lanner_pool *pool);

// Signs a message with the next prepared signature.
LANNER_MUST_USE
lanner_status lanner_pool_sign(const struct lanner_pool *pool,
                               lanner_form form,
                               const uint8_t *message,
                               size_t message_len,
                               uint8_t *signature,
                               size_t signature_capacity,
                               size_t *signature_len);

// Stops the background thread, wipes the stock and frees the pool.
void lanner_pool_free(struct lanner_pool *pool);

// The key of a native Algorand account, from its 25 words. The length counts no terminator. A bad
// mnemonic gives `LANNER_ERR_INVALID_PRIVATE_KEY`, and `lanner_last_error()` names a wrong word
// by its position alone.
LANNER_MUST_USE
lanner_status lanner_algorand_signer_from_mnemonic(const char *words,
                                                   size_t words_len,
                                                   struct lanner_signer **signer);

// Writes the address of a key's native account as text, in `LANNER_ALGORAND_ADDRESS_SIZE` bytes
// with the terminator, and the address salt that a signed transaction carries.
LANNER_MUST_USE
lanner_status lanner_algorand_address(const struct lanner_verifier *verifier,
                                      char *address,
                                      size_t address_capacity,
                                      uint8_t *address_salt);

// Reads a signature's salt version. Signers write 0, and state proofs insist on it. Verifying
// takes any.
LANNER_MUST_USE
lanner_status lanner_algorand_salt_version(const uint8_t *signature,
                                           size_t signature_len,
                                           uint8_t *version);

// Writes an Algorand signature as one of `LANNER_FALCON_1024` in the same form, 39 bytes longer.
LANNER_MUST_USE
lanner_status lanner_algorand_to_falcon(const uint8_t *signature,
                                        size_t signature_len,
                                        uint8_t *converted,
                                        size_t converted_capacity,
                                        size_t *converted_len);

// The reverse of `lanner_algorand_to_falcon()`. It fails unless the salt is one of Algorand's.
LANNER_MUST_USE
lanner_status lanner_algorand_from_falcon(const uint8_t *signature,
                                          size_t signature_len,
                                          uint8_t *converted,
                                          size_t converted_capacity,
                                          size_t *converted_len);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LANNER_H */

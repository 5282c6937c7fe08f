// Private keys of a scheme chosen at run time. Include <lanner.hpp>.
//
// Whatever signs takes room for a padded signature and returns the length written. It writes the
// padded form unless asked for another, so an array of `signature_size` bytes is the signature. The
// constant-time form takes more room, which `lanner_form_size` gives.
// Algorand's scheme alone has no padded form, and writes the compressed one.

#ifndef LANNER_SIGNER_HPP
#define LANNER_SIGNER_HPP

#include "verifier.hpp"

#include <optional>

namespace lanner {

namespace detail {

/// The form that signing writes unless asked for another.
constexpr form usual_form(scheme id) noexcept {
    return id == scheme::algorand_falcon_1024 ? form::compressed : form::padded;
}

/// Owns a handle that signs, and knows the usual form of the key behind it.
template <class T, void (*Free)(T *)>
class signing_owner : public owner<T, Free> {
public:
    /// Takes over a handle from the C interface.
    explicit signing_owner(T *handle, form usual = form::padded) noexcept
        : owner<T, Free>(handle), usual_(usual) {}

protected:
    [[nodiscard]] form usual() const noexcept { return usual_; }

private:
    form usual_;
};

/// `make`, for a `signing_owner`.
template <class Owner, class Function, class... Arguments>
Owner make_signing(form usual, Function function, Arguments... arguments) {
    typename Owner::native_handle_type handle = nullptr;
    check(function(arguments..., &handle));
    return Owner(handle, usual);
}

} // namespace detail

/// A signature in progress, in constant memory. It serves one thread at a time.
class sign_stream : public detail::signing_owner<lanner_sign_stream, lanner_sign_stream_free> {
public:
    using signing_owner::signing_owner;

    sign_stream &update(bytes piece) {
        detail::check(lanner_sign_stream_update(native_handle(), piece.data(), piece.size()));
        return *this;
    }

    std::size_t finish(mutable_bytes signature, std::optional<form> as = {}) {
        return detail::write(signature, lanner_sign_stream_finish, native_handle(),
                             detail::raw(as.value_or(usual())));
    }
};

/// The caller's promise that this memory is never resumed twice, as a snapshot or clone of a
/// virtual machine or container would do. It buys the least latency; broken, it leaks the key.
struct no_snapshots_t {
    explicit no_snapshots_t() = default;
};
inline constexpr no_snapshots_t no_snapshots{};

/// Work done ahead of a message: a presignature or a token. See `lanner_presignature`.
class presignature : public detail::signing_owner<lanner_presignature, lanner_presignature_free> {
public:
    using signing_owner::signing_owner;

    /// Spends one use. When none is left, it throws `LANNER_ERR_EXHAUSTED`.
    std::size_t sign(bytes message, mutable_bytes signature, std::optional<form> as = {}) {
        return detail::write(signature, lanner_presignature_sign, native_handle(),
                             detail::raw(as.value_or(usual())), message.data(), message.size());
    }

    /// Spends one use on a message that arrives in pieces.
    [[nodiscard]] sign_stream stream() {
        return detail::make_signing<sign_stream>(usual(), lanner_presignature_stream,
                                                 native_handle());
    }

    [[nodiscard]] std::size_t uses_left() const {
        std::size_t uses = 0;
        detail::check(lanner_presignature_uses_left(native_handle(), &uses));
        return uses;
    }
};

/// Writes the seed in the content of a file, binary, hex or base64, and returns its length. The
/// caller wipes it.
inline std::size_t decode_seed_file(bytes file, mutable_bytes seed) {
    return detail::write(seed, lanner_seed_decode, file.data(), file.size());
}

/// A private key, checked and prepared for signing many messages. Threads may share it.
class signer : public detail::owner<lanner_signer, lanner_signer_free> {
public:
    using owner::owner;

    signer(lanner::scheme id, bytes private_key)
        : signer(detail::make<signer>(lanner_signer_from_bytes, detail::raw(id), private_key.data(),
                                      private_key.size())) {}

    /// `uses` is 1, or for an online scheme the uses of each token, up to 8.
    [[nodiscard]] static signer generate(lanner::scheme id, std::uint32_t uses = 1,
                                         random_source random = {}) {
        return random.lend([&](const lanner_random *source) {
            return detail::make<signer>(lanner_signer_generate, detail::raw(id), uses, source);
        });
    }

    /// The key of a secret seed of 32 bytes, the same everywhere and in every release.
    [[nodiscard]] static signer from_seed(lanner::scheme id, bytes seed, std::uint32_t uses = 1) {
        return detail::make<signer>(lanner_signer_from_seed, detail::raw(id), uses, seed.data(),
                                    seed.size());
    }

    /// Reads the content of a key file.
    [[nodiscard]] static signer decode(bytes file, std::string_view password = {},
                                       lanner::scheme id = lanner::scheme::any) {
        return detail::make<signer>(lanner_signer_decode, detail::raw(id), file.data(), file.size(),
                                    password.data(), password.size());
    }

    [[nodiscard]] static signer load(std::string_view path, std::string_view password = {},
                                     lanner::scheme id = lanner::scheme::any) {
        return detail::make<signer>(lanner_signer_load, detail::raw(id), path.data(), path.size(),
                                    password.data(), password.size());
    }

    std::size_t sign(bytes message, mutable_bytes signature, std::optional<form> as = {},
                     random_source random = {}) const {
        return random.lend([&](const lanner_random *source) {
            return detail::write(signature, lanner_signer_sign, native_handle(),
                                 detail::raw(as.value_or(usual())), source, message.data(),
                                 message.size());
        });
    }

    std::size_t sign(bytes message, mutable_bytes signature, random_source random) const {
        return sign(message, signature, usual(), random);
    }

    /// Writes the messages' signatures `signature_size` apart, and returns their lengths. `threads`
    /// is the most to use; zero means one for each core.
    std::vector<std::size_t> sign_batch(std::span<const bytes> messages, mutable_bytes signatures,
                                        std::size_t threads = 0, random_source random = {}) const {
        std::vector<lanner_bytes> raw;
        raw.reserve(messages.size());
        for (const bytes message : messages) {
            raw.push_back({message.data(), message.size()});
        }
        std::vector<std::size_t> lens(messages.size());
        random.lend([&](const lanner_random *source) {
            detail::check(lanner_sign_batch(native_handle(), detail::raw(usual()), source,
                                            raw.data(), raw.size(), threads, signatures.data(),
                                            signatures.size(), lens.data(), lens.size()));
        });
        return lens;
    }

    /// Starts signing a message that arrives in pieces.
    [[nodiscard]] sign_stream stream(random_source random = {}) const {
        return random.lend([&](const lanner_random *source) {
            return detail::make_signing<sign_stream>(usual(), lanner_sign_stream_new,
                                                     native_handle(), source);
        });
    }

    /// Does the work that needs no message and is safe to copy.
    [[nodiscard]] presignature presign(random_source random = {}) const {
        return random.lend([&](const lanner_random *source) {
            return detail::make_signing<presignature>(usual(), lanner_presignature_new,
                                                      native_handle(), source);
        });
    }

    /// Does all the work that needs no message: it draws the sampler's values, or a token's masks.
    [[nodiscard]] presignature presign(no_snapshots_t /*promise*/,
                                       random_source random = {}) const {
        return random.lend([&](const lanner_random *source) {
            return detail::make_signing<presignature>(usual(), lanner_presignature_new_no_snapshots,
                                                      native_handle(), source);
        });
    }

    [[nodiscard]] verifier public_key() const {
        return detail::make<verifier>(lanner_verifier_from_signer, native_handle());
    }

    [[nodiscard]] lanner::scheme scheme() const noexcept {
        return lanner::scheme{lanner_signer_scheme(native_handle())};
    }

    /// Writes the raw private key, which the caller wipes, and returns its length.
    std::size_t to_bytes(mutable_bytes private_key) const {
        return detail::write(private_key, lanner_signer_to_bytes, native_handle());
    }

    /// The content of a key file. `flags` are the `LANNER_FILE_` ones: an empty password needs
    /// `LANNER_FILE_UNENCRYPTED`, and then the caller wipes the result.
    [[nodiscard]] std::vector<std::uint8_t> encode(std::string_view password,
                                                   std::uint32_t flags = 0) const {
        return detail::collect(LANNER_MAX_KEY_FILE_SIZE, lanner_signer_encode, native_handle(),
                               flags, password.data(), password.size());
    }

    void save(std::string_view path, std::string_view password, std::uint32_t flags = 0) const {
        detail::check(lanner_signer_save(native_handle(), flags, path.data(), path.size(),
                                         password.data(), password.size()));
    }

private:
    [[nodiscard]] form usual() const noexcept { return detail::usual_form(scheme()); }
};

/// Presignatures or tokens that a background thread keeps in stock. Threads may share it.
class pool : public detail::signing_owner<lanner_pool, lanner_pool_free> {
public:
    using signing_owner::signing_owner;

    pool(const signer &key, std::size_t capacity)
        : pool(detail::make_signing<pool>(detail::usual_form(key.scheme()), lanner_pool_new,
                                          key.native_handle(), capacity)) {}

    pool(const signer &key, std::size_t capacity, no_snapshots_t /*promise*/)
        : pool(detail::make_signing<pool>(detail::usual_form(key.scheme()),
                                          lanner_pool_new_no_snapshots, key.native_handle(),
                                          capacity)) {}

    std::size_t sign(bytes message, mutable_bytes signature, std::optional<form> as = {}) const {
        return detail::write(signature, lanner_pool_sign, native_handle(),
                             detail::raw(as.value_or(usual())), message.data(), message.size());
    }

    /// How many signatures are prepared now.
    [[nodiscard]] std::size_t ready() const noexcept { return lanner_pool_ready(native_handle()); }
};

} // namespace lanner

#endif

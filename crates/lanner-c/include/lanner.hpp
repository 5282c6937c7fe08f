// Lanner for C++20: Falcon, SOLMAE and online/offline Falcon signatures, header-only over lanner.h.
//
//     using falcon = lanner::falcon<512>;
//     falcon::public_key pk;
//     falcon::private_key sk;
//     falcon::signature sig;
//     falcon::keygen(pk, sk);
//     falcon::sign(sk, message, sig);
//     bool genuine = falcon::verify(pk, message, sig);
//
// A signature that does not verify gives `false`. Every other failure throws `lanner::error`.

#ifndef LANNER_HPP
#define LANNER_HPP

#include "lanner/algorand.hpp"
#include "lanner/signer.hpp"

#include <array>
#include <utility>

namespace lanner {

/// A private key's polynomials, constant term first: fG - gF = 12289 modulo x^Degree + 1. They are
/// as secret as the key, so they are wiped when destroyed and cannot be copied.
template <std::size_t Degree>
class basis {
public:
    using polynomial = std::span<const std::int16_t, Degree>;

    basis(const basis &) = delete;
    basis &operator=(const basis &) = delete;
    ~basis() { wipe(std::as_writable_bytes(std::span(values_))); }

    [[nodiscard]] polynomial f() const noexcept { return part(0); }
    [[nodiscard]] polynomial g() const noexcept { return part(1); }
    [[nodiscard]] polynomial F() const noexcept { return part(2); }
    [[nodiscard]] polynomial G() const noexcept { return part(3); }

private:
    template <scheme, std::size_t, std::size_t, std::size_t, std::size_t>
    friend struct basic_scheme;

    explicit basis(const signer &key) {
        detail::check(
            lanner_signer_coefficients(key.native_handle(), values_.data(), values_.size()));
    }

    [[nodiscard]] polynomial part(std::size_t index) const noexcept {
        return polynomial(&values_[index * Degree], Degree);
    }

    std::array<std::int16_t, 4 * Degree> values_{};
};

/// A scheme fixed at compile time. Use it through `falcon`, `solmae` and `online_falcon` below.
template <scheme Id, std::size_t Degree, std::size_t PublicKeySize, std::size_t PrivateKeySize,
          std::size_t SignatureSize>
struct basic_scheme {
    static constexpr scheme id = Id;
    static constexpr std::size_t degree = Degree;
    static constexpr std::size_t public_key_size = PublicKeySize;
    static constexpr std::size_t private_key_size = PrivateKeySize;
    /// Of the padded form, or else of the longest compressed one.
    static constexpr std::size_t signature_size = SignatureSize;
    static constexpr std::size_t seed_size = LANNER_SEED_SIZE;

    using public_key = std::array<std::uint8_t, public_key_size>;
    /// Give it to `lanner::wipe` when done.
    using private_key = std::array<std::uint8_t, private_key_size>;
    using signature = std::array<std::uint8_t, signature_size>;
    /// Coefficients, constant term first.
    using polynomial = std::array<std::int16_t, degree>;

    /// A `lanner::verifier` that is of this scheme.
    class verifier : public lanner::verifier {
    public:
        explicit verifier(bytes key) : lanner::verifier(Id, key) {}

        /// Throws if the key is of another scheme.
        // NOLINTNEXTLINE(misc-explicit-constructor): it narrows a key, so that `=` works.
        verifier(lanner::verifier &&key)
            : lanner::verifier(of_this_scheme(std::move(key), LANNER_ERR_INVALID_PUBLIC_KEY)) {}

        [[nodiscard]] static verifier decode(bytes file) {
            return lanner::verifier::decode(file, Id);
        }
        [[nodiscard]] static verifier load(std::string_view path) {
            return lanner::verifier::load(path, Id);
        }
    };

    /// A `lanner::signer` that is of this scheme.
    class signer : public lanner::signer {
    public:
        explicit signer(bytes key) : lanner::signer(Id, key) {}

        /// Throws if the key is of another scheme.
        // NOLINTNEXTLINE(misc-explicit-constructor): it narrows a key, so that `=` works.
        signer(lanner::signer &&key)
            : lanner::signer(of_this_scheme(std::move(key), LANNER_ERR_INVALID_PRIVATE_KEY)) {}

        [[nodiscard]] static signer generate(std::uint32_t uses = 1, random_source random = {}) {
            return lanner::signer::generate(Id, uses, random);
        }

        [[nodiscard]] static signer from_seed(bytes seed, std::uint32_t uses = 1) {
            return lanner::signer::from_seed(Id, seed, uses);
        }

        [[nodiscard]] static signer decode(bytes file, std::string_view password = {}) {
            return lanner::signer::decode(file, password, Id);
        }

        [[nodiscard]] static signer load(std::string_view path, std::string_view password = {}) {
            return lanner::signer::load(path, password, Id);
        }
    };

    static void keygen(mutable_bytes pk, mutable_bytes sk) {
        detail::check(lanner_keygen(detail::raw(Id), pk.data(), pk.size(), sk.data(), sk.size()));
    }

    static void keygen(mutable_bytes pk, mutable_bytes sk, random_source random) {
        const signer key = signer::generate(1, random);
        detail::write(pk, lanner_verifier_to_bytes, key.public_key().native_handle());
        key.to_bytes(sk);
    }

    /// The key of a secret seed, the same everywhere and in every release.
    static void keygen_from_seed(bytes seed, mutable_bytes pk, mutable_bytes sk) {
        detail::check(lanner_keygen_from_seed(detail::raw(Id), seed.data(), seed.size(), pk.data(),
                                              pk.size(), sk.data(), sk.size()));
    }

    /// Signs one message and returns the signature's length, which is `signature_size` unless
    /// another form is asked for. To sign several, a `signer` is faster.
    static std::size_t sign(bytes sk, bytes message, mutable_bytes sig,
                            form as = detail::usual_form(Id)) {
        return detail::write(sig, lanner_sign, detail::raw(Id), detail::raw(as), sk.data(),
                             sk.size(), message.data(), message.size());
    }

    static std::size_t sign(bytes sk, bytes message, mutable_bytes sig, random_source random) {
        return signer(sk).sign(message, sig, random);
    }

    /// Naming a form accepts that one alone.
    [[nodiscard]] static bool verify(bytes pk, bytes message, bytes sig, form only = form::any) {
        return detail::verdict(lanner_verify(detail::raw(Id), detail::raw(only), pk.data(),
                                             pk.size(), message.data(), message.size(), sig.data(),
                                             sig.size()));
    }

    /// h, with coefficients from 0 to 12288.
    [[nodiscard]] static polynomial decode_public_key(bytes pk) {
        polynomial h{};
        detail::check(
            lanner_verifier_coefficients(verifier(pk).native_handle(), h.data(), h.size()));
        return h;
    }

    /// f, g, F and G.
    [[nodiscard]] static basis<degree> decode_private_key(bytes sk) {
        return basis<degree>(signer(sk));
    }

    /// The half that a signature sends: s2 in Falcon, s1 in SOLMAE. Throws if it is malformed.
    [[nodiscard]] static polynomial decode_signature(bytes sig) {
        polynomial s{};
        detail::check(lanner_signature_coefficients(detail::raw(Id), sig.data(), sig.size(),
                                                    s.data(), s.size()));
        return s;
    }

private:
    template <class Key>
    static Key of_this_scheme(Key &&key, lanner_status otherwise) {
        if (key.scheme() != Id) {
            throw error(otherwise, "the key is of another scheme");
        }
        return std::forward<Key>(key);
    }
};

namespace detail {

#define LANNER_SCHEME(name, degree)                                              \
    basic_scheme<scheme{LANNER_##name}, degree, LANNER_##name##_PUBLIC_KEY_SIZE, \
                 LANNER_##name##_PRIVATE_KEY_SIZE, LANNER_##name##_SIGNATURE_SIZE>

template <std::size_t Degree>
concept supported_degree = Degree == 512 || Degree == 1024;

} // namespace detail

/// Round-3 Falcon.
template <std::size_t Degree>
    requires detail::supported_degree<Degree>
using falcon = std::conditional_t<Degree == 512, LANNER_SCHEME(FALCON_512, 512),
                                  LANNER_SCHEME(FALCON_1024, 1024)>;

/// SOLMAE, which is no standard.
template <std::size_t Degree>
    requires detail::supported_degree<Degree>
using solmae = std::conditional_t<Degree == 512, LANNER_SCHEME(SOLMAE_512, 512),
                                  LANNER_SCHEME(SOLMAE_1024, 1024)>;

/// Online/offline Falcon with few-time tokens, whose security is heuristic.
template <std::size_t Degree>
    requires detail::supported_degree<Degree>
using online_falcon = std::conditional_t<Degree == 512, LANNER_SCHEME(ONLINE_FALCON_512, 512),
                                         LANNER_SCHEME(ONLINE_FALCON_1024, 1024)>;

/// `online_falcon<512>` with the round-off preimage.
using online_falcon_512_roundoff = LANNER_SCHEME(ONLINE_FALCON_512_ROUNDOFF, 512);

/// Algorand's deterministic Falcon. It has no padded form, so keep the length that signing returns.
using algorand_falcon_1024 = LANNER_SCHEME(ALGORAND_FALCON_1024, 1024);

#undef LANNER_SCHEME

} // namespace lanner

#endif

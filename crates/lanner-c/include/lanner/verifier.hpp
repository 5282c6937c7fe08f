// Public keys of a scheme chosen at run time. Include <lanner.hpp>.

#ifndef LANNER_VERIFIER_HPP
#define LANNER_VERIFIER_HPP

#include "common.hpp"

namespace lanner {

/// A verification in progress, in constant memory. It serves one thread at a time.
class verify_stream : detail::owner<lanner_verify_stream, lanner_verify_stream_free> {
public:
    verify_stream &update(bytes piece) {
        if (!refused_) {
            detail::check(lanner_verify_stream_update(native_handle(), piece.data(), piece.size()));
        }
        return *this;
    }

    /// The verdict that `verifier::verify` would give on the whole message.
    [[nodiscard]] bool finish(form only = form::any) {
        return !refused_ &&
               detail::verdict(lanner_verify_stream_finish(native_handle(), detail::raw(only)));
    }

private:
    friend class verifier;
    verify_stream(lanner_verify_stream *stream, bool refused) : owner(stream), refused_(refused) {}

    /// The signature is wrong whatever the message.
    bool refused_;
};

/// A public key, prepared for verifying many signatures. Threads may share it.
class verifier : public detail::owner<lanner_verifier, lanner_verifier_free> {
public:
    using owner::owner;

    verifier(lanner::scheme id, bytes public_key)
        : verifier(detail::make<verifier>(lanner_verifier_from_bytes, detail::raw(id),
                                          public_key.data(), public_key.size())) {}

    /// Reads the content of a key file or certificate.
    [[nodiscard]] static verifier decode(bytes file, lanner::scheme id = lanner::scheme::any) {
        return detail::make<verifier>(lanner_verifier_decode, detail::raw(id), file.data(),
                                      file.size());
    }

    [[nodiscard]] static verifier load(std::string_view path,
                                       lanner::scheme id = lanner::scheme::any) {
        return detail::make<verifier>(lanner_verifier_load, detail::raw(id), path.data(),
                                      path.size());
    }

    [[nodiscard]] bool verify(bytes message, bytes signature, form only = form::any) const {
        return detail::verdict(lanner_verifier_verify(native_handle(), detail::raw(only),
                                                      message.data(), message.size(),
                                                      signature.data(), signature.size()));
    }

    /// Starts verifying a message that arrives in pieces.
    [[nodiscard]] verify_stream stream(bytes signature) const {
        lanner_verify_stream *stream = nullptr;
        const bool plausible = detail::verdict(
            lanner_verify_stream_new(native_handle(), signature.data(), signature.size(), &stream));
        return {stream, !plausible};
    }

    [[nodiscard]] lanner::scheme scheme() const noexcept {
        return lanner::scheme{lanner_verifier_scheme(native_handle())};
    }

    /// The uses of each token, for an online scheme; otherwise 1.
    [[nodiscard]] std::uint32_t uses() const noexcept {
        return lanner_verifier_uses(native_handle());
    }

    /// The raw public key.
    [[nodiscard]] std::vector<std::uint8_t> to_bytes() const {
        return detail::collect(LANNER_MAX_PUBLIC_KEY_SIZE, lanner_verifier_to_bytes,
                               native_handle());
    }

    /// The content of a key file. `flags` are the `LANNER_FILE_` ones.
    [[nodiscard]] std::vector<std::uint8_t> encode(std::uint32_t flags = 0) const {
        return detail::collect(LANNER_MAX_KEY_FILE_SIZE, lanner_verifier_encode, native_handle(),
                               flags);
    }

    void save(std::string_view path, std::uint32_t flags = 0) const {
        detail::check(lanner_verifier_save(native_handle(), flags, path.data(), path.size()));
    }
};

/// One signature of a batch. It refers to its key, message and signature, which must outlive it.
class batch_item {
public:
    batch_item(const verifier &key, bytes message, bytes signature) noexcept
        : item_{key.native_handle(), LANNER_ANY_SCHEME, {}, view(message), view(signature)} {}

    batch_item(const verifier &&, bytes, bytes) = delete;

    batch_item(scheme id, bytes public_key, bytes message, bytes signature) noexcept
        : item_{nullptr, detail::raw(id), view(public_key), view(message), view(signature)} {}

private:
    static lanner_bytes view(bytes data) noexcept { return {data.data(), data.size()}; }

    [[maybe_unused]] lanner_batch_item item_;
};

/// How a field of a batch's items is written.
enum class encoding : lanner_encoding {
    none = LANNER_ENCODING_BYTES,
    hex = LANNER_ENCODING_HEX,
    base64 = LANNER_ENCODING_BASE64,
    base64url = LANNER_ENCODING_BASE64URL,
};

/// How to read the items of a batch.
struct batch_rules {
    /// The one form to accept.
    form only = form::any;
    encoding keys_and_signatures = encoding::none;
    encoding messages = encoding::none;
};

/// Whether each item verifies. One with a malformed field is false, and does not stop the others.
/// `threads` is the most to use; zero means one for each core.
[[nodiscard]] inline std::vector<bool> verify_batch(std::span<const batch_item> items,
                                                    batch_rules rules, std::size_t threads = 0) {
    static_assert(std::is_standard_layout_v<batch_item> &&
                  sizeof(batch_item) == sizeof(lanner_batch_item));
    const auto *raw = reinterpret_cast<const lanner_batch_item *>(items.data());
    std::vector<lanner_status> statuses(items.size());
    const bool all = detail::verdict(lanner_verify_batch_as(
        detail::raw(rules.only), static_cast<lanner_encoding>(rules.keys_and_signatures),
        static_cast<lanner_encoding>(rules.messages), raw, items.size(), threads, statuses.data(),
        statuses.size()));
    std::vector<bool> verdicts(items.size(), all);
    for (std::size_t i = 0; !all && i < items.size(); ++i) {
        verdicts[i] = statuses[i] == LANNER_OK;
    }
    return verdicts;
}

[[nodiscard]] inline std::vector<bool> verify_batch(std::span<const batch_item> items,
                                                    std::size_t threads = 0) {
    return verify_batch(items, batch_rules{}, threads);
}

/// A signature of any form in the given one. It checks the encoding, not the signature.
[[nodiscard]] inline std::vector<std::uint8_t> convert(scheme id, bytes signature, form to) {
    return detail::collect(LANNER_MAX_SIGNATURE_SIZE, lanner_signature_convert, detail::raw(id),
                           detail::raw(to), signature.data(), signature.size());
}

/// The detached signature in what another library made of one: see `lanner_signature_repair`.
[[nodiscard]] inline std::vector<std::uint8_t> repair(scheme id, bytes signature) {
    return detail::collect(LANNER_MAX_SIGNATURE_SIZE, lanner_signature_repair, detail::raw(id),
                           signature.data(), signature.size());
}

/// The signature in the content of a file: binary, hex, base64 or armored. Verify it next.
[[nodiscard]] inline std::vector<std::uint8_t> decode_signature_file(bytes file) {
    // Decoding never lengthens a file.
    return detail::collect(file.size(), lanner_signature_decode, file.data(), file.size());
}

} // namespace lanner

#endif

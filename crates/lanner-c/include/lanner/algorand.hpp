// Algorand's native accounts, and its signatures as ordinary Falcon ones. Include <lanner.hpp>.

#ifndef LANNER_ALGORAND_HPP
#define LANNER_ALGORAND_HPP

#include "signer.hpp"

#include <array>
#include <string>

namespace lanner::algorand {

/// The key of a native account, from its 25 words. An error names a wrong word by its position.
[[nodiscard]] inline signer key_from_mnemonic(std::string_view words) {
    return detail::make<signer>(lanner_algorand_signer_from_mnemonic, words.data(), words.size());
}

/// The 58 characters of a native account's address. `salt` may receive the address salt, which a
/// signed transaction carries.
[[nodiscard]] inline std::string address(const verifier &key, std::uint8_t *salt = nullptr) {
    std::array<char, LANNER_ALGORAND_ADDRESS_SIZE> text{};
    std::uint8_t unwanted = 0;
    detail::check(lanner_algorand_address(key.native_handle(), text.data(), text.size(),
                                          salt == nullptr ? &unwanted : salt));
    return text.data();
}

/// Signers write 0, and state proofs insist on it. Verifying takes any.
[[nodiscard]] inline std::uint8_t salt_version(bytes signature) {
    std::uint8_t version = 0;
    detail::check(lanner_algorand_salt_version(signature.data(), signature.size(), &version));
    return version;
}

/// A signature as one of `falcon<1024>`, which verifies under the same raw public key.
[[nodiscard]] inline std::vector<std::uint8_t> to_falcon(bytes signature) {
    return detail::collect(LANNER_MAX_SIGNATURE_SIZE, lanner_algorand_to_falcon, signature.data(),
                           signature.size());
}

/// The reverse of `to_falcon`. It throws unless the salt is one of Algorand's.
[[nodiscard]] inline std::vector<std::uint8_t> from_falcon(bytes signature) {
    return detail::collect(LANNER_MAX_SIGNATURE_SIZE, lanner_algorand_from_falcon, signature.data(),
                           signature.size());
}

} // namespace lanner::algorand

#endif

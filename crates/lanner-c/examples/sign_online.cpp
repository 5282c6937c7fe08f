// Does the work of signing before the message arrives.

#include <lanner.hpp>

#include <iostream>

namespace {

template <class Scheme>
bool sign_online() {
    const auto signer = Scheme::signer::generate();
    lanner::presignature ahead = signer.presign();

    // Later, when the message is known:
    const auto message = lanner::bytes_of("order 17");
    typename Scheme::signature sig;
    ahead.sign(message, sig);

    std::cout << lanner::name_of(Scheme::id) << ": " << sig.size() << " bytes\n";
    return signer.public_key().verify(message, sig);
}

} // namespace

int main() {
    // A presignature gives an ordinary Falcon signature. A token signs without the long-term key,
    // and its signature is longer. Both are safe to copy. docs/online.md has a faster kind that is
    // not.
    return sign_online<lanner::falcon<512>>() && sign_online<lanner::online_falcon<512>>() ? 0 : 1;
}

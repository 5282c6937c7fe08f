// Makes a key pair, signs one message and verifies it.

#include <lanner.hpp>

#include <iostream>

int main() {
    using falcon = lanner::falcon<512>;
    const auto message = lanner::bytes_of("release 1.4");

    falcon::public_key pk;
    falcon::private_key sk;
    falcon::signature sig;
    falcon::keygen(pk, sk);
    falcon::sign(sk, message, sig);
    lanner::wipe(sk);

    if (!falcon::verify(pk, message, sig)) {
        return 1;
    }
    std::cout << "verified; h[0] = " << falcon::decode_public_key(pk)[0]
              << ", s2[0] = " << falcon::decode_signature(sig)[0] << '\n';
}

// Prepares a key once, and signs and verifies many messages with it.

#include <lanner.hpp>

#include <iostream>
#include <string>

int main() {
    using falcon = lanner::falcon<512>;
    // A stored key would come from falcon::signer::load(path, password) or falcon::signer(sk).
    const auto signer = falcon::signer::generate();
    const falcon::verifier verifier = signer.public_key();

    for (int i = 0; i < 100; ++i) {
        const std::string message = "order " + std::to_string(i);
        falcon::signature sig;
        signer.sign(lanner::bytes_of(message), sig);
        if (!verifier.verify(lanner::bytes_of(message), sig)) {
            return 1;
        }
    }
    std::cout << "verified 100 signatures\n";
}

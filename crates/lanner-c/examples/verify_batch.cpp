// Signs and verifies messages in batches, and finds the one that was altered.

#include <lanner.hpp>

#include <iostream>

int main() {
    using falcon = lanner::falcon<512>;
    const auto signer = falcon::signer::generate();
    const falcon::verifier verifier = signer.public_key();

    std::vector messages{lanner::bytes_of("pay 10"), lanner::bytes_of("pay 20"),
                         lanner::bytes_of("pay 30")};
    std::vector<std::uint8_t> sigs(messages.size() * falcon::signature_size);
    signer.sign_batch(messages, sigs);
    messages[1] = lanner::bytes_of("pay 99");

    std::vector<lanner::batch_item> items;
    for (std::size_t i = 0; i < messages.size(); ++i) {
        const auto sig =
            lanner::bytes(sigs).subspan(i * falcon::signature_size, falcon::signature_size);
        items.emplace_back(verifier, messages[i], sig);
    }
    const std::vector<bool> verdicts = lanner::verify_batch(items);
    for (const bool valid : verdicts) {
        std::cout << (valid ? "valid\n" : "invalid\n");
    }
    return verdicts == std::vector{true, false, true} ? 0 : 1;
}

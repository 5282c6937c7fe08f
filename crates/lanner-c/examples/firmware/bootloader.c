// Checks the image in the slot against the vendor's key. Key, signature and image all stay in
// flash.

#include <lanner_embedded.h>

#include "board.h"

// The raw public key, as `lanner pubkey --encoding raw` wrote it.
extern const uint8_t vendor_key[lanner_falcon512_public_key_size];
__asm__(".pushsection .rodata\n"
        "vendor_key: .incbin \"vendor.raw\"\n"
        ".popsection");

extern const struct {
    uint8_t signature[lanner_falcon512_signature_size];
    uint8_t image[IMAGE_SIZE];
} slot;

// An image in external flash would be read one page at a time, into a buffer.
enum { page_size = 256 };

static lanner_status check_slot(void) {
    lanner_verification verification = {0};
    lanner_status status = lanner_falcon512_verify_start(
        &verification, vendor_key, sizeof vendor_key, slot.signature, sizeof slot.signature);
    for (size_t at = 0; status == LANNER_OK && at < sizeof slot.image; at += page_size) {
        status = lanner_verification_update(&verification, &slot.image[at], page_size);
    }
    return status == LANNER_OK ? lanner_verification_finish(&verification) : status;
}

int main(void) {
    if (check_slot() != LANNER_OK) {
        board_print("image refused\n");
        return 1;
    }
    // A real bootloader would now start the image.
    board_print("image accepted\n");
    return 0;
}

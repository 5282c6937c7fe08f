# A bootloader for a Cortex-M4 that checks a signed image, on QEMU's mps2-an386 board.
#
#   make          builds it, with a new key, and signs an image
#   make check    sees that it accepts that image, and refuses a changed one
#
# It needs arm-none-eabi-gcc, the `lanner` command and `rustup target add thumbv7em-none-eabihf`.

ROOT := ../../../..
BUILD ?= $(ROOT)/build/firmware
CARGO_TARGET_DIR ?= $(ROOT)/target
LANNER ?= lanner

TARGET := thumbv7em-none-eabihf
LIBRARY := $(CARGO_TARGET_DIR)/$(TARGET)/firmware/liblanner_c.a
CC := arm-none-eabi-gcc
CFLAGS := -mcpu=cortex-m4 -mfloat-abi=hard -Os -std=c11 -Wall -Wextra -Werror -I../../include
LDFLAGS := -T board.ld -nostartfiles --specs=nano.specs -Wl,--gc-sections,-z,noexecstack
QEMU := qemu-system-arm -machine mps2-an386 -display none -monitor none -serial none -nic none \
  -semihosting-config enable=on,target=native

# Where board.ld has the slot, and the size of the image in it.
SLOT := 0x100000
IMAGE_SIZE := 65536

all: $(BUILD)/bootloader.elf $(BUILD)/signed.slot

# Cargo knows whether it is current.
$(LIBRARY): FORCE
	cargo rustc --manifest-path $(ROOT)/Cargo.toml --package lanner-c --crate-type staticlib \
	  --profile firmware --target $(TARGET) --target-dir $(CARGO_TARGET_DIR) $(CARGO_FLAGS)

# A real vendor's key has a password, and is never on the build machine.
$(BUILD)/vendor.key:
	mkdir -p $(BUILD)
	$(LANNER) keygen --no-password -o $(BUILD)/vendor

$(BUILD)/vendor.raw: $(BUILD)/vendor.key
	$(LANNER) pubkey $< --encoding raw --force -o $@

$(BUILD)/bootloader.elf: bootloader.c board.c board.h board.ld $(BUILD)/vendor.raw $(LIBRARY)
	$(CC) $(CFLAGS) -DIMAGE_SIZE=$(IMAGE_SIZE) -Wa,-I$(BUILD) bootloader.c board.c $(LIBRARY) \
	  $(LDFLAGS) -o $@

# Any bytes stand in for the application.
$(BUILD)/image.bin: $(BUILD)/vendor.key
	yes application | head -c $(IMAGE_SIZE) >$@

# A slot is the padded signature, and then the image.
$(BUILD)/signed.slot: $(BUILD)/image.bin $(BUILD)/vendor.key
	$(LANNER) sign -k $(BUILD)/vendor.key --form padded $<
	cat $<.sig $< >$@

$(BUILD)/changed.slot: $(BUILD)/signed.slot
	cp $< $@
	printf X | dd of=$@ bs=1 seek=40000 conv=notrunc status=none

boot = $(QEMU) -kernel $(BUILD)/bootloader.elf -device loader,file=$(1),addr=$(SLOT),force-raw=on

check: all $(BUILD)/changed.slot
	$(call boot,$(BUILD)/signed.slot) 2>&1 | grep -x 'image accepted'
	$(call boot,$(BUILD)/changed.slot) 2>&1 | grep -x 'image refused'

.PHONY: all check FORCE

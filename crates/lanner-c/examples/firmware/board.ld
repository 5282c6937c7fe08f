/* QEMU's mps2-an386, used as a part with 64 KiB of RAM. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 1M
  RAM   : ORIGIN = 0x20000000, LENGTH = 64K
}

ENTRY(reset)
slot = ORIGIN(FLASH) + LENGTH(FLASH);
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } >FLASH
  .data : ALIGN(8) { data_start = .; *(.data*) data_end = .; } >RAM AT >FLASH
  data_image = LOADADDR(.data);
  .bss : ALIGN(8) { bss_start = .; *(.bss*) bss_end = .; } >RAM
  /DISCARD/ : { *(.ARM.exidx*) }
}

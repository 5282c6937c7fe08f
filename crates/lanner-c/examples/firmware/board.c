// Starting, printing and stopping on QEMU's mps2-an386, by Arm's semihosting.

#include "board.h"

#include <stdint.h>
#include <string.h>

int main(void);

// From board.ld.
extern char data_start[], data_end[], data_image[], bss_start[], bss_end[], stack_top[];

enum { sys_write0 = 0x04, sys_exit = 0x18, application_exit = 0x20026, run_time_error = 0x20023 };

static void semihost(uintptr_t operation, uintptr_t argument) {
    register uintptr_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void board_print(const char *text) { semihost(sys_write0, (uintptr_t)text); }

static void fault(void) { semihost(sys_exit, run_time_error); }

void reset(void) {
    // The hard-float ABI lets a compiler use the FPU's registers, so turn it on.
    *(volatile uint32_t *)0xe000ed88 |= 0xfU << 20;
    __asm__ volatile("dsb\nisb");
    memcpy(data_start, data_image, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));
    semihost(sys_exit, main() == 0 ? application_exit : run_time_error);
}

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};

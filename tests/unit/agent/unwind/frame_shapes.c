// A chain of calls through every shape of frame that a compiler makes.
#include <alloca.h>
#include <unistd.h>

typedef void (*Leaf)(void);

#define SHAPE static __attribute__((noinline))
#define KEEP(memory) __asm__ volatile("" : : "r"(memory) : "memory")

static volatile int size = 40;

SHAPE void with_saved_registers(Leaf leaf) {
    __asm__ volatile("xor %%ebp, %%ebp; xor %%ebx, %%ebx" : : : "rbp", "rbx", "r12", "r15");
    leaf();
    KEEP(0);
}

SHAPE void with_large_frame(Leaf leaf) {
    char local[1000];
    with_saved_registers(leaf);
    KEEP(local);
}

SHAPE void with_aligned_local(Leaf leaf) {
    _Alignas(64) char local[64];
    with_large_frame(leaf);
    KEEP(local);
}

SHAPE void with_alloca(Leaf leaf, void (*next)(Leaf)) {
    char* memory = alloca(size);
    next(leaf);
    KEEP(memory);
}

// Alignment and alloca together leave the frame's address in memory, behind a DWARF expression.
SHAPE void with_realigned_stack(Leaf leaf) {
    _Alignas(64) char local[64];
    char* memory = alloca(size);
    with_aligned_local(leaf);
    KEEP(local);
    KEEP(memory);
}

void plain_frames(Leaf leaf) {
    with_alloca(leaf, with_aligned_local);
    KEEP(0);
}

void realigned_frames(Leaf leaf) {
    with_alloca(leaf, with_realigned_stack);
    KEEP(0);
}

void call_the_c_library(void) { KEEP(getppid()); }

// Calls chain(leaf) with the trap flag set, so that each instruction raises SIGTRAP.
__asm__(
    ".pushsection .text\n"
    ".globl single_step\n"
    ".type single_step, @function\n"
    "single_step: .cfi_startproc\n"
    "  push %rax; .cfi_adjust_cfa_offset 8\n"
    "  pushf; .cfi_adjust_cfa_offset 8\n"
    "  orq $0x100, (%rsp)\n"
    "  popf; .cfi_adjust_cfa_offset -8\n"
    "  nop\n"
    "  call *%rsi\n"
    "  pushf; .cfi_adjust_cfa_offset 8\n"
    "  andq $~0x100, (%rsp)\n"
    "  popf; .cfi_adjust_cfa_offset -8\n"
    "  pop %rax; .cfi_adjust_cfa_offset -8\n"
    "  ret\n"
    ".cfi_endproc\n"
    ".popsection\n");

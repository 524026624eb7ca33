#include "base/bits.h"
#include <stdatomic.h>

enum { STACK_BYTES = 8 << 20 }; /* more than macOS, Windows and musl give by default */

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static DWORD WINAPI thread_main(void *argument) {
    Thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

bool thread_start(Thread *thread) {
    thread->handle = CreateThread(NULL, STACK_BYTES, thread_main, thread,
                                  STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle;
}

void thread_join(Thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

double seconds_now(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / per_second.QuadPart;
}

void yield_processor(void) { SwitchToThread(); }

#else
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(pthread_t) == sizeof(void *), "a Thread's handle holds a pthread_t");

static void *thread_main(void *argument) {
    Thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

bool thread_start(Thread *thread) {
    pthread_attr_t attributes;
    pthread_t handle;
    if (pthread_attr_init(&attributes))
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = !pthread_create(&handle, &attributes, thread_main, thread);
    pthread_attr_destroy(&attributes);
    thread->handle = started ? (void *)handle : NULL;
    return started;
}

void thread_join(Thread *thread) { pthread_join((pthread_t)thread->handle, NULL); }

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

void yield_processor(void) { sched_yield(); }
#endif

#if defined(__x86_64__)
#include <cpuid.h>

/* __builtin_cpu_supports would do, but answers no to everything in a Windows library. */
static Extensions ask_for_extensions(void) {
    enum { AVX_REGISTERS = 0x06, AVX512_REGISTERS = 0xe6 };
    const unsigned avx = bit_OSXSAVE | bit_AVX, avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512VL;
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & avx) != avx ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d))
        return 0;
    /* Registers may be used only if the system saves them. macOS admits only to those of AVX2. */
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!(b & bit_AVX2) || (saved & AVX_REGISTERS) != AVX_REGISTERS)
        return 0;
    bool wide = (b & avx512) == avx512 && (saved & AVX512_REGISTERS) == AVX512_REGISTERS;
    return wide ? HAS_AVX2 | HAS_AVX512 : HAS_AVX2;
}
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

static Extensions ask_for_extensions(void) {
    return getauxval(AT_HWCAP) & 1 << 17 ? HAS_SHA3 : 0; /* HWCAP_SHA3, which older headers lack */
}
#elif defined(__aarch64__) && defined(__APPLE__)
static Extensions ask_for_extensions(void) { return HAS_SHA3; /* as every Arm Mac has */ }
#else
static Extensions ask_for_extensions(void) { return 0; }
#endif

Extensions processor_extensions(void) {
    /* Asking takes microseconds in a virtual machine, and the answer never changes. */
    static atomic_int known = -1;
    if (known < 0)
        known = ask_for_extensions();
    return known;
}

void *aligned_realloc(void *memory, size_t *offset, size_t kept, size_t size) {
    char *start = realloc(memory ? (char *)memory - *offset : NULL, size + CACHE_LINE);
    if (!start)
        return NULL;
    size_t before = *offset;
    *offset = -(uintptr_t)start % CACHE_LINE;
    return *offset == before ? start + before : memmove(start + *offset, start + before, kept);
}

void aligned_free(void *memory, size_t offset) { free(memory ? (char *)memory - offset : NULL); }

void prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    /* Rounded outward: advice on part of a mapping would split it, and make realloc copy. */
    uintptr_t lead = (uintptr_t)memory % sysconf(_SC_PAGESIZE);
    if (size >= 4 << 20)
        madvise((void *)((uintptr_t)memory - lead), lead + size, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

# The C tests. From the project's root: make -j2 -f csrc/tests/Makefile [memory|threads|cross]

OUT := build/ctests
CORE := $(filter-out csrc/tests/%,$(wildcard csrc/*/*.c))
TESTS := $(basename $(notdir $(wildcard csrc/tests/test_*.c)))
# -Wno-psabi: the simulated kernel passes wide vectors, but only within its own file.
COMMON := -std=gnu11 -pthread -Icsrc -MMD -Wall -Wextra -Wshadow -Werror -Wno-psabi
OTHER := $(if $(filter x86_64,$(shell uname -m)),aarch64,x86_64)

memory_CC := $(CC) -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
# The kernels are one vast inlined scope, which takes minutes to compile unless each check is short.
SHORT_CHECKS := -g0 -fsanitize-undefined-trap-on-error --param asan-instrumentation-with-call-threshold=0 \
	-fno-sanitize-address-use-after-scope -fno-sanitize=pointer-overflow,object-size,null,bounds
$(patsubst csrc/%.c,$(OUT)/memory/%.o,$(shell grep -l kernel/loops.h csrc/*/*.c)): COMMON += $(SHORT_CHECKS)
threads_CC := $(CC) -O1 -g1 -fsanitize=thread
cross_CC := $(OTHER)-linux-gnu-gcc -O3 -static
# A caller's thread may have a stack of only 128 KB, as with musl.
$(CORE:csrc/%.c=$(OUT)/cross/%.o): COMMON += -Wframe-larger-than=40000

.PHONY: all memory threads cross
.SECONDARY:
all: memory threads cross

memory: $(addprefix $(OUT)/memory/,$(filter-out test_threads%,$(TESTS)))
	set -e; for test in $^; do $$test; done

# ThreadSanitizer needs an address space that it knows, where the system allows asking for one.
FIXED_ADDRESSES := $(shell setarch -R true 2>/dev/null && echo setarch -R)
threads: $(addprefix $(OUT)/threads/,$(filter test_threads%,$(TESTS)))
	set -e; for test in $^; do $(FIXED_ADDRESSES) $$test; done

cross: $(addprefix $(OUT)/cross/,$(filter-out test_threads% test_failures%,$(TESTS)))
	set -e; for test in $^; do qemu-$(OTHER) -cpu max $$test; done

$(OUT)/memory/test_failures%: LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc

define FLAVOUR
$(OUT)/$1/%.o: csrc/%.c
	@mkdir -p $$(@D)
	@$$($1_CC) $$(COMMON) -c $$< -o $$@
$(OUT)/$1/test_%: $(OUT)/$1/tests/test_%.o $(CORE:csrc/%.c=$(OUT)/$1/%.o)
	@$$($1_CC) -pthread $$^ $$(LDFLAGS) -o $$@
endef
$(foreach flavour,memory threads cross,$(eval $(call FLAVOUR,$(flavour))))

-include $(wildcard $(OUT)/*/*/*.d)

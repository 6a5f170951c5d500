// Has mimalloc use huge pages. The command touches most of its memory just once, so with small pages the
// kernel's page faults take about a sixth of its time. MIMALLOC_LARGE_OS_PAGES=0 turns this off.
#ifdef HONE_MIMALLOC
#include <mimalloc.h>

static void useHugePages() { mi_option_set_default(mi_option_large_os_pages, 1); }

// This must come before the first allocation, which the constructors of libraries make.
[[gnu::used, gnu::section(".preinit_array")]] static void (*const beforeConstructors)() = useHugePages;
#endif

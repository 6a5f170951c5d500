// Starts mimalloc's heap on huge pages. The command touches most of its memory just once, so on a small
// module page faults would take a tenth of its time.
//
// Only the start is huge. A virtual machine may have returned its free huge pages to the host, and getting
// each back takes longer than the faults that it saves; the few that the last process freed are still there.
#ifdef HONE_MIMALLOC
#include <cstdint>
#include <mimalloc.h>
#include <sys/mman.h>

namespace {

constexpr size_t HugeBytes = 12 << 20;
constexpr size_t SegmentBytes = 32 << 20; ///< mimalloc takes memory in aligned blocks of this size.

/// If a step fails, mimalloc gets its memory as usual.
void startHeapOnHugePages() {
  void *region = mmap(nullptr, 2 * SegmentBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED)
    return;
  char *segment = static_cast<char *>(region) + -reinterpret_cast<uintptr_t>(region) % SegmentBytes;
  if (madvise(segment, HugeBytes, MADV_HUGEPAGE) == 0)
    mi_manage_os_memory(segment, SegmentBytes, /*is_committed=*/true, /*is_large=*/false, /*is_zero=*/true,
                        -1);
}

// This must come before the first allocation, which the constructors of libraries make.
[[gnu::used, gnu::section(".preinit_array")]] void (*const beforeConstructors)() = startHeapOnHugePages;

} // namespace
#endif

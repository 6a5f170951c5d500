/* Compresses and expands mixed data with LZ4, whole and as a stream of blocks, and hashes it with xxHash. */
#include "corpus.h"
#include "lz4.h"
#include "xxhash.h"

enum { SIZE = 2 << 20, BLOCK = 1 << 13 };

static int stream(const char *data, char *packed, char *back) {
  LZ4_stream_t *writer = LZ4_createStream();
  LZ4_streamDecode_t *reader = LZ4_createStreamDecode();
  int total = 0;
  for (int at = 0; at < SIZE; at += BLOCK) {
    int size = LZ4_compress_fast_continue(writer, data + at, packed, BLOCK, 2 * BLOCK, 1);
    CHECK(LZ4_decompress_safe_continue(reader, packed, back + at, size, BLOCK) == BLOCK);
    total += size;
  }
  CHECK(!memcmp(data, back, SIZE));
  LZ4_freeStream(writer);
  LZ4_freeStreamDecode(reader);
  return total;
}

int main(int argc, char **argv) {
  char *data = (char *)make_mixed(SIZE, 5), *packed = malloc(2 * SIZE), *back = malloc(SIZE);
  for (int round = rounds_from(argc, argv); round > 0; round--) {
    for (int acceleration = 1; acceleration <= 16; acceleration *= 2) {
      int size = LZ4_compress_fast(data, packed, SIZE - round, 2 * SIZE, acceleration);
      for (int pass = 0; pass < 4; pass++)
        CHECK(LZ4_decompress_safe(packed, back, size, SIZE) == SIZE - round);
      CHECK(!memcmp(data, back, SIZE - round));
      printf("%d %08x %016llx\n", size, XXH32(packed, size, round), XXH64(back, SIZE - round, round));
    }
    printf("%d\n", stream(data, packed, back));
  }
  return 0;
}

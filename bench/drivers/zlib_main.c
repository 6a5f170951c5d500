/* Deflates and inflates mixed data at several levels and strategies. */
#include "corpus.h"
#include "zlib.h"

enum { SIZE = 2 << 20 };

int main(int argc, char **argv) {
  static const int settings[][2] = {
      {1, Z_DEFAULT_STRATEGY}, {4, Z_FILTERED}, {6, Z_DEFAULT_STRATEGY}, {6, Z_RLE}, {6, Z_HUFFMAN_ONLY}};
  unsigned char *data = make_mixed(SIZE, 1), *packed = malloc(2 * SIZE), *back = malloc(SIZE);
  for (int round = rounds_from(argc, argv); round > 0; round--)
    for (int i = 0; i < 5; i++) {
      z_stream out = {.next_in = data, .avail_in = SIZE - round, .next_out = packed, .avail_out = 2 * SIZE};
      CHECK(deflateInit2(&out, settings[i][0], Z_DEFLATED, i % 2 ? 31 : 15, 8, settings[i][1]) == Z_OK);
      CHECK(deflate(&out, Z_FINISH) == Z_STREAM_END);
      for (int pass = 0; pass < 4; pass++) {
        z_stream in = {.next_in = packed, .avail_in = out.total_out, .next_out = back, .avail_out = SIZE};
        CHECK(inflateInit2(&in, 47) == Z_OK);
        CHECK(inflate(&in, Z_FINISH) == Z_STREAM_END);
        CHECK(in.total_out == out.total_in && !memcmp(data, back, in.total_out));
        inflateEnd(&in);
      }
      printf("%d %lu %08lx %08lx\n", i, out.total_out, crc32(0, packed, out.total_out),
             adler32(1, packed, out.total_out));
      deflateEnd(&out);
    }
  return 0;
}

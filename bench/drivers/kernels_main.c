/* Runs each kernel for a comparable time on data that fits the cache, and prints exact checksums. */
#include <math.h>

#include "corpus.h"
#include "kernels.h"

enum { COUNT = 40000 };
#define REPEAT(times) for (int i = 0; i < (times); i++)
#define REPORT(name, array) printf("%s %016llx\n", name, checksum(0, array, sizeof array))

static double a[COUNT], b[COUNT], c[COUNT], cosines[512], sines[512];
static float x[COUNT], y[COUNT], z[COUNT];
static int ints[COUNT], starts[2001], columns[COUNT];
static int16_t shorts[COUNT];
static uint8_t bytes[COUNT], blurred[COUNT];
static uint32_t bins[256];
static Body bodies[64];

static void fill(uint64_t seed) {
  REPEAT(COUNT) {
    x[i] = a[i] = next_unit(&seed);
    y[i] = b[i] = next_unit(&seed);
    ints[i] = 1 + next_random(&seed) % 10000;
    shorts[i] = (int)(next_random(&seed) % 60000) - 30000;
    bytes[i] = next_random(&seed);
    columns[i] = next_random(&seed) % 2000;
  }
  REPEAT(2001) starts[i] = i * 20 - (i % 2000 ? next_random(&seed) % 8 : 0);
  REPEAT(512) cosines[i] = cos(M_PI * i / 512), sines[i] = sin(M_PI * i / 512);
  REPEAT(64) bodies[i] = (Body){{a[i], b[i], a[i + 64]}, {0, 0, 0}, b[i + 64]};
}

static void run_round(int round) {
  /* Not constants to the optimizer, though always the same. */
  int unknown = round > 100000, n = 120 + unknown, side = 200 - unknown, count = COUNT - 1000 - unknown;
  fill(round);
  REPEAT(30) gemm(n, 1 + i, a, b, c);
  REPORT("gemm", c);
  REPEAT(12) gemm_dot(n, x + i, y, z);
  REPORT("gemm_dot", z);
  REPEAT(60) {
    memcpy(c, a + i, n * n * sizeof *c);
    for (int k = 0; k < n; k++)
      c[k * n + k] += n;
    lu_factor(n, c);
  }
  REPORT("lu", c);
  REPEAT(500) jacobi_2d(side, x, z), jacobi_2d(side, z, x);
  REPORT("jacobi", x);
  REPEAT(300) heat_3d(n / 4, (void *)a, (void *)c), heat_3d(n / 4, (void *)c, (void *)a);
  REPORT("heat", a);
  REPEAT(400) blur_3x3(side, side - 2, bytes + i, blurred);
  REPORT("blur", blurred);
  REPEAT(1500) saxpy(count, 0.001f * i, x + i % 8, y);
  REPORT("saxpy", y);
  double real = 0;
  uint64_t whole = 0;
  REPEAT(300) real += dot(count, a + i, b);
  REPEAT(500) whole += dot_i16(count, shorts + i, shorts);
  REPEAT(900) whole += sum_abs_diff(count, bytes + i, blurred);
  REPEAT(600) whole += range_i32(count, ints + i);
  printf("reductions %a %llu\n", real, (unsigned long long)whole);
  REPEAT(500) histogram(count, bytes + i, bins);
  REPORT("histogram", bins);
  REPEAT(30) shortest_paths(n, ints + 800 * i);
  REPORT("paths", ints);
  Sparse matrix = {2000 - unknown, starts, columns, b};
  REPEAT(500) sparse_multiply(&matrix, a + i, c);
  REPORT("sparse", c);
  REPEAT(1200) nbody_step(64 - unknown, bodies, 0.001);
  REPORT("nbody", bodies);
  REPEAT(1200) fft(1024 >> unknown, a, b, cosines, sines);
  REPORT("fft", a);
}

int main(int argc, char **argv) {
  for (int round = rounds_from(argc, argv); round > 0; round--)
    run_round(round);
  return 0;
}

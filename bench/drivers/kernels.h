/* Numeric loop kernels, written as plain C usually is: sizes known at run time, few restricts. */
#include <stdint.h>

typedef struct {
  double position[3], velocity[3], mass;
} Body;
typedef struct {
  int rows;
  int *start, *column;
  double *value;
} Sparse;

void gemm(int n, double alpha, const double *a, const double *b, double *c);
void gemm_dot(int n, const float *restrict a, const float *restrict b, float *restrict c);
void lu_factor(int n, double *a);
void jacobi_2d(int n, const float *in, float *out);
void heat_3d(int n, const double in[n][n][n], double out[n][n][n]);
void blur_3x3(int width, int height, const uint8_t *in, uint8_t *out);
void saxpy(int n, float a, const float *x, float *y);
double dot(int n, const double *x, const double *y);
int64_t dot_i16(int n, const int16_t *x, const int16_t *y);
uint32_t sum_abs_diff(int n, const uint8_t *x, const uint8_t *y);
int range_i32(int n, const int *x);
void histogram(int n, const uint8_t *x, uint32_t *bins);
void shortest_paths(int n, int *distance);
void sparse_multiply(const Sparse *matrix, const double *x, double *y);
void nbody_step(int n, Body *bodies, double dt);
void fft(int n, double *re, double *im, const double *cosines, const double *sines);

/* Deterministic inputs and checksums for the C and C++ drivers. */
#ifndef CORPUS_H
#define CORPUS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                     \
  do {                                                                                                       \
    if (!(condition)) {                                                                                      \
      fprintf(stderr, "line %d: %s is false\n", __LINE__, #condition);                                       \
      exit(1);                                                                                               \
    }                                                                                                        \
  } while (0)

static inline int rounds_from(int argc, char **argv) { return argc > 1 ? atoi(argv[1]) : 1; }

static inline uint32_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(*state >> 33);
}

/* In [0, 1). */
static inline double next_unit(uint64_t *state) { return next_random(state) / 2147483648.0; }

/* Eight bytes a step, so that checking costs little beside the work checked. */
static inline unsigned long long checksum(unsigned long long sum, const void *data, size_t size) {
  const unsigned char *bytes = (const unsigned char *)data;
  for (; size >= 8; size -= 8, bytes += 8) {
    uint64_t word;
    memcpy(&word, bytes, 8);
    sum = ((sum ^ (sum >> 29)) + word) * 0x9e3779b97f4a7c15u;
  }
  for (; size; size--)
    sum = ((sum ^ (sum >> 29)) + *bytes++) * 0x9e3779b97f4a7c15u;
  return sum;
}

/* Writes one word (at most 16 bytes and a NUL) of a skewed vocabulary; returns its length. */
static inline size_t next_word(uint64_t *state, char *out) {
  uint32_t bits = next_random(state) % 13;
  uint64_t word = next_random(state) % (2u << bits);
  size_t length = 2 + bits / 3;
  length += next_random(&word) % 5;
  for (size_t i = 0; i < length; i++)
    out[i] = i % 2 ? "aeiouea"[next_random(&word) % 7] : "tnsrhldcmfpgwbvk"[next_random(&word) % 16];
  out[length] = 0;
  return length;
}

/* Prose with numbers, dates, tags and repeated phrases, NUL-terminated. */
static inline unsigned char *make_text(size_t size, uint64_t seed) {
  char *text = (char *)malloc(size + 256);
  size_t at = 0;
  while (at < size) {
    uint32_t kind = next_random(&seed) % 100, value = next_random(&seed);
    if (kind < 3) {
      at += sprintf(text + at, "%u", value % 100000);
    } else if (kind < 4) {
      at += sprintf(text + at, "%u-%02u-%02u", 1990 + value % 40, 1 + value / 40 % 12, 1 + value / 480 % 28);
    } else if (kind < 5) {
      at += sprintf(text + at, "<item id=\"%u\">", value % 1000);
    } else if (kind < 9 && at > 20200) {
      size_t length = 8 + value % 60;
      memcpy(text + at, text + at - 100 - value / 64 % 20000, length);
      at += length;
    } else {
      size_t length = next_word(&seed, text + at);
      if (kind < 18)
        text[at] -= 'a' - 'A';
      at += length;
    }
    if (value % 11 == 0)
      text[at++] = value % 2 ? '.' : ',';
    text[at++] = value % 13 == 0 ? '\n' : ' ';
  }
  text[size] = 0;
  return (unsigned char *)text;
}

/* Three quarters text, then a table of slowly changing binary records. */
static inline unsigned char *make_mixed(size_t size, uint64_t seed) {
  unsigned char *data = make_text(size, seed);
  uint32_t record[4] = {0, 0, 0, 0};
  for (size_t at = size / 4 * 3; at + sizeof record <= size; at += sizeof record) {
    record[0]++;
    record[1] += next_random(&seed) % 300;
    record[2] = next_random(&seed) % 4;
    memcpy(data + at, record, sizeof record);
  }
  return data;
}

/* An RGB picture of gradients, edges and a little noise. */
static inline unsigned char *make_picture(int width, int height, uint64_t seed) {
  unsigned char *pixels = (unsigned char *)malloc((size_t)width * height * 3), *out = pixels;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      int noise = (x / 64 + y / 48) % 3 ? next_random(&seed) % 12 : 0;
      int ring = ((x - width / 2) * (x - width / 2) + (y - height / 3) * (y - height / 3)) / 512;
      *out++ = (unsigned char)(x * 200 / width + noise);
      *out++ = (unsigned char)(ring % 200 + noise);
      *out++ = (unsigned char)((x / 24 + y / 24) % 2 * 90 + y * 120 / height);
    }
  return pixels;
}

#endif

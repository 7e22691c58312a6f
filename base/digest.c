#include "base/digest.h"
#include "base/file.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

void digest_bytes(Digest *digest, const void *bytes, size_t size) {
  XXH128_hash_t pair[2] = {{digest->low, digest->high}, XXH3_128bits(bytes, size)};
  XXH128_hash_t joined = XXH3_128bits(pair, sizeof pair);
  *digest = (Digest){joined.low64, joined.high64};
}

void digest_text(Digest *digest, const char *text) { digest_bytes(digest, text, strlen(text)); }

bool digest_file(Digest *digest, const char *path, Error *error) {
  FILE *stream = fopen(path, "rbe");
  if (!stream) return fail_on(error, "read", path);
  char chunk[1 << 15];
  size_t size;
  do {
    size = fread(chunk, 1, sizeof chunk, stream);
    digest_bytes(digest, chunk, size);
  } while (size == sizeof chunk);
  bool whole = !ferror(stream) || fail_on(error, "read", path);
  fclose(stream);
  return whole;
}

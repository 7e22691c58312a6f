#include "tb/cosim/replay/place.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/output.h"
#include "base/shell_word.h"

static uint64_t nanoseconds(struct timespec time) {
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t place_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return nanoseconds(now);
}

static PlacedFile file_of(const EvidencePlace *place, unsigned number, const char *suffix) {
  const char *stem = place->name ? place->name : "mismatch", *dot = *stem == '-' ? "./" : "";
  char *name = number > 1 ? xasprintf("%s%s-%u%s", dot, stem, number, suffix)
                          : xasprintf("%s%s%s", dot, stem, suffix);
  PlacedFile file = {
      place->folder && *name != '/' ? xasprintf("%s/%s", place->folder, name) : xstrdup(name),
      shell_word(name)};
  free(name);
  return file;
}

bool place_check(const EvidencePlace *place, Error *error) {
  if (!place->name) return true;
  PlacedFile file = file_of(place, 1, ".replay");
  bool ok = outputs_check(&(OutputRequest){"--mismatch", file.path, FILE_UNGUARDED}, 1, error);
  free(file.path), free(file.word);
  return ok;
}

static void free_files(Claim *claim) {
  free(claim->replay.path), free(claim->replay.word);
  free(claim->wave.path), free(claim->wave.word);
}

static bool is_free(const EvidencePlace *place, const char *path, FileKind kind) {
  if (place->spared && same_file(path, place->spared)) return false;
  struct stat status;
  if (stat(path, &status) != 0) return true;
  return S_ISREG(status.st_mode) && output_may_replace(path, kind) &&
         (!place->since || nanoseconds(status.st_mtim) < place->since);
}

Claim place_claim(const EvidencePlace *place) {
  PlacedFile first = file_of(place, 1, ".replay");
  Claim claim = {.lock = open(dirname(first.path), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  free(first.path), free(first.word);
  TEMP_FAILURE_RETRY(flock(claim.lock, LOCK_EX)); /* with no folder, writing will say why */
  for (unsigned number = 1;; number++) {
    claim.replay = file_of(place, number, ".replay");
    claim.wave = file_of(place, number, ".fst");
    if (is_free(place, claim.replay.path, FILE_REPLAY) &&
        is_free(place, claim.wave.path, FILE_WAVE))
      return claim;
    free_files(&claim);
  }
}

void place_release(Claim *claim) {
  if (claim->lock >= 0) close(claim->lock);
  free_files(claim);
}

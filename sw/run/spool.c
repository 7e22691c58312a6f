#include "sw/run/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/temporary.h"

enum { CHUNK_BYTES = 1 << 18 };

bool spool_open(Spool *spool, const char *output_path, Error *error) {
  *spool = (Spool){0};
  bool is_stream = output_is_stream(output_path);
  if (is_stream && !(spool->folder = make_scratch_folder(error))) return false;
  spool->path = is_stream ? xasprintf("%s/spool", spool->folder)
                          : xasprintf("%s.%d.part.tmp", output_path, (int)getpid());
  temporary_note(spool->path);
  spool->stream = fopen(spool->path, "w+e");
  if (spool->stream) return true;
  fail_on(error, "write", spool->path);
  spool_close(spool);
  return false;
}

uint64_t spool_size(Spool *spool) { return (uint64_t)ftello(spool->stream); }

void spool_move(Spool *spool, uint64_t start, uint64_t end, FILE *to) {
  static char chunk[CHUNK_BYTES];
  int file = fileno(spool->stream);
  if (fflush(spool->stream) != 0) spool->lost_errno = errno;
  if (ferror(spool->stream) && !spool->lost_errno) spool->lost_errno = ENOSPC;
  while (start < end && !spool->lost_errno) {
    ssize_t count = pread(file, chunk, MIN(end - start, sizeof chunk), (off_t)start);
    if (count <= 0) {
      spool->lost_errno = count ? errno : EIO;
      return;
    }
    if (count == sizeof chunk)
      fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)start, count);
    fwrite(chunk, 1, (size_t)count, to);
    start += (uint64_t)count;
  }
}

bool spool_commit(Spool *spool, Output *output, Error *error) {
  if (!spool->lost_errno) return output_commit(output, error);
  fail(error, "cannot write %s: %s", output->path, strerror(spool->lost_errno));
  output_discard(output);
  return false;
}

void spool_close(Spool *spool) {
  if (spool->stream) fclose(spool->stream);
  unlink(spool->path);
  temporary_forget(spool->path);
  free(spool->path);
  remove_scratch_folder(spool->folder);
}

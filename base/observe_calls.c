#include "base/observe_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/alloc.h"

#ifdef __x86_64__
#define ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

enum { NONE = -1, PAGE_BYTES = 4096 /* or a multiple */ };

/* Beside the uses of a file: an open's flags follow its path, or are pointed to from there. */
enum { BY_FLAGS = -1, BY_POINTED_FLAGS = -2, UNFOLLOWED = -3 };

/* A row for each file that a call names, with the numbers of the arguments that do so. */
typedef struct {
  unsigned number;
  int folder, path, use;
} Call;

static const Call calls[] = {
    {SYS_openat, 0, 1, BY_FLAGS},
    {SYS_openat2, 0, 1, BY_POINTED_FLAGS},
    {SYS_newfstatat, 0, 1, USE_LOOK},
    {SYS_statx, 0, 1, USE_LOOK},
    {SYS_faccessat, 0, 1, USE_LOOK},
    {SYS_faccessat2, 0, 1, USE_LOOK},
    {SYS_readlinkat, 0, 1, USE_LOOK},
    {SYS_chdir, NONE, 0, USE_LOOK},
    {SYS_execve, NONE, 0, USE_READ},
    {SYS_execveat, 0, 1, USE_READ},
    {SYS_getdents64, 0, NONE, USE_LIST},
    {SYS_truncate, NONE, 0, USE_UPDATE},
    {SYS_unlinkat, 0, 1, USE_UNLINK},
    {SYS_renameat, 0, 1, USE_READ},
    {SYS_renameat, 0, 1, USE_UNLINK},
    {SYS_renameat, 2, 3, USE_UNLINK},
    {SYS_renameat2, 0, 1, USE_READ},
    {SYS_renameat2, 0, 1, USE_UNLINK},
    {SYS_renameat2, 2, 3, USE_UNLINK},
    {SYS_linkat, 0, 1, USE_READ},
    {SYS_linkat, 2, 3, USE_MAKE},
    {SYS_symlinkat, 1, 2, USE_MAKE},
    {SYS_mkdirat, 0, 1, USE_MAKE},
    {SYS_mknodat, 0, 1, USE_MAKE},
    {SYS_io_uring_setup, NONE, NONE, UNFOLLOWED},
    {SYS_open_by_handle_at, NONE, NONE, UNFOLLOWED},
    {SYS_chroot, NONE, NONE, UNFOLLOWED},
    {SYS_mount, NONE, NONE, UNFOLLOWED},
    {SYS_setns, NONE, NONE, UNFOLLOWED},
#ifdef __x86_64__
    {SYS_open, NONE, 0, BY_FLAGS},
    {SYS_creat, NONE, 0, USE_REPLACE},
    {SYS_stat, NONE, 0, USE_LOOK},
    {SYS_lstat, NONE, 0, USE_LOOK},
    {SYS_access, NONE, 0, USE_LOOK},
    {SYS_readlink, NONE, 0, USE_LOOK},
    {SYS_getdents, 0, NONE, USE_LIST},
    {SYS_unlink, NONE, 0, USE_UNLINK},
    {SYS_rmdir, NONE, 0, USE_UNLINK},
    {SYS_rename, NONE, 0, USE_READ},
    {SYS_rename, NONE, 0, USE_UNLINK},
    {SYS_rename, NONE, 1, USE_UNLINK},
    {SYS_link, NONE, 0, USE_READ},
    {SYS_link, NONE, 1, USE_MAKE},
    {SYS_symlink, NONE, 1, USE_MAKE},
    {SYS_mkdir, NONE, 0, USE_MAKE},
    {SYS_mknod, NONE, 0, USE_MAKE},
#endif
};

void calls_trap(void) {
  enum { HEAD = 3, COUNT = COUNT_OF(calls) };
  struct sock_filter steps[HEAD + COUNT + 2] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 0, COUNT + 2),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      [HEAD + COUNT] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE)};
  for (size_t i = 0; i < COUNT; i++)
    steps[HEAD + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i].number,
                                                   (uint8_t)(COUNT - i), 0);
  /* Without the flag, older kernels slow a filtered process down against Spectre. */
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
          &(struct sock_fprog){COUNT_OF(steps), steps});
}

static bool read_memory(pid_t thread, uint64_t address, void *bytes, size_t size) {
  struct iovec ours = {bytes, size}, theirs = {(void *)address, size}; /* NOLINT(*-int-to-ptr) */
  return process_vm_readv(thread, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

/* A page at a time, as the next one may not exist. */
static bool read_path(pid_t thread, uint64_t address, char path[PATH_MAX]) {
  for (size_t done = 0, size; done < PATH_MAX; done += size) {
    size = MIN(PAGE_BYTES - (address + done) % PAGE_BYTES, PATH_MAX - done);
    if (!read_memory(thread, address + done, path + done, size)) return false;
    if (memchr(path + done, '\0', size)) return true;
  }
  errno = EFAULT;
  return false;
}

/* Where /proc/THREAD/`name` leads; frees the name. Fails for a pipe or a bad descriptor. */
static bool follow(pid_t thread, char *name, char path[PATH_MAX]) {
  char *link = xasprintf("/proc/%d/%s", thread, name);
  ssize_t length = readlink(link, path, PATH_MAX - 1);
  path[MAX(length, 0)] = '\0';
  free(link);
  free(name);
  return *path == '/';
}

static Use use_of_open(uint64_t flags) {
  uint64_t mode = flags & O_ACCMODE;
  if (flags & (O_PATH | O_DIRECTORY)) return USE_LOOK;
  if (mode == O_RDONLY) return USE_READ;
  if (flags & (O_TRUNC | O_EXCL)) return USE_REPLACE;
  return mode == O_RDWR ? USE_UPDATE : flags & O_APPEND ? USE_APPEND : USE_REPLACE;
}

static void note_call(Files *files, pid_t thread, const Call *call, const uint64_t *arguments) {
  char folder[PATH_MAX] = "", name[PATH_MAX] = "";
  if (call->path != NONE && !read_path(thread, arguments[call->path], name)) {
    if (errno != EFAULT && errno != ESRCH) files_note_unknown(files, "its memory cannot be read");
    return;
  }
  if (!*name && call->use != USE_LIST) return; /* about a file that is open already */
  int descriptor = call->folder == NONE ? AT_FDCWD : (int)arguments[call->folder];
  if (*name != '/' &&
      !follow(thread, descriptor == AT_FDCWD ? xstrdup("cwd") : xasprintf("fd/%d", descriptor),
              folder)) {
    if (descriptor == AT_FDCWD) files_note_unknown(files, "/proc does not show its folder");
    return;
  }
  if (call->use == USE_LIST) {
    follow(thread, xstrdup("exe"), name);
    files_note_listing(files, folder, name);
    return;
  }
  uint64_t flags = call->use < 0 ? arguments[call->path + 1] : 0;
  if (call->use == BY_POINTED_FLAGS && !read_memory(thread, flags, &flags, sizeof flags)) return;
  Use use = call->use < 0 ? use_of_open(flags) : (Use)call->use;
  char *path = xasprintf("%s%s%s", folder, *folder && folder[1] ? "/" : "", name);
  files_note(files, path, use);
  if (use == USE_READ && flags & O_CREAT) files_note(files, path, USE_MAKE);
  free(path);
}

void calls_note(Files *files, pid_t thread) {
  struct __ptrace_syscall_info info;
  if (ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof info, &info) < 0) {
    if (errno != ESRCH) files_note_unknown(files, "following its files needs Linux 5.3");
    return;
  }
  if (info.arch != ARCHITECTURE) {
    files_note_unknown(files, "it runs code of another architecture");
    return;
  }
  for (const Call *call = calls; call < calls + COUNT_OF(calls); call++) {
    if (call->number != info.seccomp.nr) continue;
    if (call->use == UNFOLLOWED)
      files_note_unknown(files, "it reaches files through io_uring or a container");
    else
      note_call(files, thread, call, info.seccomp.args);
  }
}

void calls_note_executable(Files *files, pid_t thread) {
  char path[PATH_MAX];
  if (follow(thread, xstrdup("exe"), path)) files_note(files, path, USE_READ);
}

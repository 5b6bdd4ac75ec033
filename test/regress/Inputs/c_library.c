// Stands for a prebuilt library, compiled without kokkos-clang++.
#include <sys/syscall.h>
#include <unistd.h>

long raw_write(int file, const void *data, long bytes) {
  return syscall(SYS_write, file, data, bytes);
}

struct request {
  const void *data;
  long bytes;
};

long write_request(int file, const struct request *request) {
  return write(file, request->data, request->bytes);
}

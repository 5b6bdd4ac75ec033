// A file without Kokkos gets the hooks, and still links without the runtime.
// RUN: %cxx -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %cxx -O2 -c %s -o %t.o && clang++ %t.o -o %t && %t
#include <chrono>
#include <cstdio>
#include <cstring>
#include <sys/ioctl.h>

// CHECK-LABEL: define {{.*}}timed
// CHECK: call void @kokkosClangBeforeClock()
// CHECK: call {{.*}}steady_clock3now
long timed() {
  return std::chrono::steady_clock::now().time_since_epoch().count();
}

// CHECK-LABEL: define {{.*}}query
// CHECK: call void @kokkosClangExpose(ptr %0)
// CHECK: call {{.*}}@ioctl
// CHECK-NOT: kokkosClangExpose
// CHECK: select {{.*}}@kokkosClang_fwrite, ptr @fwrite
void query(char *data) {
  int local = 0;
  ioctl(0, FIONREAD, data);
  ioctl(0, FIONREAD, &local);
  std::fwrite(data, 1, std::strlen(data), stdout);
}

int main() {
  char text[8] = {};
  query(text);
  return timed() == 0;
}

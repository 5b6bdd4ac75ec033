// RUN: rm -rf %t && %cxx -O2 -c %s -o %t.o -fkokkos-save-kernels=%t
// RUN: FileCheck --check-prefix=TRIAD --implicit-check-not=.local %s < %t/ptx-triad.ptx
// RUN: FileCheck --check-prefix=ATOMIC %s < %t/ptx-atomic.ptx
// RUN: FileCheck --check-prefix=SUM --implicit-check-not=.local %s < %t/ptx-sum.ptx
// RUN: FileCheck --check-prefix=BITS %s < %t/ptx-bits.ptx
// RUN: grep ld.shared.v2.b32 %t/ptx-packed.ptx
// RUN: not grep ftz %t/ptx-root.ptx
// RUN: %cxx -O2 -ffast-math -c %s -o %t.o -fkokkos-save-kernels=%t/fast && grep sqrt.approx.ftz %t/fast/ptx-root.ptx
//
// RUN: %if cuda-toolkit %{ FileCheck --check-prefix=MATH --implicit-check-not=.extern %s < %t/ptx-math.ptx %}
// RUN: %if cuda-toolkit %{ %cxx -fkokkos-arch=sm_90 -S -emit-llvm %s -o - | FileCheck --check-prefix=CUBIN %s %}
// CUBIN-COUNT-7: @kokkos.cubin{{.*}} c"\7FELF
//
// RUN: %cxx --cuda-path=%t.missing -Rpass-missed=kokkos -c %s -o %t.o 2>&1 | FileCheck --check-prefix=MISSING %s
// MISSING: kernel 'math' stays on the CPU: {{.*}} (exp) [no-libdevice]
#include <Kokkos_Core.hpp>

double run(const Kokkos::View<double *> &a, const Kokkos::View<double *> &b,
           const Kokkos::View<int *> &low) {
  // The source's own multiply-add is fused, and no other.
  // TRIAD: .target sm_70
  // TRIAD-COUNT-2: ld.global.b64
  // TRIAD-DAG: mul.rn.f64
  // TRIAD-DAG: add.rn.f64
  // TRIAD-DAG: fma.rn.f64
  // TRIAD: st.global.b64
  Kokkos::parallel_for("triad", 9, [=](int i) {
    const double x = a(i), y = b(i), square = x * x, sum = square + y;
    a(i) = sum + 3 * y;
  });
  // ATOMIC: {{atom|red}}{{.*}}.global.add.f64
  // ATOMIC-NOT: .cas
  Kokkos::parallel_for("atomic", 9,
                       [=](int i) { Kokkos::atomic_sub(&a(0), b(i)); });
  // MATH: fma.rn.f64
  Kokkos::parallel_for("math", 9, [=](int i) { a(i) = std::exp(b(i)); });
  // Stored straight from the sum's register, ptxas would convert it.
  // BITS: add.rn.f64 [[WIDE:%rd[0-9]+]]
  // BITS: cvt.u32.u64 %low1, [[WIDE]]; st.global.b32 {{.*}}, %low1;
  Kokkos::parallel_for("bits", 9, [=](int i) {
    low(i) = static_cast<int>(Kokkos::bit_cast<long>(a(i) + b(i)));
  });
  Kokkos::parallel_for(
      "root", 9, [=](int i) { a(i) += std::sqrt(static_cast<float>(b(i))); });
  struct [[gnu::packed]] Pair {
    int x, y;
  };
  Kokkos::parallel_for(
      "packed", Kokkos::TeamPolicy<>(9, 1), [=](const auto &team) {
        const auto *pairs =
            static_cast<Pair *>(team.team_shmem().get_shmem(64));
        low(team.league_rank()) = pairs[low(0)].x * pairs[low(0)].y;
      });
  // SUM: shfl.sync
  // SUM: fence.acq_rel.gpu
  double sum = 0;
  Kokkos::parallel_reduce("sum", 9, [=](int i, double &s) { s += a(i); }, sum);
  return sum;
}

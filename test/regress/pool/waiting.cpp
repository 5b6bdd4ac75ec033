// A kernel that waits for another thread keeps its threads to itself.
// closure: locked ticket polls
// pool: greatest
// threads: 2
// RUN: %cxx -O2 %s -o %t && %run-case --targets cpu %s %t
#include "check.hpp"
#include "loops.hpp"

#include <atomic>
#include <thread>

using Counts = Kokkos::View<int *>;

template <class Work> void with_lock(int &lock, const Work &work) {
  for (bool done = false; !done;)
    if (Kokkos::atomic_compare_exchange(&lock, 0, 1) == 0) {
      Kokkos::memory_fence();
      work();
      Kokkos::memory_fence();
      Kokkos::atomic_exchange(&lock, 0);
      done = true;
    }
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 64;
  const Vector sums("sums", n), most("most", 1);
  const Counts lock("lock", 1), next("next", 1), tickets("tickets", n);
  const Counts flags("flags", 2);
  repeat([&] {
    Kokkos::parallel_for("locked", n, [=](int) {
      with_lock(lock(0), [&] {
        double running = 0;
        for (size_t k = 0; k < sums.size(); ++k)
          sums(k) += running += 1;
      });
    });
    Kokkos::deep_copy(next, 0);
    Kokkos::parallel_for("ticket", Kokkos::TeamPolicy<>(n / 2, 2),
                         [=](const auto &team) {
                           int mine = 0;
                           with_lock(lock(0), [&] { mine = next(0)++; });
                           team.team_barrier();
                           ++tickets(mine);
                         });
    Kokkos::parallel_for("greatest", n,
                         [=](int i) { Kokkos::atomic_max(&most(0), i); });
    Kokkos::deep_copy(flags, 0);
    const std::jthread other([&] {
      while (Kokkos::atomic_load(&flags(0)) == 0)
        std::this_thread::yield();
      Kokkos::atomic_store(&flags(1), 1);
    });
    Kokkos::parallel_for("polls", 1, [=](int) {
      Kokkos::atomic_store(&flags(0), 1);
      while (Kokkos::atomic_load(&flags(1)) == 0) {
      }
    });
  });
  for (int i = 0; i < n; ++i) {
    expect_equal("sums", sums(i), 12 * n * (i + 1), i);
    expect_equal("tickets", tickets(i), 12, i);
  }
  expect_equal("most", most(0), n - 1);
}

// Every kind of MPI call on Views that are on the device, with kernels beside
// the transfers. Under the strict setting, none may fall back to the CPU. The
// messages are long enough to be copied by the operating system.
// RUN: mpicc -shared -fPIC %inputs/mpi_library.c -o %t.so
// RUN: mpicxx -O2 -I%inputs %s %t.so -o %t
// RUN: %on-sim OMP_NUM_THREADS=1 %mpirun -n 2 %t
// RUN: %on-sim KOKKOS_CLANG_OPTIMIZE=now %mpirun -n 2 %t
// RUN: env KOKKOS_CLANG_TARGET=cpu OMP_NUM_THREADS=1 %mpirun -n 2 %t
// RUN: %if gpu %{ env KOKKOS_CLANG_STRICT=1 %mpirun -n 2 %t %}
#include <Kokkos_Core.hpp>
#include <mpi.h>

#include "check.hpp"

#include <functional>

// The layout of mpi_library.c's.
struct exchange {
  double *out, *in;
  int count, peer;
  MPI_Request requests[2];
};
extern "C" void begin_exchange(exchange *), end_exchange(exchange *);

using Vector = Kokkos::View<double *>;
constexpr int n = 20000, m = 3001;
static int rank, peer;
#define WORLD MPI_COMM_WORLD

// Element i of rank r's vector starts as value(r, i).
static double value(int r, int i) { return 1e6 * (r + 1) + i; }

static Vector fresh() {
  const Vector v("v", n);
  const int own = rank;
  Kokkos::parallel_for("fresh", n, [=](int i) { v(i) = value(own, i); });
  return v;
}

// On the device, so that the data has to get there.
template <class Expected>
static void check(const char *what, const Vector &v, int first, int count,
                  Expected expected) {
  int wrong = 0;
  Kokkos::parallel_reduce(
      "check", Kokkos::RangePolicy<>(first, first + count),
      [=](int i, int &sum) { sum += v(i) != expected(i); }, wrong);
  expect_equal(what, wrong, 0);
}

static void check_from(const char *what, const Vector &v, int first, int from,
                       int start, double added = 0, int count = m) {
  check(what, v, first, count,
        [=](int i) { return value(from, i - first + start) + added; });
}

// Up to the very pages of a message at each end.
static void work_between(const Vector &v) {
  Kokkos::parallel_for("between", Kokkos::RangePolicy<>(m, n - m),
                       [=](int i) { v(i) += 0.5; });
}

// Sends the front to the peer's back, with a kernel between begin and end.
template <class Begin, class End>
static void overlapped(const char *what, Begin begin, End end) {
  const Vector v = fresh();
  begin(v.data(), v.data() + n - m);
  work_between(v);
  end();
  check_from(what, v, n - m, peer, 0);
  check_from(what, v, m, rank, m, 0.5, n - 2 * m);
  // All of it may leave the host again.
  Kokkos::parallel_for("front", m, [=](int i) { v(i) = v(n - 1 - i) = 0; });
}

static void messages() {
  const Vector v = fresh();
  MPI_Sendrecv(v.data() + 1, m, MPI_DOUBLE, peer, 0, v.data() + 7000, m,
               MPI_DOUBLE, peer, 0, WORLD, MPI_STATUS_IGNORE);
  check_from("Sendrecv", v, 7000, peer, 1);
  if (rank == 0)
    MPI_Send(v.data() + 12000, m, MPI_DOUBLE, 1, 0, WORLD);
  else
    MPI_Recv(v.data() + 12000, 2 * m, MPI_DOUBLE, 0, 0, WORLD,
             MPI_STATUS_IGNORE);
  check_from("Recv", v, 12000, 0, 12000);
  check_from("past a short message", v, 12000 + m, rank, 12000 + m);

  MPI_Datatype column;
  MPI_Type_vector(100, 1, 200, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  const Vector w = fresh();
  MPI_Sendrecv_replace(w.data() + 3, 1, column, peer, 0, peer, 0, WORLD,
                       MPI_STATUS_IGNORE);
  const int own = rank, other = peer;
  check("a column", w, 0, n,
        [=](int i) { return value(i % 200 == 3 ? other : own, i); });
  MPI_Type_free(&column);
}

static void requests() {
  MPI_Request r[2];
  const auto post = [&](double *out, double *in) {
    MPI_Irecv(in, m, MPI_DOUBLE, peer, 0, WORLD, &r[0]);
    MPI_Isend(out, m, MPI_DOUBLE, peer, 0, WORLD, &r[1]);
  };
  const auto persist = [&](double *out, double *in) {
    MPI_Recv_init(in, m, MPI_DOUBLE, peer, 0, WORLD, &r[0]);
    MPI_Send_init(out, m, MPI_DOUBLE, peer, 0, WORLD, &r[1]);
    MPI_Startall(2, r);
  };
  int flag = 0, index = 0, count = 0, indices[2];
  const std::function<void()> endings[] = {
      [&] {
        MPI_Wait(&r[0], MPI_STATUS_IGNORE), MPI_Wait(&r[1], MPI_STATUS_IGNORE);
      },
      [&] {
        for (flag = 0; !flag;)
          MPI_Testall(2, r, &flag, MPI_STATUSES_IGNORE);
      },
      [&] {
        for (index = 0; index != MPI_UNDEFINED;)
          MPI_Waitany(2, r, &index, MPI_STATUS_IGNORE);
      },
      [&] {
        for (count = 0; count != MPI_UNDEFINED;)
          MPI_Testsome(2, r, &count, indices, MPI_STATUSES_IGNORE);
      }};
  for (const auto &end : endings) {
    overlapped("Irecv", post, end);
    overlapped("Recv_init", persist, end);
    MPI_Request_free(&r[0]), MPI_Request_free(&r[1]);
  }

  const Vector v = fresh();
  persist(v.data(), v.data() + n - m);
  for (int round = 1; round < 5; ++round) {
    MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
    check_from("a later round", v, n - m, peer, 0, round - 1);
    Kokkos::parallel_for("pack", m, [=](int i) { v(i) += 1; });
    MPI_Start(&r[0]), MPI_Start(&r[1]);
  }
  MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
  MPI_Request_free(&r[0]), MPI_Request_free(&r[1]);

  exchange e;
  overlapped(
      "a prebuilt library",
      [&](double *out, double *in) {
        e = {out, in, m, peer, {}};
        begin_exchange(&e);
      },
      [&] { end_exchange(&e); });
}

static void collectives() {
  Vector v = fresh();
  MPI_Bcast(v.data() + 5, m, MPI_DOUBLE, 1, WORLD);
  check_from("Bcast", v, 5, 1, 5);
  MPI_Allreduce(MPI_IN_PLACE, v.data() + 9000, m, MPI_DOUBLE, MPI_MAX, WORLD);
  check_from("Allreduce", v, 9000, 1, 9000);

  v = fresh();
  MPI_Gather(v.data(), m, MPI_DOUBLE, v.data() + 9000, m,
             rank ? MPI_DATATYPE_NULL : MPI_DOUBLE, 0, WORLD);
  check_from("Gather", v, 9000 + m, 1, rank ? 9000 + m : 0);

  v = fresh();
  const Vector w = fresh();
  const int counts[] = {m, m}, from[] = {100, 5000}, to[] = {15000, 7};
  MPI_Alltoallv(v.data(), counts, from, MPI_DOUBLE, w.data(), counts, to,
                MPI_DOUBLE, WORLD);
  check_from("Alltoallv", w, to[peer], peer, from[rank]);

  MPI_Request r;
  v = fresh();
  MPI_Iallreduce(v.data(), v.data() + n - m, m, MPI_DOUBLE, MPI_MIN, WORLD, &r);
  work_between(v);
  MPI_Wait(&r, MPI_STATUS_IGNORE);
  check_from("Iallreduce", v, n - m, 0, 0);
}

static void one_sided() {
  MPI_Win window;
  overlapped(
      "Put",
      [&](double *out, double *in) {
        MPI_Win_create(in, m * sizeof(double), sizeof(double), MPI_INFO_NULL,
                       WORLD, &window);
        MPI_Win_fence(0, window);
        MPI_Put(out, m, MPI_DOUBLE, peer, 0, m, MPI_DOUBLE, window);
      },
      [&] { MPI_Win_fence(0, window), MPI_Win_free(&window); });

  // A kernel's stores to an open window are what the peer gets.
  const Vector v = fresh(), got = fresh();
  MPI_Win_create(v.data(), m * sizeof(double), sizeof(double), MPI_INFO_NULL,
                 WORLD, &window);
  Kokkos::parallel_for("in_window", n, [=](int i) { v(i) += 2; });
  MPI_Barrier(WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window);
  MPI_Get(got.data() + 1, m, MPI_DOUBLE, peer, 0, m, MPI_DOUBLE, window);
  MPI_Win_unlock(peer, window);
  check_from("Get", got, 1, peer, 0, 2);
  MPI_Win_free(&window);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  peer = 1 - rank;
  {
    const Kokkos::ScopeGuard guard(argc, argv);
    messages();
    requests();
    collectives();
    one_sided();
  }
  MPI_Finalize();
}

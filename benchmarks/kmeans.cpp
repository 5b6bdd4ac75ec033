// Lloyd's k-means on overlapping clouds of 8-bit features. Size: points.
// Features are whole numbers and centroids multiples of 1/256, so sums and
// distances are exact and no assignment depends on rounding.
#include "harness.hpp"

using Matrix = Kokkos::View<double **>;

KOKKOS_INLINE_FUNCTION double squared_distance(const Matrix &points, int p,
                                               const Matrix &centroids, int c) {
  double sum = 0;
  for (int d = 0; d < points.extent_int(1); ++d) {
    const double difference = points(p, d) - centroids(c, d);
    sum += difference * difference;
  }
  return sum;
}

struct KMeans {
  int n, features = 8, clusters = 32;
  Matrix points, centroids, sums;
  Kokkos::View<int *> labels, counts;
  double inertias = 0;

  explicit KMeans(int size)
      : n(size), points("points", n, features),
        centroids("centroids", clusters, features),
        sums("sums", clusters, features), labels("labels", n),
        counts("counts", clusters) {
    fill();
  }

  void fill() {
    Kokkos::parallel_for(
        "fill", n, KOKKOS_CLASS_LAMBDA(int p) {
          const int cloud = int(clusters * noise(p + (1ull << 40)));
          for (int d = 0; d < features; ++d) {
            const double center = noise(cloud * features + d + (2ull << 40));
            const double offset = noise(std::uint64_t(p) * features + d);
            points(p, d) =
                Kokkos::floor(128 * center) + Kokkos::floor(128 * offset);
          }
        });
    Kokkos::parallel_for(
        "seed", clusters, KOKKOS_CLASS_LAMBDA(int c) {
          for (int d = 0; d < features; ++d)
            centroids(c, d) = points(c % n, d);
        });
  }
  void assign() {
    Kokkos::parallel_for(
        "assign", n, KOKKOS_CLASS_LAMBDA(int p) {
          int nearest = 0;
          double least = squared_distance(points, p, centroids, 0);
          for (int c = 1; c < clusters; ++c) {
            const double distance = squared_distance(points, p, centroids, c);
            if (distance < least) {
              least = distance;
              nearest = c;
            }
          }
          labels(p) = nearest;
        });
  }
  void accumulate() {
    Kokkos::deep_copy(sums, 0.0);
    Kokkos::deep_copy(counts, 0);
    Kokkos::parallel_for(
        "accumulate", n, KOKKOS_CLASS_LAMBDA(int p) {
          const int c = labels(p);
          Kokkos::atomic_inc(&counts(c));
          for (int d = 0; d < features; ++d)
            Kokkos::atomic_add(&sums(c, d), points(p, d));
        });
  }
  void update() {
    Kokkos::parallel_for(
        "update", clusters, KOKKOS_CLASS_LAMBDA(int c) {
          if (counts(c) == 0)
            return;
          for (int d = 0; d < features; ++d)
            centroids(c, d) = Kokkos::round(256 * sums(c, d) / counts(c)) / 256;
        });
  }
  double inertia() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "inertia", n,
        KOKKOS_CLASS_LAMBDA(int p, double &s) {
          s += squared_distance(points, p, centroids, labels(p));
        },
        sum);
    return sum;
  }
  void step() {
    assign();
    accumulate();
    update();
    inertias += inertia() / n;
  }
  double checksum() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "checksum", n,
        KOKKOS_CLASS_LAMBDA(int p, double &s) {
          s += labels(p) * (1 + noise(p));
        },
        sum);
    return inertias + sum;
  }
};

int main(int argc, char **argv) { return run<KMeans>("kmeans", argc, argv); }

// The executors that Kokkos builds for each parallel pattern on OpenMP.

#ifndef KOKKOS_CLANG_EXECUTORS_H
#define KOKKOS_CLANG_EXECUTORS_H

#include <KokkosClang/Entries.h>
#include <KokkosClang/Label.h>

#include <mutex>

namespace kokkos_clang {

template <class Policy> struct PolicyTraits;

template <class... Traits> struct PolicyTraits<Kokkos::RangePolicy<Traits...>> {
  using Policy = Kokkos::RangePolicy<Traits...>;
  using Loops = Shape<typename Policy::work_tag, typename Policy::member_type,
                      Domain::Range, 1, false>;

  static void setBounds(const Policy &Work, Launch &Call) {
    Call.Bounds.Lower[0] = Work.begin();
    Call.Bounds.Upper[0] =
        Work.end() < Work.begin() ? Work.begin() : Work.end();
    Call.Tile[0] = Work.chunk_size();
  }
};

template <class... Traits>
struct PolicyTraits<Kokkos::MDRangePolicy<Traits...>> {
  using Policy = Kokkos::MDRangePolicy<Traits...>;
  using Loops =
      Shape<typename Policy::work_tag, typename Policy::index_type, Domain::Box,
            Policy::rank, Policy::inner_direction == Kokkos::Iterate::Left>;

  static void setBounds(const Policy &Work, Launch &Call) {
    for (int D = 0; D < Loops::Rank; ++D) {
      Call.Bounds.Lower[D] = Work.m_lower[D];
      Call.Bounds.Upper[D] =
          Work.m_upper[D] < Work.m_lower[D] ? Work.m_lower[D] : Work.m_upper[D];
      Call.Tile[D] = Work.m_tile[D];
    }
    Call.TilesFromLeft = Policy::outer_direction == Kokkos::Iterate::Left;
  }
};

/// Hands one call to the runtime.
template <class Closure, class Functor, class Policy, class Entries>
class Executor {
public:
  Executor(const Closure &Body, const Policy &Work, void *Result = nullptr,
           std::size_t ValueBytes = 0)
      : Body(Body), Work(Work), Result(Result), ValueBytes(ValueBytes) {}

  void execute() const {
    Launch Call{};
    Call.Code = describeKernel<Closure, Functor, Entries>();
    Call.Host = &Entries::Host;
    Call.Label = Label;
    Call.Closure = __builtin_addressof(Body);
    PolicyTraits<Policy>::setBounds(Work, Call);
    Call.DynamicSchedule =
        std::is_same_v<typename Policy::schedule_type::type, Kokkos::Dynamic>;
    Call.Result = Result;
    Call.ValueBytes = ValueBytes;

    // As on stock Kokkos, the kernels of one instance take turns.
    auto &Instance = *Work.space().impl_internal_space_instance();
    const std::lock_guard Turn(Instance.m_instance_mutex);
    if (!Kokkos::Impl::execute_in_serial(Work.space()))
      Call.Threads = Instance.thread_pool_size();
    kokkosClangLaunch(&Call);
  }

  /// Kokkos' tile tuner asks every MDRange executor.
  template <class AnyPolicy, class AnyFunctor>
  static int max_tile_size_product(const AnyPolicy &, const AnyFunctor &) {
    return 1024;
  }

private:
  const char *Label = takeLabel();
  const Closure Body;
  const Policy Work;
  void *Result;
  std::size_t ValueBytes;
};

template <class Functor, class Policy>
using ForExecutor =
    Executor<Functor, Functor, Policy,
             ForEntries<Functor, typename PolicyTraits<Policy>::Loops>>;

template <class Combined, class Policy>
struct ReduceExecutor
    : Executor<Combined, typename Combined::functor_type, Policy,
               ReduceEntries<Combined, typename PolicyTraits<Policy>::Loops>> {
  template <class View>
  ReduceExecutor(const Combined &Body, const Policy &Work, const View &Result)
      : ReduceExecutor::Executor(
            Body, Work,
            static_cast<typename Combined::reducer_type::pointer_type>(
                Result.data()),
            Body.get_reducer().value_size()) {}
};

/// Runs a kernel on Kokkos' own executor. The page guard brings its data home.
template <class Stock, class Functor, Pattern Kind, Domain Over>
class StockExecutor {
public:
  template <class... Arguments>
  StockExecutor(const Arguments &...Each) : Executor(Each...) {}

  void execute() const {
    kokkosClangRunStock(
        describeKernel<Functor, Functor, StockEntries<Kind, Over>>(), Label,
        [](const void *Self) { static_cast<const Stock *>(Self)->execute(); },
        &Executor);
  }

private:
  const char *Label = takeLabel();
  Stock Executor;
};

} // namespace kokkos_clang

namespace Kokkos::Impl {

template <class Functor, class... Traits>
class ParallelFor<Functor, RangePolicy<Traits...>, OpenMP>
    : public kokkos_clang::ForExecutor<Functor, RangePolicy<Traits...>> {
  using ParallelFor::Executor::Executor;
};

template <class Functor, class... Traits>
class ParallelFor<Functor, MDRangePolicy<Traits...>, OpenMP>
    : public kokkos_clang::ForExecutor<Functor, MDRangePolicy<Traits...>> {
  using ParallelFor::Executor::Executor;
};

template <class Combined, class... Traits>
class ParallelReduce<Combined, RangePolicy<Traits...>, OpenMP>
    : public kokkos_clang::ReduceExecutor<Combined, RangePolicy<Traits...>> {
  using ParallelReduce::ReduceExecutor::ReduceExecutor;
};

template <class Combined, class... Traits>
class ParallelReduce<Combined, MDRangePolicy<Traits...>, OpenMP>
    : public kokkos_clang::ReduceExecutor<Combined, MDRangePolicy<Traits...>> {
  using ParallelReduce::ReduceExecutor::ReduceExecutor;
};

template <class Functor, class... Traits>
class ParallelFor<Functor, TeamPolicy<Traits...>, OpenMP>
    : public kokkos_clang::StockExecutor<
          StockParallelFor<Functor, TeamPolicy<Traits...>, OpenMP>, Functor,
          kokkos_clang::Pattern::For, kokkos_clang::Domain::Team> {
  using ParallelFor::StockExecutor::StockExecutor;
};

template <class Combined, class... Traits>
class ParallelReduce<Combined, TeamPolicy<Traits...>, OpenMP>
    : public kokkos_clang::StockExecutor<
          StockParallelReduce<Combined, TeamPolicy<Traits...>, OpenMP>,
          typename Combined::functor_type, kokkos_clang::Pattern::Reduce,
          kokkos_clang::Domain::Team> {
  using ParallelReduce::StockExecutor::StockExecutor;
};

template <class Functor, class... Traits>
class ParallelScan<Functor, RangePolicy<Traits...>, OpenMP>
    : public kokkos_clang::StockExecutor<
          StockParallelScan<Functor, RangePolicy<Traits...>, OpenMP>, Functor,
          kokkos_clang::Pattern::Scan, kokkos_clang::Domain::Range> {
  using ParallelScan::StockExecutor::StockExecutor;
};

template <class Functor, class Total, class... Traits>
class ParallelScanWithTotal<Functor, RangePolicy<Traits...>, Total, OpenMP>
    : public kokkos_clang::StockExecutor<
          StockParallelScanWithTotal<Functor, RangePolicy<Traits...>, Total,
                                     OpenMP>,
          Functor, kokkos_clang::Pattern::Scan, kokkos_clang::Domain::Range> {
  using ParallelScanWithTotal::StockExecutor::StockExecutor;
};

} // namespace Kokkos::Impl

#endif

#ifndef CUDALINT_RUNTIME_INPUTS_PLAN_H
#define CUDALINT_RUNTIME_INPUTS_PLAN_H

#include "runtime/bundle/Bundle.h"
#include "runtime/inputs/Ranges.h"

namespace cudalint::verify {

using Dim3 = std::array<unsigned, 3>;

/// Such as "32×8".
std::string spellExtent(const Dim3 &Extent);

struct Geometry {
  Dim3 Grid{1, 1, 1};
  Dim3 Block{1, 1, 1};
  unsigned SharedBytes = 0;

  unsigned threadsInBlock() const { return Block[0] * Block[1] * Block[2]; }
  double threads() const;
  /// The launch of a rewritten kernel.
  Geometry after(const LaunchChange &Change) const;
  bool operator==(const Geometry &) const = default;
};

/// What the integer fields of a buffer hold.
enum class Indices : uint8_t {
  None,      ///< Data, on which no address depends.
  Shuffled,  ///< Indices, without repeats where the limit allows.
  Ascending, ///< Loop bounds, such as the row starts of a sparse matrix.
};

struct BufferPlan {
  /// Room for negative offsets; a multiple of the element size.
  uint64_t Front = 0;
  /// From the first element on; a multiple of the element size.
  uint64_t Bytes = 0;
  /// The distance from the first to the last byte that may be accessed.
  uint64_t Span = 0;
  bool Read = false;
  bool Written = false;
  /// Estimates of the distinct bytes read and written.
  double ReadBytes = 0, WrittenBytes = 0;
  Indices Content = Indices::None;
  /// Indices are less than this.
  int64_t IndexLimit = 0;
  /// Accesses may pass the size that the host code gives the buffer.
  bool ExceedsHost = false;
};

/// One launch with its buffers, for one choice of the open variables.
struct Plan {
  Environment Env;
  Geometry Launch;
  std::vector<BufferPlan> Buffers;
  /// The accesses that some thread may make.
  unsigned LiveAccesses = 0;
  /// The sum of their spans in bytes.
  double Reach = 0;
  /// The most times that one access is made by one thread, and by all.
  double SerialWork = 0;
  double Work = 0;

  /// Whether any thread may write to a buffer.
  bool stores() const;
  /// The sum of the buffers' spans, and of their sizes.
  uint64_t footprint() const;
  uint64_t memory() const;
};

/// Derives the launch and the buffers from the variables' values. `Scale` is
/// the number of threads along an axis that nothing else bounds. Throws an
/// Error if the launch is invalid or a buffer cannot be bounded.
Plan makePlan(const Kernel &K, const std::vector<Number> &Values,
              int64_t Scale);

/// An estimate of the least bytes that a kernel moves, if it takes its buffers
/// in these layouts.
double trafficOf(const Kernel &K, const Plan &P,
                 const std::vector<Layout> &Layouts);

/// The value of a term that is the same in all threads. Throws an Error that
/// mentions `What` if it has none.
Number valueOf(const Kernel &K, const Environment &Env, TermId Id,
               std::string_view What);

} // namespace cudalint::verify

#endif

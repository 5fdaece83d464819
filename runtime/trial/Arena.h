#ifndef CUDALINT_RUNTIME_TRIAL_ARENA_H
#define CUDALINT_RUNTIME_TRIAL_ARENA_H

// All the memory of a scenario lies in one arena, so that one copy restores it.
// This file decides where things go and what they hold; it needs no GPU.

#include "runtime/gpu/Elements.h"
#include "runtime/inputs/Scenario.h"

namespace cudalint::verify {

/// A second copy of a buffer, in which its rows are a pitch apart.
struct PaddedCopy {
  uint64_t Start = 0, RowBytes = 0, Pitch = 0, Rows = 0;
  PitchParameter Parameter;
};

struct PlacedBuffer {
  /// The offsets in the arena of its first byte and of element 0.
  uint64_t Start = 0, Base = 0;
  /// The number of elements, and how many of them lie before element 0.
  uint64_t Count = 0, Before = 0;
  /// Its arrays under the rewrite's layout, if that has one for it.
  std::vector<Plane> Planes;
  std::optional<PaddedCopy> Padded = std::nullopt;
};

/// Bytes beside an array that no kernel may change.
struct GuardZone {
  ByteRange Bytes;
  unsigned Owner = 0;
  bool InFront = false;
};

/// A field in all elements of a buffer, or a stretch that no field covers.
struct Column {
  Lattice Where;
  const Field *Of = nullptr;
};

/// The bytes of each parameter.
using Arguments = std::vector<std::vector<char>>;

struct Arena {
  /// Throws an Error if a layout applies to a buffer that is not passed as a
  /// pointer parameter of its own.
  Arena(const Kernel &K, const Scenario &S, const std::vector<Layout> &Layouts);

  std::vector<Column> columnsOf(unsigned Index) const;
  /// The start of each element.
  Lattice elementsOf(unsigned Index) const;

  /// `Count` rows of `Run` elements of `Stride` bytes. Throws an Error if the
  /// buffer is too small for them.
  Lattice rowsOf(const Transposition &Of) const;

  /// The initial content, in order, for an arena at `Address`.
  std::vector<Fill> fills(uint64_t Address) const;

  /// What a replayed buffer held, with its pointers moved into an arena at
  /// `Address`. Empty if the buffer keeps its fill.
  std::string recorded(unsigned Index, uint64_t Address) const;

  /// `Variables` has the address of each buffer that the module holds, else 0.
  Arguments arguments(uint64_t Address, const std::vector<uint64_t> &Variables,
                      bool UsePlanes) const;

  const Kernel &K;
  const Scenario &S;
  std::vector<PlacedBuffer> Buffers;
  std::vector<GuardZone> Guards;
  uint64_t Bytes = 0;

private:
  uint64_t reserve(unsigned Owner, uint64_t Front, uint64_t Size);
  void pad(const Layout &L);
  void passPitches(Arguments &Values) const;
  int64_t byteOffsetOf(const Field &F) const;
  uint64_t bitsOf(const Field &F, uint64_t Address) const;
  Fill fillOf(unsigned Index, const Column &C, uint64_t Address) const;
};

} // namespace cudalint::verify

#endif

#ifndef CUDALINT_RUNTIME_BUNDLE_BUNDLE_H
#define CUDALINT_RUNTIME_BUNDLE_BUNDLE_H

// A bundle in memory. docs/bundle-format.md gives the meaning of each member.
// Every index in a loaded bundle is valid.

#include "runtime/bundle/Scalar.h"
#include "runtime/bundle/Term.h"
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace cudalint::verify {

struct Field {
  std::string Name;
  uint64_t Offset = 0;
  Scalar Type = Scalar::U8;
  std::optional<TermId> Value;
  std::optional<unsigned> Target; ///< The buffer that a pointer points into.
  std::optional<TermId> ByteOffset;
};

struct Record {
  uint64_t Size = 1;
  std::vector<Field> Fields;

  static Record of(Scalar Type) { return {sizeOf(Type), {{"", 0, Type}}}; }
};

struct Parameter {
  std::string Name;
  Record Shape;
};

struct Buffer {
  std::string Name;
  Record Element;
  std::optional<TermId> Bytes;
  std::string Symbol; ///< Empty unless the module holds the buffer.
  std::optional<TermId> RowBytes =
      std::nullopt; ///< If it is a pitched allocation.
};

struct Access {
  unsigned Target = 0;
  TermId Offset = 0;
  uint64_t Size = 1;
  std::optional<TermId> Guard;
  std::vector<TermId> Trips;
  bool Reads = false;
  bool Writes = false;
  bool Atomic = false;

  /// The terms that decide whether and where the access is made.
  std::vector<TermId> roots() const { return {Offset, Guard.value_or(Offset)}; }
};

struct LaunchChange {
  /// First, x and y change places.
  bool SwapsBlock = false, SwapsGrid = false;
  /// The grid is so many times as wide.
  unsigned Lanes = 1;
  /// Unless zero: the grid's threads are covered with tiles of this shape, and
  /// each tile goes to a block of that one.
  std::array<unsigned, 2> Tile{}, Block{};
};

/// A buffer whose rows the rewritten kernel takes as columns.
struct Transposition {
  unsigned Target = 0;
  TermId Rows = 0, Columns = 0;
};

struct ByteRange {
  uint64_t Offset = 0;
  uint64_t Size = 0;
};

/// Where a rewritten kernel takes the pitch of a buffer's padded rows.
struct PitchParameter {
  unsigned Index = 0;
  uint64_t Offset = 0;
  bool Added = false; ///< The original has no such parameter.
};

/// A buffer that the rewritten kernel takes as one array per field, or with
/// padded rows.
struct Layout {
  unsigned Target = 0;
  std::vector<ByteRange> Fields;
  std::optional<PitchParameter> Pitch = std::nullopt;
};

/// File contents by their path under sources/.
using FileSet = std::map<std::string, std::string>;

/// What an unsafe rewrite changes or takes for granted.
struct Assumption {
  /// Such as "no-overlap". Empty in a bundle of version 1.
  std::string Kind;
  std::string Text;
};

struct Candidate {
  std::string Id;
  std::string Rewrite;
  bool Safe = true;
  std::vector<Assumption> Assumptions;
  LaunchChange Launch;
  double Tolerance = 0;
  std::vector<Layout> Layouts;
  std::vector<Transposition> Transposed;
  FileSet Files;
  /// The SHA-256 of each of them. Empty in a bundle of version 1.
  std::map<std::string, std::string> Hashes;

  /// Only kernels compared by hand may differ in name or in these parts of the
  /// launch.
  std::string KernelName;
  std::optional<std::array<unsigned, 3>> Grid, Block;
  std::optional<unsigned> SharedBytes;

  bool assumes(std::string_view Kind) const;
};

/// An array in shared or local memory. `Target` means nothing in its accesses.
struct OwnArray {
  bool Shared = false;
  /// Absent for dynamic shared memory.
  std::optional<uint64_t> Bytes;
  std::vector<Access> Accesses;
};

/// What keeps callers from launching a kernel in other ways.
struct Restrictions {
  unsigned MostThreads = 1024;
  bool WholeWarps = false;
  /// The kernel has accesses that the bundle does not list.
  bool Untraced = false;
  /// The buffers that may overlap no other.
  std::vector<unsigned> Exclusive;
  std::vector<OwnArray> Arrays;
};

struct Variable {
  std::string Name;
  bool Real = false;
};

using TermTriple = std::array<TermId, 3>;

struct Kernel {
  std::string Name;
  std::string Symbol;
  unsigned UnitIndex = 0;
  std::string File;
  unsigned Line = 0;
  std::optional<std::string> Unsupported;
  std::vector<Variable> Variables;
  std::vector<Term> Terms;
  TermTriple Block{};
  std::optional<TermTriple> Grid;
  std::optional<TermId> SharedBytes;
  std::vector<Parameter> Parameters;
  std::vector<Buffer> Buffers;
  std::vector<Access> Accesses;
  std::vector<Candidate> Candidates;
  /// Without these, no launch but the one described is known to be legal.
  std::optional<Restrictions> Limits;

  TermId addConstant(Number Value, Op Kind = Op::Const) {
    Terms.push_back({Kind, {}, Value});
    return Terms.size() - 1;
  }
};

/// A -D flag, or a -U flag if there is no body.
struct Macro {
  std::string Name; ///< With its parameters, if any.
  std::optional<std::string> Body;
};

struct CompileFlags {
  std::vector<Macro> Macros;
  std::vector<std::string> Options;
  /// Such as "sm_90a". Empty if no flag names one.
  std::string Architecture;
  bool Relocatable = false;
};

struct BundledUnit {
  std::string Main;
  CompileFlags Flags;
  /// Under the sources; absolute only for kernels compared by hand.
  std::vector<std::string> IncludeDirs;
  std::vector<std::string> Preincludes;
};

struct Bundle {
  FileSet Sources;
  /// The SHA-256 of each source, in lower-case hexadecimal.
  std::map<std::string, std::string> Hashes;
  std::vector<BundledUnit> Units;
  std::vector<Kernel> Kernels;
};

/// The type that a manifest calls `Name`, such as "f32".
std::optional<Scalar> scalarNamed(std::string_view Name);

/// In lower-case hexadecimal.
std::string sha256(std::string_view Content);

/// Parses and checks a manifest. File contents are left empty.
Bundle parseManifest(std::string_view Text);

/// Reads and checks a whole bundle, so that later changes on disk do not
/// matter. Throws an Error that says what is wrong and where.
Bundle loadBundle(const std::filesystem::path &Directory);

} // namespace cudalint::verify

#endif

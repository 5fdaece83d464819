// All that is learnt from one translation unit, free of the AST. It crosses
// from a worker process to the parent, so a new member goes in `fields` too.

#ifndef CUDALINT_TOOL_WORKER_UNITRESULT_H
#define CUDALINT_TOOL_WORKER_UNITRESULT_H

#include "checks/analysis/summary/Summary.h"
#include "checks/check/Finding.h"
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace cudalint {

/// A position in a file with a canonical path. No file means no position.
struct Place {
  std::string File;
  unsigned Line = 0, Column = 0, Offset = 0;

  auto operator<=>(const Place &) const = default;
  void fields(auto &Visit) { Visit(File, Line, Column, Offset); }
};

/// A place that a finding covers, and what it is known by when lines move.
struct Site : Place {
  /// The qualified name of the function written around it, if any.
  std::string Function;
  /// The expression that starts here, without its layout and comments.
  std::string Code;
  /// A short hash of the tokens around it, which tells twins apart.
  std::string Near;
  /// The bytes that the expression spans.
  unsigned Length = 0;
  /// How many earlier sites of the file have the same check, function and code.
  /// It is set when the results of all units are merged.
  unsigned Twins = 0;

  void fields(auto &Visit) {
    Place::fields(Visit);
    Visit(Function, Code, Near, Length, Twins);
  }
};

struct Remark {
  Place Where;
  std::string Message;

  auto operator<=>(const Remark &) const = default;
  void fields(auto &Visit) { Visit(Where, Message); }
};

struct FileEdit {
  std::string File;
  unsigned Offset = 0, Length = 0;
  std::string Text;

  auto operator<=>(const FileEdit &) const = default;
  void fields(auto &Visit) { Visit(File, Offset, Length, Text); }
};

/// A kernel definition as written. Its instantiations share it.
struct KernelId {
  Place Where;
  /// Qualified, without template arguments.
  std::string Name;

  auto operator<=>(const KernelId &) const = default;
  void fields(auto &Visit) { Visit(Where, Name); }
};

struct ChangedKernel {
  KernelId Id;
  /// Another unit could launch it through a declaration.
  bool IsExported = false;

  void fields(auto &Visit) { Visit(Id, IsExported); }
};

struct FixResult {
  std::string Rewrite, Title;
  Assumptions Assumes;
  std::vector<FileEdit> Edits;
  std::vector<ChangedKernel> ChangedInterfaces;
  bool NeedsEveryUnit = false;
  std::vector<std::string> PrivateNames;
  LaunchChange Launch = {};
  Applies When = Applies::Always;
  double Tolerance = 0;
  std::vector<SplitArray> Splits;
  std::vector<PaddedRows> Padded;
  std::vector<TransposedBuffer> Transposed;
  SharedChange Shared;

  bool isSafe() const { return Assumes.empty(); }
  void fields(auto &Visit) {
    Visit(Rewrite, Title, Assumes, Edits, ChangedInterfaces, NeedsEveryUnit,
          PrivateNames, Launch, When, Tolerance, Splits, Padded, Transposed,
          Shared);
  }
};

struct RefusalResult {
  std::string Rewrite, Reason;

  void fields(auto &Visit) { Visit(Rewrite, Reason); }
};

/// Where each active lane of one warp goes, and how many bytes it moves.
struct LanePattern {
  std::string Buffer;
  bool Writes = false;
  int64_t Width = 0;
  std::vector<int64_t> Addresses;

  void fields(auto &Visit) { Visit(Buffer, Writes, Width, Addresses); }
};

struct FindingResult {
  std::string Check;
  Place Where;
  std::string Message;
  /// `Where` is the first.
  std::vector<Site> Sites;
  /// For a fault in a macro's body: where the macro is used.
  std::vector<Site> Uses;
  std::vector<Remark> Notes;
  std::vector<FixResult> Fixes;
  std::vector<RefusalResult> Refusals;
  /// See `completeFixes`.
  std::vector<FixResult> Unfinished;
  /// The kernel it was seen in, and the `Name` of the instantiation. Both are
  /// empty outside kernels.
  KernelId Kernel;
  std::string Instantiation;
  /// JSON that says how to run the kernel. Filled only for a bundle.
  std::string Harness;
  /// With the harnesses, for a wasteful access.
  LanePattern Lanes;
  /// `Finding::Cost` in whole sectors, and 1 at least if there is any.
  uint64_t Cost = 0;
  Impact Matters = Impact::High;
  /// Nothing in the project launches its kernel.
  bool IsUnlaunched = false;

  void fields(auto &Visit) {
    Visit(Check, Where, Message, Sites, Uses, Notes, Fixes, Refusals,
          Unfinished, Kernel, Instantiation, Harness, Lanes, Cost, Matters,
          IsUnlaunched);
  }
};

struct AccessRow {
  Place Where;
  std::string Text, Kind, Verdict;
  double Sectors = 0, Ideal = 0;

  void fields(auto &Visit) {
    Visit(Where, Text, Kind, Verdict, Sectors, Ideal);
  }
};

struct AccessTable {
  std::string Shape;
  Place Launch;
  std::vector<AccessRow> Rows;

  void fields(auto &Visit) { Visit(Shape, Launch, Rows); }
};

/// Where a kernel's entry comes from. For one definition, only the entries of
/// the first kind in any unit count.
enum class Provenance : uint8_t {
  Source,   ///< A plain kernel, or an instantiation that the source makes.
  Guess,    ///< An instantiation with guessed arguments.
  Template, ///< A template that could not be instantiated.
  Deferred, ///< A template in a header of `Unit::NoGuessesIn`.
};

struct KernelResult {
  KernelId Id;
  /// With template arguments.
  std::string Name;
  /// The offsets that the definition spans in its file.
  unsigned Begin = 0, End = 0;
  Provenance From = Provenance::Source;
  /// Why it was not analysed. Empty if it was.
  std::string Problem;
  /// Where the lambdas among its template arguments are, which no name tells.
  std::vector<Place> Lambdas;
  /// Its accesses to global memory, and those with no prediction.
  unsigned Accesses = 0, Unpredicted = 0;
  /// Filled only under `--explain`.
  std::vector<AccessTable> Tables;
  /// Filled only with the harnesses.
  std::vector<LanePattern> Patterns;

  void fields(auto &Visit) {
    Visit(Id, Name, Lambdas, Begin, End, From, Problem, Accesses, Unpredicted,
          Tables, Patterns);
  }
};

/// Why the AST lacks what the text shows, the gravest first.
enum class Absence : uint8_t {
  Lost,       ///< An error or a missing header is to blame.
  UnderMacro, ///< Other macros would let it in.
  Disabled,   ///< As by `#if 0`.
};

/// A function that a file's text shows and the AST does not.
struct UnseenCode {
  KernelId Id;
  unsigned BodyOffset = 0;
  Absence Why = Absence::Lost;
  std::string Reason;

  void fields(auto &Visit) { Visit(Id, BodyOffset, Why, Reason); }
};

/// A lambda or a functor that is meant for the device.
struct Callable {
  KernelId Id;
  bool IsLambda = false;
  bool IsReachedByKernel = false;
  /// Some code of the unit has an object of it.
  bool IsUsed = false;

  void fields(auto &Visit) { Visit(Id, IsLambda, IsReachedByKernel, IsUsed); }
};

/// A function that was not analysed.
struct Gap {
  Place Where;
  std::string Name, Reason;

  auto operator<=>(const Gap &) const = default;
  void fields(auto &Visit) { Visit(Where, Name, Reason); }
};

struct UserFile {
  std::string Path;
  /// `hashContents` of the bytes that were read.
  uint64_t Hash = 0;

  void fields(auto &Visit) { Visit(Path, Hash); }
};

/// The parts of a result that are worked out only on request.
struct Extras {
  bool AccessTables = false;
  bool Harnesses = false;
  FixesWanted Fixes = FixesWanted::All;
  /// If it has a type, no check runs. The one finding, if any, holds the unit's
  /// part of this change.
  SharedChange Continued = {};
};

struct UnitResult {
  /// Why nothing could be learnt. If set, all else is empty.
  std::string Failure;
  /// The main file, then every other file read that is not a system header.
  std::vector<UserFile> Files;
  std::vector<std::string> MissingHeaders, RedefinedMacros;
  unsigned Errors = 0;
  Remark FirstError;
  /// The name that the first error calls undeclared, if it does.
  std::string UnknownName;
  /// Complaints about NOLINT comments.
  std::vector<Remark> Warnings;

  std::vector<FindingResult> Findings;
  std::vector<KernelResult> Kernels;
  /// Kernels, host functions that use CUDA, and the names of headers.
  std::vector<UnseenCode> UnseenKernels, UnseenFunctions, UnseenHeaders;
  std::vector<Callable> Callables;
  /// Host functions that use CUDA and have errors.
  std::vector<Gap> DamagedFunctions;
  /// Qualified names of kernels that are used here and defined elsewhere.
  std::vector<std::string> ExternalKernels;

  /// What it tells other units, and what it was told of them.
  UnitSummary Summary;
  Imports Imported;

  void fields(auto &Visit) {
    Visit(Failure, Files, MissingHeaders, RedefinedMacros, Errors, FirstError,
          UnknownName, Warnings, Findings, Kernels, UnseenKernels,
          UnseenFunctions, UnseenHeaders, Callables, DamagedFunctions,
          ExternalKernels, Summary, Imported);
  }
};

} // namespace cudalint

#endif

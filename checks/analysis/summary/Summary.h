// What one translation unit tells the others, free of its AST.
//
// A function's summary stands in for its body: it is the list of calls and
// launches that the function makes, and of what it stores on the way, in terms
// of its arguments. It is the same whatever other units say, as their functions
// appear in it only as calls. The link step hands each unit the summaries that
// concern it, as `Imports`, and the unit's host trace runs them like code.

#ifndef CUDALINT_CHECKS_ANALYSIS_SUMMARY_SUMMARY_H
#define CUDALINT_CHECKS_ANALYSIS_SUMMARY_SUMMARY_H

#include "checks/analysis/symbolic/Term.h"

namespace cudalint {

/// A place in a file that the reading unit need not include.
struct SourceSite {
  std::string File;
  unsigned Line = 0, Column = 0, Offset = 0;

  bool operator==(const SourceSite &) const = default;
  void fields(auto &Visit) { Visit(File, Line, Column, Offset); }
};

/// A function or a variable, as all units know it.
struct Symbol {
  std::string Usr;
  /// As its definition spells it: "name", or "Class::name" for a member.
  std::string Name;

  auto operator<=>(const Symbol &) const = default;
  void fields(auto &Visit) { Visit(Usr, Name); }
};

struct ScalarType {
  enum Class : uint8_t { Signed, Unsigned, Real, Pointer };
  Class Kind = Signed;
  uint8_t Size = 8;

  bool operator==(const ScalarType &) const = default;
  void fields(auto &Visit) { Visit(Kind, Size); }
};

/// The position of a term in its function's table. The first one is undefined.
using TermIndex = unsigned;

struct SummaryTerm {
  enum Source : uint8_t {
    /// `Kind` of `Operands`, or a constant.
    Operation,
    /// Number `Value` of the `Arguments` that the function is called with.
    Argument,
    /// The address of `About`.
    Global,
    /// What memory holds at the operand, when a step's `Reads` name it.
    Read,
    /// What step number `Value` returns.
    Result,
    /// Nothing is known of it, as of a local variable's address.
    Open,
  };
  Source From = Operation;
  Op Kind = Op::Undefined;
  int64_t Value = 0, SizeFactor = 0;
  std::vector<TermIndex> Operands;
  ScalarType Type;
  /// Only a `Global` has a USR.
  Symbol About;

  bool operator==(const SummaryTerm &) const = default;
  void fields(auto &Visit) {
    Visit(From, Kind, Value, SizeFactor, Operands, Type, About);
  }
};

struct SummaryStore {
  TermIndex Address = 0, Value = 0;
  ScalarType Type;

  bool operator==(const SummaryStore &) const = default;
  void fields(auto &Visit) { Visit(Address, Value, Type); }
};

/// A step's reads come first, then its stores, and then what it does.
struct SummaryStep {
  /// Each comment gives the `Arguments`.
  enum Action : uint8_t {
    Call,   ///< The object, the place for a struct that is returned, the rest.
    Api,    ///< As for a call.
    Launch, ///< Grid, block, shared bytes, and the arguments' scalars.
    Return, ///< The value.
  };
  static constexpr unsigned FirstParameter = 2, FirstKernelArgument = 7;

  Action Does = Return;
  Symbol Callee;
  SourceSite Site;
  std::vector<TermIndex> Reads;
  std::vector<SummaryStore> Stores;
  std::vector<TermIndex> Arguments;
  /// For an API call, each argument as written.
  std::vector<std::string> Texts;
  /// For a launch, how many scalars each parameter has.
  std::vector<unsigned> Scalars;
  /// The later reads of what the callee was handed to fill in.
  std::vector<TermIndex> Outputs;

  bool operator==(const SummaryStep &) const = default;
  void fields(auto &Visit) {
    Visit(Does, Callee, Site, Reads, Stores, Arguments, Texts, Scalars,
          Outputs);
  }
};

/// An object that a function is handed. It matters where no caller is known.
struct HandedObject {
  /// As in `SummaryTerm::Argument`.
  unsigned Argument = 0;
  /// The USR of its class.
  std::string Class;
  /// Those that may have made it and set something up.
  std::vector<Symbol> Constructors;

  bool operator==(const HandedObject &) const = default;
  void fields(auto &Visit) { Visit(Argument, Class, Constructors); }
};

struct FunctionSummary {
  Symbol Id;
  std::vector<SummaryTerm> Terms = {{}};
  /// The last one returns. Empty if the function could not be followed.
  std::vector<SummaryStep> Steps;
  std::vector<HandedObject> Objects;

  bool operator==(const FunctionSummary &) const = default;
  void fields(auto &Visit) { Visit(Id, Terms, Steps, Objects); }
};

enum class Likelihood : uint8_t { No, Perhaps, Yes };

/// What a call of a function means for error handling.
struct ErrorEffect {
  /// Whether it tests the runtime's last error.
  Likelihood Tests = Likelihood::No;
  /// Of one that returns a status: whether that may be a failure, and whether
  /// all that it does is to release something.
  bool MayFail = true, IsTeardown = false;
  /// It may deal with a failure, and leave that as the last error.
  bool LeavesStaleError = false;
  /// A kernel whose launch it leaves to its caller to check, if any.
  std::string Launched;
  SourceSite LaunchedAt;

  bool operator==(const ErrorEffect &) const = default;
  void fields(auto &Visit) {
    Visit(Tests, MayFail, IsTeardown, LeavesStaleError, Launched, LaunchedAt);
  }
};

/// What becomes of an error that nothing has fetched yet, the best case first.
enum class ErrorFate : uint8_t {
  Tested,
  /// It is still there when a function returns that other files can call.
  Exported,
  Lost,
};

/// A function or a kernel that the unit defines and others can call.
struct Export {
  /// A kernel's has no steps.
  FunctionSummary Body;
  /// The file of its first declaration.
  std::string DeclaredIn;
  bool IsKernel = false;
  /// Another function of its unit calls it, and that one's summary covers it.
  bool IsInlined = false;
  ErrorEffect Errors;
  /// The USRs of the external functions whose errors it leaves to its caller.
  std::vector<std::string> PassesOn;
  /// It returns a status or tests a wait, so callers expect no error to be
  /// left.
  bool AnswersForItself = false;
  /// Knowing no other unit, this one takes its launch to be the callers' job.
  bool IsLeftToCallers = false;

  void fields(auto &Visit) {
    Visit(Body, DeclaredIn, IsKernel, IsInlined, Errors, PassesOn,
          AnswersForItself, IsLeftToCallers);
  }
};

/// A function that the unit uses and does not define.
struct External {
  Symbol Id;
  std::string DeclaredIn;
  /// If not, it is a constructor or a method of an object that the unit is
  /// handed.
  bool IsCalled = false;
  /// What is taken for granted without its summary.
  Likelihood Tests = Likelihood::No;
  /// Of an error that it leaves, if no external function tests any.
  ErrorFate Fate = ErrorFate::Tested;
  /// Nothing looks at the status that some call of it returns.
  bool LosesStatus = false;
  /// It may run after a launch or a call that the unit does not check by
  /// itself.
  bool MayFollowError = false;

  void fields(auto &Visit) {
    Visit(Id, DeclaredIn, IsCalled, Tests, Fate, LosesStatus, MayFollowError);
  }
};

/// A kernel that no code of its unit names.
struct UnusedKernel {
  /// That of the definition as written.
  Symbol Id;
  std::string File;
  /// No other file can name it either.
  bool IsPrivate = false;

  void fields(auto &Visit) { Visit(Id, File, IsPrivate); }
};

struct UnitSummary {
  /// Both are sorted by USR.
  std::vector<Export> Exports;
  std::vector<External> Externals;
  std::vector<UnusedKernel> UnusedKernels;

  const Export *exported(llvm::StringRef Usr) const;
  const External *external(llvm::StringRef Usr) const;
  void forEachPath(llvm::function_ref<void(std::string &)> Visit);

  void fields(auto &Visit) { Visit(Exports, Externals, UnusedKernels); }
};

/// What a unit is told of the others. It is all that its findings rest on,
/// besides its own files.
struct Imports {
  struct Effect {
    std::string Usr;
    ErrorEffect Errors;

    bool operator==(const Effect &) const = default;
    void fields(auto &Visit) { Visit(Usr, Errors); }
  };

  /// Sorted by USR.
  std::vector<FunctionSummary> Functions;
  /// The USRs of those that lead into the unit, in the order to run them.
  std::vector<std::string> Roots;
  /// Sorted by USR. Only those that differ from what is presumed.
  std::vector<Effect> Effects;
  /// The USRs of the unit's functions whose launch is, after all, checked or
  /// reported by their callers, and of those where a caller can do neither.
  std::vector<std::string> LeftToCallers, Unchecked;
  /// The USRs of the unit's kernels that nothing in the project launches.
  std::vector<std::string> Unlaunched;

  const FunctionSummary *function(llvm::StringRef Usr) const;
  const ErrorEffect *effect(llvm::StringRef Usr) const;

  bool operator==(const Imports &) const = default;
  void fields(auto &Visit) {
    Visit(Functions, Roots, Effects, LeftToCallers, Unchecked, Unlaunched);
  }
};

/// Whether a step makes a pitched buffer, an array or a texture.
bool setsUp(const SummaryStep &Step);

} // namespace cudalint

#endif

// The link step: from the summaries of all units, the `Imports` of one.
//
//   Outline, NameGraph  what each file's text defines and names
//   Resolver            which few files may define or call a function
//   Link                their summaries, fetched on demand, and matched by USR
//   LinkValues          the functions that tell of buffers and launches
//   LinkErrors          who tests whose errors
//
// What a unit imports depends on the project alone, never on which of its files
// are linted. It imports as little as will do, as it is checked again whenever
// its imports change.

#ifndef CUDALINT_TOOL_LINK_LINK_H
#define CUDALINT_TOOL_LINK_LINK_H

#include "tool/link/Resolver.h"

namespace cudalint {

/// Gives null for a main file whose summary is not made yet.
using SummaryLookup =
    llvm::function_ref<const UnitSummary *(const std::string &)>;

/// A function, and the unit that defines it.
struct Linked {
  std::string File;
  const UnitSummary *Unit = nullptr;
  const Export *Function = nullptr;

  explicit operator bool() const { return Function != nullptr; }
  const FunctionSummary &body() const { return Function->Body; }
};

/// One unit's view of the project.
class Link {
public:
  Link(std::string File, const UnitSummary &Own, Resolver &Names,
       SummaryLookup Lookup)
      : File(std::move(File)), Own(Own), Names(Names), Lookup(Lookup) {}

  /// They are final once `missing` is empty.
  Imports imports();
  /// The files whose summaries were wanted and are not made yet.
  const std::set<std::string> &missing() const { return Missing; }
  /// Those that were used.
  const std::set<std::string> &consulted() const { return Consulted; }

  const std::string File;
  const UnitSummary &Own;
  Resolver &Names;

  /// Null if it is missing, or if too many files have been asked for.
  const UnitSummary *summaryOf(const Neighbour &Wanted);

  /// The definition of a function that `From` calls, looking only into the
  /// files that are `IsWorthReading`.
  Linked define(const Linked &From, llvm::StringRef Usr,
                llvm::function_ref<bool(const Neighbour &)> IsWorthReading);

  /// The files that may call a function, less the plain C++ ones if those are
  /// many: a library's entry is taken to be open to any arguments.
  std::vector<Neighbour> callersOf(const Linked &Called);
  /// What a file knows of the function. Null unless it calls this very one.
  const External *callIn(const Neighbour &Caller, const Linked &Called);

private:
  SummaryLookup Lookup;
  std::set<std::string> Missing, Consulted;
  /// The files that were asked for: those that show CUDA, and the others.
  std::set<std::string> Asked[2];
};

void linkValues(Link &View, Imports &Into);
void linkErrors(Link &View, Imports &Into);

} // namespace cudalint

#endif

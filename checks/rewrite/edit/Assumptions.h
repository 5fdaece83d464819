#ifndef CUDALINT_CHECKS_REWRITE_EDIT_ASSUMPTIONS_H
#define CUDALINT_CHECKS_REWRITE_EDIT_ASSUMPTIONS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace cudalint {

/// One thing that an unsafe fix changes on purpose or takes for granted.
struct Assumption {
  enum Subject : uint8_t {
    Behaviour, ///< The program is meant to do something else afterwards.
    Rounding,  ///< Floating-point results may differ in their last bits.
    Order,     ///< Atomic or racing updates come in another order.
    NoOverlap, ///< Buffers do not overlap.
    Callers,   ///< No code out of view uses what the fix changes.
    Launch,    ///< Launches have certain shapes or arguments.
    Resources, ///< Registers or shared memory are to spare.
    Build,     ///< Macros and `#if` branches are as in this build.
    Layout,    ///< Data is laid out or aligned differently.
  };
  Subject Kind = Behaviour;
  /// A clause that can follow "this fix", such as "assumes that ...".
  std::string Text;

  bool operator==(const Assumption &) const = default;
  /// The kind as JSON and bundles spell it, such as "no-overlap".
  llvm::StringRef kindName() const;
  void fields(auto &Visit) { Visit(Kind, Text); }
};

/// Everything that makes a fix unsafe, each once, in the order of discovery.
class Assumptions {
public:
  Assumptions() = default;
  Assumptions(std::initializer_list<Assumption> Given) : List(Given) {}

  void add(Assumption::Subject Kind, std::string Text);
  void add(const Assumptions &Others);

  bool empty() const { return List.empty(); }
  auto begin() const { return List.begin(); }
  auto end() const { return List.end(); }
  /// All the clauses in one line.
  std::string text() const;

  void fields(auto &Visit) { Visit(List); }

private:
  std::vector<Assumption> List;
};

} // namespace cudalint

#endif

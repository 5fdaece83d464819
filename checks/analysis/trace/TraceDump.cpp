#include "checks/analysis/trace/TraceDump.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint {

static StringRef nameOf(Op Kind) {
  // clang-format off
  static constexpr StringLiteral Names[] = {
      "constant", "real", "threadIdx", "blockIdx", "blockDim", "gridDim",
      "symbol", "region", "data", "unknown", "undefined",
      "load", "opaque", "recurrence", "exit-value",
      "add", "sub", "mul", "div", "rem", "shl", "shr", "and", "or", "xor",
      "min", "max", "wrap",
      "less", "less-equal", "less-unsigned", "less-equal-unsigned", "equal",
      "not", "logical-and", "logical-or", "select",
      "real-add", "real-sub", "real-mul", "real-div", "real-less",
      "floor", "ceil", "to-real", "to-integer"};
  // clang-format on
  static_assert(std::size(Names) == to_underlying(Op::ToInteger) + 1);
  return Names[to_underlying(Kind)];
}

/// A leaf by its value or name, any other term by its number.
static std::string referenceTo(const Term *Value) {
  if (Value->is(Op::Constant))
    return std::to_string(Value->Value);
  if (Value->is(Op::FloatConstant))
    return std::to_string(bit_cast<double>(Value->Value));
  if (Value->Kind <= Op::GridDim)
    return formatv("{0}.{1}", nameOf(Value->Kind), "xyz"[Value->Value]);
  if (Value->Kind <= Op::Region && !Value->About->Name.empty())
    return Value->About->Name;
  return "%" + std::to_string(Value->Id);
}

static void define(const Term *Value, raw_ostream &Out) {
  Out << referenceTo(Value) << " = " << nameOf(Value->Kind);
  if (Value->is(Op::Wrap) || Value->is(Op::Opaque))
    Out << '<' << Value->Value << '>';
  ListSeparator Comma(",");
  for (const Term *Operand : Value->operands())
    Out << Comma << ' ' << referenceTo(Operand);
  if (Value->Next)
    Out << ", then " << referenceTo(Value->Next);
  if (Value->is(Op::Unknown))
    Out << " (" << Value->About->Name << ')';
  Out << '\n';
}

void dump(const KernelTrace &Trace, const clang::ASTContext &Context,
          raw_ostream &Out) {
  static constexpr StringLiteral Kinds[] = {"load", "store", "atomic"};
  DenseSet<const Term *> Defined;
  for (const Access &A : Trace.Accesses) {
    std::vector<const Term *> New;
    walk({A.Address, A.Guard}, [&](const Term *Each) {
      if (!referenceTo(Each).starts_with('%') || !Defined.insert(Each).second)
        return false;
      New.push_back(Each);
      return true;
    });
    std::ranges::sort(New, {}, &Term::Id);
    for (const Term *Each : New)
      define(Each, Out);
    Out << formatv("line {0}: {1} {2} bytes at {3} if {4}\n",
                   Context.getSourceManager().getExpansionLineNumber(
                       A.Site->getBeginLoc()),
                   Kinds[to_underlying(A.Kind)], A.Size, referenceTo(A.Address),
                   referenceTo(A.Guard));
  }
  if (!Trace.Failure.empty())
    Out << "incomplete: " << Trace.Failure << '\n';
}

} // namespace cudalint

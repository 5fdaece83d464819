#include "tool/worker/TermTable.h"
#include <bit>
#include <cmath>

using llvm::StringRef;
namespace json = llvm::json;

namespace cudalint {

static constexpr std::pair<Op, llvm::StringLiteral> Operations[] = {
    {Op::ThreadIdx, "threadIdx"},
    {Op::BlockIdx, "blockIdx"},
    {Op::BlockDim, "blockDim"},
    {Op::GridDim, "gridDim"},
    {Op::Constant, "const"},
    {Op::Wrap, "wrap"},
    {Op::Add, "add"},
    {Op::Sub, "sub"},
    {Op::Mul, "mul"},
    {Op::Div, "div"},
    {Op::Rem, "rem"},
    {Op::Shl, "shl"},
    {Op::Shr, "shr"},
    {Op::And, "and"},
    {Op::Or, "or"},
    {Op::Xor, "xor"},
    {Op::Min, "min"},
    {Op::Max, "max"},
    {Op::Less, "lt"},
    {Op::LessEqual, "le"},
    {Op::LessUnsigned, "ltu"},
    {Op::LessEqualUnsigned, "leu"},
    {Op::Equal, "eq"},
    {Op::Not, "not"},
    {Op::LogicalAnd, "all"},
    {Op::LogicalOr, "any"},
    {Op::Select, "select"},
    {Op::RealAdd, "radd"},
    {Op::RealSub, "rsub"},
    {Op::RealMul, "rmul"},
    {Op::RealDiv, "rdiv"},
    {Op::RealLess, "rlt"},
    {Op::Floor, "floor"},
    {Op::Ceil, "ceil"},
    {Op::ToReal, "toReal"},
    {Op::ToInteger, "toInt"},
};

int64_t TermTable::append(StringRef Operation, llvm::ArrayRef<int64_t> Operands,
                          json::Value Value) {
  json::Object Entry{{"op", Operation}};
  if (!Operands.empty())
    Entry["args"] = json::Array(Operands);
  if (!Value.getAsNull())
    Entry["value"] = std::move(Value);
  Written.push_back(std::move(Entry));
  return static_cast<int64_t>(Written.size()) - 1;
}

int64_t TermTable::variable(StringRef Name, bool IsReal) {
  const std::string Stem = Name.empty() ? "value" : json::fixUTF8(Name);
  std::string Unique = Stem;
  for (unsigned Number = 2; !Names.insert(Unique).second; ++Number)
    Unique = Stem + std::to_string(Number);
  Variables.push_back(json::Object{{"name", Unique}, {"real", IsReal}});
  return append("variable", {}, Variables.size() - 1);
}

void TermTable::settle(const Term *Open, int64_t Value) {
  Indices.try_emplace(Open, indexOf(T.constant(Value)));
}

std::optional<int64_t>
TermTable::writeOperation(const Term &Root,
                          llvm::function_ref<int64_t(const Term *)> Operand) {
  if (Root.is(Op::FloatConstant)) {
    // JSON has no infinity.
    const double Value = std::bit_cast<double>(Root.Value);
    return append("real", {},
                  std::isnan(Value) ? 0 : std::clamp(Value, -1e308, 1e308));
  }
  for (const auto &[Kind, Name] : Operations) {
    if (!Root.is(Kind))
      continue;
    llvm::SmallVector<int64_t, 3> Operands;
    for (const Term *Part : Root.operands())
      Operands.push_back(Operand(Part));
    return append(Name, Operands,
                  Operands.empty() || Kind == Op::Wrap ? json::Value(Root.Value)
                                                       : nullptr);
  }
  return std::nullopt;
}

static bool isOpen(const Term *Value) {
  return Value->is(Op::Symbol) || Value->is(Op::ExitValue);
}

int64_t TermTable::indexOfHost(const Term *Root, StringRef Name, bool IsReal) {
  if (const auto Found = Indices.find(Root); Found != Indices.end())
    return Found->second;
  const clang::QualType Type =
      Root->About ? Root->About->Type : clang::QualType();
  const auto Operand = [&](const Term *Part) {
    return indexOfHost(Part, "",
                       Root->Kind >= Op::RealAdd && !Root->is(Op::ToReal));
  };
  int64_t Index = 0;
  if (const Term *Defined = Arguments.lookup(Root))
    Index = indexOfHost(Defined);
  else if (Root->Base == Root || (!Type.isNull() && Type->isEnumeralType()))
    Index = indexOf(T.constant(0));
  else if (!Type.isNull() && Type->isBooleanType())
    Index = indexOf(T.constant(1));
  else if (Root->is(Op::Recurrence))
    // A launch in a loop is run as in the loop's first iteration.
    Index = indexOfHost((*Root)[0], Name, IsReal);
  else if (Root->is(Op::Select) && (isOpen((*Root)[1]) || isOpen((*Root)[2])))
    // A default that the command line may override is as open as the override.
    Index = indexOfHost((*Root)[isOpen((*Root)[1]) ? 1 : 2], Name, IsReal);
  else if (const auto Known = writeOperation(*Root, Operand))
    Index = *Known;
  else
    Index = variable(Name.empty() && Root->About ? Root->About->Name : Name,
                     Type.isNull() ? IsReal : Type->isFloatingType());
  return Indices[Root] = Index;
}

int64_t TermTable::writeLoopVariable(const Term &Variable, bool Ended) {
  const int64_t Start = indexOf(Variable[0]);
  const int64_t Zero = indexOf(T.constant(0));
  if (const std::optional<Polynomial> Step = stepOf(&Variable)) {
    const Term *Trips = tripCount(*Variable.Owner, T);
    const int64_t Iteration =
        Trips ? append("between", {Zero, indexOf(T.add(Trips, Ended ? 0 : -1))})
              : append("atLeast", {Zero});
    return append(
        "add", {Start, append("mul", {Iteration, indexOf(Step->toTerm(T))})});
  }
  const Term *Next = Variable.Next;
  if (Next && (*Next)[0] == &Variable && (*Next)[1] &&
      (*Next)[1]->constant().value_or(0) > 0) {
    if (Next->is(Op::Shr) || Next->is(Op::Div))
      return append("between", {Zero, Start});
    if (Next->is(Op::Mul))
      return append("atLeast", {Start});
  }
  return unknown();
}

int64_t TermTable::writeDevice(const Term &Root) {
  if (const Term *Bound = Arguments.lookup(&Root))
    return indexOfHost(Bound, Root.About->Name,
                       Root.About->Type->isFloatingType());
  if (Root.Base == &Root)
    return indexOf(T.constant(0));
  if (Root.is(Op::Symbol) && Root.About->Declaration)
    return indexOfHost(&Root);
  if (Root.is(Op::Recurrence) || Root.is(Op::ExitValue))
    return writeLoopVariable(Root.is(Op::ExitValue) ? *Root[0] : Root,
                             Root.is(Op::ExitValue));
  if (Root.is(Op::Load) && Root.About->Type->isIntegralOrEnumerationType())
    if (const std::optional<int64_t> Buffer = BufferOf(Root[0]))
      return append("load", {}, *Buffer);
  const auto Known =
      writeOperation(Root, [&](const Term *Part) { return indexOf(Part); });
  return Known ? *Known : unknown();
}

int64_t TermTable::indexOf(const Term *Root) {
  if (const auto Found = Indices.find(Root); Found != Indices.end())
    return Found->second;
  const int64_t Index = writeDevice(*Root);
  return Indices[Root] = Index;
}

} // namespace cudalint

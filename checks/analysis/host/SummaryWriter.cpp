#include "checks/analysis/host/SummaryWriter.h"
#include "checks/analysis/summary/Linkage.h"
#include "clang/Basic/SourceManager.h"
#include <bit>

using namespace clang;

namespace cudalint {

/// Beyond this, what an operation comes to is left open.
static constexpr size_t MaxTerms = 4000;

bool isGlobal(const Term *Address) {
  return Address->is(Op::Region) && Address->space() != Space::Local &&
         isa_and_nonnull<VarDecl>(Address->About->Declaration);
}

namespace {

class SummaryWriter {
public:
  SummaryWriter(const RecordedRun &Run, Store &Objects, Arena &Shared,
                FunctionSummary &Into)
      : Run(Run), Objects(Objects), Shared(Shared), Into(Into) {
    for (const auto [Index, Recorded] : llvm::enumerate(Run.Steps)) {
      Into.Steps.push_back(Recorded.Step);
      // A query that is repeated gives the symbol of its first answer.
      Results.try_emplace(Recorded.Result, Index);
      for (const auto &[Where, Value] : Recorded.Outputs)
        Outputs.try_emplace(Value, Where, Index);
    }
  }

  void write() {
    for (const auto [Recorded, Step] : llvm::zip(Run.Steps, Into.Steps)) {
      if (Step.Does != SummaryStep::Launch)
        writeStores(Recorded, Step);
      for (const Term *Argument : Recorded.Arguments)
        Step.Arguments.push_back(indexOf(Argument));
      for (const auto &[Where, Value] : Recorded.Outputs)
        Stored[Where] = Value;
    }
  }

private:
  ScalarType scalarOf(QualType Type) const {
    if (Type.isNull())
      return {};
    if (Type->isPointerType() || Type->isReferenceType())
      return {ScalarType::Pointer};
    const auto Size = static_cast<uint8_t>(
        std::bit_floor(std::clamp<uint64_t>(Shared.Types.sizeOf(Type), 1, 8)));
    return {Type->isFloatingType()          ? ScalarType::Real
            : Type->isUnsignedIntegerType() ? ScalarType::Unsigned
                                            : ScalarType::Signed,
            Size};
  }

  TermIndex indexOf(Store::Cell Where) {
    return indexOf(Shared.T.add(Where.first, Where.second));
  }

  void writeStores(const RecordedStep &Recorded, SummaryStep &Step) {
    for (const auto &[Where, Value] : Recorded.Memory)
      if (std::exchange(Stored[Where], Value) != Value)
        Step.Stores.push_back(
            {indexOf(Where), indexOf(Value), scalarOf(Objects.typeOf(Where))});
  }

  /// A static variable of one name is another in each unit.
  Symbol globalFor(const ValueDecl *Variable) const {
    Symbol Id = symbolOf(Variable);
    const SourceManager &Sources = Shared.Context.getSourceManager();
    if (!Variable->isExternallyVisible())
      Id.Usr.insert(0, Sources.getFilename(Sources.getLocForStartOfFile(
                           Sources.getMainFileID())));
    return Id;
  }

  SummaryTerm leafFor(const Term *Value) {
    SummaryTerm Leaf{.From = SummaryTerm::Open,
                     .Type = Value->Base    ? ScalarType{ScalarType::Pointer}
                             : Value->About ? scalarOf(Value->About->Type)
                                            : ScalarType()};
    if (Value->About)
      Leaf.About.Name = Value->About->Name;
    const auto Output = Outputs.find(Value);
    const std::optional<Store::Cell> Where = Output != Outputs.end()
                                                 ? Output->second.first
                                                 : Objects.originOf(Value);
    if (const auto Given = llvm::find(Run.Arguments, Value);
        Given != Run.Arguments.end()) {
      Leaf.From = SummaryTerm::Argument;
      Leaf.Value = Given - Run.Arguments.begin();
    } else if (isGlobal(Value)) {
      Leaf.From = SummaryTerm::Global;
      Leaf.About = globalFor(Value->About->Declaration);
    } else if (Where) {
      Leaf.From = SummaryTerm::Read;
      Leaf.Operands = {indexOf(*Where)};
    } else if (const auto Step = Results.find(Value); Step != Results.end()) {
      Leaf.From = SummaryTerm::Result;
      Leaf.Value = static_cast<int64_t>(Step->second);
    }
    return Leaf;
  }

  /// A read is made before the first step that came after it.
  void schedule(const Term *Value, TermIndex Read) {
    const auto Next =
        llvm::partition_point(Run.Steps, [&](const RecordedStep &Step) {
          return Step.FirstLaterTerm <= Value->Id;
        });
    if (Next != Run.Steps.end())
      Into.Steps[Next - Run.Steps.begin()].Reads.push_back(Read);
    if (const auto Output = Outputs.find(Value); Output != Outputs.end())
      Into.Steps[Output->second.second].Outputs.push_back(Read);
  }

  TermIndex indexOf(const Term *Value) {
    if (!Value || Value->is(Op::Undefined))
      return 0;
    if (const TermIndex Known = Indices.lookup(Value))
      return Known;
    SummaryTerm New{.Kind = Value->Kind,
                    .Value = Value->Value,
                    .SizeFactor = Value->SizeFactor};
    if (Value->Kind >= Op::Add && Into.Terms.size() < MaxTerms)
      for (const Term *Operand : Value->operands())
        New.Operands.push_back(indexOf(Operand));
    else if (!Value->is(Op::Constant) && !Value->is(Op::FloatConstant))
      New = leafFor(Value);
    const TermIndex Index = Into.Terms.size();
    if (New.From == SummaryTerm::Read)
      schedule(Value, Index);
    Into.Terms.push_back(std::move(New));
    return Indices[Value] = Index;
  }

  const RecordedRun &Run;
  Store &Objects;
  Arena &Shared;
  FunctionSummary &Into;
  llvm::DenseMap<const Term *, TermIndex> Indices;
  /// The number of the step that gives each.
  llvm::DenseMap<const Term *, size_t> Results;
  llvm::DenseMap<const Term *, std::pair<Store::Cell, size_t>> Outputs;
  /// What a replay has put in memory by now.
  llvm::DenseMap<Store::Cell, const Term *> Stored;
};

} // namespace

void writeSummary(const RecordedRun &Run, Store &Objects, Arena &Shared,
                  FunctionSummary &Into) {
  assert(Run.Steps.back().Step.Does == SummaryStep::Return);
  SummaryWriter(Run, Objects, Shared, Into).write();
}

} // namespace cudalint

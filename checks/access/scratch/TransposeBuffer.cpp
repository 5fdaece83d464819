// transpose-buffer: where each thread has a row of scratch or history that only
// kernels touch, the rows become columns, in every kernel that gets the buffer.
//
//   history[i * length + m]
//
//   history[m * n + i]

#include "checks/access/scratch/TransposeBuffer.h"
#include "checks/access/scratch/OwnRows.h"
#include "checks/access/scratch/PrivateBuffer.h"
#include "checks/access/tile/BackwardSlice.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/rewrite/legality/Mentions.h"
#include "checks/rewrite/legality/Mutation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// A number of rows or columns in a form that outlives the AST. Absent unless
/// it is a product of parameters, or of the grid's threads.
static std::optional<Extent> asExtent(const Polynomial &Value,
                                      const KernelTrace &Trace) {
  if (Value.products().size() != 1)
    return std::nullopt;
  const auto &[Factors, Scale] = *Value.products().begin();
  Extent Found{.Scale = Scale};
  for (const Term *Factor : Factors) {
    const auto Parameter = llvm::find(Trace.Parameters, std::vector{Factor});
    if (Parameter != Trace.Parameters.end())
      Found.Parameters.push_back(Parameter - Trace.Parameters.begin());
    else if (Factor->is(Op::GridDim) || Factor->is(Op::BlockDim))
      Found.CountsThreads = true;
    else
      return std::nullopt;
  }
  return Found;
}

/// What a launch writes for an extent, to compare it with another's.
static std::string spellAt(const Extent &Size, const LaunchSite &Site) {
  const ASTContext &Context = Site.Holder->getASTContext();
  std::vector<std::string> Factors = {std::to_string(Size.Scale)};
  for (const unsigned Parameter : Size.Parameters)
    Factors.push_back(textOf(Site.Call->getArg(Parameter), Context));
  if (Size.CountsThreads)
    Factors.insert(Factors.end(), {textOf(Site.grid(), Context),
                                   textOf(Site.block(), Context)});
  llvm::sort(Factors);
  return llvm::join(Factors, " * ");
}

/// Removes the variables that only the old indices used.
static void removeIdle(ArrayRef<const Expr *> Replaced, const TracedBody &Code,
                       Editor &Edits) {
  const auto NewText = [&] {
    std::string Text;
    for (const Expr *E : Replaced)
      Text += Edits.revised(E) + " ";
    return Text;
  }();
  llvm::StringSet<> Words;
  Style().adapt(NewText, [&](StringRef Word) {
    Words.insert(Word);
    return "";
  });
  std::vector<const VarDecl *> Idle;
  for (const DeclRefExpr *Reference : referencesIn(Code.body()))
    if (const auto *Variable = cast<VarDecl>(Reference->getDecl());
        Code.declarationOf(Variable) && Variable->getInit() &&
        Variable->getType()->isIntegerType() &&
        !Words.contains(Variable->getName()) &&
        isPure(Variable->getInit(), Edits.context()))
      Idle.push_back(Variable);
  removeUnused(Idle, Replaced, Code, Edits);
}

namespace {

class BufferTransposer {
public:
  explicit BufferTransposer(const Target &Wanted)
      : Wanted(Wanted), Unit(Wanted.Unit), Edits(Unit.context()) {}

  /// Takes in the buffer of one of the subject's parameters.
  void add(unsigned Parameter) {
    const PrivateBuffer Buffer = followBuffer(
        Unit, Wanted.Subject.Written->getParamDecl(Parameter), Edits);
    llvm::append_range(Draft.PrivateNames, Buffer.Members);
    std::set<std::string> Shapes;
    for (const ParmVarDecl *Each : Buffer.Parameters)
      for (const Kernel &K : Unit.allKernels())
        if (K.Written == Each->getDeclContext() && !Edits.refused()) {
          ByKernel[&K].insert(Each->getFunctionScopeIndex());
          noteShapes(K, Each, Shapes);
        }
    if (Shapes.size() > 1)
      Edits.refuse(
          "the launches differ in the number or the length of the rows");
  }

  RewriteResult finish() {
    for (const auto &[K, Parameters] : ByKernel)
      if (!Edits.refused())
        rewrite(*K, Parameters);
    return Edits.finish(std::move(Draft));
  }

private:
  void noteShapes(const Kernel &K, const ParmVarDecl *Parameter,
                  std::set<std::string> &Shapes) {
    if (!Unit.whyNotAnalysed(K).empty())
      return Edits.refuse("'" + K.Name + "' could not be analysed");
    const unsigned Position = Parameter->getFunctionScopeIndex();
    const KernelTrace &Trace = Unit.trace(K);
    const auto Rows = findOwnRows(Unit, Trace, Position);
    const auto Count = Rows ? asExtent(Rows->Count, Trace) : std::nullopt;
    const auto Length = Rows ? asExtent(Rows->Length, Trace) : std::nullopt;
    if (!Count || !Length || Unit.memo<Mentions>().unseenMention(Parameter))
      return Edits.refuse(
          formatv("the threads of '{0}' do not each keep to a row "
                  "of '{1}'",
                  K.Name, Parameter->getName()));
    for (const LaunchSite &Site : findLaunchSites(Unit, K).Sites)
      Shapes.insert(spellAt(*Count, Site) + ", " + spellAt(*Length, Site));
    if (&K == &Wanted.Subject &&
        !llvm::is_contained(
            llvm::map_range(Draft.Transposed,
                            std::mem_fn(&TransposedBuffer::Parameter)),
            Position))
      Draft.Transposed.push_back({Position, *Count, *Length});
  }

  void rewrite(const Kernel &K, const std::set<unsigned> &Parameters) {
    // In this trace, macros and constants have their names.
    const TracedBody Code(K, rigorousTrace(Unit, K, Rigour::AnyBuild));
    Editor Own(Unit.context());
    Own.requireOwnText(K.Function);
    if (const std::string Why = traitsOf(Unit, K).Discarded; !Why.empty())
      Own.refuse("'" + K.Name + "' " + Why);
    if (hasConditional(K.Written->getSourceRange(), Unit.context()))
      Own.refuse("'" + K.Name +
                 "' has code under #if, which may use the rows too");
    std::vector<const Expr *> Replaced;
    for (const unsigned Parameter : Parameters) {
      if (const auto Rows = findOwnRows(Unit, Code.trace(), Parameter))
        transposeRows(*Rows, Parameter, Code, Replaced, Own);
      else
        Own.refuse("the rows may differ in another build");
    }
    if (!Own.refused())
      removeIdle(Replaced, Code, Own);
    const RewriteResult Result = Own.finish({});
    if (const auto *No = std::get_if<Refusal>(&Result))
      return Edits.refuse(No->Reason);
    Edits.include(std::get<Fix>(Result));
    assumeThisBuild(Unit, K, Sway::Expression, Draft);
    if (!llvm::is_contained(Draft.ChangedInterfaces, K.Written))
      Draft.ChangedInterfaces.push_back(K.Written);
  }

  const Target &Wanted;
  Program &Unit;
  Editor Edits;
  llvm::MapVector<const Kernel *, std::set<unsigned>> ByKernel;
  Fix Draft{
      .Title = "keep each thread's elements in a column of the buffer",
      .Assumes = {
          {Assumption::Layout,
           "transposes the buffer, and assumes that it has "
           "room for all rows and each thread keeps to its own"},
          {Assumption::Launch,
           "assumes that all launches on one buffer give it the same rows"},
          {Assumption::NoOverlap,
           "assumes that no other pointer leads to it"}}};
};

} // namespace

std::vector<RewriteResult> transposeBuffer(const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  const KernelTrace &Trace = Unit.trace(Wanted.Subject);
  std::set<unsigned> Parameters;
  llvm::SetVector<const Term *> Buffers;
  for (const Prediction *P : Wanted.Wasteful)
    Buffers.insert(P->Subject->Address->Base);
  for (const Term *Base : Buffers) {
    const auto Found = llvm::find(Trace.Parameters, std::vector{Base});
    const unsigned Position = Found - Trace.Parameters.begin();
    if (Found != Trace.Parameters.end() &&
        Wanted.Subject.Function->getParamDecl(Position)
            ->getType()
            ->isPointerType() &&
        findOwnRows(Unit, Trace, Position))
      Parameters.insert(Position);
  }
  if (Parameters.empty() || Wanted.Under.Launched.Block[1] > 1)
    return {};
  // Some of the buffers may be private, and others not.
  BufferTransposer All(Wanted);
  std::optional<RewriteResult> Refused;
  bool Any = false;
  for (const unsigned Parameter : Parameters) {
    BufferTransposer One(Wanted);
    One.add(Parameter);
    if (RewriteResult Result = One.finish();
        std::holds_alternative<Refusal>(Result)) {
      Refused = std::move(Result);
      continue;
    }
    All.add(Parameter);
    Any = true;
  }
  return {Any ? All.finish() : std::move(*Refused)};
}

} // namespace cudalint

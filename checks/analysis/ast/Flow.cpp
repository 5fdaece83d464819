#include "checks/analysis/ast/Flow.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Analysis/Analyses/ReachableCode.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace cudalint {

Flow::Flow(const FunctionDecl *Function)
    : Function(Function), Parents(parentsIn(Function)) {}

std::unique_ptr<Flow> Flow::of(const FunctionDecl *Function) {
  std::unique_ptr<Flow> F(new Flow(Function));
  CFG::BuildOptions Options;
  Options.AddImplicitDtors = true;
  Options.AddInitializers = true;
  Options.setAllAlwaysAdd();
  F->Graph = CFG::buildCFG(Function, Function->getBody(),
                           &Function->getASTContext(), Options);
  if (!F->Graph)
    return nullptr;

  llvm::BitVector Live(F->Graph->getNumBlockIDs());
  reachable_code::ScanReachableFromBlock(&F->Graph->getEntry(), Live);
  // No edge leads from a call to the handlers of what it throws.
  for (const CFGBlock *Handlers : F->Graph->try_blocks())
    reachable_code::ScanReachableFromBlock(Handlers, Live);
  for (const CFGBlock *Block : llvm::reverse(*F->Graph)) {
    if (!Live[Block->getBlockID()])
      continue;
    for (size_t I = 0; I < Block->size(); ++I)
      if (const FlowStep S = F->stepAt((*Block)[I]); S.Statement || S.Callee) {
        F->Steps.push_back(S);
        F->After.try_emplace(S.Statement, Position{Block, I + 1});
      }
  }
  return F;
}

FlowStep Flow::stepAt(const CFGElement &Element) const {
  if (const auto Destruction = Element.getAs<CFGAutomaticObjDtor>())
    return {.Callee =
                Destruction->getDestructorDecl(Function->getASTContext())};
  const auto Statement = Element.getAs<CFGStmt>();
  if (!Statement)
    return {};
  const Stmt *S = Statement->getStmt();
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return {S, Call->getDirectCallee()};
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
    return {S, Construction->getConstructor()};
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    if (const auto *Callee = dyn_cast<FunctionDecl>(Name->getDecl());
        Callee && isa_and_nonnull<RecoveryExpr>(parent(S)))
      return {S, Callee};
  return {S};
}

const Stmt *Flow::nextCondition(const Stmt *S) const {
  const auto Found = After.find(S);
  return Found == After.end() ? nullptr
                              : Found->second.Block->getTerminatorCondition();
}

std::pair<Meaning, FlowStep> Flow::scan(Position From,
                                        Classifier Classify) const {
  for (size_t I = From.Element; I < From.Block->size(); ++I)
    if (const FlowStep S = stepAt((*From.Block)[I]); S.Statement || S.Callee)
      if (const Meaning M = Classify(S); M != Meaning::Nothing)
        return {M, S};
  return {Meaning::Nothing, {}};
}

Flow::Reach Flow::search(const Stmt *From, Classifier Classify) const {
  const auto Start = After.find(From);
  return Start == After.end() ? Reach() : search(Start->second, Classify);
}

bool Flow::searchArms(
    const Stmt *From,
    llvm::function_ref<Meaning(const FlowStep &, unsigned)> Classify) const {
  const auto Start = After.find(From);
  if (Start == After.end())
    return false;
  bool AllExit = true;
  unsigned Arm = 0;
  for (const CFGBlock *Next : Start->second.Block->succs()) {
    if (Next)
      AllExit &= search(Position{Next, 0}, [&](const FlowStep &S) {
                   return Classify(S, Arm);
                 }).Exit;
    ++Arm;
  }
  return AllExit;
}

Flow::Reach Flow::search(Position From, Classifier Classify) const {
  Reach Result;
  SmallVector<Position> Pending = {From};
  llvm::BitVector Seen(Graph->getNumBlockIDs());
  while (!Pending.empty() && !Result.Goal) {
    const Position Here = Pending.pop_back_val();
    const Meaning Found = scan(Here, Classify).first;
    Result.Goal = Found == Meaning::Goal;
    Result.Exit |= Here.Block == &Graph->getExit();
    if (Found != Meaning::Nothing || Here.Block->hasNoReturnElement())
      continue;
    for (const CFGBlock *Next : Here.Block->succs())
      if (Next && !Seen[Next->getBlockID()]) {
        Seen.set(Next->getBlockID());
        Pending.push_back({Next, 0});
      }
  }
  return Result;
}

const Stmt *
Flow::findMiss(const Stmt *From, Classifier Classify,
               llvm::function_ref<bool(const Stmt *)> IsRelated) const {
  // A block that is still being explored counts as good.
  llvm::DenseMap<const CFGBlock *, const Stmt *> Misses;
  const auto Explore = [&](const auto &Self, Position Here) -> const Stmt * {
    const Stmt *Return = nullptr;
    const auto [Found, At] = scan(Here, [&](const FlowStep &S) {
      if (isa_and_nonnull<ReturnStmt>(S.Statement))
        Return = S.Statement;
      return isa_and_nonnull<CXXThrowExpr, RecoveryExpr>(S.Statement)
                 ? Meaning::Goal
                 : Classify(S);
    });
    if (Found != Meaning::Nothing || Here.Block->hasNoReturnElement())
      return Found == Meaning::Stop ? At.Statement : nullptr;
    if (Return || Here.Block == &Graph->getExit())
      return Return ? Return : Function->getBody();

    const Stmt *Condition = Here.Block->getTerminatorCondition();
    const bool OneIsEnough =
        isa_and_nonnull<BinaryOperator>(Here.Block->getTerminatorStmt()) ||
        (Condition && IsRelated(Condition));
    const Stmt *Miss = nullptr;
    for (const CFGBlock *Next : Here.Block->succs()) {
      if (!Next)
        continue;
      if (Misses.try_emplace(Next, nullptr).second) {
        const Stmt *Ahead = Self(Self, {Next, 0});
        Misses[Next] = Ahead;
      }
      if (!Misses[Next] && OneIsEnough)
        return nullptr;
      Miss = Miss ? Miss : Misses[Next];
    }
    return Miss;
  };
  const auto Start = After.find(From);
  return Start == After.end() ? nullptr : Explore(Explore, Start->second);
}

StringRef sourceOf(const FunctionDecl *Function) {
  const ASTContext &Context = Function->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  return Lexer::getSourceText(
      Sources.getExpansionRange(writtenForm(Function)->getSourceRange()),
      Sources, Context.getLangOpts());
}

const Flow *Flows::of(const FunctionDecl *Function) {
  Function = Function ? Function->getDefinition() : nullptr;
  if (!Function)
    return nullptr;
  const auto [Entry, IsNew] = Built.try_emplace(Function);
  if (IsNew && Function->getBody() && !Function->isDependentContext() &&
      !Functions.isUnreadable(Function) &&
      !sourceOf(Function).contains("__CUDA_ARCH__"))
    Entry->second = Flow::of(Function);
  return Entry->second.get();
}

std::vector<const Flow *> Flows::onHost() {
  std::vector<const Flow *> All;
  for (const FunctionDecl *Function :
       llvm::make_first_range(Functions.functions())) {
    // A lambda runs where the function around it does, and shares its damage.
    const FunctionDecl *Outer = Function;
    while (isLambdaCallOperator(Outer) &&
           isa_and_nonnull<FunctionDecl>(Outer->getParentFunctionOrMethod()))
      Outer = cast<FunctionDecl>(Outer->getParentFunctionOrMethod());
    if (runsOnHost(Function) && runsOnHost(Outer) &&
        !Functions.isUnreadable(Outer) && !Functions.isFormula(Function))
      if (const Flow *F = of(Function))
        All.push_back(F);
  }
  return All;
}

} // namespace cudalint

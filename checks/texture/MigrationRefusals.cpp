// The preconditions of migrate-textures.

#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/texture/MigrateTextures.h"
#include "checks/texture/TexelFormat.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

namespace {

/// A reference takes a new setting at the next launch, but an object only when
/// it is made. This tells whether a bind always comes first.
class BindOrder {
public:
  BindOrder(const TextureReference &Reference, const Index &Functions)
      : Functions(Functions) {
    for (const ReferenceUse &Use : Reference.Uses)
      if (Use.Kind == ReferenceUse::Bind)
        Binds.insert(Use.Call);
      else if (Use.Kind == ReferenceUse::Fetch)
        Readers.insert(Use.Holder);
  }

  bool bindFollows(const Stmt *Start, const FunctionDecl *Holder,
                   unsigned Depth = 0) {
    const ParentMap &Parents = parentsIn(Holder);
    for (const Stmt *Inner = Start;
         const Stmt *Outer = Parents.getParent(Inner); Inner = Outer) {
      if (isLoop(Outer) && firstIn(Outer) == Launch)
        return false;
      if (Binds.contains(Outer))
        return true;
      if (!isa<CompoundStmt>(Outer))
        continue;
      bool Later = false;
      for (const Stmt *Sibling : Outer->children()) {
        if (const Event Next = Later ? firstIn(Sibling) : Nothing)
          return Next == Bind;
        Later |= Sibling == Inner;
      }
    }
    return Holder->isMain() ||
           (Depth < MaxCallers && bindFollowsCalls(Holder, Depth));
  }

private:
  enum Event : uint8_t { Nothing, Bind, Launch };
  static constexpr unsigned MaxCallers = 4;

  bool bindFollowsCalls(const FunctionDecl *Callee, unsigned Depth) {
    bool Called = false;
    bool Follows = true;
    for (const auto &[Caller, Entry] : Functions.functions()) {
      if (!Entry.Uses.contains(Callee))
        continue;
      bool Direct = false;
      forEach<CallExpr>(Caller->getBody(), [&](const CallExpr *Call) {
        if (!declaresSameEntity(Call->getDirectCallee(), Callee))
          return;
        Called = Direct = true;
        Follows = Follows && bindFollows(Call, Caller, Depth + 1);
      });
      Follows &= Direct;
    }
    return Called && Follows;
  }

  Event firstIn(const FunctionDecl *Function) {
    Function = Function ? Function->getDefinition() : nullptr;
    if (!Function || isLibrary(Function))
      return Nothing;
    if (const auto [Known, IsNew] = Calls.try_emplace(Function, Nothing);
        !IsNew)
      return Known->second;
    Event First = Nothing;
    if (!isKernel(Function))
      First = firstIn(Function->getBody());
    else if (llvm::any_of(Functions.reachableFrom(Function),
                          [&](const FunctionDecl *Used) {
                            return Readers.contains(Used);
                          }))
      First = Launch;
    return Calls[Function] = First;
  }

  Event firstIn(const Stmt *S) {
    if (!S)
      return Nothing;
    if (Binds.contains(S))
      return Bind;
    if (const auto *If = dyn_cast<IfStmt>(S)) {
      for (const Stmt *Part : std::initializer_list<const Stmt *>{
               If->getInit(), If->getConditionVariableDeclStmt(),
               If->getCond()})
        if (const Event First = firstIn(Part))
          return First;
      const Event Then = firstIn(If->getThen());
      const Event Else = firstIn(If->getElse());
      if (Then == Launch || Else == Launch)
        return Launch;
      return Then == Else ? Then : Nothing;
    }
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      return firstIn(dyn_cast<FunctionDecl>(Name->getDecl()));
    for (const Stmt *Child : S->children())
      if (const Event First = firstIn(Child))
        return First;
    if (const auto *Member = dyn_cast<MemberExpr>(S))
      return firstIn(dyn_cast<FunctionDecl>(Member->getMemberDecl()));
    const auto *Construction = dyn_cast<CXXConstructExpr>(S);
    return Construction ? firstIn(Construction->getConstructor()) : Nothing;
  }

  const Index &Functions;
  llvm::DenseSet<const Stmt *> Binds;
  llvm::DenseSet<const FunctionDecl *> Readers;
  llvm::DenseMap<const FunctionDecl *, Event> Calls;
};

} // namespace

/// Where the name is written for anything that the build has seen.
static llvm::DenseSet<SourceLocation> knownMentions(const VarDecl *Variable,
                                                    const Index &Functions) {
  const SourceManager &Sources = Variable->getASTContext().getSourceManager();
  llvm::DenseSet<SourceLocation> Known = {Variable->getLocation()};
  const auto Add = [&](const NamedDecl *Named, SourceLocation Where) {
    if (Named && Named->getDeclName() == Variable->getDeclName())
      Known.insert(Sources.getSpellingLoc(Where));
  };
  const auto Scan = [&](const FunctionDecl *Function) {
    for (const FunctionDecl *Declared : Function->redecls())
      for (const ParmVarDecl *Parameter : Declared->parameters())
        Add(Parameter, Parameter->getLocation());
    forEachStatement(Function->getBody(), [&](const Stmt *S) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
        Add(Name->getDecl(), Name->getLocation());
      } else if (const auto *Member = dyn_cast<MemberExpr>(S)) {
        Add(Member->getMemberDecl(), Member->getMemberLoc());
        Add(Member->getMemberDecl(), Member->getMemberDecl()->getLocation());
      } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
        for (const Decl *Local : Declarations->decls())
          Add(dyn_cast<NamedDecl>(Local), Local->getLocation());
      }
    });
  };
  llvm::for_each(llvm::make_first_range(Functions.functions()), Scan);
  llvm::for_each(Functions.templates(), Scan);
  return Known;
}

/// A place where the text names the reference and the AST does not, such as
/// under an `#if`.
static SourceLocation hiddenMention(const TextureReference &Reference,
                                    Program &Unit) {
  const SourceManager &Sources = Unit.context().getSourceManager();
  llvm::SetVector<FileID> Files;
  Files.insert(Sources.getMainFileID());
  Files.insert(Sources.getFileID(Reference.Variable->getLocation()));
  for (const ReferenceUse &Use : Reference.Uses)
    Files.insert(
        Sources.getFileID(Sources.getExpansionLoc(Use.Name->getLocation())));
  const auto Known = knownMentions(Reference.Variable, Unit.index());
  for (const FileID File : Files)
    for (const SourceLocation Mention :
         WrittenFile::at(Sources.getLocForStartOfFile(File), Unit.context())
             .mentionsOf(Reference.Variable->getName()))
      if (!Known.contains(Mention))
        return Mention;
  return {};
}

/// Whether a bind is sure to report an offset of zero, as an object needs.
static bool startsAligned(const CallExpr *Bind, Program &Unit) {
  if (bindFunction(calleeName(Bind))->Reference == 0 ||
      Bind->getArg(0)->isNullPointerConstant(Unit.context(),
                                             Expr::NPC_ValueDependentIsNotNull))
    return true;
  bool Seen = false;
  for (const ApiCall &Call : Unit.host().Calls) {
    if (Call.Site->getBeginLoc() != Bind->getBeginLoc())
      continue;
    const Term *Start = Call.Arguments[2].Value;
    if (Start != Start->Base || !Unit.host().allocationOf(Start))
      return false;
    Seen = true;
  }
  return Seen;
}

/// Completes "'name' ...".
static std::string refusalFor(const TextureReference &Reference,
                              Program &Unit) {
  const SourceManager &Sources = Unit.context().getSourceManager();
  const VarDecl *Variable = Reference.Variable;
  if (Variable->hasExternalStorage() ||
      !Variable->getDeclContext()->getRedeclContext()->isFileContext())
    return "is shared with other files";
  if (Variable->getLocation().isMacroID())
    return "is declared by a macro";
  if (const auto Format = formatOfType(Reference.Texel, Unit.arena().Types);
      !Reference.IsSurface && (!Format || !Format->isSupported()))
    return "has a texel type for which there is no format";

  BindOrder Order(Reference, Unit.index());
  for (const ReferenceUse &Use : Reference.Uses) {
    const unsigned Line =
        Sources.getExpansionLineNumber(Use.Name->getLocation());
    if (Unit.index().isDamaged(Use.Holder))
      return formatv("is used in '{0}', which has errors",
                     Use.Holder->getNameAsString());
    if (Use.Kind == ReferenceUse::Other ||
        (Use.Member && !runsOnHost(Use.Holder)))
      return formatv("is used on line {0} in a way that an object cannot be",
                     Line);
    // Templates are judged by their instantiations.
    if (Use.Holder->isDependentContext())
      continue;
    if (Use.Kind == ReferenceUse::WriteSetting &&
        !Order.bindFollows(Use.Member, Use.Holder))
      return formatv("may be read without being bound anew after its setting "
                     "changes on line {0}",
                     Line);
    if (Use.Kind == ReferenceUse::Bind && !startsAligned(Use.Call, Unit))
      return formatv("may be bound at an offset on line {0}", Line);
  }
  if (const SourceLocation Hidden = hiddenMention(Reference, Unit);
      Hidden.isValid())
    return formatv("is named on line {0}, in code that this build leaves out",
                   Sources.getSpellingLineNumber(Hidden));
  if (Reference.has(ReferenceUse::Fetch) && !Reference.has(ReferenceUse::Bind))
    return "is not bound in this translation unit";
  return "";
}

std::string migrationRefusal(Program &Unit,
                             ArrayRef<TextureReference> References) {
  for (const TextureReference &Reference : References)
    if (const std::string Reason = refusalFor(Reference, Unit); !Reason.empty())
      return formatv("'{0}' {1}", Reference.Variable->getName(), Reason);
  for (const ApiCall &Call : Unit.host().Calls)
    if (Call.Name.starts_with("cudaStreamBeginCapture"))
      return "the new code synchronizes, which stream capture forbids";
  return "";
}

} // namespace cudalint

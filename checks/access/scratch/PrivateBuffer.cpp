#include "checks/access/scratch/PrivateBuffer.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Api.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/rewrite/legality/Mentions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// What the standard library's containers and smart pointers, and those made
/// after them, call the address of their elements.
static bool givesAddress(const CallExpr *Call) {
  const StringRef Name = nameOf(Call->getDirectCallee());
  return isa<CXXMemberCallExpr>(Call)
             ? Call->getNumArgs() == 0 && (Name == "data" || Name == "get")
             : Call->getNumArgs() == 1 && Name == "raw_pointer_cast";
}

/// And the members of theirs that show no element to the host.
static bool hidesElements(const CXXMemberCallExpr *Call) {
  return llvm::is_contained({"resize", "size", "empty", "clear"},
                            nameOf(Call->getDirectCallee()));
}

namespace {

class Follower {
public:
  Follower(Program &Unit, Editor &Edits)
      : Unit(Unit), Code(Unit.memo<Mentions>()), Edits(Edits) {}

  PrivateBuffer follow(const ParmVarDecl *Start) {
    joinParameter(Start);
    for (size_t Next = 0; Next < Owners.size() && !Edits.refused(); ++Next)
      followOwner(Owners[Next]);
    if (!ByteCounts[true].empty() && ByteCounts[true] != ByteCounts[false])
      Edits.refuse("the host may clear only a part of the buffer");
    return std::move(Found);
  }

private:
  void joinParameter(const ParmVarDecl *Parameter) {
    Parameter = cast<ParmVarDecl>(Mentions::asWritten(Parameter));
    if (!Found.Parameters.insert(Parameter))
      return;
    const auto *Owner = llvm::find_if(Unit.allKernels(), [&](const Kernel &K) {
      return K.Written == Parameter->getDeclContext();
    });
    if (Owner == Unit.allKernels().end())
      return Edits.refuse("a kernel of another file uses the buffer");
    const LaunchSites Launches = findLaunchSites(Unit, *Owner);
    if (!Launches.Incomplete.empty())
      return Edits.refuse("the buffer may come from elsewhere, as " +
                          Launches.Incomplete);
    for (const LaunchSite &Site : Launches.Sites)
      joinSource(Site.Call->getArg(Parameter->getFunctionScopeIndex()));
  }

  void joinSource(const Expr *Source) {
    const Expr *E = withoutCopies(Source)->IgnoreParenImpCasts();
    if (const auto *Call = dyn_cast<CallExpr>(E); Call && givesAddress(Call)) {
      const auto *Method = dyn_cast<CXXMemberCallExpr>(Call);
      return joinSource(Method ? Method->getImplicitObjectArgument()
                               : Call->getArg(0));
    }
    const auto *Member = dyn_cast<MemberExpr>(E);
    const ValueDecl *Owner =
        Member ? Member->getMemberDecl() : variableNamedBy(E);
    if (!Owner || isa<ParmVarDecl>(Owner) ||
        Owner->getType()->isReferenceType())
      return Edits.refuse("the buffer comes from '" +
                          textOf(E, Unit.context()) + "'");
    Owners.insert(Mentions::asWritten(cast<DeclaratorDecl>(Owner)));
  }

  /// Whether a variable starts with no elements that the host has chosen.
  bool startsBlank(const Expr *Init) const {
    const auto *Made = dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit());
    if (!Made)
      return Init->isNullPointerConstant(Unit.context(),
                                         Expr::NPC_ValueDependentIsNotNull);
    return llvm::all_of(Made->arguments(), [](const Expr *Argument) {
      return isa<CXXDefaultArgExpr>(Argument) ||
             Argument->getType()->isArithmeticType();
    });
  }

  void followOwner(const ValueDecl *Owner) {
    const std::string Name = Owner->getNameAsString();
    const auto *Variable = dyn_cast<VarDecl>(Owner);
    SmallVector<const Expr *> Inits;
    if (const auto *Field = dyn_cast<FieldDecl>(Owner)) {
      Inits = initializersOf(Field);
      // Braces fill the members of an aggregate without naming them.
      if (cast<CXXRecordDecl>(Field->getParent())->isAggregate() &&
          Field->getType()->isPointerType())
        Edits.refuse("any code may give '" + Name + "' another buffer");
    } else if (Variable && Variable->getInit()) {
      Inits.push_back(Variable->getInit());
    }
    if (!Variable ||
        (!Variable->isLocalVarDecl() && Variable->isExternallyVisible()))
      Found.Members.push_back(Name);
    if (!llvm::all_of(Inits,
                      [&](const Expr *Init) { return startsBlank(Init); }))
      Edits.refuse("'" + Name + "' gets its content from the host");
    if (const unsigned Line = Code.unseenMention(cast<DeclaratorDecl>(Owner)))
      Edits.refuse(
          formatv("'{0}' is named on line {1}, in code that this build "
                  "does not run",
                  Name, Line));
    for (const Expr *Mention : Code.of(Owner))
      if (Unit.index().isDamaged(Code.holder(Mention)) || !isBlindUse(Mention))
        Edits.refuse(
            formatv("the host uses '{0}' on line {1}", Name,
                    Unit.context().getSourceManager().getExpansionLineNumber(
                        Mention->getBeginLoc())));
  }

  bool isBlindUse(const Expr *E) {
    const Stmt *Around = Code.parent(E);
    for (const Stmt *S = Around; isa_and_nonnull<Expr>(S); S = Code.parent(S))
      if (isa<UnaryExprOrTypeTraitExpr>(S))
        return true;
    if (isa_and_nonnull<CastExpr, ParenExpr, MaterializeTemporaryExpr,
                        CXXBindTemporaryExpr>(Around)) {
      const auto *Cast = dyn_cast<CastExpr>(Around);
      return (Cast && Cast->getCastKind() == CK_PointerToBoolean) ||
             isBlindUse(cast<Expr>(Around));
    }
    if (isa_and_nonnull<MemberExpr>(Around)) {
      const auto *Call =
          dyn_cast_or_null<CXXMemberCallExpr>(Code.parent(Around));
      return Call &&
             (hidesElements(Call) || (givesAddress(Call) && isBlindUse(Call)));
    }
    if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(Around))
      return Binary->isEqualityOp() || (Binary->getOpcode() == BO_Assign &&
                                        startsBlank(Binary->getRHS()));
    if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Around))
      return Unary->getOpcode() == UO_AddrOf && isBlindUse(Unary);
    const auto *Call = dyn_cast_or_null<CallExpr>(Around);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee)
      return false;
    if (isa<CUDAKernelCallExpr>(Call)) {
      for (const auto [Given, Parameter] :
           llvm::zip(Call->arguments(), Callee->parameters()))
        if (Given == E)
          joinParameter(Parameter);
      return true;
    }
    if (const ApiFunction *Api =
            isLibrary(Callee) ? apiFunction(apiNameOf(Callee)) : nullptr) {
      const bool Fills = Api->Kind == ApiKind::Fill;
      if (Fills || Api->Kind == ApiKind::Allocate)
        ByteCounts[Fills].insert(
            textOf(Call->getArg(Fills ? 2 : 1), Unit.context()));
      return Fills || Api->Kind == ApiKind::Allocate ||
             Api->Kind == ApiKind::Release;
    }
    return givesAddress(Call) && isBlindUse(Call);
  }

  Program &Unit;
  const Mentions &Code;
  Editor &Edits;
  PrivateBuffer Found;
  /// The sizes as they are written: those allocated, and those filled.
  std::array<std::set<std::string>, 2> ByteCounts;
  llvm::SetVector<const ValueDecl *> Owners;
};

} // namespace

PrivateBuffer followBuffer(Program &Unit, const ParmVarDecl *Start,
                           Editor &Edits) {
  return Follower(Unit, Edits).follow(Start);
}

} // namespace cudalint

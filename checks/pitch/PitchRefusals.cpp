// Finds the uses of a buffer that its pitch fixes would leave behind. Once some
// code goes by the pitch, code that does not sees other elements than before.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/analysis/cuda/Statuses.h"
#include "checks/analysis/summary/Linkage.h"
#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/pitch/PitchFixes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// So many bytes at a buffer's start lie in its first row.
static constexpr int64_t OneElement = 16;

std::string lineOf(const Expr *Site, const ASTContext &Context) {
  return formatv("line {0}", Context.getSourceManager().getExpansionLineNumber(
                                 Site->getBeginLoc()));
}

namespace {

class UseAudit {
public:
  UseAudit(const Allocation &Buffer, Program &Unit)
      : Buffer(Buffer), Unit(Unit), Context(Unit.context()), Host(Unit) {}

  std::string inCalls(llvm::function_ref<bool(const Expr *)> IsFixed) {
    if (Buffer.HandedTo)
      return formatv(
          "{0} hands it, without its pitch, to code that is not followed",
          lineOf(Buffer.HandedTo, Context));
    if (Buffer.SharedWith)
      return formatv("{0} hands it to code that is not in this file",
                     lineOf(Buffer.SharedWith, Context));
    for (const ApiCall &Call : Unit.host().Calls) {
      bool Uses = false, HasPitch = false;
      const auto Read = [&](const Operand &Given) {
        Uses |= Host.bufferOf(Given.Value) == &Buffer;
        HasPitch |= Host.mayHoldPitch(Given.Value);
      };
      for (const ApiCall::Argument &Passed : Call.Arguments) {
        Read(Passed);
        llvm::for_each(llvm::make_second_range(Passed.Fields), Read);
      }
      if (Uses)
        Users.insert(Call.Path->Function);
      if (Uses && !HasPitch && !IsFixed(Call.Site) && !staysInFirstRow(Call) &&
          roleOf(Call.Site->getDirectCallee()) == CallRole::Work)
        return formatv("'{0}' on {1} is not given its pitch", Call.Name,
                       lineOf(Call.Site, Context));
    }
    return "";
  }

  std::string inKernels() {
    for (const Launch &From : Unit.host().Launches) {
      const auto *Subject =
          llvm::find_if(Unit.allKernels(), [&](const Kernel &K) {
            return K.Function == From.Kernel;
          });
      const bool IsRead = Subject != Unit.allKernels().end() &&
                          Unit.whyNotAnalysed(*Subject).empty();
      if (passes(From)) {
        Users.insert(From.Path->Function);
        if (!IsRead || !Unit.trace(*Subject).Cutoff.empty())
          return formatv("'{0}' gets it, and is not in view as a whole",
                         From.Kernel->getNameAsString());
      }
      if (!IsRead)
        continue;
      Pitches View(Host, bind(Unit.trace(*Subject), From));
      for (const Access &A : Unit.trace(*Subject).Accesses) {
        if (View.bufferOf(A.Address) != &Buffer)
          continue;
        if (const ValueDecl *Pointer = A.Address->Base && A.Address->Base->About
                                           ? A.Address->Base->About->Declaration
                                           : nullptr;
            Pointer && isNamedOutOfView(Subject->Function, Pointer->getName()))
          return formatv("'{0}' uses it in code that this build leaves out",
                         Subject->Name);
        if (!showsRows(A, View))
          return formatv("the index on {0} does not tell rows from columns",
                         lineOf(A.Site, Context));
      }
    }
    return "";
  }

  /// Call this last: the others find the functions that use the buffer.
  std::string outOfView() {
    const Expr *Receiver = cast<CallExpr>(Buffer.Site)->getArg(0);
    const ValueDecl *Pointer = nullptr;
    forEachStatement(Receiver, [&](const Stmt *S) {
      if (const auto *Member = dyn_cast<MemberExpr>(S); Member && !Pointer)
        Pointer = Member->getMemberDecl();
      else if (const auto *Name = dyn_cast<DeclRefExpr>(S); Name && !Pointer)
        Pointer = Name->getDecl();
    });
    if (!Pointer)
      return "";
    bool IsShared = false;
    forEach<DeclRefExpr>(Receiver, [&](const DeclRefExpr *Name) {
      const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
      IsShared |= Variable && Variable->hasGlobalStorage() &&
                  isWithinReachOfOtherFiles(Variable);
    });
    if (IsShared)
      return "other files share it";
    Users.insert(Buffer.Path->Function);
    for (const FunctionDecl *Function :
         llvm::make_first_range(Unit.index().functions()))
      if ((Users.contains(Function) ||
           Pointer->isDefinedOutsideFunctionOrMethod()) &&
          isNamedOutOfView(Function, Pointer->getName()))
        return formatv("'{0}' uses it in code that has errors or that this "
                       "build leaves out",
                       Function->getNameAsString());
    for (const auto &[Root, Why] : Unit.host().Unfinished)
      if (Unit.index().reachableFrom(Root).contains(Buffer.Path->Function))
        return formatv("'{0}' was not followed to its end",
                       Root->getNameAsString());
    return "";
  }

private:
  /// By its name, or through a function that returns it.
  bool isWithinReachOfOtherFiles(const VarDecl *Global) const {
    if (llvm::any_of(Global->redecls(),
                     std::mem_fn(&VarDecl::hasExternalStorage)))
      return true;
    bool HasMain = false, CallsOut = false, IsReturned = false;
    for (const auto &[Function, Known] : Unit.index().functions()) {
      HasMain |= Function->isMain();
      CallsOut |= llvm::any_of(Known.Uses, isExternal);
      if (Function->isExternallyVisible() && !Function->isMain())
        forEach<ReturnStmt>(Function->getBody(), [&](const Stmt *Return) {
          forEach<DeclRefExpr>(Return, [&](const DeclRefExpr *Name) {
            IsReturned |= declaresSameEntity(Name->getDecl(), Global);
          });
        });
    }
    return (!HasMain || CallsOut) &&
           (Global->isExternallyVisible() || IsReturned);
  }

  bool passes(const Launch &From) {
    const auto IsIt = [&](const Term *Value) {
      return Host.bufferOf(Value) == &Buffer;
    };
    return llvm::any_of(From.Arguments,
                        [&](const auto &Leaves) {
                          return llvm::any_of(Leaves, IsIt);
                        }) ||
           llvm::any_of(llvm::make_second_range(From.Uploads), IsIt);
  }

  bool staysInFirstRow(const ApiCall &Call) {
    if (!Call.is(ApiKind::Copy) && !Call.is(ApiKind::Fill))
      return false;
    const Polynomial Bytes = Host.bytesOf(Call);
    return llvm::any_of(Call.Arguments,
                        [&](const Operand &Given) {
                          return Given.Value == Buffer.Address;
                        }) &&
           (Bytes == Host.exact(Buffer.Width.Value) ||
            Bytes.constant().value_or(INT64_MAX) <= OneElement);
  }

  /// Whether an access goes by a pitch or by the width, or has only one row to
  /// go to, or covers the padding on purpose.
  bool showsRows(const Access &A, Pitches &View) {
    if (View.mayHoldPitch(A.Address) ||
        !View.pitchesIn(View.exact(A.Address)).empty())
      return true;
    if (A.Size == 0)
      return false;
    const Polynomial Offset = View.exact(A.Address).without(Buffer.Address);
    return Offset.constant().value_or(INT64_MAX) < OneElement ||
           llvm::any_of(
               Pitches::stridesIn(Offset),
               [&](const auto &Entry) {
                 return isPackedStride(Entry.second, Buffer, View);
               }) ||
           llvm::any_of(
               View.boundsIn(A.Guard),
               [&](const UpperBound &Bound) {
                 const auto Size = ratio(Offset, Bound.Value);
                 return Size && (!View.pitchesIn(Bound.Limit).empty() ||
                                 Bound.Limit * Polynomial(*Size) ==
                                     View.exact(Buffer.Width.Value));
               });
  }

  /// Whether a function has a name in a part that was skipped or may be lost.
  bool isNamedOutOfView(const FunctionDecl *Function, StringRef Name) {
    const auto [Known, IsNew] = Hidden.try_emplace({Function, Name}, false);
    if (!IsNew)
      return Known->second;
    const SourceManager &Sources = Context.getSourceManager();
    const SourceRange Range =
        Sources.getExpansionRange(writtenForm(Function)->getSourceRange())
            .getAsRange();
    const WrittenFile &File = WrittenFile::at(Range.getBegin(), Unit.context());
    llvm::DenseSet<SourceLocation> Seen;
    forEach<Expr>(writtenForm(Function)->getBody(), [&](const Expr *E) {
      Seen.insert(Sources.getFileLoc(E->getExprLoc()));
    });
    const size_t Depth = File.conditionsAt(Range.getBegin()).size();
    return Known->second =
               any_of(File.mentionsOf(Name), [&](SourceLocation At) {
                 return Range.fullyContains(At) &&
                        (Unit.index().isDamaged(Function) ||
                         (!Seen.contains(At) &&
                          File.conditionsAt(At).size() > Depth));
               });
  }

  const Allocation &Buffer;
  Program &Unit;
  const ASTContext &Context;
  Pitches Host;
  llvm::DenseSet<const FunctionDecl *> Users;
  std::map<std::pair<const FunctionDecl *, StringRef>, bool> Hidden;
};

} // namespace

std::string unfixedUseOf(const Allocation &Buffer,
                         llvm::function_ref<bool(const Expr *)> IsFixed,
                         Program &Unit) {
  if (Buffer.Height.Value->isConstant(1) && Buffer.Depth.Value->isConstant(1))
    return "";
  UseAudit Audit(Buffer, Unit);
  std::string Reason = Audit.inCalls(IsFixed);
  if (Reason.empty())
    Reason = Audit.inKernels();
  return Reason.empty() ? Audit.outOfView() : Reason;
}

} // namespace cudalint

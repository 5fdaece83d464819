#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Editor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudalint {

static const DeclRefExpr *nameIn(const CUDAKernelCallExpr *Call) {
  return dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
}

namespace {

struct LaunchIndex {
  explicit LaunchIndex(Program &Unit) {
    for (const auto &[Holder, Entry] : Unit.index().functions())
      for (const CUDAKernelCallExpr *Call : Entry.Launches)
        if (nameIn(Call) && Call->getDirectCallee())
          Sites[writtenForm(Call->getDirectCallee())].push_back({Call, Holder});
    const SourceManager &Sources = Unit.context().getSourceManager();
    for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index) {
      const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
      if (Entry.isFile() && Entry.getFile().getContentCache().OrigEntry &&
          !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
        scan(Sources.getFileID(
                 SourceLocation::getFromRawEncoding(Entry.getOffset())),
             Unit.context());
    }
  }

  void scan(FileID File, const ASTContext &Context) {
    const SourceManager &Sources = Context.getSourceManager();
    const std::vector<Token> Tokens = rawTokens(
        {Sources.getLocForStartOfFile(File), Sources.getLocForEndOfFile(File)},
        Context);
    for (const auto [Index, Word] : llvm::enumerate(Tokens)) {
      if (!Word.is(tok::raw_identifier))
        continue;
      Words[Word.getRawIdentifier()].push_back(Word.getLocation());
      if (Index > 0 && Tokens[Index - 1].is(tok::raw_identifier) &&
          Tokens[Index - 1].getRawIdentifier() == "define")
        Defined.insert(Word.getRawIdentifier());
      if ((Index > 0 && Tokens[Index - 1].is(tok::hashhash)) ||
          (Index + 1 < Tokens.size() && Tokens[Index + 1].is(tok::hashhash)))
        Pasted.insert(Word.getRawIdentifier());
    }
  }

  /// Whether `##` may put a name together from two words, one of them next to
  /// the operator.
  bool mayPaste(StringRef Name) const {
    for (size_t Cut = 1; Cut < Name.size() && !Pasted.empty(); ++Cut) {
      const StringRef Front = Name.take_front(Cut);
      const StringRef Back = Name.drop_front(Cut);
      if ((Pasted.contains(Front) &&
           (Words.contains(Back) || llvm::isDigit(Back[0]))) ||
          (Pasted.contains(Back) && Words.contains(Front)))
        return true;
    }
    return false;
  }

  /// By the kernel as written.
  llvm::DenseMap<const FunctionDecl *, std::vector<LaunchSite>> Sites;
  /// Where each identifier stands in the unit's own files.
  llvm::StringMap<std::vector<SourceLocation>> Words;
  llvm::StringSet<> Pasted, Defined;
};

} // namespace

LaunchSites findLaunchSites(Program &Unit, const Kernel &Subject) {
  const SourceManager &Sources = Unit.context().getSourceManager();
  const FunctionDecl *Written = Subject.Written;
  LaunchSites Found;
  const auto Incomplete = [&](std::string Reason) {
    Found.Incomplete = std::move(Reason);
    return std::move(Found);
  };
  llvm::DenseSet<SourceLocation> Accounted;
  const LaunchIndex &All = Unit.memo<LaunchIndex>();
  for (const LaunchSite &Site : All.Sites.lookup(Written)) {
    if (Unit.index().isDamaged(Site.Holder))
      return Incomplete("a function that launches it has errors");
    const SourceLocation Name = nameIn(Site.Call)->getLocation();
    // A macro may do more with the name or the shape, or be used under an #if.
    if (Name.isMacroID())
      return Incomplete("it is launched by a macro");
    Found.Sites.push_back(Site);
    Accounted.insert(Sources.getSpellingLoc(Name));
  }
  if (Found.Sites.empty())
    return Incomplete("no launch of it is in view");
  if (Written->isExternC())
    return Incomplete("it is extern \"C\" and may be launched by name");

  for (const FunctionDecl *Declared : Written->redecls())
    Accounted.insert(Sources.getSpellingLoc(Declared->getLocation()));
  for (const SourceLocation Mention : Accounted)
    if (!Sources.isWrittenInMainFile(Mention))
      return Incomplete("a header has it, so other files may launch it");

  // The text also shows launches under #if and in templates that are not used.
  for (const SourceLocation Word : All.Words.lookup(nameOf(Written)))
    if (!Accounted.contains(Word))
      return Incomplete(llvm::formatv(
          "it is named on line {0}{1}, which is no launch in this build",
          Sources.getSpellingLineNumber(Word),
          Sources.isWrittenInMainFile(Word) ? "" : " of a header"));
  if (All.mayPaste(nameOf(Written)))
    return Incomplete("a macro may paste its name together");
  Found.IsClosed = !Written->isExternallyVisible();
  return Found;
}

bool mentionsWord(Program &Unit, StringRef Word) {
  return Unit.memo<LaunchIndex>().Words.contains(Word);
}

bool definesMacro(Program &Unit, StringRef Name) {
  return Unit.memo<LaunchIndex>().Defined.contains(Name);
}

/// Looks through temporaries, conversions and copies.
static const Expr *withoutCopies(const Expr *E) {
  for (;;) {
    E = E->IgnoreImplicit()->IgnoreParens();
    const auto *Copy = dyn_cast<CXXConstructExpr>(E);
    if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E);
        Cast && Cast->getType()->isRecordType())
      E = Cast->getSubExpr();
    else if (Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
      E = Copy->getArg(0);
    else
      return E;
  }
}

const DeclRefExpr *nameCopiedBy(const Expr *E) {
  return dyn_cast<DeclRefExpr>(withoutCopies(E));
}

const VarDecl *variableNamedBy(const Expr *E) {
  const DeclRefExpr *Reference = nameCopiedBy(E);
  return Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
}

SmallVector<const Expr *, 3> axesOf(const Expr *Extent,
                                    const FunctionDecl *Holder) {
  if (const VarDecl *Variable = variableNamedBy(Extent)) {
    const bool Fixed = Variable->getType().isConstQualified() ||
                       (Variable->getDeclContext() == Holder &&
                        !Variable->getType()->isReferenceType() &&
                        !mayChange(Holder->getBody(), Variable));
    if (!Fixed || isa<ParmVarDecl>(Variable) || !Variable->getInit())
      return {};
    Extent = Variable->getInit();
  }
  SmallVector<const Expr *, 3> Axes;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(withoutCopies(Extent)))
    if (Made->getNumArgs() == 3)
      for (const Expr *Axis : Made->arguments())
        if (!isa<CXXDefaultArgExpr>(Axis))
          Axes.push_back(Axis);
  return Axes;
}

} // namespace cudalint

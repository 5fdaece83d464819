#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/rewrite/legality/Mutation.h"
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
        Files.push_back(&WrittenFile::at(
            SourceLocation::getFromRawEncoding(Entry.getOffset()),
            Unit.context()));
    }
    for (const WrittenFile *File : Files)
      for (const auto [Left, Right] :
           zip(File->tokens(),
               drop_begin(File->tokens(), !File->tokens().empty())))
        if (Left.is(tok::hashhash) || Right.is(tok::hashhash))
          Pasted.insert(wordOf(Left.is(tok::hashhash) ? Right : Left));
  }

  bool mentions(StringRef Word) const {
    return llvm::any_of(Files, [&](const WrittenFile *File) {
      return File->words().contains(Word);
    });
  }

  /// Whether `##` may put a name together from two words, one of them next to
  /// the operator.
  bool mayPaste(StringRef Name) const {
    for (size_t Cut = 1; Cut < Name.size() && !Pasted.empty(); ++Cut) {
      const StringRef Front = Name.take_front(Cut);
      const StringRef Back = Name.drop_front(Cut);
      if ((Pasted.contains(Front) &&
           (mentions(Back) || llvm::isDigit(Back[0]))) ||
          (Pasted.contains(Back) && mentions(Front)))
        return true;
    }
    return false;
  }

  /// By the kernel as written.
  llvm::DenseMap<const FunctionDecl *, std::vector<LaunchSite>> Sites;
  /// The unit's own.
  std::vector<const WrittenFile *> Files;
  llvm::StringSet<> Pasted;
};

} // namespace

/// Whether a launch stands as it is in a macro's argument.
static bool isWrittenWhole(const CUDAKernelCallExpr *Call,
                           const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Name = Sources.getSpellingLoc(Call->getBeginLoc());
  return Sources.getFileLoc(Call->getBeginLoc()) == Name &&
         Sources.getFileLoc(Call->getConfig()->getRParenLoc()) ==
             Sources.getSpellingLoc(Call->getConfig()->getRParenLoc());
}

LaunchSites findLaunchSites(Program &Unit, const Kernel &Subject) {
  const SourceManager &Sources = Unit.context().getSourceManager();
  const FunctionDecl *Written = Subject.Written;
  LaunchSites Found;
  const auto Incomplete = [&](std::string Reason) {
    Found.Incomplete = std::move(Reason);
    return std::move(Found);
  };
  llvm::DenseSet<SourceLocation> Accounted;
  bool InMacro = false;
  const LaunchIndex &All = Unit.memo<LaunchIndex>();
  for (const LaunchSite &Site : All.Sites.lookup(Written)) {
    if (Unit.index().isDamaged(Site.Holder))
      return Incomplete("a function that launches it has errors");
    const SourceLocation Name = nameIn(Site.Call)->getLocation();
    // A macro may do more with the name or the shape, or be used under an #if.
    if (Name.isMacroID() && !isWrittenWhole(Site.Call, Unit.context()))
      return Incomplete("it is launched by a macro");
    InMacro |= Name.isMacroID();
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
    Found.IsInHeader |= !Sources.isWrittenInMainFile(Mention);

  // The text also shows launches under #if and in templates that are not used.
  for (const WrittenFile *File : All.Files)
    for (const SourceLocation Word : File->mentionsOf(nameOf(Written)))
      if (!Accounted.contains(Word))
        return Incomplete(llvm::formatv(
            "it is named on line {0}{1}, which is no launch in this build",
            Sources.getSpellingLineNumber(Word),
            Sources.isWrittenInMainFile(Word) ? "" : " of a header"));
  if (All.mayPaste(nameOf(Written)))
    return Incomplete("a macro may paste its name together");
  Found.IsClosed =
      !InMacro && !Found.IsInHeader && !Written->isExternallyVisible();
  return Found;
}

bool mentionsWord(Program &Unit, StringRef Word) {
  return Unit.memo<LaunchIndex>().mentions(Word);
}

bool definesMacro(Program &Unit, StringRef Name) {
  return llvm::any_of(Unit.memo<LaunchIndex>().Files,
                      [&](const WrittenFile *File) {
                        return !File->definitionsOf(Name).empty();
                      });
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

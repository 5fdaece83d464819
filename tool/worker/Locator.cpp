#include "tool/worker/Locator.h"
#include "checks/analysis/cuda/Launchers.h"
#include "checks/analysis/summary/Linkage.h"
#include "tool/support/Paths.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

Locator::Locator(const ASTContext &Context)
    : Context(Context), Sources(Context.getSourceManager()) {}

std::string Locator::path(FileID File) {
  auto [It, IsNew] = Paths.try_emplace(File);
  if (IsNew)
    if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
      It->second = canonicalPath(Entry->getName());
  return It->second;
}

Place Locator::place(SourceLocation Where) {
  if (Where.isInvalid())
    return {};
  if (const SourceSite *Site = importedSiteOf(Where, Context))
    return {canonicalPath(Site->File), Site->Line, Site->Column, Site->Offset};
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Where));
  return {path(File), Sources.getLineNumber(File, Offset),
          Sources.getColumnNumber(File, Offset), Offset};
}

KernelId Locator::kernelId(const FunctionDecl &Kernel) {
  const FunctionDecl *Written = Kernel.getTemplateInstantiationPattern();
  if (!Written)
    Written = Kernel.getDefinition() ? Kernel.getDefinition() : &Kernel;
  return {place(Written->getLocation()),
          isDeviceCallable(Written)
              ? nameOfCallable(cast<CXXMethodDecl>(Written)->getParent())
              : Written->getQualifiedNameAsString()};
}

std::optional<FileEdit> Locator::edit(const Edit &E) {
  CharSourceRange Range =
      Lexer::makeFileCharRange(E.Range, Sources, Context.getLangOpts());
  if (Range.isInvalid() || Sources.isInSystemHeader(Range.getBegin()))
    return std::nullopt;
  Place Begin = place(Range.getBegin());
  if (path(Sources.getFileID(Range.getBegin())).empty())
    return std::nullopt;
  unsigned Length = Sources.getFileOffset(Range.getEnd()) - Begin.Offset;
  return FileEdit{Begin.File, Begin.Offset, Length, E.Text};
}

StringRef Locator::text(SourceRange Range) const {
  return Lexer::getSourceText(Sources.getExpansionRange(Range), Sources,
                              Context.getLangOpts());
}

} // namespace cudalint

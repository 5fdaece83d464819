#include "checks/analysis/summary/Linkage.h"
#include "checks/analysis/ast/Memo.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Index/USRGeneration.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

namespace {
struct Known {
  std::map<const Decl *, Symbol> Symbols;
  /// A stand-in's text is a buffer of its own.
  std::map<FileID, SourceSite> Sites;
};
} // namespace

const Symbol &symbolOf(const NamedDecl *Declaration) {
  const auto [Entry, IsNew] = memoOf<Known>(Declaration->getASTContext())
                                  .Symbols.try_emplace(Declaration);
  Symbol &Id = Entry->second;
  if (!IsNew)
    return Id;
  llvm::SmallString<128> Usr;
  index::generateUSRForDecl(Declaration, Usr);
  Id = {Usr.str().str(), Declaration->getNameAsString()};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Declaration)) {
    const std::string Class = Method->getParent()->getNameAsString();
    Id.Name =
        Class + "::" + (isa<CXXConstructorDecl>(Method) ? Class : Id.Name);
  }
  return Id;
}

bool isExternal(const FunctionDecl *Function) {
  return Function && !writtenForm(Function)->isDefined() &&
         !Function->isImplicit() && !Function->isInvalidDecl() &&
         !isLibrary(Function->getFirstDecl()) &&
         Function->isExternallyVisible();
}

bool isExport(const FunctionDecl *Function) {
  return Function->isExternallyVisible() &&
         llvm::is_contained(
             {GVA_StrongExternal, GVA_StrongODR},
             Function->getASTContext().GetGVALinkageForFunction(Function));
}

const SourceSite *importedSiteOf(SourceLocation Where,
                                 const ASTContext &Context) {
  const auto &Sites = memoOf<Known>(Context).Sites;
  const auto Found = Sites.find(Context.getSourceManager().getFileID(Where));
  return Found == Sites.end() ? nullptr : &Found->second;
}

SourceSite siteOf(SourceLocation Where, const ASTContext &Context) {
  if (const SourceSite *Imported = importedSiteOf(Where, Context))
    return *Imported;
  const SourceManager &Sources = Context.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedLoc(placeOf(Where, Context));
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return {};
  return {Entry->getName().str(), Sources.getLineNumber(File, Offset),
          Sources.getColumnNumber(File, Offset), Offset};
}

SourceLocation standInLocation(const SourceSite &Site, StringRef Text,
                               ASTContext &Context) {
  SourceManager &Sources = Context.getSourceManager();
  // As if it were included last, so that locations can still be compared.
  const FileID File =
      Sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(
                               Text.empty() ? "_" : Text, Site.File),
                           SrcMgr::C_User, 0, 0,
                           Sources.getLocForEndOfFile(Sources.getMainFileID()));
  memoOf<Known>(Context).Sites[File] = Site;
  return Sources.getLocForStartOfFile(File);
}

FunctionDecl *standInFunction(const Symbol &Id, const SourceSite &Site,
                              ASTContext &Context) {
  const SourceLocation Where = standInLocation(Site, "", Context);
  FunctionDecl *Function = FunctionDecl::Create(
      Context, Context.getTranslationUnitDecl(), Where, Where,
      &Context.Idents.get(Id.Name),
      Context.getFunctionType(Context.VoidTy, {}, {}), nullptr, SC_Extern);
  memoOf<Known>(Context).Symbols[Function] = Id;
  return Function;
}

/// No other node spans a range and has no children.
static Expr *standInValue(const SourceSite &Site, StringRef Text, QualType Type,
                          ASTContext &Context) {
  const SourceLocation First = standInLocation(Site, Text, Context);
  const SourceLocation Last = Lexer::GetBeginningOfToken(
      First.getLocWithOffset(std::max(static_cast<int>(Text.size()) - 1, 0)),
      Context.getSourceManager(), Context.getLangOpts());
  auto *Value = new (Context) InitListExpr(Context, First, {}, Last);
  Value->setType(Type.getNonReferenceType());
  Value->setValueKind(Expr::getValueKindForType(Type));
  return Value;
}

const CallExpr *standInCall(const SummaryStep &Step,
                            const FunctionDecl *Callee) {
  ASTContext &Context = Callee->getASTContext();
  SmallVector<Expr *> Arguments;
  for (const auto [Index, Parameter] : llvm::enumerate(Callee->parameters()))
    Arguments.push_back(standInValue(
        Step.Site, Index < Step.Texts.size() ? Step.Texts[Index] : "",
        Parameter->getType(), Context));
  const SourceLocation Where =
      standInLocation(Step.Site, Step.Callee.Name, Context);
  Expr *Name =
      DeclRefExpr::Create(Context, {}, {}, const_cast<FunctionDecl *>(Callee),
                          /*RefersToEnclosingVariableOrCapture=*/false, Where,
                          Callee->getType(), VK_LValue);
  const QualType Returned = Callee->getReturnType();
  return CallExpr::Create(Context, Name, Arguments,
                          Returned.getNonReferenceType(),
                          Expr::getValueKindForType(Returned), Where, {});
}

} // namespace cudalint

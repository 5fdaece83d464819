#include "checks/rewrite/edit/Placement.h"
#include "checks/rewrite/edit/Style.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

SourceLocation startOf(const Decl *Declaration) {
  const SourceManager &Sources =
      Declaration->getASTContext().getSourceManager();
  const Decl *Template = Declaration->getDescribedTemplate();
  SourceLocation Start = Sources.getExpansionLoc(
      (Template ? Template : Declaration)->getBeginLoc());
  for (const Attr *Attribute : Declaration->attrs())
    if (const SourceLocation At =
            Sources.getExpansionLoc(Attribute->getLocation());
        !Attribute->isInherited() && At.isValid() &&
        Sources.isWrittenInSameFile(At, Start))
      Start = std::min(Start, At);
  return Start;
}

SourceLocation aboveComments(SourceLocation Start,
                             const SourceManager &Sources) {
  const auto [File, Offset] = Sources.getDecomposedLoc(Start);
  const StringRef OwnLine =
      Sources.getBufferData(File).take_front(Offset).rtrim(" \t");
  if (!OwnLine.ends_with("\n"))
    return Start;
  StringRef Above = OwnLine;
  while (!Above.empty()) {
    size_t Line = Above.drop_back().rfind('\n') + 1;
    if (const StringRef Last = Above.substr(Line).trim();
        Last.ends_with("*/") && !Last.starts_with("//"))
      Line = Above.take_front(Above.rfind("/*")).rfind('\n') + 1;
    StringRef Text = Above.substr(Line);
    const bool OpensFile = Line == 0;
    Text.consume_front("\xEF\xBB\xBF");
    Text = Text.ltrim(" \t");
    // A line that looks like a comment may end a longer one.
    if (Text.starts_with("//") ? Text.contains("*/") : !Text.starts_with("/*"))
      break;
    // What opens a file is its licence or its summary, and stays on top.
    if (OpensFile)
      return Sources.getComposedLoc(File, OwnLine.size());
    Above = Above.take_front(Line);
  }
  return Sources.getComposedLoc(File, Above.size());
}

static const FunctionDecl *deviceCodeIn(const Decl *D) {
  if (const FunctionDecl *Function = D->getAsFunction())
    return !Function->isImplicit() && !Function->hasAttr<CUDAHostAttr>() &&
                   (Function->hasAttr<CUDAGlobalAttr>() ||
                    Function->hasAttr<CUDADeviceAttr>())
               ? Function
               : nullptr;
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
    D = Template->getTemplatedDecl();
  if (const auto *Scope = dyn_cast<DeclContext>(D))
    for (const Decl *Inner : Scope->decls())
      if (const FunctionDecl *Found = deviceCodeIn(Inner))
        return Found;
  return nullptr;
}

/// The file's first outermost declaration with device code in the branch of
/// `Use`. A host compiler may well see device code in a branch around that.
static const Decl *firstDeviceCode(SourceLocation Use,
                                   const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const FileID File = Sources.getFileID(Use);
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls()) {
    if (!Sources.isInFileID(Sources.getExpansionLoc(D->getLocation()), File))
      continue;
    const SourceLocation Start = startOf(D);
    if (Sources.isInFileID(Start, File) && Start <= Use && deviceCodeIn(D) &&
        inSameBranch({Start, Use}, false, Context))
      return D;
  }
  return nullptr;
}

/// Whether the file has or includes the helper in a place that is compiled
/// whenever `Use` is.
static bool isDefinedAbove(const Helper &Added, SourceLocation Use,
                           const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  for (const NamedDecl *Known : Context.getTranslationUnitDecl()->lookup(
           &Context.Idents.get(Added.Names.split(' ').first)))
    if (const SourceLocation At = Sources.getExpansionLoc(Known->getLocation());
        !Sources.isWrittenInSameFile(At, Use) &&
        Sources.getFileID(Sources.getIncludeLoc(Sources.getFileID(At))) ==
            Sources.getFileID(Use) &&
        Sources.isBeforeInTranslationUnit(At, Use) &&
        !isOptional(At, Use, Context))
      return true;
  const WrittenFile &File = WrittenFile::at(Use, Context);
  return any_of(File.mentionsOf(Added.guard()), [&](SourceLocation Mention) {
    const LogicalLine &Line = File.lineAt(Mention);
    return Mention < Use && Line.Directive == "ifndef" &&
           inSameBranch({Line.start(), Use}, true, Context);
  });
}

/// A name that the program already uses for something else, or "".
static StringRef takenName(const Helper &Added, const WrittenFile &File,
                           const ASTContext &Context) {
  const bool IsGuarded = Context.Idents.get(Added.guard()).hadMacroDefinition();
  for (const StringRef Name : llvm::split(Added.Names, ' ')) {
    const bool IsDeclared = !Context.getTranslationUnitDecl()
                                 ->lookup(&Context.Idents.get(Name))
                                 .empty();
    if (IsGuarded && !IsDeclared)
      return Added.guard();
    if (!IsGuarded && (IsDeclared || (File.words().contains(Name) &&
                                      !File.words().contains(Added.guard()))))
      return Name;
  }
  return "";
}

/// A word of a helper, changed if a build may have a macro of that name.
static std::string helperName(StringRef Word, const WrittenFile &File,
                              const ASTContext &Context) {
  const IdentifierInfo &Identifier = Context.Idents.get(Word);
  const bool Clashes =
      isLetter(Word.front()) &&
      !llvm::is_contained({"memcpy", "CUDART_VERSION"}, Word) &&
      !Identifier.isKeyword(Context.getLangOpts()) &&
      (Identifier.hadMacroDefinition() || !File.definitionsOf(Word).empty());
  return (Word + (Clashes ? "_" : "")).str();
}

void addHelper(const Helper &Added, const FunctionDecl *User, Editor &Edits) {
  const ASTContext &Context = User->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Use = Sources.getExpansionLoc(User->getLocation());
  const StringRef File = Sources.getBufferData(Sources.getFileID(Use));
  if (const StringRef Name =
          takenName(Added, WrittenFile::at(Use, Context), Context);
      !Name.empty())
    return Edits.refuse(("the name '" + Name + "' is taken").str());
  if (isDefinedAbove(Added, Use, Context))
    return;
  const Decl *First = firstDeviceCode(Use, Context);
  if (!First)
    return Edits.refuse(
        "the declaration around it begins in another file, or outside its #if");

  const FunctionDecl *Model = deviceCodeIn(First);
  const Style Look = Style::of(Model->hasBody() ? Model : User);
  const SourceLocation At = aboveComments(startOf(First), Sources);
  const bool OpensLine =
      Sources.getExpansionColumnNumber(At) == 1 ||
      File.take_front(Sources.getFileOffset(At)) == "\xEF\xBB\xBF";
  Edits.insertAt(
      At, Look.adapt((OpensLine ? "" : "\n") + Added.Source.str() + "\n",
                     [&](StringRef Word) {
                       return Word == Added.guard()
                                  ? Word.str()
                                  : helperName(Word,
                                               WrittenFile::at(Use, Context),
                                               Context);
                     }));
}

} // namespace cudalint

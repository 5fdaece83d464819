#include "checks/rewrite/Passage.h"
#include "checks/analysis/Index.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

Passage::Passage(SourceRange Range, Editor &Edits, const ASTContext &Context)
    : Edits(Edits), Context(Context), Whole(inFile(Range)) {}

CharSourceRange Passage::inFile(SourceRange Range) const {
  const CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Context.getSourceManager(),
      Context.getLangOpts());
  if (Written.isInvalid())
    Edits.refuse("the code to change is inside a macro");
  return Written;
}

void Passage::replace(SourceRange Part, std::string Text) {
  const CharSourceRange Written = inFile(Part);
  if (Edits.refused())
    return;
  if (Written.getBegin() < Whole.getBegin() ||
      Whole.getEnd() < Written.getEnd()) {
    Edits.refuse("the code to change is inside a macro");
    return;
  }
  const auto Offset = [&](SourceLocation Location) -> size_t {
    return Location.getRawEncoding() - Whole.getBegin().getRawEncoding();
  };
  const size_t Begin = Offset(Written.getBegin());
  const std::pair New(Offset(Written.getEnd()) - Begin, std::move(Text));
  for (const auto &[Start, Old] : Replacements)
    if (Start < Begin + New.first && Begin < Start + Old.first &&
        (Start != Begin || Old != New))
      Edits.refuse("the same code would have to change in two ways");
  Replacements[Begin] = New;
}

void Passage::erase(SourceRange Statement) { replace(Statement, ""); }

std::string Passage::text(StringRef Deeper) const {
  if (Edits.refused())
    return "";
  std::string Text = Lexer::getSourceText(Whole, Context.getSourceManager(),
                                          Context.getLangOpts())
                         .str();
  for (const auto &[Start, New] : llvm::reverse(Replacements)) {
    Text.replace(Start, New.first, New.second);
    const size_t Begin = Text.rfind('\n', Start - 1);
    const size_t End = Text.find('\n', Start);
    if (New.second.empty() && Begin != std::string::npos &&
        End != std::string::npos &&
        StringRef(Text).slice(Begin, End).trim().empty())
      Text.erase(Begin + 1, End - Begin);
  }
  // White space after a line splice, or in a raw string, is part of a token.
  if (StringRef(Text).contains("R\"") || StringRef(Text).contains("\\\n") ||
      StringRef(Text).contains("\\\r"))
    return Text;
  std::string Indented;
  for (const auto [Index, Character] : llvm::enumerate(Text)) {
    Indented += Character;
    if (Character == '\n' && !StringRef("\r\n#").contains(Text[Index + 1]))
      Indented += Deeper;
  }
  return Indented;
}

SourceRange statementRange(const Stmt *S, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Last =
      Sources.getExpansionRange(S->getEndLoc()).getEnd();
  const char Character = *Sources.getCharacterData(Last);
  const auto Next = Lexer::findNextToken(Last, Sources, Context.getLangOpts());
  const bool Ended = Character == ';' || (Character == '}' && !isa<Expr>(S));
  return {S->getBeginLoc(), !Ended && Next && Next->is(tok::semi)
                                ? Next->getLocation()
                                : S->getEndLoc()};
}

std::string indentationUnit(const FunctionDecl *Function, const Editor &Edits) {
  const auto *Body = cast<CompoundStmt>(Function->getBody());
  const std::string Outer = Edits.indentation(Function->getBeginLoc());
  const std::string Inner =
      Body->body_empty() ? ""
                         : Edits.indentation(Body->body_front()->getBeginLoc());
  return Inner.size() > Outer.size() ? Inner.substr(Outer.size()) : "  ";
}

/// The start of the line on which a declaration, or the comment above it,
/// begins.
static SourceLocation lineBefore(const Decl *Declaration) {
  const SourceManager &Sources =
      Declaration->getASTContext().getSourceManager();
  const auto [File, Offset] =
      Sources.getDecomposedExpansionLoc(Declaration->getBeginLoc());
  StringRef Before = Sources.getBufferData(File).take_front(Offset);
  const auto DropLine = [](StringRef Text) {
    return Text.take_front(Text.find_last_of('\n') + 1);
  };
  if (!Before.drop_front(DropLine(Before).size()).trim().empty())
    return Sources.getComposedLoc(File, Offset);
  Before = DropLine(Before);
  while (!Before.empty()) {
    StringRef Above = DropLine(Before.drop_back());
    const StringRef Line = Before.drop_front(Above.size()).trim();
    if (Line.ends_with("*/") && !Line.starts_with("//")) {
      const StringRef Outside = Before.take_front(Before.rfind("/*"));
      Above = DropLine(Outside);
      if (!Outside.drop_front(Above.size()).trim().empty())
        break;
    } else if (!Line.starts_with("//") || Line.contains("*/")) {
      break;
    }
    Before = Above;
  }
  // What opens a file is its licence or its summary, and stays on top.
  if (Before.empty())
    Before = DropLine(Sources.getBufferData(File).take_front(Offset));
  return Sources.getComposedLoc(File, Before.size());
}

static const Decl *outermost(const Decl *Declaration) {
  while (!Declaration->getLexicalDeclContext()->isTranslationUnit())
    Declaration = cast<Decl>(Declaration->getLexicalDeclContext());
  const Decl *Template = Declaration->getDescribedTemplate();
  return Template ? Template : Declaration;
}

void addHelper(StringRef Name, StringRef Source, const FunctionDecl *Kernel,
               Editor &Edits) {
  ASTContext &Context = Kernel->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const Decl *Holder = outermost(Kernel);
  const auto IsEarlier = [&](const Decl *Other) {
    return Sources.isBeforeInTranslationUnit(Other->getLocation(),
                                             Holder->getLocation());
  };
  const auto Existing =
      Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name));
  if (!Existing.empty()) {
    // It is this helper if it has the same tokens, however it was formatted.
    const auto Squeezed = [](StringRef Text) {
      std::string Tokens;
      for (const StringRef Line : llvm::split(Text, '\n'))
        llvm::copy_if(Line.split("//").first, std::back_inserter(Tokens),
                      [](char C) { return !llvm::isSpace(C); });
      return Tokens;
    };
    const Decl *Found = *Existing.begin();
    if (Squeezed(Edits.text(Found->getSourceRange())) != Squeezed(Source) ||
        !IsEarlier(Found))
      Edits.refuse(("the name '" + Name + "' is taken").str());
    return;
  }

  // All kernels of a file choose one place, so their fixes share the edit. A
  // kernel under #if cannot offer it to the others.
  const FileID File =
      Sources.getFileID(Sources.getExpansionLoc(Holder->getLocation()));
  const Decl *First = Holder;
  for (const Decl *Other : Context.getTranslationUnitDecl()->noload_decls())
    if (const FunctionDecl *Function = Other->getAsFunction();
        Function && isKernel(Function) && IsEarlier(Other) &&
        Other->getLocation().isFileID() &&
        Sources.getFileID(Other->getLocation()) == File) {
      First = Other;
      break;
    }
  int Depth = 0;
  const std::vector<Token> Between =
      rawTokens({First->getBeginLoc(), Holder->getBeginLoc()}, Context);
  for (const auto [Hash, Word] : llvm::zip(Between, llvm::drop_begin(Between)))
    if (Hash.is(tok::hash) && Word.is(tok::raw_identifier)) {
      const StringRef Directive = Word.getRawIdentifier();
      Depth += Directive.starts_with("if") - (Directive == "endif");
      if (Depth < 0)
        First = Holder;
    }

  const std::string Unit = indentationUnit(Kernel, Edits);
  const StringRef Newline = Edits.newline(Holder->getLocation());
  std::string Text;
  for (StringRef Line : llvm::split(Source.trim('\n'), '\n')) {
    while (Line.consume_front("  "))
      Text += Unit;
    Text += (Line + Newline).str();
  }
  Edits.insertAt(lineBefore(First), Text + Newline.str());
}

} // namespace cudalint

#include "checks/rewrite/AddCheck.h"
#include "checks/analysis/Program.h"
#include "checks/rewrite/DefineChecker.h"
#include "checks/rewrite/Editor.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudalint {

constexpr StringRef InMacro = "the code to change is inside a macro";

/// Whether a statement is a branch or a loop's body, written without braces.
static bool isBareBody(const Stmt *S, const Stmt *Parent) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return S == If->getThen() || S == If->getElse();
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return S == For->getBody();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Parent))
    return S == For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(Parent))
    return S == While->getBody();
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return S == Do->getBody();
  return false;
}

/// One fix in the making. After a refusal its methods do nothing.
class AddCheck::Draft {
public:
  /// Finds the statement's place in the file. If a macro made it, that is the
  /// whole use of the macro.
  Draft(AddCheck &Owner, const Stmt *S, const Flow &In)
      : Owner(Owner), Context(Owner.P.context()),
        Sources(Context.getSourceManager()), In(In) {
    const auto *Device = In.function()->getAttr<CUDADeviceAttr>();
    if ((Device && !Device->isImplicit()) ||
        (In.function()->isConstexpr() && !isLambdaCallOperator(In.function())))
      refuse("the function may also run on the device or at compile time");
    const auto Extent = [&](const Stmt *Of) {
      return Sources.getExpansionRange(Of->getSourceRange()).getAsRange();
    };
    while (In.parent(S) && Extent(In.parent(S)) == Extent(S))
      S = In.parent(S);
    Range = Extent(S);
    const Stmt *Labelled = S, *Parent = In.parent(S);
    for (; isa_and_nonnull<SwitchCase, LabelStmt, AttributedStmt>(Parent);
         Parent = In.parent(Parent))
      Labelled = Parent;
    IsBare = Parent && isBareBody(Labelled, Parent);
    IsWhole = Lexer::makeFileCharRange(
                  CharSourceRange::getTokenRange(S->getSourceRange()), Sources,
                  Context.getLangOpts())
                  .getBegin() == Range.getBegin();
    if (!IsBare && (!isa_and_nonnull<CompoundStmt>(Parent) ||
                    isa_and_nonnull<StmtExpr>(In.parent(Parent))))
      refuse("it is not a statement of its own");
    else if (IsBare && !IsWhole)
      refuse(InMacro);
    else if (isa<DeclStmt>(S) && Range.getEnd() == S->getEndLoc())
      Semicolon = Range.getEnd();
    else if (const auto Next = Lexer::findNextToken(Range.getEnd(), Sources,
                                                    Context.getLangOpts());
             Next && Next->is(tok::semi))
      Semicolon = Next->getLocation();
    else
      refuse(InMacro);
    Control = Parent;
  }

  void refuse(StringRef Reason) { Edits.refuse(Reason.str()); }
  SourceRange range() const { return Range; }

  /// Puts the checker around a range of the file, in the statement's place.
  void wrap(SourceRange Call, const StatusKind &Kind) {
    if (!IsWhole)
      refuse(InMacro);
    llvm::StringSet<> Names;
    bool HasBareComma = false;
    int Depth = 0;
    for (const Token &T : rawTokens(Call, Context)) {
      Depth += T.is(tok::l_paren) - T.is(tok::r_paren);
      HasBareComma |= Depth == 0 && T.is(tok::comma);
      if (T.is(tok::hash))
        refuse("the call holds a preprocessor directive");
      if (T.is(tok::raw_identifier))
        Names.insert(T.getRawIdentifier());
    }
    if (!choose(Kind, Names))
      return;
    const bool Braces = IsBare && !Chosen.IsOneStatement;
    const std::string Open =
        (Braces ? "{ " : "") + Chosen.Name + (HasBareComma ? "((" : "(");
    const std::string Close = HasBareComma ? "))" : ")";
    Extra.push_back(
        {CharSourceRange::getCharRange(Range.getBegin(), Call.getBegin()),
         Open});
    Extra.push_back({CharSourceRange::getCharRange(endOf(Call.getEnd()),
                                                   endOf(Range.getEnd())),
                     Close});
    if (Braces)
      insert(endOf(Semicolon), " }");
  }

  void append(StringRef Status, const StatusKind &Kind) {
    if (!choose(Kind, {Status}))
      return;
    const std::string Check = Chosen.Name + "(" + Status.str() + ");";
    const std::string Newline = Edits.newline(Semicolon).str();
    const StringRef Rest =
        StringRef(Sources.getCharacterData(endOf(Semicolon)))
            .take_until([](char C) { return C == '\r' || C == '\n'; });
    const StringRef Comment = Rest.trim();
    const bool EndsLine =
        Comment.empty() ||
        (Comment.starts_with("//") && !Rest.ends_with("\\")) ||
        (Comment.starts_with("/*") && Comment.find("*/") == Comment.size() - 2);
    const std::string Indent = Edits.indentation(Range.getBegin());
    const bool StartsLine =
        Sources.getExpansionColumnNumber(Range.getBegin()) == Indent.size() + 1;
    const SourceLocation LineEnd =
        endOf(Semicolon).getLocWithOffset(static_cast<int>(Rest.size()));
    const std::optional<Token> Header =
        IsBare ? Lexer::findPreviousToken(Range.getBegin(), Sources,
                                          Context.getLangOpts(),
                                          /*IncludeComments=*/false)
               : std::nullopt;
    if (!EndsLine || !StartsLine || (IsBare && !isHeaderEnd(Header))) {
      if (IsBare)
        insert(Range.getBegin(), "{ ");
      insert(endOf(Semicolon), " " + Check + (IsBare ? " }" : ""));
      return;
    }
    std::string Text = Newline + Indent + Check;
    if (IsBare) {
      insert(Header->getEndLoc(), " {");
      Text +=
          Newline +
          Edits.indentation(Header->is(tok::r_paren) ? Control->getBeginLoc()
                                                     : Header->getLocation()) +
          "}";
    }
    insert(LineEnd, Text);
  }

  RewriteResult finish() {
    if (Sources.isInSystemHeader(Range.getBegin()))
      refuse("the code to change is in a system header");
    RewriteResult Result = Edits.finish(
        {.Rewrite = Name.str(),
         .Title = Definition ? "define '" + Chosen.Name +
                                   "' and check the status with it"
                             : "check the status with '" + Chosen.Name + "'",
         .Assumes = {{Assumption::Behaviour,
                      "acts on a failure that the program ignores now"}}});
    if (auto *Made = std::get_if<Fix>(&Result)) {
      if (Definition)
        Made->Edits.push_back(*Definition);
      llvm::append_range(Made->Edits, Extra);
    }
    return Result;
  }

private:
  SourceLocation endOf(SourceLocation Token) const {
    return Lexer::getLocForEndOfToken(Token, 0, Sources, Context.getLangOpts());
  }

  void insert(SourceLocation Place, std::string Text) {
    Extra.push_back(
        {CharSourceRange::getCharRange(Place, Place), std::move(Text)});
  }

  /// Whether a brace can go after the token: no directive parts it from the
  /// body.
  bool isHeaderEnd(const std::optional<Token> &Last) const {
    return Last && Control->getBeginLoc().isFileID() &&
           llvm::none_of(
               rawTokens({Control->getBeginLoc(), Range.getBegin()}, Context),
               [](const Token &T) { return T.is(tok::hash); });
  }

  bool choose(const StatusKind &Kind, const llvm::StringSet<> &Argument) {
    if (Edits.refused())
      return false;
    if (!Owner.Discovered)
      Owner.Discovered.emplace(Owner.P.preprocessor(), Context, Owner.Unit);
    Checkers &Project = *Owner.Discovered;
    if (const std::string Set = Owner.Configured.lookup(&Kind); !Set.empty()) {
      if (std::optional<Checker> Found = Project.named(Set, Range.getBegin()))
        Chosen = std::move(*Found);
      else
        refuse("'" + Set + "', which CheckMacro names, is not defined here");
    } else if (const Checker *Best =
                   Project.choose(Kind, Range.getBegin(), In.function())) {
      Chosen = *Best;
    } else {
      Chosen = {.Name = Kind.Macro.str(), .Locals = {"status_"}};
      for (unsigned Number = 1; !Project.isFree(Chosen.Name); ++Number)
        Chosen.Name = Kind.Macro.str() + "_OR_EXIT" +
                      (Number > 1 ? std::to_string(Number) : "");
      const FileID File = Sources.getFileID(Range.getBegin());
      const auto [Known, IsNew] = Owner.Definitions.try_emplace({&Kind, File});
      if (IsNew)
        Known->second = defineChecker(Chosen.Name, Kind, File, Context);
      Definition = Known->second;
    }
    for (const StringRef Local : Chosen.Locals.keys())
      if (Argument.contains(Local))
        refuse("'" + Chosen.Name + "' declares its own '" + Local.str() + "'");
    return !Edits.refused();
  }

  AddCheck &Owner;
  ASTContext &Context;
  const SourceManager &Sources;
  const Flow &In;
  Editor Edits{Context};
  std::vector<Edit> Extra;
  /// The statement's tokens in the file.
  SourceRange Range;
  SourceLocation Semicolon;
  /// The statement around it.
  const Stmt *Control = nullptr;
  bool IsBare = false;
  /// `Range` expands to this statement and no more.
  bool IsWhole = false;
  Checker Chosen;
  std::optional<Edit> Definition;
};

/// Where an expression is written out, or an invalid range.
static SourceRange writtenRange(const Expr *E, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(E->getSourceRange()), Sources,
      Context.getLangOpts());
  if (Written.isInvalid())
    return {};
  return {Written.getBegin(),
          Lexer::GetBeginningOfToken(Written.getEnd().getLocWithOffset(-1),
                                     Sources, Context.getLangOpts())};
}

RewriteResult AddCheck::around(const Expr *Statement, const Flow &In) {
  Draft D(*this, Statement, In);
  const StatusKind *Kind = statusKindOf(Statement->getType());
  if (writtenRange(Statement, P.context()) != D.range())
    D.refuse(Statement->getEndLoc().isMacroID()
                 ? InMacro
                 : "it is not a statement of its own");
  if (Kind)
    D.wrap(D.range(), *Kind);
  else
    D.refuse("the status is converted to another type");
  return D.finish();
}

/// Whether the macro that holds a statement goes on to jump out of `Use`.
static bool jumpsAfter(const Stmt *Statement, SourceRange Use, const Flow &In) {
  const SourceManager &Sources =
      In.function()->getASTContext().getSourceManager();
  const auto IsInside = [&](const Stmt *S) {
    return S && Use.fullyContains(Sources.getExpansionLoc(S->getBeginLoc()));
  };
  const auto EndsAt = [](const Stmt *Jump, const Stmt *Around) {
    return isa<LambdaExpr>(Around) ||
           (isa<BreakStmt>(Jump) && isa<SwitchStmt>(Around)) ||
           (isa<BreakStmt, ContinueStmt>(Jump) &&
            isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(Around));
  };
  bool Passed = false;
  bool Jumps = false;
  forEachStatement(In.function()->getBody(), [&](const Stmt *S) {
    Passed |= S == Statement;
    if (!Passed || !isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>(S) ||
        !IsInside(S))
      return;
    const Stmt *Around = In.parent(S);
    while (IsInside(Around) && !EndsAt(S, Around))
      Around = In.parent(Around);
    Jumps |= !IsInside(Around);
  });
  return Jumps;
}

RewriteResult AddCheck::after(const Stmt *Statement, StringRef Status,
                              const StatusKind &Kind, const Flow &In) {
  Draft D(*this, Statement, In);
  if (Statement->getEndLoc().isMacroID() &&
      jumpsAfter(Statement, D.range(), In))
    D.refuse("the macro that holds it jumps past what follows");
  D.append(Status, Kind);
  return D.finish();
}

RewriteResult AddCheck::insteadOfAssert(const CallExpr *Call, const Flow &In) {
  Draft D(*this, Call, In);
  const StatusKind &Kind = *statusKindOf(Call->getType());
  const SourceRange Written = writtenRange(Call, P.context());
  std::string Rest;
  if (Written.isValid())
    for (const Token &T : rawTokens(D.range(), P.context()))
      if (!Written.fullyContains(T.getLocation()))
        Rest += Lexer::getSpelling(T, P.context().getSourceManager(),
                                   P.context().getLangOpts());
  const std::string Success = Kind.Success.str();
  if (Rest != "assert(==" + Success + ")" &&
      Rest != "assert(" + Success + "==)")
    D.refuse("the statement is not a plain 'assert(call == " + Success + ")'");
  else
    D.wrap(Written, Kind);
  return D.finish();
}

} // namespace cudalint

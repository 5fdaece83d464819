#include "checks/unchecked/AddCheck.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/HostThreads.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/unchecked/CheckerCall.h"
#include "checks/unchecked/DefineChecker.h"
#include "checks/unchecked/PortableNames.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudalint {

constexpr StringRef InMacro = "the code to change is inside a macro";

/// Whether the macro that holds a statement goes on to jump out of `Use`.
static bool jumpsAfter(const Stmt *Statement, SourceRange Use, const Flow &In) {
  const SourceManager &Sources =
      In.function()->getASTContext().getSourceManager();
  const auto IsInside = [&](const Stmt *S) {
    return S && Use.fullyContains(Sources.getExpansionLoc(S->getBeginLoc()));
  };
  bool Passed = false;
  bool Jumps = false;
  forEachStatement(In.function()->getBody(), [&](const Stmt *S) {
    Passed |= S == Statement;
    Jumps |= Passed && isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>(S) &&
             IsInside(S) && !IsInside(targetOf(S, parentsIn(In.function())));
  });
  return Jumps;
}

/// One fix in the making. After a refusal its methods do nothing.
class AddCheck::Draft {
public:
  /// Finds the place in the file of the statement that makes a call. If a macro
  /// made it, that is the whole use of the macro.
  Draft(const AddCheck &Owner, const CallExpr *Call, const Stmt *S,
        const Flow &In)
      : Owner(Owner), Context(Owner.P.context()),
        Sources(Context.getSourceManager()), Call(Call), In(In) {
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
    IsBare = Parent && isBodyOf(Labelled, Parent);
    IsRegion = !openMPDirectivesOf(S, Context).empty();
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
    Control = IsBare ? Parent : nullptr;
    Site = Owner.sites().of(Call, Range.getBegin(), In);
  }

  void refuse(StringRef Reason) { Edits.refuse(Reason.str()); }
  void refuseIfExpected() {
    if (const StringRef Sign = whyExpectedToFail(Call, In); !Sign.empty())
      refuse(Sign);
  }
  SourceRange range() const { return Range; }

  /// One of CUDA's names, as the project writes it.
  std::string spell(StringRef CudaName) {
    std::string Text =
        Owner.P.memo<PortableNames>().spell(CudaName, Range.getBegin());
    if (Text.empty())
      refuse("the file hides CUDA behind other names, and has none for '" +
             CudaName.str() + "'");
    return Text;
  }

  /// Puts the checker around a range of the file, in the statement's place.
  void wrap(SourceRange Status, const StatusKind &Kind) {
    if (!IsWhole)
      refuse(InMacro);
    llvm::StringSet<> Names;
    bool HasBareComma = false;
    int Depth = 0;
    for (const Token &T : rawTokens(Status, Context)) {
      Depth += T.is(tok::l_paren) - T.is(tok::r_paren);
      HasBareComma |= Depth == 0 && T.is(tok::comma);
      Names.insert(wordOf(T));
    }
    if (!directivesIn(Status, Context).empty())
      refuse("the call holds a preprocessor directive");
    if (!choose(Kind, Names))
      return;
    CheckText Text = checkOfCall(Kind);
    if (HasBareComma && !Chosen.NeedsVariable) {
      Text.Open += "(";
      Text.Close.insert(0, ")");
    }
    open(Text);
    if (Status == Range) {
      Edits.insertAt(Range.getBegin(), Text.Open);
      Edits.insertAt(endOf(Range.getEnd()), Text.Close);
    } else {
      Edits.replace(Range, Text.Open + Edits.text(Status) + Text.Close);
    }
    close(Text);
  }

  /// Checks a variable, or else a call, after the statement.
  void append(const std::string &Status, bool IsVariable,
              const StatusKind &Kind) {
    if (Call->getEndLoc().isMacroID() && jumpsAfter(Call, Range, In))
      refuse("the macro that holds it jumps past what follows");
    if (IsRegion)
      refuse("it is the whole of an OpenMP region, which needs braces first");
    if (!choose(Kind, {Status}))
      return;
    const CheckText Text = IsVariable ? checkOfValue() : checkOfCall(Kind);
    SmallVector<std::string> Added = {Text.Open + Status + Text.Close + ";"};
    if (Text.Declares)
      Added = {"{ " + Added.front() + " " + Text.Then + " }"};
    else if (!Text.Then.empty())
      Added.push_back(Text.Then);
    surround({{Range.getBegin(), Semicolon}, Control}, {}, Added, Edits);
  }

  void appendFetch() {
    FollowsLaunch = true;
    if (!Owner.sites().hasRuntimeInEveryBuild(Site))
      refuse("a build may compile this line without CUDA's runtime header");
    append(spell("cudaGetLastError") + "()", /*IsVariable=*/false,
           runtimeStatus());
  }

  RewriteResult finish(const Assumptions &More = {}) {
    if (Sources.isInSystemHeader(Range.getBegin()))
      refuse("the code to change is in a system header");
    Fix Made{.Rewrite = Name.str(),
             .Title = Defines ? "define '" + Chosen.Name +
                                    "' and check the status with it"
                              : "check the status with '" + Chosen.Name + "'",
             .Assumes = effectsOf(Chosen)};
    Made.Assumes.add(More);
    return Edits.finish(std::move(Made));
  }

private:
  /// `Open status Close;` and perhaps a second statement.
  struct CheckText {
    std::string Open, Close, Then;
    /// `Open` declares a variable, so the two need a block.
    bool Declares = false;
  };

  SourceLocation endOf(SourceLocation Token) const {
    return Lexer::getLocForEndOfToken(Token, 0, Sources, Context.getLangOpts());
  }

  /// A checker that goes on after a failure only reports it once more.
  bool isGivenToChosen(const CallExpr *Other) const {
    return Lexer::getSourceText(
               CharSourceRange::getTokenRange(
                   Sources.getExpansionLoc(Other->getEndLoc())),
               Sources, Context.getLangOpts()) == Chosen.Name;
  }

  void refuseIfStale() {
    const CallExpr *Earlier = Owner.sites().staleErrors().at(Call);
    if (!Earlier || isGivenToChosen(Earlier))
      return;
    const PresumedLoc Where = Sources.getPresumedLoc(Earlier->getBeginLoc());
    refuse(llvm::formatv("it would also fetch a failure of '{0}' that the "
                         "program has dealt with and not cleared, at {1}:{2}",
                         calleeName(Earlier, Context),
                         llvm::sys::path::filename(Where.getFilename()),
                         Where.getLine())
               .str());
  }

  CheckText checkOfValue() {
    auto [Open, Close] =
        spellCall(Chosen, Owner.checkers().modelFor(Chosen, Site),
                  calleeName(Call, Context), Edits);
    return {std::move(Open), std::move(Close)};
  }

  CheckText checkOfCall(const StatusKind &Kind) {
    CheckText Plain = checkOfValue();
    if (!Chosen.NeedsVariable)
      return Plain;
    // Threads would share it.
    const VarDecl *Spare =
        Site.IsParallel ? nullptr : spareVariable(Chosen, Kind, Call, In);
    const std::string Variable = Spare
                                     ? Spare->getNameAsString()
                                     : Edits.freshName("status", In.function());
    return {.Open = (Spare ? "" : spell(Kind.Type) + " ") + Variable + " = ",
            .Then = Plain.Open + Variable + Plain.Close + ";",
            .Declares = !Spare};
  }

  bool needsBraces(const CheckText &Text) const {
    return Text.Declares ||
           (IsBare && (!Chosen.IsOneStatement || !Text.Then.empty()));
  }

  void open(const CheckText &Text) {
    if (needsBraces(Text))
      Edits.insertAt(Range.getBegin(), "{ ");
  }

  void close(const CheckText &Text) {
    if (needsBraces(Text))
      Edits.insertAt(endOf(Semicolon),
                     (Text.Then.empty() ? "" : " ") + Text.Then + " }");
    else if (!Text.Then.empty())
      surround({{Range.getBegin(), Semicolon}}, {}, Text.Then, Edits);
  }

  /// Only a program may exit, and only one of its files has `main`.
  void define(const StatusKind &Kind) {
    if (!Owner.sites().isInProgram(Site.Place))
      refuse("no checker in view suits, and one that exits is defined only "
             "beside 'main', as other files may be a library's");
    if (Kind.HasWarnings)
      refuse("no checker in view suits, and some of these statuses are only "
             "warnings");
    Chosen = {.Name = Kind.Macro.str(), .Locals = {"status_"}, .Exits = true};
    for (unsigned Number = 1; !Owner.checkers().isFree(Chosen.Name, Site.Place);
         ++Number)
      Chosen.Name = Kind.Macro.str() + "_OR_EXIT" +
                    (Number > 1 ? std::to_string(Number) : "");
    const NewChecker New{
        Chosen.Name, spell(Kind.Type), spell(Kind.Success),
        Kind.Describe.empty()
            ? ""
            : Owner.P.memo<PortableNames>().spell(Kind.Describe, Site.Place),
        !Owner.sites().listsVariablesAnywhere(Site.Place)};
    if (Edits.refused() || !Site.allows(Chosen))
      return;
    defineChecker(New, Sources.getFileID(Site.Place), Edits);
    Defines = true;
  }

  bool choose(const StatusKind &Kind, const llvm::StringSet<> &Argument) {
    if (Edits.refused())
      return false;
    Checkers &Project = Owner.checkers();
    if (const std::string Set = Owner.Configured.lookup(&Kind); !Set.empty()) {
      if (std::optional<Checker> Found = Project.named(Set, Site.Place))
        Chosen = std::move(*Found);
      else
        refuse("'" + Set + "', which CheckMacro names, is not defined here");
    } else if (const Checker *Best = Project.choose(Kind, Site)) {
      Chosen = *Best;
    } else if (Site.CleansUp) {
      refuse("it may run in a destructor or at exit, where a check must "
             "neither throw nor exit");
    } else {
      define(Kind);
    }
    if (!Site.allows(Chosen) ||
        (Chosen.NeedsArguments && !Project.modelFor(Chosen, Site)))
      refuse("'" + Chosen.Name + "' cannot be used here");
    if (FollowsLaunch || llvm::is_contained({CallRole::Fetch, CallRole::Peek},
                                            roleOf(Call->getDirectCallee())))
      refuseIfStale();
    for (const StringRef Local : Chosen.Locals.keys())
      if (Argument.contains(Local))
        refuse("'" + Chosen.Name + "' declares its own '" + Local.str() + "'");
    if (Kind.Type == "ncclResult_t" &&
        !WrittenFile::at(Site.Place, Context)
             .mentionsOf("ncclCommInitRankConfig")
             .empty())
      refuse("a communicator may be non-blocking, and answer 'ncclInProgress'");
    return !Edits.refused();
  }

  const AddCheck &Owner;
  ASTContext &Context;
  const SourceManager &Sources;
  const CallExpr *Call;
  const Flow &In;
  Editor Edits{Context};
  /// The statement's tokens in the file.
  SourceRange Range;
  SourceLocation Semicolon;
  /// As in `WrittenStatement`.
  const Stmt *Control = nullptr;
  bool IsBare = false, IsRegion = false;
  /// `Range` expands to this statement and no more.
  bool IsWhole = false;
  CheckSite Site;
  Checker Chosen;
  bool Defines = false, FollowsLaunch = false;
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

RewriteResult AddCheck::around(const CallExpr *Call, const Expr *Statement,
                               const Flow &In) const {
  Draft D(*this, Call, Statement, In);
  const StatusKind *Kind = statusKindOf(Statement->getType());
  if (writtenRange(Statement, P.context()) != D.range())
    D.refuse(Statement->getEndLoc().isMacroID()
                 ? InMacro
                 : "it is not a statement of its own");
  D.refuseIfExpected();
  if (Kind)
    D.wrap(D.range(), *Kind);
  else
    D.refuse("the status is converted to another type");
  return D.finish();
}

RewriteResult AddCheck::afterStore(const CallExpr *Call, const Stmt *Statement,
                                   const VarDecl *Variable,
                                   const Flow &In) const {
  Draft D(*this, Call, Statement, In);
  D.refuseIfExpected();
  if (Variable->getLocation().isMacroID())
    D.refuse("the variable is declared inside a macro");
  if (const StatusKind *Kind = statusKindOf(Variable->getType()))
    D.append(Variable->getNameAsString(), /*IsVariable=*/true, *Kind);
  else
    D.refuse("the status is converted to another type");
  return D.finish();
}

RewriteResult AddCheck::afterLaunch(const CallExpr *Launch,
                                    const Flow &In) const {
  Draft D(*this, Launch, Launch, In);
  D.appendFetch();
  Assumptions More = {
      {Assumption::Behaviour, "clears the last error, whichever call left it"}};
  const auto *Direct = dyn_cast<CUDAKernelCallExpr>(Launch);
  if (!Direct || !configurationOf(Direct)[0]->isEvaluatable(P.context()))
    More.add(Assumption::Launch,
             "assumes that the grid is never empty, which counts as a failure");
  return D.finish(More);
}

RewriteResult AddCheck::insteadOfAssert(const CallExpr *Call,
                                        const Flow &In) const {
  Draft D(*this, Call, Call, In);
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

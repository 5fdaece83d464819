// cuda-bounds-copy: sizes and directions against what the host trace knows of
// the pointers.

#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Aliasing.h"
#include "checks/analysis/trace/HostTrace.h"
#include "checks/analysis/trace/Interpreter.h"
#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/bounds/Bounds.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

namespace {

/// Memory that both sides can reach is neither.
enum class Side : uint8_t { Host, Device, Either };

struct Buffer {
  Side Lies = Side::Either;
  /// A kernel can reach it, but to a copy it is host memory.
  bool IsPinned = false;
  /// From the pointer to the end. Absent if it is not known.
  std::optional<Polynomial> Room;
};

class CopyChecker {
public:
  explicit CopyChecker(Program &P)
      : P(P), Host(P.host()), All(P.context()),
        SharesPageable(mentionsWord(P, "cudaHostRegister") ||
                       mentionsWord(P, "pageableMemoryAccess") ||
                       mentionsWord(P, "cudaDevAttrPageableMemoryAccess")) {}

  std::vector<Finding> run() {
    for (const ApiCall &Call : Host.Calls) {
      if (!Call.Model || Call.Model->isDriver() ||
          !Call.Path->Function->hasBody() || !isSound(Call.Path, P.index()))
        continue;
      // A summary leaves out what its file tests of a size.
      if ((Call.is(ApiKind::Copy) || Call.is(ApiKind::Fill)) &&
          !isImported(Call.Path))
        checkSize(Call);
      checkDirection(Call);
    }
    for (const Kernel &K : P.kernels())
      if (P.whyNotAnalysed(K).empty() && !K.isCallable() && !SharesPageable)
        for (const Launch *From : P.launches(K))
          checkArguments(K, *From);
    return All.take();
  }

private:
  Buffer bufferAt(const Term *Pointer) const {
    const Term *Base = Pointer->Base;
    if (!Base || !hasOneBase(Pointer))
      return {};
    const Polynomial Offset = Expander()(Pointer).without(Base);
    const auto *Own =
        llvm::find_if(ArrayRef(Host.HostBuffers), [&](const Allocation &Each) {
          return Each.Address == Base;
        });
    const bool IsOnHost = Own != ArrayRef(Host.HostBuffers).end();
    if (const Allocation *Made = IsOnHost ? Own : Host.allocationOf(Pointer)) {
      if (!Made->Path->Function->hasBody())
        return {};
      const auto *Call = dyn_cast<CallExpr>(Made->Site);
      const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      const StringRef Name =
          Callee && isCudaApi(Callee) ? apiNameOf(Callee) : "";
      Buffer Found;
      if (IsOnHost && (isa<CXXNewExpr>(Made->Site)
                           ? isPlainNew(cast<CXXNewExpr>(Made->Site))
                           : Name.empty() && isPageable(*Made)))
        Found.Lies = Side::Host;
      else if (Name == "cudaMalloc" || Name == "cudaMallocPitch")
        Found.Lies = Side::Device;
      Found.IsPinned = Name == "cudaMallocHost";
      // A vector may have grown since.
      if (Made->Bytes && !Made->Pitch && !Made->IsPresumed &&
          (Callee ? !isa<CXXMethodDecl>(Callee) : isa<CXXNewExpr>(Made->Site)))
        Found.Room = Expander()(Made->Bytes) - Offset;
      return Found;
    }
    const auto *Variable = dyn_cast_or_null<VarDecl>(Base->About->Declaration);
    if (!Base->is(Op::Region) || !Variable || Variable->hasAttrs() ||
        Variable->getType()->isReferenceType() ||
        P.arena().Types.sizeOf(Variable->getType()) == 0)
      return {};
    return {.Lies = Side::Host,
            .Room = Polynomial(P.arena().Types.sizeOf(Variable->getType())) -
                    Offset};
  }

  /// A class may allocate its objects elsewhere.
  static bool isPlainNew(const CXXNewExpr *New) {
    return New->getOperatorNew() &&
           New->getOperatorNew()->isReplaceableGlobalAllocationFunction();
  }

  /// So may a vector's allocator.
  bool isPageable(const Allocation &Made) const {
    const auto *Built = dyn_cast<CXXConstructExpr>(Made.Site);
    if (!Built)
      return isa<CallExpr>(Made.Site) && !isa<CXXMemberCallExpr>(Made.Site);
    const auto *Vector = dyn_cast<ClassTemplateSpecializationDecl>(
        Built->getConstructor()->getParent());
    return Vector && Vector->isInStdNamespace() &&
           Vector->getName() == "vector" &&
           Vector->getTemplateArgs()[1]
               .getAsType()
               ->getAsRecordDecl()
               ->isInStdNamespace();
  }

  std::string nameOf(const Operand &Value) const {
    return textOf(Value.Source->IgnoreParenCasts(), P.context());
  }

  void checkSize(const ApiCall &Call) {
    const ApiCall::Argument &Bytes = Call.Arguments[Call.Model->Width];
    const Polynomial Count = Expander()(Bytes.Value);
    const bool FillsOne = llvm::any_of(Call.Model->Pointers, [&](int Position) {
      return Position != ApiFunction::None &&
             bufferAt(Call.Arguments[Position].Value).Room == Count;
    });
    for (const int Position : Call.Model->Pointers) {
      if (Position == ApiFunction::None)
        continue;
      const ApiCall::Argument &Pointer = Call.Arguments[Position];
      const std::optional<Polynomial> Room = bufferAt(Pointer.Value).Room;
      const QualType Written = Pointer.Source->IgnoreParenImpCasts()->getType();
      const QualType Element(Written->getPointeeOrArrayElementType(), 0);
      const int64_t Size = P.arena().Types.sizeOf(Element);
      if (!Room || Count == Polynomial())
        continue;
      const Polynomial Excess = Count - *Room;
      if (Size > 1 && !FillsOne && sizeFactorOf(Bytes.Value) == 0 &&
          !isa<BinaryOperator>(Pointer.Source->IgnoreParenCasts()) &&
          *Room == Count * Polynomial(Size) &&
          Count.constant().value_or(INT64_MAX) > Size &&
          isPlainCount(Bytes.Source))
        reportElements(Bytes, Pointer, Element);
      else if (Excess != Polynomial() && !(Excess.inputs() & FromLoop) &&
               isSizedAlike(Count, *Room) &&
               llvm::all_of(Excess.products(),
                            [](const auto &Part) { return Part.second > 0; }))
        All.add(Bytes.Source,
                formatv("{0} bytes are more than the {1} that '{2}' has",
                        Count.spelling().value_or("these"),
                        Room->spelling().value_or("bytes"), nameOf(Pointer)));
    }
  }

  /// A value that only the count has may be zero, or cancel another.
  static bool isSizedAlike(const Polynomial &Count, const Polynomial &Room) {
    return llvm::all_of(Count.products(),
                        [&](const auto &Part) {
                          return Part.first.empty() ||
                                 Room.products().contains(Part.first);
                        }) &&
           llvm::all_of(Room.products(), [](const auto &Part) {
             return Part.first.empty() || Part.second > 0;
           });
  }

  /// A quotient may be a part of a size in bytes.
  static bool isPlainCount(const Expr *Bytes) {
    bool IsPlain = true;
    forEach<UnaryExprOrTypeTraitExpr>(Bytes,
                                      [&](const Expr *) { IsPlain = false; });
    forEach<BinaryOperator>(Bytes, [&](const BinaryOperator *Part) {
      IsPlain &= Part->getOpcode() != BO_Div && Part->getOpcode() != BO_Shr;
    });
    return IsPlain;
  }

  void reportElements(const Operand &Bytes, const Operand &Pointer,
                      QualType Element) {
    const ASTContext &Context = P.context();
    if (Finding *New = All.add(
            Bytes.Source,
            formatv("'{0}' counts the elements of '{1}', where bytes are due: "
                    "each '{2}' has {3}",
                    nameOf(Bytes), nameOf(Pointer), textOf(Element, Context),
                    P.arena().Types.sizeOf(Element))))
      New->offer([&Context, Count = Bytes.Source, Of = Pointer.Source] {
        Editor Edits(Context);
        Edits.replace(Count->getSourceRange(),
                      formatv("{0} * sizeof(*{1})", asFactor(Count, Edits),
                              asOperand(Of->IgnoreImpCasts(), Edits)));
        return Edits.finish(
            correction(CorrectCopy, "count bytes", "moves the whole buffer"));
      });
  }

  void checkDirection(const ApiCall &Call) {
    const bool ToSymbol = Call.is(ApiKind::Upload);
    if (Call.is(ApiKind::Fill) && !SharesPageable &&
        bufferAt(Call.Arguments[0].Value).Lies == Side::Host)
      All.add(Call.Arguments[0].Source,
              formatv("'{0}' is host memory, which {1} cannot set",
                      nameOf(Call.Arguments[0]), Call.Name));
    if (!ToSymbol && !Call.is(ApiKind::Copy))
      return;
    const auto Kind =
        llvm::find_if(Call.Arguments, [&](const ApiCall::Argument &Each) {
          const EnumDecl *Enum = Each.Source->getType()->getAsEnumDecl();
          return Enum && Enum->getName() == "cudaMemcpyKind";
        });
    // The low bit says where the target lies, and the next where the source
    // does.
    const int64_t Said =
        Kind == Call.Arguments.end() ? 4 : Kind->Value->constant().value_or(4);
    if (Said > 3 || isa<CXXDefaultArgExpr>(Kind->Source))
      return;
    const std::array<int, 2> Positions =
        ToSymbol ? std::array{ApiFunction::None, 1} : Call.Model->Pointers;
    std::array<Side, 2> Sides = {};
    std::string Wrong;
    for (const auto [Bit, Position] : llvm::enumerate(Positions)) {
      const Side Claimed = Said >> Bit & 1 ? Side::Device : Side::Host;
      const Buffer Given = Position == ApiFunction::None
                               ? Buffer()
                               : bufferAt(Call.Arguments[Position].Value);
      const Side Lies = Given.IsPinned ? Side::Host : Given.Lies;
      Sides[Bit] =
          Lies == Side::Either || (Given.Lies == Side::Host && SharesPageable)
              ? Claimed
              : Lies;
      if (Sides[Bit] != Claimed && Wrong.empty())
        Wrong = formatv("'{0}' is {1} memory", nameOf(Call.Arguments[Position]),
                        Lies == Side::Host ? "host" : "device");
    }
    Finding *New =
        Wrong.empty()
            ? nullptr
            : All.add(Kind->Source,
                      "the direction contradicts the pointers: " + Wrong);
    const auto Word = [](Side Lies) {
      return Lies == Side::Host ? "Host" : "Device";
    };
    if (New)
      New->offer(
          [&Context = P.context(), Source = Kind->Source,
           Right = formatv("cudaMemcpy{0}To{1}", Word(Sides[1]), Word(Sides[0]))
                       .str()] {
            Editor Edits(Context);
            if (variableNamedBy(Source))
              Edits.refuse("the direction comes from a variable");
            Edits.replace(Source->getSourceRange(), Right);
            return Edits.finish(
                correction(CorrectCopy, "say " + Right,
                           "assumes that the pointers are in the right order"));
          });
  }

  void checkArguments(const Kernel &K, const Launch &From) {
    if (isImported(From.Path) || !isSound(From.Path, P.index()))
      return;
    const Bindings Given = bind(P.trace(K), From);
    for (const Access &A : P.trace(K).Accesses)
      if (const Term *Pointer =
              A.Size > 0 && !(allInputs(A.Guard) & (FromMemory | FromUnknown))
                  ? Given.lookup(A.Address->Base)
                  : nullptr;
          Pointer && bufferAt(Pointer).Lies == Side::Host)
        if (Finding *New = All.add(
                From.Site, formatv("'{0}' gets host memory as '{1}'", K.Name,
                                   A.Address->Base->About->Name)))
          New->Notes = {All.noteAt(A.Site, "the kernel uses it here")};
  }

  Program &P;
  const HostTrace &Host;
  Faults All;
  /// The program makes ordinary host memory reachable, or asks whether it is.
  bool SharesPageable;
};

} // namespace

std::vector<Finding> checkCopies(Program &P, OptionLookup /*Option*/) {
  return CopyChecker(P).run();
}

} // namespace cudalint

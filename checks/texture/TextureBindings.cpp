// The state of texture references. A launch uses the settings that a reference
// has by then, so those made after it was bound count too.

#include "checks/texture/Textures.h"

using namespace clang;

namespace cudalint {

static std::optional<int64_t> valueOf(const Expr *E,
                                      const ASTContext &Context) {
  // `a = b = mode` gives both the mode.
  while (const auto *Chain =
             E ? dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts()) : nullptr) {
    if (Chain->getOpcode() != BO_Assign)
      break;
    E = Chain->getRHS();
  }
  Expr::EvalResult Result;
  if (!E || E->isValueDependent() || !E->EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().getExtValue();
}

namespace {
/// A member of `textureReference`.
struct ReferenceMember {
  llvm::StringLiteral Member;
  /// The constructor's parameter for it, and that parameter's default.
  unsigned Parameter;
  int64_t Default;
};
} // namespace

static constexpr ReferenceMember Normalized = {"normalized", 0, 0};
static constexpr ReferenceMember Filter = {"filterMode", 1, 0};
static constexpr ReferenceMember Addressing = {"addressMode", 2, ClampMode};

/// What the whole unit agrees on, or else what the member held when bound.
static Choice settingOf(const TextureReference &Reference,
                        const ReferenceMember &Wanted, Operand WhenBound,
                        int64_t Axis = 0) {
  const ASTContext &Context = Reference.Variable->getASTContext();
  std::optional<Choice> Written;
  for (const ReferenceUse &Use : Reference.Uses) {
    if (Use.Kind != ReferenceUse::WriteSetting ||
        Use.Member->getMemberDecl()->getName() != Wanted.Member)
      continue;
    const auto Element = Use.Subscript ? valueOf(Use.Subscript, Context) : 0;
    if (Element && Element != Axis)
      continue;
    const auto Value = valueOf(Use.Assigned, Context);
    if (!Element || !Value || (Written && Written->Value != Value))
      return Choice::of(WhenBound);
    Written = {Value, Use.Assigned};
  }
  if (Reference.has(ReferenceUse::Other))
    return Choice::of(WhenBound);
  if (Written)
    return *Written;
  // Code elsewhere binds it, and so may well set it up.
  if (!Reference.has(ReferenceUse::Bind) ||
      Reference.Variable->hasExternalStorage())
    return {};
  const Expr *Initial = Reference.initializer(Wanted.Parameter);
  return {Initial ? valueOf(Initial, Context) : Wanted.Default, Initial};
}

static Texture describe(const TextureReference &Reference,
                        const ApiCall::Argument &State, Layouts &Types) {
  Texture Made{.Reference = Reference.Variable,
               .Format = formatOfType(Reference.Texel, Types),
               .Axes = Reference.Axes,
               .LinearFilter =
                   settingOf(Reference, Filter, State[".filterMode"]),
               .NormalizedCoordinates =
                   settingOf(Reference, Normalized, State[".normalized"]),
               .NormalizedRead = {Reference.NormalizedRead}};
  for (int64_t Axis = 0; Axis < 3; ++Axis)
    Made.Address[Axis] =
        settingOf(Reference, Addressing,
                  State[".addressMode[" + std::to_string(Axis) + "]"], Axis);
  return Made;
}

static void readBinding(Texture &Made, const ApiCall &Call,
                        const ApiFunction &Known, const ArrayShapes &Arrays,
                        Textures &Into) {
  const auto Rest = ArrayRef(Call.Arguments).drop_front(Known.Reference + 1);
  Made.Call = &Call;
  Made.Memory = Known.Memory;
  if (Known.Memory == TextureMemory::Pitched && Rest.size() >= 4) {
    Made.Start = Rest.front();
    Made.Width = Rest[Rest.size() - 3];
    Made.Pitch = Rest.back();
  }
  if (Rest.size() > 1 && Rest[1][".f"]) {
    Made.Format = runtimeFormat(Rest[1], "");
    if (Made.Format)
      Into.Formats.push_back({&Call, *Made.Format});
  } else if (const auto Shape = Arrays.find(Rest.front().Value);
             Shape != Arrays.end()) {
    Made.Format = Shape->second.Format;
  }
}

void addReferences(Program &Unit, const ArrayShapes &Arrays, Textures &Into) {
  Layouts &Types = Unit.arena().Types;
  for (const TextureReference &Reference :
       findTextureReferences(Unit.index())) {
    if (Reference.IsSurface ||
        llvm::any_of(Reference.Uses, [&](const ReferenceUse &Use) {
          return runsOnHost(Use.Holder) && Unit.index().isDamaged(Use.Holder);
        }))
      continue;
    const size_t First = Into.All.size();
    const Term *Region =
        Unit.arena().Statics.lookup(Reference.Variable->getCanonicalDecl());
    for (const ApiCall &Call : Unit.host().Calls) {
      const ApiFunction *Known = bindFunction(Call.Name);
      if (!Known || Call.Arguments.size() <= Known->Reference + 1)
        continue;
      const ApiCall::Argument &State = Call.Arguments[Known->Reference];
      if (State.Value == Region && isSound(Call, Unit.index()))
        readBinding(Into.All.emplace_back(describe(Reference, State, Types)),
                    Call, *Known, Arrays, Into);
    }
    if (Into.All.size() == First)
      Into.All.push_back(describe(Reference, {}, Types));
    for (Texture &Made : llvm::drop_begin(Into.All, First))
      if (Made.Format && !Made.Format->isSupported())
        Made.Format.reset();
  }
}

namespace {
/// The `cuTexRefSet` calls on one handle.
class DriverReference {
public:
  void add(const ApiCall &Call) { Calls.push_back(&Call); }
  const ApiCall *first() const { return Calls.front(); }

  /// The call to a setter, if all its calls agree. `Axis` selects by the second
  /// argument.
  const ApiCall *only(StringRef Setter,
                      std::optional<int64_t> Axis = {}) const {
    const ApiCall *Found = nullptr;
    for (const ApiCall *Call : Calls) {
      if (Call->Name != Setter ||
          (Axis && constantOf(Call->Arguments[1]).value_or(*Axis) != Axis))
        continue;
      if (Found && !llvm::equal(Found->Arguments, Call->Arguments,
                                [](const Operand &A, const Operand &B) {
                                  return A.Value == B.Value;
                                }))
        return nullptr;
      Found = Call;
    }
    return Found;
  }

  Choice value(StringRef Setter, std::optional<int64_t> Axis = {}) const {
    const ApiCall *Call = only(Setter, Axis);
    return Call ? Choice::of(Call->Arguments.back()) : Choice();
  }

private:
  std::vector<const ApiCall *> Calls;
};
} // namespace

void addDriverReferences(Program &Unit, const ArrayShapes &Arrays,
                         Textures &Into) {
  llvm::MapVector<const Term *, DriverReference> References;
  llvm::DenseSet<const Term *> Fresh;
  bool SetsFlags = false;
  for (const ApiCall &Call : Unit.host().Calls) {
    SetsFlags |= Call.Name == "cuTexRefSetFlags";
    if (Call.Name == "cuModuleGetTexRef")
      Fresh.insert_range(Call.Arguments[0].Results);
    if (Call.Name.starts_with("cuTexRefSet") && isSound(Call, Unit.index()))
      References[Call.Arguments[0].Value].add(Call);
  }
  for (const auto &[Handle, Set] : References) {
    Texture Made{.Call = Set.first(),
                 .IsDriver = true,
                 .LinearFilter = Set.value("cuTexRefSetFilterMode")};
    if (const ApiCall *Call = Set.only("cuTexRefSetArray")) {
      const ArrayShape Shape = Arrays.lookup(Call->Arguments[1].Value);
      Made.Memory = TextureMemory::Array;
      Made.Format = Shape.Format;
    } else if (const ApiCall *Rows = Set.only("cuTexRefSetAddress2D")) {
      Made.Call = Rows;
      Made.Memory = TextureMemory::Pitched;
      Made.Pitch = Rows->Arguments.back();
    }
    if (const ApiCall *Call = Set.only("cuTexRefSetFormat"))
      if (const auto Format =
              driverFormat(Call->Arguments[1], Call->Arguments[2])) {
        Into.Formats.push_back({Call, *Format});
        Made.Format = Format;
      }
    if (Made.Format && !Made.Format->isSupported())
      Made.Format.reset();
    for (int64_t Axis = 0; Axis < 3; ++Axis)
      Made.Address[Axis] = Set.value("cuTexRefSetAddressMode", Axis);
    applyDriverFlags(Made, Set.value("cuTexRefSetFlags"));
    if (!SetsFlags && Fresh.contains(Handle))
      Made.NormalizedCoordinates = {0};
    if (Made.Memory != TextureMemory::Unknown)
      Into.All.push_back(Made);
  }
}

} // namespace cudalint

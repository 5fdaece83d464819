// The fields and member functions of a struct of arrays.

#include "checks/access/structs/SoaStruct.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/QualTypeNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// Each column is a pointer among the kernel's arguments, and a line in each
/// member function.
static constexpr size_t MaxColumns = 64;

/// Why a struct is more than its fields. Empty if it is not.
static std::string refusalIn(const CXXRecordDecl *Record) {
  if (!Record->hasDefinition() || Record->isInvalidDecl() ||
      Record->field_empty())
    return "has no fields in view";
  // The library's functions would want it whole. CUDA's vectors are only data.
  if (isLibrary(Record) && Record->field_begin()->getName() != "x")
    return "belongs to a library";
  if (Record->isUnion())
    return "is a union";
  if (Record->getNumBases() > 0)
    return "has a base class";
  if (!Record->isTriviallyCopyable())
    return "is not trivially copyable";
  for (const FieldDecl *Field : Record->fields()) {
    const QualType Type =
        Record->getASTContext().getBaseElementType(Field->getType());
    if (Field->isBitField())
      return "has a bit-field";
    if (!Field->getIdentifier())
      return "has a member without a name";
    if (Field->getAccess() != AS_public)
      return "has a field that is not public";
    if (Type.isConstQualified() || Type.isVolatileQualified() ||
        Type->isReferenceType())
      return "has a const, volatile or reference field";
  }
  return "";
}

/// The template that a struct comes from, if its parameters are all types and
/// each field is one of those, or a number. Then all instantiations split
/// alike.
static const ClassTemplateDecl *templateOfTypes(const CXXRecordDecl *Record) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
  if (!Instance || isLibrary(Record))
    return nullptr;
  const ClassTemplateDecl *Template = Instance->getSpecializedTemplate();
  SmallVector<ClassTemplatePartialSpecializationDecl *> Partial;
  Template->getPartialSpecializations(Partial);
  const bool IsPlain =
      Partial.empty() &&
      llvm::all_of(*Template->getTemplateParameters(),
                   [](const NamedDecl *Parameter) {
                     return isa<TemplateTypeParmDecl>(Parameter) &&
                            !Parameter->isParameterPack() &&
                            Parameter->getIdentifier();
                   }) &&
      llvm::all_of(
          Template->specializations(),
          [](const ClassTemplateSpecializationDecl *Any) {
            return !Any->isExplicitSpecialization() &&
                   llvm::all_of(Any->fields(), [](const FieldDecl *Field) {
                     return Field->getType()->isArithmeticType() &&
                            isa<BuiltinType, SubstTemplateTypeParmType>(
                                Field->getType());
                   });
          });
  return IsPlain ? Template : nullptr;
}

bool SoaStruct::isElement(QualType Type) const {
  if (ASTContext::hasSameUnqualifiedType(Type, Element))
    return true;
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsRecordDecl());
  const auto *Open = Type->getAs<TemplateSpecializationType>();
  return Template &&
         declaresSameEntity(Template,
                            Instance ? Instance->getSpecializedTemplate()
                            : Open ? Open->getTemplateName().getAsTemplateDecl()
                                   : nullptr);
}

SoaStruct::SoaStruct(QualType Element, const ASTContext &Context, Editor &Edits)
    : Element(Element.getCanonicalType().getUnqualifiedType()),
      Context(Context), Edits(Edits) {
  const std::string Quoted = "'" + textOf(Element, Context) + "' ";
  const CXXRecordDecl *Record = Element->getAsCXXRecordDecl();
  if (const std::string WhyRefused = refusalIn(Record); !WhyRefused.empty()) {
    Edits.refuse(Quoted + WhyRefused);
    return;
  }
  Template = templateOfTypes(Record);
  collect(Element, "", 0);
  if (Columns.size() > MaxColumns)
    Edits.refuse(
        formatv("{0}would need more than {1} arrays", Quoted, MaxColumns));
  Fields = declareFields(Record, 1);
}

bool SoaStruct::isSplit(QualType Type) const {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  return Type->isArrayType() || (Record && refusalIn(Record).empty());
}

std::string SoaStruct::spell(QualType Type) const {
  if (Template && isElement(Type)) {
    std::vector<StringRef> Names;
    for (const NamedDecl *Parameter : *Template->getTemplateParameters())
      Names.push_back(Parameter->getName());
    return Template->getQualifiedNameAsString() + "<" +
           llvm::join(Names, ", ") + ">";
  }
  if (const auto *Argument = dyn_cast<SubstTemplateTypeParmType>(Type);
      Argument && Template)
    return Template->getTemplateParameters()
        ->getParam(Argument->getIndex())
        ->getNameAsString();
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressTagKeyword = true;
  Policy.SuppressUnwrittenScope = true;
  std::string Name = TypeName::getFullyQualifiedName(Type.getUnqualifiedType(),
                                                     Context, Policy);
  if (StringRef(Name).contains('('))
    Edits.refuse("a field's type has no plain name");
  return Name;
}

void SoaStruct::collect(QualType Type, const std::string &Path,
                        int64_t Offset) {
  const Layouts Types(Context);
  if (const auto *Array = Context.getAsConstantArrayType(Type)) {
    const QualType Item = Array->getElementType();
    const int64_t Count = Array->getSExtSize();
    for (int64_t I = 0; I < Count && Columns.size() <= MaxColumns; ++I)
      collect(Item, formatv("{0}[{1}]", Path, I),
              Offset + (I * Types.sizeOf(Item)));
  } else if (Types.sizeOf(Type) == 0) {
    Edits.refuse("the field '" + Path + "' has no size");
  } else if (isSplit(Type)) {
    for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
      collect(Field->getType(), Path + "." + Field->getNameAsString(),
              Offset + Types.offsetOf(Field));
  } else {
    Columns.push_back({Path, Offset, Types.sizeOf(Type)});
  }
}

std::string SoaStruct::declareFields(const RecordDecl *Record, unsigned Depth) {
  const std::string Indent(2 * size_t{Depth}, ' ');
  std::string Text;
  for (const FieldDecl *Field : Record->fields()) {
    std::string Name = Field->getNameAsString();
    QualType Type = Field->getType();
    while (const auto *Array = Context.getAsConstantArrayType(Type)) {
      Name += formatv("[{0}]", Array->getZExtSize());
      Type = Array->getElementType();
    }
    if (Type->isRecordType() && isSplit(Type))
      Text += Indent + "struct {\n" +
              declareFields(Type->getAsRecordDecl(), Depth + 1) + Indent +
              "} " + Name + ";\n";
    else
      Text += Indent + spell(Type) + (Type->isPointerType() ? "*" : " *") +
              Name + ";\n";
  }
  return Text;
}

std::string SoaStruct::unused(std::string Wanted) const {
  while (llvm::any_of(
      Element->getAsRecordDecl()->fields(),
      [&](const FieldDecl *Field) { return Field->getName() == Wanted; }))
    Wanted += '_';
  return Wanted;
}

/// `load` for the element, `loadPosition` for its `.position`.
std::string SoaStruct::accessor(std::string Verb, StringRef Path) const {
  for (const StringRef Name : llvm::split(Path, '.'))
    Verb += Name.take_front().upper() + Name.substr(1).str();
  return unused(std::move(Verb));
}

/// A line for each column under `Path`. `Format` takes the column's name, the
/// rest of its path, and the names of an index and of an element.
std::string SoaStruct::forEachColumn(StringRef Path, const char *Format) const {
  std::string Text;
  for (const Column &Each : Columns)
    if (StringRef Rest = Each.Path;
        Rest.consume_front(Path) && Rest.starts_with("."))
      Text += "    " +
              formatv(/*Validate=*/false, Format, Each.Path.substr(1), Rest,
                      unused("i"), unused("element"))
                  .str() +
              "\n";
  return Text;
}

std::string SoaStruct::load(StringRef Path, QualType Type) {
  const std::string Name = accessor("load", Path);
  const std::string Value = unused("element");
  const std::string Spelled = spell(Type.getCanonicalType());
  // A constructor may be missing on the device, or may do more than is wanted.
  const std::string Declaration =
      Type->getAsCXXRecordDecl()->hasTrivialDefaultConstructor()
          ? formatv("    {0} {1};\n", Spelled, Value).str()
          : formatv("    union Unconstructed {{\n"
                    "      __host__ __device__ Unconstructed() {{}\n"
                    "      {0} value;\n"
                    "    } {2};\n"
                    "    {0} &{1} = {2}.value;\n",
                    Spelled, Value, unused("storage"))
                .str();
  Members[formatv("__host__ __device__ {0} {1}(ptrdiff_t {2}) const", Spelled,
                  Name, unused("i"))] =
      " {\n" + Declaration + forEachColumn(Path, "{3}{1} = {0}[{2}];") +
      "    return " + Value + ";\n  }";
  return Name;
}

std::string SoaStruct::store(StringRef Path, QualType Type) {
  const std::string Name = accessor("store", Path);
  Members[formatv("__host__ __device__ void {0}(ptrdiff_t {1}, {2} {3}) const",
                  Name, unused("i"), spell(Type.getCanonicalType()),
                  unused("element"))] =
      " {\n" + forEachColumn(Path, "{0}[{2}] = {3}{1};") + "  }";
  return Name;
}

std::string SoaStruct::update(StringRef Path, QualType Type) {
  const std::string Load = load(Path, Type);
  const std::string Store = store(Path, Type);
  const std::string Name = accessor("update", Path);
  Members["template <typename Change>\n  __host__ __device__ void " + Name +
          "(ptrdiff_t i, Change change) const"] =
      formatv(" {{\n    auto element = {0}(i);\n    change(element);\n"
              "    {1}(i, element);\n  }",
              Load, Store);
  return Name;
}

void SoaStruct::addOffset() {
  Members["__host__ __device__ $ operator+(ptrdiff_t " + unused("i") +
          ") const"] = " {\n    $ rest = *this;\n" +
                       forEachColumn("", "rest.{0} += {2};") +
                       "    return rest;\n  }";
}

void SoaStruct::addNullTest() {
  Members["__host__ __device__ explicit operator bool() const"] =
      " { return " + Columns.front().Path.substr(1) + " != nullptr; }";
}

void SoaStruct::adopt(ArrayRef<std::pair<std::string, std::string>> Others) {
  for (const auto &[Signature, Body] : Others)
    Members[Signature] = Body;
}

void SoaStruct::addPendingConversion() {
  Members["$(const " + spell(Element) + " *)"] =
      "; // Undefined: launches have yet to pass arrays.\n  $() = default;";
}

} // namespace cudalint

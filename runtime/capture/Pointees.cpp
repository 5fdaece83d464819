#include "runtime/capture/Pointees.h"
#include "runtime/compile/Symbols.h"

namespace cudalint::verify {
namespace {

struct BuiltIn {
  /// As the demangler spells it, and the stem of its vector types.
  std::string_view Name, Stem;
  Scalar Type;
};

constexpr BuiltIn BuiltIns[] = {
    {"float", "float", Scalar::F32},
    {"double", "double", Scalar::F64},
    {"__half", "__half", Scalar::F16},
    {"__nv_bfloat16", "__nv_bfloat16", Scalar::BF16},
    {"bool", "bool", Scalar::Bool},
    {"char", "char", Scalar::I8},
    {"signed char", "char", Scalar::I8},
    {"unsigned char", "uchar", Scalar::U8},
    {"short", "short", Scalar::I16},
    {"unsigned short", "ushort", Scalar::U16},
    {"int", "int", Scalar::I32},
    {"unsigned int", "uint", Scalar::U32},
    {"long", "long", Scalar::I64},
    {"unsigned long", "ulong", Scalar::U64},
    {"long long", "longlong", Scalar::I64},
    {"unsigned long long", "ulonglong", Scalar::U64},
};

std::optional<Record> pointeeOf(std::string Type) {
  for (std::string_view Qualifier : {" const", " volatile", " restrict"})
    for (size_t At; (At = Type.find(Qualifier)) != Type.npos;)
      Type.erase(At, Qualifier.size());
  Type.erase(0, Type.find_first_not_of(' '));
  for (const BuiltIn &B : BuiltIns) {
    if (Type == std::string(B.Name) + "*")
      return Record::of(B.Type);
    Record Vector{0, {}};
    for (const char *Lane : {"x", "y", "z", "w"}) {
      Vector.Fields.push_back({Lane, Vector.Size, B.Type});
      Vector.Size += sizeOf(B.Type);
      if (Type ==
          std::string(B.Stem) + std::to_string(Vector.Fields.size()) + "*")
        return Vector;
    }
  }
  return std::nullopt;
}

} // namespace

std::vector<std::optional<Record>> pointeesOf(const std::string &Symbol) {
  std::vector<std::optional<Record>> Result;
  std::string Type;
  int Depth = 0;
  for (char C : Signature(Symbol).Parameters) {
    Depth -= C == ')' || C == '>';
    if ((Depth == 0 || (Depth == 1 && C == ',')) && !Type.empty()) {
      Result.push_back(pointeeOf(Type));
      Type.clear();
    } else if (Depth > 0) {
      Type += C;
    }
    Depth += C == '(' || C == '<';
  }
  return Result;
}

} // namespace cudalint::verify

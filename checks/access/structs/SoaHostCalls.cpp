// The functions of a struct of arrays that stand in for the CUDA runtime's.

#include "checks/access/structs/SoaStruct.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

namespace {

/// In the statements, {0} is the element, {1} "Async", {2} the stream and {3}
/// the function `column`.
struct HostFunction {
  const char *Name;
  const char *Parameters;
  /// What `column` is called on.
  const char *Arrays;
  /// The call for each column.
  const char *Call;
  /// A strided copy over the bus is ten times slower than a flat one, so these
  /// go through `structs`, a buffer on the device, before or after the columns.
  const char *CopyIn = nullptr;
  const char *CopyOut = nullptr;
};

} // namespace

/// In the order of `SoaStruct::HostCall`.
static constexpr HostFunction HostFunctions[] = {
    {"allocate", "$ *arrays, size_t bytes", "arrays->",
     "cudaMalloc(c.array, count * c.size)"},
    {"release", "$ arrays", "arrays.", "cudaFree(*c.array)"},
    {"fill", "$ arrays, int byte, size_t bytes", "arrays.",
     "cudaMemset{1}(*c.array, byte, count * c.size{2})"},
    {"upload", "$ to, const void *from, size_t bytes, cudaMemcpyKind kind",
     "to.",
     "cudaMemcpy2D{1}(*c.array, c.size, structs + c.offset, sizeof({0}),\n"
     "          c.size, count, cudaMemcpyDeviceToDevice{2})",
     "cudaMemcpy{1}(structs, from, bytes, kind{2})"},
    {"download", "void *to, $ from, size_t bytes, cudaMemcpyKind kind", "from.",
     "cudaMemcpy2D{1}(structs + c.offset, sizeof({0}), *c.array, c.size,\n"
     "          c.size, count, cudaMemcpyDeviceToDevice{2})",
     nullptr, "cudaMemcpy{1}(to, structs, bytes, kind{2})"},
    {"copy", "$ to, $ from, size_t bytes, cudaMemcpyKind kind", "to.",
     "cudaMemcpy{1}(*c.array, *from.{3}(k).array, count * c.size, kind{2})"},
};

void SoaStruct::addColumnTable() {
  const std::string Spelled = spell(Element);
  const std::string Record = unused("Column");
  // `offsetof` is a macro, to which a template's commas would part arguments.
  const bool HasComma = StringRef(Spelled).contains(',');
  const std::string Row = "  {{(void **)&this->{0}, offsetof(" +
                          (HasComma ? "Element" : Spelled) +
                          ", {0}), sizeof(*this->{0})},";
  Members["struct " + Record] =
      " {\n    void **array;\n    size_t offset, size;\n  };";
  Members[Record + " " + unused("column") + "(int k)"] =
      " {\n" + (HasComma ? "    using Element = " + Spelled + ";\n" : "") +
      "    const " + Record + " all[] = {\n" + forEachColumn("", Row.c_str()) +
      "    };\n    return all[k];\n  }";
}

std::string SoaStruct::hostCall(HostCall Kind, bool Async) {
  addColumnTable();
  const HostFunction &Form = HostFunctions[Kind];
  const bool Staged = Form.CopyIn || Form.CopyOut;
  const StringRef Suffix = Async ? "Async" : "";
  std::string Body = " {\n";
  const auto Line = [&](const std::string &Format) {
    Body += "    " +
            formatv(/*Validate=*/false, Format.c_str(), spell(Element), Suffix,
                    Async ? ", stream" : "", unused("column"))
                .str() +
            "\n";
  };
  const auto Then = [&](const std::string &Call) {
    Line("if (status == cudaSuccess)\n      status = " + Call + ";");
  };
  int64_t Padding = Layouts(Context).sizeOf(Element);
  for (const Column &Each : Columns)
    Padding -= Each.Size;

  if (Kind == Allocate)
    Line("*arrays = {{};");
  if (Kind != Release)
    Line("const size_t count = bytes / sizeof({0});");
  Line(Staged ? "char *structs = nullptr;\n    cudaError_t status = "
                "cudaMalloc{1}(&structs, bytes{2});"
              : "cudaError_t status = cudaSuccess;");
  if (Form.CopyIn)
    Then(Form.CopyIn);
  if (Form.CopyOut && Padding > 0)
    Then("cudaMemset{1}(structs, 0, bytes{2})");
  Line("for (int k = 0; k < " + std::to_string(Columns.size()) +
       " && status == cudaSuccess; ++k) {{");
  Line("  const " + unused("Column") + " c = " + Form.Arrays + "{3}(k);");
  Line(std::string("  status = ") + Form.Call + ";\n    }");
  if (Form.CopyOut)
    Then(Form.CopyOut);
  Line(Staged ? "const cudaError_t freed = cudaFree{1}(structs{2});\n"
                "    return status == cudaSuccess ? freed : status;"
              : "return status;");

  const std::string Name = unused(Form.Name + Suffix.str());
  Members[formatv("static cudaError_t {0}({1}{2})", Name, Form.Parameters,
                  Async ? ",\n      cudaStream_t stream = 0" : "")] =
      Body + "  }";
  return Name;
}

} // namespace cudalint

#include "tool/support/Encoding.h"
#include "gtest/gtest.h"

using namespace std::string_literals;

namespace cudalint {
namespace {

std::string masked(std::string Source) {
  maskTrailBytes(Source);
  return Source;
}

TEST(Encoding, DecodesWideTextWithOrWithoutAMark) {
  for (const std::string &Bytes : {"\xFF\xFEx\0y\0z\0"s, "\xFE\xFF\0x\0y\0z"s,
                                   "x\0y\0z\0"s, "\0x\0y\0z"s}) {
    EXPECT_EQ(wideEncodingOf(Bytes), "UTF-16");
    EXPECT_EQ(decodeText(Bytes), "xyz");
  }
  for (const std::string &Bytes : {"\xFF\xFE\0\0x\0\0\0"s, "\0\0\0x"s}) {
    EXPECT_EQ(wideEncodingOf(Bytes), "UTF-32");
    EXPECT_EQ(decodeText(Bytes), "x");
  }
}

TEST(Encoding, LeavesOtherBytes) {
  for (const std::string &Bytes :
       {""s, "x"s, "caf\xE9"s, "\0\0\0\0"s, "\0\1\2"s}) {
    EXPECT_EQ(wideEncodingOf(Bytes), "");
    EXPECT_EQ(decodeText(Bytes), Bytes);
  }
  EXPECT_EQ(decodeText("\xEF\xBB\xBFx"), "x");
}

TEST(Encoding, MasksATrailByteThatWouldHideCode) {
  const std::string Source = "x; // \xD7\xA2\x95\\\r\n  y;";
  EXPECT_EQ(masked(Source), "x; // \xD7\xA2\x95\x7F\r\n  y;");
  EXPECT_EQ(unmaskTrailBytes(masked(Source)), Source);
}

TEST(Encoding, KeepsOtherBackslashes) {
  for (const char *Source :
       {"// \xCA\xCD\\\ny;",     // after a whole GBK character
        "// \xE6\xA0\xB8\\\ny;", // after UTF-8
        "#define A '\xE9\\\n'",  // in no comment
        "// \x95\\ more\ny;",    // not at the line's end
        "// \x95\\\n\ny;", "// \x95\\\n  // z\ny;"}) // hiding nothing
    EXPECT_EQ(masked(Source), Source);
}

} // namespace
} // namespace cudalint

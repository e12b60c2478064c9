#include <string>

#include "store/kinds/kinds_test.h"

namespace paths_align::harness {
namespace {

using namespace std::string_literals;
using Binary = KindsTest;

std::string kind_of(const PlannedFile& planned) {
  EXPECT_EQ(planned.outcome.replacements, 0U);
  EXPECT_TRUE(planned.outcome.problems.empty());
  return planned.outcome.leftover ? planned.outcome.leftover->kind : "none";
}

TEST_F(Binary, IsALeftoverOnlyIfItHoldsTheOldPath) {
  const auto kind = [&](const std::string& bytes) {
    return kind_of(plan("a.json", bytes, "/a/old", "/b"));
  };
  EXPECT_EQ(kind("\1\0\0/a/old\0"s), "binary file");
  EXPECT_EQ(kind("\1\0\0z/a/old/x\1"s), "binary file");  // after its length
  EXPECT_EQ(kind("\1\0\0file:///a/old\0"s), "binary file");
  EXPECT_EQ(kind("\1\0\0/a/older\0/nas/a/old\0/c/old"s), "none");
  EXPECT_EQ(kind_of(plan("a.lnk", "L\0\0\0\1"s + utf16("c:\\OLD\\x", false), "C:\\old", "D:\\")),
            "binary file");
}

TEST_F(Binary, IsKnownByAByteAnywhere) {
  EXPECT_EQ(kind_of(plan("a.pb", "\n\6/a/old\x12\1", "/a/old", "/b")), "binary file");
  EXPECT_EQ(kind_of(plan("a.pdf", "%PDF-1.4 (/a/old)", "/a/old", "/b")), "binary file");
  EXPECT_EQ(kind_of(plan("a.fits", "SIMPLE  = T  SRC = '/a/old'", "/a/old", "/b")), "binary file");
  EXPECT_EQ(kind_of(plan("a.txt", "22 serialization::archive 19 6 /a/old", "/a/old", "/b")),
            "binary file");
  EXPECT_EQ(kind_of(plan("a.msgpack", "\x91\xA6/a/old", "/a/old", "/b")), "binary file");
  const std::string installer = "#!/bin/sh\ncd /a/old\n" + std::string(9000, '#') + '\0';
  EXPECT_EQ(kind_of(plan("install", installer, "/a/old", "/b")), "binary file");
  EXPECT_EQ(plan("a.log", "\x1b[1m/a/old\a", "/a/old", "/b").bytes, "\x1b[1m/b\a");
}

TEST_F(Binary, IsSearchedAcrossThePiecesOfALargeFile) {
  constexpr std::size_t kPiece = 256 << 10;
  for (const std::size_t place : {kPiece - 3, kPiece - 4099, 5 * kPiece - 6}) {
    std::string bytes(5 * kPiece, '\0');
    EXPECT_EQ(kind_of(plan("a.bin", bytes.replace(place, 6, "/a/old"), "/a/old", "/b")),
              "binary file");
  }
}

TEST_F(Binary, PipsLauncherGetsANewLine) {
  const std::string stub = "MZ\0\0#!not this\0\0"s;
  const std::string zip = "PK\3\4dataPK\1\2PK\5\6\0\0\0\0\1\0\1\0\4\0\0\0\x08\0\0\0\0\0"s;
  expect_rewrite("pip.exe", "C:\\old", "D:\\我的 R&D",
                 stub + "#!c:\\old\\python.exe -E\n\r\n" + zip,
                 stub + "#!\"d:\\我的 R&D\\python.exe\" -E\n\r\n" + zip);
  EXPECT_EQ(plan("pip.exe", stub + "#!\"C:\\a b\\python.exe\"\n" + zip, "C:\\x", "D:\\").paths,
            std::vector<std::string>{"C:\\a b\\python.exe"});
  EXPECT_EQ(
      kind_of(plan("uv.exe", stub + zip + "C:\\old\\python.exe\x11\0\0\0UVSC"s, "C:\\old", "D:\\")),
      "binary file");
}

}  // namespace
}  // namespace paths_align::harness

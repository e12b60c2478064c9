#include "match/filter.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "match/byte_search.h"

namespace paths_align::match {
namespace {

TEST(Filter, RulesOutOrdinaryText) {
  Filter filter;
  filter.add("/home/kim/shop");
  EXPECT_FALSE(filter.passes(R"(a shop\nin /home/kim \"\u9879\u003c\" at 50%20 a/b\\c)"));
  for (const char* text : {"/shop", R"(\\SHOP)", R"(/sh\u006fp)", "/%73hop", R"(\u002fshop)"}) {
    EXPECT_TRUE(filter.passes(text)) << text;
  }
}

// A text shorter than a block never reaches the sieve, so short windows give a second opinion.
TEST(Filter, FindsTheSameHitsWithAndWithoutTheSieve) {
  const std::vector<std::string> pieces = {
      "/",    "\\", "%", "\\u00", "73", "2f",   "5C", "shop", "SHO", "p", "n", "\\n",
      "note", "a",  "é", " ",     "_",  "x.y-", "12", "work", "w0",  "4", "u", {'\0'}};
  const std::vector<std::string> paths = {"/a/shop", "/note", "/a",  "D:/x.y-12work",
                                          "/w04",    "/uuu",  "/12", "/work"};
  std::size_t hits = 0;
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Filter filter;
    for (std::size_t i = 0; i <= seed % paths.size(); ++i) {
      filter.add(paths[(seed / paths.size() + i) % paths.size()]);
    }
    std::string text;
    while (text.size() < 400 + seed) text += pieces[random() % pieces.size()];
    std::vector<std::size_t> expected;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (filter.find(text.substr(at, 16)) == 0) expected.push_back(at);
    }
    std::vector<std::size_t> found;
    for (std::size_t at = filter.find(text); at < text.size(); at = filter.find(text, at + 1)) {
      found.push_back(at);
    }
    ASSERT_EQ(found, expected) << seed;
    hits += found.size();
  }
  EXPECT_GT(hits, 1000U);
}

TEST(ByteSearch, AgreesWithAPlainLoopOnEveryCpu) {
  using Search = ByteSearch<' ', '"', '\\'>;
  for (std::uint32_t size = 0; size < 300; ++size) {
    std::mt19937 random(size);
    std::string text;
    std::vector<std::size_t> expected;
    std::uint64_t first_bits = 0;
    for (std::size_t at = 0; at < size; ++at) {
      const auto byte = static_cast<unsigned char>(random());
      text += static_cast<char>(byte);
      if (byte >= ' ' && byte != '"' && byte != '\\') continue;
      expected.push_back(at);
      if (at < 64) first_bits |= std::uint64_t{1} << at;
    }
    std::vector<std::size_t> found;
    Search::find(text, 0, [&](std::size_t at) {
      found.push_back(at);
      return false;
    });
    EXPECT_EQ(found, expected);
    EXPECT_TRUE(size < 64 || Search::portable_bits(text.data()) == first_bits);
  }
}

}  // namespace
}  // namespace paths_align::match

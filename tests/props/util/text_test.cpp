#include <gtest/gtest.h>

#include "props/util/text.hpp"

namespace growcheck::test {
namespace {

TEST(QuoteExcerpt, ReplacesUnprintableCharacters) {
  EXPECT_EQ(quote_excerpt("größe 大小"), "\"größe 大小\"");
  EXPECT_EQ(quote_excerpt("\x1b[1m\xff\u00a0."), "\"?[1m??.\"");
}

TEST(QuoteExcerpt, TruncatesAtCodePointBoundary) {
  const std::string start(59, 'a');
  EXPECT_EQ(quote_excerpt(start + "ößü"), '"' + start + "ö...\"");
}

}  // namespace
}  // namespace growcheck::test

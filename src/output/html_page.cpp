#include "output/html_page.hpp"

#include <array>
#include <charconv>

#include "base/fail.hpp"
#include "output/glyphs.hpp"

namespace tallyho::output {
namespace {

// A row sets --v to its value, and its table sets --low and --span once all rows have come. On a phone, a
// table that stacks has its last key on a line of its own.
constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="format-detection" content="telephone=no, email=no, address=no, date=no">
<link rel="icon" href="data:,">
<style>
:root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--text:#1c2330;--faint:#5d6778;--line:#e0e4ea;--ink:#2f74c9;--bar:#d7e7fb;--up:#13733a;--down:#b3261e;--fall:#fbdcd9}
@media(prefers-color-scheme:dark){:root{--page:#12151b;--card:#1b2029;--text:#e1e6ee;--faint:#98a2b3;--line:#2d3542;--ink:#62a3f0;--bar:#233d5f;--up:#6fd391;--down:#f58b84;--fall:#55272a}}
*{box-sizing:border-box}
body{max-width:76rem;margin:auto;padding:1rem;background:var(--page);color:var(--text);font:15px/1.45 system-ui,sans-serif}
h1,h2,p{margin:0;overflow-wrap:anywhere}
h1{margin-top:.5rem;font-size:1.4rem}
h2{font-size:1.05rem}
p,th,summary,code,figcaption,.faint{color:var(--faint)}
section p,th,summary,figcaption{font-size:.85rem}
main{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,22rem),1fr));gap:.8rem;margin:.8rem 0 2rem}
section{display:flex;flex-direction:column;gap:.35rem;min-width:0;padding:.8rem 1rem;border:1px solid var(--line);border-radius:8px;background:var(--card)}
.wide{grid-column:1/-1}
code{margin-top:auto;padding-top:.3rem;font:.78rem/1.4 ui-monospace,monospace;white-space:pre-wrap;overflow-wrap:anywhere;user-select:all}
.rows{overflow-x:auto}
table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}
th,td{padding:.15rem .4rem;text-align:right;vertical-align:top;white-space:nowrap}
th{border-bottom:1px solid var(--line);font-weight:600}
.k{text-align:left}
td.k{position:relative;z-index:0;unicode-bidi:isolate;white-space:pre-wrap;overflow-wrap:anywhere}
.k:last-child{width:100%;min-width:7rem}
td.k:not(:last-child) span{display:block;width:max-content;max-width:min(28rem,40vw)}
td.k:last-child::before{content:"";position:absolute;z-index:-1;top:2px;bottom:2px;border-radius:3px;background:var(--bar);left:calc((min(var(--v),0) - var(--low))/var(--span)*100%);width:calc(max(var(--v),-1*var(--v))/var(--span)*100%)}
.fell td.k:last-child::before{background:var(--fall)}
.first td{border-top:1px solid var(--line)}
.up{color:var(--up)}
.down{color:var(--down)}
figure{margin:0}
.result figure{order:-1}
svg{display:block;margin-top:.4rem;width:100%;height:8rem;border-bottom:1px solid var(--line);fill:var(--ink)}
figcaption{display:flex;justify-content:space-between;gap:1rem}
figcaption :last-child{text-align:right}
summary{cursor:pointer}
@media(max-width:36rem){
.stacks,.stacks>*{display:block}
.stacks tr{display:flex;flex-wrap:wrap;padding:.2rem 0}
.stacks tr>*{flex:1;border:0!important}
.stacks td.k{min-width:0}
.stacks .k:last-child{flex:100%}
.stacks .first,.stacks tbody{border-top:1px solid var(--line)}
}
</style>
)";

}  // namespace

void open_page(Writer& out, std::string_view title) {
  out.put(kPageHead);
  put_element(out, "title", title);
  out.put("\n</head>\n<body>\n");
}

void close_page(Writer& out) {
  out.put("</body>\n</html>\n");
  out.flush();
}

void put_element(Writer& out, std::string_view tag, std::string_view text, std::string_view attributes) {
  out.put(concat('<', tag, attributes, '>'));
  put_shown(out, text, Medium::html);
  out.put(concat("</", tag, '>'));
}

std::string css_number(double number) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 6).ptr};
}

}  // namespace tallyho::output

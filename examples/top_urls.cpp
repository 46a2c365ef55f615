// Prints the five most requested URLs of an access log, then its three busiest top-level folders.
#include <iostream>
#include <string_view>
#include <tallyho/counter.hpp>
#include <tallyho/run.hpp>

namespace {

class UrlSink : public tallyho::RowSink {
 public:
  explicit UrlSink(tallyho::Counter& folders) : folders_(folders) {}

  void row(const tallyho::Row& row) override {
    const std::string_view url = row.keys[0];
    if (++rank_ <= 5) std::cout << row.count << ' ' << url << '\n';
    folders_.add(url.substr(0, url.find_first_of("/?", 1)), row.count);
  }

 private:
  tallyho::Counter& folders_;
  uint64_t rank_ = 0;
};

}  // namespace

int main(int count, char** arguments) try {
  tallyho::Options options;
  options.memory = 16 << 20;
  tallyho::Counter folders(options);

  tallyho::Query query;
  query.keys = {"url"};
  query.order.top = tallyho::Order::kAll;
  const tallyho::InputList inputs = {{.path = count > 1 ? arguments[1] : "-"}};
  UrlSink sink(folders);
  const tallyho::Summary summary = tallyho::run(query, inputs, sink, options);

  for (const auto& [folder, hits] : folders.take_top(3)) std::cout << hits << " under " << folder << '\n';
  for (const std::string& note : summary.notes) std::cerr << note << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// A network and a model are named arrays, built in memory or mapped from a file. Saving, checksums, pickling
// and the upload to a GPU each walk that one list.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stratawalk {

/// Values that nobody changes. Copies share them, and keep alive the vector or the mapped file that they are
/// in.
template <class Value>
class SharedArray {
 public:
  using value_type = Value;

  SharedArray() = default;
  SharedArray(std::vector<Value> values) {
    auto owner = std::make_shared<const std::vector<Value>>(std::move(values));
    values_ = *owner;
    owner_ = std::move(owner);
  }
  SharedArray(std::span<const Value> values, std::shared_ptr<const void> owner)
      : values_(values), owner_(std::move(owner)) {}

  const Value* data() const { return values_.data(); }
  std::size_t size() const { return values_.size(); }
  bool empty() const { return values_.empty(); }
  const Value* begin() const { return data(); }
  const Value* end() const { return data() + size(); }
  const Value& operator[](std::size_t index) const { return values_[index]; }
  const Value& back() const { return values_.back(); }

  std::vector<Value> copy() const { return {begin(), end()}; }
  SharedArray part(std::size_t first, std::size_t count) const {
    return {values_.subspan(first, count), owner_};
  }
  /// The same memory as values of another plain type.
  template <class Other>
  SharedArray<Other> as() const {
    return {{reinterpret_cast<const Other*>(data()), values_.size_bytes() / sizeof(Other)}, owner_};
  }

  bool operator==(const SharedArray& other) const { return std::ranges::equal(values_, other.values_); }

 private:
  std::span<const Value> values_;
  std::shared_ptr<const void> owner_;
};

class Arrays {
 public:
  using Bytes = SharedArray<char>;
  using Entry = std::pair<std::string, Bytes>;

  template <class Value>
  void add(std::string name, const SharedArray<Value>& values) {
    all_.emplace_back(std::move(name), values.template as<char>());
  }
  /// Throws InputError if there is no array of that name.
  template <class Value>
  SharedArray<Value> get(std::string_view name) const {
    return bytes_of(name).as<Value>();
  }
  /// Texts are kept as two arrays, so these two copy them.
  void add_texts(const std::string& name, std::span<const std::string> texts);
  std::vector<std::string> get_texts(const std::string& name) const;
  /// In the order of adding.
  const std::vector<Entry>& all() const { return all_; }

  /// Gives `write` the image that `view` and `map` take, piece by piece. It is for this version alone.
  void save(const std::function<void(std::string_view)>& write) const;
  /// The arrays of an image, where they lie. Throws InputError unless it is whole and of this version.
  static Arrays view(const Bytes& image);
  /// The same for a file, whose pages are read only as they are used.
  static Arrays map(const std::filesystem::path& path);

 private:
  const Bytes& bytes_of(std::string_view name) const;

  std::vector<Entry> all_;
};

}  // namespace stratawalk

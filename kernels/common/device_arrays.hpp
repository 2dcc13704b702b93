// The owner of a view's arrays on an executor's device. The view names them in its `for_each_array`.
#pragma once

#include <map>

#include "stratawalk/arrays.hpp"

namespace stratawalk {

/// It must not outlive the executor.
template <class Executor>
class DeviceArrays {
 public:
  /// Makes the array that `pointer`, a member of `view`, points to. Its values are not set.
  template <class View, class Value>
  Value* make(const Executor& executor, View& view, const Value*& pointer, std::size_t size) {
    std::string name;
    view.for_each_array([&](const char* listed, const auto& member) {
      if (static_cast<const void*>(&member) == &pointer) name = listed;
    });
    Value* const values = hold(name, executor.template allocate<Value>(size));
    pointer = values;
    return values;
  }

  /// Takes all the view's arrays from the host's. A GPU gets copies, and the CPU reads them where they lie.
  template <class View>
  void share(const Executor& executor, View& view, const Arrays& arrays) {
    shared_ = arrays;
    view.for_each_array([&]<class Value>(const char* name, const Value*& pointer) {
      pointer = hold(name, executor.share(shared_.get<Value>(name)));
    });
  }

  void download(const Executor& executor, Arrays& arrays) const {
    for (const auto& [name, held] : held_)
      arrays.add(name, Arrays::Bytes(executor.download(static_cast<const char*>(held.data), held.bytes)));
  }

 private:
  struct Held {
    const void* data = nullptr;
    std::size_t bytes = 0;
    std::shared_ptr<const void> owner;
  };

  template <class Array>
  auto* hold(const std::string& name, Array array) {
    const auto owner = std::make_shared<Array>(std::move(array));
    held_[name] = {owner->data(), owner->size() * sizeof(*owner->data()), owner};
    return owner->data();
  }

  Arrays shared_;
  std::map<std::string, Held> held_;
};

}  // namespace stratawalk

// Pickling, as the image of an object's named arrays.
#pragma once

#include "binding.hpp"

namespace stratawalk::python {

template <class Object>
void def_pickle(nb::class_<Object>& type, Arrays (*to_arrays)(const Object&),
                Object (*from_arrays)(const Arrays&)) {
  type.def("__getstate__", [to_arrays](const Object& self) {
    std::string image;
    to_arrays(self).save([&](std::string_view piece) { image += piece; });
    return nb::bytes(image.data(), image.size());
  });
  type.def("__setstate__", [from_arrays](Object& self, const nb::bytes& image) {
    new (&self) Object(from_arrays(Arrays::view(std::vector(image.c_str(), image.c_str() + image.size()))));
  });
}

}  // namespace stratawalk::python

// Networks and models that are saved and mapped again.
#include "stratawalk/arrays.hpp"

#include <gmock/gmock.h>

#include "host/local/canary.hpp"
#include "host/local/planner.hpp"
#include "tests/local/reference.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class SavedArrays : public testing::Test {
 protected:
  static std::string image_of(const Arrays& arrays) {
    std::string image;
    arrays.save([&](std::string_view piece) { image += piece; });
    return image;
  }

  Arrays mapped(const std::string& image) { return Arrays::map(space.write(std::to_string(++files), image)); }

  Workspace space;
  int files = 0;
  CheckCase sample{300, 1};
};

TEST_F(SavedArrays, GiveBackTheNetworkWithoutCopyingIt) {
  const Arrays arrays = mapped(image_of(arrays_of(sample.network)));
  const Network network = network_of(arrays);
  EXPECT_EQ(network, sample.network);
  EXPECT_EQ(network.arc_target.data(), arrays.get<NodeId>("arc_target").data());
}

TEST_F(SavedArrays, StandInForBuildingTheModel) {
  const ModelOptions options{0.9, EdgeWeighting::overlap, {}};
  const WeightedNetwork weighted(sample.network, options);
  // These settings alone would build another model, so the answers can only come from the saved one.
  ModelSettings settings = WeightedNetwork(sample.network, {0, EdgeWeighting::overlap, {}}).settings();
  settings.built = mapped(image_of(make_cpu_engine(sample.network, weighted.settings(), 2)->tables()));
  const EngineMaker make = [&](const Network& network, const ModelSettings&) {
    return make_cpu_engine(network, settings, 2);
  };
  LocalOptions search;
  search.cascades = 2;
  expect_all_passed(compare_with_cpu(make, sample.network, options, search, sample.sets, on_cpu()));
}

TEST_F(SavedArrays, AreRefusedUnlessWholeAndOfThisVersion) {
  const std::string image = image_of(arrays_of(sample.network));
  const auto expect_refusal = [&](const std::string& damaged, const char* cause) {
    EXPECT_THAT([&] { network_of(mapped(damaged)); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_refusal(image.substr(0, image.size() / 2), "cut short");
  expect_refusal("A\tB\n", "not arrays");
  expect_refusal(std::string(image).replace(image.find(version()), 1, "9"), "one version");
  expect_refusal(image_of({}), "no node_names");
}

}  // namespace
}  // namespace stratawalk::test

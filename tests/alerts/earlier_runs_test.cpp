// What is told across restarts.
#include "src/alerts/earlier_runs.hpp"

#include <gtest/gtest.h>

namespace warpminer {
namespace {

class Restarts : public testing::Test {
 protected:
  // Each letter is a card's UUID, and its place gives its address. Returns the events' names.
  std::string run(std::string_view cards, std::optional<std::string> failure = "", double mining_seconds = 0) {
    Inventory inventory{.filter = filter};
    for (const char uuid : cards) {
      inventory.cards.push_back(
          {.name = {uuid}, .pci_address = std::to_string(inventory.cards.size()), .uuid = {uuid}});
    }
    EarlierRuns runs(AlertTimes(), saved);
    events = runs.begin(inventory, now);
    if (is_heard) runs.note_heard();
    now += 30 + mining_seconds;
    if (const auto event = runs.note_mining(mining_seconds, now)) events.push_back(*event);
    if (const auto event = failure ? runs.end(*failure, now) : std::nullopt) events.push_back(*event);
    if (!is_heard) runs.note_unheard();
    saved = Json::parse(runs.saved().dump());

    std::string names;
    for (const Event& event : events) names += (names.empty() ? "" : " ") + std::string(name_of(event.kind));
    return names;
  }

  Json saved;
  std::string filter;
  double now = 1.7e9;
  bool is_heard = true;
  std::vector<Event> events;
};

TEST_F(Restarts, ACardThatIsGoneIsToldOnceThoughTheAddressesShift) {
  EXPECT_EQ(run("ABC"), "");
  EXPECT_EQ(run("BC"), "card-missing");
  EXPECT_TRUE(events[0].message.starts_with("The A that was at 0 is missing"));
  EXPECT_EQ(run("BC"), "");
  EXPECT_EQ(run("ABC"), "recovered");
  EXPECT_EQ(run("ABC"), "");
}

TEST_F(Restarts, ACardThatIsGoneIsToldAgainUntilSomeoneHears) {
  run("AB");
  is_heard = false;
  EXPECT_EQ(run("B"), "card-missing");
  is_heard = true;
  EXPECT_EQ(run("B"), "card-missing");
  EXPECT_EQ(run("B"), "");
}

TEST_F(Restarts, ACardThatIsReplacedAddedOrHiddenIsNotMissing) {
  run("AB");
  EXPECT_EQ(run("XB"), "");
  EXPECT_EQ(run("XBY"), "");
  filter = "1";
  EXPECT_EQ(run("B"), "");
  EXPECT_EQ(run(""), "card-missing");
  EXPECT_EQ(run("Z"), "recovered");
}

TEST_F(Restarts, AFailureThatRepeatsIsToldOnceADay) {
  EXPECT_EQ(run("A", "no driver"), "ended");
  for (int i = 1; i < 2880; i++) ASSERT_EQ(run("A", "no driver"), "");
  EXPECT_EQ(run("A", "no driver"), "ended");
  EXPECT_EQ(events[0].held_back, 2879U);

  int told = 0;
  for (int i = 0; i < 100; i++) told += int(!run("A", std::to_string(i)).empty());
  EXPECT_EQ(told, 2);
  EXPECT_EQ(run("A", "", 60), "recovered");
  EXPECT_EQ(events[0].held_back, 98U);
  EXPECT_EQ(run("A", "", 600), "");
}

TEST_F(Restarts, AMinerThatFailsEveryFewMinutesSoonStopsRecovering) {
  size_t told = 0;
  for (int i = 0; i < 200; i++) {
    run("A", "it hung", 300);
    told += events.size();
  }
  EXPECT_EQ(told, 9U);
}

TEST_F(Restarts, AFailureThatNobodyHeardIsToldAgain) {
  is_heard = false;
  for (int i = 0; i < 10; i++) EXPECT_EQ(run("A", "no network"), "ended");
}

TEST_F(Restarts, ARunThatNeverEndedIsToldByTheNext) {
  EXPECT_EQ(run("A", std::nullopt), "");
  EXPECT_EQ(run("A", "", 60), "ended recovered");
  EXPECT_EQ(run("A", "", 60), "");
}

TEST_F(Restarts, AFileOfAnotherFormIsANewOne) {
  for (const char* text : {"[1]", R"({"cards": 3, "running": "x", "flaps": -9, "told_ends": [], "missing": {}})"}) {
    saved = Json::parse(text);
    EXPECT_EQ(run("A", "", 600), "");
  }
}

}  // namespace
}  // namespace warpminer

// The log's lines on one card's datasets.
#pragma once

#include "algos/algorithm.hpp"
#include "src/channel/messages.hpp"
#include "src/rig/devices.hpp"

namespace warpminer {

// "the dataset of kawpow epoch 625"
std::string dataset_name(const Algorithm& algorithm, u64 epoch);

class DatasetLog {
 public:
  explicit DatasetLog(const Device& device) : label_(device.label), full_label_(device.label_and_address()) {}

  // Each of these says nothing if it has said the same lately.
  void progress(const Algorithm& algorithm, u64 epoch, double part, double now);
  void too_large(const std::string& shortage, const Algorithm& algorithm, u64 epoch);

  void built(const Algorithm& algorithm, const message::Prepared& news, bool is_first, bool wants_second_table);
  void mended(u64 items) const;
  void spoiled() const;

 private:
  std::string label_;
  std::string full_label_;
  double next_progress_ = 0;
  std::string too_large_;  // the algorithm, and the dataset's size
  bool told_of_pauses_ = false;
};

}  // namespace warpminer

// The stages' kernels, made ready for one card.
#pragma once

#include "algos/stages/kernels.hpp"

namespace warpminer::stages {

class LoadedStage {
 public:
  // Throws CudaError if the card has too little shared memory.
  LoadedStage(const Card& card, const StageKernel& kernel);

  // Of the header, or of the job's buffers if that is empty.
  void launch(ByteView header, StageJob job, cudaStream_t stream) const;

 private:
  StageKernel kernel_;
  u32 shared_bytes_;
  u32 blocks_;
  Bytes buffer_form_;
};

// On the current device.
class StageLauncher {
 public:
  explicit StageLauncher(const Card& card);

  // Loads the stage when it is first asked for.
  const LoadedStage& loaded(Stage stage);

  void launch(Call call, ByteView header, StageJob job, cudaStream_t stream);

 private:
  Card card_;
  std::array<std::optional<LoadedStage>, stage_count> stages_;
  DeviceArray<tiger::HostTables> tiger_boxes_;
};

}  // namespace warpminer::stages

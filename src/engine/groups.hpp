// A run's groups, each a rig and its task. They are turned together, and shown and steered as one miner.
#pragma once

#include "src/engine/group_plan.hpp"
#include "src/engine/joined_status.hpp"
#include "src/rig/rig.hpp"
#include "src/rig/task.hpp"

namespace warpminer {

// It may start threads.
using TaskFactory = std::function<std::unique_ptr<Task>(Rig&, const Settings&)>;

class Groups {
 public:
  // `devices` were selected from `gpus`. Throws as plan_groups() and `make_task`.
  Groups(Platform platform, std::vector<Device> devices, std::vector<GpuInfo> gpus, TaskFactory make_task,
         const Settings& settings);

  // Devices move between the groups, and a group lives on in the one that has its pools. If it throws, nothing has
  // changed.
  void apply(const Settings& settings, const std::vector<Device>& devices);

  // One that has lost its pools to a reload is kept, without members, for its last shares and its counts.
  [[nodiscard]] std::vector<Rig*> rigs() const;

  void turn(std::vector<int> also);

  // A status ends the run: one group has reached its limit, or none can mine.
  std::optional<ExitStatus> step(double now);
  void finish();

  [[nodiscard]] Status status(double now) const;

  // As MinerControl's.
  bool set_paused(std::optional<size_t> device, bool paused);
  bool switch_pool(std::optional<size_t> pool);

 private:
  struct Group {
    Group(const Platform& platform, const std::vector<Device>& devices) : rig(platform, devices) {}

    Rig rig;
    std::unique_ptr<Task> task;
    GroupPlan plan;
    size_t id = 0;
    bool has_ended = false;
  };

  void add_group(const GroupPlan& plan);
  void retry_ended_groups();
  void take_card_settings(const std::vector<Device>& devices);
  void order_as(const std::vector<GroupPlan>& plans);
  void seat_devices();
  void announce(const Grouping& grouping) const;
  [[nodiscard]] std::vector<Seat> seats() const;

  const Platform platform_;
  std::vector<Device> devices_;
  const std::vector<GpuInfo> gpus_;
  const TaskFactory make_task_;
  std::vector<std::unique_ptr<Group>> groups_;  // the live ones first, in the order of their plans
  size_t live_ = 0;
  bool has_unmatched_list_ = false;
};

}  // namespace warpminer

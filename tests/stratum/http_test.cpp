#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "stratum/fields.hpp"
#include "stratum/getwork/getwork_job.hpp"
#include "stratum/solo/block_template.hpp"
#include "stratum/solo/payout_script.hpp"
#include "tests/stratum/talk.hpp"

namespace warpminer {
namespace {

const std::string script = "0014a2ef8beb0211106ce32d78e90503423132d9c88b";
const std::string commitment = "6a24aa21a9edb2dce214af8a44188430af4e68192143212c56adb70b027111a743c9e78da825";

// litecoind accepted the block that was built from this template. The transaction's data is a stand-in.
Json litecoin_template() {
  const Json transaction = Json::object({{"txid", "b5c5c27d59695c5e09b96627397ab01ce657427e54965b5794aafec5deb05385"},
                                         {"hash", "fa3c6def7a7bce08bdbdd94a289d100e53024563ee6a5b37334c7e765328ec30"},
                                         {"data", "abcdef"}});
  return Json::object({{"version", 536870912},
                       {"height", 129},
                       {"curtime", 1798218422},
                       {"bits", "207fffff"},
                       {"target", "7fffff" + std::string(58, '0')},
                       {"coinbasevalue", 5000010000},
                       {"previousblockhash", "dcffc5d61cbb09f27258375aa058791d1280ba3b060a6c42741266e3231389d1"},
                       {"transactions", Json::array({transaction})},
                       {"rules", Json::array({"csv", "!segwit"})},
                       {"default_witness_commitment", commitment}});
}

TemplateJob job_from(const Json& result) {
  return read_template(result, *find_algorithm("scrypt"), *from_hex(script), {{}, 4});
}

TEST(Template, GivesTheBlockThatANodeAccepted) {
  const auto job = std::make_shared<TemplateJob>(job_from(litecoin_template().set("mweb", "77")));
  const std::string block_header =
      "00000020d1891323e3661274426c0a063bba80121d7958a05a375872f209bb1cd6c5ffdc"
      "dc0b5dd499615732f84b32ee9d02ccf43cdf27a1c84580db0a4fc9a12f8db951b6a22e6bffff7f2003000000";
  const std::string inputs_and_outputs = fmt::format(
      "01{:064}ffffffff080281000401000000ffffffff021019062a0100000016{}000000000000000026{}", 0, script, commitment);
  EXPECT_EQ(to_hex(job->block(1, 3)),
            fmt::format("{}02010000000001{}0120{:064}00000000abcdef0177", block_header, inputs_and_outputs, 0));
  const Share share = share_of(job, 1, 3);
  EXPECT_EQ(to_hex(share.digest), "bc6f12041d925ba9973c8a2fff38d4149b4abf1fda87aadd14a989f33e3ae602");
  EXPECT_TRUE(share.is_block());
}

TEST(Template, ABlockHasAWitnessOnlyOnceSegwitIsActive) {
  const TemplateJob job = job_from(litecoin_template().set("rules", Json::array({"csv"})));
  EXPECT_EQ(to_hex(job.block(0, 0)).substr(160), "02" + to_hex(job.coinbase(Bytes(4))) + "abcdef");
}

TEST(Template, HeightsTakeTheirShortestForm) {
  for (const auto& [height, push] : std::vector<std::pair<int, std::string>>{
           {1, "51"}, {16, "60"}, {17, "0111"}, {127, "017f"}, {128, "028000"}, {32768, "03008000"}}) {
    EXPECT_EQ(to_hex(job_from(litecoin_template().set("height", height)).coinbase_head).substr(84), push + "04");
  }
}

TEST(Template, ARewardKeepsAllItsBits) {
  const TemplateJob job = job_from(litecoin_template().set("coinbasevalue", (u64{1} << 62) + 1));
  EXPECT_EQ(to_hex(job.coinbase_tail).substr(10, 16), "0100000000000040");
}

TEST(Template, BranchesGiveTheRootOfTheWholeTree) {
  EXPECT_TRUE(rc::check([] {
    const auto count = *rc::gen::weightedOneOf<size_t>(
        {{9, rc::gen::inRange<size_t>(0, 40)}, {1, rc::gen::inRange<size_t>(251, 254)}});
    std::vector<Hash256> level(1);
    Json transactions = Json::array();
    while (level.size() <= count) {
      Hash256 id = level.emplace_back(single_sha256(level.back()));
      std::ranges::reverse(id);
      transactions.push(Json::object({{"hash", to_hex(id)}, {"data", "00"}}));
    }
    const TemplateJob job = job_from(litecoin_template().set("transactions", transactions));
    level[0] = double_sha256(job.coinbase(Bytes(4)));
    while (level.size() > 1) {
      std::vector<Hash256> above;
      for (size_t i = 0; i < level.size(); i += 2) {
        above.push_back(bitcoin_merkle_step(level[i], level[std::min(i + 1, level.size() - 1)]));
      }
      level = above;
    }
    const std::string block = to_hex(job.block(0, 0));
    RC_ASSERT(block.substr(72, 64) == to_hex(level[0]));
    const std::string size = fmt::format("{:02x}", count + 1);
    RC_ASSERT(block.substr(160).starts_with(count < 252 ? size + "01" : "fd" + size + "0001"));
  }));
}

TEST(Template, WhatCannotBeBuiltIsRefused) {
  EXPECT_THROW(job_from(litecoin_template().set("rules", Json::array({"!signet"}))), UnsupportedTemplate);
  EXPECT_THROW(job_from(litecoin_template().set("payee", "someone")), UnsupportedTemplate);
  EXPECT_NO_THROW(job_from(litecoin_template().set("masternode", Json::array()).set("rules", Json::array({"!mweb"}))));
  EXPECT_THROW(job_from(litecoin_template().set("coinbaseaux", Json::object({{"a", std::string(190, '0')}}))),
               Malformed);
  const Json whole = litecoin_template();
  for (const auto& [key, value] : whole.members()) {
    if (key == "rules") continue;
    EXPECT_THROW(job_from(litecoin_template().set(key, "0x")), Malformed) << key;
  }
}

TEST(Payout, OnlyAScriptThatIsSureToPayIsUsed) {
  const auto script_of = [](std::string_view address, std::string_view validation) {
    return to_hex(payout_script(address, Json::parse(validation)));
  };
  const char* key = R"({"isvalid":true,"isscript":false})";
  EXPECT_EQ(script_of("any", R"({"isvalid":true,"scriptPubKey":"51"})"), "51");
  EXPECT_EQ(script_of("mtYdqZtYX49NpK39DFxwubieUKoeqYF31D", key), "76a9148eeb0f6de423f9c9920b102b64b3f135e649d01888ac");
  EXPECT_EQ(script_of("Qf96hwvWqcqn9ev8zMjuzjND6dpy2qi88R", R"({"isvalid":true,"isscript":true})"),
            "a914cb54aa88ddd4733cb9cd3c11018ac80ba40a403b87");
  EXPECT_THROW(script_of("Qf96hwvWqcqn9ev8zMjuzjND6dpy2qi88R", R"({"isvalid":true})"), std::invalid_argument);
  EXPECT_THROW(script_of("mtYdqZtYX49NpK39DFxwubieUKoeqYF31E", key), std::invalid_argument);
  EXPECT_THROW(script_of("mtYdqZtYX49NpK39DFxwubieUKoeqYF31D", R"({"isvalid":false})"), std::invalid_argument);
  EXPECT_THROW(script_of("mweb", R"({"isvalid":true,"scriptPubKey":""})"), std::invalid_argument);
}

TEST(Payout, TheScriptMustHoldTheAddressesHash) {
  // Bitcoin's first address, one with Zcash's version of two bytes, and the examples of BIP 173 and 350.
  for (const auto& [address, own] : std::vector<std::pair<std::string, std::string>>{
           {"1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", "76a91462e907b15cbf27d5425399ebf6f0fb50ebb88f1888ac"},
           {"t1Hsc1LR8yKnbbe3twRp88p6vFfC5t7DLbs", "76a914000000000000000000000000000000000000000088ac"},
           {"BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4", "0014751e76e8199196d454941c45d1b3a323f1433bd6"},
           {"bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0",
            "512079be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"}}) {
    Json validation = Json::object({{"isvalid", true}, {"scriptPubKey", own}});
    EXPECT_EQ(to_hex(payout_script(address, validation)), own);
    EXPECT_THROW(payout_script(address, validation.set("scriptPubKey", script)), std::invalid_argument) << address;
  }
}

// The share is the first that cpuminer-neoscrypt finds in this item.
TEST(Getwork, NeoscryptsShortFormIsTheHeaderItself) {
  Bytes bytes = *from_hex(
      "0000002022cf0840dae30da062a6d02811cb230f8eacccd46346b0f9830d9970ff8d3459"
      "f904545866a7cfae9aee5dc8f94f260945c2070ce625a5f36bca35db74ebb947bfa22e6bffff7f2007040000");
  const std::string plain = to_hex(bytes);
  swap_words(bytes);
  for (const std::string& data : {plain, fmt::format("{}00000080{:080}80020000", to_hex(bytes), 0)}) {
    const Json item = Json::object({{"data", data}, {"target", std::string(56, '0') + "f8ff0700"}});
    const auto job =
        std::make_shared<GetworkJob>(read_getwork(item, *find_algorithm("neoscrypt"), HeaderForm::bitcoin, 60, 0));
    EXPECT_EQ(job->first_roll, 0x6b2ea2bfU);
    EXPECT_EQ(job->network_target, Target::from_nbits(0x207fffff));
    EXPECT_EQ(to_hex(share_of(job, job->first_roll, 0x407).digest),
              "dd4775ec6a5adc2b3abccc8cacdc4d3174b452a4f9acbce5d728eb518f7f0300");
    EXPECT_EQ(job->solution(job->first_roll, 0x407), data);
  }
}

TEST(Getwork, AnItemGoesBackAsItCameWithTheNonceInIt) {
  const std::string head =
      "200000004008cf22a00de3da28d0a6620f23cb11d4ccac8ef9b0466370990d8359348dff"
      "585404f9aecfa766c85dee9a09264ff90c07c245f3a525e6db35ca6b47b9eb74";
  for (const std::string& padding : {fmt::format("00000080{:080}80020000", 0), std::string()}) {
    const Json item = Json::object(
        {{"data", head + "6b2ea2bf207fffff00000000" + padding}, {"target", std::string(56, '0') + "ff7f0000"}});
    const auto job =
        std::make_shared<GetworkJob>(read_getwork(item, *find_algorithm("lyra2v2"), HeaderForm::bitcoin, 60, 0));
    EXPECT_EQ(job->target.top_word(), 0x00007fffU);
    EXPECT_EQ(to_hex(share_of(job, job->first_roll, 0x661).digest),
              "760eaf033f71818bf3d3e60370204f13b9fbf948fa805c263484d5a981120000");
    EXPECT_EQ(job->solution(job->first_roll, 0x661), head + "6b2ea2bf207fffff00000661" + padding);
    EXPECT_EQ(job->solution(job->end_roll - 1, 0), head + "6b2ea2fb207fffff00000000" + padding);
    EXPECT_THROW(read_getwork(item, *find_algorithm("m7"), HeaderForm::cryptonite, 0, 0), Malformed);
  }
}

TEST(Getwork, M7IsNotSwappedAndGetsItsOwnHalfOfTheNonce) {
  const std::string head =
      "8cabd2eb74ff58ddd40a4aad28c95f94c6861839692cc67aa63725564fcd936b"
      "d41f34b437d27f5e5c7cc0a1052b87342aa449f86b8c30f8d229725077372608"
      "2e1b07b3c9104587cd7ad9652dfcbc4920844603d05800b01b02fbf1e0fde8bb1f358e5700000000e6e11b0000000000";
  const Json item = Json::object({{"data", head + "00000000000000000100"}, {"target", std::string(64, 'f')}});
  const auto job =
      std::make_shared<GetworkJob>(read_getwork(item, *find_algorithm("m7"), HeaderForm::cryptonite, 0, 0x62ba89fe));
  EXPECT_EQ(job->solution(1, 0x6d7b), head + "ff89ba627b6d00000100");
  EXPECT_EQ(to_hex(share_of(job, 1, 0x6d7b).digest),
            "449cb648dc0aca82620bafb40d668586b25a4f607a74fb58df78441477aa0000");
}

}  // namespace
}  // namespace warpminer

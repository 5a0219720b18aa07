// launch.js PORT HASHES starts Iron Fish's own pool on loopback, over a made-up node, with shares of so many hashes.
// It prints "ready ADDRESS", with a valid login, and then "share" for each that it credits.

// These serve payouts and peers, and are not built.
for (const name of ['sqlite3', 'node-datachannel']) require.cache[require.resolve(name)] = { exports: {}, loaded: true };

const { MiningPool, createRootLogger } = require('@ironfish/sdk');
const { StratumTcpAdapter } = require('@ironfish/sdk/build/src/mining/stratum/adapters');
const { generateKey } = require('@ironfish/rust-nodejs');

const [port, hashes] = process.argv.slice(2);
const settings = {
  poolName: 'loopback', poolDifficulty: '131072', poolXnSize: 2, poolSupportedVersions: [1, 2, 3], poolBanning: true,
};
const target = '00'.repeat(6) + 'ff'.repeat(26);
const header = {
  sequence: 1900000, previousBlockHash: '11'.repeat(32), noteCommitment: '22'.repeat(32),
  transactionCommitment: '33'.repeat(32), target, randomness: '00'.repeat(8), timestamp: Date.now(),
  graffiti: '00'.repeat(32),
};
const consensus = { enableFishHash: 1, checkpoints: [] };
const rpc = {
  onClose: { on() {}, off() {} },
  tryConnect: async () => true,
  chain: {
    getNetworkInfo: async () => ({ content: { networkId: 2 } }),
    getConsensusParameters: async () => ({ content: consensus }),
  },
  miner: {
    blockTemplateStream: () => ({
      async *contentStream() {
        yield { header, transactions: [], previousBlockInfo: { target, timestamp: Date.now() } };
      },
    }),
  },
};
const ledger = { submitShare: async () => console.log('share') };
const shares = new Proxy(ledger, { get: (known, name) => known[name] ?? (async () => []) });

const logger = createRootLogger();
const pool = new MiningPool({ rpc, shares, logger, config: { get: (name) => settings[name] } });
// The pool raises any difficulty to 131072, which is too much for a CPU.
pool.target = Buffer.from(((2n ** 256n - 1n) / BigInt(hashes)).toString(16).padStart(64, '0'), 'hex');
// Its new job every 10 s would now and then make a share stale by chance.
pool.recalculateTarget = () => {};
pool.stratum.mount(new StratumTcpAdapter({ logger, host: '127.0.0.1', port: Number(port) }));
pool.start().then(() => console.log('ready', generateKey().publicAddress));

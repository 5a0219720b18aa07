// Runs foundation-stratum on loopback, with one port for each algorithm.
//
//   node launch.js '{"vectors": FOLDER, "node": {...}, "address": ..., "ports": [{"algorithm", "port", "hashes"}]}'
//
// `hashes` is what a share should take. It prints a line of JSON for each port that starts and for each share.
"use strict";
const crypto = require("crypto");
const net = require("net");

// The pool has no setting for this, and would listen on every interface.
const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, done) {
  return listen.call(this, port, "127.0.0.1", done);
};

const stratum = require("foundation-stratum");
const multi = require("multi-hashing");
const x11 = require("@dashevo/x11-hash-js");

const builtIn = (name) => stratum.algorithms[name].hash({});
const repeated = (name, times) => (data) =>
  times === 0 ? data : crypto.createHash(name).update(repeated(name, times - 1)(data)).digest();

// For each of our names: the hash, the difficulty's scale, and the coinbase's hash if it is not double SHA-256.
const algorithms = {
  allium: [builtIn("allium"), stratum.algorithms.allium.multiplier],
  blake: [builtIn("blake"), 1],
  blakecoin: [multi.blake, 1, repeated("sha256", 1)],
  bmw512: [(header) => Buffer.from(x11.bmw([...header], 1, 1)).subarray(0, 32), 256],
  keccak: [builtIn("keccak"), 128, repeated("sha256", 1)],
  keccakc: [builtIn("keccak"), stratum.algorithms.keccak.multiplier],
  lyra2: [multi.lyra2re, 128],
  lyra2v2: [multi.lyra2rev2, 256],
  lyra2v3: [multi.lyra2rev3, 256],
  lyra2z: [multi.lyra2z, 256],
  neoscrypt: [(header) => multi.neoscrypt(header, 0), 65536],
  scrypt: [builtIn("scrypt"), stratum.algorithms.scrypt.multiplier],
  sha256d: [builtIn("sha256d"), stratum.algorithms.sha256d.multiplier],
  sha3d: [repeated("sha3-256", 2), 1, repeated("sha3-256", 2)],
  sha3t: [repeated("sha3-256", 3), 1],
};
for (const chain of ["c11", "groestl", "nist5", "quark", "qubit", "skein", "x11", "x13", "x15", "x16r", "x16rt", "x16rv2"]) {
  algorithms[chain] = [builtIn(chain), stratum.algorithms[chain].multiplier];
}
algorithms.groestl.push(repeated("sha256", 1));

const options = JSON.parse(process.argv[2]);
const report = (event) => console.log(JSON.stringify(event));

function register(name, hash, multiplier) {
  stratum.algorithms[name] = { multiplier, diff: stratum.algorithms.sha256d.diff, hash: () => (data) => hash(data) };
  return name;
}

// A compiler can make the native hashes wrong without a word.
function checkHash(algorithm, hash) {
  for (const { input, digest } of require(`${options.vectors}/${algorithm}.json`).vectors) {
    if (hash(Buffer.from(input, "hex")).toString("hex") !== digest) throw new Error(`the pool's ${algorithm} is wrong`);
  }
}

function settingsFor(port, difficulty, hashNames) {
  const fixed = { initial: difficulty, minimum: difficulty, maximum: difficulty };
  return {
    name: "test",
    coins: ["LTC"],
    p2p: { enabled: false },
    banning: { time: 600, invalidPercent: 100, checkThreshold: 1e9, purgeInterval: 300 },
    ports: [{ port, enabled: true, difficulty: { ...fixed, targetTime: 15, retargetTime: 9000, variance: 0.3 } }],
    settings: { blockRefreshInterval: 2000, connectionTimeout: 600, jobRebroadcastTimeout: 5, tcpProxyProtocol: false },
    primary: {
      address: options.address,
      recipients: [],
      daemons: [options.node],
      coin: { name: "Litecoin", version: 1, segwit: true, mweb: true, rewards: {}, mainnet: {}, testnet: {}, algorithms: hashNames },
    },
  };
}

function start({ algorithm, port, hashes }) {
  const [hash, scale, coinbaseHash = repeated("sha256", 2)] = algorithms[algorithm];
  checkHash(algorithm, hash);
  const settings = settingsFor(port, (hashes * scale) / 2 ** 32, {
    mining: register(`our-${algorithm}`, hash, scale),
    block: "sha256d",
    coinbase: register(`our-${algorithm}-coinbase`, coinbaseHash, 1),
  });
  const authorize = (ip, _, user, __, password, done) => done({ error: null, authorized: user !== "nobody" });
  const pool = stratum.create(settings, {}, authorize, () => {});

  // On regtest half of all hashes are blocks, and the pool takes any block without looking at its difficulty.
  const setupJobManager = pool.setupJobManager;
  pool.setupJobManager = () => {
    setupJobManager();
    const processTemplate = pool.manager.processTemplate;
    const target = "0".repeat(16) + "f".repeat(48);
    pool.manager.processTemplate = (template, force) => processTemplate(Object.assign(template, { target }), force);
  };

  pool.on("log", (level, text) => level === "error" && console.error(text));
  pool.on("started", () => report({ started: algorithm, scale }));
  pool.on("share", (share, type) =>
    report({ algorithm, type, user: share.addrPrimary, error: share.error, header: share.hex?.slice(0, 160), digest: share.header?.toString("hex") }),
  );
  pool.setupPool();
}

options.ports.forEach(start);

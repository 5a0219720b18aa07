// node attach.js CLIENT PORT: attaches a bundle through a third-party client, then interrupts an endless attach.
'use strict';
const assert = require('assert');
const { promisify } = require('util');
const { trits } = require('@iota/converter');
const { composeAPI } = require('@iota/core');
const Curl = require('@iota/curl').default;
const { asTransactionObject } = require('@iota/transaction-converter');
const isBundle = require('@iota/bundle-validator').default;
const IOTA = require('iota.lib.js');

const [clientName, port] = process.argv.slice(2);
const provider = `http://127.0.0.1:${port}`;
const core = composeAPI({ provider });
const legacy = new IOTA({ provider });
const client = {
  '@iota/core': { attach: core.attachToTangle, interrupt: core.interruptAttachingToTangle },
  'iota.lib.js': {
    attach: promisify(legacy.api.attachToTangle.bind(legacy.api)),
    interrupt: promisify(legacy.api.interruptAttachingToTangle.bind(legacy.api)),
  },
}[clientName];

const trunk = 'T'.repeat(81);
const branch = 'R'.repeat(81);

function weightOf(trytes) {
  const curl = new Curl();
  const hash = new Int8Array(243);
  curl.absorb(trits(trytes), 0, 3 * trytes.length);
  curl.squeeze(hash, 0, hash.length);
  return hash.reverse().findIndex((trit) => trit !== 0);
}

async function attaches(prepared) {
  const weight = 9;
  const before = Date.now();
  const attached = await client.attach(trunk, branch, weight, prepared);
  const bundle = attached.map((trytes) => asTransactionObject(trytes));
  assert.deepStrictEqual(bundle.map((transaction) => transaction.currentIndex), [0, 1, 2]);
  assert(isBundle(bundle) && legacy.utils.isBundle(bundle));

  bundle.forEach((transaction, i) => {
    const next = bundle[i + 1];
    assert(weightOf(attached[i]) >= weight);
    assert.strictEqual(transaction.trunkTransaction, next ? next.hash : trunk);
    assert.strictEqual(transaction.branchTransaction, next ? trunk : branch);
    assert(transaction.attachmentTimestamp >= before && transaction.attachmentTimestamp <= Date.now());
    assert.strictEqual(transaction.attachmentTimestampLowerBound, 0);
    assert.strictEqual(transaction.attachmentTimestampUpperBound, (3 ** 27 - 1) / 2);
  });
}

async function interrupts(prepared) {
  // An interrupt that overtakes the attach stops nothing, so they are sent until one has.
  const timer = setInterval(() => client.interrupt(), 100);
  const attached = await client.attach(trunk, branch, 81, prepared).finally(() => clearInterval(timer));
  assert.deepStrictEqual(attached, []);
}

async function main() {
  const message = 'WARPMINER'.repeat(600); // fills three transactions
  const prepared = await core.prepareTransfers('9'.repeat(81), [{ address: 'A'.repeat(81), value: 0, message }]);
  await attaches(prepared);
  await interrupts(prepared);
  console.log('attached and interrupted');
}

main();

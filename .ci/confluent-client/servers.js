// A `refinery up` in a folder of its own, and the clients that talk to it.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import confluent from '@confluentinc/schemaregistry';
import kafkajs from 'kafkajs';
import lz4 from 'lz4js';

// Flows write batches in LZ4, for which KafkaJS brings no codec.
kafkajs.CompressionCodecs[kafkajs.CompressionTypes.LZ4] = () => ({
  decompress: async (bytes) => Buffer.from(lz4.decompress(bytes)),
});

const launcher = fileURLToPath(new URL('../../refinery', import.meta.url));
const port = Number(process.env.FIRST_PORT ?? 18180);
const folder = mkdtempSync(join(tmpdir(), 'refinery-confluent-'));
const kafka = new kafkajs.Kafka({
  brokers: [`localhost:${port + 1}`],
  logLevel: kafkajs.logLevel.NOTHING,
});
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
let up;

export const registry = () =>
  new confluent.SchemaRegistryClient({ baseURLs: [`http://localhost:${port + 2}`] });

export async function start() {
  const ports = ['--port', port, '--kafka-port', port + 1, '--registry-port', port + 2];
  up = spawn(launcher, ['up', '--data', join(folder, 'data'), ...ports.map(String)]);
  let said = '';
  await new Promise((resolve, reject) => {
    for (const stream of [up.stdout, up.stderr]) {
      stream.on('data', (text) => /\bready\b/.test((said += text)) && resolve());
    }
    up.on('exit', () => reject(new Error(`refinery up ended:\n${said}`)));
  });
  await producer.connect();
}

export async function stop() {
  await producer.disconnect();
  if (up?.exitCode === null && up.kill()) await once(up, 'exit');
  rmSync(folder, { recursive: true, force: true });
}

export function refinery(...words) {
  return new Promise((resolve) =>
    execFile(launcher, [...words, '--server', `http://localhost:${port}`], (error, out, notes) =>
      resolve({ status: error?.code ?? 0, out, said: out + notes }),
    ),
  );
}

/** The path of a file that holds the flow. */
export function written(flow) {
  const file = join(folder, `${flow.name}.yaml`);
  writeFileSync(file, JSON.stringify(flow, null, 2));
  return file;
}

export const publish = (flow) => refinery('publish', written(flow));

export async function accepted(definition) {
  const { status, said } = await publish(definition);
  assert.equal(status, 0, said);
  return said;
}

/** The first open reject of a flow. */
export async function firstReject(name) {
  const listed = async () => (await refinery('rejects', name, '--json')).out;
  return JSON.parse((await eventually('a reject', listed)).split('\n')[0]);
}

/** Asking for a topic creates it, but KafkaJS gives up if that takes a moment. */
const onceCreated = (topic, call) =>
  eventually(`the topic ${topic}`, () =>
    call().then(
      () => true,
      (error) => (error.type === 'UNKNOWN_TOPIC_OR_PARTITION' ? false : Promise.reject(error)),
    ),
  );

export const send = (topic, ...messages) =>
  onceCreated(topic, () => producer.send({ topic, messages }));

export async function eventually(what, look) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await pause(100)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`waited a minute for ${what}`);
}

/** The first committed records of a topic. */
export async function read(topic, count) {
  const consumer = kafka.consumer({ groupId: randomUUID(), maxWaitTimeInMs: 100 });
  const messages = [];
  let crash;
  consumer.on(consumer.events.CRASH, ({ payload }) => (crash = payload.restart ? crash : payload));
  try {
    await onceCreated(topic, () => consumer.subscribe({ topic, fromBeginning: true }));
    await consumer.run({ eachMessage: async ({ message }) => void messages.push(message) });
    await eventually(`${count} records on ${topic}`, () => crash || messages.length >= count);
    if (crash) throw crash.error;
    return messages;
  } finally {
    await consumer.disconnect();
  }
}

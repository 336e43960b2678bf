import assert from 'node:assert/strict';
import confluent from '@confluentinc/schemaregistry';
import { accepted, firstReject, publish, read, registry, send } from './servers.js';

const { AvroDeserializer, AvroSerializer, HeaderSchemaIdSerializer, SerdeType } = confluent;
const { KEY, VALUE } = SerdeType;

const record = (name, ...fields) => ({ type: 'record', name, fields });
const field = (name, type, more) => ({ name, type, ...more });
const money = { type: 'bytes', logicalType: 'decimal', precision: 9, scale: 2 };
const micros = { type: 'long', logicalType: 'timestamp-micros' };
const cents = (number) => Buffer.from(number.toString(16).padStart(4, '0'), 'hex');
const flow = (name, steps, target, source) => ({
  name,
  source: { topic: `${name}.in`, format: 'avro', ...source },
  steps,
  targets: [{ topic: `${name}.out`, ...target }],
});

const register = (subject, schema, references) =>
  registry().register(subject, { schemaType: 'AVRO', schema: JSON.stringify(schema), references });

const encode = (topic, value, { side = VALUE, headers, ...options } = {}) =>
  new AvroSerializer(registry(), side, {
    ...(options.autoRegisterSchemas ? {} : { useLatestVersion: true }),
    ...(headers ? { schemaIdSerializer: HeaderSchemaIdSerializer } : {}),
    ...options,
  }).serialize(topic, value, headers);

async function decode(topic, bytes, headers, side = VALUE) {
  const value = await new AvroDeserializer(registry(), side, {}).deserialize(topic, bytes, headers);
  return typeof value === 'object' ? { ...value } : value;
}

async function values(topic, count) {
  const messages = await read(topic, count);
  return Promise.all(messages.map(({ value, headers }) => decode(topic, value, headers)));
}

export const checks = {
  async 'Avro to Avro keeps logical types and follows a new version'() {
    const fields = [field('name', 'string'), field('price', money), field('at', micros)];
    await register('typed.in-value', record('Order', ...fields));
    const order = { name: ' Zoë ', price: cents(1250), at: 1769851800123456 };
    await send('typed.in', { value: await encode('typed.in', order) });
    const said = await accepted(flow('typed', [{ op: 'trim', column: 'name' }]));
    assert.match(said, /price decimal\(9, 2\)/);
    const status = field('status', ['string', 'null'], { default: 'new' });
    await register('typed.in-value', record('Order', status, ...fields));
    await send('typed.in', { value: await encode('typed.in', { ...order, status: null }) });
    assert.deepEqual(await values('typed.out', 2), [
      { ...order, name: 'Zoë' },
      { ...order, name: 'Zoë', status: null },
    ]);
  },

  async 'Avro with references becomes JSON'() {
    await register('place', record('geo.Place', field('city', 'string')));
    await register('refs.in-value', record('Trip', field('to', 'geo.Place'), field('p', money)), [
      { name: 'geo.Place', subject: 'place', version: 1 },
    ]);
    await send('refs.in', { value: await encode('refs.in', { to: { city: 'Oslo' }, p: cents(150) }) });
    await accepted(flow('refs', [], { format: 'json' }));
    const [{ value }] = await read('refs.out', 1);
    assert.equal(value.toString(), '{"to":{"city":"Oslo"},"p":1.50}');
  },

  async 'JSON becomes Avro, though published before any record, with an Avro key'() {
    const target = { format: 'avro', key: 'id', key_format: 'avro' };
    await accepted(flow('json', [], target, { format: 'json' }));
    await send('json.in', { value: '{"id":1,"Full Name":"Ann"}' }, { value: '{"id":2,"tags":["a"]}' });
    assert.deepEqual(await values('json.out', 2), [
      { id: 1, Full_Name: 'Ann' },
      { id: 2, Full_Name: null, tags: ['a'] },
    ]);
    const [{ key }] = await read('json.out', 1);
    assert.equal(await decode('json.out', key, {}, KEY), 1);
  },

  async 'an id in a header is read, also after a keyed step, and does not survive'() {
    await register('header.in-value', record('Event', field('id', 'int'), field('s', 'string')));
    for (const id of [0, 0, 1]) {
      const headers = {};
      await send('header.in', { value: await encode('header.in', { id, s: 'x' }, { headers }), headers });
    }
    const once = { op: 'deduplicate', columns: ['id'], within: '1h' };
    await accepted(flow('header', [once, { op: 'drop', column: 's' }]));
    assert.deepEqual(await values('header.out', 2), [{ id: 0 }, { id: 1 }]);
    const [{ headers }] = await read('header.out', 1);
    assert.deepEqual(Object.keys(headers), ['refinery.version', 'refinery.origin']);
  },

  async 'a schema that the client makes up is read'() {
    const value = await encode('auto.in', { n: 1, on: true }, { autoRegisterSchemas: true });
    await send('auto.in', { value });
    await accepted(flow('auto', []));
    assert.deepEqual(await values('auto.out', 1), [{ n: 1, on: true }]);
  },

  async 'a decimal is padded or rejected, never rounded, and the reject is readable'() {
    await register('scale.in-value', record('In', field('n', 'int')));
    await register('scale.out-value', record('Out', field('v', money)));
    for (const n of [1234, 1500]) await send('scale.in', { value: await encode('scale.in', { n }) });
    const divide = { op: 'formula', column: 'v', expression: 'n / 1000' };
    await accepted(flow('scale', [divide, { op: 'drop', column: 'n' }]));
    assert.deepEqual(await values('scale.out', 1), [{ v: cents(150) }]);
    const reject = await firstReject('scale');
    assert.deepEqual([reject.column, reject.record], ['v', { n: 1234 }]);
  },

  async 'a flow that does not fit the subject is refused, and so is such a schema'() {
    await register('bad.in-value', record('R', field('qty', 'string')));
    await register('bad.out-value', record('R', field('qty', 'int')));
    const { status, said } = await publish(flow('bad', []));
    assert.equal(status, 2);
    assert.match(said, /"qty" is int/);
    await assert.rejects(register('bad.out-value', record('R', field('qty', 'string'))), {
      status: 409,
    });
  },
};

import assert from 'node:assert/strict';
import confluent from '@confluentinc/schemaregistry';
import { accepted, firstReject, read, registry, send } from './servers.js';

const { JsonDeserializer, JsonSerializer, SerdeType } = confluent;
const { KEY, VALUE } = SerdeType;

const object = (properties, more) => ({ type: 'object', properties, ...more });

const register = (subject, schema, references) =>
  registry().register(subject, { schemaType: 'JSON', schema: JSON.stringify(schema), references });

const encode = (topic, value) =>
  new JsonSerializer(registry(), VALUE, { useLatestVersion: true, validate: true }).serialize(
    topic,
    value,
  );

const decode = (topic, bytes, side = VALUE) =>
  new JsonDeserializer(registry(), side, { validate: true }).deserialize(topic, bytes);

const flow = (name, steps, target) => ({
  name,
  source: { topic: `${name}.in` },
  steps,
  targets: [{ topic: `${name}.out`, ...target }],
});

export const checks = {
  async 'JSON with a schema keeps one, which its changed rows meet'() {
    await register('address', object({ city: { type: 'string' } }));
    const properties = { age: { type: 'string' }, home: { $ref: 'address.json' } };
    await register(
      'described.in-value',
      object(properties, { title: 'User', required: ['age'], additionalProperties: false }),
      [{ name: 'address.json', subject: 'address', version: 1 }],
    );
    const value = await encode('described.in', { age: '36', home: { city: 'Oslo' } });
    await send('described.in', { value });
    await accepted(
      flow('described', [
        { op: 'convert', column: 'age', to: 'integer' },
        { op: 'formula', column: 'type', expression: 'record_type()' },
      ]),
    );
    const [written] = await read('described.out', 1);
    assert.deepEqual(await decode('described.out', written.value), {
      age: 36,
      home: { city: 'Oslo' },
      type: 'User',
    });
  },

  async 'a target with registered JSON Schemas frames its records and rejects what breaks them'() {
    await register('contract.out-value', object({ qty: { type: 'integer', minimum: 1 } }));
    await register('contract.out-key', { type: 'integer' });
    await send('contract.in', { value: '{"qty":0}' }, { value: '{"qty":2}' });
    await accepted(flow('contract', [], { key: 'qty', key_format: 'json' }));
    const [{ key, value }] = await read('contract.out', 1);
    assert.deepEqual(await decode('contract.out', value), { qty: 2 });
    assert.equal(await decode('contract.out', key, KEY), 2);
    const reject = await firstReject('contract');
    assert.deepEqual([reject.column, reject.record], ['qty', { qty: 0 }]);
  },
};

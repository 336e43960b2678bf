import assert from 'node:assert/strict';
import {
  createFileRegistry,
  createMutableRegistry,
  fromBinary,
  fromJson,
  toJson,
} from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema, file_google_protobuf_timestamp } from '@bufbuild/protobuf/wkt';
import confluent from '@confluentinc/schemaregistry';
import { accepted, eventually, firstReject, read, refinery, registry, send, written } from './servers.js';

const { HeaderSchemaIdSerializer, ProtobufDeserializer, ProtobufSerializer, SerdeType } = confluent;
const { KEY, VALUE } = SerdeType;

const MONEY = 'syntax = "proto3"; package money; message Money { sint64 cents = 1; }';
const SHOP = `syntax = "proto3"; package shop;
  import "money.proto"; import "google/protobuf/timestamp.proto";
  message Order {
    enum Kind { PLAIN = 0; GIFT = 1; }
    string name = 1; optional int32 qty = 2; Kind kind = 3; map<string, money.Money> prices = 4;
    oneof payer { string card = 5; string voucher = 6; }
    google.protobuf.Timestamp at = 7; repeated Line lines = 8;
    message Line { string sku = 1; }
  }
  message Key { string mail = 1; }
  message Cancelled { string name = 1; string mail = 2; }`;

/** The local registry stands in for protoc: it gives the descriptor of any text. */
async function compile(name, schema, references = []) {
  const subject = `text.${name}`;
  await registry().register(subject, { schemaType: 'PROTOBUF', schema, references });
  const found = await registry().getLatestSchemaMetadata(subject, 'serialized');
  return { ...fromBinary(FileDescriptorProtoSchema, Buffer.from(found.schema, 'base64')), name };
}

let compiled;
const types = () =>
  (compiled ??= (async () => {
    const money = await compile('money.proto', MONEY);
    const reference = { name: 'money.proto', subject: 'text.money.proto', version: 1 };
    const shop = await compile('shop.proto', SHOP, [reference]);
    return createFileRegistry(shop, (name) =>
      name === 'money.proto' ? money : file_google_protobuf_timestamp,
    );
  })());

/** The client registers the descriptor and its imports itself, as it does by default. */
async function encode(topic, name, json, { side = VALUE, headers } = {}) {
  const type = (await types()).getMessage(name);
  return new ProtobufSerializer(registry(), side, {
    autoRegisterSchemas: true,
    registry: createMutableRegistry(type),
    ...(headers ? { schemaIdSerializer: HeaderSchemaIdSerializer } : {}),
  }).serialize(topic, fromJson(type, json), headers);
}

/** The type's name and the message, read with the schema that the record names. */
async function decode(topic, bytes, headers, side = VALUE) {
  const reader = new ProtobufDeserializer(registry(), side, {});
  const message = await reader.deserialize(topic, bytes, headers);
  const type = reader.fileRegistry.getMessage(message.$typeName);
  return [message.$typeName, toJson(type, message, { useProtoFieldName: true })];
}

async function values(topic, count) {
  const messages = await read(topic, count);
  return Promise.all(messages.map(({ value, headers }) => decode(topic, value, headers)));
}

const flow = (name, steps, target, source) => ({
  name,
  source: { topic: `${name}.in`, format: 'protobuf', ...source },
  steps,
  targets: [{ topic: `${name}.out`, ...target }],
});

export const checks = {
  async 'Protobuf to Protobuf keeps references, presence, maps, oneofs and each type'() {
    const order = {
      qty: 0,
      kind: 'GIFT',
      prices: { eur: { cents: '-250' } },
      voucher: '',
      at: '2026-01-31T09:30:00.000000001Z',
      lines: [{ sku: 'a' }],
    };
    const headers = {};
    await send(
      'proto.in',
      { value: await encode('proto.in', 'shop.Order', { ...order, name: ' Zoë ' }) },
      { value: await encode('proto.in', 'shop.Cancelled', { name: ' Ann' }, { headers }), headers },
      { value: await encode('proto.in', 'shop.Order.Line', { sku: 'b' }) },
    );
    const type = { op: 'formula', column: 'type', expression: 'record_type()' };
    await accepted(flow('proto', [{ op: 'trim', column: 'name' }, type]));
    assert.deepEqual(await values('proto.out', 3), [
      ['shop.Order', { ...order, name: 'Zoë', type: 'shop.Order' }],
      ['shop.Cancelled', { name: 'Ann', type: 'shop.Cancelled' }],
      ['shop.Order.Line', { sku: 'b', type: 'shop.Order.Line' }],
    ]);
  },

  async 'profiles, datasets and diff read Protobuf'() {
    const value = await encode('seen.in', 'shop.Cancelled', { name: ' Ann', mail: 'a@example.org' });
    await send('seen.in', { key: 'k', value });
    await accepted(flow('seen', []));
    const shows = (text, ...words) =>
      eventually(`${words[0]} to show ${text}`, async () =>
        (await refinery(...words)).out.includes(text),
      );
    const edited = written(flow('seen', [{ op: 'trim', column: 'name' }]));
    await shows('name: " Ann" -> "Ann"', 'diff', edited);
    await refinery('dataset', 'load', 'seen', '--topic', 'seen.in', '--format', 'protobuf');
    await shows('mail', 'dataset', 'show', 'seen');
    await shows('a@example.org', 'profile', '--flow', 'seen', '--json');
  },

  async 'JSON becomes Protobuf, with a Protobuf key'() {
    await send('toproto.in', { value: '{"id":1,"price":1.50,"day":"2026-01-31","to":{"n":[1]}}' });
    const target = { format: 'protobuf', key: 'id', key_format: 'protobuf' };
    const day = { op: 'convert', column: 'day', to: 'date' };
    await accepted(flow('toproto', [day], target, { format: 'json' }));
    const [[, row]] = await values('toproto.out', 1);
    assert.deepEqual(row, {
      id: '1',
      price: { value: '1.50' },
      day: { year: 2026, month: 1, day: 31 },
      to: { n: ['1'] },
    });
    const [{ key }] = await read('toproto.out', 1);
    assert.deepEqual((await decode('toproto.out', key, {}, KEY))[1], { value: '1' });
  },

  async 'a Protobuf key that holds a hidden value is hidden, and a reject is readable'() {
    for (const name of ['Kim', '']) {
      const mail = 'kim@example.org';
      await send('protokey.in', {
        key: await encode('protokey.in', 'shop.Key', { mail }, { side: KEY }),
        value: await encode('protokey.in', 'shop.Cancelled', { name, mail }),
      });
    }
    const steps = [
      { op: 'assert', expression: "name != ''" },
      { op: 'mask', column: 'mail', width: 1 },
    ];
    await accepted(flow('protokey', steps, {}, { key_format: 'protobuf' }));
    const [{ key }] = await read('protokey.out', 1);
    const [type, { mail }] = await decode('protokey.out', key, {}, KEY);
    assert.equal(type, 'shop.Key');
    assert.doesNotMatch(mail, /kim/);
    assert.equal((await firstReject('protokey')).record.name, '');
  },
};

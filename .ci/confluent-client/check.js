import * as avro from './avro.js';
import * as json from './json-schema.js';
import * as protobuf from './protobuf.js';
import { start, stop } from './servers.js';

const checks = { ...avro.checks, ...protobuf.checks, ...json.checks };

let failed = 0;
try {
  await start();
  await Promise.all(
    Object.entries(checks).map(([name, check]) =>
      check().catch((error) => {
        failed++;
        console.log(`FAILED ${name}\n${error.stack}`);
      }),
    ),
  );
} finally {
  await stop();
}
console.log(`${Object.keys(checks).length - failed} passed, ${failed} failed`);
process.exit(failed ? 1 : 0);

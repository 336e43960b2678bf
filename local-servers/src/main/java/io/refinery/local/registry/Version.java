package io.refinery.local.registry;

/**
 * A schema's place under a subject.
 *
 * @param deleted soft-deleted: hidden from listings, while its id still reads old records
 */
record Version(String subject, int number, int id, Definition schema, boolean deleted) {
  Version softDeleted() {
    return new Version(subject, number, id, schema, true);
  }
}

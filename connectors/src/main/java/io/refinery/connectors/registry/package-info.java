/** The schema registry's client, and its framing of records. */
package io.refinery.connectors.registry;
